"""The figures of a document, each with the source that gives it, if there is one."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

from specbound.metrics.gates.context import CheckContext
from specbound.metrics.gates.number_labels import is_label
from specbound.metrics.text.arithmetic import sums_in
from specbound.metrics.text.blocks import ListItem, TextBlock
from specbound.metrics.text.comparison import is_about
from specbound.metrics.text.document import Sentence
from specbound.metrics.text.quantities import Figure
from specbound.metrics.text.rules import listed
from specbound.metrics.text.snippets import SourceFigure, names_in, stems_around, with_title_unit
from specbound.metrics.text.spans import Span
from specbound.metrics.text.units import COUNT
from specbound.metrics.text.words import content_stems

Basis = Literal["locked", "asked", "stated", "derived", "chosen", "proposed", "unfounded", "misplaced", "miscalculated"]
FOUNDED: tuple[Basis, ...] = ("locked", "asked", "stated", "derived")


@dataclass(eq=False)
class Claim:
    """A figure of the document, and where it comes from."""

    figure: Figure
    sentence: Sentence
    span: Span
    beside: Sequence[Figure]  # Every figure of its sentence.
    about: frozenset[str]  # The stems of what it is said of.
    names: frozenset[str]  # The words by which its sentence may name a row.
    series: object  # The table column that it stands in, or the list with its lead-in.
    cited: list[int]  # The evidence that its sentence cites, or else its paragraph.
    backing: list[int]  # The part of that evidence which it rests on.
    basis: Basis = "unfounded"
    instead: SourceFigure | None = None  # What the evidence gives for the same thing.
    is_loose: bool = False  # Its derivation may be chance, or code may have missed one.
    is_shown: bool = False  # It is the result of arithmetic that its sentence writes out.

    @property
    def is_small_count(self) -> bool:
        """Whether it is like "two reasons", which may count the writer's points and nothing in a source."""
        return self.figure.in_words and self.figure.unit is COUNT and not self.figure.per and self.figure.number <= 12


def _citations_by_passage(context: CheckContext) -> dict[TextBlock | ListItem, list[int]]:
    cited: dict[TextBlock | ListItem, list[int]] = {}
    for sentence in context.body:
        cited.setdefault(_passage(sentence.block), []).extend(sentence.cited)
    return cited


def _passage(block: TextBlock) -> TextBlock | ListItem:
    return block.item if block.item and block.kind != "row" else block


def _cited_for(context: CheckContext, sentence: Sentence) -> list[int]:
    """The evidence that a sentence cites. One that cites nothing may rest on its paragraph's, or on its lead-in's."""
    block, cited = sentence.block, context.shared(_citations_by_passage)
    if not sentence.cited and block.kind == "value" and not sentence.stems:
        # A number in JSON has nowhere to carry a marker, so it may rest on any of the evidence.
        return context.known(range(1, len(context.evidence) + 1))
    return context.known(sentence.cited or cited[_passage(block)] or cited.get(block.lead or block, []))


def _is_left_open(context: CheckContext, sentence: Sentence, figure: Figure) -> bool:
    """Whether the figure answers an open question, which is not the designer's to do."""
    header = context.document.words_of(sentence.block.header) if sentence.block.header else ""
    is_asked = is_about(sentence.stems | content_stems(header), context.contract.open_questions)
    return is_asked and not any(source.gives(figure) for source in context.sources)


def _locked_figures(context: CheckContext) -> Callable[[Figure], bool]:
    """Whether a locked decision gives a figure. There may be hundreds of them, so each figure is sought once."""
    return cache(lambda figure: any(source.gives(figure) for source in context.given[1:]))


def claims_of(context: CheckContext, sentence: Sentence) -> Iterator[Claim]:
    """The figures of one sentence, with the basis that needs no search."""
    document, cited = context.document, _cited_for(context, sentence)
    figures, sources = document.figures[sentence], context.numbered_sources(cited)
    sums = list(sums_in(document.folded, figures))
    is_right = {one.result: one.is_right for one in sums}
    operands = (one for each in sums for one in each.operands if one.kind in ("count", "factor", "duration"))
    conversions = [one for one in operands if f"{one.number:g}" in listed("numbers", "conversions") and not one.noun]
    names, block = names_in(sentence.uncited), sentence.block
    for typed in figures:
        is_named_year = typed.is_year and any(typed.text[:4] in one.text for one in (*context.given, *sources))
        if typed in conversions or is_named_year or is_label(context, sentence, typed):
            continue
        title = document.column_title(block, typed.start)
        figure = next(with_title_unit(typed, title), typed)
        about = stems_around(document.prose, (sentence.low, sentence.high), typed, figures) | content_stems(title)
        backing = [n for n, one in zip(cited, sources, strict=True) if one.gives(figure, about) or one.gives(typed)]
        span = document.span(typed.start, typed.end)
        series = (block.header, title) if block.header else block.lead if block.item else block
        claim = Claim(figure, sentence, span, figures, about, names | names_in(title), series, cited, backing)
        if typed in is_right:
            claim.basis, claim.backing, claim.is_shown = "derived" if is_right[typed] else "miscalculated", cited, True
        elif backing:
            claim.basis = "stated"
        elif context.shared(_locked_figures)(figure._replace(start=0, end=0, phrase=(0, 0))):
            claim.basis = "locked"
        elif context.given[0].gives(figure, about) or context.given[0].gives(typed):
            claim.basis = "asked"
        elif context.is_design_choice(sentence) and not _is_left_open(context, sentence, figure):
            claim.basis = "chosen"
        yield claim


def rests_outside_database(context: CheckContext, claim: Claim) -> bool:
    sources = [context.evidence[number - 1].source for number in claim.backing]
    return claim.basis in ("stated", "derived") and bool(sources) and "db" not in sources
