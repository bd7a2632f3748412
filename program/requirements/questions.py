"""The questions that rules can ask, and the policy that ranks all questions and sets the status."""

import hashlib
import re
from dataclasses import dataclass, field

from specbound.metrics.fidelity import key_stems
from specbound.program.requirements.baseline import is_open_question, product_named
from specbound.program.requirements.ledger import Item, Passage, shortened
from specbound.program.requirements.qualities import measure, vague_words
from specbound.program.requirements.vocabulary import HAS_MODAL, bare, grammar, phrase_pattern, rules
from specbound.signatures.report import Finding
from specbound.signatures.requirements import Clarification, Kind

MOST_QUESTIONS = 3
# With more items than this there is enough to design from, whatever one vague word leaves open.
_DETAILED_REQUEST = 40
# "It must be fast" asks for a quality. "A quick link to the map" only has the word in it.
_ASKS_FOR_QUALITY = re.compile(
    r"(?i)(?:\b(?:be|feel|feels|stay|stays|remain|is|are|handle|handles|support|supports|serve|cope with|keep up with|"
    r"load|loads|respond|responds|run|runs|scale|survive|withstand|expect|make it)\s+(?:\w+,?\s+){0,3})\Z"
)


@dataclass
class Doubts:
    """What rules find unclear. `topics` gives, by question id, the subject and kind of a short answer."""

    questions: list[Clarification] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    topics: dict[str, tuple[str, Kind | None]] = field(default_factory=dict)


def question_id(*about: str) -> str:
    """An id that depends only on what is asked, so that an answers file outlives edits elsewhere in the text."""
    words = re.findall(r"\w+", " ".join(about).lower())
    return "Q-" + hashlib.sha256(" ".join(words).encode()).hexdigest()[:6]


def find_doubts(passages: list[Passage], items: list[Item]) -> Doubts:
    doubts = Doubts()
    by_source: dict[str, list[Item]] = {}
    for item in items:
        by_source.setdefault(item.statements[0], []).append(item)
    measured = {found[0] for item in items if item.kind == "non_functional" and (found := measure(item.text))}
    for passage in passages:
        own = [item for item in by_source.get(passage.id, []) if item.kind != "non_goal"]
        if passage.role != "content" or passage.foreign:
            continue
        if is_open_question(passage) or (own and phrase_pattern(rules("qualities")["undecided"]).search(passage.text)):
            doubts.questions.append(_undecided(passage))
        if own:
            _vague(doubts, passage, own, measured, may_block=len(items) <= _DETAILED_REQUEST)
    if not any(passage.foreign for passage in passages):
        _minimal(doubts, [item for item in items if item.kind != "non_goal"])
    return doubts


def ranked(questions: list[Clarification]) -> list[Clarification]:
    """Each question once, the blocking ones first."""
    unique: dict[str, Clarification] = {}
    for question in sorted(questions, key=lambda question: question.severity != "blocking"):
        unique.setdefault(question.id, question)
    return list(unique.values())


def assumed(question: Clarification) -> str:
    default = question.default or "The design may choose the simplest option that meets the other requirements"
    return f"{default} (reason: {question.id} has no answer: {question.question})"


def nothing_asked() -> Clarification:
    question = "What should be built, and what must it do?"
    return Clarification(
        id=question_id(question), question=question, context="The text holds no request.", severity="blocking"
    )


def _undecided(passage: Passage) -> Clarification:
    text = shortened(passage.text, 300)
    question = text if text.endswith("?") else f'What has been decided here: "{text}"?'
    return Clarification(
        id=question_id(text), question=question, context="The request leaves this open.", statements=[passage.id]
    )


def _vague(doubts: Doubts, passage: Passage, own: list[Item], measured: set[str], may_block: bool) -> None:
    """A finding for each vague phrase, and one question for each quality in the whole request."""
    statement = passage.statement
    is_quality = any(item.kind == "non_functional" for item in own)
    found = measure(passage.text)
    for vague in vague_words(statement.text, unmeasured_quality=is_quality and not found):
        quality = rules("qualities")["vague"][vague.quality]
        metrics = set(quality.get("metrics", ()))
        if found and (found[0] in metrics or (is_quality and vague.quality != "load" and found[0] != "capacity")):
            continue
        words = " ".join(statement.text[vague.start : vague.end].split())
        span = {"start": statement.start + vague.start, "end": statement.start + vague.end}
        doubts.findings.append(
            Finding(
                code="vague",
                severity="warning",
                message=f"No test could decide {words!r}.",
                hint=quality["ask"],
                **span,
            )
        )
        is_asked_for = is_quality or _ASKS_FOR_QUALITY.search(statement.text, max(0, vague.start - 60), vague.start)
        id_ = question_id(vague.quality)
        if not is_asked_for or id_ in doubts.topics or vague.quality == "other":
            continue
        doubts.topics[id_] = (quality["topic"], "constraint" if vague.quality == "cost" else "non_functional")
        blocks = may_block and quality.get("shapes_design") and not metrics & measured
        doubts.questions.append(
            Clarification(
                id=id_,
                question=f'The request says "{words}". {quality["ask"]}',
                context=shortened(passage.text, 300),
                severity="blocking" if blocks else "optional",
                default=quality["default"],
                statements=[passage.id],
            )
        )


def _minimal(doubts: Doubts, items: list[Item]) -> None:
    """A request that only names a product gets usual defaults, and at most two questions that do not block."""
    if len(items) != 1 or len(key_stems(text := items[0].text)) > 5:
        return
    words = [bare(word) for word in text.split()]
    is_name = (
        len(words) <= 4 and not HAS_MODAL.search(text) and (words[0] in ("a", "an") or words[-1] in grammar("products"))
    )
    if not (product := product_named(text) or text.rstrip(".") * is_name) or not text.rstrip(".!").endswith(product):
        return
    minimal = rules("qualities")["minimal"]
    name = "the " + re.sub(r"(?i)^an? ", "", product)
    doubts.assumptions += minimal["assumptions"]
    for asked in minimal["questions"]:
        if len(doubts.questions) < 2 and not ("unless" in asked and phrase_pattern(asked["unless"]).search(text)):
            id_ = question_id(asked["topic"])
            doubts.topics[id_] = (asked["topic"], "constraint" if "unless" in asked else "functional")
            question, default = (asked[key].format(product=name) for key in ("ask", "default"))
            doubts.questions.append(
                Clarification(id=id_, question=question, context=text, default=default, statements=items[0].statements)
            )
