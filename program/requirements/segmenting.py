"""Cuts a text into statements, and reads what layout says of each: heading, id, priority and language."""

import re
from collections import Counter
from dataclasses import dataclass, field

from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.sentences import sentence_spans
from specbound.program.requirements.layout import LABEL, Block, is_front_matter, read_layout, section_name
from specbound.program.requirements.ledger import Passage
from specbound.program.requirements.vocabulary import HAS_MODAL, either, entries, grammar, rules
from specbound.signatures.requirements import Priority, Statement
from specbound.signatures.source import Source, as_source

_PRIORITIES: dict[str, Priority] = {
    label: priority for priority, labels in rules("priorities")["labels"].items() for label in entries(labels)
}
_EXCLUDED = frozenset(entries(rules("priorities")["excluded"]))
_INITIALS = {"M": "must", "S": "should", "C": "could", "W": "won't"}
_TAG = either([*_PRIORITIES, *_EXCLUDED])
_LEADING_TAG = re.compile(
    rf"(?:\*\*)?(?:(?i:[\[(](?P<a>{_TAG})[\])]:?|(?P<b>{_TAG})(?: priority)?(?:\*\*)?(?::| [-–—]))"
    r"|(?P<c>[MSCW])(?::| [-–—]))(?:\*\*)? +"
)
_TRAILING_TAG = re.compile(
    rf"(?i) (?:[\[(](?:priority:? ?(?P<a>[^()\[\]]{{1,30}})|(?P<b>{_TAG})(?: priority)?)[\])]"
    rf"|(?:[-–—] )?priority: ?(?P<c>{_TAG}))\.?\Z"
)
# A PDF's numbered clauses often run together in one paragraph.
_CLAUSE_NUMBER = re.compile(r"(\d{1,2}(?:\.\d{1,2}){2,6})\.? (?=[A-Za-z])")
_USUAL_PREFIX = re.compile(r"(?i)n?fr|req|us|uc|br|sr|ac|r|[a-z]\.")
_MARKUP = re.compile(r"\*\*|(?<!\w)__|__(?!\w)|[\u00ad\u200b]|(?<![\w*])\*(?=\w)|(?<=[\w.])\*(?![\w*])")
_OPEN_LEAD_IN = re.compile(
    r"(?i)\b(?:to|not|never|can|cannot|can't|may|must|shall|should|will|won't|be)(?: [a-z]+ly)?:\Z"
)
_LONGEST_LEAD_IN = 300
_LONG_DOCUMENT = 60  # Blocks.


@dataclass
class _Place:
    """Where a block stands: under which headings, and in which list."""

    headings: list[tuple[int, str]] = field(default_factory=list)
    lead_ins: list[tuple[int, Passage]] = field(default_factory=list)
    is_long: bool = False
    title: str = ""
    list_seen: bool = False
    lapsed: bool = False

    def enter(self, block: Block) -> None:
        if block.shape in ("item", "row"):
            self.list_seen = True
            self.lead_ins = [(indent, lead) for indent, lead in self.lead_ins if indent < block.indent]
        elif block.shape == "heading":
            self.lead_ins, self.list_seen, self.lapsed = [], False, False
        elif block.shape == "prose" and self.list_seen:
            # Prose after a list is no longer one of the things that the heading or lead-in names.
            self.lead_ins, self.list_seen, self.lapsed = [], False, True

    def open_section(self, block: Block, text: str) -> None:
        level = block.level or 7
        self.headings = [*((depth, name) for depth, name in self.headings if depth < level), (level, text)]

    @property
    def in_front_matter(self) -> bool:
        """In a short text, what follows "Attendees" without a heading of its own is the request itself."""
        return self.is_long and any(is_front_matter(name) for _, name in self.headings)

    @property
    def heading(self) -> str:
        return self.lead_ins[-1][1].text if self.lead_ins else self.headings[-1][1] if self.headings else ""

    @property
    def path(self) -> list[str]:
        """The headings and lead-ins that bear on a statement, the nearest last."""
        headings = [] if self.lapsed else [name for _, name in self.headings if name != self.title]
        return [*headings, *(lead.text for _, lead in self.lead_ins)]


def segment(source: str | Source) -> list[Passage]:
    """Every statement of the text, in order and not yet numbered."""
    text = as_source(source).text
    readable, blocks = read_layout(text)
    labels = [LABEL.match(readable, block.start, block.end) for block in blocks]
    prefixes = Counter(_prefix(label) for label in labels if label)
    passages: list[Passage] = []
    place = _Place(is_long=len(blocks) > _LONG_DOCUMENT)
    row: list[Passage] = []
    for index, (block, label) in enumerate(zip(blocks, labels, strict=True)):
        place.enter(block)
        following = blocks[index + 1] if index + 1 < len(blocks) else None
        if block.shape in ("heading", "aside", "remark") or _is_table_header(readable, block, following):
            passages.append(_aside(text, readable, block, place, row, is_first=not index))
            continue
        row = _sentences(text, readable, block, label if label and _is_id(label, prefixes) else None, place)
        passages += row
        if row and following and row[-1].text.endswith(":") and len(row[-1].text) < _LONGEST_LEAD_IN:
            is_prose = block.shape == "prose"
            if is_prose or following.indent > block.indent or not (labels[index + 1] or following.number):
                outer = [] if is_prose else place.lead_ins
                place.lead_ins = [
                    *outer,
                    (block.indent if following.indent > block.indent and not is_prose else -1, row[-1]),
                ]
                place.list_seen = False
                if _only_leads(row[-1]):
                    row[-1].kind = "background"
    _mark_foreign(passages)
    return passages


def passage_at(source: str, start: int, end: int, text: str) -> Passage:
    quantities = [figure.quantity for figure in read_quantities(text)]
    return Passage(Statement(id="", start=start, end=end, text=source[start:end], quantities=quantities), text)


def _only_leads(lead: Passage) -> bool:
    return not lead.statement.quantities and not lead.statement.label and len(lead.text.split()) <= 4


def _plain(text: str) -> str:
    return " ".join(_MARKUP.sub("", re.sub(r"(?<=\w-)[ \t]*\r?\n\s*(?=[a-z])(?!and |or )", "", text)).split())


def _prefix(label: re.Match[str]) -> str:
    return re.split(r"[-_ ]?\d", label[label.lastgroup or 0])[0]


def _is_id(label: re.Match[str], prefixes: Counter[str]) -> bool:
    """ "S3: files go here" and "AES-256 Encryption" open with names. An id is one of a series, or is plainly marked."""
    is_marked = label["bracketed"] or label["tag"] or "-" in (label["marked"] or "")
    return bool(is_marked or prefixes[_prefix(label)] > 1 or _USUAL_PREFIX.fullmatch(_prefix(label)))


def _is_table_header(readable: str, block: Block, following: Block | None) -> bool:
    return block.shape == "row" and bool(following and "--" in readable[block.end : following.start])


def _aside(source: str, readable: str, block: Block, place: _Place, row: list[Passage], is_first: bool) -> Passage:
    start = block.end - len(readable[block.start : block.end].lstrip())
    passage = passage_at(source, start, block.end, _plain(readable[start : block.end]))
    passage.role, passage.kind = "heading" if block.shape == "heading" else "aside", "background"
    if block.shape == "heading":
        place.open_section(block, passage.text)
        if is_first and section_name(passage.text) not in grammar("headings"):
            place.title = passage.text
    name, _, remark = passage.text.partition(": ")
    if block.shape == "remark" and re.search(r"(?i)rationale|reason|why", name):
        for explained in row:
            explained.rationale = remark
    return passage


def _sentences(source: str, readable: str, block: Block, label: re.Match[str] | None, place: _Place) -> list[Passage]:
    start, end, tag = block.start, block.end, ""
    if label and not _LEADING_TAG.match(readable, start, end):
        start = label.end()
    else:
        label = None
    if found := _LEADING_TAG.match(readable, start, end):
        start, tag = found.end(), _INITIALS.get(found["c"]) or found["a"] or found["b"]
    if found := _TRAILING_TAG.search(readable, max(start, end - 60), end):
        end, tag = found.start(), found["a"] or found["b"] or found["c"]
    body = readable[start:end]
    name = None if label is None or label["tag"] else label[label.lastgroup or 0]
    if block.shape == "row":
        body, name, tag = _row(body)
    spans = [(0, end - start)] if block.shape == "row" else _sentence_spans(body)
    passages = []
    for index, (first, last) in enumerate(spans):
        span = (start + first if index else block.start, start + last if index + 1 < len(spans) else block.end)
        words = _plain(body if block.shape == "row" else body[first:last])
        if numbered := _CLAUSE_NUMBER.match(words):
            name, words = numbered[1], words[numbered.end() :]
        passage = passage_at(source, *span, words)
        passage.statement.label = name or block.number or None
        passage.listed, passage.continues = block.shape != "prose", index > 0
        _place(passage, place, tag, joins=not index and block.shape != "row")
        passages.append(passage)
    return passages


def _sentence_spans(body: str) -> list[tuple[int, int]]:
    # Blank lines inside a block are only where a page header was.
    body = re.sub(r"\s", " ", body)
    if ": 1. " in body:
        body = re.sub(r"(?<= \d)\.|(?<= \d\d)\.", ")", body)
    return sentence_spans(body)


def _row(row: str) -> tuple[str, str | None, str]:
    """A Markdown table row's words, its id and its priority."""
    cells = [cell.strip() for cell in row.split("|") if cell.strip()]
    has_id = len(cells) > 1 and LABEL.fullmatch(f"{cells[0]}: ")
    label = cells.pop(0) if has_id else None
    tags = [cell for cell in cells[1:] if cell.lower() in _PRIORITIES or cell.lower() in _EXCLUDED]
    words = [cell for index, cell in enumerate(cells) if cell not in tags and (index or not cell.isdigit())]
    return ": ".join(words), label, "".join(tags[:1])


def _place(passage: Passage, place: _Place, tag: str, joins: bool) -> None:
    """Apply what the headings, the lead-in and the tag say of a statement."""
    path = place.path
    names = [section_name(name) for name in path]
    marks = [tag.lower(), *(name.removesuffix(" priority") for name in reversed(names))]
    passage.statement.heading = place.heading
    passage.section = path[-1] if path else ""
    passage.priority = next((_PRIORITIES[mark] for mark in marks if mark in _PRIORITIES), None)
    if not _EXCLUDED.isdisjoint(marks) or not grammar("exclusions").isdisjoint(names[:-1]):
        passage.kind = "non_goal"
    elif not re.search(r"[^\W_]", passage.text) or (place.in_front_matter and not HAS_MODAL.search(passage.text)):
        passage.kind = "background"
    if joins and place.lead_ins and _needs_lead_in(lead := place.lead_ins[-1][1], passage.text):
        first = passage.text.split()[0]
        is_open = _OPEN_LEAD_IN.search(lead.text)
        rest = passage.text[0].lower() + passage.text[1:] if is_open and first[1:].islower() else passage.text
        passage.text = f"{lead.text.rstrip(':') if is_open else lead.text} {rest}"
        passage.lead_in = lead.statement
        passage.priority = passage.priority or lead.priority


def _needs_lead_in(lead: Passage, text: str) -> bool:
    """ "Guests cannot:" is part of each entry below it. "Must have:" is only their heading."""
    name = section_name(lead.text)
    is_heading = name in grammar("headings") or name in _PRIORITIES or name in _EXCLUDED
    is_whole = HAS_MODAL.search(" ".join(text.split()[:5])) or re.match(r"(?i)as an? ", text)
    return bool(text and HAS_MODAL.search(lead.text) and not is_heading and not is_whole)


def _mark_foreign(passages: list[Passage]) -> None:
    """A short statement has too few words to tell, so it follows the text as a whole."""
    counts = [_language_marks(passage.text) for passage in passages]
    mostly = sum(foreign for foreign, _ in counts) > sum(english for _, english in counts)
    for passage, (foreign, english) in zip(passages, counts, strict=True):
        passage.foreign = english <= foreign if mostly else foreign >= 3 and not english


def _language_marks(text: str) -> tuple[int, int]:
    words = re.findall(r"[^\W\d_]+", re.sub(r"https?:\S+|\.com\b", "", text.lower()))
    foreign = sum(word in grammar("foreign") or (max(word) > "\u024f") * max(1, len(word) // 3) for word in words)
    return foreign, sum(word in grammar("english") for word in words)
