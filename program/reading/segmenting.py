"""Cuts a request into statements, and reads what its structure says of each: id, priority, kind and purpose."""

import re
from itertools import pairwise, zip_longest

from specbound.metrics.text.language import are_foreign
from specbound.program.reading import structure
from specbound.program.reading.block_text import BlockText, Labels, sentences_of, text_of
from specbound.program.reading.finishing import finished, mark_replies, warn_of_struck
from specbound.program.reading.layout import laid_out
from specbound.program.reading.lead_ins import OPEN_LEAD_IN, join_lead_in, opens_list
from specbound.program.reading.marks import blanked, shown, shown_with_struck, struck_spans
from specbound.program.reading.passages import Passage, Role
from specbound.program.reading.run_ins import section_openings
from specbound.program.reading.scopes import Scope, Scopes, TextEntry
from specbound.program.reading.structure import DEMAND, LABEL, section_meaning, tag_meaning, without_tags
from specbound.program.reading.tables import Row, read_table
from specbound.program.reading.vocabulary import HAS_MODAL
from specbound.signatures.items import Statement
from specbound.signatures.source import BOLD_DEPTH, PLAIN_DEPTH, Block, Source, as_source

_REQUIREMENT_HEADING = re.compile(r"(?i)requirement: *")
_SCENARIO_HEADING = re.compile(r"(?i)scenario(?: outline| \d+)?: *")
_USE_CASE = re.compile(r"(?i)uc[-_ ]?\d|use case(?: [\w.-]+)?:|use case \d")
_TEXT_FIELD = re.compile(r"(?i)\A(?:description|requirement|user story|statement): ")
_INLINE_CRITERION = re.compile(
    r"(?i)(?:acceptance(?: criteri\w+| test)?|accepted when|ac ?\d*): |(?=given\b.+\bthen\b)"
)
_OF_QUESTIONS = re.compile(r"(?i)edge case|question|faq")
_SCENARIO_ROW = re.compile(r"(?i)\bwhen: .*; then: ")
_CARD_DEPTH = PLAIN_DEPTH + 1
_LONGEST_LEAD_IN = 300
_LONGEST_ENTRY = 10_000
_SHORT_TEXT, _SHORT_ENTRY = 60, 20  # Blocks.


def segment(text: str | Source) -> list[Passage]:
    """Every statement of the text, in order and not yet numbered."""
    return _Segmenter(laid_out(as_source(text))).read()


class _Segmenter:
    def __init__(self, source: Source) -> None:
        self.source, self.text = source, blanked(source.text, source.ignored)
        self.labels = Labels(source.blocks, self.text)
        ids = sum(one.shape == "field" and structure.column_role(one.cells[0].name) == "id" for one in source.blocks)
        self.has_cards = ids > sum(one.shape == "heading" for one in source.blocks)
        self.scopes = Scopes()
        self.found: list[tuple[Passage, list[TextEntry]]] = []
        self.entry: TextEntry | None = None  # The next fields belong to it.
        self.row: TextEntry | None = None
        self.joinable: Block | None = None  # The block of the last passage, while a list under it may join it.

    def read(self) -> list[Passage]:
        blocks = self.source.blocks
        prose = [self._typed(block) for block in blocks if block.shape in ("paragraph", "item")]
        is_alone = len(prose) <= 5 and not any(map(DEMAND.search, prose))
        table: list[Block] = []
        for block, following in zip_longest(blocks, blocks[1:]):
            if block.shape not in ("header", "row"):
                self._add(block, following)
                continue
            table.append(block)
            if not following or following.shape != "row":
                self._add_table(read_table(table, self.text, is_alone), table[0])
                table = []
        self._close_sections(0)
        found = sorted((one for one in self.found if one[0].text), key=lambda one: one[0].statement.start)
        passages = [finished(passage, entries, self.source.text) for passage, entries in found]
        for passage, is_foreign in zip(passages, are_foreign([one.text for one in passages]), strict=True):
            passage.foreign = is_foreign
        mark_replies(passages, self.source)
        return passages

    def _typed(self, block: Block) -> str:
        return self.text[block.start : block.end]

    def _add(self, block: Block, following: Block | None) -> None:
        if block.shape == "heading":
            self._open_section(block)
        elif block.shape == "aside":
            self._new(block.start, block.end, shown(self._typed(block)), "aside")
        elif block.shape == "field":
            self._add_field(block, following)
        elif spans := self._run_ins(block):
            self._add_run_ins(block, spans, following)
        else:
            self._add_prose(block, following)

    def _add_prose(self, block: Block, following: Block | None) -> None:
        words = text_of(block, self._typed(block), self.labels)
        if re.search(r"[^\W_]", words.text) and not self._joined_to_last(block, words):
            self.scopes.enter(block)
            if self._is_use_case_field(block, words.text):
                self._new(block.start, block.end, words.text, "aside")
                return
            passages = self._add_criterion(block, words) or self._add_statements(block, words)
            self.joinable = None if "withdrawn" in words.tags else block
            warn_of_struck(block, self._typed(block), [] if "withdrawn" in words.tags else passages)
            if following and passages[-1].role == "content" and opens_list(passages[-1].text, following):
                self._open_list(passages[-1], block, following)

    def _is_use_case_field(self, block: Block, text: str) -> bool:
        """A few words under or after a label, such as its level or its actor. What it asks for is in its steps."""
        owner = next((one for one in reversed(self.scopes.headings) if _USE_CASE.match(one.passage.text)), None)
        if not owner or block.number or self.row:
            return False
        name, _, value = text.rpartition(": ")
        is_under_label = self.found[-1][0].role == "heading" and self.found[-1][0] is not owner.passage
        is_labelled = (0 < len(name.split()) <= 4 and ":" not in name) or (is_under_label and not name)
        return is_labelled and len(value.split()) <= 3 and not re.search(r"\d", value) and not DEMAND.search(value)

    def _run_ins(self, block: Block) -> list[tuple[int, int]]:
        """Only in plain prose: what has an id, a speaker or struck words stays in one piece."""
        typed, is_owned = self._typed(block), self.row or self.scopes.requirement or block.speaker or block.purpose
        if block.shape != "paragraph" or is_owned or block.label or not (spans := section_openings(typed)):
            return []
        is_marked = LABEL.match(shown(typed)) or struck_spans(typed)
        return [] if is_marked else [(block.start + start, block.start + end) for start, end in spans]

    def _add_run_ins(self, block: Block, spans: list[tuple[int, int]], following: Block | None) -> None:
        """Nothing marks where the last section ends, so it ends with its paragraph."""

        def part(start: int, end: int) -> Block:
            return block.model_copy(update={"start": start, "end": start + len(self.text[start:end].rstrip())})

        self._add_prose(part(block.start, spans[0][0]), None)
        self.scopes.enter(block)
        for (start, middle), (end, _) in pairwise([*spans, (block.end, 0)]):
            name = shown(self.text[start:middle]).rstrip(".:")
            heading = self._new(start, part(start, middle).end, name, "heading")
            scope = Scope(-1, heading, TextEntry(tags=[tag_meaning(name)]), section_meaning(name))
            self.scopes.lead_ins, self.scopes.after_list = [scope], False
            self._add_prose(part(middle, end), following if end == block.end else None)
            self.scopes.lead_ins = [one for one in self.scopes.lead_ins if one is not scope]

    def _new(self, start: int, end: int, text: str, role: Role = "content") -> Passage:
        statement = Statement(id="", start=start, end=end, text="", heading=self.scopes.nearest)
        passage = Passage(statement, text, role, kind=None if role == "content" else "background")
        passage.withdrawn = role in ("content", "criterion") and "withdrawn" in self.scopes.meanings
        entries = [*filter(None, [self.entry, self.row]), *(scope.entry for scope in reversed(self.scopes.open))]
        passage.under = tuple(scope.passage for scope in (*self.scopes.headings, *self.scopes.lead_ins))
        self.found.append((passage, entries))
        self.joinable = None
        return passage

    def _open_section(self, block: Block) -> None:
        title = shown_with_struck(self._typed(block)).removeprefix(block.number).lstrip(". ")
        name, tags = without_tags(title, is_heading=True)
        meaning = "criteria" if _SCENARIO_HEADING.match(name) else section_meaning(name or title)
        tested = self.scopes.tested(is_adjacent=block.depth >= BOLD_DEPTH) if meaning == "criteria" else None
        self._close_sections(block.depth)
        named = _REQUIREMENT_HEADING.match(name)
        label, name = self.labels.split(name[named.end() :] if named else name)
        # "Q1: Goals" and "M2: Launch" are a series too, but of sections.
        label = label if label and (named or "-" in label or structure.is_usual_id(label)) else block.label
        is_title = not (self.found or named or block.label) and self.labels.in_series(label or "") == 1
        if label and is_title and not structure.is_usual_id(label) and len(self.source.blocks) > _SHORT_ENTRY:
            label = None  # It is the document's own number.
        if tag_meaning(title) != "withdrawn":
            tags.append(tag_meaning(title))
        self.entry = TextEntry(label, name, tags, is_requirement=bool(named or label))
        passage = self._new(block.start, block.end, title, "heading")
        meaning = meaning if shown(self._typed(block)) else "withdrawn"
        self.scopes.headings.append(Scope(block.depth, passage, self.entry, meaning, tested))
        self.scopes.recent = self.scopes.recent if meaning == "criteria" else []

    def _close_sections(self, depth: int) -> None:
        """A heading with an id and nothing under it is the requirement itself."""
        meanings = self.scopes.meanings
        for scope in self.scopes.close(depth):
            if scope.entry.is_requirement and not scope.entry.is_filled and "background" not in meanings:
                passage = scope.entry.main = scope.passage
                passage.role, passage.text, passage.is_one_item = "content", scope.entry.title or passage.text, True
                passage.kind, passage.withdrawn = structure.kind_among(meanings), "withdrawn" in meanings

    def _open_list(self, lead: Passage, block: Block, following: Block) -> None:
        is_nested = block.shape == "item" and following.depth > block.depth
        is_sibling = block.shape == "item" and not is_nested and bool(following.number)
        if lead.is_one_item or is_sibling or len(lead.text) > _LONGEST_LEAD_IN:
            return
        meaning = section_meaning(lead.text)
        tested = self.scopes.tested(is_adjacent=True) if meaning == "criteria" else None
        tags = [tag_meaning(lead.text), *without_tags(lead.text.rstrip(":"), is_heading=True)[1]]
        scope = Scope(block.depth if is_nested else -1, lead, TextEntry(tags=tags), meaning, tested)
        self.scopes.lead_ins = [*(self.scopes.lead_ins if block.shape == "item" else []), scope]
        self.scopes.after_list = False
        if not lead.statement.label and len(lead.text.split()) <= 4 and not re.search(r"\d", lead.text):
            lead.role, lead.kind = "heading", "background"

    def _add_field(self, block: Block, following: Block | None) -> None:
        [cell] = block.cells
        role, value = structure.column_role(cell.name), shown(self.text[cell.start : block.end])
        if role == "criteria":
            tested = (self.entry and self.entry.main) or next(reversed(self.scopes.recent), None)
            passage = self._new(block.start, block.end, value, "criterion" if tested else "content")
            passage.criterion_of = tested.statement if tested else None
            return
        if role == "id" and following and self._opens_card(block, following):
            self._close_sections(_CARD_DEPTH)
            self.entry, self.scopes.recent = TextEntry(), []
            card = self._new(block.start, block.end, value, "aside")
            self.scopes.headings.append(Scope(_CARD_DEPTH, card, self.entry))
        else:
            self._new(block.start, block.end, shown(self._typed(block)), "aside")
        # The status under a document's title is that of the document.
        if self.entry and (role != "status" or self.entry.is_requirement or self.scopes.recent):
            self.entry.take(role, cell.name, value)

    def _opens_card(self, field: Block, following: Block) -> bool:
        """Whether an id with no heading of its own is the first line of an entry, and not the last."""
        above = self.text[max(0, field.start - 100) : field.start]
        is_first = not self.entry or re.search(r"\n\s*\n\W*\Z", above) or self.found[-1][0].role == "heading"
        return bool(is_first) and self.has_cards and not self.row and following.shape != "heading"

    def _add_table(self, rows: list[Row], header: Block) -> None:
        self.scopes.enter(header)
        lead_ins = self.scopes.lead_ins
        for row in rows:
            self.entry = self.row = row.entry
            self.joinable = None
            if row.entry:
                self.scopes.recent = []
            for block, following in zip_longest(row.blocks, row.blocks[1:]):
                block.purpose = block.purpose or header.purpose
                self._add(block, following)
            if row.fact and self._is_use_case_field(header, row.fact):
                self._new(row.start, row.end, row.fact, "aside")
            elif row.fact:
                passage = self._new(row.start, row.end, row.fact)
                passage.listed, passage.is_row, passage.is_one_item = True, True, row.is_rule
                passage.withdrawn = passage.withdrawn or row.is_struck
                self._place(passage, header)
                passage.kind = "background" if row.is_note else passage.kind
                if self.scopes.meanings[-1:] == ["criteria"] or _SCENARIO_ROW.search(row.fact):
                    _make_criterion(passage, self.scopes.open[-1].tested if self.scopes.open else None)
            self.scopes.lead_ins = lead_ins
        self._close_sections(PLAIN_DEPTH + 1)
        self.entry = self.row = self.joinable = None
        self.scopes.after_list = True

    def _joined_to_last(self, block: Block, words: BlockText) -> bool:
        """Joins a block to the passage before it, if it is a part of that and nothing in its own right."""
        if not (parent := self.joinable) or block.shape == "scenario" or block.purpose not in (None, parent.purpose):
            return False
        last, text = self.found[-1][0], words.text
        if words.label or words.tags or "." in block.number or section_meaning(text) or len(last.text) > _LONGEST_ENTRY:
            return False
        is_nested = block.shape == "item" and parent.shape == "item" and block.depth > parent.depth
        leads = opens_list(self._typed(parent).rstrip("*_ "), block)
        if last.is_one_item or last.role == "criterion" or (self.row and self.row.main is last):
            is_sibling = parent.shape == "item" and bool(block.number) == bool(parent.number)
            is_listed = (block.shape == "item" or self.row) and leads and not is_sibling
            is_part = is_listed or (parent.shape == "item" and block.depth > parent.depth)
        else:
            is_phrase = len(text.split()) <= 5 and not (HAS_MODAL.search(text) or re.search(r"[\d:]", text))
            is_part = is_nested and not leads and (is_phrase or (text[0].islower() and not HAS_MODAL.search(text)))
        if is_part:
            is_open = last.text[-1] in ".,:;" or OPEN_LEAD_IN.search(last.text[-40:])
            last.text += (" " if is_open else ": " if last.statement.end == parent.end else "; ") + text
            last.statement.end = block.end
            warn_of_struck(block, self._typed(block), [last])
        return bool(is_part)

    def _add_criterion(self, block: Block, words: BlockText) -> list[Passage]:
        is_named = words.label is not None and structure.prefix_of(words.label).upper() == "AC"
        if block.purpose not in (None, "criterion") or (words.label and not is_named):
            return []
        tested = next((scope.tested for scope in reversed(self.scopes.open) if scope.tested), None)
        if self.row and block.purpose == "criterion":
            tested = self.row.main
        elif not tested and (block.shape == "scenario" or is_named):
            is_adjacent = bool(self.found) and self.found[-1][0].role != "heading"
            recent = self.scopes.recent
            tested = self.scopes.tested(is_adjacent) or (
                recent[-1] if recent and (is_adjacent or not recent[1:]) else None
            )
        if not tested and block.purpose != "criterion":
            return []
        scenario = _SCENARIO_HEADING.match(self.scopes.nearest)
        name = self.scopes.nearest[scenario.end() :] if scenario else ""
        self.entry = TextEntry(tags=list(words.tags)) if words.tags else self.entry
        passage = self._new(block.start, block.end, f"{name}: {words.text}" if name else words.text, "criterion")
        passage.criterion_of, passage.statement.label = tested.statement if tested else None, words.label
        return [passage]

    def _add_statements(self, block: Block, words: BlockText) -> list[Passage]:
        section = self.scopes.requirement
        outer = self.row or (section.entry if section else None)
        is_own = not self.row and (words.label or "withdrawn" in words.tags)
        is_main = outer and not outer.is_filled and not is_own and block.purpose != "background"
        self.entry = entry = outer if outer and is_main else TextEntry()
        entry.label, entry.tags = entry.label or words.label, [*words.tags, *entry.tags]
        if outer and (is_main or words.label):
            outer.is_filled = True
        if is_main or words.label or block.shape == "scenario" or "withdrawn" in words.tags:
            entry.main = self._new(block.start, block.end, entry.opening + _TEXT_FIELD.sub("", words.text))
            entry.main.is_one_item = bool(entry.label or not self.row) and not words.text.endswith("?")
            passages = [entry.main]
        else:
            passages = self._add_sentences(block) or [self._new(block.start, block.end, words.text)]
        for passage in passages:
            passage.listed, passage.speaker = block.shape != "paragraph" or bool(self.row), block.speaker
            self._place(passage, block)
        for tested, passage in pairwise(passages):
            if inline := _INLINE_CRITERION.match(passage.text):
                passage.text = passage.text[inline.end() :]
                _make_criterion(passage, tested)
        self.scopes.recent += [passage for passage in passages if passage.is_readable]
        self.entry = entry if is_own else outer or entry
        return passages

    def _add_sentences(self, block: Block) -> list[Passage]:
        passages: list[Passage] = []
        for sentence in sentences_of(block, self._typed(block), self.labels):
            passages.append(self._new(sentence.start, sentence.end, sentence.text))
            passages[-1].statement.label, passages[-1].continues = sentence.label, len(passages) > 1
        return passages

    def _place(self, passage: Passage, block: Block) -> None:
        """Apply what the headings and the lead-in say of a statement."""
        meanings, text, scopes = self.scopes.meanings, passage.text, self.scopes.open
        is_title = bool(scopes) and scopes[-1].passage is self.found[0][0] and not self.scopes.lead_ins
        if scopes and (not is_title or structure.is_named_section(scopes[-1].passage.text)):
            passage.section = scopes[-1].passage.text
        is_numbered = (
            passage.is_one_item and self.entry and self.entry.label and structure.is_usual_id(self.entry.label)
        )
        is_footnote = self.text.startswith("[^", block.start)
        passage.describes = is_footnote or "description" in meanings or "background" in meanings
        # An unmarked heading below may as well have ended the section, so there the words must tell.
        is_marked = bool(self.scopes.headings) and self.scopes.headings[-1].depth < BOLD_DEPTH
        is_background = "background" in (meanings if is_marked else meanings[-1 - len(self.scopes.lead_ins) :])
        is_background = is_background or bool(text.endswith("?") and _OF_QUESTIONS.search(self.scopes.nearest))
        purpose = block.purpose or (
            None if is_numbered else "assumption" if meanings[-1:] == ["assumption"] else is_background and "background"
        )
        passage.is_excluded = meanings[-1:] == ["non_goal"]
        is_entry = passage.listed or not (passage.continues or text.endswith(":"))
        if purpose in ("assumption", "background"):
            passage.kind, passage.is_one_item = "background", False
            passage.role = "assumption" if purpose == "assumption" and not text.endswith(":") else "content"
        elif passage.is_one_item or "non_goal" in meanings[:-1] or (passage.is_excluded and is_entry):
            passage.kind = structure.kind_among(meanings)
        if self.scopes.lead_ins and not passage.continues and not self.row:
            join_lead_in(self.scopes.lead_ins[-1].passage, passage)
        # With nothing to mark where it ends, a line of attendees must not swallow the request below it.
        is_unmarked = scopes[-1:] and scopes[-1].depth == PLAIN_DEPTH and len(self.source.blocks) < _SHORT_TEXT
        if is_unmarked and (is_background or passage.describes):
            self.scopes.after_list = True


def _make_criterion(passage: Passage, tested: Passage | None) -> None:
    passage.role, passage.kind, passage.is_one_item = "criterion", "background", False
    passage.criterion_of = (tested.criterion_of or tested.statement) if tested else None
