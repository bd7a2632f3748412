"""Reads the figures in a text, each with its unit and comparator."""

import math
import re
from typing import NamedTuple

from specbound.metrics.text.comparators import comparator_of
from specbound.metrics.text.numerals import (
    Numeral,
    continues_list,
    counted_noun,
    is_attached,
    is_labelled,
    is_name,
    numerals,
)
from specbound.metrics.text.rules import either, fold, from_rules, listed, rules
from specbound.metrics.text.spans import replaced_with_origins
from specbound.metrics.text.units import COUNT, Unit, currency_before, reported, spellings, unit_at
from specbound.metrics.text.words import stem
from specbound.signatures.quantity import Comparator, Quantity

_SPACES = re.compile("[\t\r\u00a0\u2009\u202f]")
_WRAP = re.compile(r"(?<=\S) *+\n *+(?=[^\s#>*+-])(?!\d+[.)] )| {2,}+")
_SUFFIXES = {"k": 1e3, "K": 1e3, "M": 1e6, "m": 1e6, "mn": 1e6, "B": 1e9, "b": 1e9, "bn": 1e9}
_SUFFIX = re.compile(r"(?:bn|mn|[kKmMbB]| [kM]| bn)(?![A-Za-z])")
_RESOLUTION = re.compile(r"[248]k (?:video|display|screen|monitor|resolution|stream|image|footage|tv|uhd)")
_DURATION_CUE = re.compile(
    r"\b(?:for|after|in|every|takes?|lasts?|waits?|is|about|around|than|by|(?<!part )(?<!end )(?<!course )of) \Z"
)
_TIMES = re.compile(r" [x×] [\d($€£]")
_LETTER = re.compile("[A-Za-z_]")
_COMPOUND = re.compile("-([a-z]+)")
_MINUS = re.compile(r"(?:^|[(\[=:~] ?|[a-z,|] |\n)[-−]\Z")
_BETWEEN = re.compile(r"between (?:[a-z]+ ){0,3}\Z")
_RANGE_GAP = re.compile(r" ?[-–—~] ?| to | through | and ")
_CHANGE = re.compile(r"(?<!range )(?<!ranges )(?<!ranging )(?<!vary )(?<!varies )(?<!anywhere )\bfrom \Z")


class Figure(NamedTuple):
    """A figure as found. `text` is its number with the unit or counted noun, at `start` to `end`.

    `phrase` is that span widened to the comparator's words. Two figures of one `kind` compare by `amount`.
    """

    text: str
    start: int
    end: int
    number: float
    unit: Unit
    noun: str = ""
    per: Unit | None = None
    in_words: bool = False
    comparator: Comparator = "="
    phrase: tuple[int, int] = (0, 0)

    @property
    def kind(self) -> str:
        """What is measured: `duration`, `size`, `rate`, `share`, `count`, a currency code and so on."""
        return (
            {"count": "rate", "size": "bandwidth"}.get(self.unit.kind, self.unit.kind) if self.per else self.unit.kind
        )

    @property
    def amount(self) -> float:
        """The value in the first unit of its kind. A month is a twelfth of 365.25 days."""
        is_rate = self.per and self.kind != self.unit.kind
        return self.number * self.unit.size * (1000 / self.per.size if self.per and is_rate else 1)

    @property
    def is_bare(self) -> bool:
        """Whether it has no unit, period or counted noun."""
        return self.unit is COUNT and not self.per and not self.noun

    @property
    def is_year(self) -> bool:
        return self.unit is COUNT and bool(re.match(r"(?:19|20)\d\d(?![\d.,]\d|\d)", self.text))

    @property
    def key(self) -> tuple[str, float]:
        """What two spellings of one figure share, such as "one day" and "24 hours"."""
        return self.kind, float(f"{self.amount:.12g}")

    @property
    def quantity(self) -> Quantity:
        value, unit = reported(self.number, self.unit)
        if self.per and self.kind != self.unit.kind:
            prefix = "" if self.unit is COUNT else "bytes_"
            is_calendar = self.per.name in listed("units", "reported_as_typed")
            value, unit = (
                (value, f"{prefix}per_{self.per.name}") if is_calendar else (self.amount, f"{prefix}per_second")
            )
        return Quantity(text=self.text, value=float(f"{value:.15g}"), unit=unit, comparator=self.comparator)

    def measures_like(self, other: "Figure") -> bool:
        """Whether the two are of one kind, and do not count different things."""
        return self.kind == other.kind and not (self.noun and other.noun and stem(self.noun) != stem(other.noun))

    def keeps_to(self, limit: "Figure") -> bool:
        """Whether it is under a ceiling, or over a floor."""
        sign = limit.comparator[0]
        return (sign == "<" and self.amount < limit.amount) or (sign == ">" and self.amount > limit.amount)


def counting(number: float, unit: Unit = COUNT) -> Figure:
    """A figure that stands in no text."""
    return Figure("", 0, 0, number, unit)


def is_roughly_equal(one: Figure, other: Figure) -> bool:
    """Whether two figures differ only by the rounding of a conversion, as "one month" and "30 days" do."""
    return math.isclose(one.amount, other.amount, rel_tol=1e-9 if one.unit == other.unit else 0.035)


def supports(source: Figure, claim: Figure) -> bool:
    """Whether the claimed figure is the source's, after unit conversion. Comparators are not compared."""
    if source.kind == claim.kind:
        other_period = source.per and claim.per and source.per != claim.per and source.kind == source.unit.kind
        # A year is 365 days to most writers.
        is_year = source.unit != claim.unit and "year" in (source.unit.name, claim.unit.name)
        imperial = listed("units", "imperial")
        # No one converts feet to metres without rounding.
        is_rounded = (source.unit.name in imperial) != (claim.unit.name in imperial)
        tolerance = 0.03 if is_rounded else 1e-3 if is_year else 1e-9
        return not other_period and math.isclose(source.amount, claim.amount, rel_tol=tolerance)
    if {source.kind, claim.kind} == {"celsius", "fahrenheit"}:
        celsius, fahrenheit = sorted((source, claim), key=lambda figure: figure.kind)
        return math.isclose(celsius.number * 1.8 + 32, fahrenheit.number, abs_tol=1.5, rel_tol=0.02)
    if not math.isclose(source.number, claim.number, rel_tol=1e-9):
        return False
    if claim.per is None and claim.unit == source.unit:
        return True
    kinds = {source.kind, claim.kind}
    # Degrees are often written without their scale, or with no unit at all.
    is_degrees = kinds <= {"angle", "count", "celsius"} or kinds <= {"angle", "count", "fahrenheit"}
    return kinds == {"count", "factor"} or (is_degrees and not source.noun and not claim.noun)


@from_rules
def _tails() -> tuple[re.Pattern[str], re.Pattern[str]]:
    period = either(spelling for spelling, unit in spellings().items() if unit.kind == "duration")
    return (
        re.compile(rf" ({either(rules('numbers')['magnitudes'])})\b"),
        re.compile(
            rf"(?: [a-z]+(?=/| per ))??(?:(?: per |/)[a-z]+(?= per |/))??(?:(?: ?/ ?| per | an? | each | every )"
            rf"({period})\b(?!(?<= a second) [a-z])| ({either(rules('units')['periods'])})\b(?! [a-z]+s\b| active))"
        ),
    )


def _magnitude(text: str, folded: str, numeral: Numeral, is_money: bool) -> tuple[float, int]:
    """The number with its "k" or "million" applied, and where that ends."""
    if word := _tails()[0].match(folded, numeral.end):
        return numeral.value * float(rules("numbers")["magnitudes"][word[1]]), word.end()
    suffix = _SUFFIX.match(text, numeral.end)
    if not suffix or _RESOLUTION.match(folded, numeral.start):
        return numeral.value, numeral.end
    # "5m" is five minutes and "5B" five bytes, unless they are money or count something.
    if suffix[0] in ("m", "b", "B") and not is_money and not counted_noun(folded, suffix.end())[0]:
        return numeral.value, numeral.end
    return numeral.value * _SUFFIXES[suffix[0].strip()], suffix.end()


def _read(text: str, folded: str, numeral: Numeral) -> Figure | None:
    """The number with whatever measures it, or nothing if letters make it part of a name."""
    currency = currency_before(text, folded, numeral.start)
    number, end = _magnitude(text, folded, numeral, bool(currency))
    unit, start = currency or (COUNT, numeral.start)
    if text.startswith("+", end):
        end += 1
    noun = ""
    if not currency and not _TIMES.match(text, end) and (measured := unit_at(text, folded, end)):
        unit, end = spellings()["min"] if text[end : measured[1]] == "m" else measured[0], measured[1]
        if text[numeral.end : end] == "s" and re.fullmatch(r"(?:19|20)\d0|40[1349]|429|50[23]", text[start : end - 1]):
            return None
        if folded.startswith(" and a half", end):
            number, end = number + 0.5, end + len(" and a half")
    elif _LETTER.match(text, end):
        return None
    elif compound := _COMPOUND.match(folded, end):
        is_period = text[compound.end() : compound.end() + 1].isdigit()  # As in "2025-Q3".
        if is_period or numeral.in_words or compound[1] in listed("numbers", "compound_names"):
            return None
        noun, end = compound[1], compound.end()
    elif not currency:
        noun, end = counted_noun(folded, end)
        # "Ten extra days" is a length of time.
        if (named := spellings().get(noun)) and named.kind == "duration" and len(noun) > 3:
            unit, noun = named, ""
        # No one counts things to three decimals, so "10.000 orders" has a thousands separator.
        if noun and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", text[numeral.start : numeral.end]) and number == numeral.value:
            number = round(number * 1000)
    per = None
    if rate := _tails()[1].match(folded, end):
        per, end = spellings()[rate[1] or rules("units")["periods"][rate[2]]], rate.end()
    if folded[start - 1 : start] in ("-", "−") and _MINUS.search(folded[max(0, start - 3) : start]):
        number, start = -number, start - 1
    return Figure(text[start:end], start, end, number, unit, noun, per, numeral.in_words)


def _is_idiom(folded: str, numeral: Numeral, figure: Figure) -> bool:
    """Whether a word such as "one", "a" or "once" is there for the grammar: "a second booking", "one of them"."""
    spelled = folded[numeral.start : numeral.end]
    if spelled in ("once", "twice"):
        return figure.per is None
    # "No two bookings overlap" speaks of them all.
    if (
        spelled == "two"
        and figure.unit is COUNT
        and re.search(r"\bno \Z", folded[max(0, figure.start - 4) : figure.start])
    ):
        return True
    is_bounded = figure.comparator != "="
    if spelled in ("a", "an"):
        if folded.startswith((" or so", " or two"), figure.end):
            return True
        is_adjective = re.match(
            r" (?!(?:of|or|and|for|at|on|in|to|after|when|if|from|with)\b)[a-z]", folded[figure.end :][:8]
        )
        cued = is_bounded or _DURATION_CUE.search(folded, max(0, figure.start - 8), figure.start)
        return not cued or bool(figure.unit.name == "second" and is_adjective and not is_bounded)
    if spelled.endswith((" a", " an", "a half")) and figure.number < 1:
        return figure.unit is COUNT
    if spelled in ("one", "zero") and figure.unit is COUNT and not figure.per:
        return not is_bounded or folded.startswith((" of ", " or more"), numeral.end)
    return False


def _join(text: str, folded: str, first: Figure, second: Figure) -> list[Figure] | None:
    """Two neighbours as one duration ("1 h 30 min") or as the ends of a range, if they are either."""
    gap = folded[first.end : second.start]
    lead = folded[max(0, first.start - 30) : first.start]
    is_between = bool(_BETWEEN.search(lead))
    is_sum = first.kind == second.kind == "duration" and first.unit.size > second.amount
    if is_sum and gap in ("", " ", " and ") and not is_between:
        number = first.number * first.unit.size / second.unit.size + second.number
        whole = first._replace(text=text[first.start : second.end], end=second.end, number=number, unit=second.unit)
        return [_compared(folded, whole)]
    is_range = _RANGE_GAP.fullmatch(gap) and (gap != " and " or is_between)
    if not is_range and not (first.is_bare and gap in (" or ", "/")):
        return None
    if first.is_bare or (first.unit == second.unit and not first.per):
        magnitude = re.match(r"\W*([\d.]+) ?(?:[kmb]n?\b|[a-z]+(?:lion|sand))", second.text.lower())
        scale = second.number / (float(magnitude[1]) or 1) if magnitude and first.number <= float(magnitude[1]) else 1
        first = first._replace(number=first.number * scale, unit=second.unit, noun=second.noun, per=second.per)
    elif second.unit is COUNT and first.unit.name == first.unit.kind:
        second = second._replace(unit=first.unit)
    if is_range and first.kind == second.kind and first.amount < second.amount and not _CHANGE.search(lead):
        return [first._replace(comparator=">="), second._replace(comparator="<=")]
    return [first, second]


def _compared(folded: str, figure: Figure) -> Figure:
    comparator, start, end = comparator_of(folded, figure.start, figure.end)
    if comparator == "=" and ("+" in figure.text or folded.startswith("+", figure.end)):
        comparator = ">="
    if comparator == "=" and folded.startswith(" or better", figure.end):
        comparator = "<=" if figure.kind == "duration" else ">="
    return figure._replace(comparator=comparator, phrase=(start, end))


def read_unwrapped(text: str, *, generous: bool = False) -> list[Figure]:
    """`read_quantities` for text with single spaces, in which a line break ends a block."""
    folded = fold(text)
    figures: list[Figure] = []
    name: Numeral | None = None
    for numeral in numerals(folded):
        previous = figures[-1] if figures else None
        if previous and numeral.start < previous.end:
            continue
        figure = _read(text, folded, numeral)
        follows_figure = previous and numeral.start - previous.end <= 1
        if figure and not follows_figure and is_attached(text, figure.start):
            figure = None
        if figure and figure.unit is COUNT and not figure.per and figure.number == numeral.value:
            in_list = name and continues_list(folded, name, numeral, figure.noun)
            if is_labelled(folded, numeral) if generous else in_list or is_name(text, folded, numeral, figure.noun):
                figure = None
        if figure is None:
            name = numeral
            continue
        figure = _compared(folded, figure)
        if numeral.in_words and not generous and _is_idiom(folded, numeral, figure):
            continue
        if previous and figure.start - previous.end < 10 and (joined := _join(text, folded, previous, figure)):
            figures[-1:] = joined
        else:
            figures.append(figure)
    return figures


def read_quantities(text: str, *, generous: bool = False) -> list[Figure]:
    """The figures in plain text, in order. Versions, dates, clock times, ids, codes and labels are not figures.

    `generous` also takes every number that only might be one, for looking a figure up in its source.
    """
    return list(_lately_read(text, generous))


def _read_wrapped(text: str, generous: bool) -> list[Figure]:
    spaced = _SPACES.sub(" ", text)
    unwrapped, origin = replaced_with_origins(spaced, [(wrap.span(), " ") for wrap in _WRAP.finditer(spaced)])
    figures = read_unwrapped(unwrapped, generous=generous)
    if unwrapped == text:
        return figures
    return [
        figure._replace(
            text=text[origin[figure.start] : origin[figure.end - 1] + 1],
            start=origin[figure.start],
            end=origin[figure.end - 1] + 1,
            phrase=(origin[figure.phrase[0]], origin[figure.phrase[1] - 1] + 1),
        )
        for figure in figures
    ]


# Several checks in a row read the same few texts.
_lately_read = from_rules(_read_wrapped, most=64)


def has_measure(text: str) -> bool:
    """Whether the text has a figure with a unit, and not only counts."""
    return any(figure.kind != "count" for figure in read_quantities(text))
