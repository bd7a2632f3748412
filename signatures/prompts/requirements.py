"""What the requirements stage asks of a model. Ids, spans, units, priorities and status are never among it."""

from typing import Literal

import dspy
from pydantic import BaseModel, Field

PROMPT_VERSION = "v1"


class ProposedItem(BaseModel):
    statements: list[str] = Field(description="Ids of the statements that say this")
    kind: Literal["functional", "non_functional", "constraint", "dependency", "non_goal"]
    text: str = Field(description="One requirement that stands alone, in the author's words as far as possible")
    rationale: str = Field(default="", description="The author's reason, or empty")
    criterion: str = Field(
        default="", description="For functional and non_functional: a test as 'Given ..., when ..., then ...'"
    )


class ProposedAssumption(BaseModel):
    text: str
    reason: str
    confidence: float = Field(description="From 0 to 1: how likely the author is to agree")


class ProposedQuestion(BaseModel):
    question: str
    severity: Literal["optional", "blocking"]
    default: str = Field(default="", description="What to assume if nobody answers")
    statements: list[str] = Field(default_factory=list)


class ExtractRequirements(dspy.Signature):
    """Turn the statements of a request into requirements. Lose nothing and invent nothing.

    Every statement is cited by an item, or listed as background if it asks for nothing.
    Kinds: functional is what the system or its users do or may not do; non_functional is how well (speed, load,
    availability, security, usability); constraint is a law, standard, budget, deadline or policy; dependency is a
    system or technology that it rests on; non_goal is something left out, named in a short phrase.
    A sentence with three requirements gives three items. Replace pronouns with what they stand for. Keep the
    author's language, verbs, names, conditions and negations, and copy each figure with its unit and limit as typed.
    Add no figure, name or feature, in a criterion either. Keep both sides of a contradiction.
    What you infer is an assumption. Ask at most 3 questions about this request, none that it already answers. A
    question is blocking only if no sensible design can start without the answer; a clear request has none."""

    statements: str = dspy.InputField(desc="One per line as 'id: text', under the author's headings")
    context: str = dspy.InputField(desc="What the caller knows beyond the request; not a source of items")
    title: str = dspy.OutputField(desc="3 to 8 words")
    summary: str = dspy.OutputField(desc="The scope in 1 to 3 sentences")
    stakeholders: list[str] = dspy.OutputField(desc="The roles that the request names")
    items: list[ProposedItem] = dspy.OutputField()
    background: list[str] = dspy.OutputField(desc="Ids of the statements that ask for nothing")
    assumptions: list[ProposedAssumption] = dspy.OutputField()
    questions: list[ProposedQuestion] = dspy.OutputField()


class RepairRequirements(dspy.Signature):
    """An attempt to turn these statements into requirements had faults. Give all the items for these statements again.

    Every statement is cited by an item, or listed as background if it asks for nothing. Each item is one requirement
    that stands alone. Keep the author's language, verbs, names, conditions and negations, and copy each figure with
    its unit and limit as typed. Leave out whatever the statements do not say."""

    statements: str = dspy.InputField(desc="One per line as 'id: text'. A line in brackets is only context")
    attempt: str = dspy.InputField(desc="The latest attempt at them")
    faults: str = dspy.InputField()
    items: list[ProposedItem] = dspy.OutputField()
    background: list[str] = dspy.OutputField(desc="Ids of the statements that ask for nothing")


class NameReferent(dspy.Signature):
    """Answer with a noun from the text."""

    text: str = dspy.InputField()
    question: str = dspy.InputField()
    noun: str = dspy.OutputField()


class SplitSentence(dspy.Signature):
    """Write one full sentence for each action."""

    sentence: str = dspy.InputField()
    items: list[str] = dspy.OutputField()


class WriteCriterion(dspy.Signature):
    """Write a short acceptance test."""

    requirement: str = dspy.InputField()
    given: str = dspy.OutputField()
    when: str = dspy.OutputField()
    then: str = dspy.OutputField()


class WriteTitle(dspy.Signature):
    """Name this software in 3 to 6 words."""

    request: str = dspy.InputField()
    title: str = dspy.OutputField()
