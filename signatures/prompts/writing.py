"""What is asked of a model that writes. Every signature takes the context pack, so no lock rests on an instruction."""

from typing import Any, Literal

import dspy
from pydantic import BaseModel, Field

PACK = "The goal and the locked terms. They outrank helpfulness, and everything else that you are given."
_EVIDENCE = "Numbered sources"
_HEADINGS = "The sections to write, each with what it is for"
_SECTIONS = "Each heading's body in Markdown, without the heading itself"
_FINDINGS = "What the checks found wrong"


class Component(BaseModel):
    name: str
    responsibilities: list[str] = Field(description="What it does and how. Each ends with the [n] that it meets.")


class Flow(BaseModel):
    source: str = Field(description="A component, a kind of user or an outside system")
    target: str
    data: str = Field(description="What passes, in a few words")


class Breach(BaseModel):
    rule: int
    quote: str = Field(description="The words that break it, copied exactly")


class Sourced(BaseModel):
    source: int
    sentence: str


class File(BaseModel):
    name: str
    content: str


class PlanContract(dspy.Signature):
    """You are the architect. Fix the structure of the answer before anyone writes it.

    Confirm or correct the type of the request. Choose the fewest sections, from 3 to 8, that answer it in full,
    starting from the template. Set structure only: no code, no choice of technology, no figures.
    """

    pack: str = dspy.InputField(desc=PACK)
    request: str = dspy.InputField()
    template: str = dspy.InputField(desc="The likely type, and its usual contract")
    reason: str = dspy.OutputField(desc="One sentence on why the request is of this type")
    request_type: Literal["STATUS_METRIC", "STATUS_SUMMARY", "DESIGN_ARCH", "HOWTO_POLICY", "KNOWLEDGE_QA"] = (
        dspy.OutputField(desc="One figure; the state of work; a design; a procedure; or any other question")
    )
    response_format: Literal["markdown", "json", "hybrid"] = dspy.OutputField(desc="json only if the request says so")
    required_sections: list[str] = dspy.OutputField(desc="Headings")
    forbidden_content: list[str] = dspy.OutputField(desc="Kinds of content that would make this answer unsafe")
    domain_terms: list[str] = dspy.OutputField(desc="The key terms of the request, as it spells them")


class DraftSections(dspy.Signature):
    """Write these sections of the answer to the request, for a reader who will act on it.

    State facts from the evidence only, and put its number, as [1], in each sentence or table row that uses it.
    Keep figures as their source gives them. Where the evidence is missing or weak, say so; a status figure that no
    db source gives is unavailable. Begin each sentence whose figure is your own with "Proposed:".
    Leave open questions open. Write no greeting, and nothing about how the answer was made.
    """

    pack: str = dspy.InputField(desc=PACK)
    request: str = dspy.InputField()
    evidence: str = dspy.InputField(desc=_EVIDENCE)
    headings: str = dspy.InputField(desc=_HEADINGS)
    sections: dict[str, str] = dspy.OutputField(desc=_SECTIONS)


class DraftDesign(dspy.Signature):
    """Design the system, so that a tech lead could take the document into review.

    Choose a few components, named for this system. Say for each requirement which component meets it and by what
    mechanism, in your own words, keeping its key terms and figures and citing it as [1]. Build nothing that is
    excluded, and keep to the locked decisions. Begin each sentence whose figure is your own with "Proposed:".
    Leave open questions open; they are listed for you.
    Write no code, no greeting, and nothing about how the design was made.
    """

    pack: str = dspy.InputField(desc=PACK)
    request: str = dspy.InputField()
    evidence: str = dspy.InputField(desc=_EVIDENCE)
    headings: str = dspy.InputField(desc=_HEADINGS)
    components: list[Component] = dspy.OutputField()
    flows: list[Flow] = dspy.OutputField()
    sections: dict[str, str] = dspy.OutputField(desc=_SECTIONS)


class RepairSections(dspy.Signature):
    """Rewrite these sections so that no finding applies. Keep every fact and citation that was not at fault.

    Cite evidence as [1] in the sentence that uses it, and invent no figure.
    """

    pack: str = dspy.InputField(desc=PACK)
    request: str = dspy.InputField()
    evidence: str = dspy.InputField(desc=_EVIDENCE)
    headings: str = dspy.InputField(desc=_HEADINGS)
    previous: str = dspy.InputField(desc="These sections as they stand")
    findings: str = dspy.InputField(desc=_FINDINGS)
    sections: dict[str, str] = dspy.OutputField(desc=_SECTIONS)


class RepairComponents(dspy.Signature):
    """Change the components and flows so that no finding applies. Keep every name and duty that was not at fault."""

    pack: str = dspy.InputField(desc=PACK)
    evidence: str = dspy.InputField(desc=_EVIDENCE)
    previous: str = dspy.InputField(desc="The components and flows as they stand")
    findings: str = dspy.InputField(desc=_FINDINGS)
    components: list[Component] = dspy.OutputField()
    flows: list[Flow] = dspy.OutputField()


class DraftJson(dspy.Signature):
    """Answer the request as JSON, from the evidence only. Invent no value; use null for one that is unavailable."""

    pack: str = dspy.InputField(desc=PACK)
    request: str = dspy.InputField()
    evidence: str = dspy.InputField(desc=_EVIDENCE)
    shape: str = dspy.InputField(desc="The JSON Schema of the document")
    previous: str = dspy.InputField(desc="An earlier attempt, if any")
    findings: str = dspy.InputField(desc=_FINDINGS)
    document: Any = dspy.OutputField()


class JudgePolicy(dspy.Signature):
    """List each place where the document contains what a rule forbids. Most documents break no rule."""

    pack: str = dspy.InputField(desc=PACK)
    rules: str = dspy.InputField(desc="Numbered kinds of forbidden content")
    evidence: str = dspy.InputField(desc=_EVIDENCE)
    document: str = dspy.InputField()
    breaches: list[Breach] = dspy.OutputField()


# The rest are the small steps in which a small model writes. It sees only the docstring, the demos and the inputs.


class WordSection(dspy.Signature):
    """Write this section of the answer: one sentence for each source. Keep its figures and names."""

    pack: str = dspy.InputField()
    section: str = dspy.InputField()
    evidence: str = dspy.InputField()
    mend: str = dspy.InputField()
    passage: list[Sourced] = dspy.OutputField()


class ProposeSection(dspy.Signature):
    """Write this section of the document as practical, specific points."""

    pack: str = dspy.InputField()
    section: str = dspy.InputField()
    notes: str = dspy.InputField()
    mend: str = dspy.InputField()
    points: list[str] = dspy.OutputField()


class WriteFiles(dspy.Signature):
    """Write the files that the goal asks for."""

    pack: str = dspy.InputField()
    evidence: str = dspy.InputField()
    mend: str = dspy.InputField()
    files: list[File] = dspy.OutputField()


class MeetRequirement(dspy.Signature):
    """Name the software component for the requirement, and say how it works. Keep every figure and name."""

    pack: str = dspy.InputField()
    requirement: str = dspy.InputField()
    mend: str = dspy.InputField()
    component: str = dspy.OutputField()
    how: str = dspy.OutputField()


class DetailComponent(dspy.Signature):
    """Design the data flow, interface and failure handling of the software component."""

    pack: str = dspy.InputField()
    component: str = dspy.InputField()
    mend: str = dspy.InputField()
    caller: str = dspy.OutputField()
    call: str = dspy.OutputField()
    input: str = dspy.OutputField()
    table: str = dspy.OutputField()
    output: str = dspy.OutputField()
    failure: str = dspy.OutputField()
    recovery: str = dspy.OutputField()
