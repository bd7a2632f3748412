"""Where each figure of a document comes from: its citation, the request, other figures, its writer, or nowhere."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Literal

from specbound.metrics.gates.attribution import (
    DescribedFigure,
    has_other_unit_word,
    restated_instead,
    row_named_instead,
)
from specbound.metrics.gates.context import CheckContext
from specbound.metrics.gates.number_labels import is_label, is_proposal
from specbound.metrics.text.arithmetic import sums_in
from specbound.metrics.text.blocks import ListItem, TextBlock
from specbound.metrics.text.comparison import is_about
from specbound.metrics.text.document import Sentence
from specbound.metrics.text.quantities import Figure, counting
from specbound.metrics.text.rules import listed
from specbound.metrics.text.snippets import (
    CellIndex,
    Snippet,
    SourceFigure,
    names_in,
    stems_around,
    with_title_unit,
)
from specbound.metrics.text.spans import Span
from specbound.metrics.text.units import COUNT
from specbound.metrics.text.words import content_stems

Basis = Literal["given", "stated", "derived", "chosen", "proposed", "unfounded", "misplaced", "miscalculated"]
FOUNDED: tuple[Basis, ...] = ("given", "stated", "derived")
_MOST_GIVERS = 50


@dataclass(eq=False)
class Claim:
    """A figure and its basis. `typed` is the figure without the unit that its column or key gives it.

    `cited` is the evidence that its sentence cites, or else its paragraph, and `backing` the part that it rests on.
    `instead` is what that evidence gives for the same thing. A derivation that `is_loose` may be chance, and so may the
    lack of one, where the figure agrees with others that code could not derive. One that `is_shown` is the result
    of arithmetic in its sentence.
    """

    typed: Figure
    described: DescribedFigure
    sentence: Sentence
    span: Span
    cited: list[int]
    backing: list[int]
    basis: Basis = "unfounded"
    instead: SourceFigure | None = None
    is_loose: bool = False
    is_shown: bool = False

    @property
    def figure(self) -> Figure:
        return self.described.figure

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


def cited_for(context: CheckContext, sentence: Sentence) -> list[int]:
    """The evidence that a sentence cites. One that cites nothing may rest on its paragraph's, or on its lead-in's."""
    block, cited = sentence.block, context.shared(_citations_by_passage)
    if not sentence.cited and block.kind == "value" and not sentence.stems:
        # A number in JSON has nowhere to carry a marker, so it may rest on any of the evidence.
        return context.known(range(1, len(context.evidence) + 1))
    return context.known(sentence.cited or cited[_passage(block)] or cited.get(block.lead or block, []))


def _gives(source: Snippet, claim: DescribedFigure, typed: Figure) -> bool:
    if source.gives(claim.figure) or source.gives(typed):
        return True
    return claim.figure.is_bare and source.gives_number(typed.number, claim.about)


def _all_cells(context: CheckContext) -> CellIndex:
    return CellIndex([cell for source in context.sources for cell in source.cells])


def _other_row(context: CheckContext, claim: DescribedFigure, givers: list[SourceFigure]) -> SourceFigure | None:
    """The cell of the row that is named, if each cell that gives the figure is in another, and it is not given too."""
    cells = context.shared(_all_cells).named_by(claim.names)
    others = [row_named_instead(claim, cell, cells) for cell in givers[:_MOST_GIVERS]]
    is_beside = any(other and any(map(other.gives, claim.beside)) for other in others)
    return others[0] if all(others) and not is_beside else None


def _misplaced(context: CheckContext, claim: Claim, earlier: list[Claim]) -> SourceFigure | None:
    """What the sources give to the sentence's subject, if they give the claimed figure only to something else."""
    sources = context.numbered_sources(claim.cited)
    facts = [fact for source in sources for fact in source.facts]
    givers = [cell for source in sources for cell in source.index.giving(claim.figure)]
    if not givers or any(fact.gives(claim.figure) for fact in facts):
        return restated_instead(claim.described, facts) if claim.sentence.cited else None
    if other := _other_row(context, claim.described, givers):
        return other
    # A sentence that names no row may speak of the request's, whose figure the document gave in like words before.
    around = f"{context.request} {context.document.words_of(claim.sentence.block)}"
    other = _other_row(context, claim.described._replace(names=names_in(around)), givers)
    said = (one for one in earlier[-_MOST_GIVERS:] if one.described.about & claim.described.about)
    return other if other and any(other.gives(one.figure) for one in said) else None


def _reported_facts(context: CheckContext, cited: list[int]) -> list[SourceFigure]:
    """The figures of what is cited, or else of the evidence. Those of requirements are left to the gates on limits."""
    numbers = cited or range(1, min(len(context.evidence), _MOST_GIVERS) + 1)
    others = (number for number in numbers if number not in context.sources_of("requirement"))
    return [fact for number in others for fact in context.sources[number - 1].facts]


def _is_left_open(context: CheckContext, sentence: Sentence, figure: Figure) -> bool:
    """Whether the figure answers an open question, which is not the designer's to do."""
    header = context.document.words_of(sentence.block.header) if sentence.block.header else ""
    said = sentence.stems | content_stems(header)
    is_asked = is_about(said, context.contract.open_questions)
    return is_asked and not any(source.gives(figure) for source in context.sources)


def _locked_figures(context: CheckContext) -> Callable[[Figure], bool]:
    """Whether a locked decision gives a figure. There may be hundreds of them, so each figure is sought once."""
    return cache(lambda figure: any(source.gives(figure) for source in context.given[1:]))


def _claims_of(
    context: CheckContext, sentence: Sentence, figures: list[Figure], earlier: list[Claim]
) -> Iterator[Claim]:
    """The figures of one sentence, with the basis that needs no search."""
    document, cited = context.document, cited_for(context, sentence)
    sources, sums = context.numbered_sources(cited), list(sums_in(document.folded, figures))
    results = {one.result: one.is_right for one in sums}
    operands = (one for each in sums for one in each.operands if one.kind in ("count", "factor", "duration"))
    factors = [one for one in operands if f"{one.number:g}" in listed("numbers", "conversions") and not one.noun]
    own = [one._replace(start=one.start - sentence.low, end=one.end - sentence.low) for one in figures]
    names = names_in(sentence.uncited)
    for typed, inside in zip(figures, own, strict=True):
        is_named_year = typed.is_year and any(typed.text[:4] in one.text for one in (*context.given, *sources))
        if typed in factors or is_named_year or is_label(context, sentence, typed):
            continue
        title = document.column_title(sentence.block, typed.start)
        figure = next(with_title_unit(typed, title), typed) if title else typed
        about = stems_around(document.prose[sentence.low : sentence.high], inside, own) | content_stems(title)
        described = DescribedFigure(figure, about, names | names_in(title), figures)
        backing = [number for number, source in zip(cited, sources, strict=True) if _gives(source, described, typed)]
        claim = Claim(typed, described, sentence, document.span(typed.start, typed.end), cited, backing)
        if typed in results:
            claim.basis, claim.backing = "derived" if results[typed] else "miscalculated", cited
            claim.is_shown = True
        elif backing:
            claim.instead = _misplaced(context, claim, earlier)
            is_wrong = claim.instead or has_other_unit_word(sentence.text, inside, sources)
            claim.basis = "misplaced" if is_wrong else "stated"
        elif context.shared(_locked_figures)(
            counting(figure.number, figure.unit)._replace(noun=figure.noun, per=figure.per)
        ):
            claim.basis = "given"
        elif (instead := restated_instead(described, _reported_facts(context, cited))) and (
            cited or not is_proposal(context, sentence, typed.start)
        ):
            claim.basis, claim.instead = "misplaced", instead
        elif _gives(context.given[0], described, typed):
            claim.basis = "given"
        elif context.is_design_choice(sentence) and not _is_left_open(context, sentence, figure):
            claim.basis = "chosen"
        yield claim


def claims_as_cited(context: CheckContext) -> list[Claim]:
    """Every figure that the author wrote, before any is derived."""
    found: list[Claim] = []
    for sentence, figures in context.document.figures.items():
        if not context.is_rendered(sentence):
            found += list(_claims_of(context, sentence, figures, found))
    return found


def rests_outside_database(context: CheckContext, claim: Claim) -> bool:
    sources = [context.evidence[number - 1].source for number in claim.backing]
    return claim.basis in ("stated", "derived") and bool(sources) and "db" not in sources
