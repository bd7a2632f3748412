"""What every gate is given."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar, cast

from specbound.metrics.text.blocks import Block
from specbound.metrics.text.document import Document, Sentence
from specbound.metrics.text.language import is_readable
from specbound.metrics.text.meaning import Meaning
from specbound.metrics.text.snippets import Snippet, snippet_of
from specbound.signatures.contract import Contract
from specbound.signatures.errors import SpecboundError
from specbound.signatures.evidence import Evidence
from specbound.signatures.report import Finding, Severity, Skipped

if TYPE_CHECKING:
    from specbound.metrics.meaning.comparing import Models

_MOST_NEAREST = 4
_T = TypeVar("_T")
Span: TypeAlias = tuple[int, int]


class Question(NamedTuple):
    """What a judge is asked, to confirm or clear a fault that rests on the embedded models."""

    question: str
    words: str
    source: str


@dataclass(frozen=True)
class Fault:
    """A finding before it has its gate's code. With no span, something is absent from the whole text."""

    message: str
    hint: str
    span: Span = (0, 0)
    severity: Severity = "error"
    requirement: str | None = None
    section: str | None = None
    question: Question | None = None

    def finding(self, code: str) -> Finding:
        fields = {name: getattr(self, name) for name in ("severity", "message", "hint", "requirement", "section")}
        return Finding(code=code, start=self.span[0], end=self.span[1], **fields)


class Ban(NamedTuple):
    """What a judge is to look for in the whole document, and the fault wherever it finds it."""

    words: str
    fault: Fault


class CannotJudge(Exception):
    """The embedded models are switched off, could not be loaded, or cannot read the text."""


Faults: TypeAlias = Iterator[Fault | Ban | Skipped]


@dataclass
class Subject:
    """A document and all that it is judged against.

    `named` holds the codes that the caller selected. `unjudged` gathers each code that could not be checked, and why.
    """

    document: Document
    contract: Contract
    evidence: list[Evidence]
    request: str
    rendered: Sequence[Span] = ()
    named: frozenset[str] = frozenset()
    judges_meaning: bool = True
    has_judge: bool = False
    unjudged: list[tuple[str, str]] = field(default_factory=list)
    _shared: dict[object, Any] = field(default_factory=dict)

    def models(self, *texts: str) -> "Models":
        """The embedded models, to read these texts. Nothing is imported or loaded until a gate needs them."""
        if not self.judges_meaning:
            raise CannotJudge("Meaning was not judged, as asked.")
        if not self._is_readable or not is_readable(" ".join(texts)):
            raise CannotJudge("The embedded models read only English.")
        if isinstance(self._models, str):
            raise CannotJudge(self._models)
        return self._models

    def nearest(self, words: str, sentences: list[Sentence], least: float) -> list[Sentence]:
        """The few of these sentences that are most like the words, and at least this like them."""
        texts = [self.said(sentence).text for sentence in sentences]
        alike = self.models(words).relevance([words], texts)[0] if texts else []
        ranked = sorted(range(len(texts)), key=lambda place: -alike[place])
        return [sentences[place] for place in ranked[:_MOST_NEAREST] if alike[place] >= least]

    @cached_property
    def _is_readable(self) -> bool:
        return is_readable(self.document.prose)

    @cached_property
    def _models(self) -> "Models | str":
        from specbound.metrics.meaning.comparing import Models

        try:
            return Models()
        except SpecboundError as error:
            return str(error)

    @property
    def is_status(self) -> bool:
        return (self.contract.request_type or "").startswith("STATUS")

    def runs(self, code: str) -> bool:
        return code in self.named or not self.named

    def is_design(self, cited: Iterable[int]) -> bool:
        """Whether a sentence that cites this evidence may add the means to it, and need not only report it."""
        kinds = {self.evidence[number - 1].source for number in cited}
        return (self.contract.request_type or "").startswith("DESIGN") or bool(kinds & {"requirement", "background"})

    def shared(self, work: "Callable[[Subject], _T]") -> _T:
        """Do once what several gates need."""
        if work not in self._shared:
            self._shared[work] = work(self)
        return cast(_T, self._shared[work])

    @cached_property
    def _rendered_bounds(self) -> tuple[list[int], list[int]]:
        spans = sorted(self.rendered)
        return [start for start, _ in spans], list(accumulate((end for _, end in spans), max))

    def is_rendered(self, part: Block | Sentence) -> bool:
        """Whether code rendered all of this part from the record."""
        if not self.rendered:
            return False
        start, end = self.document.span(part.low, part.high)
        starts, ends = self._rendered_bounds
        index = bisect_right(starts, start) - 1
        return index >= 0 and end <= ends[index]

    @cached_property
    def body(self) -> list[Sentence]:
        """The sentences that the author wrote."""
        return [sentence for sentence in self.document.sentences if not self.is_rendered(sentence)]

    @cached_property
    def code(self) -> list[Block]:
        """The code blocks that the author wrote."""
        return [block for block in self.document.blocks if block.kind == "code" and not self.is_rendered(block)]

    @cached_property
    def required_headings(self) -> set[Block]:
        named = self.document.sections_named
        return {section.heading for title in self.contract.required_sections for section in named(title)}

    @cached_property
    def sources(self) -> list[Snippet]:
        return [snippet_of(evidence.snippet) for evidence in self.evidence]

    def sources_of(self, *kinds: str) -> dict[int, Snippet]:
        """The evidence whose source is one of these kinds, by its number."""
        if kinds not in self._shared:
            numbers = (number for number, one in enumerate(self.evidence, 1) if one.source in kinds)
            self._shared[kinds] = {number: self.sources[number - 1] for number in numbers}
        return cast(dict[int, Snippet], self._shared[kinds])

    @cached_property
    def meanings(self) -> dict[Sentence, Meaning]:
        """What each of the author's sentences says."""
        return {sentence: Meaning(sentence.text) for sentence in self.body}

    @cached_property
    def holders(self) -> dict[str, list[Sentence]]:
        """The author's sentences that hold each concept."""
        holders: dict[str, list[Sentence]] = {}
        for sentence, meaning in self.meanings.items():
            for meant in meaning.concepts:
                holders.setdefault(meant, []).append(sentence)
        return holders

    def holding(self, concepts: frozenset[str], share: float = 1) -> list[Sentence]:
        """The author's sentences that hold this share of the concepts."""
        held = Counter(sentence for meant in concepts for sentence in self.holders.get(meant, ()))
        return [sentence for sentence, count in held.items() if count >= share * len(concepts)]

    def known(self, numbers: Iterable[int]) -> list[int]:
        """Those of the cited numbers that the evidence has. A retired requirement keeps its number, and is none."""
        present = (number for number in dict.fromkeys(numbers) if 1 <= number <= len(self.evidence))
        return [number for number in present if self.evidence[number - 1].source != "retired"]

    def id_of(self, number: int) -> str:
        return self.evidence[number - 1].ref or str(number)

    def marker(self, number: int) -> str:
        """How the evidence is cited: background by its id, since its number may shift, and all else by number."""
        return f"[{self.id_of(number) if self.evidence[number - 1].source == 'background' else number}]"

    def markers(self, numbers: Iterable[int]) -> str:
        return ", ".join(map(self.marker, numbers))

    def said(self, sentence: Sentence) -> Meaning:
        """A sentence without its citations."""
        if (key := (Subject.said, sentence)) not in self._shared:
            self._shared[key] = Meaning(self.document.uncited(sentence))
        return cast(Meaning, self._shared[key])

    def span(self, part: Block | Sentence, within: Span | None = None) -> Span:
        """The span in the text of a part, or of a span of its own words."""
        start, end = within or (0, part.high - part.low)
        return self.document.span(part.low + start, part.low + end)


def quoted(words: str) -> str:
    """Words for a message: on one line, in quotes, and cut short if long."""
    line = " ".join(words.split())
    return f'"{line}"' if len(line) <= 160 else f'"{line[:159]}…"'
