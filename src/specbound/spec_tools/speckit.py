"""GitHub Spec Kit: each FR, NFR and SC entry of `spec.md` is a requirement, and the stories' scenarios test them."""

import re

from specbound.spec_tools.headed_blocks import HeadedBlock

_ENTRY = re.compile(r"\W*((?:N?FR|SC)(?:-[A-Z\d]+)*-?\d[a-z\d.]*?)\.?(?![A-Za-z\d.-])( ?[:：(\[–—-])?")
_ANY_ENTRY = re.compile(r"\W*([A-Z]{1,6}(?:-[A-Z]+)*-\d+[a-z]?)\b")
_OF_ENTRIES = r".*(?:requirements|success criteria|outcomes|constraints|dependencies|scope|non-goals)\b"
_TEMPLATE_NOTE = re.compile(r" [*_]*\((?:mandatory|optional)\)[*_]*\Z")


def is_spec(placed: list[HeadedBlock]) -> bool:
    """Whether this is Spec Kit's: by its title, or by its two series of ids where the headings are translated."""
    series = {found[1][:2] for one in placed if (found := _ENTRY.match(one.opening))}
    is_titled = any(one.under("feature specification|user scenarios") for one in placed if one.block.shape == "heading")
    is_exported = is_titled and any(one.opening.startswith("Priority: ") for one in placed)
    return (bool(series) or is_exported) and (is_titled or series >= {"FR", "SC"})


def mark(placed: list[HeadedBlock], text: str) -> None:
    entry = header = None
    seen: set[str] = set()
    for one in placed:
        block, label = one.block, _label(one, seen)
        header = block if block.shape == "header" else header
        if block.shape == "heading":
            entry = None
            # "(mandatory)" tells the template's user to keep the section, and is no priority.
            block.end = note.start() if (note := _TEMPLATE_NOTE.search(text, block.start, block.end)) else block.end
        elif label and header and block.shape == "row":
            header.purpose = None
        elif label or (not entry and block.shape != "field" and one.path and _ENTRY.match(one.path[-1])):
            entry, block.label, block.purpose = one, label, "requirement"
            block.shape = "item" if block.shape == "scenario" else block.shape
        elif block.shape == "scenario" or (block.number and one.under("acceptance scenarios")):
            entry, block.purpose = None, "criterion"
        elif entry and (entry.holds(one) or (entry.block.shape == "paragraph" and block.shape == "item")):
            entry.join(one)
        else:
            entry = None if block.shape != "field" or not one.under(_ENTRY.pattern) else entry
            one.set_aside()
        seen.update(filter(None, [label]))


def _label(one: HeadedBlock, seen: set[str]) -> str | None:
    """The id of the entry that a block opens. One in a checklist or a table of links only refers to its entry."""
    if one.under(_OF_ENTRIES) and not one.under(".*(?:checklist|clarifications|key entities)"):
        found = _ENTRY.match(one.opening) or _ANY_ENTRY.match(one.opening)
        return found[1] if found and not (found[1] in seen and one.block.shape == "row") else None
    found = _ENTRY.match(one.opening)
    return found[1] if found and found[2] and found[1] not in seen and not one.under("clarifications") else None
