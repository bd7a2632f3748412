"""What a reviewer is shown of a document, of its contract and of its sources."""

from collections.abc import Sequence

from specbound.metrics.gates.content import left_to_a_reviewer
from specbound.metrics.gates.context import CheckContext
from specbound.metrics.text.plain_text import without_embedded_files
from specbound.metrics.text.spans import Span, overlaps
from specbound.signatures.contract import Contract
from specbound.signatures.review import CitedSource

# Code wrote these from the sources, so they would only cost tokens, and pass for coverage.
_LONGEST_RENDERED = 300
_RENDERED = "(A list that code copied from the record stands here, and is left out.)"


def terms_of(context: CheckContext) -> Contract:
    """The terms that turn on meaning. A decision that is also a requirement is shown once, with its id."""
    contract, required = context.contract, {context.evidence[n - 1].snippet for n in context.sources_of("requirement")}
    kept = ("request_type", "required_sections", "allowed_terms", "strict_lexicon", "glossary", "non_goals")
    return Contract(
        **{name: getattr(contract, name) for name in kept},
        locked_decisions=[decision for decision in contract.locked_decisions if decision not in required],
        open_questions=contract.open_questions,
        forbidden_content=left_to_a_reviewer(contract.forbidden_content),
    )


def sources_of(context: CheckContext) -> dict[int, CitedSource]:
    return {
        number: CitedSource(id=context.marker(number), kind=one.source, text=without_embedded_files(one.snippet))
        for number, one in enumerate(context.evidence, 1)
        if one.snippet.strip()
    }


def sources_for(context: CheckContext, spans: Sequence[Span], room: int) -> list[int]:
    """What these parts cite, whatever its size. Then, as far as there is room, the requirements and the rest."""
    sources, required = context.shared(sources_of), context.sources_of("requirement")
    inside = (one for one in context.body if one.cited and any(overlaps(context.span(one), span) for span in spans))
    chosen = {number for sentence in inside for number in sentence.cited if number in sources}
    room -= sum(len(sources[number].text) for number in chosen)
    for number in sorted(sources.keys() - chosen, key=lambda number: (number not in required, number)):
        if (size := len(sources[number].text)) <= room:
            chosen.add(number)
            room -= size
    return sorted(chosen)


def text_of(context: CheckContext, span: Span) -> str:
    text, pieces, position = context.document.text, [], span[0]
    for start, end in sorted(context.rendered):
        if end - start > _LONGEST_RENDERED and position <= start and end <= span[1]:
            pieces += [text[position:start], _RENDERED]
            position = end
    return without_embedded_files("".join([*pieces, text[position : span[1]]]))


def halves(context: CheckContext, span: Span) -> list[Span]:
    """A part cut in two, at the heading or else the block or sentence nearest to its middle."""
    document, (start, end) = context.document, span
    middle, margin = (start + end) // 2, (end - start) // 4
    headings = [one.start for one in document.sections if abs(one.start - middle) <= margin]
    blocks = [document.lines_of(block)[0] for block in document.blocks]
    for cuts in (headings, blocks, [context.span(one)[0] for one in document.sentences]):
        if inside := [cut for cut in cuts if start < cut < end]:
            cut = min(inside, key=lambda cut: abs(cut - middle))
            return [(start, cut), (cut, end)]
    return [span]
