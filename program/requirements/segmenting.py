"""Cuts a request into statements, and reads what its structure says of each: id, priority, kind and purpose."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.sentences import sentence_spans
from specbound.metrics.text.words import content_stems
from specbound.program.requirements import structure
from specbound.program.requirements.explanation import set_aside_explanation
from specbound.program.requirements.layout import OUTLINE, laid_out, line_blocks
from specbound.program.requirements.marks import blanked, on_one_line, shown, shown_with_struck, struck_spans, unmarked
from specbound.program.requirements.passages import Passage, Role
from specbound.program.requirements.structure import DEMAND, LABEL, section_meaning, tag_meaning, without_tags
from specbound.program.requirements.tables import ID, Row, as_fact, read_table
from specbound.program.requirements.vocabulary import HAS_MODAL, bare, grammar, is_verb
from specbound.signatures.report import Finding
from specbound.signatures.requirements import Statement
from specbound.signatures.source import BOLD_DEPTH, PLAIN_DEPTH, Block, Source, as_source

REQUIREMENT_HEADING = re.compile(r"(?i)requirement: *")
_SCENARIO_HEADING = re.compile(r"(?i)scenario(?: outline| \d+)?: *")
_OPEN_LEAD_IN = re.compile(
    r"(?i)\b(?:to|not|never|can|cannot|can't|may|must|shall|should|will|won't|be)(?: [a-z]+ly)?:\Z"
)
_STORY = re.compile(r"(?i)as (?:an?|the) [^,]{1,80}?,? I\b")
_TEXT_FIELD = re.compile(r"(?i)(?:description|requirement|user story|statement): ")
_CELL_BREAK = re.compile(r"(?i)<br ?/?>|</(?:p|div|li|h\d)>")
_LONGEST_LEAD_IN = 300
_LONGEST_ENTRY = 10_000


@dataclass
class _Entry:
    """What the author set apart as one thing: a section, a row, or a block with the fields under it."""

    label: str | None = None
    title: str = ""
    tags: list[str] = field(default_factory=list)
    rationale: str = ""
    target: str = ""
    is_requirement: bool = False
    main: Passage | None = None


@dataclass
class _Scope:
    """A heading, or the lead-in of a list."""

    depth: int
    passage: Passage
    entry: _Entry
    meaning: str = ""
    tested: Passage | None = None  # What the criteria under it belong to.
    is_open: bool = True  # A paragraph after its list is no longer one of the things that it names.


def segment(text: str | Source) -> list[Passage]:
    """Every statement of the text, in order and not yet numbered."""
    return _Segmenter(laid_out(as_source(text))).read()


def passage_at(source: str, start: int, end: int, text: str) -> Passage:
    quantities = [figure.quantity for figure in read_quantities(text)]
    return Passage(Statement(id="", start=start, end=end, text=source[start:end], quantities=quantities), text)


class _Segmenter:
    def __init__(self, source: Source) -> None:
        self.source, self.text = source, blanked(source.text, source.furniture)
        openings = (shown_with_struck(self.text[one.start : min(one.end, one.start + 100)]) for one in source.blocks)
        labels = filter(None, map(LABEL.match, openings))
        self.prefixes = Counter(structure.prefix_of(label[label.lastgroup or 0]) for label in labels)
        self.found: list[tuple[Passage, list[_Entry], tuple[str, ...]]] = []
        self.headings: list[_Scope] = []
        self.lead_ins: list[_Scope] = []
        self.entry: _Entry | None = None  # Fields belong to it.
        self.row: _Entry | None = None
        self.recent: list[Passage] = []  # What the next criteria may belong to.
        self.growing: Block | None = None  # The block of the last passage, while a list under it may join it.
        self.after_list = False

    def read(self) -> list[Passage]:
        blocks = self.source.blocks
        is_alone = sum(block.shape in ("paragraph", "item") for block in blocks) <= 5 and not any(
            DEMAND.search(self.text, block.start, block.end) for block in blocks if block.shape in ("paragraph", "item")
        )
        table: list[Block] = []
        for block, following in pairwise([*blocks, None]):
            if block and block.shape in ("header", "row"):
                table.append(block)
                if not following or following.shape != "row":
                    self._add_table(table, is_alone)
                    table = []
            elif block:
                self._add(block, following)
        self._close_sections(0)
        self.found.sort(key=lambda one: one[0].statement.start)
        for passage, entries, _ in self.found:
            self._finish(passage, entries)
        passages = [passage for passage, _, _ in self.found]
        _mark_foreign(passages)
        set_aside_explanation(passages, [path for _, _, path in self.found])
        return passages

    def _add(self, block: Block, following: Block | None) -> None:
        typed = self.text[block.start : block.end]
        if block.shape == "heading":
            self._open_section(block, typed)
        elif block.shape == "aside":
            self._new(block.start, block.end, shown(typed), "aside")
        elif block.shape == "field":
            self._add_field(block)
        elif not self._grew(block, typed):
            self._enter(block)
            passages = self._add_words(block, typed)
            if passages and following and passages[-1].text.endswith(":") and len(passages[-1].text) < _LONGEST_LEAD_IN:
                self._open_list(passages[-1], block, following)

    def _new(self, start: int, end: int, text: str, role: Role = "content") -> Passage:
        scopes = [*self.headings, *self.lead_ins]
        statement = Statement(id="", start=start, end=end, text="", heading=scopes[-1].passage.text if scopes else "")
        passage = Passage(statement, text, role, kind=None if role == "content" else "background")
        entries = [*filter(None, [self.entry]), *(scope.entry for scope in reversed(scopes) if scope.is_open)]
        self.found.append((passage, entries, tuple(scope.passage.text for scope in self.headings[-5:])))
        self.growing = None
        return passage

    def _open_section(self, block: Block, typed: str) -> None:
        title = shown_with_struck(typed).removeprefix(block.number).lstrip(". ")
        if not re.search(r"\w", title):
            return
        name, tags = without_tags(title)
        meaning = "criteria" if _SCENARIO_HEADING.match(name) else section_meaning(name or title)
        tested = self._tested(is_adjacent=block.depth >= BOLD_DEPTH) if meaning == "criteria" else None
        self._close_sections(block.depth)
        entry = _Entry(tags=[*tags, tag_meaning(title)] if meaning != "background" else [])
        if not shown(typed):
            meaning = "withdrawn"
        named = REQUIREMENT_HEADING.match(name)
        entry.label, entry.title = self._label(name[named.end() :] if named else name)
        if not (named or (entry.label and (structure.is_usual_id(entry.label) or "-" in entry.label))):
            entry.label, entry.title = None, name
        entry.label, entry.is_requirement = entry.label or block.label, bool(named or entry.label)
        self.lead_ins, self.after_list, self.entry = [], False, entry
        self.recent = [] if meaning != "criteria" else self.recent
        passage = self._new(block.start, block.end, title, "heading")
        self.headings.append(_Scope(block.depth, passage, entry, meaning, tested))

    def _close_sections(self, depth: int) -> None:
        """A heading with an id and nothing under it is the requirement itself."""
        while self.headings and self.headings[-1].depth >= depth:
            scope = self.headings.pop()
            if scope.entry.is_requirement and not scope.entry.main:
                scope.passage.role, scope.passage.kind, scope.passage.text = "content", None, scope.entry.title
                self._make_main(scope.passage, scope.entry)
                self._place(scope.passage, None)

    def _open_list(self, lead: Passage, block: Block, following: Block) -> None:
        is_nested = following.depth > block.depth
        is_sibling = (
            block.shape == "item" and not is_nested and (following.number or LABEL.match(self._opening(following)))
        )
        if is_sibling or (lead.whole and following.shape != "header"):
            return
        meaning = section_meaning(lead.text)
        if meaning == "criteria" and self.recent and self.recent[-1] is lead:
            self.recent.pop()
        tested = self._tested(is_adjacent=True) if meaning == "criteria" else None
        depth = block.depth if is_nested and block.shape == "item" else -1
        outer = self.lead_ins if block.shape == "item" else []
        self.lead_ins = [*outer, _Scope(depth, lead, _Entry(tags=[tag_meaning(lead.text)]), meaning, tested)]
        self.after_list = False
        if not lead.statement.label and len(lead.text.split()) <= 4 and not re.search(r"\d", lead.text):
            lead.role, lead.kind = "heading", "background"

    def _enter(self, block: Block) -> None:
        if block.shape != "paragraph":
            self.after_list = True
            self.lead_ins = [scope for scope in self.lead_ins if scope.depth < block.depth]
        elif self.after_list and not block.depth:
            self.lead_ins, self.after_list = [], False
            for scope in self.headings:
                scope.is_open = scope.entry.is_requirement

    def _tested(self, is_adjacent: bool) -> Passage | None:
        """The one requirement or story that criteria follow. After several, they are requirements in their own right."""
        owners = [one for one in self.recent if one.whole or _STORY.match(one.text)]
        if owners and (len(owners) == 1 or is_adjacent):
            return owners[-1]
        scopes = (scope for scope in reversed(self.headings) if scope.entry.is_requirement and not scope.entry.main)
        return next((scope.passage for scope in scopes), None)

    def _opening(self, block: Block) -> str:
        return shown_with_struck(self.text[block.start : min(block.end, block.start + 100)])

    def _label(self, text: str) -> tuple[str | None, str]:
        """ "S3: files go here" and "AES-256 Encryption" open with names. An id is one of a series, or plainly marked."""
        if not (found := LABEL.match(text)) or tag_meaning(label := found[found.lastgroup or 0]):
            return None, text
        is_marked = found["bracketed"] or found["tag"] or "-" in (found["marked"] or "")
        if is_marked or self.prefixes[structure.prefix_of(label)] > 1 or structure.is_usual_id(label):
            return None if found["tag"] else label, text[found.end() :]
        return None, text

    def _add_field(self, block: Block) -> None:
        [cell] = block.cells
        role, value = structure.column_role(cell.name), shown(self.text[cell.start : block.end])
        passage = self._new(block.start, block.end, shown(self.text[block.start : block.end]), "aside")
        owner = self.entry.main if self.entry and self.entry.main else next(reversed(self.recent), None)
        if role == "criteria":
            passage.text, passage.role = value, "criterion" if owner else "content"
            passage.kind, passage.criterion_of = ("background", owner.statement) if owner else (None, None)
        elif self.entry:
            _set(self.entry, role, value, is_section=any(scope.entry is self.entry for scope in self.headings))

    def _add_table(self, table: list[Block], is_alone: bool) -> None:
        self._enter(table[0])
        if names := as_fact(
            Row(0, 0, [("", one.model_copy(update={"name": ""})) for one in table[0].cells]), self.text
        ):
            header = self._new(table[0].start, table[0].end, names, "aside")
        for row in read_table(table, self.text, is_alone):
            if row.start == table[0].start and names:
                self.found.remove(next(one for one in reversed(self.found) if one[0] is header))
            self.entry = self.row = _Entry()
            if {"text", "title"}.isdisjoint(role for role, _ in row.cells):
                self._add_fact(row, table[0])
            else:
                self._add_row(row, self.entry, table[0])
        self.entry = self.row = None

    def _add_fact(self, row: Row, table: Block) -> None:
        words = as_fact(row, self.text)
        passage = self._new(row.start, row.end, words or shown_with_struck(self.text[row.start : row.end]))
        passage.listed, passage.whole, passage.withdrawn = True, row.is_rule, not words
        self._place(passage, table)
        if any(role for role, _ in row.cells) and not DEMAND.search(words):
            passage.kind = "background"
        if words:
            self._note_struck([passage], row.start, row.end)

    def _add_row(self, row: Row, entry: _Entry, table: Block) -> None:
        order = ["text", "title", "more", "criteria", "other"]
        worded = sorted((one for one in row.cells if one[0] in order), key=lambda one: order.index(one[0]))
        for role, cell in row.cells:
            typed = self.text[cell.start : cell.end]
            _set(entry, role, shown_with_struck(typed) if role == "id" else shown(typed))
        entry.is_requirement, entry.title = True, entry.title if worded[0][0] == "text" else ""
        lead_ins, self.recent = self.lead_ins, []
        for role, cell in worded:
            typed = self.text[cell.start : cell.end]
            if role == "other" and DEMAND.search(typed):
                self._new(cell.start, cell.end, shown(typed)).kind = "background"
            elif role != "other" and (role != "title" or not entry.main):
                self._add_cell(
                    line_blocks(_CELL_BREAK.sub(lambda found: "\n".rjust(len(found[0])), typed), cell.start),
                    role,
                    table,
                )
                self.lead_ins, self.entry = lead_ins, entry

    def _add_cell(self, blocks: list[Block], role: str, table: Block) -> None:
        are_criteria = role == "criteria"
        for block, following in pairwise([*blocks, None]):
            if not block:
                continue
            words = shown(self.text[block.start : block.end]).lstrip("# ")
            is_heading = section_meaning(words) == "criteria" or self.text.startswith(("# ", "##"), block.start)
            if following and (is_heading or (block.shape == "heading" and structure.column_role(words))):
                are_criteria, block.shape = role == "criteria" or section_meaning(words) == "criteria", "aside"
            elif block.shape in ("heading", "aside") or (block.shape == "field" and len(blocks) == 1):
                block.shape, block.depth = "paragraph", 0
            block.purpose = "criterion" if are_criteria else table.purpose
            self._add(block, following)

    def _grew(self, block: Block, typed: str) -> bool:
        """Joins a block to the passage before it, if it is a part of that and nothing in its own right."""
        if not (parent := self.growing) or block.shape == "scenario" or block.purpose not in (None, parent.purpose):
            return False
        last, words = self.found[-1][0], shown(typed)
        if block.label or self._label(words)[0] or "." in block.number or section_meaning(words) or not words:
            return False
        is_nested = block.depth > parent.depth and parent.shape != "paragraph"
        is_listed = block.shape == "item" and last.text != (lead := last.text.partition(": ")[0].rstrip(":")) and lead
        is_sibling = (
            parent.shape == "item"
            and block.depth <= parent.depth
            and bool(block.number) == bool(parent.number)
            and self.text[parent.start - 2 : parent.start] == self.text[block.start - 2 : block.start]
        )
        in_body = bool(self.headings) and bool(REQUIREMENT_HEADING.match(self.headings[-1].passage.text))
        if last.whole or last.role == "criterion":
            is_part = is_nested or (in_body and last.whole) or (is_listed and not is_sibling and self._leads(parent))
        else:
            is_phrase = len(words.split()) <= 5 and not (HAS_MODAL.search(words) or re.search(r"\d", words))
            is_part = is_nested and is_phrase and not is_verb(bare(words.split()[0])) and not self._leads(parent)
        if not is_part or len(last.text) > _LONGEST_ENTRY:
            return False
        is_first = last.statement.end == parent.end
        last.text += f"{' ' if last.text[-1] in '.,:;' else ': ' if is_first else '; '}{words}"
        last.statement.end = block.end
        self._note_struck([last], block.start, block.end)
        return True

    def _leads(self, block: Block) -> bool:
        return shown(self.text[block.start : block.end]).endswith(":")

    def _add_words(self, block: Block, typed: str) -> list[Passage]:
        struck = struck_spans(typed)
        visible = blanked(typed, struck)
        plain = unmarked(visible)
        label, words = self._label(on_one_line(plain))
        words, tags = without_tags(words)
        if struck and (not re.search(r"\w", words) or (not struck[0][0] and _is_remark(words))):
            label, words = self._label(shown_with_struck(typed))
            tags = ["aside" if typed.startswith("<!--") and not DEMAND.search(words) else "withdrawn"]
        elif label and tag_meaning(words) == "withdrawn":
            tags = ["withdrawn"]
        if not re.search(r"[^\W_]", words) or "aside" in tags:
            return [self._new(block.start, block.end, words, "aside")][1:]
        label = label or block.label
        outer = self.row or next((one.entry for one in reversed(self.headings) if one.entry.is_requirement), None)
        tested = self._criterion_of(block, label, outer)
        is_criterion = bool(tested) or block.purpose == "criterion"
        is_main = bool(
            outer
            and not outer.main
            and not is_criterion
            and (self.row or not label)
            and block.purpose != "background"
            and "withdrawn" not in tags[: not self.row and not label]
        )
        if is_criterion:
            passage = self._new(block.start, block.end, self._with_scenario_name(block, words), "criterion")
            passage.criterion_of, passage.statement.label = tested.statement if tested else None, label
            passage.withdrawn = "withdrawn" in tags or self._meanings().count("withdrawn") > 0
            self.growing = block
            self._note_struck([passage] * ("withdrawn" not in tags), block.start, block.end)
            return []
        self.entry = entry = outer if outer and is_main else _Entry()
        entry.label, entry.tags = entry.label or label, [*tags, *entry.tags]
        if outer and not is_main:
            outer.main = outer.main or (self.headings[-1].passage if label and not self.row else None)
            entry.tags += outer.tags
        is_one = is_main or label or block.shape == "scenario" or "withdrawn" in tags
        if is_one:
            passages = [
                self._new(
                    block.start, block.end, _TEXT_FIELD.sub("", words, count=1) if _TEXT_FIELD.match(words) else words
                )
            ]
            self._make_main(passages[0], entry)
        else:
            passages = self._sentences(block, visible, plain)
        for passage in passages:
            passage.listed, passage.speaker = block.shape != "paragraph" or bool(self.row), block.speaker
            self._place(passage, block)
        self.recent += [passage for passage in passages if passage.is_readable]
        self.growing = block if passages and "withdrawn" not in tags else None
        self._note_struck(passages * ("withdrawn" not in tags), block.start, block.end)
        if outer and not label:
            self.entry = outer
        return passages

    def _meanings(self) -> list[str]:
        """What the scopes mean. Only a marked heading over background reaches past its list."""
        return [
            scope.meaning
            for scope in [*self.headings, *self.lead_ins]
            if scope.is_open
            or (scope.depth < PLAIN_DEPTH and scope.meaning in ("background", "description", "withdrawn"))
        ]

    def _criterion_of(self, block: Block, label: str | None, outer: _Entry | None) -> Passage | None:
        if block.purpose in ("requirement", "background") or (label and structure.prefix_of(label).upper() != "AC"):
            return None
        scopes = (scope for scope in reversed([*self.headings, *self.lead_ins]) if scope.is_open)
        if tested := next((scope.tested for scope in scopes if scope.tested), None):
            return tested
        if block.shape == "scenario" or block.purpose == "criterion" or label:
            owners = [one for one in self.recent if one.whole or _STORY.match(one.text)] or self.recent
            is_adjacent = bool(self.found) and self.found[-1][0].role != "heading"
            return (outer and outer.main) or (owners[-1] if len(owners) == 1 or (owners and is_adjacent) else None)
        return None

    def _with_scenario_name(self, block: Block, words: str) -> str:
        heading = self.headings[-1].passage.text if self.headings else ""
        named = _SCENARIO_HEADING.match(heading)
        return f"{heading[named.end() :]}: {words}" if named and heading[named.end() :] else words

    def _make_main(self, passage: Passage, entry: _Entry) -> None:
        entry.main = passage
        if _adds_to(entry.title, passage.text) and passage.text != entry.title:
            passage.text = f"{entry.title.rstrip('.:')}: {passage.text}"
        passage.whole = (bool(entry.label) or not self.row) and not passage.text.endswith("?")

    def _sentences(self, block: Block, visible: str, plain: str) -> list[Passage]:
        # Blank lines inside a block are only where a page header was, and "1." after a colon ends no sentence.
        flat = re.sub(r"\s", " ", visible)
        spans = sentence_spans(re.sub(r"(?<= \d)\.|(?<= \d\d)\.", ")", flat) if ": 1. " in flat else flat)
        passages: list[Passage] = []
        number = block.number if "." in block.number else None
        for first, last in spans:
            words = on_one_line(plain[first:last])
            words = (
                without_tags(words if passages else self._label(words)[1])[0]
                if not passages or last == spans[-1][1]
                else words
            )
            # A PDF's numbered clauses often run together in one paragraph.
            if (clause := OUTLINE.match(words)) and clause[0].count(".") > 1:
                number, words = clause[0].rstrip(". "), words[clause.end() :]
            if words:
                passages.append(self._new(block.start + first if passages else block.start, block.start + last, words))
                passages[-1].statement.label, passages[-1].continues = number, len(passages) > 1
        if passages:
            passages[-1].statement.end = block.end
        return passages

    def _place(self, passage: Passage, block: Block | None) -> None:
        """Apply what the headings and the lead-in say of a statement."""
        meanings, purpose = self._meanings(), block.purpose if block else None
        scopes = [scope for scope in [*self.headings, *self.lead_ins] if scope.is_open]
        is_title = bool(scopes) and scopes[-1].passage is self.found[0][0] and scopes[-1].passage.role == "heading"
        if scopes and (not is_title or structure.section_name(scopes[-1].passage.text) in grammar("headings")):
            passage.section = scopes[-1].passage.text
        passage.withdrawn = passage.withdrawn or "withdrawn" in meanings
        is_note = block is not None and self.text.startswith("[^", block.start)
        is_described = ("description" in meanings or is_note) and not DEMAND.search(passage.text)
        is_musing = passage.text.endswith("?") and bool(re.search(r"(?i)edge case|question", passage.statement.heading))
        is_numbered = passage.whole and bool(
            self.entry and self.entry.label and structure.is_usual_id(self.entry.label)
        )
        if purpose == "assumption" or (
            meanings[-1:] == ["assumption"] and not is_numbered and not passage.text.endswith(":")
        ):
            passage.role, passage.kind, passage.whole = "assumption", "background", False
        elif purpose == "background" or (
            not purpose and not is_numbered and ("background" in meanings or is_described or is_musing)
        ):
            passage.kind, passage.whole = "background", False
        elif passage.whole or "non_goal" in meanings[:-1]:
            passage.kind = structure.kind_among(meanings)
        if (
            self.lead_ins
            and not passage.continues
            and not self.row
            and _needs_lead_in(lead := self.lead_ins[-1].passage, passage.text)
        ):
            is_open, first = _OPEN_LEAD_IN.search(lead.text), passage.text.split()[0]
            rest = passage.text[0].lower() + passage.text[1:] if is_open and first[1:].islower() else passage.text
            passage.text, passage.lead_in = f"{lead.text.rstrip(':') if is_open else lead.text} {rest}", lead.statement
        if block and block.shape == "paragraph" and self.headings and self.headings[-1].depth == PLAIN_DEPTH:
            # With nothing to mark where its section ends, a list of attendees must not swallow the request.
            self.after_list = self.after_list or (
                self.headings[-1].meaning in ("background", "description") and len(self.source.blocks) < 60
            )

    def _note_struck(self, passages: list[Passage], start: int, end: int) -> None:
        for first, last in struck_spans(self.text[start:end]) if passages else ():
            owner = next((one for one in passages if one.statement.end > start + first), passages[-1])
            message = "These words are struck out or hidden, and were not read."
            owner.findings.append(_finding("struck-text", message, start + first, start + last))

    def _finish(self, passage: Passage, entries: list[_Entry]) -> None:
        """Apply the fields of its entry, which may stand before or after it."""
        statement = passage.statement
        statement.text = self.source.text[statement.start : statement.end]
        if passage.role in ("heading", "aside"):
            return
        tags = [tag for entry in entries for tag in entry.tags]
        if own := next((entry for entry in entries if entry.main is passage), None):
            statement.label = own.label
            if own.target:
                passage.target = next((figure.quantity for figure in read_quantities(own.target)), None)
                is_unfinished = HAS_MODAL.search(passage.text) and passage.text[-1] not in ".!"
                passage.text += f" {own.target}" if is_unfinished else f" (target: {own.target})"
        if passage.kind != "background":
            named = structure.prefix_meaning(statement.label) if statement.label else ""
            passage.kind = structure.kind_among(
                [*tags, named or passage.kind or "", (passage.kind == "non_goal") * "non_goal"]
            )
        passage.priority = structure.priority_among(tags)
        passage.rationale = next((entry.rationale for entry in entries if entry.rationale), "")
        statement.quantities = [figure.quantity for figure in read_quantities(passage.text)]
        if passage.withdrawn or "withdrawn" in tags:
            passage.withdrawn = statement.withdrawn = True
            passage.role, passage.kind, passage.whole, passage.criterion_of = "content", "background", False, None
            message = "The author struck out, hid or removed this, so it is not asked for."
            passage.findings.append(_finding("withdrawn", message, statement.start, statement.end))


def _finding(code: str, message: str, start: int, end: int) -> Finding:
    hint = "If it still holds, restore it in the request."
    return Finding(code=code, severity="warning", message=message, hint=hint, start=start, end=end)


def _set(entry: _Entry, role: str, value: str, is_section: bool = False) -> None:
    if role == "id" and ID.fullmatch(value := value.rstrip(".:")):
        entry.label, entry.is_requirement = value.lstrip("#"), True
    # The status under a document's title is that of the document.
    elif role == "priority" or (
        role == "status"
        and tag_meaning(value) in ("withdrawn", "non_goal")
        and (entry.is_requirement or not is_section)
    ):
        entry.tags.insert(0, tag_meaning(value))
    elif role == "title":
        entry.title = value
    elif role == "rationale":
        entry.rationale = value
    elif role in ("target", "unit") and re.search(r"\w", value):
        entry.target = f"{entry.target} {value}".strip() if role == "unit" else f"{value} {entry.target}".strip()


def _is_remark(words: str) -> bool:
    """What is left beside struck words, as in "(dropped in March)", may only say why they are struck."""
    return (words.startswith("(") and words.endswith(")")) or tag_meaning(
        words.strip("-–— ").split(" ")[0]
    ) == "withdrawn"


def _adds_to(title: str, text: str) -> bool:
    """A title beside a formal requirement only names it. Beside a remark, it is part of what is asked."""
    stems = content_stems(title)
    return not re.search(r"\b(?:shall|SHALL|MUST)\b", text) and len(stems & content_stems(text)) * 2 < len(stems)


def _needs_lead_in(lead: Passage, text: str) -> bool:
    """ "Guests cannot:" is part of each entry below it. "Must have:" is only their heading."""
    is_heading = structure.section_name(lead.text) in grammar("headings") or tag_meaning(lead.text)
    is_whole = HAS_MODAL.search(" ".join(text.split()[:5])) or _STORY.match(text)
    return bool(HAS_MODAL.search(lead.text) and not is_heading and not is_whole)


def _mark_foreign(passages: list[Passage]) -> None:
    """A short statement has too few words to tell, so it follows the text as a whole."""
    counts = [_language_marks(passage.text) for passage in passages]
    mostly = sum(foreign for foreign, _ in counts) > sum(english for _, english in counts)
    for passage, (foreign, english) in zip(passages, counts, strict=True):
        passage.foreign = english <= foreign if mostly else foreign >= 3 and not english


def _language_marks(text: str) -> tuple[int, int]:
    words = re.findall(r"[^\W\d_]+", re.sub(r"https?:\S+|\.com\b", "", text.lower()))
    foreign, english = grammar("foreign"), grammar("english")
    in_other_script = 0 if text.isascii() else sum(max(1, len(word) // 3) for word in words if max(word) > "\u024f")
    return sum(word in foreign for word in words) + in_other_script, sum(word in english for word in words)
