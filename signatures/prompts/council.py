"""The council's roles. Each takes the same context pack as a single writer does."""

from typing import Literal

import dspy
from pydantic import BaseModel, Field

from specbound.signatures.prompts.writing import PACK, DraftDesign, DraftSections


class Advice(BaseModel):
    section: str
    text: str


class Challenge(BaseModel):
    proposal: str = Field(description="The id of the proposal")
    flaw: str
    fix: str


class Answer(BaseModel):
    objection: str = Field(description="The id of the objection")
    outcome: Literal["open", "rejected", "resolved"]
    words: str = Field(description="If resolved, the sentence that does it, copied exactly. If rejected, the reason")


class Advise(dspy.Signature):
    """Give concrete proposals for the document, as this specialist. Obey the locked terms."""

    pack: str = dspy.InputField(desc=PACK)
    request: str = dspy.InputField()
    evidence: str = dspy.InputField(desc="Numbered sources. Cite one as [1]; mark a figure of your own as proposed")
    specialist: str = dspy.InputField(desc="Who you are, and what you look after")
    sections: str = dspy.InputField(desc="The sections to advise on, each with what it is for")
    proposals: list[Advice] = dspy.OutputField(desc="Each names the section that it is for")


class Criticise(dspy.Signature):
    """Find the worst flaws in the proposals, and give a fix for each. Obey the locked terms."""

    pack: str = dspy.InputField(desc=PACK)
    evidence: str = dspy.InputField(desc="Numbered sources")
    proposals: str = dspy.InputField(desc="One per line, after its id")
    objections: list[Challenge] = dspy.OutputField(desc="Only what would really do harm; perhaps none")


class Judge(dspy.Signature):
    """Does the document meet the goal, keep the locked terms and answer the objections?"""

    pack: str = dspy.InputField(desc=PACK)
    objections: str = dspy.InputField(desc="One per line, after its id")
    document: str = dspy.InputField()
    unanswered: list[str] = dspy.OutputField(desc="The ids of the objections that it does not answer")
    notes: str = dspy.OutputField(desc="One sentence")
    approved: bool = dspy.OutputField()


def _synthesizing(writer: type[dspy.Signature]) -> type[dspy.Signature]:
    """The writer's own task, with the council's record to draw on and an answer owed to each objection."""
    advice = dspy.InputField(desc="Proposals and objections. Take what is sound, and never mention who said it")
    answers = dspy.OutputField(desc="One for each objection")
    signature: type[dspy.Signature] = writer.append("advice", advice, str).append("answers", answers, list[Answer])
    return signature


Synthesize = _synthesizing(DraftSections)
SynthesizeDesign = _synthesizing(DraftDesign)
