"""One version of a document under review: what has changed in it, and what the reviewer is shown."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import accumulate
from typing import Any

from specbound.metrics.gates.content import left_to_a_reviewer
from specbound.metrics.gates.context import NOWHERE, CheckContext, GateFault
from specbound.metrics.review.quotes import Quotable
from specbound.metrics.text.plain_text import without_embedded_files
from specbound.metrics.text.sentences import sentence_spans
from specbound.metrics.text.spans import Span, overlaps
from specbound.signatures.contract import Contract
from specbound.signatures.review import CitedSource

ONLY_DOUBTS = "Only rule on the doubts. Report no other fault."
_A_PART = (
    "This is one part of a longer document. Report each requirement that this part does not meet, as the answers for "
    "all parts are joined. A name may be defined in another part."
)
_EXCERPT = "These are the changed sentences of a document that has been reviewed. Report only faults in them."
_REPAIRED = (
    "The document has been reviewed, and then changed as below. Rule on the doubts. Report a new fault only if these "
    "changes brought it in, and quote the changed words."
)
# Code wrote these from the sources, so they would only cost tokens, and pass for coverage.
_RENDERED = "(A list that code copied from the record stands here, and is left out.)"
_LONGEST_RENDERED, _LONGEST_WORDS = 300, 400
_TERMS_OF_MEANING = ("request_type", "allowed_terms", "strict_lexicon", "glossary", "non_goals", "open_questions")


@dataclass
class ReviewedVersion:
    """A document beside its `earlier` text. If it `is_excerpted`, the reviewer sees only the sentences that differ."""

    context: CheckContext
    earlier: str | None
    is_excerpted: bool

    @property
    def text(self) -> str:
        return self.context.document.text

    @cached_property
    def _quotable(self) -> Quotable:
        return Quotable(self.text)

    @cached_property
    def _changes(self) -> tuple[list[Span], list[str]]:
        """The spans of the lines that are new, and the lines that are gone."""
        old, new = (self.earlier or "").splitlines(keepends=True), self.text.splitlines(keepends=True)
        starts = [0, *accumulate(map(len, new))]
        steps = [step for step in SequenceMatcher(None, old, new).get_opcodes() if step[0] != "equal"]
        spans = [(starts[n], starts[n + 1]) for *_, low, high in steps for n in range(low, high) if new[n].strip()]
        gone = [line.strip() for _, low, high, *_ in steps for line in old[low:high] if line.strip()]
        return [span for span in spans if not self.context.is_rendered((span[0], span[1] - 1))], gone

    def is_changed(self, span: Span) -> bool:
        return self.earlier is None or any(overlaps(span, changed) for changed in self._changes[0])

    def place(self, quote: str) -> Span | None:
        """The span of a quote. Of several, one that the author wrote comes first, and then one that is new."""
        places = self._quotable.find(quote)
        return min(places, key=lambda one: (self.context.is_rendered(one), not self.is_changed(one)), default=None)

    def line_of(self, fault: GateFault) -> str:
        """The words at fault, with those around them."""
        start, end = fault.span
        if start == end:
            return ""
        first, last = self.text.rfind("\n", 0, start) + 1, (self.text + "\n").index("\n", end)
        return self.text[max(first, start - _LONGEST_WORDS // 2) : min(last, end + _LONGEST_WORDS // 2)].strip()

    def text_of(self, part: Span) -> str:
        pieces, position = [], part[0]
        for start, end in sorted(self.context.rendered):
            if end - start > _LONGEST_RENDERED and position <= start and end <= part[1]:
                pieces += [self.text[position:start], _RENDERED]
                position = end
        return without_embedded_files("".join([*pieces, self.text[position : part[1]]]))

    def halves(self, part: Span) -> list[Span]:
        """A part cut in two, at the heading or else the block or sentence nearest to its middle."""
        document, (start, end) = self.context.document, part
        middle, margin = (start + end) // 2, (end - start) // 4
        headings = [one.start for one in document.sections if abs(one.start - middle) <= margin]
        blocks = [document.lines_of(block)[0] for block in document.blocks]
        for cuts in (headings, blocks, [self.context.span(one)[0] for one in document.sentences]):
            if inside := [cut for cut in cuts if start < cut < end]:
                cut = min(inside, key=lambda cut: abs(cut - middle))
                return [(start, cut), (cut, end)]
        return [part]

    def inputs(self, part: Span, doubts: list[GateFault], room: int) -> tuple[dict[str, Any], list[int]]:
        """The inputs of `ReviewDocument` but for the doubts, and the sources that found no `room`."""
        if self.is_excerpted:
            (document, numbers), scopes, unshown = self._excerpt(doubts), [_EXCERPT], []
        else:
            document, numbers, scopes = self.text_of(part), self._sources_for([part], room), self._scopes(part)
            unshown = sorted(self._sources.keys() - numbers)
        return {
            "request": without_embedded_files(self.context.authors_words),
            "contract": self._terms(),
            "sources": [self._sources[number] for number in sorted(numbers)],
            "document": without_embedded_files(document),
            "scope": without_embedded_files("\n".join(scopes)),
        }, unshown

    def _scopes(self, part: Span) -> list[str]:
        scopes = [] if part == (0, len(self.text)) else [_A_PART]
        if self.earlier is None:
            return scopes
        added = [f"+ {self.text[start:end].strip()}" for start, end in self._changes[0]]
        gone = [f"- {line[:_LONGEST_WORDS]}" for line in self._changes[1]]
        return [*scopes, _REPAIRED, *gone, *added] if gone or added else [*scopes, ONLY_DOUBTS]

    def _excerpt(self, doubts: list[GateFault]) -> tuple[str, set[int]]:
        """The lines in doubt and the changed sentences, with the sources that they cite or concern."""
        lines = ((start, self.text[start:end]) for start, end in self._changes[0])
        spans = [(start + low, start + high) for start, line in lines for low, high in sentence_spans(line)]
        spans = [(low, high) for low, high in spans if self.text[low:high] not in (self.earlier or "")]
        # Under "Assumptions" a sentence claims less than it would elsewhere.
        changed = [one for low, high in spans for one in (self._heading_over(low), self.text[low:high]) if one]
        shown = [*(line for line in map(self.line_of, doubts) if line not in changed), *changed]
        cited = self._sources_for([*spans, *(one.span for one in doubts if one.span != NOWHERE)], 0)
        named = {n for n in self._sources if self.context.id_of(n) in {one.requirement for one in doubts}}
        return "\n".join(dict.fromkeys(shown)), cited | named

    def _heading_over(self, place: int) -> str:
        titles = (one.title for one in self.context.document.sections_at(place) if one.start < place)
        return f"## {title}" if (title := next(titles, "")) else ""

    def _terms(self) -> Contract:
        """The terms that turn on meaning. A decision that is also a requirement is shown once, with its id."""
        contract = self.context.contract
        required = {one.snippet for one in self.context.evidence if one.source == "requirement"}
        return Contract(
            **{name: getattr(contract, name) for name in _TERMS_OF_MEANING},
            required_sections=[] if self.is_excerpted else contract.required_sections,
            locked_decisions=[decision for decision in contract.locked_decisions if decision not in required],
            forbidden_content=left_to_a_reviewer(contract.forbidden_content),
        )

    @cached_property
    def _sources(self) -> dict[int, CitedSource]:
        return {
            number: CitedSource(
                id=self.context.marker(number), kind=one.source, text=without_embedded_files(one.snippet)
            )
            for number, one in enumerate(self.context.evidence, 1)
            if one.snippet.strip()
        }

    def _sources_for(self, spans: Sequence[Span], room: int) -> set[int]:
        """What these parts cite, whatever its size. Then, as far as there is room, the requirements and the rest."""
        context, sources = self.context, self._sources
        inside = (one for one in context.body if one.cited and any(overlaps(context.span(one), span) for span in spans))
        chosen = {number for sentence in inside for number in sentence.cited if number in sources}
        room -= sum(len(sources[number].text) for number in chosen)
        for number in sorted(sources.keys() - chosen, key=lambda n: (sources[n].kind != "requirement", n)):
            if (size := len(sources[number].text)) <= room:
                chosen.add(number)
                room -= size
        return chosen
