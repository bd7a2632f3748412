"""Files each statement of a request under one kind."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, cast

import dspy

from specbound.program.classifier import Classifier, Cue, plain, read_cues
from specbound.program.context import stage
from specbound.program.requirements.vocabulary import grammar, rules
from specbound.program.runtime.job import Encoder, current_job
from specbound.signatures.errors import BadReply, BudgetSpent
from specbound.signatures.prompts.decisions import FileStatements, NumberedStatement
from specbound.signatures.report import Skipped
from specbound.signatures.requirements import Kind

_STATEMENTS_PER_CALL = 120
# The least confidence in a trusted model's choice. Agreement from the rules raises it.
_MODEL_CONFIDENCE = 0.75
_UNREAD_CONFIDENCE = 0.3


class Filed(NamedTuple):
    kind: Kind
    confidence: float


@cache
def _classifier() -> Classifier:
    return Classifier("filing", rules("filing")["prior"], read_cues(rules("filing")["cues"]))


@cache
def _heading_cues() -> list[Cue]:
    return read_cues(rules("filing")["headings"])


def _is_foreign(text: str) -> bool:
    found = re.findall(r"[^\W\d_]+", text.lower())
    foreign = sum(word in grammar("foreign") or max(word) > "\u024f" for word in found)
    return foreign > len(found) / 5 and not any(word in grammar("english") for word in found)


def file_by_rules(statements: Sequence[tuple[str, str]], encoder: Encoder | None) -> list[Filed]:
    """File each (text, heading) by cue phrases, and by the encoder if there is one."""
    classifier = _classifier()
    texts = [plain(text) for text, _ in statements]
    headings = {heading for _, heading in statements}
    by_heading = {heading: classifier.cue_scores(plain(heading), _heading_cues()) for heading in headings}
    filed = []
    for text, (_, heading), scores in zip(texts, statements, classifier.scores(texts, encoder), strict=True):
        if _is_foreign(text) and not by_heading[heading].any():
            # Cues and encoder know only English, and a guess of background would lose the statement.
            filed.append(Filed("functional", _UNREAD_CONFIDENCE))
            continue
        shares = classifier.shares(scores + by_heading[heading])
        kind = max(shares, key=shares.__getitem__)
        filed.append(Filed(cast(Kind, kind), round(shares[kind], 3)))
    return filed


def _weigh(kind: Kind, by_rules: Filed, text: str) -> Filed:
    if kind == by_rules.kind:
        return Filed(kind, max(by_rules.confidence, _MODEL_CONFIDENCE))
    if kind == "background" and re.search(r"\b(?:shall|must)\b", text, re.IGNORECASE):
        return by_rules
    return Filed(kind, _MODEL_CONFIDENCE)


class Filer(dspy.Module):
    """Returns `filed`, one for each (text, heading); `skipped`; and `stopped_reason` if the budget ran out.

    Whatever the model fails to file is filed by the rules, and `skipped` says so.
    """

    def __init__(self) -> None:
        super().__init__()
        self.file = dspy.Predict(FileStatements)

    def forward(self, statements: Sequence[tuple[str, str]]) -> dspy.Prediction:
        job = current_job()
        with stage("file"):
            if statements and job.by_model("file"):
                return self._by_model(statements)
            filed = file_by_rules(statements, job.encoder) if statements else []
            return dspy.Prediction(filed=filed, skipped=[], stopped_reason=None)

    def _by_model(self, statements: Sequence[tuple[str, str]]) -> dspy.Prediction:
        numbered = [
            NumberedStatement(number=n, text=text, heading=head) for n, (text, head) in enumerate(statements, 1)
        ]
        filed = file_by_rules(statements, None)
        unanswered = set(range(len(statements)))
        cause, stopped_reason = "the model left them out", None
        for first in range(0, len(numbered), _STATEMENTS_PER_CALL):
            batch = numbered[first : first + _STATEMENTS_PER_CALL]
            try:
                kinds = {answer.number: answer.kind for answer in self.file(statements=batch).kinds}
            except BadReply as error:
                cause = error.reason
                continue
            except BudgetSpent as error:
                cause = stopped_reason = str(error)
                break
            for index, statement in enumerate(batch, first):
                if statement.number in kinds:
                    filed[index] = _weigh(kinds[statement.number], filed[index], statement.text)
                    unanswered.remove(index)
        reason = f"Rules filed {len(unanswered)} of {len(statements)} statements in place of the model: {cause}"
        skipped = [Skipped(code="model-filing", reason=reason)] if unanswered else []
        return dspy.Prediction(filed=filed, skipped=skipped, stopped_reason=stopped_reason)
