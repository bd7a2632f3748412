"""A piece of evidence as the gates read it: its sentences and rows, and every figure and date that it gives."""

import re
from calendar import day_name, month_name
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice, pairwise

from specbound.metrics.text.dates import DateOrVersion, read_dates
from specbound.metrics.text.plain_text import plainly
from specbound.metrics.text.quantities import Figure, read_quantities, supports
from specbound.metrics.text.rows import Row, split_rows
from specbound.metrics.text.rules import either, fold, from_rules, rules
from specbound.metrics.text.sentences import split_sentences
from specbound.metrics.text.spans import Span
from specbound.metrics.text.units import COUNT, spellings, unit_named
from specbound.metrics.text.words import WORD, content_stems, stem

_JOINT = re.compile(r"[,;:] | (?:and|but) ")
_SHORTENED = {name.lower(): name[:3].lower() for name in (*day_name, *month_name)}
_FEW_CELLS = 120
_NUMBER = re.compile(r"[-+]?\d{1,18}(?:\.\d+)?")
_ISO_DATE = re.compile(r"\b\d{4}-(0[1-9]|1[0-2])(?:-(\d\d))?\b|\b\d{4}-(?=[a-z])")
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
        yield from (figure._replace(per=spellings()[period]) for period in dict.fromkeys(rates.findall(title)))
        if not figure.noun:
            named = (unit_named(spelling) for spelling in dict.fromkeys(units.findall(title)))
            yield from (figure._replace(unit=unit) for unit in named if unit)


def wording(text: str) -> str:
    """A text without its case and punctuation."""
    return " ".join(re.findall(r"\w+|[<>≤≥%$€£]", fold(text)))


def stems_around(text: str, sentence: Span, figure: Figure, figures: Sequence[Figure]) -> frozenset[str]:
    """The stems of the words that go with a figure. Between two figures of one kind, a comma or "and" divides them."""
    alike = [one for one in figures if one.kind == figure.kind]
    start = max((one.end for one in alike if one.end <= figure.start), default=sentence[0])
    end = min((one.start for one in alike if one.start >= figure.end), default=sentence[1])
    if start > sentence[0] and (joint := _JOINT.search(text, start, figure.start)):
        start = joint.end()
    if end < sentence[1]:
        end = joint.start() if (joint := _JOINT.search(text, figure.end, end)) else figure.end
    return content_stems(f"{text[start : figure.start]} {figure.noun} {text[figure.end : end]}")


def names_in(text: str) -> frozenset[str]:
    """The words and numbers by which a text may name a row. `2025-06-03` is named as "3 June"."""
    spelled = _ISO_DATE.sub(lambda date: f"{month_name[int(date[1] or 0)]} {date[2] or ''} ", fold(text))
    return frozenset(_SHORTENED.get(word) or stem(word.lstrip("0") or word) for word in WORD.findall(fold(spelled)))


@dataclass(frozen=True, eq=False)
class SourceFigure:
    """A figure of a source, and the stems of what it is `about`.

    One in prose has its `sentence`. One in a cell has its `column`, the titles of its `table`, and for each text cell
    of its row the `labels` in it.
    """

    figure: Figure
    about: frozenset[str]
    sentence: str = ""
    column: str = ""
    table: tuple[str, ...] = ()
    labels: tuple[frozenset[str], ...] = ()

    def gives(self, claim: Figure) -> bool:
        """Whether it is the claimed figure. A cell may leave its unit out, and so may a figure taken from one."""
        is_loose = self.column and ((self.figure.is_bare and claim.kind != "share") or claim.unit is COUNT)
        is_equal = claim.number in (self.figure.number, abs(self.figure.number))
        return supports(self.figure, claim) or bool(is_loose and is_equal)


def _facts_of(row: Row, is_keyed: bool) -> Iterator[SourceFigure]:
    """The figures of a row. One that `is_keyed` has a number for a name, such as a year or a week."""
    figures, labels = [], []
    for place, (title, value) in enumerate(row):
        if place == 0 and is_keyed:
            labels.append(names_in(value if len(value) == 4 else f"{title} {value}"))
            continue
        found = (
            [Figure(value, 0, 0, float(value), COUNT)]
            if _NUMBER.fullmatch(value)
            else read_quantities(value, generous=True)
        )
        figures += [(title, next(with_title_unit(one, fold(title)), one)) for one in found]
        if not any(len(one.text) > len(value) / 2 for one in found):
            labels.append(names_in(value))
    table = tuple(title for title, _ in row)
    for title, figure in figures:
        yield SourceFigure(figure, content_stems(title).union(*labels), "", title or "?", table, tuple(labels))


class CellIndex:
    """Finds cells by their figure or their row's labels, so that a long table costs little more than a short one."""

    def __init__(self, cells: list[SourceFigure]) -> None:
        self._cells = cells
        self._by_key: dict[float | str, list[SourceFigure]] = {}
        for cell in cells if len(cells) > _FEW_CELLS else ():
            for key in {abs(cell.figure.number), cell.figure.amount}.union(*cell.labels):
                self._by_key.setdefault(key, []).append(cell)

    def giving(self, figure: Figure) -> list[SourceFigure]:
        return [cell for cell in self.likely({abs(figure.number), figure.amount}) if cell.gives(figure)]

    def likely(self, keys: Set[float | str]) -> list[SourceFigure]:
        """All of a few cells. Of many, some with one of these numbers or row labels, the rarest first."""
        if not self._by_key:
            return self._cells
        found = sorted((self._by_key.get(key, []) for key in sorted(keys, key=str)), key=len)
        return list(dict.fromkeys(islice(chain(*found), _FEW_CELLS)))


class Snippet:
    """One evidence snippet, read once however many sentences cite it."""

    def __init__(self, snippet: str) -> None:
        self.text = re.sub(r"[*`]", "", plainly(snippet))

    @cached_property
    def _parts(self) -> tuple[list[Row], str]:
        return split_rows(self.text)

    @property
    def rows(self) -> list[Row]:
        return self._parts[0]

    @cached_property
    def stems(self) -> frozenset[str]:
        return content_stems(self.text)

    @cached_property
    def sentences(self) -> list[str]:
        """The sentences outside its rows."""
        # Text that was copied from a page often lacks the space after a full stop.
        parts = re.split(r"\n(?=\s*(?:[-+#|•]|\d+[.)] ))|(?<=[a-z]{2}\.)(?=[A-Z][a-z]+ )", self._parts[1])
        return [" ".join(sentence.split()) for part in parts for sentence in split_sentences(part)]

    @cached_property
    def _wordings(self) -> set[str]:
        return set(map(wording, (self.text, *self.sentences)))

    def has_sentence(self, claim: str) -> bool:
        """Whether the claim is one of its sentences, word for word."""
        return wording(claim) in self._wordings

    @cached_property
    def cells(self) -> list[SourceFigure]:
        keys = [int(row[0][1]) for row in self.rows if re.fullmatch(r"\d{1,4}", row[0][1])]
        is_keyed = len(keys) == len(self.rows) > 1 and all(abs(one - other) <= 1 for one, other in pairwise(keys))
        return [fact for row in self.rows for fact in _facts_of(row, is_keyed)]

    @cached_property
    def index(self) -> CellIndex:
        return CellIndex(self.cells)

    @cached_property
    def facts(self) -> list[SourceFigure]:
        """The figures outside its rows."""
        found = {sentence: read_quantities(sentence) for sentence in self.sentences}
        return [
            SourceFigure(one, stems_around(sentence, (0, len(sentence)), one, figures), sentence)
            for sentence, figures in found.items()
            for one in figures
        ]

    @cached_property
    def figures(self) -> list[Figure]:
        return [fact.figure for fact in (*self.facts, *self.cells)]

    @cached_property
    def dates(self) -> list[DateOrVersion]:
        return read_dates("\n".join([self._parts[1], *(" ".join(cell) for row in self.rows for cell in row)]), [])

    @cached_property
    def readings(self) -> list[Figure]:
        """Every figure that its sentences can fairly be said to give."""
        folded = fold(self._parts[1])
        figures = read_quantities(self._parts[1], generous=True)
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
        for period, adverb in dict.fromkeys(_unit_hints()[2].findall(folded)):
            unit = spellings()[period or rules("units")["periods"][adverb]]
            readings += [Figure("", 0, 0, 1, unit), Figure("", 0, 0, 1, COUNT, per=unit)]
        return readings

    @cached_property
    def operands(self) -> list[Figure]:
        """The figures outside its rows that others may be worked out from, each in its first reading."""
        first = {(one.start, one.text): one for one in reversed(self.readings) if not one.is_year}
        # Unlike a cell, a bare number in a sentence does not stand for an amount of just anything.
        return [one._replace(noun="times") if one.is_bare else one for one in reversed(first.values())]

    def gives(self, claim: Figure, about: frozenset[str] | None = None) -> bool:
        """Whether it has the figure, after unit conversion. One that is `about` the same may leave out its unit."""
        if any(fact.gives(claim) for fact in self.facts) or self.index.giving(claim):
            return True
        if claim.is_bare and about is not None:
            same = (fact for fact in self.facts if fact.figure.number == claim.number)
            if any(not about or about & content_stems(fact.sentence) for fact in same):
                return True
        return any(supports(one, claim) for one in self.readings)


@from_rules
def _short_snippet(snippet: str) -> Snippet:
    return Snippet(snippet)


def snippet_of(snippet: str) -> Snippet:
    """The snippet as a `Snippet`. Short ones are remembered, since every repair and metric call cites the same."""
    return _short_snippet(snippet) if len(snippet) <= 300 else Snippet(snippet)
