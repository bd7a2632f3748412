"""What is asked of a model that plans or writes a document. A small model is shown each record as its `str`."""

from textwrap import shorten
from typing import Any, Literal

import dspy
from pydantic import BaseModel, Field

from specbound.signatures.contract import Contract
from specbound.signatures.evidence import Evidence
from specbound.signatures.sections import Section, TextEdit
from specbound.signatures.written import Objection, Proposal

LOCK = "The terms that the document is held to. They outrank everything else that you are given"
SOURCES = (
    "With the request, the only source of facts about the author's world; your own design and advice need none. Where "
    "it is missing or weak, say so. A status figure that no db source gives is unavailable. Cite a source only for "
    "what it says. A requirement outranks the request, as a person may have corrected it"
)
_LONGEST_STYLE = 300


class Lock(Contract):
    """The contract as a prompt shows it. Only its style rules are ever shortened."""

    def __str__(self) -> str:
        terms = {
            "Locked": self.locked_decisions,
            "Glossary": [f"{term}: {meaning}" if meaning else term for term, meaning in self.glossary.items()],
            "Use only these labels" if self.strict_lexicon else "Preferred terms": self.allowed_terms,
            "Never write": self.forbidden_terms + self.forbidden_content,
            "Never build": self.non_goals,
            "Leave open": self.open_questions,
            "Style": [shorten("; ".join(self.style_rules), _LONGEST_STYLE)] if self.style_rules else [],
        }
        listed = {label: "; ".join(entry.rstrip(".") for entry in entries) for label, entries in terms.items()}
        return "\n".join(f"{label}: {entries}" for label, entries in listed.items() if entries)


class ShownEvidence(Evidence):
    """A source with the marker that cites it. `notes` hold a requirement's priority, reason and criteria."""

    cite: str
    notes: list[str] = Field(default_factory=list)

    def __str__(self) -> str:
        return f"{self.cite} {self.snippet}" + (f" ({'; '.join(self.notes)})" if self.notes else "")


class SectionTask(BaseModel):
    """One section to write, and what it is for."""

    title: str
    task: str = ""
    optional: bool = False

    @property
    def key(self) -> str:
        """Where a drafter that returns a mapping puts this section's text."""
        return self.title

    def __str__(self) -> str:
        return f"{self.title}. {self.task}".strip()


class Fault(BaseModel):
    """A finding as an editor is shown it, with the words at fault."""

    code: str
    section: str | None = None
    words: str = ""
    message: str
    hint: str = ""

    def __str__(self) -> str:
        return " ".join(filter(None, [self.words and f'"{self.words}":', self.message, self.hint]))


class TypeOffered(BaseModel):
    name: str
    description: str
    sections: list[str]


class RouteRequest(dspy.Signature):
    """Choose the type of document that the request calls for. Go by what is asked, not by its topic."""

    request: str = dspy.InputField()
    types: list[TypeOffered] = dspy.InputField(default=[])
    reason: str = dspy.OutputField(desc="One short sentence")
    request_type: str = dspy.OutputField(desc="The name of a type")


class PlanContract(dspy.Signature):
    """You are the architect. Choose the type of document that the request calls for, and fix its structure.

    Go by what is asked, not by its topic. For a design, the type's sections are kept, so give only its topics: the 2 or
    3 problems of this very system that are hardest to get right. For any other type, give the fewest sections, from 3
    to 8, that answer the request in full, starting from the type's own.
    A heading is a few plain words: no code, no choice of technology, no figure, and no term that the contract forbids.
    """

    request: str = dspy.InputField()
    contract: Lock = dspy.InputField(desc=LOCK)
    evidence: list[ShownEvidence] = dspy.InputField(desc="What the writer will have", default=[])
    types: list[TypeOffered] = dspy.InputField(desc="The types to choose from, the likeliest first")
    reason: str = dspy.OutputField(desc="One sentence on why the request is of this type")
    request_type: str = dspy.OutputField(desc="The name of a type")
    response_format: Literal["markdown", "json", "hybrid"] = dspy.OutputField(desc="json only if the request says so")
    required_sections: list[str] = dspy.OutputField(desc="Headings")
    pitfalls: list[str] = dspy.OutputField(
        desc="Only for a design: up to 5 ways in which a plausible design would let these users or this team down, the "
        "costliest first. Each is one concrete case, as someone who has run such a system would tell it, with no remedy"
    )
    forbidden_content: list[str] = dspy.OutputField(desc="Kinds of content that would be unsafe, if any")
    domain_terms: list[str] = dspy.OutputField(desc="The key terms of the request, as it spells them")


class DraftSections(dspy.Signature):
    """Write these sections of the document, for a reader who must act on it. Be specific and brief.

    Cite a source, as [1], in each sentence that rests on it, and keep its figures and conditions.
    Begin a sentence whose figure is your own with "Proposed:".
    """

    request: str = dspy.InputField(desc="In its author's words")
    contract: Lock = dspy.InputField(desc=LOCK)
    evidence: list[ShownEvidence] = dspy.InputField(desc=SOURCES, default=[])
    advice: list[Proposal | Objection] = dspy.InputField(
        desc="Colleagues' points. Take what is sound, and never say who made it", default=[]
    )
    written: list[Section] = dspy.InputField(desc="Sections that stand. Use their names", default=[])
    attempt: int | None = dspy.InputField(desc="Which repair this is", default=None)
    length: str = dspy.InputField(desc="Of all the sections to write, together", default="")
    write: list[SectionTask] = dspy.InputField(
        desc="The sections to write, in order. Omit an optional one that does not apply, and do not remark on it. The "
        "title, the contract's non-goals and the list of sources are added for you"
    )
    sections: list[Section] = dspy.OutputField()


class DraftDesign(DraftSections):
    """Write the design that a tech lead would take into review, and that the team could build from.

    Decide things, and choose the simplest design that works for this team, budget and load, on what they already have.
    Start from the way that such systems are usually built, and depart from it only where a requirement forces you to.
    Think as an expert in their field: what its users and its data really need, and what will go wrong in practice.
    Spend your words on what is hard here, and say exactly how it works. Guard against the failures that would do real
    harm, and name a small risk instead of building machinery for it. Where the request conflicts with itself or asks
    too much, say so and recommend a way out. A routine requirement needs only a clause, but to repeat a requirement is
    not to meet it. Define every component, table, state and operation that you rely on, under one name.

    Write for a reader who has seen only the request: short paragraphs of plain, whole sentences, numbered steps for a
    sequence, tables for parallel facts. A rule that cannot be followed on one reading is too intricate, so choose a
    simpler one. To keep to the length, drop minor points. Say each thing once, and never "I". Meet every source of the
    kind `requirement`, and cite it once, as [FR-3] or [FR-3, NFR-1], before the full stop of the passage that meets it.

    Keep the author's figures, names and conditions, and state nothing about their organisation or systems that they
    did not. Timeouts, sizes and estimates are yours to choose, and need no source. Where the author gives a load, a
    budget or a deadline, show in a line of arithmetic that the design fits it.
    """


class DraftSketch(DraftSections):
    """Sketch the system in the words of its requirements. Group the requirements into three to six components. List the
    records that it keeps, and the steps of its main use. Ask three hard questions that the requirements leave open.
    Name no product, technology, command or figure of your own.
    """


class DraftPlan(DraftSections):
    """List the tasks that build the design, in the order in which to do them, each about a day's work. Every
    requirement needs one. Use the design's names, and number on from any tasks so far. Give each in this form:

    - [ ] 2. What to build
      - Depends on: 1
      - Done when: the check that shows it
      - _Requirements: FR-1, NFR-2_
    """


class DraftJson(dspy.Signature):
    """Answer as one JSON value. Cite a source, as [1], in each string that rests on it. Invent no value: one that is
    unavailable is null.
    """

    request: str = dspy.InputField()
    contract: Lock = dspy.InputField(desc=LOCK)
    evidence: list[ShownEvidence] = dspy.InputField(desc=SOURCES, default=[])
    advice: list[Proposal | Objection] = dspy.InputField(desc="Colleagues' points. Take what is sound", default=[])
    attempt: int | None = dspy.InputField(desc="Which repair this is", default=None)
    document: Any = dspy.OutputField()


class EditDocument(dspy.Signature):
    """Edit the document so that it has none of the faults, and holds after the changes. Leave all else as it is.

    Mend the cause in the simplest way: a plainer rule or a stated limit is better than more machinery. Follow it to
    every place that it touches: text, tables, diagrams, tests and assumptions. Write as if the document had always
    been right, in its own style, and cite as it does.
    """

    request: str = dspy.InputField()
    contract: Lock = dspy.InputField(desc=LOCK)
    evidence: list[ShownEvidence] = dspy.InputField(desc="The sources that the faults and changes concern", default=[])
    document: str = dspy.InputField()
    by_hand: list[str] = dspy.InputField(
        desc="Lines that a person wrote. Edit one only where a change has made it wrong", default=[]
    )
    changes: list[str] = dspy.InputField(
        desc="What the author has changed since it was written. Design what is new in full, with its data and "
        "interfaces. Remove all that served only what is gone. Redo what was worked out from a changed figure. Replace "
        "a default or an assumption that an answer settles",
        default=[],
    )
    faults: list[Fault] = dspy.InputField(default=[])
    length: str = dspy.InputField(default="")
    attempt: int | None = dspy.InputField(desc="Which repair this is", default=None)
    edits: list[TextEdit] = dspy.OutputField(desc="Code applies them in order. None, if nothing needs to change")
