"""What the requirements stage asks of a model. Ids, spans, units, priorities and status are never among it."""

from operator import not_
from typing import Literal

import dspy
from pydantic import BaseModel, Field

from specbound.signatures.report import Finding
from specbound.signatures.requirements import Context

PROMPT_VERSION = "v2"


class NumberedStatement(BaseModel):
    """A sentence of the request. `heading` is given where it changes."""

    id: str
    text: str
    heading: str = Field(default="", exclude_if=not_)
    speaker: str = Field(default="", exclude_if=not_)
    out_of_scope: bool = Field(default=False, exclude_if=not_)
    withdrawn: bool = Field(default=False, exclude_if=not_)


class ProposedItem(BaseModel):
    statements: list[str] = Field(description="Ids of the statements that say this")
    kind: Literal["functional", "non_functional", "constraint", "dependency", "non_goal"]
    text: str = Field(description="One requirement that stands alone, in the author's words as far as possible")
    rationale: str = Field(default="", description="The author's reason, or empty")
    criterion: str = Field(default="", description="A test as 'Given ..., when ..., then ...'. Empty for a non_goal")


class ProposedWithdrawal(BaseModel):
    statement: str
    by: str = Field(description="The id of the later statement that takes it back or replaces it")


class ProposedConflict(BaseModel):
    first: str = Field(description="A statement's id")
    second: str
    reason: str
    recommendation: str = ""


class ProposedAssumption(BaseModel):
    text: str
    reason: str
    confidence: float = Field(description="From 0 to 1: how likely the author is to agree")


class ProposedQuestion(BaseModel):
    question: str
    severity: Literal["optional", "blocking"]
    default: str = Field(default="", description="What to assume if nobody answers. It must agree with the request")
    statements: list[str] = Field(default_factory=list)


class ExtractRequirements(dspy.Signature):
    """Turn the statements of a request into requirements. Lose nothing and invent nothing.

    Every statement is cited by an item, withdrawn, or listed as background if it asks for nothing. In a discussion, an
    item states what was settled and cites every turn that it rests on; an idea that was turned down is a non_goal.
    Kinds: functional is what the system or its users do or may not do; non_functional is how well (speed, load,
    availability, security, usability); constraint is a law, standard, budget, deadline or policy; dependency is a
    system or technology that it rests on; non_goal is something left out, named in a short phrase.
    A sentence with three requirements gives three items. Replace pronouns with what they stand for. Keep the
    author's language, verbs, names, conditions and negations, and copy each figure with its unit and limit as typed.
    Add no figure, name or feature. A criterion sets up a case and names the result that a tester would see.
    Where no one product could satisfy two statements, keep both as items and report the conflict.
    What you infer is an assumption. Ask at most 3 questions, each about a rule, limit or case that this system needs
    and the request leaves open, and none that it answers. A question is blocking only if no sensible design can start
    without the answer; a clear request has none."""

    statements: list[NumberedStatement] = dspy.InputField()
    surrounding: list[NumberedStatement] = dspy.InputField(desc="Read already: make no items of these alone")
    context: Context = dspy.InputField(desc="What the caller knows beyond the request; not a source of items")
    title: str = dspy.OutputField(desc="3 to 8 words")
    summary: str = dspy.OutputField(desc="What the system is for and whom it serves, in 1 to 3 sentences")
    stakeholders: list[str] = dspy.OutputField(desc="The roles that the request names")
    items: list[ProposedItem] = dspy.OutputField()
    background: list[str] = dspy.OutputField(desc="Ids of the statements that ask for nothing")
    withdrawn: list[ProposedWithdrawal] = dspy.OutputField(desc="Only where the author has changed their mind")
    conflicts: list[ProposedConflict] = dspy.OutputField()
    assumptions: list[ProposedAssumption] = dspy.OutputField()
    questions: list[ProposedQuestion] = dspy.OutputField()


class RepairRequirements(dspy.Signature):
    """An attempt to turn these statements into requirements had faults. Give all the items for these statements again.

    Every statement is cited by an item, or listed as background if it asks for nothing. Each item is one requirement
    that stands alone, and cites every statement that it rests on. Keep the author's language, verbs, names, conditions
    and negations, and copy each figure with its unit and limit as typed. Leave out whatever they do not say."""

    statements: list[NumberedStatement] = dspy.InputField()
    surrounding: list[NumberedStatement] = dspy.InputField(desc="The statements around them")
    attempt: list[ProposedItem] = dspy.InputField(desc="The items that were refused")
    findings: list[Finding] = dspy.InputField()
    items: list[ProposedItem] = dspy.OutputField()
    background: list[str] = dspy.OutputField(desc="Ids of the statements that ask for nothing")


class WriteCriterion(dspy.Signature):
    """Write a short acceptance test."""

    requirement: str = dspy.InputField()
    given: str = dspy.OutputField()
    when: str = dspy.OutputField()
    then: str = dspy.OutputField()


class Summarize(dspy.Signature):
    """Give this system a plain title of 3 to 6 words, not a brand, and say in one short sentence what it is for."""

    requirements: list[str] = dspy.InputField()
    title: str = dspy.OutputField()
    summary: str = dspy.OutputField()
