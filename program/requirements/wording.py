"""The small jobs that a weak model can do: reword a sentence, write a test, name the request.

Each module can be called and compiled alone. It returns the model's words only if code can verify them.
"""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise

import dspy

from specbound.metrics.fidelity import additions, criterion_faults, key_stems, omissions, title_faults
from specbound.metrics.text.words import content_stems
from specbound.program.context import stage
from specbound.program.requirements.baseline import product_named
from specbound.program.requirements.ledger import Item, Passage, Reading, chunks, warning
from specbound.program.requirements.pronouns import asking_for, leans, noun_in, pronouns, with_noun
from specbound.program.requirements.qualities import measure
from specbound.program.requirements.splitting import has_subject, may_be_compound, opening_of, split
from specbound.program.requirements.vocabulary import grammar, rules
from specbound.program.runtime.job import current_job
from specbound.signatures.errors import BadReply, BudgetSpent
from specbound.signatures.prompts.requirements import NameReferent, SplitSentence, WriteCriterion, WriteTitle

# For each chunk, up to `_MOST_CHUNKS` of them. A call takes the embedded model 3 to 6 s on two cores.
_JOBS = {"pronouns": 4, "splits": 2, "criteria": 3}
_MOST_CHUNKS = 3
_MOST_PRONOUNS = 2
_MOST_ITEMS = 4
_LONGEST_SENTENCE = 300
_BAD_REPLIES_IN_A_ROW = 3
_NO_SUBJECT = {"is", "are", "has", "wants", "needs", "tries", "i'd"}


def _predictor(signature: type[dspy.Signature], name: str) -> dspy.Predict:
    predictor = dspy.Predict(signature)
    predictor.demos = [dspy.Example(**demo) for demo in rules("demos")[name]]
    return predictor


class Reworder(dspy.Module):
    """Returns `items` that stand alone. `faults` says which of the model's replies were refused, and why.

    The model names what a pronoun stands for, and splits what the rules cannot. Code does the rewriting.
    """

    def __init__(self) -> None:
        super().__init__()
        self.resolve = _predictor(NameReferent, "resolve")
        self.divide = _predictor(SplitSentence, "split")

    def forward(self, sentence: str, before: str = "") -> dspy.Prediction:
        resolved = self.resolved(sentence, before)
        divided = [self.divided(part) for part in resolved["items"]]
        items = [item for part in divided for item in part["items"]]
        return dspy.Prediction(items=items, faults=[fault for step in [resolved, *divided] for fault in step.faults])

    def resolved(self, sentence: str, before: str) -> dspy.Prediction:
        """The sentence with nouns for its first pronouns, split by rule."""
        faults: list[str] = []
        before, reached, named = before[-_LONGEST_SENTENCE:], 0, dict[str, str]()
        while pronoun := next((one for one in pronouns(sentence) if one.start >= reached), None):
            if pronoun.word not in named and len(named) < _MOST_PRONOUNS and (before or pronoun.start):
                question = asking_for(pronoun, sentence)
                answer = self.resolve(
                    text=f"{before} {sentence}".strip(), question=question, config={"max_tokens": 40}
                ).noun
                named[pronoun.word] = noun_in(answer, pronoun, sentence, before)
                if not named[pronoun.word]:
                    faults.append(f"{answer!r} is not an earlier noun that {pronoun.word!r} can stand for")
            if noun := named.get(pronoun.word):
                sentence = with_noun(sentence, pronoun, noun)
            reached = pronoun.start + 1
        return dspy.Prediction(
            items=split(sentence), faults=faults, named={word: noun for word, noun in named.items() if noun}
        )

    def divided(self, sentence: str) -> dspy.Prediction:
        if not may_be_compound(sentence):
            return dspy.Prediction(items=[sentence], faults=[])
        opening, rest = opening_of(sentence)
        limits = {"max_tokens": 40 + len(rest) // 2, "narrow": {"items": {"minItems": 1, "maxItems": _MOST_ITEMS}}}
        reply = self.divide(sentence=rest, config=limits)
        items = list(dict.fromkeys(" ".join(item.split()) for item in reply["items"] if item.strip()))
        faults = [fault for item in items for fault in additions(item, rest)] + omissions(items, rest)
        if {stem for item in items for stem in key_stems(item)} != key_stems(rest):
            faults.append("splitting must keep every word and add none")
        subject = rest.lower().split()[0]
        if any(
            len(pronouns(item)) > len(pronouns(rest))
            or not (item.lower().startswith(f"{subject} ") or has_subject(item))
            for item in items
        ):
            faults.append("an item does not stand alone")
        if faults or len(items) < 2:
            return dspy.Prediction(items=[sentence], faults=faults)
        items = [
            opening + item[0].lower() + item[1:] if opening and item[0].lower() + item[1:3] in rest else opening + item
            for item in items
        ]
        return dspy.Prediction(items=items, faults=[])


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
        if not all(map(_is_clause, (parts["when"], parts["then"]))):
            faults.append("the action or the result has no subject")
        if not content_stems(parts["then"]) & key_stems(requirement):
            faults.append("the result is not one that the requirement names")
        return dspy.Prediction(criterion="" if faults else criterion, faults=faults, **parts)


def _is_clause(text: str) -> bool:
    words = text.lower().split()
    openers = grammar("modals") | grammar("conditions") | grammar("prepositions") | grammar("verbs") | _NO_SUBJECT
    return len(words) > 2 and words[0] not in openers - {"only"} and words[0][:-1] not in grammar("verbs")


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

    def __init__(self, chunk_count: int) -> None:
        self._left = {sort: jobs * chunk_count for sort, jobs in _JOBS.items()}
        self.failures: list[str] = []
        self.stopped_reason: str | None = None
        self._answered = False

    def allow(self, sort: str) -> bool:
        self._left[sort] -= 1
        return self._left[sort] >= 0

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
        readable = [passage for passage in passages if passage.is_readable]
        attempts = _Attempts(min(len(chunks(readable, current_job().profile.chunk_chars)), _MOST_CHUNKS))
        english = {passage.id for passage in readable if not passage.foreign}
        wordable = partial(_is_wordable, english)
        # Jobs of one sort run together, so that the model reads each prefix once.
        with stage("word"):
            reading = self._resolved(passages, items, wordable, attempts)
            reading.items = [part for item in reading.items for part in self._divided(item, wordable, attempts)]
        actions = [item for item in reading.items if item.kind == "functional" and wordable(item)]
        with stage("criteria"):
            for item in actions:
                if not leans(item.text) and attempts.allow("criteria"):
                    written = attempts.run(partial(self.criteria.__call__, requirement=item.text))
                    item.criterion = written.criterion if written else ""
        if needs_title and actions:
            with stage("title"):
                opening = " ".join(item.text for item in actions[:2])[:_LONGEST_SENTENCE]
                named = attempts.run(lambda: self.titler(request=opening))
                reading.title = named.title if named else ""
        reading.stopped_reason = attempts.stopped_reason or attempts.all_failed()
        return dspy.Prediction(reading=reading)

    def _resolved(
        self, passages: list[Passage], items: list[Item], wordable: Callable[[Item], bool], attempts: _Attempts
    ) -> Reading:
        reading = Reading()
        statements = {passage.id: passage.statement for passage in passages}
        above = {passage.id: one for one, passage in pairwise(passages) if one.role == "content" and passage.continues}
        latest: dict[str, list[str]] = {}
        for item in items:
            source, texts = item.statements[0], [item.text]
            if wordable(item) and pronouns(item.text) and not _is_about_product(item):
                before = latest.get(source) or (
                    latest.get(above[source].id, [above[source].text]) if source in above else []
                )
                result = None
                if (before or pronouns(item.text)[-1].start) and attempts.allow("pronouns"):
                    result = attempts.run(partial(self.reworder.resolved, item.text, " ".join(before[-2:])))
                if result and result.named:
                    texts = result["items"]
                    message = "The model read " + " and ".join(
                        f"{word!r} as {noun!r}" for word, noun in result.named.items()
                    )
                    reading.findings.append(warning("pronoun-resolved", f"{message}.", "Check it.", statements[source]))
            latest.setdefault(source, []).extend(texts)
            reading.items += [replace(item, text=text) for text in texts]
        return reading

    def _divided(self, item: Item, wordable: Callable[[Item], bool], attempts: _Attempts) -> list[Item]:
        is_due = wordable(item) and may_be_compound(item.text) and attempts.allow("splits")
        result = attempts.run(partial(self.reworder.divided, item.text)) if is_due else None
        return [replace(item, text=text) for text in result["items"]] if result else [item]


def _is_wordable(english: set[str], item: Item) -> bool:
    is_short = len(item.text) <= _LONGEST_SENTENCE and not product_named(item.text)
    return is_short and item.statements[0] in english and item.kind in ("functional", "non_functional")


def _is_about_product(item: Item) -> bool:
    """In "It must be fast" and "It must handle 500 users", "it" is the product, whatever came before."""
    if item.kind != "non_functional" or not re.search(r"(?i)\bit (?:must|should|shall|has|needs)\b", item.text):
        return False
    measured = measure(item.text)
    return not measured or measured[0] not in ("latency", "size", "retention", "interval", "freshness")
