"""The questions that need no model: the author's own open ones, and those on a vague word with no figure anywhere."""

import hashlib
import re
from collections.abc import Iterator

from specbound.metrics.text.comparison import key_stems
from specbound.metrics.text.words import WORD, content_stems
from specbound.program.reading.marks import blanked
from specbound.program.reading.passages import Passage, shortened
from specbound.program.reading.structure import MODAL
from specbound.program.requirements.assembly import items_by_statement
from specbound.program.requirements.qualities import QUALITIES, measure, phrase_pattern, vague_words
from specbound.signatures.extraction import Extraction, Question
from specbound.signatures.items import Item

# With more items than this there is enough to design from, whatever one vague word leaves open.
_DETAILED_REQUEST = 40
_MARKED_OPEN = re.compile(r"(?i)\[NEEDS CLARIFICATION:? ?(?P<question>[^\]]*)\]")
_OPEN_QUESTIONS = re.compile(r"(?i)question|open (?:issue|point)")
_LONGEST_NAMING = 6  # Words.
_LONGEST_SUBJECT = 4  # Words.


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


def find_gaps(passages: list[Passage], items: list[Item], *, is_settled: bool = True) -> Extraction:
    """Gives the questions, a finding for each vague word, and what is assumed of a mere product name."""
    wanted = [item for item in items if item.kind != "non_goal"]
    by_statement, gaps = items_by_statement(wanted), Extraction()
    # An answer belongs to its own question, so it settles no other.
    content = [passage for passage in passages if passage.role in ("content", "reply") and not passage.foreign]
    measured = {one: _measured(one) for one in content if one.id in by_statement}
    given = [(names, key_stems(one.text)) for one, names in measured.items() if names and is_settled]
    for passage in content:
        kinds = {item.kind for item in by_statement.get(passage.id, []) if not item.by_hand}
        gaps.questions += _left_open(passage, bool(kinds))
        is_quality = "non_functional" in kinds
        for vague in _vague_in(passage, measured[passage], is_quality) if kinds else ():
            quality, words = QUALITIES["vague"][vague.lastgroup], " ".join(vague[0].split())
            finding = passage.finding("vague", f"No test could decide {words!r}.", quality["ask"])
            finding.start, finding.end = passage.start + vague.start(), passage.start + vague.end()
            gaps.findings.append(finding)
            # In a feature, "quick" names a thing, as in "a quick summary", unless it ends the sentence.
            if is_quality or not (vague.lastgroup == "load" or passage.typed[vague.end() :].strip(" .!")):
                figures = [stems for names, stems in given if not names.isdisjoint(quality["given_by"])]
                blocks = not figures and not (is_settled and len(items) > _DETAILED_REQUEST)
                gaps.questions += _about(passage, vague.lastgroup or "", words, figures, blocks)
    if len(content) == len(wanted) == 1 and _only_names_it(content[0].text):
        gaps.assumptions += QUALITIES["minimal"]["assumptions"]
        gaps.questions += list(_basics(wanted[0]))[: max(0, 2 - len(gaps.questions))]
    return gaps


def _measured(passage: Passage) -> set[str]:
    """The metric and the units that it puts a figure on."""
    found = measure(passage)
    return {found[0], found[1].unit, *(one.unit for one in passage.quantities)} if found else set()


def _left_open(passage: Passage, is_requirement: bool) -> Iterator[Question]:
    text = shortened(passage.text, 300)
    asked = [found["question"] for found in _MARKED_OPEN.finditer(passage.text) if found["question"]]
    is_undecided = is_requirement and phrase_pattern(QUALITIES["undecided"]).search(passage.text)
    is_listed = passage.text.rstrip(")").endswith("?") and _OPEN_QUESTIONS.search(passage.heading)
    for words in asked or ([text] if is_undecided or is_listed else []):
        question = words if "?" in words else f'What has been decided here: "{words}"?'
        context = text if asked else "The request leaves this open."
        yield Question(
            id=question_id(words), question=question, context=context, statements=[passage.id], subject=words
        )


def _vague_in(passage: Passage, measured: set[str], is_quality: bool) -> Iterator[re.Match[str]]:
    """The vague phrases that the statement's own figures do not pin down."""
    for vague in vague_words(passage.typed, unmeasured_quality=is_quality and not measured):
        is_its_target = is_quality and measured and "capacity" not in measured and vague.lastgroup != "load"
        if measured.isdisjoint(QUALITIES["vague"][vague.lastgroup]["given_by"]) and not is_its_target:
            yield vague


def _about(passage: Passage, name: str, words: str, figures: list[frozenset[str]], blocks: bool) -> Iterator[Question]:
    """The question on vague `words`, unless one of the statements with `figures` is on the same subject."""
    quality, general = QUALITIES["vague"][name], content_stems(QUALITIES["general"])
    rest = blanked(passage.text, (vague.span() for vague in vague_words(passage.text, unmeasured_quality=True)))
    # "It must be fast" has no subject: it is about the whole product.
    subject = [word for word in WORD.findall(rest.lower()) if key_stems(word) - general]
    stems = content_stems(" ".join(subject))
    if any(len(stems & others) >= min(len(stems) / 2, 2) for others in figures):
        return
    quoted = shortened(passage.text, 200).rstrip(".")
    where = f' in "{quoted}"' if subject else ""
    yield Question(
        id=question_id(name, *sorted(stems)),
        question=f'The request says "{words}"{where}. {quality["ask"]}',
        context=shortened(passage.text, 300),
        severity="blocking" if blocks else "optional",
        default=f'"{quoted}" stands, and the design proposes {quality["proposes"]}',
        statements=[passage.id],
        subject=f"{quality['topic']} ({' '.join(subject[:_LONGEST_SUBJECT])})" if subject else quality["topic"],
        kind="non_functional",
        needs_figure=True,
    )


def _only_names_it(text: str) -> bool:
    return len(text.split()) <= _LONGEST_NAMING and not MODAL.search(text) and not re.search(r"\d", text)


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
