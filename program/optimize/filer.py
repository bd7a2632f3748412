"""Refits the filer that needs no language model, so that it sorts statements as a team's own rows do."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import dspy
import numpy as np

from specbound.metrics.text.rules import holding
from specbound.program.optimize.candidate import Candidate
from specbound.program.optimize.rows import Row
from specbound.program.requirements.features import sentence_vectors
from specbound.program.requirements.filing import KINDS, alone, file_alone, filing_scores

# How hard the correction is pulled back towards the shipped filer. Dev rows choose among them.
_PULLS = (0.3, 0.03, 0.003)


class RulesFiler(dspy.Module):
    def forward(self, text: str) -> dspy.Prediction:
        return dspy.Prediction(kind=file_alone(text).kind)


def refitted(start: Candidate, train: Sequence[Row]) -> Iterator[Candidate]:
    """Logistic regression on what the shipped filer gets wrong, so that a few rows do not undo the rest."""
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    said, labels = [alone(row["text"]) for row in train], KINDS
    with holding(start.rules | {"fitted": {}}):
        shipped = np.vstack([filing_scores([one])[0] for one in said])
    features = np.column_stack([sentence_vectors(said), np.ones(len(said))])
    wanted = np.array([[row["kind"] == label for label in labels] for row in train], dtype=float)

    def loss(flat: Any, pull: float) -> tuple[float, Any]:
        logs = log_softmax(shipped + features @ flat.reshape(len(labels), -1).T, axis=1)
        slope = (np.exp(logs) - wanted).T @ features
        return pull * flat @ flat / 2 - (logs * wanted).sum(), pull * flat + slope.ravel()

    for pull in _PULLS:
        found = minimize(loss, np.zeros(len(labels) * features.shape[1]), (pull,), "L-BFGS-B", jac=True).x
        numbers = [" ".join(f"{weight:.3f}" for weight in row) for row in found.reshape(len(labels), -1)]
        yield replace(start, rules=start.rules | {"fitted": {"filing": dict(zip(labels, numbers, strict=True))}})
