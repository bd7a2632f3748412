"""Answers become part of the source, so that what rests on them is as traceable as the rest."""

import re

from specbound.metrics.meaning.entailment import relate
from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.sentences import sentence_spans
from specbound.metrics.text.words import WORD, content_stems, is_negated
from specbound.program.context import model_decides
from specbound.program.reading.passages import Passage, shortened
from specbound.program.reading.structure import MODAL
from specbound.program.requirements.qualities import QUALITIES, phrase_pattern
from specbound.program.requirements.request import Request
from specbound.signatures.extraction import Question
from specbound.signatures.items import Statement
from specbound.signatures.report import Finding
from specbound.signatures.requirements import ANSWERS_HEADING, REPLY, Answer

_LONGEST_DEFERRAL, _PUTS_IT_OFF = 6, 0.5  # In words, and as the entailment model's chance.
_YES = re.compile(r"(?i)(?:yes|yep|y|correct|right|sure|confirmed|ok|true)(?: please)?[.!]?")
_NO = re.compile(r"(?i)(?:no|nope|n|false)(?: thanks)?[.!]?")
_LETTER = re.compile(r"(?:option )?\(?([a-e])[).]?")
_BARE_NUMBER = re.compile(r"\W*\d[\d.,]*")
_BOTH = re.compile(r"(?i)(?:keep )?both\b")
_CHOICE = re.compile(
    r"(?i)(?:(?P<drop>drop|remove|delete|ignore|withdraw|not) )?(?:keep |use )?(?:only )?"
    r"(?:the |option |number |statement )?\(?(?:(?P<first>1|first|former)|2|second|latter)\)?"
    r"(?: one| statement| option)?(?: holds| stands| is right| is correct| wins)?[.!]?"
)


def leaves_it_to_us(answer: str) -> bool:
    """Whether an answer such as "you decide" leaves the choice to the question's default."""
    said = answer.lower().replace("’", "'").removeprefix("i ").rstrip(".!")
    return said in QUALITIES["leaves_it_to_us"].split(", ")


def add_answer(request: Request, id_: str, answer: str, question: Question | None) -> list[Passage]:
    """Append an answer to the request's source and answers, or a finding if it is none. Gives its statements."""
    if question and not leaves_it_to_us(answer) and not _answers(question, answer):
        request.findings.append(unclear(answer, question))
        return []
    words, asked = _spelled_out(question, answer) if question else answer, question.question if question else ""
    request.source += "" if request.answers else ANSWERS_HEADING
    request.source += f"\n{id_}: " if words == answer else f"\n{id_}: {answer.rstrip('.!')}: "
    request.answers.append(Answer(id=id_, question=asked, answer=answer))
    offset, request.source, passages = len(request.source), request.source + words, []
    for start, end in sentence_spans(words):
        passage = Passage(offset + start, offset + end, words[start:end], "answer", typed=words[start:end])
        if id_.startswith(REPLY):
            passage.role, passage.heading = "reply", "The author's reply to the questions"
        else:
            passage.heading = answer_heading(asked or id_)
            _read_against(question, answer, passage, is_first=not start)
        passages.append(passage)
    return passages


def unclear(answer: str, question: Question) -> Finding:
    message = f'"{shortened(answer)}" does not answer {question.id}, which stays open.'
    hint = "Give a figure with its unit." if question.needs_figure else "Answer it once it is decided."
    return Finding(code="unclear-answer", severity="warning", message=message, hint=hint)


def answer_heading(question: str) -> str:
    return f"Answer to: {question}"


def _spelled_out(question: Question, answer: str) -> str:
    """The words that a "yes" or an option's letter stands for."""
    if question.proposal and _YES.fullmatch(answer):
        return question.proposal
    letter = _LETTER.fullmatch(answer.lower())
    place = ord(letter[1]) - ord("a") if letter else len(question.options)
    return question.options[place] if place < len(question.options) else answer


def _answers(question: Question, answer: str) -> bool:
    if _spelled_out(question, answer) != answer:
        return True
    if _YES.fullmatch(answer) or _NO.fullmatch(answer):
        return not question.needs_figure
    if answer.endswith("?") or phrase_pattern(QUALITIES["undecided"]).match(answer):
        return False
    has_figure = bool(read_quantities(answer)) or any(map(str.isdigit, answer))
    if _BARE_NUMBER.fullmatch(answer):  # Only a count needs no unit.
        has_figure = question.subject.startswith(QUALITIES["vague"]["load"]["topic"])
    if (question.needs_figure and not has_figure) or not WORD.search(answer):
        return False
    # A strong model reads the answers itself, and says which put their question off.
    if model_decides() or len(answer.split()) > _LONGEST_DEFERRAL:
        return True
    return all(one.entails < _PUTS_IT_OFF for one in relate((answer, off) for off in QUALITIES["puts_it_off"]))


def _read_against(question: Question | None, answer: str, passage: Passage, is_first: bool) -> None:
    """Give a short answer its question's subject and kind. With no question known, only a whole sentence counts."""
    if question is None:
        passage.kind = None if _stands_alone(passage.text) else "background"
        return
    is_yes, is_no = _YES.fullmatch(answer), _NO.fullmatch(answer)
    if leaves_it_to_us(answer) or (question.proposal and is_no) or ((is_yes or is_no) and not question.subject):
        passage.kind = "background"
    elif is_first and (_spelled_out(question, answer) != answer or _stands_alone(passage.text) or not question.subject):
        passage.kind = question.kind if is_yes or not question.proposal else None
    elif is_first:
        opening = question.subject if question.subject.endswith("?") else f"{question.subject}:"
        # The figures of the question are not the author's.
        passage.quantities = [one.quantity for one in read_quantities(passage.text)]
        passage.kind, passage.text = question.kind, f"{opening} {passage.text}"


def _stands_alone(text: str) -> bool:
    has_verb = MODAL.search(text) or re.search(r"\b(?:is|are)\b", text)
    return len(text.split()) >= 4 and bool(has_verb) and not re.match(r"(?i)(?:yes|no|it|they)\b", text)


def keeps_both(answer: str) -> bool:
    return bool(_BOTH.match(answer))


def loser(answer: str, first: Statement, second: Statement) -> Statement | None:
    """Which of two contradicting statements an answer withdraws. None unless that is beyond doubt."""
    if choice := _CHOICE.fullmatch(answer):
        return second if bool(choice["first"]) != bool(choice["drop"]) else first
    said = _words(re.sub(r"(?i)^(?:keep|use) ", "", answer))
    repeats = [
        answer.strip(". ") == one.id or (said <= _words(one.text) and (is_negated(answer) == is_negated(one.text)))
        for one in (first, second)
    ]
    return None if not said or repeats[0] == repeats[1] else second if repeats[0] else first


def _words(text: str) -> frozenset[str]:
    return content_stems(text) | {word for word in WORD.findall(text) if word.isdigit()}
