"""What every gate is given, and what it gives back."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, cast

from specbound.metrics.text.blocks import TextBlock
from specbound.metrics.text.dates import DateOrVersion
from specbound.metrics.text.document import Document, Sentence
from specbound.metrics.text.language import is_readable
from specbound.metrics.text.quantities import Figure
from specbound.metrics.text.snippets import Snippet, snippet_of
from specbound.metrics.text.spans import Span
from specbound.signatures.contract import Contract
from specbound.signatures.errors import SpecboundError
from specbound.signatures.evidence import EXISTING, Evidence
from specbound.signatures.report import Finding, Severity

if TYPE_CHECKING:
    from specbound.metrics.meaning.small_models import SmallModels

# The span of a fault that has no place, as something is absent from the whole text.
NOWHERE = (0, 0)
_MOST_NEAREST = 4
_T = TypeVar("_T")


@dataclass(frozen=True)
class GateFault:
    """A finding in the making. `check` gives it the `code` of the gate that yields it.

    One that `is_doubt` turns on what words mean, so a reviewer may clear it or make it an error. With no reviewer it
    has its `severity`, and with none of that it is not reported. `figure` is what a reviewer's formula must give.
    One that a reviewer reported is found again by its `quote`. `note` says what was wrong with the last ruling on it.
    """

    message: str
    hint: str
    span: Span = NOWHERE
    severity: Severity | None = "error"
    requirement: str | None = None
    section: str | None = None
    is_doubt: bool = False
    figure: Figure | DateOrVersion | None = None
    code: str = ""
    quote: str | None = None
    note: str = ""

    def finding(self) -> Finding:
        names = ("code", "severity", "message", "hint", "requirement", "section")
        return Finding(start=self.span[0], end=self.span[1], **{name: getattr(self, name) for name in names})


class CannotJudge(Exception):
    """The small models are not wanted, could not be loaded, or cannot read the text."""


Faults: TypeAlias = Iterator[GateFault]


@dataclass
class CheckContext:
    """A document and all that it is judged against.

    `named` holds the codes that the caller selected. `unjudged` gathers each code that could not be checked, and why.
    The author can cite the first `numbered` pieces of evidence by number, and the rest only by id.
    Only a reviewer reads the `brief`.
    """

    document: Document
    contract: Contract
    evidence: list[Evidence]
    request: str
    numbered: int
    brief: str = ""
    rendered: Sequence[Span] = ()
    named: frozenset[str] = frozenset()
    judges_meaning: bool = True
    has_reviewer: bool = False
    by_model: bool = False
    unjudged: list[tuple[str, str]] = field(default_factory=list)
    _shared: dict[object, Any] = field(default_factory=dict)

    def models(self, *texts: str) -> "SmallModels":
        """The small models, to read these texts. Nothing is imported or loaded until a gate needs them."""
        if self.has_reviewer or not self.judges_meaning:
            raise CannotJudge("Meaning was not judged, as asked.")
        if not self._is_readable or not is_readable(" ".join(texts)):
            raise CannotJudge("The embedded models read only English.")
        if isinstance(self._models, str):
            raise CannotJudge(self._models)
        return self._models

    def nearest(self, words: str, least: float) -> list[Sentence]:
        """The few statements that are most like the words, and at least this like them."""
        if not self.statements:
            return []
        alike = self.models(words).encode([words])[0] @ self._statement_vectors.T
        ranked = (-alike).argsort(kind="stable")[:_MOST_NEAREST]
        return [self.statements[place] for place in ranked if alike[place] >= least]

    @cached_property
    def _statement_vectors(self) -> Any:
        return self.models().encode(sentence.uncited for sentence in self.statements)

    @cached_property
    def _is_readable(self) -> bool:
        return is_readable(self.document.prose)

    @cached_property
    def _models(self) -> "SmallModels | str":
        from specbound.metrics.meaning.small_models import SmallModels

        try:
            return SmallModels()
        except SpecboundError as error:
            return str(error)

    @property
    def is_status(self) -> bool:
        return (self.contract.request_type or "").startswith("STATUS")

    @cached_property
    def is_design(self) -> bool:
        """Whether the document adds the means to its sources, and does not only report them."""
        is_named = (self.contract.request_type or "").startswith("DESIGN")
        return is_named or (not self.is_status and bool(self.sources_of("requirement", "background")))

    def is_design_choice(self, sentence: Sentence) -> bool:
        """Whether a sentence designs. Outside a design's type, one that cites other evidence only reports it."""
        kinds = {self.evidence[number - 1].source for number in self.known(sentence.cited)}
        is_report = bool(kinds) and kinds.isdisjoint(("requirement", "background"))
        return self.is_design and (not is_report or (self.contract.request_type or "").startswith("DESIGN"))

    @property
    def authors_words(self) -> str:
        return f"{self.request}\n\n{self.brief}".strip()

    def runs(self, code: str) -> bool:
        return code in self.named or not self.named

    def shared(self, work: "Callable[[CheckContext], _T]") -> _T:
        """Do once what several gates need."""
        if work not in self._shared:
            self._shared[work] = work(self)
        return cast(_T, self._shared[work])

    @cached_property
    def _rendered_bounds(self) -> tuple[list[int], list[int]]:
        spans = sorted(self.rendered)
        return [start for start, _ in spans], list(accumulate((end for _, end in spans), max))

    def is_rendered(self, part: TextBlock | Sentence | Span) -> bool:
        """Whether code rendered all of this part from the record."""
        if not self.rendered:
            return False
        start, end = part if isinstance(part, tuple) else self.span(part)
        starts, ends = self._rendered_bounds
        index = bisect_right(starts, start) - 1
        return index >= 0 and end <= ends[index]

    @cached_property
    def body(self) -> list[Sentence]:
        """The sentences that the author wrote."""
        return [sentence for sentence in self.document.sentences if not self.is_rendered(sentence)]

    @cached_property
    def statements(self) -> list[Sentence]:
        """The author's sentences that say something, and are no heading or question."""
        sentences = (one for one in self.body if one.block.kind != "heading" and not one.uncited.endswith("?"))
        return [one for one in sentences if one.stems]

    @cached_property
    def code(self) -> list[TextBlock]:
        """The code blocks that the author wrote."""
        return [block for block in self.document.blocks if block.kind == "code" and not self.is_rendered(block)]

    @cached_property
    def required_headings(self) -> set[TextBlock]:
        named = self.document.sections_named
        return {section.heading for title in self.contract.required_sections for section in named(title)}

    @cached_property
    def sources(self) -> list[Snippet]:
        return [snippet_of(evidence.snippet) for evidence in self.evidence]

    @cached_property
    def given(self) -> list[Snippet]:
        """The request and the locked decisions, whose figures need no citation."""
        return [snippet_of(text) for text in (self.request, *self.contract.locked_decisions)]

    def numbered_sources(self, numbers: Iterable[int]) -> list[Snippet]:
        return [self.sources[number - 1] for number in numbers]

    def sources_of(self, *kinds: str) -> dict[int, Snippet]:
        """The evidence whose source is one of these kinds, by its number."""
        if kinds not in self._shared:
            numbers = (number for number, one in enumerate(self.evidence, 1) if one.source in kinds)
            self._shared[kinds] = {number: self.sources[number - 1] for number in numbers}
        return cast(dict[int, Snippet], self._shared[kinds])

    def known(self, numbers: Iterable[int]) -> list[int]:
        """Those of the cited numbers that the evidence has. A retired requirement keeps its number, and is none."""
        present = (number for number in dict.fromkeys(numbers) if 1 <= number <= len(self.evidence))
        return [number for number in present if self.evidence[number - 1].source != "retired"]

    def id_of(self, number: int) -> str:
        return self.evidence[number - 1].ref or str(number)

    def marker(self, number: int) -> str:
        """How the evidence is cited. Background and existing files go by id, since their numbers may shift."""
        is_by_id = number > self.numbered or self.evidence[number - 1].source in ("background", EXISTING)
        return f"[{self.id_of(number) if is_by_id else number}]"

    def markers(self, numbers: Iterable[int]) -> str:
        return ", ".join(map(self.marker, numbers))

    def span(self, part: TextBlock | Sentence, within: Span | None = None) -> Span:
        """The span in the text of a part, or of a span of its own words."""
        start, end = within or (0, part.high - part.low)
        return self.document.span(part.low + start, part.low + end)


def quoted(words: str) -> str:
    """Words for a message: on one line, in quotes, and cut short if long."""
    line = " ".join(words.split())
    return f'"{line}"' if len(line) <= 160 else f'"{line[:159]}…"'
