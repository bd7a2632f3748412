"""Arithmetic on dates and clock times."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from itertools import combinations, count, islice, permutations

from dateutil.relativedelta import relativedelta

from specbound.metrics.text.dates import DateOrVersion
from specbound.metrics.text.quantities import Figure, counting
from specbound.metrics.text.units import spellings

# A date with no year is placed in a leap year, where every day exists.
_ANY_YEAR = 2000
_MOST_DATES, _MOST_WORKING_DAYS, _MINUTES_A_DAY = 12, 400, 1440


def _days(dates: Iterable[DateOrVersion]) -> list[date]:
    readings = [reading for dated in dates if dated.kind == "date" for reading in dated.readings]
    year = next((reading[0] for reading in readings if reading[0]), _ANY_YEAR)
    days = []
    for own_year, month, day in readings:
        with suppress(ValueError):
            days.append(date(own_year or year, month or 0, day or 0))
    return list(dict.fromkeys(days))[:_MOST_DATES]


def _minutes(dates: Iterable[DateOrVersion]) -> list[int]:
    times = (reading for dated in dates if dated.kind == "time" for reading in dated.readings)
    return list(dict.fromkeys(60 * (hour or 0) + (minute or 0) for hour, minute in times))[:_MOST_DATES]


def _working_days(start: date, sign: int) -> Iterator[date]:
    days = (start + timedelta(days=sign * step) for step in count(1))
    return islice((day for day in days if day.weekday() < 5), _MOST_WORKING_DAYS)


def spans_between(dates: Sequence[DateOrVersion]) -> Iterator[Figure]:
    """The time from each date to each other, also with both ends counted, and from each clock time to each other."""
    units = spellings()
    for first, last in combinations(sorted(_days(dates)), 2):
        yield from (counting((last - first).days + ends, units["day"]) for ends in (0, 1))
        if (last - first).days < 100:
            between = (first + timedelta(days=step + 1) for step in range((last - first).days))
            yield counting(sum(day.weekday() < 5 for day in between), units["working day"])
    for start, end in permutations(_minutes(dates), 2):
        yield counting((end - start) % _MINUTES_A_DAY, units["minute"])


def date_from(value: float, kind: str) -> DateOrVersion:
    """The date that is this many days from the start of the calendar, or the time this many minutes from midnight."""
    if kind == "time":
        return DateOrVersion("time", 0, 0, (divmod(round(value) % _MINUTES_A_DAY, 60),))
    day = date.fromordinal(min(max(round(value), 1), date.max.toordinal()))
    return DateOrVersion("date", 0, 0, ((day.year, day.month, day.day),))


def _moved(day: date, length: Figure, sign: int) -> date:
    if length.kind == "working_time":
        return [day, *islice(_working_days(day, sign), round(length.number))][-1]
    if length.unit.name in ("month", "year"):
        return day + relativedelta(months=sign * round(length.amount / spellings()["month"].size))
    return day + timedelta(milliseconds=sign * length.amount)


def date_follows(
    dated: DateOrVersion, dates: Sequence[DateOrVersion], operands: Iterable[Figure], days_off: int = 1
) -> bool:
    """Whether it is one of these, or one of them moved by one of the lengths of time. A period may end a day short."""
    if any(one.gives(dated) for one in dates):
        return True
    century = 100 * spellings()["year"].size
    lengths = [one for one in operands if one.kind in ("duration", "working_time") and 0 < one.amount < century]
    if dated.kind == "time":
        moved = (start + sign * one.amount / 60_000 for start in _minutes(dates) for one in lengths for sign in (1, -1))
        return any(date_from(value, "time").gives(dated) for value in moved)
    days = {_moved(day, one, sign).toordinal() for day in _days(dates) for one in lengths for sign in (1, -1)}
    return any(date_from(day + off, "date").gives(dated) for day in days for off in range(-days_off, days_off + 1))
