"""The questions that need no model: the author's own open ones, and those on a vague word with no figure anywhere."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from specbound.metrics.text.comparison import key_stems
from specbound.metrics.text.words import WORD, content_stems
from specbound.program.reading.findings import shortened, warning
from specbound.program.reading.passages import Passage
from specbound.program.reading.vocabulary import HAS_MODAL, phrase_pattern
from specbound.program.requirements.assembly import items_by_statement
from specbound.program.requirements.qualities import QUALITIES, Vague, measure, vague_words
from specbound.signatures.extraction import Question
from specbound.signatures.items import Item
from specbound.signatures.report import Finding

# With more items than this there is enough to design from, whatever one vague word leaves open.
_DETAILED_REQUEST = 40
_MARKED_OPEN = re.compile(r"(?i)\[NEEDS CLARIFICATION:? ?(?P<question>[^\]]*)\]")
_OPEN_QUESTIONS = re.compile(r"(?i)question|open (?:issue|point)")
_LONGEST_NAMING = 6  # Words.
_LONGEST_SUBJECT = 4  # Words.


class Gaps(NamedTuple):
    questions: list[Question]
    findings: list[Finding]
    assumptions: list[str]


def question_id(*about: str) -> str:
    """An id that depends only on what is asked, so that an answers file outlives edits elsewhere in the text."""
    words = re.findall(r"\w+", " ".join(about).lower())
    return "Q-" + hashlib.sha256(" ".join(words).encode()).hexdigest()[:6]


def nothing_asked() -> Question:
    question = "What should be built, and what must it do?"
    return Question(
        id=question_id(question), question=question, context="The text holds no request.", severity="blocking"
    )


def possible_questions(passages: list[Passage]) -> list[Question]:
    """Those that may be asked of these statements, whatever their kind."""
    items = [Item(kind="non_functional", text=one.text, statements=[one.id]) for one in passages if one.is_readable]
    return [nothing_asked(), *find_gaps(passages, items, is_settled=False).questions]


def find_gaps(passages: list[Passage], items: list[Item], *, is_settled: bool = True) -> Gaps:
    wanted = [item for item in items if item.kind != "non_goal"]
    by_statement = items_by_statement(wanted)
    # An answer belongs to its own question, so it settles no other.
    content = [passage for passage in passages if passage.role in ("content", "reply") and not passage.foreign]
    given = _given([passage for passage in content if is_settled and passage.id in by_statement])
    gaps, is_detailed = Gaps([], [], []), is_settled and len(items) > _DETAILED_REQUEST
    for passage in content:
        own = [item for item in by_statement.get(passage.id, []) if not item.by_hand]
        gaps.questions.extend(_left_open(passage, bool(own)))
        is_quality = any(item.kind == "non_functional" for item in own)
        if own:
            for vague in _vague_in(passage, is_quality):
                gaps.findings.append(_vague_finding(passage, vague))
                gaps.questions.extend(_about(passage, vague, is_quality, given, is_detailed))
    if len(content) == len(wanted) == 1 and _only_names_it(content[0].text):
        gaps.assumptions.extend(QUALITIES["minimal"]["assumptions"])
        gaps.questions.extend(list(_basics(wanted[0]))[: max(0, 2 - len(gaps.questions))])
    return gaps


def _given(passages: list[Passage]) -> dict[str, list[frozenset[str]]]:
    """For each metric and each unit, the words of the statements that put a figure on it."""
    given = defaultdict(list)
    for passage in passages:
        quantities = [passage.target] if passage.target else passage.statement.quantities
        if found := measure(passage.text, quantities):
            for name in {found.metric, *(one.unit for one in quantities)}:
                given[name].append(key_stems(passage.text))
    return given


def _left_open(passage: Passage, is_requirement: bool) -> Iterator[Question]:
    text = shortened(passage.text, 300)
    asked = [found["question"] for found in _MARKED_OPEN.finditer(passage.text) if found["question"]]
    is_undecided = is_requirement and phrase_pattern(QUALITIES["undecided"]).search(passage.text)
    is_listed = passage.text.rstrip(")").endswith("?") and _OPEN_QUESTIONS.search(passage.statement.heading)
    for words in asked or ([text] if is_undecided or is_listed else []):
        question = words if "?" in words else f'What has been decided here: "{words}"?'
        context = text if asked else "The request leaves this open."
        yield Question(
            id=question_id(words), question=question, context=context, statements=[passage.id], subject=words
        )


def _vague_in(passage: Passage, is_quality: bool) -> Iterator[Vague]:
    """The vague phrases that the statement's own figures do not pin down."""
    quantities = [passage.target] if passage.target else passage.statement.quantities
    found = measure(passage.text, quantities)
    for vague in vague_words(passage.statement.text, unmeasured_quality=is_quality and not found):
        quality = QUALITIES["vague"][vague.quality]
        names = {found.metric, *(one.unit for one in quantities)} if found else set()
        is_its_target = is_quality and found and found.metric != "capacity" and vague.quality != "load"
        if names.isdisjoint(quality["given_by"]) and not is_its_target:
            yield vague


def _vague_finding(passage: Passage, vague: Vague) -> Finding:
    offset, words = passage.statement.start, " ".join(passage.statement.text[vague.start : vague.end].split())
    hint = QUALITIES["vague"][vague.quality]["ask"]
    return warning("vague", f"No test could decide {words!r}.", hint, (offset + vague.start, offset + vague.end))


def _subject(text: str) -> list[str]:
    """The words that say what a vague phrase is about. "It must be fast" has none: it is about the whole product."""
    for vague in reversed(list(vague_words(text, unmeasured_quality=True))):
        text = f"{text[: vague.start]} {text[vague.end :]}"
    general = content_stems(QUALITIES["general"])
    return [word for word in WORD.findall(text.lower()) if key_stems(word) - general]


def _about(
    passage: Passage, vague: Vague, is_quality: bool, given: dict[str, list[frozenset[str]]], is_detailed: bool
) -> Iterator[Question]:
    quality, text = QUALITIES["vague"][vague.quality], passage.statement.text
    # In a feature, "quick" names a thing, as in "a quick summary", unless it ends the sentence.
    if not is_quality and (vague.quality == "load" or text[vague.end :].strip(" .!")):
        return
    subject = _subject(passage.text)
    stems = content_stems(" ".join(subject))
    figures = [words for name in quality["given_by"] for words in given.get(name, ())]
    if any(len(stems & words) >= min(len(stems) / 2, 2) for words in figures):
        return
    words, about = " ".join(text[vague.start : vague.end].split()), " ".join(subject[:_LONGEST_SUBJECT])
    quoted = shortened(passage.text, 200).rstrip(".")
    where = f' in "{quoted}"' if subject else ""
    yield Question(
        id=question_id(vague.quality, *sorted(stems)),
        question=f'The request says "{words}"{where}. {quality["ask"]}',
        context=shortened(passage.text, 300),
        severity="blocking" if not is_detailed and not figures else "optional",
        default=f'"{quoted}" stands, and the design proposes {quality["proposes"]}',
        statements=[passage.id],
        subject=f"{quality['topic']} ({about})" if about else quality["topic"],
        kind="non_functional",
        needs_figure=True,
    )


def _only_names_it(text: str) -> bool:
    return len(text.split()) <= _LONGEST_NAMING and not HAS_MODAL.search(text) and not re.search(r"\d", text)


def _basics(item: Item) -> Iterator[Question]:
    for asked in QUALITIES["minimal"]["questions"]:
        if not ("unless" in asked and phrase_pattern(asked["unless"]).search(item.text)):
            yield Question(
                id=question_id(asked["topic"]),
                question=asked["ask"],
                context=item.text,
                default=asked["default"],
                statements=item.statements,
                subject=asked["topic"],
                kind=asked["kind"],
            )
