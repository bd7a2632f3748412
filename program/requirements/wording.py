"""The small jobs that a weak model can do: reword a sentence, write a test, name the request.

Each module can be called and compiled alone. It returns the model's words only if code can verify them.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import dspy

from specbound.metrics.fidelity import additions, criterion_faults, omissions, passengers, title_faults
from specbound.program.job import stage
from specbound.program.requirements.baseline import product_named
from specbound.program.requirements.ledger import Item, Passage, Reading, warning
from specbound.program.requirements.splitting import leans, may_be_compound, split
from specbound.program.requirements.vocabulary import rules
from specbound.signatures.errors import BadReply, BudgetSpent
from specbound.signatures.prompts.requirements import RewordSentence, WriteCriterion, WriteTitle

MOST_REWORDINGS = 12
MOST_CRITERIA = 8
_MOST_ITEMS = 4
_LONGEST_SENTENCE = 300
_BAD_REPLIES_IN_A_ROW = 3


def _predictor(signature: type[dspy.Signature], name: str) -> dspy.Predict:
    predictor = dspy.Predict(signature)
    predictor.demos = [dspy.Example(**demo) for demo in rules("demos")[name]]
    return predictor


def needs_rewording(text: str) -> bool:
    return len(text) <= _LONGEST_SENTENCE and (leans(text) or may_be_compound(text))


class Reworder(dspy.Module):
    """Returns `items` that stand alone. With `faults`, the model's wording was refused, and the rules' stands."""

    def __init__(self) -> None:
        super().__init__()
        self.reword = _predictor(RewordSentence, "reword")

    def forward(self, sentence: str, before: str = "") -> dspy.Prediction:
        by_rule = split(sentence)
        if not any(map(needs_rewording, by_rule)):
            return dspy.Prediction(items=by_rule, faults=[], proposed=[])
        limits = {"max_tokens": 40 + len(sentence) // 2, "narrow": {"items": {"minItems": 1, "maxItems": _MOST_ITEMS}}}
        reply = self.reword(before=before[-_LONGEST_SENTENCE:], sentence=sentence, config=limits)
        items = list(
            dict.fromkeys(part for item in reply["items"] if item.strip() for part in split(" ".join(item.split())))
        )
        faults = [fault for item in items for fault in additions(item, sentence, before)] + omissions(items, sentence)
        if passengers(items, sentence, before):
            faults.append("an item is not from this sentence")
        return dspy.Prediction(items=by_rule if faults else items, faults=faults, proposed=items)


class CriterionWriter(dspy.Module):
    """Returns `given`, `when` and `then`, and `criterion`, which joins them and is empty when there are `faults`."""

    def __init__(self) -> None:
        super().__init__()
        self.write = _predictor(WriteCriterion, "criterion")

    def forward(self, requirement: str) -> dspy.Prediction:
        reply = self.write(requirement=requirement, config={"max_tokens": 90})
        parts = {
            name: re.sub(rf"(?i)^{name} ", "", " ".join(reply[name].split())).rstrip(".,")
            for name in ("given", "when", "then")
        }
        criterion = "Given {given}, when {when}, then {then}.".format(**parts)
        faults = criterion_faults(criterion, requirement)
        if len({part.lower() for part in parts.values() if part}) < 3:
            faults.append("a part is empty or repeats another")
        return dspy.Prediction(criterion="" if faults else criterion, faults=faults, **parts)


class Titler(dspy.Module):
    """Returns `title`, which is empty when there are `faults`."""

    def __init__(self) -> None:
        super().__init__()
        self.name = _predictor(WriteTitle, "title")

    def forward(self, request: str) -> dspy.Prediction:
        title = " ".join(self.name(request=request, config={"max_tokens": 30}).title.split()).rstrip(".")
        faults = title_faults(title, request)
        return dspy.Prediction(title="" if faults else title, faults=faults)


class _Attempts:
    """Runs one call's jobs, and gives up on a model that keeps failing."""

    def __init__(self) -> None:
        self.failures: list[str] = []
        self.stopped_reason: str | None = None
        self._answered = False

    def run(self, job: Callable[[], dspy.Prediction]) -> dspy.Prediction | None:
        if self.stopped_reason:
            return None
        try:
            result = job()
        except BudgetSpent as spent:
            self.stopped_reason = str(spent)
        except BadReply as bad:
            self.failures.append(bad.reason)
            if len(self.failures) == _BAD_REPLIES_IN_A_ROW:
                self.stopped_reason = self.all_failed()
        else:
            self.failures, self._answered = [], True
            return result
        return None

    def all_failed(self) -> str | None:
        if len(self.failures) == _BAD_REPLIES_IN_A_ROW or (self.failures and not self._answered):
            return f"The model's replies could not be used: {self.failures[-1]}. The items are in the author's words."
        return None


class Wording(dspy.Module):
    """Improves the rules' items with a bounded number of small jobs. Returns `reading`."""

    def __init__(self) -> None:
        super().__init__()
        self.reworder = Reworder()
        self.criteria = CriterionWriter()
        self.titler = Titler()

    def forward(self, passages: list[Passage], items: list[Item], needs_title: bool) -> dspy.Prediction:
        reading, attempts = Reading(), _Attempts()
        english = {passage.id for passage in passages if not passage.foreign}
        # Jobs of one sort run together, so that the model reads each prefix once.
        with stage("word"):
            reading.items = self._reworded(passages, items, english, attempts)
        with stage("criteria"):
            testable = [
                item
                for item in reading.items
                if item.kind == "functional" and item.statements[0] in english and _is_testable(item.text)
            ]
            for item in testable[:MOST_CRITERIA]:
                written = attempts.run(partial(self.criteria, requirement=item.text))
                item.criterion = written.criterion if written else ""
        if needs_title and testable:
            with stage("title"):
                opening = " ".join(item.text for item in testable[:3])[:_LONGEST_SENTENCE]
                named = attempts.run(partial(self.titler, request=opening))
                reading.title = named.title if named else ""
        if len(testable) > MOST_CRITERIA:
            message = f"The model wrote at most {MOST_CRITERIA} criteria and {MOST_REWORDINGS} rewordings; rules did the rest."
            reading.findings.append(warning("wording-bounded", message, "A stronger model words every item."))
        reading.stopped_reason = attempts.stopped_reason or attempts.all_failed()
        return dspy.Prediction(reading=reading)

    def _reworded(
        self, passages: list[Passage], items: list[Item], english: set[str], attempts: _Attempts
    ) -> list[Item]:
        before = {
            passage.id: above.text
            for above, passage in zip(passages, passages[1:], strict=False)
            if above.role == "content"
        }
        reworded: list[Item] = []
        left = MOST_REWORDINGS
        for item in items:
            source = item.statements[0]
            texts = [item.text]
            if (
                left
                and source in english
                and item.kind in ("functional", "non_functional")
                and needs_rewording(item.text)
            ):
                left -= 1
                above = (
                    reworded[-1].text if reworded and reworded[-1].statements[0] == source else before.get(source, "")
                )
                if result := attempts.run(partial(self.reworder, sentence=item.text, before=above)):
                    texts = result["items"]
            reworded += [replace(item, text=text) for text in texts]
        return reworded


def _is_testable(text: str) -> bool:
    return len(text) <= _LONGEST_SENTENCE and not product_named(text)
