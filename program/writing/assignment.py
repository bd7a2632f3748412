"""All that a writer is given, fixed before the first draft, and the part of it that fits in one prompt."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from math import log

from specbound.metrics.document_types import PLAN, document_type
from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.rules import rules
from specbound.metrics.text.sentences import sentence_spans
from specbound.metrics.text.words import content_stems
from specbound.program.context import profile
from specbound.signatures.contract import Contract
from specbound.signatures.evidence import Evidence
from specbound.signatures.prompts.writing import Lock, ShownEvidence
from specbound.signatures.requirements import Finalized, refs_of

_WEAK_CONFIDENCE = 0.5
# A small model's examples of a design take this much more of its context than those of any other type.
_DESIGN_EXAMPLE_CHARS = 2_000


@dataclass(frozen=True)
class Assignment:
    """`finalized` is set when the document is made for those requirements."""

    request: str
    contract: Contract
    evidence: list[Evidence]
    finalized: Finalized | None = None

    @property
    def is_status(self) -> bool:
        return (self.contract.request_type or "").startswith("STATUS")

    @property
    def is_design(self) -> bool:
        return self.contract.request_type == "DESIGN_ARCH"

    @property
    def is_plan(self) -> bool:
        return self.contract.request_type == PLAN

    def designed(self, number: int) -> ShownEvidence:
        """A requirement, with the lines of a plan's design that cite it, and its figures for a small model to keep."""
        source, lines = self.sources[number], (line for one in self.evidence for line in one.snippet.splitlines())
        design = [f"design: {line.lstrip('- ')}" for line in lines if self.is_plan and source.cite in line]
        # "Two people" is no figure to build on, and a small model forces in whatever it is told to mention.
        stated = (one for one in read_quantities(source.snippet) if not (one.in_words and one.noun))
        figures = ", ".join(figure.text for figure in stated if profile().name == "small")
        return source.model_copy(update={"notes": source.notes + design + [f"mention: {figures}"] * bool(figures)})

    @cached_property
    def lock(self) -> Lock:
        """A decision that is also a requirement is shown once, with its number."""
        shown = {self.sources[number].snippet for number in self.requirements}
        locked = [decision for decision in self.contract.locked_decisions if " ".join(decision.split()) not in shown]
        forbidden = self.contract.forbidden_content
        if profile().name == "small" and self.contract.request_type:
            # It would take the kinds of content that every document avoids for parts of this one.
            kind = document_type(self.contract.request_type)
            usual = rules("templates")["always_forbidden"] + kind.contract.forbidden_content * (not kind.binding)
            forbidden = [one for one in forbidden if one not in usual]
        changes = {"locked_decisions": locked, "forbidden_content": forbidden}
        return Lock.model_validate(self.contract.model_dump() | changes)

    @cached_property
    def sources(self) -> dict[int, ShownEvidence]:
        """What a writer may see, by number. A status figure from outside the database would only tempt it."""
        shown = {}
        for number, source in enumerate(self.evidence, 1):
            text = source.snippet
            if self.is_status and source.source != "db":
                sentences = (text[start:end] for start, end in sentence_spans(text))
                text = " ".join(sentence for sentence in sentences if not read_quantities(sentence))
            if text.strip():
                # Background follows the requirements, so its number would shift when one is added.
                cite = f"[{source.ref if self.finalized and source.source == 'background' else number}]"
                notes = self._notes.get(source.ref or "", [])
                is_weak = source.confidence is not None and source.confidence < _WEAK_CONFIDENCE
                fields = {"snippet": " ".join(text.split()), "cite": cite, "notes": notes + ["weak"] * is_weak}
                shown[number] = ShownEvidence.model_validate(source.model_dump() | fields)
        return shown

    @cached_property
    def requirements(self) -> list[int]:
        """The numbers of the evidence that the document must cover."""
        return [number for number, source in self.sources.items() if source.source == "requirement"]

    @cached_property
    def in_the_authors_order(self) -> list[ShownEvidence]:
        """The requirements. Their numbers go by kind, but an author tells the steps as they happen."""
        items, statements = (self.finalized.items, self.finalized.statements) if self.finalized else ([], [])
        refs, starts = refs_of(items), {one.id: one.start for one in statements}
        places = {refs[item.id]: starts.get(item.statements[0], 0) for item in items if item.statements}
        return sorted(map(self.sources.__getitem__, self.requirements), key=lambda one: places.get(one.ref or "", 0))

    def fitting(self, topic: str = "") -> list[int]:
        """All the sources if they fit a prompt. Else the requirements, then those nearest to the request and topic."""
        room = self._room
        if self.fits:
            return list(self.sources)
        closeness, required, chosen = self._closeness(f"{self.request} {topic}"), set(self.requirements), []
        for number in sorted(self.sources, key=lambda number: (number not in required, -closeness[number])):
            if (size := len(str(self.sources[number]))) <= room:
                chosen.append(number)
                room -= size
        return sorted(chosen)

    @property
    def fits(self) -> bool:
        return sum(len(str(source)) for source in self.sources.values()) <= self._room

    @property
    def _room(self) -> int:
        return profile().evidence_chars - _DESIGN_EXAMPLE_CHARS * (self.is_design and profile().name == "small")

    def shown(self) -> dict[str, object]:
        """The inputs that every writing call begins with."""
        return {"request": self.request, "contract": self.lock, "evidence": [self.sources[n] for n in self.fitting()]}

    def _closeness(self, topic: str) -> dict[int, float]:
        """The words that each source shares with the topic, a rare word counting for more."""
        wanted = content_stems(topic)
        shared = {number: content_stems(source.snippet) & wanted for number, source in self.sources.items()}
        seen = Counter(stem for stems in shared.values() for stem in stems)
        return {number: sum(log(1 + len(shared) / seen[stem]) for stem in stems) for number, stems in shared.items()}

    @cached_property
    def _notes(self) -> dict[str, list[str]]:
        if not (self.finalized and self.finalized.requirements):
            return {}
        refs = refs_of(self.finalized.items)
        qualities = self.finalized.requirements.non_functional_requirements
        targets = {quality.id: quality.readable_target for quality in qualities}
        # A reason with a figure is a source of its own, so that the figure can be cited.
        notes, background = {}, {one.snippet for one in self.evidence if one.source == "background"}
        for item in self.finalized.items:
            why = item.rationale not in background and item.rationale
            # A small model writes "high priority" into the design.
            is_told = item.priority == "low" or (item.priority == "high" and profile().name == "strong")
            said = [("priority", is_told and item.priority), ("why", why)]
            # For a small model these only repeat the requirement, and reading them is a third of its time.
            if profile().name == "strong":
                said += [("target", targets.get(item.id) or ""), *(("accepted when", one) for one in item.criteria)]
            notes[refs[item.id]] = [f"{label}: {words}" for label, words in said if words]
        return notes
