"""A language model that reads a document for the faults that turn on meaning."""

from typing import Any

import dspy

from specbound.program.context import model_decides, on_its_model, settings, stage, using
from specbound.program.predictor import BoundPredict
from specbound.signatures.prompts.review import ReviewDocument
from specbound.signatures.settings import ModelChoice

# In the council, the reviewer sits as the judge.
REVIEWER_ROLES = ("reviewer", "judge")


class Reviewer(dspy.Module):
    """Takes the inputs of `ReviewDocument`, and returns `rulings` and `faults`. `metrics/review` checks its answer."""

    def __init__(self) -> None:
        super().__init__()
        self.review = BoundPredict(ReviewDocument)

    @on_its_model
    def forward(self, **inputs: Any) -> dspy.Prediction:
        with stage("review"):
            return self.review(**inputs)


def named_reviewer() -> ModelChoice | None:
    """The model that the settings give the reviewer, in place of the writer's."""
    return next((settings().roles[role] for role in REVIEWER_ROLES if role in settings().roles), None)


def is_strong(choice: ModelChoice | None) -> bool:
    """Whether this model, or else the current one, is trusted with what words mean."""
    with using(choice):
        return model_decides()
