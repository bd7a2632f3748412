"""All that a writer is given, fixed before the first draft."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from math import log

from specbound.metrics.text.quantities import Figure, read_quantities
from specbound.metrics.text.sentences import sentence_spans
from specbound.metrics.text.support import Source
from specbound.metrics.text.words import content_stems
from specbound.program.runtime.job import current_job
from specbound.program.writing.pack import context_pack
from specbound.signatures.contract import Contract
from specbound.signatures.evidence import Evidence
from specbound.signatures.requirements import Finalized

WEAK_CONFIDENCE = 0.5


@dataclass(frozen=True)
class Brief:
    """`finalized` is set when the document is the design for those requirements."""

    request: str
    contract: Contract
    evidence: list[Evidence]
    finalized: Finalized | None = None

    @property
    def pack(self) -> str:
        if current_job().profile.name != "small":
            return context_pack(self.request, self.contract)
        # A small model works a decision into every sentence. One that is also a requirement reaches it in its turn.
        required = {self.evidence[number - 1].snippet for number in self.requirements}
        locked = [decision for decision in self.contract.locked_decisions if decision not in required]
        found = self.finalized and self.finalized.requirements
        contract = self.contract.model_copy(update={"locked_decisions": locked})
        return context_pack(found.title if found else self.request, contract, brief=True)

    @property
    def is_status(self) -> bool:
        return (self.contract.request_type or "").startswith("STATUS")

    @cached_property
    def passages(self) -> dict[int, str]:
        """What a writer may see, by evidence number. A status figure from outside the database would only tempt it."""
        shown = {}
        for number, source in enumerate(self.evidence, 1):
            text = source.snippet
            if self.is_status and source.source != "db":
                sentences = (text[start:end] for start, end in sentence_spans(text))
                text = " ".join(sentence for sentence in sentences if not read_quantities(sentence))
            if text.strip():
                shown[number] = " ".join(text.split())
        return shown

    @cached_property
    def requirements(self) -> list[int]:
        """The numbers of the evidence that the document must cover."""
        return [number for number in self.passages if self.evidence[number - 1].source == "requirement"]

    def is_weak(self, number: int) -> bool:
        confidence = self.evidence[number - 1].confidence
        return confidence is not None and confidence < WEAK_CONFIDENCE

    def source_of(self, figure: Figure, words: str) -> int | None:
        """Of the passages that give the figure, the one nearest to the words around it."""
        giving = [number for number, source in self.sources.items() if source.gives(figure)]
        return max(giving, key=lambda number: len(self._stems[number] & content_stems(words)), default=None)

    @cached_property
    def sources(self) -> dict[int, Source]:
        return {number: Source(text) for number, text in self.passages.items()}

    def quoted(self, numbers: Iterable[int]) -> str:
        """Passages under their own numbers, with the kind of each source."""
        lines = []
        for number in sorted(numbers):
            notes = [self.evidence[number - 1].source, "weak" if self.is_weak(number) else None]
            label = f"({', '.join(filter(None, notes))}) " if any(notes) else ""
            lines.append(f"[{number}] {label}{self.passages[number]}")
        return "\n".join(lines) or "There is no evidence."

    def concerning(self, topic: str, characters: int) -> list[int]:
        """All the passages if they fit. Else the requirements, then those nearest to the topic, while there is room."""
        if sum(map(len, self.passages.values())) <= characters:
            return list(self.passages)
        closeness, required = self.closeness(topic), set(self.requirements)
        chosen: list[int] = []
        for number in sorted(self.passages, key=lambda number: (number not in required, -closeness[number])):
            if len(self.passages[number]) <= characters and (number in required or closeness[number] or not chosen):
                chosen.append(number)
                characters -= len(self.passages[number])
        return sorted(chosen)

    def closeness(self, topic: str) -> dict[int, float]:
        """The words that each passage shares with the topic, a rare word counting for more."""
        wanted = content_stems(topic)
        shared = {number: stems & wanted for number, stems in self._stems.items()}
        seen = Counter(stem for stems in shared.values() for stem in stems)
        return {number: sum(log(1 + len(shared) / seen[stem]) for stem in stems) for number, stems in shared.items()}

    @cached_property
    def _stems(self) -> dict[int, frozenset[str]]:
        return {number: content_stems(text) for number, text in self.passages.items()}
