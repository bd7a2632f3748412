"""Answers become part of the source, so that what rests on them is as traceable as the rest."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from specbound.metrics.meaning.entailment import relate
from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.sentences import sentence_spans
from specbound.metrics.text.words import WORD, content_stems, is_negated
from specbound.program.reading.findings import shortened, warning
from specbound.program.reading.passages import Passage, passage_at
from specbound.program.reading.vocabulary import HAS_MODAL, entries, phrase_pattern
from specbound.program.requirements.qualities import QUALITIES
from specbound.signatures.extraction import Question
from specbound.signatures.items import Statement
from specbound.signatures.report import Finding
from specbound.signatures.requirements import ANSWERS_HEADING, REPLY, Answer

_LONGEST_DEFERRAL, _PUTS_IT_OFF = 6, 0.5  # In words, and as the entailment model's chance.
_YES = re.compile(r"(?i)(?:yes|yep|y|correct|right|sure|confirmed|ok|true)(?: please)?[.!]?")
_NO = re.compile(r"(?i)(?:no|nope|n|false)(?: thanks)?[.!]?")
_LETTER = re.compile(r"(?:option )?\(?([a-e])[).]?")
_BOTH = re.compile(r"(?i)(?:keep )?both\b")
_CHOICE = re.compile(
    r"(?i)(?:(?P<drop>drop|remove|delete|ignore|withdraw|not) )?(?:keep |use )?(?:only )?"
    r"(?:the |option |number |statement )?\(?(?:(?P<first>1|first|former)|2|second|latter)\)?"
    r"(?: one| statement| option)?(?: holds| stands| is right| is correct| wins)?[.!]?"
)


@dataclass
class Answered:
    """`source` is the text followed by the answers that count. `findings` name those that do not."""

    source: str
    passages: list[Passage] = field(default_factory=list)
    records: list[Answer] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)


def leaves_it_to_us(answer: str) -> bool:
    """Whether an answer such as "you decide" leaves the choice to the question's default."""
    said = answer.lower().replace("’", "'").removeprefix("i ").rstrip(".!")
    return said in entries(QUALITIES["leaves_it_to_us"])


def with_answers(text: str, answers: Mapping[str, str], questions: Mapping[str, Question], is_read: bool) -> Answered:
    """Read each answer against its question. With none known, as for a choice, only a whole sentence gives an item.

    `is_read` is set when a strong model will read them, and say which answers put their question off.
    """
    answered = Answered(text)
    for id_, answer in answers.items():
        question = questions.get(id_)
        if question and not leaves_it_to_us(answer) and not _answers(question, answer, is_read):
            message = f'"{shortened(answer)}" does not answer {id_}, which stays open.'
            hint = "Give a figure." if question.needs_figure else "Answer it once it is decided."
            answered.findings.append(warning("unclear-answer", message, hint))
            continue
        words = _spelled_out(question, answer) if question else answer
        if not answered.records:
            answered.source += ANSWERS_HEADING
        answered.source += f"\n{id_}: " if words == answer else f"\n{id_}: {answer.rstrip('.!')}: "
        answered.records.append(Answer(id=id_, question=question.question if question else "", answer=answer))
        offset, answered.source = len(answered.source), answered.source + words
        for start, end in sentence_spans(words):
            passage = passage_at(answered.source, offset + start, offset + end)
            if id_.startswith(REPLY):
                passage.role, passage.statement.heading = "reply", "The author's reply to the questions"
            else:
                passage.role, passage.statement.heading = (
                    "answer",
                    answer_heading(question.question if question else id_),
                )
                passage = _as_requirement(passage, question, answer, is_first=not start)
            answered.passages.append(passage)
    return answered


def answer_heading(question: str) -> str:
    return f"Answer to: {question}"


def _spelled_out(question: Question, answer: str) -> str:
    """The words that a "yes" or an option's letter stands for."""
    if question.proposal and _YES.fullmatch(answer):
        return question.proposal
    letter = _LETTER.fullmatch(answer.lower())
    place = ord(letter[1]) - ord("a") if letter else len(question.options)
    return question.options[place] if place < len(question.options) else answer


def _answers(question: Question, answer: str, is_read: bool) -> bool:
    if _spelled_out(question, answer) != answer:
        return True
    if _YES.fullmatch(answer) or _NO.fullmatch(answer):
        return not question.needs_figure
    if answer.endswith("?") or phrase_pattern(QUALITIES["undecided"]).match(answer):
        return False
    has_figure = bool(read_quantities(answer)) or any(map(str.isdigit, answer))
    if (question.needs_figure and not has_figure) or not WORD.search(answer):
        return False
    if is_read or len(answer.split()) > _LONGEST_DEFERRAL:
        return True
    return all(one.entails < _PUTS_IT_OFF for one in relate((answer, off) for off in QUALITIES["puts_it_off"]))


def _as_requirement(passage: Passage, question: Question | None, answer: str, is_first: bool) -> Passage:
    said = passage.text
    if question is None:
        return passage if _stands_alone(said) else replace(passage, kind="background")
    is_bare = _YES.fullmatch(answer) or _NO.fullmatch(answer)
    if leaves_it_to_us(answer) or (question.proposal and _NO.fullmatch(answer)) or (is_bare and not question.subject):
        return replace(passage, kind="background")
    if not is_first:
        return passage
    is_confirmed = question.proposal and _YES.fullmatch(answer)
    is_option = _spelled_out(question, answer) != answer
    if is_option or _stands_alone(said) or not question.subject:
        return replace(passage, kind=question.kind if is_confirmed or not question.proposal else None)
    opening = question.subject if question.subject.endswith("?") else f"{question.subject}:"
    return replace(passage, kind=question.kind, text=f"{opening} {said}")


def _stands_alone(text: str) -> bool:
    has_verb = HAS_MODAL.search(text) or re.search(r"\b(?:is|are)\b", text)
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
