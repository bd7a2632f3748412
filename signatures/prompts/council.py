"""What is asked of the council's members. Each is given the same contract as the writer."""

import dspy
from pydantic import BaseModel, Field

from specbound.signatures.prompts.writing import LOCK, Lock, SectionTask, SectionText, ShownEvidence
from specbound.signatures.written import Objection, Proposal


class Advice(BaseModel):
    section: str = Field(description="The title of the section")
    text: str


class Challenge(BaseModel):
    proposal: str = Field(description="The id of the proposal")
    flaw: str
    fix: str


class Change(BaseModel):
    section: str = Field(description="The title of the section")
    flaw: str
    fix: str


class Advise(dspy.Signature):
    """Give concrete proposals for the document, as this specialist."""

    request: str = dspy.InputField()
    contract: Lock = dspy.InputField(desc=LOCK)
    evidence: list[ShownEvidence] = dspy.InputField(desc="Cite one as [1]; mark a figure of your own as proposed")
    specialist: str = dspy.InputField(desc="Who you are, and what you look after")
    sections: list[SectionTask] = dspy.InputField(desc="The sections to advise on")
    proposals: list[Advice] = dspy.OutputField()


class Criticise(dspy.Signature):
    """Find the worst flaws in the proposals, and give a fix for each."""

    request: str = dspy.InputField()
    contract: Lock = dspy.InputField(desc=LOCK)
    evidence: list[ShownEvidence] = dspy.InputField()
    proposals: list[Proposal] = dspy.InputField()
    objections: list[Challenge] = dspy.OutputField(desc="Only what would really do harm; perhaps none")


class Review(dspy.Signature):
    """Does the document answer the request, keep the contract and meet the objections?"""

    request: str = dspy.InputField()
    contract: Lock = dspy.InputField(desc=LOCK)
    objections: list[Objection] = dspy.InputField()
    document: list[SectionText] = dspy.InputField()
    unanswered: list[str] = dspy.OutputField(desc="The ids of the objections that it does not meet")
    changes: list[Change] = dspy.OutputField(desc="What must change before you could approve; usually nothing")
    notes: str = dspy.OutputField(desc="One sentence")
    approved: bool = dspy.OutputField()
