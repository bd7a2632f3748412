"""Cuts a request into statements, and reads what its structure says of each: id, priority, kind and purpose."""

import re
from itertools import pairwise, zip_longest

from specbound.program.reading import structure
from specbound.program.reading.block_text import BlockReader
from specbound.program.reading.finishing import RESTORE, finished
from specbound.program.reading.layout import laid_out
from specbound.program.reading.marks import blanked, shown, shown_with_struck, struck_spans
from specbound.program.reading.passages import Passage, Role
from specbound.program.reading.scopes import UNFINISHED, Scope, Scopes, TextEntry, join_lead_in, opens_list
from specbound.program.reading.structure import DEMAND, MODAL, is_usual_id, section_meaning, tag_meaning, without_tags
from specbound.program.reading.tables import read_table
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
    source = laid_out(as_source(text))
    return finished(_Segmenter(source).read(), source.text)


class _Segmenter:
    def __init__(self, source: Source) -> None:
        self.blocks, self.text = source.blocks, blanked(source.text, source.ignored)
        self.reader = BlockReader(self.blocks, self.text)
        ids = sum(one.shape == "field" and structure.column_role(one.cells[0].name) == "id" for one in self.blocks)
        self.has_cards = ids > sum(one.shape == "heading" for one in self.blocks)
        self.scopes = Scopes()
        self.found: dict[Passage, list[TextEntry]] = {}
        self.last = Passage(0, 0, "")
        self.entry: TextEntry | None = None  # The next fields belong to it.
        self.row: TextEntry | None = None
        self.joinable: Block | None = None  # The block of the last passage, while a list under it may join it.

    def read(self) -> dict[Passage, list[TextEntry]]:
        """Each passage with the entries that it is part of, the nearest first."""
        prose = [self.reader.typed(block) for block in self.blocks if block.shape in ("paragraph", "item")]
        is_alone = len(prose) <= 5 and not any(map(DEMAND.search, prose))
        table: list[Block] = []
        for block, following in zip_longest(self.blocks, self.blocks[1:]):
            if block.shape not in ("header", "row"):
                self._add(block, following)
                continue
            table.append(block)
            if not following or following.shape != "row":
                self._add_table(table, is_alone)
                table = []
        self._close_sections(0)
        return self.found

    def _add(self, block: Block, following: Block | None) -> None:
        if block.shape == "heading":
            self._open_section(block)
        elif block.shape == "aside":
            self._keep_as("aside", block, shown(self.reader.typed(block)))
        elif block.shape == "field":
            self._add_field(block, following)
        elif not (self.row or self.scopes.requirement) and (spans := self.reader.run_in_headings(block)):
            self._add_run_ins(block, spans, following)
        else:
            self._add_prose(block, following)

    def _keep(self, passage: Passage) -> Passage:
        scopes = self.scopes
        passage.heading, passage.under = scopes.nearest, tuple(scope.passage for scope in scopes.all)
        passage.withdrawn |= passage.role in ("content", "criterion") and "withdrawn" in scopes.meanings
        self.found[passage] = [*filter(None, [self.entry, self.row]), *reversed(scopes.open)]
        self.last, self.joinable = passage, None
        return passage

    def _keep_as(self, role: Role, place: Block | Passage, text: str) -> Passage:
        return self._keep(Passage(place.start, place.end, text, role, kind=None if role == "content" else "background"))

    def _add_prose(self, block: Block, following: Block | None) -> None:
        whole = self.reader.whole(block)
        if not re.search(r"[^\W_]", whole.text) or self._joined_to_last(block, whole):
            return
        self.scopes.enter(block)
        if self._is_use_case_field(block, whole.text):
            self._keep_as("aside", block, whole.text)
            return
        passages = self._add_criterion(block, whole) or self._add_statements(block, whole)
        if "withdrawn" not in whole.tags:
            self.joinable = block
            self._warn_of_struck(block, passages)
        if following and self.last.role == "content" and opens_list(self.last.text, following):
            self._open_list(self.last, block, following)

    def _warn_of_struck(self, block: Block, passages: list[Passage]) -> None:
        for first, last in struck_spans(self.reader.typed(block)):
            owner = next((one for one in passages if one.end > block.start + first), passages[-1])
            found = owner.finding("struck-text", "These words are struck out or hidden, and were not read.", RESTORE)
            found.start, found.end = block.start + first, block.start + last
            owner.findings.append(found)

    def _is_use_case_field(self, block: Block, text: str) -> bool:
        """A few words under or after a label, such as its level or its actor. What it asks for is in its steps."""
        owner = next((one for one in reversed(self.scopes.headings) if _USE_CASE.match(one.passage.text)), None)
        if not owner or block.number or self.row:
            return False
        name, _, value = text.rpartition(": ")
        is_under_label = self.last.role == "heading" and self.last is not owner.passage
        is_labelled = (0 < len(name.split()) <= 4 and ":" not in name) or (is_under_label and not name)
        return is_labelled and len(value.split()) <= 3 and not re.search(r"\d", value) and not DEMAND.search(value)

    def _add_run_ins(self, block: Block, spans: list[tuple[int, int]], following: Block | None) -> None:
        """Nothing marks where the last section ends, so it ends with its paragraph."""

        def part(start: int, end: int) -> Block:
            return block.model_copy(update={"start": start, "end": start + len(self.text[start:end].rstrip())})

        self._add_prose(part(block.start, spans[0][0]), None)
        self.scopes.enter(block)
        for (start, middle), (end, _) in pairwise([*spans, (block.end, 0)]):
            name = shown(self.text[start:middle]).rstrip(".:")
            heading = self._keep_as("heading", part(start, middle), name)
            scope = Scope(depth=-1, passage=heading, tags=[tag_meaning(name)], meaning=section_meaning(name))
            self.scopes.lead_ins, self.scopes.after_list = [scope], False
            self._add_prose(part(middle, end), following if end == block.end else None)
            self.scopes.lead_ins = [one for one in self.scopes.lead_ins if one is not scope]

    def _open_section(self, block: Block) -> None:
        title = shown_with_struck(self.reader.typed(block)).removeprefix(block.number).lstrip(". ")
        name, tags = without_tags(title, is_heading=True)
        meaning = "criteria" if _SCENARIO_HEADING.match(name) else section_meaning(name or title)
        tested = self.scopes.tested(is_adjacent=block.depth >= BOLD_DEPTH) if meaning == "criteria" else None
        self._close_sections(block.depth)
        named = _REQUIREMENT_HEADING.match(name)
        label, name = self.reader.split(name[named.end() :] if named else name)
        if label and not (named or is_usual_id(label)):
            # "Q1: Goals" is one of a series too, but of sections. "RFC-12" in a long text's title is its own number.
            is_title = not self.found and self.reader.series[structure.prefix_of(label)] == 1
            label = label if "-" in label and not (is_title and len(self.blocks) > _SHORT_ENTRY) else None
        label = label or block.label
        if tag_meaning(title) != "withdrawn":
            tags.append(tag_meaning(title))
        heading = Passage(block.start, block.end, title, "heading")
        scope = Scope(label, name, tags, is_requirement=bool(named or label), depth=block.depth, passage=heading)
        scope.meaning, scope.tested = meaning if shown(self.reader.typed(block)) else "withdrawn", tested
        self._enter(scope)

    def _enter(self, section: Scope) -> None:
        self.entry, section.passage.kind = section, "background"
        self._keep(section.passage)
        self.scopes.headings.append(section)
        self.scopes.recent = self.scopes.recent if section.meaning == "criteria" else []

    def _close_sections(self, depth: int) -> None:
        """A heading with an id and nothing under it is the requirement itself."""
        meanings = self.scopes.meanings
        for scope in self.scopes.close(depth):
            if scope.is_requirement and not scope.is_filled and "background" not in meanings:
                passage = scope.main = scope.passage
                passage.role, passage.text, passage.is_one_item = "content", scope.title or passage.text, True
                passage.kind, passage.withdrawn = structure.kind_among(meanings), "withdrawn" in meanings

    def _open_list(self, lead: Passage, block: Block, following: Block) -> None:
        is_nested = block.shape == "item" and following.depth > block.depth
        is_sibling = block.shape == "item" and not is_nested and bool(following.number)
        if lead.is_one_item or is_sibling or len(lead.text) > _LONGEST_LEAD_IN:
            return
        tags = [tag_meaning(lead.text), *without_tags(lead.text.rstrip(":"), is_heading=True)[1]]
        scope = Scope(
            tags=tags, depth=block.depth if is_nested else -1, passage=lead, meaning=section_meaning(lead.text)
        )
        scope.tested = self.scopes.tested(is_adjacent=True) if scope.meaning == "criteria" else None
        self.scopes.lead_ins = [*(self.scopes.lead_ins if block.shape == "item" else []), scope]
        self.scopes.after_list = False
        if not lead.label and len(lead.text.split()) <= 4 and not re.search(r"\d", lead.text):
            lead.role, lead.kind = "heading", "background"

    def _add_field(self, block: Block, following: Block | None) -> None:
        [cell] = block.cells
        role, value = structure.column_role(cell.name), shown(self.text[cell.start : block.end])
        if role == "criteria":
            tested = (self.entry and self.entry.main) or next(reversed(self.scopes.recent), None)
            self._keep_as("criterion" if tested else "content", block, value).criterion_of = tested
            return
        if role == "id" and following and self._opens_card(block, following):
            self._close_sections(_CARD_DEPTH)
            self._enter(Scope(depth=_CARD_DEPTH, passage=Passage(block.start, block.end, value, "aside")))
        else:
            self._keep_as("aside", block, shown(self.reader.typed(block)))
        # The status under a document's title is that of the document.
        if self.entry and (role != "status" or self.entry.is_requirement or self.scopes.recent):
            self.entry.take(role, cell.name, value)

    def _opens_card(self, field: Block, following: Block) -> bool:
        """Whether an id with no heading of its own is the first line of an entry, and not the last."""
        above = self.text[max(0, field.start - 100) : field.start]
        is_first = not self.entry or re.search(r"\n\s*\n\W*\Z", above) or self.last.role == "heading"
        return bool(is_first) and self.has_cards and not self.row and following.shape != "heading"

    def _add_table(self, table: list[Block], is_alone: bool) -> None:
        header = table[0]
        self.scopes.enter(header)
        lead_ins = self.scopes.lead_ins
        for row in read_table(table, self.text, is_alone):
            self.entry = self.row = self.joinable = None
            if isinstance(row, Block):
                self._add(row, None)
            elif isinstance(row, Passage):
                self._add_fact(row, header)
            else:
                self.entry, self.row, self.scopes.recent = row, row, []
                for block, following in zip_longest(row.blocks, row.blocks[1:]):
                    block.purpose = block.purpose or header.purpose
                    self._add(block, following)
            self.scopes.lead_ins = lead_ins
        self._close_sections(PLAIN_DEPTH + 1)
        self.entry = self.row = self.joinable = None
        self.scopes.after_list = True

    def _add_fact(self, fact: Passage, header: Block) -> None:
        if self._is_use_case_field(header, fact.text):
            self._keep_as("aside", fact, fact.text)
            return
        self._place(self._keep(fact), header)
        if self.scopes.meanings[-1:] == ["criteria"] or _SCENARIO_ROW.search(fact.text):
            _make_criterion(fact, self.scopes.open[-1].tested if self.scopes.open else None)

    def _joined_to_last(self, block: Block, whole: Passage) -> bool:
        """Joins a block to the passage before it, if it is a part of that and nothing in its own right."""
        if not (parent := self.joinable) or block.shape == "scenario" or block.purpose not in (None, parent.purpose):
            return False
        last, text = self.last, whole.text
        if whole.label or whole.tags or "." in block.number or section_meaning(text) or len(last.text) > _LONGEST_ENTRY:
            return False
        is_nested = parent.shape == "item" and block.depth > parent.depth
        leads = opens_list(self.reader.typed(parent).rstrip("*_ "), block)
        if last.is_one_item or last.role == "criterion" or (self.row and self.row.main is last):
            is_sibling = parent.shape == "item" and bool(block.number) == bool(parent.number)
            is_part = is_nested or ((block.shape == "item" or bool(self.row)) and leads and not is_sibling)
        else:
            is_phrase = text[0].islower() or (len(text.split()) <= 5 and not re.search(r"[\d:]", text))
            is_part = is_nested and block.shape == "item" and is_phrase and not leads and not MODAL.search(text)
        if is_part:
            is_open = last.text[-1] in ".,:;" or UNFINISHED.search(last.text[-40:])
            last.text += (" " if is_open else ": " if last.end == parent.end else "; ") + text
            last.end = block.end
            self._warn_of_struck(block, [last])
        return is_part

    def _add_criterion(self, block: Block, whole: Passage) -> list[Passage]:
        is_named = structure.prefix_of(whole.label or "").upper() == "AC"
        if block.purpose not in (None, "criterion") or (whole.label and not is_named):
            return []
        tested = next((scope.tested for scope in reversed(self.scopes.open) if scope.tested), None)
        if self.row and block.purpose == "criterion":
            tested = self.row.main
        elif not tested and (block.shape == "scenario" or is_named):
            is_adjacent, recent = self.last.role != "heading", self.scopes.recent
            tested = self.scopes.tested(is_adjacent) or (
                recent[-1] if len(recent) == 1 or (recent and is_adjacent) else None
            )
        if not tested and block.purpose != "criterion":
            return []
        if (scenario := _SCENARIO_HEADING.match(self.scopes.nearest)) and (name := scenario.string[scenario.end() :]):
            whole.text = f"{name}: {whole.text}"
        self.entry = TextEntry(tags=list(whole.tags)) if whole.tags else self.entry
        whole.role, whole.kind, whole.criterion_of = "criterion", "background", tested
        return [self._keep(whole)]

    def _add_statements(self, block: Block, whole: Passage) -> list[Passage]:
        outer = self.row or self.scopes.requirement
        is_own = not self.row and (whole.label or "withdrawn" in whole.tags)
        is_main = outer and not outer.is_filled and not is_own and block.purpose != "background"
        self.entry = entry = outer if outer and is_main else TextEntry()
        entry.label, entry.tags = entry.label or whole.label, [*whole.tags, *entry.tags]
        if outer and (is_main or whole.label):
            outer.is_filled = True
        if is_main or whole.label or block.shape == "scenario" or "withdrawn" in whole.tags:
            whole.is_one_item = bool(entry.label or not self.row) and not whole.text.endswith("?")
            whole.text, whole.label = entry.opening + _TEXT_FIELD.sub("", whole.text), None
            entry.main, passages = whole, [whole]
        else:
            passages = self.reader.sentences(block) or [whole]
        for passage in passages:
            self._place(self._keep(passage), block)
        for tested, passage in pairwise(passages):
            if inline := _INLINE_CRITERION.match(passage.text):
                passage.text = passage.text[inline.end() :]
                _make_criterion(passage, tested)
        self.scopes.recent += [passage for passage in passages if passage.is_readable]
        self.entry = entry if is_own else outer or entry
        return passages

    def _place(self, passage: Passage, block: Block) -> None:
        """Apply what the headings and the lead-in say of a statement."""
        scopes, meanings, text = self.scopes, self.scopes.meanings, passage.text
        nearest = next(reversed(scopes.open), None)
        passage.listed, passage.speaker = block.shape != "paragraph" or bool(self.row), block.speaker
        is_title = nearest and nearest.passage is next(iter(self.found)) and not scopes.lead_ins
        if nearest and (not is_title or structure.is_named_section(nearest.passage.text)):
            passage.section = nearest.passage.text
        passage.describes = self.text.startswith("[^", block.start) or bool({"description", "background"} & {*meanings})
        passage.is_excluded = meanings[-1:] == ["non_goal"]
        # An unmarked heading below may as well have ended the section, so there the words must tell.
        is_marked = bool(scopes.headings) and scopes.headings[-1].depth < BOLD_DEPTH
        is_background = "background" in (meanings if is_marked else meanings[-1 - len(scopes.lead_ins) :])
        is_background = is_background or bool(text.endswith("?") and _OF_QUESTIONS.search(scopes.nearest))
        purpose = block.purpose
        if not purpose and not (passage.is_one_item and self.entry and is_usual_id(self.entry.label)):
            purpose = "assumption" if meanings[-1:] == ["assumption"] else "background" if is_background else None
        is_entry = passage.listed or not (passage.continues or text.endswith(":"))
        if purpose in ("assumption", "background"):
            passage.kind, passage.is_one_item = "background", False
            passage.role = "assumption" if purpose == "assumption" and not text.endswith(":") else "content"
        elif passage.is_one_item or "non_goal" in meanings[:-1] or (passage.is_excluded and is_entry):
            passage.kind = passage.kind or structure.kind_among(meanings)
        if scopes.lead_ins and not passage.continues and not self.row:
            join_lead_in(scopes.lead_ins[-1].passage, passage)
        # With nothing to mark where it ends, a line of attendees must not swallow the request below it.
        is_unmarked = nearest and nearest.depth == PLAIN_DEPTH and len(self.blocks) < _SHORT_TEXT
        if is_unmarked and (is_background or passage.describes):
            scopes.after_list = True


def _make_criterion(passage: Passage, tested: Passage | None) -> None:
    passage.role, passage.kind, passage.is_one_item = "criterion", "background", False
    passage.criterion_of = tested and (tested.criterion_of or tested)
