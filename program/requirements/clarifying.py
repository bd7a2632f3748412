"""Applies the author's choices, and decides which questions to ask and what to assume meanwhile."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from specbound.program.reading.passages import shortened
from specbound.program.requirements.answers import answer_heading, keeps_both, leaves_it_to_us, loser, unclear
from specbound.program.requirements.questions import find_gaps, nothing_asked, question_id
from specbound.program.requirements.request import Request, statements_in_force
from specbound.signatures.extraction import Conflict, Extraction, Question
from specbound.signatures.items import Item, Statement
from specbound.signatures.report import Finding
from specbound.signatures.requirements import REPLY, Assumption

MOST_QUESTIONS = 3


@dataclass
class Clarified:
    """What is left once the answers are applied. `asked` holds the wording of every question, open or not."""

    items: list[Item]
    conflicts: list[Conflict] = field(default_factory=list)
    withdrawn: dict[str, str] = field(default_factory=dict)
    questions: list[Question] = field(default_factory=list)
    later: list[Question] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    asked: dict[str, str] = field(default_factory=dict)


def clarify(request: Request, extraction: Extraction, items: list[Item], assume: bool) -> Clarified:
    statements = {one.id: one for one in statements_in_force(request, items)}
    answers = {answer.id: answer.answer for answer in request.answers}
    result, choices = _with_choices(extraction.conflicts, items, statements, answers)
    gaps = find_gaps(request.passages, result.items)
    questions = _questions(extraction.questions, gaps.questions, choices) if result.items else [nothing_asked()]
    for question in _put_off(request, extraction, questions):
        result.findings.append(unclear(answers.pop(question.id), question))
    result.asked |= {
        one.id: one.question for one in [nothing_asked(), *gaps.questions, *extraction.questions, *questions]
    }
    has_guessed = bool(extraction.assumptions or extraction.questions)
    result.assumptions += [] if has_guessed else gaps.assumptions
    if result.items:
        for question in questions:
            if question.id in answers:
                is_assumed = leaves_it_to_us(answers[question.id])
            else:
                is_assumed = assume if question.severity == "blocking" else bool(question.default)
            if is_assumed:
                result.assumptions.append(_assumed(question))
    unanswered = [*choices, *(one for one in questions if one.id not in answers or not result.items)]
    ranked = sorted(unanswered, key=lambda question: question.severity != "blocking")
    most = 2 if gaps.assumptions and not choices else MOST_QUESTIONS
    result.questions, result.later = ranked[:most], ranked[most:]
    result.findings += gaps.findings
    for question in result.later:
        about = statements.get(question.statements[0]) if question.statements else None
        result.findings.append(
            _warning("not-asked", question.question, f"Only {most} questions are asked at once.", about)
        )
    for id_ in answers:
        if id_ not in result.asked and not id_.startswith(REPLY):
            message = f'The question {id_} is not asked of this text, so "{shortened(answers[id_])}" answers nothing.'
            hint = "Only a whole sentence counts. For a model's question, pass the earlier result as `previous`."
            result.findings.append(_warning("unmatched-answer", message, hint))
    return result


def _warning(code: str, message: str, hint: str, about: Statement | None = None) -> Finding:
    start, end = (about.start, about.end) if about else (0, 0)
    return Finding(code=code, severity="warning", message=message, hint=hint, start=start, end=end)


def _questions(proposed: list[Question], by_word: list[Question], choices: list[Question]) -> list[Question]:
    """A model has weighed the whole request. Once it has asked, a vague word sets off no question, and the
    author's own open questions, which have no default, come after the model's.
    """
    if any(one.subject and not one.proposal for one in proposed):
        by_word = [one for one in by_word if one.default is None]
    contested = {frozenset(one.statements) for one in choices}
    proposed = [one for one in proposed if frozenset(one.statements) not in contested]
    return list({one.id: one for one in [*proposed, *by_word]}.values())


def _put_off(request: Request, extraction: Extraction, questions: list[Question]) -> list[Question]:
    """The answered questions of whose answer a strong model could make nothing."""
    used = {*(id_ for item in extraction.items for id_ in item.statements), *extraction.withdrawn.values()}
    said = [one for one in request.passages if one.role == "answer" and one.is_readable]
    idle = {one.heading for one in said} - {one.heading for one in said if one.id in used}
    answered = {answer.id for answer in request.answers}
    return [one for one in questions if one.id in answered and answer_heading(one.question) in idle]


def _assumed(question: Question) -> str:
    default = question.default or "The design may choose the simplest option that meets the other requirements"
    name = f"the blocking question {question.id}" if question.severity == "blocking" else question.id
    return Assumption(text=default, reason=f"{name} has no answer: {question.question}").line


def _recorded(statement: Statement) -> str:
    return shortened(statement.text, 300).rstrip(".")


def _with_choices(
    conflicts: list[Conflict], items: list[Item], statements: Mapping[str, Statement], answers: Mapping[str, str]
) -> tuple[Clarified, list[Question]]:
    """The conflicts that no answer has settled, with their questions. The losing side of a choice is withdrawn."""
    result, unsettled = Clarified(items), []
    conflicts = [one for one in conflicts if one.verdict in ("certain", "doubtful")]
    for conflict in (one for one in conflicts if one.first in statements and one.second in statements):
        first, second = statements[conflict.first], statements[conflict.second]
        question = _which(conflict, first, second)
        answer, result.asked[question.id] = answers.get(question.id, ""), question.question
        if keeps_both(answer):
            both = " and ".join(f'"{_recorded(one)}"' for one in (first, second))
            result.assumptions.append(f"{both} both hold (reason: the answer to {question.id}: {answer}).")
        elif answer and (lost := loser(answer, first, second)):
            result.withdrawn[lost.id] = f"the answer to {question.id}"
            # A design repeats the assumptions, so its reader learns that a choice was made.
            ruled_out = f"The author ruled this out to settle a conflict: {_recorded(lost)}"
            result.assumptions.append(f"{ruled_out} (reason: the answer to {question.id}).")
        else:
            unsettled.append((conflict, question))
            if answer:
                message = f"The answer to {question.id} does not say which statement holds."
                result.findings.append(
                    _warning("unclear-answer", message, "Answer 1 or 2, or edit the request.", first)
                )
    unsettled = [pair for pair in unsettled if result.withdrawn.keys().isdisjoint(pair[1].statements)]
    result.items = [item for item in items if (item.statements or [item.id])[0] not in result.withdrawn]
    result.conflicts = [
        conflict.model_copy(update={"reason": question.context})
        for conflict, question in unsettled
        if conflict.verdict == "certain"
    ]
    return result, [question for _, question in unsettled]


def _which(conflict: Conflict, first: Statement, second: Statement) -> Question:
    one, other = shortened(first.text, 300), shortened(second.text, 300)
    pair = f'(1) "{one}" or (2) "{other}"? Answer 1 or 2, or "both".'
    is_certain = conflict.verdict == "certain"
    return Question(
        id=question_id(first.text, second.text),
        question=f"Which holds: {pair}" if is_certain else f"These may conflict. Which holds: {pair}",
        context=f'{conflict.reason.rstrip(". ")}: "{one}" against "{other}"',
        severity="blocking" if is_certain else "optional",
        statements=[first.id, second.id],
    )
