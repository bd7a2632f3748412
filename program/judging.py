"""A language model as the gates' judge."""

import dspy

from specbound.program.context import stage
from specbound.program.predictor import BoundPredict
from specbound.signatures.judging import Doubt, Rule
from specbound.signatures.prompts.judging import RuleOnDocument


class ModelJudge(dspy.Module):
    """Fits `check(judge=...)`. One call rules on what the embedded models doubt and on what the contract forbids."""

    def __init__(self) -> None:
        super().__init__()
        self.rule = BoundPredict(RuleOnDocument)

    def forward(self, document: str, evidence: list[str], doubts: list[Doubt], rules: list[Rule]) -> dspy.Prediction:
        with stage("guardian"):
            return self.rule(document=document, evidence=evidence, doubts=doubts, rules=rules)
