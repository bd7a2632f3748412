"""Applies the author's choices, and decides which questions to ask and what to assume meanwhile."""

from collections.abc import Mapping

from specbound.program.reading.passages import shortened
from specbound.program.requirements.answers import answer_heading, keeps_both, leaves_it_to_us, loser, unclear
from specbound.program.requirements.questions import find_gaps, nothing_asked, question_id
from specbound.program.requirements.request import Request, statements_in_force
from specbound.signatures.extraction import Conflict, Extraction, Question
from specbound.signatures.items import Item, Statement
from specbound.signatures.report import Finding
from specbound.signatures.requirements import REPLY, Assumption

_MOST_QUESTIONS = 3


def clarify(
    request: Request, extraction: Extraction, items: list[Item], assume: bool
) -> tuple[Extraction, list[Question]]:
    """What is left once the answers are applied, and the questions that must wait. Each answer gets its question."""
    statements = {one.id: one for one in statements_in_force(request, items)}
    answers = {answer.id: answer.answer for answer in request.answers}
    result, on_conflicts = _with_choices(extraction.conflicts, items, statements, answers)
    choices, gaps = result.questions, find_gaps(request.passages, result.items)
    questions = _questions(extraction.questions, gaps.questions, choices) if result.items else []
    for question in _put_off(request, extraction, questions):
        result.findings.append(unclear(answers.pop(question.id), question))
    if not (extraction.assumptions or extraction.questions):
        result.assumptions += gaps.assumptions
    for question in questions:
        if question.id in answers:
            is_assumed = leaves_it_to_us(answers[question.id])
        else:
            is_assumed = assume if question.severity == "blocking" else bool(question.default)
        if is_assumed:
            result.assumptions.append(_assumed(question))
    unanswered = [one for one in questions if one.id not in answers] if result.items else [nothing_asked()]
    ranked = sorted([*choices, *unanswered], key=lambda question: question.severity != "blocking")
    most = 2 if gaps.assumptions and not choices else _MOST_QUESTIONS
    result.questions, later, hint = ranked[:most], ranked[most:], f"Only {most} questions are asked at once."
    result.findings += gaps.findings
    for question in later:
        about = statements.get(question.statements[0]) if question.statements else None
        result.findings.append(_warning("not-asked", question.question, hint, about))
    asked = {
        one.id: one for one in [*on_conflicts, nothing_asked(), *gaps.questions, *extraction.questions, *questions]
    }
    for one in request.answers:
        if one.id in asked:
            one.question = asked[one.id].question
        elif not one.id.startswith(REPLY):
            message = f'The question {one.id} is not asked of this text, so "{shortened(one.answer)}" answers nothing.'
            hint = "Only a whole sentence counts. For a model's question, pass the earlier result as `previous`."
            result.findings.append(_warning("unmatched-answer", message, hint))
    return result, later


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


def _with_choices(
    conflicts: list[Conflict], items: list[Item], statements: Mapping[str, Statement], answers: Mapping[str, str]
) -> tuple[Extraction, list[Question]]:
    """What is left when the losing side of each choice is withdrawn, and every question on a conflict, open or not."""
    result, unsettled, asked = Extraction(), [], []
    conflicts = [one for one in conflicts if one.verdict in ("certain", "doubtful")]
    for conflict in (one for one in conflicts if one.first in statements and one.second in statements):
        first, second = statements[conflict.first], statements[conflict.second]
        asked.append(question := _which(conflict, first, second))
        answer, cause = answers.get(question.id, ""), f"the answer to {question.id}"
        if keeps_both(answer):
            both = " and ".join('"' + shortened(one.text, 300).rstrip(".") + '"' for one in (first, second))
            result.assumptions.append(f"{both} both hold (reason: {cause}: {answer}).")
        elif answer and (lost := loser(answer, first, second)):
            result.withdrawn[lost.id] = cause
            # A design repeats the assumptions, so its reader learns that a choice was made.
            ruled_out = f"The author ruled this out to settle a conflict: {shortened(lost.text, 300)}"
            result.assumptions.append(Assumption(text=ruled_out, reason=cause).line)
        else:
            unsettled.append((conflict, question))
            if answer:
                message = f"The answer to {question.id} does not say which statement holds."
                result.findings.append(
                    _warning("unclear-answer", message, "Answer 1 or 2, or edit the request.", first)
                )
    result.items = [item for item in items if (item.statements or [item.id])[0] not in result.withdrawn]
    for conflict, question in unsettled:
        if result.withdrawn.keys().isdisjoint(question.statements):
            result.questions.append(question)
            if conflict.verdict == "certain":
                result.conflicts.append(conflict.model_copy(update={"reason": question.context}))
    return result, asked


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
