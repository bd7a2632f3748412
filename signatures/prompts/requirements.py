"""What the requirements stage asks of a model. Ids, spans, units and status are never among it."""

from operator import not_
from typing import Literal

import dspy
from pydantic import BaseModel, Field

from specbound.signatures.report import Finding
from specbound.signatures.requirements import Context

PROMPT_VERSION = "v3"


class NumberedStatement(BaseModel):
    """A sentence of the request. `form` is what its layout shows, and `label` the author's own id for it."""

    id: str
    text: str
    form: str = Field(default="", exclude_if=not_)
    label: str = Field(default="", exclude_if=not_)
    heading: str = Field(default="", exclude_if=not_)
    speaker: str = Field(default="", exclude_if=not_)


class ProposedItem(BaseModel):
    statements: list[str] = Field(description="Ids of every statement whose words or figures it uses")
    kind: Literal["functional", "non_functional", "constraint", "dependency", "non_goal"]
    text: str = Field(description="One requirement that stands alone, in the author's words as far as possible")
    priority: Literal["", "low", "medium", "high"] = Field(default="", description="high for a must, low for a wish")
    rationale: str = Field(default="", description="The author's reason, or empty")
    tested_by: list[str] = Field(default_factory=list, description="Ids of the author's own criteria for it")
    criterion: str = Field(default="", description="A short test: 'Given ..., when ..., then ...'")


class ProposedWithdrawal(BaseModel):
    statement: str = Field(description="The id of a statement, or of your assumption or question")
    by: str = Field(description="The id of the later statement that takes it back, replaces or answers it")


class ProposedConflict(BaseModel):
    first: str = Field(description="A statement's id")
    second: str
    reason: str
    recommendation: str = ""


class ProposedRepeat(BaseModel):
    repeat: str = Field(description="The id of a requirement that adds nothing to another")
    of: str


class ProposedAssumption(BaseModel):
    text: str = Field(description="A whole sentence about the system")
    reason: str
    confidence: float = Field(description="From 0 to 1: how likely the author is to agree")


class ProposedQuestion(BaseModel):
    question: str
    why: str = Field(default="", description="What in the design turns on the answer, in one sentence")
    options: list[str] = Field(
        default_factory=list,
        description="2 to 4 answers. Each will be read without the question, so it is a short whole statement that "
        "names its subject, with no yes, no, it or these",
    )
    default: str = Field(default="", description="The option that you recommend, word for word")
    severity: Literal["optional", "blocking"]
    statements: list[str] = Field(default_factory=list)


class ExtractRequirements(dspy.Signature):
    """Turn the statements of a request into requirements that an analyst would sign. Lose nothing and invent nothing.

    Account for every statement: an item cites it, it is withdrawn, or it is background. Only a heading or an aside may
    be passed over. An item is something that the author asks of the system or of the work, however it is worded and
    wherever it stands. History, how things work today, pains, reasons, examples, personas, open questions, rejected
    options, template prompts, lead-ins and remarks on the document are background. So is what is struck out.
    In a discussion, an item states what was settled and cites every turn that it rests on, and an idea that was turned
    down is a non_goal. The answer to one of your questions is an item, even a "no", unless it puts the question off.
    It withdraws whatever it overturns.

    Kinds: functional is what the system or its users do or may not do; non_functional is how well (speed, load,
    availability, security, usability); constraint is a law, standard, budget, deadline or policy; dependency is a
    system or technology that it rests on; non_goal is a feature that is put out of scope, in a short phrase.
    A sentence with three requirements gives three items, but a statement with a label stays one. What is said twice is
    one item. Replace pronouns with what they stand for, and cite the statement that names it. Keep the author's
    language, names, conditions and negations. Copy each figure with its unit and limit as typed, and add no figure,
    name or feature. Every functional and non_functional item needs a test: cite the author's own, or else write a
    criterion that sets up a case and names the result that a tester would see, with no new figure in that result.

    Where no one product could satisfy two statements, keep both as items and report the conflict. Different roles or
    conditions, a rule and its exception, and a tighter limit beside a looser one are no conflict. A conflict stops the
    work until the author chooses, so a loose word that has a sensible reading, or two aims that a design must balance,
    is at most an optional question.

    Then go through what designs founder on: who may do what; volumes and peaks; what must happen when a part, a network
    or a person fails; which data is kept, where, how long and under which law; the existing systems and data to work
    with or move from; and where and on what it is used. Ask the 3 questions, at most, whose answers would change this
    design most, the weightiest first. Ask for facts that only the author knows, one matter in each question, and never
    for what the request says. A question is blocking only if no sensible design can start without the answer, as when
    speed or load is demanded with no figure at all. What else a design must take for granted is an assumption."""

    statements: list[NumberedStatement] = dspy.InputField()
    surrounding: list[NumberedStatement] = dspy.InputField(desc="Read already: make no items of these alone")
    context: Context = dspy.InputField(desc="What the caller knows beyond the request; not a source of items")
    title: str = dspy.OutputField(desc="Names the system, in 3 to 8 words")
    summary: str = dspy.OutputField(desc="What the system is for and whom it serves, in 1 to 3 sentences")
    stakeholders: list[str] = dspy.OutputField(desc="The roles that the request names")
    items: list[ProposedItem] = dspy.OutputField()
    background: list[str] = dspy.OutputField(desc="Ids of the statements that ask for nothing")
    withdrawn: list[ProposedWithdrawal] = dspy.OutputField(desc="Only what a later statement overturns")
    conflicts: list[ProposedConflict] = dspy.OutputField()
    assumptions: list[ProposedAssumption] = dspy.OutputField()
    questions: list[ProposedQuestion] = dspy.OutputField()


class RepairRequirements(dspy.Signature):
    """An attempt to turn these statements into requirements had faults. Give all the items for these statements again.

    Every statement is cited by an item, or listed as background if it asks for nothing. Each item is one requirement
    that stands alone, and cites every statement that it rests on. Keep the author's language, verbs, names, conditions
    and negations, and copy each figure with its unit and limit as typed. Leave out whatever they do not say.
    Give each functional and non_functional item its criterion."""

    statements: list[NumberedStatement] = dspy.InputField()
    surrounding: list[NumberedStatement] = dspy.InputField(desc="The statements around them")
    attempt: list[ProposedItem] = dspy.InputField(desc="The items that you gave for them")
    findings: list[Finding] = dspy.InputField()
    items: list[ProposedItem] = dspy.OutputField()
    background: list[str] = dspy.OutputField(desc="Ids of the statements that ask for nothing")


class CompareItems(dspy.Signature):
    """These requirements were read in separate parts. Find those that conflict, and those that repeat another.

    Two conflict when no one product could satisfy both. These are no conflict: different subjects, roles, tiers or
    conditions; a tighter limit beside a looser one; a rule and its stated exception. Give the reason in one sentence,
    and recommend how to settle it. A repeat adds nothing at all to the other. Most requests have few of either."""

    requirements: list[NumberedStatement] = dspy.InputField()
    conflicts: list[ProposedConflict] = dspy.OutputField()
    repeats: list[ProposedRepeat] = dspy.OutputField()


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
