"""What is asked of the council's members. Each is given the same contract as the writer."""

from typing import Annotated

import dspy
from pydantic import BaseModel, Field

from specbound.signatures.prompts.writing import LOCK, Lock, SectionTask, ShownEvidence
from specbound.signatures.written import Proposal


class Advice(BaseModel):
    section: str = Field(description="The title of the section")
    text: str = Field(description="One to three sentences")


class Challenge(BaseModel):
    proposal: str = Field(description="The id of the proposal")
    flaw: str
    fix: str


class Advise(dspy.Signature):
    """Give concrete proposals for the document, as this specialist."""

    request: str = dspy.InputField()
    contract: Lock = dspy.InputField(desc=LOCK)
    evidence: list[ShownEvidence] = dspy.InputField(
        desc="Cite one by its marker; mark a figure of your own as proposed"
    )
    specialist: str = dspy.InputField(desc="Who you are, and what you look after")
    sections: list[SectionTask] = dspy.InputField(desc="The sections to advise on")
    most: int | None = dspy.InputField(desc="How many proposals you may make", default=None)
    proposals: Annotated[list[Advice], Field(min_length=1)] = dspy.OutputField()


class Criticise(dspy.Signature):
    """Find the worst flaws in the proposals, and give a fix for each."""

    request: str = dspy.InputField()
    contract: Lock = dspy.InputField(desc=LOCK)
    evidence: list[ShownEvidence] = dspy.InputField()
    proposals: list[Proposal] = dspy.InputField()
    objections: list[Challenge] = dspy.OutputField(desc="Only what would really do harm: at most six, and perhaps none")
