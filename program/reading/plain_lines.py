"""Finds the blocks that plain text shows by its lines alone: paragraphs, lists, headings, fields and turns."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from specbound.metrics.text.rules import either
from specbound.program.reading.marks import shown, shown_with_struck
from specbound.program.reading.structure import (
    DANGLING,
    DEMAND,
    GREETINGS,
    LABEL,
    MODAL,
    SIGN_OFFS,
    column_role,
    is_named_section,
    tag_meaning,
    without_tags,
)
from specbound.signatures.source import BOLD_DEPTH, PLAIN_DEPTH, Block, Cell, Shape

_LINE = re.compile(r"[^\r\n\f]*(?:\r\n|[\r\n\f]|$)")
# Text taken from a PDF often has "z" or "o" where the bullet was.
BULLET = re.compile(
    r"(?:[-*+–—]\s+|[•◦▪●○■·‣\uf0a7\uf0b7]\s*|[zo] (?=[A-Z])|o (?=[a-z]+ )|z(?=[A-Z][a-z]+ )"
    r"|\(?(?:(?P<number>\d{1,3})[a-z]?|[a-z])[.)]\s+)(?:\[[ xX]\]\s+)?"
)
# "2.1 The system" is numbered, and "2.1 GB" is a figure.
OUTLINE = re.compile(
    r"\d{1,2}(?:(?:\.\d{1,3}){2,8}\.?\s+(?=[A-Za-z*])|\.\d{1,3}\.?\s+(?=[A-Z*~])(?![KMGT]i?(?:[Bb]|Hz)))"
)
_SECTION_NUMBER = re.compile(r"\d{1,2}\.?\s+(?=[A-Z])|[A-Z](?:\.\d{1,2})+\s+")
_NAMES_ENTRY = re.compile(r"(?i)(?:requirement|scenario|user story)\b")
_FIELD = re.compile(r"[*_]*([A-Za-z][A-Za-z ]{0,24})[*_]*:[*_]*\s+(?=\S)")
_TIME = r"[\[(]?\d{1,2}:\d\d(?::\d\d)?(?: ?[APap][Mm])?[\])]?"
_NAME = r"[A-Z@][\w.'’-]*(?:,? [A-Z\d(][\w.'’)-]*){0,3}"
_TURN = re.compile(rf"(?:{_TIME} )?\**(?P<name>{_NAME})\**(?:\s+{_TIME}:?|:\**)(?:\s+|\Z)")
_SPOKEN = re.compile(r"(?i)\b(?:i|we|you|yes|no|ok|okay|so|agreed|thanks)\b|\?")
_STEP = re.compile(r"[*_]*(Given|When|Then|And|But|GIVEN|WHEN|THEN|AND|BUT)\b")
_SCENARIO = re.compile(r"(?i)[*_]*(?:scenario(?: outline| \d+)?|example):")
_RULE = re.compile(r"[-=_*~ ]{3,}+|(?=.*?--)[|:\- ]{3,}+|\[[^\]^]+\]: \S+")
_CONTENTS_LINE = re.compile(r"\.{5,}\s*\d*$|^(?:\d[\d.]* )?\[[^\]]+\]\(#[^)]*\)$")
_MAIL_HEADER = re.compile(
    r"(?i)(?:from|to|cc|bcc|sent|subject|attendees|attending|present):\s|sent from my |on .{5,120} wrote:$"
    r"|-+ ?(?:original|forwarded) message"
)
# A greeting, a version, a box that a form makes its user tick, or the stamp of a page or an export.
_FORMALITY = re.compile(
    rf"(?i:{either(GREETINGS)})\b(?: [\w.'’-]+){{0,3}}[,!:.]?$"
    r"|(?:Version|Revision) v?\d[\w.]*$|[-*] \[[ xX]\] I(?:['’]ve| (?:have|agree|confirm|understand|\w+ed))\b"
    r"|Last (?:edited|updated|modified) (?:by|on) .{1,60}$"
    r"|(?:Created|Exported|Generated|Printed) (?:by|from|on) (?:(?:[A-Z]\w+ ?){1,3}|.{0,50}\b20\d\d\b[\d:/ -]*)$"
)
_SIGN_OFF = re.compile(rf"(?i:{either(SIGN_OFFS)})[,!.]*(?: [A-Z][\w.]*){{0,2}}|--")
_SMALL_PRINT = re.compile(r"(?i)intended recipient|confidential|\bthis (?:e-?mail|message|communication)\b")
_POSTSCRIPT = re.compile(r"(?i)(?:p\.?s|also|and|oh|one more|btw|no)\b")
# In capitals, a wrapped verb does not show by its case that it goes on.
_KEY_WORD = re.compile(r"(?:SHALL|MUST|SHOULD|MAY) ")
FINISHED = re.compile(r"[.!?:;。！？][\"'”’)*~]*$")
_PAST_CONTENTS = 100  # Blocks.


class TextLine(NamedTuple):
    start: int
    text: str
    indent: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def line_blocks(text: str, offset: int = 0, known: Sequence[Block] = ()) -> list[Block]:
    """The blocks of a text that starts at `offset` in its source."""
    lines = lines_of(text, offset)
    reader = _LineReader(lines)
    waiting = list(reversed(known))
    for index, line in enumerate(lines):
        if waiting and waiting[-1].start <= line.end and line.text:
            while waiting and waiting[-1].start <= line.end:
                reader.add_known(waiting.pop(), text)
        elif not reader.blocks or line.end > reader.blocks[-1].end:
            reader.add_line(line, [other.text for other in lines[index + 1 : index + 9]])
    return _with_scenarios(reader.blocks, text, offset)


def lines_of(text: str, offset: int = 0) -> list[TextLine]:
    lines = []
    for found in _LINE.finditer(text):
        indent = len(found[0]) - len(found[0].lstrip())
        lines.append(TextLine(offset + found.start() + indent, found[0].strip(), indent))
    return lines


class _LineReader:
    """Gathers lines into blocks, whatever the line wrapping."""

    def __init__(self, lines: list[TextLine]) -> None:
        self.blocks: list[Block] = []
        # The length of a full line, by the longer lines, so that one unwrapped address does not set it.
        lengths = sorted(len(line.text) for line in lines if line.text)
        self.width = lengths[int(len(lengths) * 0.9)] if lengths else 0
        self.marked_depth = 0
        self.is_talk = _is_conversation(lines)
        self.speaker = self.opening = self.above = ""  # `above` is the last line of a block that may go on.
        self.signed = self.was_signed = False

    def add_known(self, block: Block, text: str) -> None:
        self.above, self.signed = "", False
        is_marked = block.shape == "heading" and block.depth < BOLD_DEPTH
        self.blocks.append(self._heading(block, text[block.start : block.end]) if block.shape == "heading" else block)
        if is_marked and self.blocks[-1].shape == "heading":
            self.marked_depth = 0 if block.number else block.depth

    def add_line(self, line: TextLine, following: list[str]) -> None:
        text = line.text
        if not text or _RULE.fullmatch(text) or text.startswith(("```", "~~~")):
            self.above = ""
            return
        # A wrap after "at most" can leave "30." or "2.5 Gbit" at the start of a line.
        is_wrapped = self.above and text[0].isdigit() and self._awaits_figure(text)
        block = None if is_wrapped else self._turn(line) or _marked(line, following)
        self.signed = bool(_SIGN_OFF.fullmatch(text)) or (self.signed and not block and _is_signature(text))
        self.was_signed = (self.was_signed or self.signed) and not _MAIL_HEADER.match(text)
        if not block and self.above and (is_wrapped or (not self.signed and self._continues(line, following))):
            self.blocks[-1].end, self.above = line.end, text
            return
        if not block:
            is_small_print = self.was_signed and _SMALL_PRINT.search(text) and not _POSTSCRIPT.match(text)
            is_aside = self.signed or is_small_print or "not the intended recipient" in text
            is_heading = not is_aside and not self.speaker and _is_plain_heading(text, following, not self.blocks)
            shape: Shape = "aside" if is_aside else "heading" if is_heading else "paragraph"
            block = Block(shape=shape, start=line.start, end=line.end, depth=PLAIN_DEPTH if is_heading else line.indent)
        if block.shape == "heading":
            block.depth = self._depth(block.number) if block.number else block.depth
            block = self._heading(block, text) if block.start == line.start else block
        block.speaker = self.speaker
        self.blocks.append(block)
        self.above = text if block.shape in ("item", "paragraph", "field") else ""
        self.opening = text[block.start - line.start :]

    def _heading(self, block: Block, typed: str) -> Block:
        """A heading may be only a caption, a lead-in or a sentence. Its number gives a bold one its depth."""
        title = shown_with_struck(typed)
        if found := OUTLINE.match(title) or _SECTION_NUMBER.match(title):
            block.number = found[0].rstrip(". \t")
            if block.depth >= BOLD_DEPTH or block.number[0].isalpha():
                block.depth = self._depth(block.number)
        elif title.lower().startswith("appendix") and len(self.blocks) > _PAST_CONTENTS:
            block.depth = self.marked_depth = 1
        asks = MODAL.search(title) and not (title.endswith("?") or _NAMES_ENTRY.match(title) or LABEL.match(title))
        if re.match(r"(?:Figure|Table) (?:[A-Z]-?)?\d", title):
            return Block(shape="aside", start=block.start, end=block.end)
        if asks and title.endswith(":") and block.depth >= BOLD_DEPTH and not tag_meaning(title):
            return Block(shape="paragraph", start=block.start, end=block.end)
        if asks and len(title.split()) > 5 and not title.endswith(":"):
            return Block(shape="item", start=block.start, end=block.end)
        return block

    def _depth(self, number: str) -> int:
        """A line that only its number makes a heading does not end a marked section."""
        return min(self.marked_depth + number.removesuffix(".0").count(".") + 1, BOLD_DEPTH - 1)

    def _awaits_figure(self, text: str) -> bool:
        last = self.blocks[-1]
        if last.number.isdigit() and text.startswith(f"{int(last.number) + 1}."):
            return False
        if self.above.split()[-1] in DANGLING - {"and", "or"}:
            return True
        is_prose = len(self.above) >= max(40, 0.8 * self.width) or self.above[0].islower() or DEMAND.search(self.above)
        is_cut = is_prose and not FINISHED.search(self.above) and not last.number and last.shape == "paragraph"
        return bool(is_cut and re.match(r"(?!1\.)\d+\.(?!\d)", text))

    def _turn(self, line: TextLine) -> Block | None:
        if not self.is_talk or not (turn := _TURN.match(line.text)) or _MAIL_HEADER.match(line.text):
            return None
        self.speaker = turn["name"]
        if turn.end() == len(line.text):
            return Block(shape="aside", start=line.start, end=line.end)
        return Block(shape="paragraph", start=line.start + turn.end(), end=line.end)

    def _continues(self, line: TextLine, following: list[str]) -> bool:
        """Whether a line is the hard-wrapped rest of the line above, rather than the next entry of a bare list."""
        above, text, last = self.above, line.text, self.blocks[-1]
        is_full = len(above) >= 0.7 * self.width
        if text.startswith(("As a ", "As an ")) and not above.endswith((",", "-")):
            return False
        if _STEP.match(text) and (_STEP.match(self.opening) or _SCENARIO.match(self.opening)):
            return True
        if last.shape == "item" and line.indent > last.depth and not above.endswith(":"):
            return True
        if last.shape == "field" and not (is_full and len(above) > 50):
            return False
        if above.endswith(":"):
            return text[0].islower() and is_full
        if FINISHED.search(above):
            is_sentence = FINISHED.search(text) or len(text) >= 0.7 * self.width or text[0].islower()
            return bool(is_sentence) and not is_named_section(text) and (is_full or above[-3:-2] == ".")
        if above.endswith((",", "-", "(", "/", "&")) or above.split()[-1] in DANGLING:
            return True
        paragraph = [text, *following[: following.index("")]] if "" in following else [text, *following]
        ends_as_prose = any(FINISHED.search(one) for one in paragraph)
        is_predicate = _KEY_WORD.match(text) and not MODAL.search(above)
        if (text[0].islower() and (ends_as_prose or not self.opening[0].islower())) or is_predicate:
            return True
        has_no_room = len(above) >= 30 and len(above) + len(text.split()[0]) + 1 >= 0.85 * self.width
        return has_no_room and ends_as_prose and self.width <= 160 and not re.match(r"(?:The|As an?|It|We)\s", text)


def _is_conversation(lines: list[TextLine]) -> bool:
    """Whether people take turns. "Admin: can ban users" opens with a name too, but nobody is spoken to."""
    turns = [
        (turn["name"], line.text[turn.end() :] or following.text)
        for line, following in zip(lines, [*lines[1:], *lines[:1]], strict=True)
        if (turn := _TURN.match(line.text)) and not _MAIL_HEADER.match(line.text)
        if not (column_role(turn["name"]) or tag_meaning(turn["name"]) or LABEL.match(line.text))
        if not is_named_section(turn["name"])
    ]
    names = {name for name, _ in turns}
    spoken = sum(bool(_SPOKEN.search(said)) for _, said in turns)
    is_most = len(turns) * 4 >= sum(bool(line.text) for line in lines)
    return 1 < len(names) < len(turns) <= spoken * 3 and is_most


def _marked(line: TextLine, following: list[str]) -> Block | None:
    """The block that a line opens by its own marks."""
    bullet = BULLET.match(line.text)
    skipped = bullet.end() if bullet and bullet.end() < len(line.text) else 0
    text, number = line.text[skipped:], (bullet["number"] or "" if bullet and skipped else "")
    block = Block(shape="item", start=line.start + skipped, end=line.end, depth=line.indent, number=number)
    below = next(filter(None, following), "")
    is_mail_header = _MAIL_HEADER.match(line.text) and (text.lower().startswith("subject") or not DEMAND.search(text))
    if is_mail_header or _CONTENTS_LINE.search(text[-200:]) or _FORMALITY.match(line.text):
        block.shape = "aside"
    elif (field := _FIELD.match(text)) and _is_field(field[1], text[field.end() :]):
        block.shape, block.cells = "field", [Cell(name=field[1], start=block.start + field.end(), end=line.end)]
    elif outline := OUTLINE.match(text):
        title = text[outline.end() :]
        block.start, block.number = block.start + outline.end(), outline[0].rstrip(". \t")
        goes_on = bool(following) and following[0][:1].islower() and not BULLET.match(following[0])
        if not (skipped or goes_on or len(title.split()) > 9 or MODAL.search(title) or title.endswith(".")):
            block.shape = "heading"
    elif number and (is_named_section(text) or (is_short(text) and below.startswith(f"{number}.1"))):
        block.shape = "heading"
    elif not skipped:
        block.shape = "paragraph"
        words = shown_with_struck(text[:80])
        opens_entry = LABEL.match(words) or _SCENARIO.match(text) or without_tags(words[:30] + " …")[1]
        return block if opens_entry or text.startswith("[^") else None
    return block


def _is_field(name: str, value: str) -> bool:
    """ "Status: draft" tells of an entry, and "Status: users can see it" is one."""
    role, value = column_role(name), shown(value)
    if role == "priority":
        return bool(tag_meaning(value))
    if role == "id":
        return " " not in value and any(map(str.isdigit, value))
    return role in ("rationale", "criteria") or (role in ("status", "about") and not DEMAND.search(value))


def _with_scenarios(blocks: list[Block], text: str, offset: int) -> list[Block]:
    """Joins the steps from Given or When to the last Then or And into one block, with the line that names them."""
    steps = "".join(_step(block, text[block.start - offset : block.end - offset]) for block in blocks)
    for found in reversed([*re.finditer(r"(?:n?(?:o[oa]{0,50}[OA]|O)|N)[aA]*", steps)]):
        scenario = {"shape": "scenario", "end": blocks[found.end() - 1].end}
        blocks[found.start() : found.end()] = [blocks[found.start()].model_copy(update=scenario)]
    return blocks


def _step(block: Block, typed: str) -> str:
    """ "n" if the block names a scenario, "o" if it opens one and "a" if it adds a step. A capital has the Then."""
    if block.shape not in ("item", "paragraph") or not (step := _STEP.match(typed) or _SCENARIO.match(typed)):
        return "-"
    letter = "n" if step.re is _SCENARIO else "o" if step[1].lower() in ("given", "when") else "a"
    return letter.upper() if re.search(r"(?ism)^\W*then\b|\A\W*given\b.*\bthen\b", typed) else letter


def is_short(text: str) -> bool:
    return len(text.split()) <= 8 and not FINISHED.search(text)


def _is_signature(text: str) -> bool:
    """A name, a title or an address has at most one long word in lower case."""
    is_prose = len(re.findall(r"(?<!\S)[a-z]{4,}[.,]?(?!\S)", text)) > 1 or MODAL.search(text)
    return len(text.split()) <= 10 and not is_prose and not _POSTSCRIPT.match(text)


def _is_plain_heading(text: str, following: list[str], is_first: bool) -> bool:
    if is_named_section(text):
        return True
    below = next(filter(None, following), "")
    words = text.split()
    if not below or not is_short(text) or MODAL.search(text) or words[-1] in DANGLING:
        return False
    if (below[0].islower() and not BULLET.match(below)) or _KEY_WORD.match(following[0]) or _STEP.match(text):
        return False
    is_title = text[0].isupper() and all(not word[0].islower() for word in words if len(word) > 3)
    opens_section = (
        bool(BULLET.match(below)) or len(below.split()) > 6 or below.endswith(".") or is_named_section(below)
    )
    stands_alone = not following[0] or bool(BULLET.match(below))
    is_name = is_first or (len(words) <= 5 and ":" not in text)
    return (opens_section and (is_title or (stands_alone and is_name))) or (
        is_first and is_title and len(words) > 1 and is_name
    )
