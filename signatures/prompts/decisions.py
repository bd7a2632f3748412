"""What a model is asked about two statements that may conflict."""

from typing import Literal

import dspy
from pydantic import BaseModel


class StatementPair(BaseModel):
    number: int
    first: str
    second: str


class PairVerdict(BaseModel):
    number: int
    reason: str
    conflict: bool
    recommendation: str = ""


class JudgeConflicts(dspy.Signature):
    """Say of each pair of requirements whether they conflict: no one product could satisfy both.

    These are no conflict: different subjects, roles, tiers or conditions; a tighter limit beside a looser one;
    a rule and its stated exception; the same thing said twice. Give the reason in one sentence, and for a conflict
    recommend how to settle it.
    """

    pairs: list[StatementPair] = dspy.InputField()
    verdicts: list[PairVerdict] = dspy.OutputField(desc="One for each pair")


class ConfirmConflict(dspy.Signature):
    """Do these two requirements contradict each other? Say no if one system can satisfy both."""

    first: str = dspy.InputField()
    second: str = dspy.InputField()
    contradict: Literal["yes", "no"] = dspy.OutputField()
