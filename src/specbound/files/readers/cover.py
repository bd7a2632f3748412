"""A document's cover, which names it and its people, and asks for nothing."""

import re
from collections.abc import Iterator

from specbound.files.readers.parts import PAGE_BREAK, Part, TablePart, TextPart, Unread
from specbound.metrics.text.quantities import has_measure
from specbound.program.reading.plain_lines import FINISHED
from specbound.program.reading.structure import DEMAND, ID, LABEL, column_role, is_named_section

_MOST_PARTS = 30
_MOST_WORDS = 12
_SET_ASIDE = Unread("The cover was read as background.", "If it holds a requirement, move that under a heading.")


def with_cover_aside(parts: list[Part]) -> Iterator[Part]:
    """Mark the cover as background.

    The cover is a first page of short lines. With no page break, it is the names between the title and a heading.
    """
    end = _first_page(parts) or _title_block(parts)
    has_body = any(isinstance(part, TablePart) or (isinstance(part, TextPart) and part.words) for part in parts[end:])
    lines = [_lines(part) if has_body and _is_brief(part) else [] for part in parts[:end]]
    if any(lines):
        yield _SET_ASIDE
    for part, own in zip(parts, lines, strict=False):
        yield TextPart("aside", "\n".join(own)) if own else part
    yield from parts[end:]


def _first_page(parts: list[Part]) -> int:
    end = next((at for at, part in enumerate(parts[:_MOST_PARTS]) if part == PAGE_BREAK), 0)
    page = [part for part in parts[:end] if _lines(part)]
    headings = [part.words for part in parts[:end] if isinstance(part, TextPart) and part.shape == "heading"]
    has_sections = any(is_named_section(one) or re.match(r"\d\.|\d ", one) for one in headings)
    has_list = any(isinstance(part, TextPart) and part.shape == "item" for part in page)
    is_sparse = sum(map(_is_brief, page)) * 2 > len(page) and _are_names(page, 0.5)
    return end if is_sparse and not has_sections and not has_list else 0


def _title_block(parts: list[Part]) -> int:
    for end, part in enumerate(parts[:_MOST_PARTS]):
        is_heading = isinstance(part, TextPart) and part.shape == "heading"
        if isinstance(part, TextPart) and is_heading and any(map(_lines, parts[:end])):
            titles = [one.words for one in parts[:end] if isinstance(one, TextPart) and one.shape == "heading"]
            block = [one for one in parts[:end] if _lines(one)]
            is_titled = not any(map(is_named_section, titles)) and len(" ".join(titles).split()) != 1
            return end if is_titled and all(map(_is_brief, block)) and _are_names(block, 1) else 0
    return 0


def _lines(part: Part) -> list[str]:
    if isinstance(part, TablePart):
        return [": ".join(filter(None, row)) for row in part.rows]
    return part.words.splitlines() if isinstance(part, TextPart) and part.shape in ("paragraph", "item") else []


def _is_brief(part: Part) -> bool:
    """No sentence, limit, id or list, and no table of requirements."""
    if isinstance(part, TablePart):
        roles = set(map(column_role, part.rows[0]))
        is_backlog = roles & {"priority", "target", "criteria"} or ("text" in roles and "about" not in roles)
        texts = [cell for row in part.rows for cell in row]
        if is_backlog or sum(bool(ID.fullmatch(row[0])) and row[0][:1].isalpha() for row in part.rows) > 1:
            return False
    elif isinstance(part, TextPart) and part.shape == "paragraph":
        texts = _lines(part)
    else:
        return False
    return not any(map(_may_ask, texts))


def _may_ask(line: str) -> bool:
    words = line.split()
    is_sentence = FINISHED.search(line.removesuffix(":")) and sum(map(str.islower, words)) > 1
    has_limit = has_measure(line)
    return bool(len(words) > _MOST_WORDS or is_sentence or has_limit or DEMAND.search(line) or LABEL.match(line))


def _are_names(parts: list[Part], share: float) -> bool:
    """Whether that share of the lines ends in a name, a version or a date. "Export to a file" does not."""
    lines = [line for part in parts if isinstance(part, TextPart) for line in _lines(part)]
    named = sum(not any(word.islower() for word in _ending(line)) for line in lines)
    return named >= share * len(lines)


def _ending(line: str) -> list[str]:
    words = line.split()
    return [] if re.search(r"[\d@:]", line) else words[-2:]
