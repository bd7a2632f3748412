"""A document's cover, which names it and its people, and asks for nothing."""

import re

from specbound.files.readers.parts import PAGE_BREAK, Part, TablePart, TextPart, Unread
from specbound.metrics.text.quantities import has_measure
from specbound.program.reading.plain_lines import FINISHED
from specbound.program.reading.structure import DEMAND, ID, LABEL, column_role, is_named_section

_MOST_PARTS = 30
_MOST_WORDS = 12
_SET_ASIDE = Unread("The cover was read as background.", "If it holds a requirement, move that under a heading.")


def with_cover_aside(parts: list[Part]) -> list[Part]:
    """Mark the cover as background.

    The cover is a first page that is mostly names. With no page break, it is the names between the title and a heading.
    """
    top = parts[:_MOST_PARTS]
    end = top.index(PAGE_BREAK) if PAGE_BREAK in top else 0
    if not _is_cover(top[:end], share=0.5):
        end = next((at for at, part in enumerate(top) if _is_heading(part) and any(map(_lines, top[:at]))), 0)
        if not _is_cover(top[:end], share=1):
            return parts
    if not any(_lines(part) or _is_heading(part) for part in parts[end:]):
        return parts
    cover = [TextPart("aside", "\n".join(_lines(part))) if _is_brief(part) else part for part in top[:end]]
    return [_SET_ASIDE, *cover, *parts[end:]]


def _is_cover(page: list[Part], share: float) -> bool:
    """Whether it has no section or list, and that share of it is brief and ends in a name, a version or a date."""
    texts = [part for part in page if isinstance(part, TextPart)]
    titles = [part.words for part in texts if _is_heading(part)]
    has_sections = any(is_named_section(title) or re.match(r"\d[. ]", title) for title in titles)
    if has_sections or any(part.shape == "item" for part in texts):
        return False
    if share == 1 and len(" ".join(titles).split()) == 1:  # One word, such as "Features", heads a list.
        return False
    brief = [_is_brief(part) for part in page if _lines(part)]
    named = [_ends_in_a_name(line) for part in texts for line in _lines(part)]
    return any(brief) and sum(brief) >= share * len(brief) and sum(named) >= share * len(named)


def _is_heading(part: Part) -> bool:
    return isinstance(part, TextPart) and part.shape == "heading"


def _lines(part: Part) -> list[str]:
    if isinstance(part, TablePart):
        return [": ".join(filter(None, row)) for row in part.rows]
    return part.words.splitlines() if isinstance(part, TextPart) and part.shape in ("paragraph", "item") else []


def _is_brief(part: Part) -> bool:
    """No sentence, limit or id, and no table of requirements."""
    if not isinstance(part, TablePart):
        return bool(_lines(part)) and not any(map(_may_ask, _lines(part)))
    roles = set(map(column_role, part.rows[0]))
    is_backlog = roles & {"priority", "target", "criteria"} or ("text" in roles and "about" not in roles)
    has_ids = sum(bool(ID.fullmatch(row[0])) and row[0][:1].isalpha() for row in part.rows) > 1
    return not (is_backlog or has_ids or any(_may_ask(cell) for row in part.rows for cell in row))


def _may_ask(line: str) -> bool:
    words = line.split()
    is_sentence = FINISHED.search(line.removesuffix(":")) and sum(map(str.islower, words)) > 1
    return bool(
        len(words) > _MOST_WORDS or is_sentence or has_measure(line) or DEMAND.search(line) or LABEL.match(line)
    )


def _ends_in_a_name(line: str) -> bool:
    return bool(re.search(r"[\d@:]", line)) or not any(map(str.islower, line.split()[-2:]))
