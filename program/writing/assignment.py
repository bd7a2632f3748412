"""All that a writer is given, fixed before the first draft, and the part of it that fits in one prompt."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from math import log
from typing import Any

from specbound.metrics.document_types import DESIGN, PLAN, SKETCH, document_type
from specbound.metrics.text.citations import cited
from specbound.metrics.text.document import MAX_CHARACTERS
from specbound.metrics.text.language import is_readable
from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.references import References
from specbound.metrics.text.rules import rules
from specbound.metrics.text.sentences import split_sentences
from specbound.metrics.text.words import content_stems
from specbound.program.context import has_model, model_decides, profile
from specbound.program.writing.outline import Outline, outline_of
from specbound.program.writing.revision import Revision
from specbound.signatures.contract import Contract
from specbound.signatures.errors import SpecboundError
from specbound.signatures.evidence import EXISTING, Evidence
from specbound.signatures.prompts.writing import Lock, ShownEvidence
from specbound.signatures.requirements import Finalized

_WEAK_CONFIDENCE = 0.5
_MOST_EVIDENCE = 5 * MAX_CHARACTERS


@dataclass(frozen=True)
class Assignment:
    """`finalized` is set when the document is made for those requirements, and `revision` when it exists already."""

    request: str
    contract: Contract
    evidence: list[Evidence]
    finalized: Finalized | None = None
    revision: Revision | None = None
    design_template: str = field(default_factory=lambda: profile().design_template)

    def refuse_unwritable(self) -> None:
        """Refuse, before any call, a request that could not be written or judged."""
        if not isinstance(self.request, str) or not self.request.strip():
            raise SpecboundError("The request is empty, or is not text. Say what should be written.")
        if not has_model():
            raise SpecboundError("Writing needs a model. Set one, as in dspy.configure(lm=specbound.lm('local')).")
        snippets = [source.snippet for source in self.evidence if source.source != EXISTING]
        if not model_decides() and not (is_readable(self.request) and is_readable(" ".join(snippets))):
            raise SpecboundError("The small models read only English, and this text is not. Name a stronger model.")
        if sum(map(len, snippets)) > _MOST_EVIDENCE:
            raise SpecboundError(f"The evidence is over {_MOST_EVIDENCE:,} characters. Give only what is needed.")

    @property
    def is_status(self) -> bool:
        return (self.contract.request_type or "").startswith("STATUS")

    @property
    def is_design(self) -> bool:
        return self.contract.request_type == DESIGN

    @property
    def is_sketch(self) -> bool:
        return self.is_design and self.design_template == SKETCH and not self.contract.completeness

    @property
    def is_plan(self) -> bool:
        return self.contract.request_type == PLAN

    @property
    def changes_a_system(self) -> bool:
        return any(source.source == EXISTING for source in self.evidence)

    @cached_property
    def outline(self) -> Outline:
        return outline_of(self.request, self.contract, needs_components=self.is_sketch and bool(self.requirements))

    @cached_property
    def brief(self) -> str:
        """The author's whole text, for a design. A person's edits outrank it, so then the items stand alone."""
        if not (self.finalized and self.is_design) or self.is_sketch or self.finalized.edits:
            return ""
        answers = (f"Question: {one.question or one.id}\nAnswer: {one.answer}" for one in self.finalized.answers)
        text = "\n\n".join([self.finalized.request, *answers])
        return text if len(text) <= 2 * profile().evidence_chars else ""

    @cached_property
    def numbered(self) -> int:
        """How many of the sources are cited by number. Requirements go by id, except in an earlier release's design."""
        if not self.finalized:
            return len(self.evidence)
        by_number = self.revision and self.revision.cites_by_number
        return max(self.finalized.citations.values(), default=0) if by_number else 0

    @cached_property
    def sources(self) -> dict[int, ShownEvidence]:
        """What a writer may cite, by number. A status figure from outside the database would only tempt it."""
        shown = {}
        for number, source in enumerate(self.evidence, 1):
            text = source.snippet if source.source == EXISTING else " ".join(source.snippet.split())
            if self.is_status and source.source != "db":
                text = " ".join(sentence for sentence in split_sentences(text) if not read_quantities(sentence))
            if text.strip():
                is_weak = source.confidence is not None and source.confidence < _WEAK_CONFIDENCE
                by_id = number > self.numbered and source.ref
                shown[number] = ShownEvidence(
                    snippet=source.snippet if self.is_plan else text,
                    source=source.source,
                    ref=None if by_id else source.ref,
                    cite=f"[{by_id or number}]",
                    notes=[*self._notes.get(source.ref or "", []), *(["weak"] if is_weak else [])],
                )
        return shown

    @cached_property
    def requirements(self) -> list[int]:
        """The numbers of the evidence that the document must cover."""
        return [number for number, source in self.sources.items() if source.source == "requirement"]

    def is_in_brief(self, number: int) -> bool:
        """Background that whoever reads the brief has read already."""
        source = self.evidence[number - 1]
        return source.source == "background" and bool(self.brief) and not (source.ref or "").startswith("AS-")

    def cited_in(self, text: str) -> list[int]:
        """The sources that a text cites, by number or by id."""
        names = {*self._references.ids_in(text), *re.findall(r"\[([^\[\]\n]+)\]", text)} if self.finalized else set()
        numbers = {number for number in cited(text) if number <= self.numbered}
        return sorted(self.sources.keys() & numbers.union(*(self._numbers_by_ref[name] for name in names)))

    @cached_property
    def offered(self) -> list[int]:
        """The sources that a drafter is to be shown.

        A sketch needs no background. Of many requirements, an even sample gives its parts, and code places the rest.
        """
        hidden = {number for number, one in self.sources.items() if self.is_sketch and one.source == "background"}
        if self.is_sketch and (step := len(self.requirements) / profile().requirements_per_call) > 1:
            sample = (self.requirements[int(place * step)] for place in range(profile().requirements_per_call))
            hidden |= {*self.requirements} - {*sample}
        return [number for number in self.sources if number not in hidden and not self.is_in_brief(number)]

    @property
    def fits(self) -> bool:
        return self._size(self.offered) <= profile().evidence_chars

    def fitting(self, topic: str = "") -> list[int]:
        """All the sources if they fit a prompt. Else the requirements, then those nearest to the request and topic."""
        if self.fits:
            return self.offered
        closeness, required = self._closeness(f"{self.request} {topic}"), set(self.requirements)
        room, chosen = profile().evidence_chars, []
        for number in sorted(self.offered, key=lambda number: (number not in required, -closeness[number])):
            size = self._size([number])
            if size <= room or (number in required and self.is_design and not self.is_sketch):
                chosen.append(number)
                room -= size
        return sorted(chosen)

    def shown(self, numbers: Iterable[int] | None = None) -> dict[str, Any]:
        """The inputs that every writing call begins with."""
        sources = [self.sources[number] for number in (self.fitting() if numbers is None else numbers)]
        return {"request": self.brief or self.request, "contract": self.lock(sources), "evidence": sources}

    def lock(self, shown: Iterable[Evidence] = ()) -> Lock:
        """The terms that a writer can act on. A decision that is among the sources `shown` is not said again."""
        contract, said = self.contract, {source.snippet for source in shown}
        changes = {"locked_decisions": [one for one in contract.locked_decisions if " ".join(one.split()) not in said]}
        if contract.request_type and not model_decides():
            # A small model would take the kinds of content that every document avoids for parts of this one.
            kind = document_type(contract.request_type)
            usual = [
                *rules("templates")["always_forbidden"],
                *([] if kind.binding else kind.contract.forbidden_content),
            ]
            changes["forbidden_content"] = [one for one in contract.forbidden_content if one not in usual]
        if self.is_sketch:
            # Code lists these, and a small model would build them or ask them again.
            listed = {self.sources[number].snippet for number in self.requirements}
            locked = [one for one in changes["locked_decisions"] if " ".join(one.split()) not in listed]
            changes |= {"non_goals": [], "open_questions": [], "locked_decisions": locked}
        if contract.response_format != "json":
            changes |= {"required_sections": [], "optional_sections": []}
        return Lock.model_validate(contract.model_dump() | changes)

    def _size(self, numbers: Iterable[int]) -> int:
        return sum(len(str(self.sources[number])) for number in numbers)

    @cached_property
    def _references(self) -> References:
        return References(one.ref for one in self.evidence if one.ref and one.source in ("requirement", "background"))

    @cached_property
    def _numbers_by_ref(self) -> defaultdict[str | None, list[int]]:
        numbers = defaultdict(list)
        for number, source in enumerate(self.evidence, 1):
            numbers[source.ref].append(number)
        return numbers

    def _closeness(self, topic: str) -> dict[int, float]:
        """The words that each source shares with the topic, a rare word counting for more."""
        wanted = content_stems(topic)
        shared = {number: wanted & content_stems(source.snippet) for number, source in self.sources.items()}
        seen = Counter(stem for stems in shared.values() for stem in stems)
        return {number: sum(log(1 + len(shared) / seen[stem]) for stem in stems) for number, stems in shared.items()}

    @cached_property
    def _notes(self) -> dict[str, list[str]]:
        """What an item says beside its text. The brief has its reason, and its tests matter only without that."""
        notes = {}
        if self.finalized and not self.is_sketch:
            for item in self.finalized.items:
                said: list[tuple[str, str]] = [("priority", "low" if item.priority == "low" else "")]
                if not self.brief:
                    tests = (one for one in item.criteria if item.text not in one)
                    said += [("why", item.rationale), *(("accepted when", one) for one in tests)]
                notes[item.id] = [f"{label}: {words}" for label, words in said if words]
        return notes
