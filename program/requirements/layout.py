"""Reads the layout of a text: headings, list items, table rows and paragraphs, whatever the line wrapping."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Literal

from specbound.program.requirements.vocabulary import HAS_MODAL, either, grammar, is_verb

Shape = Literal["heading", "item", "row", "prose", "aside", "remark"]

# An author's id: "FR-1:", "[SRSreq 01]", "cES1005.2:", "#G04#", "CC-01 The", "B.4 The".
LABEL = re.compile(
    r"(?:\*\*)?(?:\[(?P<bracketed>[A-Za-z][\w.-]{0,15} ?\d[\w.-]{0,8})\]|#(?P<tag>\w{1,12})#"
    r"|(?P<marked>[A-Za-z]{1,10}(?:[-_][A-Za-z]{1,10}){0,2}[-_]?\d{1,6}(?:[.-]\w{1,4}){0,4})"
    r"(?:\*\*)?(?:[:)]|\.(?=\s)|\s[-–—])"
    r"|(?P<bare>[A-Z]{1,8}(?:-[A-Z]{1,8})?[-.]?\d{1,6}(?:\.\d{1,3}){0,4})(?=(?:\*\*)?\s+[A-Z]))"
    r"(?:\*\*)?:?[ \t]+"
)
_MOSCOW = re.compile(r"(?:MUST|SHOULD|COULD|WON['’]T|Must|Should|Could|Won['’]t|[MSCW])(?i:[ -]have)?(?::| [-–—]) ")
_REMARK = re.compile(r"> ?[^:]{1,40}: ")
_LINE = re.compile(r"[^\r\n\f]*(?:\r\n|[\r\n\f]|$)")
# Text taken from a PDF often has "z" or "o" where the bullet was.
_BULLET = re.compile(
    r"(?:[-*+–—]\s+|[•◦▪●·‣\uf0a7\uf0b7]\s*|[zo] (?=[A-Z])|z(?=[A-Z][a-z]+ )|\(?(?:\d{1,3}|[a-z])[.)]\s+)"
    r"(?:\[[ xX]\]\s+)?"
)
_MARKED_HEADING = re.compile(r"#{1,6}\s+(?P<a>.+)|(?:\*\*|__)(?P<b>[^*_]{1,80})(?:\*\*|__):?")
# "2.1 The system" is numbered, and "2.1 GB" is a figure.
_OUTLINE = re.compile(r"\d{1,2}(?:(?:\.\d{1,3}){2,8}\.?\s+(?=[A-Za-z])|\.\d{1,3}\.?\s+(?=[A-Z])(?![KMGT]i?[BbH]))")
_RULE = re.compile(r"[-=_*~ ]{3,}+|(?=.*?--)[|:\- ]++")
_CONTENTS_LINE = re.compile(r"\.{5,}\s*\d*$")
_PAGE_NUMBER = re.compile(r"(?i)^page\b\s*(?:\d|$)|\bpage \d+(?: of \d+)?$|^-?\s*\d{1,4}\s*-?$")
_MAIL_HEADER = re.compile(
    r"(?i)(?:from|to|cc|bcc|date|sent|subject|attendees|attending|present):\s|sent from my |on .{5,80} wrote:$"
)
_DEMAND = re.compile(r"\b(?:must|shall|should|can)\b")
_SCENARIO_STEP = re.compile(r"(?:Given|When|Then|And|But) ")
_GREETING = re.compile(rf"(?i){either(grammar('greetings'))}\b(?: [\w.'’-]+){{0,3}}[,!:.]?")
_SIGN_OFF = re.compile(rf"(?i:{either(grammar('sign_offs'))})[,!.]*(?: [A-Z][\w.]*){{0,2}}|--")
_FINISHED = re.compile(r"[.!?:;。！？][\"'”’)*]*$")
_WHOLLY_FENCED = re.compile(r"\s*+(```\w*)\r?\n(?:(?!```).)*+(```)\s*", re.DOTALL)
_PAGE_FURNITURE_REACH = 6


@dataclass
class Block:
    """A span of the text without its bullet or heading mark.

    An `aside` is a greeting, signature, code or the like, and a `remark` a backlog's other column.
    """

    shape: Shape
    start: int
    end: int
    indent: int = 0
    number: str = ""  # Its place in an outline, such as "2.1".
    level: int = 0  # A heading's depth, where its marks or number show it.


@dataclass(frozen=True)
class _Line:
    start: int
    text: str
    indent: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def read_layout(text: str) -> tuple[str, list[Block]]:
    """The text with page headers and quote marks blanked out (so offsets hold), and its blocks in order."""
    text = re.sub(r"(?m)^(?:> ?)++|[\ufeff\u200b]", lambda found: " " * len(found[0]), text)
    if fenced := _WHOLLY_FENCED.fullmatch(text):
        text = " " * fenced.end(1) + text[fenced.end(1) : fenced.start(2)].ljust(len(text) - fenced.end(1))
    lines = _lines(text)
    furniture = _page_furniture(lines)
    letters = list(text)
    for index in furniture:
        letters[lines[index].start : lines[index].end] = " " * len(lines[index].text)
    kept = [line for index, line in enumerate(lines) if index not in furniture]
    blocks = _blocks(kept)
    if len(blocks) == 1 and blocks[0].shape == "heading":
        blocks[0].shape = "prose"
    return "".join(letters), blocks


def _lines(text: str) -> list[_Line]:
    lines = []
    for found in _LINE.finditer(text):
        indent = len(found[0]) - len(found[0].lstrip())
        lines.append(_Line(found.start() + indent, found[0].strip(), indent))
    return lines


def _page_furniture(lines: list[_Line]) -> set[int]:
    """Lines that recur around page numbers, and the blank lines among them, which would cut a sentence in two."""
    patterns = [re.sub(r"\d+", "0", line.text) for line in lines]
    numbers = [index for index, line in enumerate(lines) if len(line.text) < 120 and _PAGE_NUMBER.search(line.text)]
    reach = range(-_PAGE_FURNITURE_REACH, _PAGE_FURNITURE_REACH + 1)
    near = {index + step for index in numbers for step in reach if 0 <= index + step < len(lines)}
    seen = Counter(patterns[index] for index in near)

    def recurs(index: int) -> bool:
        line = lines[index].text
        is_content = _FINISHED.search(line.removesuffix(":")) or HAS_MODAL.search(line) or _BULLET.match(line)
        return not line or (seen[patterns[index]] >= max(2, len(numbers) // 4) and not is_content)

    furniture: set[int] = set()
    for index in numbers:
        if not recurs(index) and not re.fullmatch(r"(?i)page \d+(?: of \d+)?", lines[index].text):
            continue
        furniture.add(index)
        for step in (-1, 1):
            other = index + step
            while 0 <= other < len(lines) and other not in furniture and recurs(other):
                furniture.add(other)
                other += step
    return furniture


def _blocks(lines: list[_Line]) -> list[Block]:
    blocks: list[Block] = []
    width = _wrap_width(lines)
    above: _Line | None = None  # The last line of a block that may go on.
    opening = ""
    fenced = signed = False
    for index, line in enumerate(lines):
        if fenced or line.text.startswith(("```", "~~~")):
            if not fenced:
                blocks.append(Block("aside", line.start, line.end))
            elif line.text:
                blocks[-1].end = line.end
            fenced, above = fenced != line.text.startswith(("```", "~~~")), None
            continue
        if not line.text or _RULE.fullmatch(line.text):
            if (
                above
                and line.text
                and line.text[0] in "=-"
                and blocks[-1].start == above.start
                and _is_short(above.text)
            ):
                blocks[-1].shape = "heading"
            above = None
            continue
        following = [other.text for other in lines[index + 1 : index + 9]]
        # A wrap after "at most" can leave "30." or "2.5 Gbit" at the start of a line.
        is_wrapped = above and line.text[0].isdigit() and above.text.split()[-1] in grammar("dangling") - {"and", "or"}
        block = None if is_wrapped else _marked(line)
        signed = bool(_SIGN_OFF.fullmatch(line.text)) or (signed and not block and _is_signature(line.text))
        if not block and above and not signed and _continues(opening, above.text, line.text, following, width):
            blocks[-1].end, above = line.end, line
            continue
        if not block:
            shape: Shape = (
                "aside" if signed else "heading" if _is_plain_heading(line.text, following, not blocks) else "prose"
            )
            block = Block(shape, line.start, line.end, line.indent)
        blocks.append(block)
        above, opening = (line if block.shape in ("item", "prose") else None), line.text[block.start - line.start :]
    return blocks


def _marked(line: _Line) -> Block | None:
    """The block that a line opens by its own marks."""
    text = line.text
    if found := _MARKED_HEADING.fullmatch(text):
        start, end = found.span("a" if found["a"] else "b")
        is_sentence = HAS_MODAL.search(text) and len(text.split()) > 5 and not text.endswith(("?", ":"))
        level = len(text) - len(text.lstrip("#"))
        return Block("item" if is_sentence else "heading", line.start + start, line.start + end, level=level)
    if _REMARK.match(text):
        return Block("remark", line.start + 1, line.end, line.indent)
    if text.startswith("|") and text.count("|") > 1:
        return Block("row", line.start, line.end)
    is_mail_header = _MAIL_HEADER.match(text) and (text.lower().startswith("subject") or not _DEMAND.search(text))
    if _CONTENTS_LINE.search(text[-200:]) or is_mail_header or _GREETING.fullmatch(text):
        return Block("aside", line.start, line.end)
    if found := _OUTLINE.match(text):
        title = text[found.end() :]
        number = found[0].rstrip(". \t")
        is_title = len(title.split()) <= 9 and not HAS_MODAL.search(title) and not title.endswith(".")
        return Block(
            "heading" if is_title else "item",
            line.start + found.end(),
            line.end,
            number=number,
            level=number.removesuffix(".0").count(".") + 1,
        )
    if (found := _BULLET.match(text)) and found.end() < len(text):
        title = text[found.end() :]
        if outline := _OUTLINE.match(title):
            return Block(
                "item", line.end - len(title) + outline.end(), line.end, line.indent, outline[0].rstrip(". \t")
            )
        is_title = text[0].isdigit() and _is_named_section(title)
        return Block("heading" if is_title else "item", line.start + found.end(), line.end, line.indent)
    if LABEL.match(text) or _MOSCOW.match(text):
        return Block("item", line.start, line.end, line.indent)
    return None


def _wrap_width(lines: list[_Line]) -> int:
    """The length of a full line, by the longer lines, so that one unwrapped address does not set it."""
    lengths = sorted(len(line.text) for line in lines if line.text)
    return lengths[int(len(lengths) * 0.9)] if lengths else 0


def _continues(opening: str, above: str, line: str, following: list[str], width: int) -> bool:
    """Whether `line` is the hard-wrapped rest of the line above, rather than the next entry of a bare list."""
    if opening.startswith(("Scenario", "Given ")) and _SCENARIO_STEP.match(line) and not _FINISHED.search(above):
        return True
    if above.endswith(":"):
        return line[0].islower() and len(above) >= 0.7 * width
    if _FINISHED.search(above):
        is_sentence = _FINISHED.search(line) or len(line) >= 0.7 * width or line[0].islower()
        return bool(is_sentence) and not _is_named_section(line) and (len(above) >= 0.7 * width or above[-3:-2] == ".")
    if above.endswith((",", "-", "(", "/", "&")) or above.split()[-1] in grammar("dangling"):
        return True
    paragraph = [line, *following[: following.index("")]] if "" in following else [line, *following]
    ends_as_prose = any(_FINISHED.search(text) for text in paragraph)
    if line[0].islower() and (ends_as_prose or not opening[0].islower()):
        return True
    is_full = len(above) >= 30 and len(above) + len(line.split()[0]) + 1 >= 0.85 * width
    return is_full and ends_as_prose and width <= 160 and not re.match(r"(?:The|As an?|It|We)\s", line)


def _is_short(text: str) -> bool:
    return len(text.split()) <= 8 and not _FINISHED.search(text)


def section_name(heading: str) -> str:
    """A heading in lower case, without its number, marks or a remark in brackets."""
    return heading.lower().replace("’", "'").partition(" (")[0].strip("0123456789.:*_ ")


def is_front_matter(heading: str) -> bool:
    """Whether a heading such as "Definitions, Acronyms and Abbreviations" names only front matter."""
    return grammar("front_matter").issuperset(re.split(r",? and |, | & ", section_name(heading)))


def _is_named_section(text: str) -> bool:
    return section_name(text) in grammar("headings") or is_front_matter(text)


def _is_signature(text: str) -> bool:
    is_afterthought = re.match(r"(?i)(?:p\.?s|also|and|oh|one more|btw|no)\b", text) or text.split()[
        0
    ].lower() in grammar("verbs")
    return len(text.split()) <= 10 and not HAS_MODAL.search(text) and not is_afterthought


def _is_plain_heading(text: str, following: list[str], is_first: bool) -> bool:
    if _is_named_section(text):
        return True
    below = next((line for line in following if line), "")
    words = text.split()
    if not below or not _is_short(text) or HAS_MODAL.search(text) or words[-1] in grammar("dangling"):
        return False
    if below[0].islower() and not _BULLET.match(below):
        return False
    is_title = text[0].isupper() and all(not word[0].islower() for word in words if len(word) > 3)
    opens_section = (
        bool(_BULLET.match(below)) or len(below.split()) > 6 or below.endswith(".") or _is_named_section(below)
    )
    stands_alone = not following[0] or bool(_BULLET.match(below))
    is_name = not is_verb(words[0]) and (is_first or (len(words) <= 5 and ":" not in text))
    return (opens_section and (is_title or (stands_alone and is_name))) or (
        is_first and is_title and len(words) > 1 and is_name
    )
