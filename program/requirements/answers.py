"""Answers become part of the source, so that what rests on them is as traceable as the rest."""

import re
from dataclasses import dataclass, field

from specbound.metrics.text.sentences import sentence_spans
from specbound.metrics.text.words import WORD, content_stems, is_negated
from specbound.program.requirements.ledger import Passage
from specbound.program.requirements.questions import Doubts, nothing_asked
from specbound.program.requirements.segmenting import passage_at
from specbound.program.requirements.vocabulary import HAS_MODAL, entries, rules
from specbound.signatures.requirements import Answer

_YES = re.compile(r"(?i)(?:yes|yep|y|correct|right|sure|confirmed|ok|true)(?: please)?[.!]?")
_NO = re.compile(r"(?i)(?:no|nope|n|false)(?: thanks)?[.!]?")
_PROPOSAL = re.compile(r'(?P<asks>Is this right|Is this wanted|Should this be left out): "(?P<text>.+)"\?')
_CHOICE = re.compile(
    r"(?i)(?:(?P<drop>drop|remove|delete|ignore|withdraw|not) )?(?:keep |use )?(?:only )?"
    r"(?:the |option |number |statement )?\(?(?:(?P<first>1|first|former)|2|second|latter)\)?"
    r"(?: one| statement| option)?(?: holds| stands| is right| is correct| wins)?[.!]?"
)
CHOICE_OPENING = "Which holds"


@dataclass
class Answered:
    source: str
    passages: list[Passage] = field(default_factory=list)
    records: list[Answer] = field(default_factory=list)


def declines(answer: str) -> bool:
    """Whether an answer such as "don't know" leaves the choice to the question's default."""
    return answer.lower().replace("’", "'").removeprefix("i ").rstrip(".!") in entries(rules("qualities")["no_answer"])


def with_answers(text: str, answers: dict[str, str], asked: dict[str, str], doubts: Doubts) -> Answered:
    """The text followed by the answers, and their passages. `asked` holds the questions' wording, where it is known."""
    answered = Answered(text + "\n\nAnswers\n" * bool(answers))
    for id_, answer in answers.items():
        question = asked.get(id_, "")
        proposal = _PROPOSAL.fullmatch(question)
        confirmed = proposal if proposal and _YES.fullmatch(answer) else None
        answered.records.append(Answer(id=id_, question=question, answer=answer))
        answered.source += f"\n{id_}: " + f"{answer.rstrip('.!')}: " * bool(confirmed)
        words = confirmed["text"] if confirmed else answer
        topic, kind = doubts.topics.get(id_, ("" if id_ == nothing_asked().id else question, None))
        is_choice = question.startswith(CHOICE_OPENING) or (not topic and _CHOICE.fullmatch(answer))
        for start, end in sentence_spans(words):
            offset, said = len(answered.source), words[start:end]
            passage = passage_at(answered.source + words, offset + start, offset + end, said)
            passage.role, passage.statement.heading = "answer", f"Answer to: {question or id_}"
            if confirmed:
                passage.kind = "non_goal" if confirmed["asks"].startswith("Should") else None
            elif declines(answer) or is_choice or (proposal and _NO.fullmatch(answer)):
                passage.kind = "background"
            elif not start:
                passage.kind = kind
                passage.text = said if _is_sentence(said) or not topic else f"{topic}{':' * (topic[-1] != '?')} {said}"
            answered.passages.append(passage)
        answered.source += words
    return answered


def loser(answer: str, first: Passage, second: Passage) -> Passage | None:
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


def _is_sentence(text: str) -> bool:
    return (
        len(text.split()) >= 4
        and bool(HAS_MODAL.search(text) or re.search(r"\b(?:is|are)\b", text))
        and not re.match(r"(?i)(?:yes|no|it|they)\b", text)
    )
