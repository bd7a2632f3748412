"""A piece of evidence as the gates read it: its sentences, and every figure and date that it gives."""

import re
from collections.abc import Iterator
from functools import cached_property

from specbound.metrics.text.marks import Mark, read_marks
from specbound.metrics.text.meaning import Meaning, concepts_of
from specbound.metrics.text.quantities import Figure, read_quantities, supports
from specbound.metrics.text.rules import either, fold, from_rules, rules
from specbound.metrics.text.sentences import sentence_spans
from specbound.metrics.text.units import COUNT, spellings, unit_named
from specbound.metrics.text.visible import plainly

_LENGTH_MARK = re.compile(r"[\"”]|''|['′](?!s)")
_AGE = re.compile(r"\bage[sd]? (?:of |between |from )?(?:\d+(?: ?[-–] ?| to | and ))?\Z")


@from_rules
def _unit_hints() -> tuple[re.Pattern[str], re.Pattern[str], re.Pattern[str]]:
    unit = either(map(str.lower, spellings()))
    period = either(spelling for spelling, known in spellings().items() if known.kind == "duration")
    return (
        re.compile(rf"(?:[_(\[]|\bin |number of |, |(?=%|percent))({unit})(?![a-z\d])"),
        re.compile(rf"(?:per[ _]|/)({period})\b"),
        re.compile(rf"\b(?:(?:every|each) ({period})|({either(rules('units')['periods'])}))\b"),
    )


def with_title_unit(figure: Figure, title: str) -> Iterator[Figure]:
    """A bare number as its title has it: 500 under "Timeout (ms)", "timeout_ms" or "Requests per second"."""
    if figure.unit is COUNT and not figure.per:
        units, rates, _ = _unit_hints()
        yield from (figure._replace(per=spellings()[period]) for period in set(rates.findall(title)))
        if not figure.noun:
            named = (unit_named(spelling) for spelling in set(units.findall(title)))
            yield from (figure._replace(unit=unit) for unit in named if unit)


def _wording(text: str) -> tuple[str, ...]:
    return tuple(re.findall(r"\w+|[<>≤≥%$€£]", fold(text)))


class Snippet:
    """One evidence snippet, read once however many sentences cite it."""

    def __init__(self, snippet: str) -> None:
        self.text = re.sub(r"[*`]", "", plainly(snippet))

    @cached_property
    def concepts(self) -> frozenset[str]:
        return concepts_of(self.text)

    @cached_property
    def sentences(self) -> list[Meaning]:
        # Text that was copied from a page often lacks the space after a full stop.
        parts = re.split(r"\n(?=\s*(?:[-+#|•]|\d+[.)] ))|(?<=[a-z]{2}\.)(?=[A-Z][a-z]+ )", self.text)
        return [Meaning(" ".join(part[start:end].split())) for part in parts for start, end in sentence_spans(part)]

    @cached_property
    def _wordings(self) -> set[tuple[str, ...]]:
        return {_wording(text) for text in (self.text, *(sentence.text for sentence in self.sentences))}

    def has_sentence(self, claim: Meaning) -> bool:
        """Whether the claim is one of its sentences, word for word."""
        return _wording(claim.text) in self._wordings

    @cached_property
    def figures(self) -> list[Figure]:
        return read_quantities(self.text)

    @cached_property
    def marks(self) -> list[Mark]:
        return read_marks(self.text, [])

    @cached_property
    def _readings(self) -> list[Figure]:
        """Every figure that the snippet can fairly be said to give."""
        folded = fold(self.text)
        figures = read_quantities(self.text, generous=True)
        readings = list(figures)
        for figure in figures:
            readings += with_title_unit(figure, folded[max(0, figure.start - 200) : figure.start])
            if figure.unit is COUNT and (mark := _LENGTH_MARK.match(folded, figure.end)):
                readings.append(figure._replace(unit=spellings()["foot" if mark[0] in "'′" else "inch"]))
            if figure.unit is COUNT and _AGE.search(folded, max(0, figure.start - 24), figure.start):
                readings.append(figure._replace(unit=spellings()["year"]))
            if figure.unit is COUNT and not figure.noun and 0 < figure.number < 1:
                readings.append(figure._replace(number=figure.number * 100, unit=spellings()["%"]))
            if figure.kind == "working_time":
                readings.append(figure._replace(unit=spellings()["day"]))
            # "Every 12 hours" is "twice a day".
            if figure.kind == "duration" and figure.number and folded.endswith("every ", 0, figure.start):
                readings.append(figure._replace(number=1 / figure.number, unit=COUNT, per=figure.unit))
            if figure.per and figure.unit is COUNT and figure.number and figure.noun in ("", "times"):
                readings.append(figure._replace(number=1 / figure.number, unit=figure.per, per=None))
        for period, adverb in set(_unit_hints()[2].findall(folded)):
            unit = spellings()[period or rules("units")["periods"][adverb]]
            readings += [Figure("", 0, 0, 1, unit), Figure("", 0, 0, 1, COUNT, per=unit)]
        return readings

    def gives(self, claim: Figure) -> bool:
        """Whether the figure is in this source, after unit conversion."""
        is_stated = any(supports(figure, claim) for figure in self.figures)
        return is_stated or any(supports(figure, claim) for figure in self._readings)

    def gives_number(self, number: float, about: frozenset[str]) -> bool:
        """Whether a sentence on the same subject has the number with any unit, for a claim that leaves the unit out."""
        related = (sentence for sentence in self.sentences if not about or about & sentence.concepts)
        return any(figure.number == number for sentence in related for figure in sentence.figures)


@from_rules
def _short_snippet(snippet: str) -> Snippet:
    return Snippet(snippet)


def snippet_of(snippet: str) -> Snippet:
    """The snippet as a `Snippet`. Short ones are remembered, since every repair and metric call cites the same."""
    return _short_snippet(snippet) if len(snippet) <= 300 else Snippet(snippet)
