"""Lays a text out in blocks: sets page headers aside, takes what Markdown marks, and reads the rest by its lines."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from specbound.metrics.text.blocks import markdown_blocks
from specbound.metrics.text.plain_text import PlainText
from specbound.metrics.text.quantities import has_measure
from specbound.program.reading.marks import blanked, shown
from specbound.program.reading.plain_lines import BULLET, FINISHED, is_short, line_blocks, lines_of
from specbound.program.reading.structure import DEMAND, MODAL, column_role
from specbound.signatures.source import Block, Cell, Source

_CELL = re.compile(r"(?:\\.|[^|\r\n])*+\|?")
_PAGE_NUMBER = re.compile(r"(?i)^page\b\s*(?:\d|$)|\bpage \d+(?: of \d+)?$|^-?\s*\d{1,4}\s*-?$")
_TOML_FRONT_MATTER = re.compile(r"\+\+\+\s[^+]*\n\+\+\+")
_PROPERTIES = re.compile(
    r"\s*+#+ [^\r\n]++\s++((?:[*_]*[^\W\d_][\w /-]{0,30}[*_]*:[*_]* [^\r\n]++(?:\r\n?|\n|\Z)){2,40})"
)
_WHOLLY_FENCED = re.compile(r"\s*+(```\w*)\r?\n(?:(?!```).)*+(```)\s*", re.DOTALL)
_QUOTE_MARK = re.compile(r"(?m)^[ \t]*+(?:> ?)++(?!=|\d++(?![.)] ))|\A\ufeff")
_PAGE_HEADER_REACH = 6
_PROPERTIES_REACH = 10_000


def laid_out(source: Source, known: Sequence[Block] | None = None) -> Source:
    """The source with its blocks. `known` are the headings, tables and asides that a file's own format marks."""
    if source.blocks:
        return source
    ignored = (
        _ignored_spans(source.text) if known is None else [found.span() for found in _QUOTE_MARK.finditer(source.text)]
    )
    text = blanked(source.text, ignored)
    known = list(_markdown_blocks(text)) if known is None else known
    blocks = line_blocks(text, 0, sorted([*known, *_properties(text)], key=lambda block: block.start))
    if len(blocks) == 1 and blocks[0].shape == "heading":
        blocks[0].shape = "paragraph"
    return source.model_copy(update={"blocks": blocks, "ignored": ignored})


def _ignored_spans(text: str) -> list[tuple[int, int]]:
    """Quote marks, a fence around the whole text, and page headers with the blank lines around them."""
    spans = [found.span() for found in _QUOTE_MARK.finditer(text)]
    if fenced := _WHOLLY_FENCED.fullmatch(text):
        spans += [fenced.span(1), fenced.span(2)]
    lines = lines_of(text)
    patterns = [re.sub(r"\d+", "0", line.text) for line in lines]
    numbers = [index for index, line in enumerate(lines) if len(line.text) < 120 and _PAGE_NUMBER.search(line.text)]
    reach = range(-_PAGE_HEADER_REACH, _PAGE_HEADER_REACH + 1)
    near = {index + step for index in numbers for step in reach if 0 <= index + step < len(lines)}
    seen = Counter(patterns[index] for index in near)

    def recurs(index: int) -> bool:
        line = lines[index].text
        is_content = FINISHED.search(line.removesuffix(":")) or MODAL.search(line) or BULLET.match(line)
        return not line or (seen[patterns[index]] >= max(2, len(numbers) // 4) and not is_content)

    last = -1
    for index in numbers:
        if index > last and (recurs(index) or re.fullmatch(r"(?i)page \d+(?: of \d+)?", lines[index].text)):
            first = last = index
            while first and recurs(first - 1):
                first -= 1
            while last + 1 < len(lines) and recurs(last + 1):
                last += 1
            # One line end stays, so that a sentence goes on over the page as over any wrap.
            end = lines[last + 1].start - lines[last + 1].indent - 1 if last + 1 < len(lines) else len(text)
            spans.append((lines[first - 1].end if first else 0, end))
    return spans


def _properties(text: str) -> Iterator[Block]:
    """The properties under an exported page's title. Those with known names show what the rest are."""
    found = _PROPERTIES.match(text[:_PROPERTIES_REACH].replace("\u00a0", " "))
    lines = [line for line in lines_of(found[1], found.start(1)) if line.text] if found else []
    roles = [column_role(line.text.partition(":")[0]) for line in lines]
    if sum(role in ("about", "status") for role in roles) < min(2, len(lines) / 2):
        return
    for line, role in zip(lines, roles, strict=True):
        value = line.text.partition(":")[2]
        if not (role or has_measure(value) or DEMAND.search(value) or len(value.split()) > 8):
            yield Block(shape="aside", start=line.start, end=line.end)


def _markdown_blocks(text: str) -> Iterator[Block]:
    """Headings, tables, code, comments and front matter. Paragraphs and lists are read by their lines."""
    visible, names = PlainText(), list[str]()
    blocks = markdown_blocks(text, visible)
    if text.startswith("---") and visible.hidden and visible.hidden[0][0] == 0:
        yield Block(shape="aside", start=0, end=visible.hidden[0][1])
    elif front := _TOML_FRONT_MATTER.match(text):
        yield Block(shape="aside", start=0, end=front.end())
        blocks = [block for block in blocks if block.start >= front.end()]
    for block in blocks:
        typed = text[block.start : block.end]
        start, end = block.end - len(typed.lstrip()), block.start + len(typed.rstrip())
        typed = typed.strip()
        if block.kind == "row":
            cells = _cells(text, start + typed.startswith("|"), end, len(block.cells))
            names = names if block.header else [shown(text[first:last]) for first, last in cells]
            named = [Cell(name=name, start=cell[0], end=cell[1]) for name, cell in zip(names, cells, strict=False)]
            yield Block(shape="row" if block.header else "header", start=start, end=end, cells=named)
        elif block.kind == "code" and (block.info not in (None, "gherkin", "feature") or typed.startswith("<")):
            yield Block(shape="aside", start=start, end=end)
        elif typed.startswith("<!--"):
            yield Block(shape="paragraph", start=start, end=end)
        elif block.kind == "heading":
            title, *underline = re.split(r"\r\n?|\n", typed)
            # A rule under a paragraph, or the two dashes over a signature, make no heading.
            if (re.search(r"\w", title) and not underline) or (
                len(underline) == 1 and is_short(title) and len(underline[0].strip()) > 2
            ):
                marks = len(title) - len(title.lstrip("# \t"))
                end = start + len(re.sub(r"\s#+$", "", title).rstrip())
                yield Block(shape="heading", start=min(start + marks, end), end=end, depth=block.level)


def _cells(text: str, start: int, end: int, count: int) -> list[tuple[int, int]]:
    spans = []
    for found in _CELL.finditer(text, start, end):
        cell = found[0].removesuffix("|").rstrip()
        spans.append((found.start() + len(cell) - len(cell.lstrip()), found.start() + len(cell)))
    return [*spans, *[(end, end)] * count][:count]
