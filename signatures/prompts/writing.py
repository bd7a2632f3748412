"""What is asked of a model that plans or writes a document. A small model is shown each record as its `str`."""

from textwrap import shorten
from typing import Any, Literal

import dspy
from pydantic import BaseModel, Field

from specbound.signatures.contract import Contract
from specbound.signatures.evidence import Evidence
from specbound.signatures.report import Finding
from specbound.signatures.sections import Form
from specbound.signatures.written import Objection, Proposal

LOCK = "The terms that the document is held to. They outrank everything else that you are given"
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
    """A source with the marker that cites it. `notes` hold a requirement's priority, reason, target and criteria."""

    cite: str
    notes: list[str] = Field(default_factory=list)

    def __str__(self) -> str:
        return f"{self.cite} {self.snippet}" + (f" ({'; '.join(self.notes)})" if self.notes else "")


class SectionText(BaseModel):
    title: str
    text: str

    def __str__(self) -> str:
        return f"## {self.title}\n{self.text}"


class SectionTask(BaseModel):
    """One section to write. The reply holds it under `key`, in the type of its `form`."""

    key: str
    title: str
    task: str
    form: Form
    optional: bool = False
    requirements: list[ShownEvidence] = Field(default_factory=list)
    # What the reply may name. They reach the model through the reply's schema.
    cites: list[str] = Field(default_factory=list, exclude=True)
    components: list[str] = Field(default_factory=list, exclude=True)
    outside: list[str] = Field(default_factory=list, exclude=True)
    json_schema: dict[str, Any] | None = Field(default=None, exclude=True)
    count: int | None = Field(default=None, exclude=True)

    def __str__(self) -> str:
        return "\n".join([f"{self.title}. {self.task}".strip(), *map(str, self.requirements)])


class Fault(Finding):
    """A finding, with the words at fault."""

    words: str = ""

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

    Go by what is asked, not by its topic. Choose the fewest sections, from 3 to 8, that answer it in full, starting
    from the type's own. A design keeps its type's sections, and you add those that this system needs.
    A heading is a few plain words: no code, no choice of technology, no figure, and no term that the contract forbids.
    """

    request: str = dspy.InputField()
    contract: Lock = dspy.InputField(desc=LOCK)
    evidence: list[ShownEvidence] = dspy.InputField(desc="What the writer will have")
    types: list[TypeOffered] = dspy.InputField(desc="The types to choose from, the likeliest first")
    reason: str = dspy.OutputField(desc="One sentence on why the request is of this type")
    request_type: str = dspy.OutputField(desc="The name of a type")
    response_format: Literal["markdown", "json", "hybrid"] = dspy.OutputField(desc="json only if the request says so")
    required_sections: list[str] = dspy.OutputField(desc="Headings")
    forbidden_content: list[str] = dspy.OutputField(desc="Kinds of content that would make this answer unsafe")
    domain_terms: list[str] = dspy.OutputField(desc="The key terms of the request, as it spells them")


class DraftSections(dspy.Signature):
    """Write these sections of the document, for a reader who must act on it. Be specific and brief.

    Cite a source, as [1], in each sentence that rests on it, and keep its figures and conditions.
    Begin a sentence whose figure is your own with "Proposed:".
    """

    request: str = dspy.InputField()
    contract: Lock = dspy.InputField(desc=LOCK)
    evidence: list[ShownEvidence] = dspy.InputField(
        desc="The only source of facts about the author's world; your own design and advice need none. Where it is "
        "missing or weak, say so. A status figure that no db source gives is unavailable. Cite a source only for what "
        "it says"
    )
    written: list[SectionText] = dspy.InputField(desc="Sections that stand. Use their names", default=[])
    advice: list[Proposal | Objection] = dspy.InputField(
        desc="Reviewers' points. Take what is sound, and never say who made it", default=[]
    )
    previous: list[SectionText] = dspy.InputField(desc="The sections as they were. Keep all that is sound", default=[])
    faults: list[Fault] = dspy.InputField(desc="What must be mended in them", default=[])
    attempt: int | None = dspy.InputField(desc="Which repair this is", default=None)
    write: list[SectionTask] = dspy.InputField(
        desc="The sections to write. Leave an optional one empty if you have nothing for it. The contract's non-goals "
        "and open questions, the assumptions and the list of sources are added for you"
    )
    sections: dict[str, Any] = dspy.OutputField(
        desc="Each section under its key, without its heading. In prose, each entry is a block of Markdown"
    )


class DraftDesign(DraftSections):
    """Write these sections of a design that a tech lead would take into review. Decide things, and be brief.

    Keep each requirement's figures and names. A timeout or size of your own must read as your choice.
    """
