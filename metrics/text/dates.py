"""Dates, clock times and versions: numbers that mark a point, where a figure measures an amount."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from specbound.metrics.text.rules import either, fold, from_rules, listed, rules
from specbound.metrics.text.spans import Span, overlaps

# The start of "9-11 am" has its "am" later.
_TIME = re.compile(
    r"(?:(?<![\w:.])|(?<=\dt))(?:(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d))?"
    r"(?: ?(?P<half>[ap])\.?m\b|(?=(?: ?[-–] ?| to )\d\d?(?::\d\d)? ?[ap]\.?m\b))"
    r"|(?P<hours>[01]?\d|2[0-4]):(?P<minutes>[0-5]\d)(?::\d\d)?z?(?![\w:])|(?P<named>noon|midday|midnight)\b)"
)
_VERSION = re.compile(
    r"(?<![\w.])(?:(?P<name>[a-z][\w.+#-]*)[ /]v?|v)(?P<number>\d{1,4}(?:\.\d{1,4}){0,3})(?![\w%]|[.,:]\d)"
)


class DateOrVersion(NamedTuple):
    """A date, clock time or version. 03/05 has two `readings`, and a part that is not given is None."""

    kind: Literal["date", "time", "version"]
    start: int
    end: int
    readings: tuple[tuple[int | None, ...], ...]
    name: str = ""

    def is_like(self, other: "DateOrVersion") -> bool:
        """Whether the two could be compared: both dates, both times, or versions of one thing."""
        return self.kind == other.kind and (self.name == other.name or not self.name or not other.name)

    def gives(self, claim: "DateOrVersion") -> bool:
        """Whether the claim says this, or less: "May 2026" for "3 May 2026", or "3" for version 3.12."""
        # A date often leaves out its year, and a version its last part.
        loose = {"date": (0,), "version": (1, 2, 3)}.get(self.kind, ())
        return self.is_like(claim) and any(
            all(
                part in (None, own) or (own is None and place in loose)
                for place, (part, own) in enumerate(zip(claimed, reading, strict=False))
            )
            and any(part is not None and part == own for part, own in zip(claimed, reading, strict=False))
            for claimed in claim.readings
            for reading in self.readings
        )


@from_rules
def _dates() -> list[re.Pattern[str]]:
    month = rf"(?P<month>{either(listed('numbers', 'months'))})\b\.?"
    day, year = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?(?!\w|[.,:]\d)", r"(?P<year>(?:1[5-9]|20)\d\d)\b"
    forms = [
        rf"{year}[-/](?P<month>[01]?\d)[-/](?P<day>[0-3]?\d)(?!\d)",
        rf"{year}-(?P<month>0\d|1[0-2])(?![\d-])",
        rf"(?P<day>[0-3]?\d)[./-](?P<month>[0-3]?\d)[./-]{year}",
        rf"{day} (?:of )?{month}(?:,? {year})?",
        rf"{month} (?:the )?{day}(?:,? {year})?",
        rf"{month},? (?:of )?{year}",
        rf"{year}(?![%.,]\d|%)",
    ]
    return [re.compile(rf"(?<![\w$€£#./-]){form}") for form in forms]


def _dates_in(text: str, folded: str) -> Iterator[DateOrVersion]:
    months = [month[:3] for month in rules("numbers")["months"]]
    for match in (match for form in _dates() for match in form.finditer(folded)):
        year, month, day = map(match.groupdict().get, ("year", "month", "day"))
        if month and month.isalpha() and not year and text[match.start("month")].islower():
            continue  # "Step 3 may fail."
        number = (int(month) if month.isdigit() else months.index(month[:3]) + 1) if month else None
        first = (int(year) if year else None, number, int(day) if day else None)
        is_ambiguous = bool(month and day and month.isdigit() and match.start("day") < match.start("month"))
        yield DateOrVersion(
            "date", *match.span(), (first, (first[0], first[2], first[1])) if is_ambiguous else (first,)
        )


def _times_in(folded: str) -> Iterator[DateOrVersion]:
    for match in _TIME.finditer(folded):
        hour = int(match["hour"] or match["hours"] or (0 if match["named"] == "midnight" else 12))
        # Without "am" or "pm", 5:30 is either.
        is_either = not match["half"] and not match["named"] and 0 < hour <= 12 and not match[0].startswith("0")
        if match["half"]:
            hour = hour % 12 + (12 if match["half"] == "p" else 0)
        hours = (hour, hour + 12) if is_either else (hour,)
        minute = int(match["minute"] or match["minutes"] or 0)
        yield DateOrVersion("time", *match.span(), tuple((one % 24, minute) for one in hours))


def _versions_in(text: str, folded: str) -> Iterator[DateOrVersion]:
    for match in _VERSION.finditer(folded):
        name, parts = match["name"] or "", tuple(map(int, match["number"].split(".")))
        is_product = name in listed("numbers", "products") or (len(parts) > 1 and text[match.start()].isupper())
        is_unnamed = name in ("", "version", "release") or folded[match.start("number") - 1] == "v" or len(parts) > 2
        if is_product or is_unnamed:
            is_named = is_product and name not in ("version", "release")
            yield DateOrVersion("version", *match.span("number"), (parts,), name if is_named else "")


def read_dates(text: str, taken: list[Span]) -> list[DateOrVersion]:
    """The dates, times and versions of a text, outside the spans that figures or citations have `taken`."""
    folded, dates, taken = fold(text), [], list(taken)
    for dated in (*_dates_in(text, folded), *_times_in(folded), *_versions_in(text, folded)):
        if not any(overlaps((dated.start, dated.end), span) for span in taken):
            dates.append(dated)
            taken.append((dated.start, dated.end))
    return dates
