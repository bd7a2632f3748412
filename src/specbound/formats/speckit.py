"""GitHub Spec Kit: each FR, NFR and SC entry of `spec.md` is a requirement, and the stories' scenarios test them."""

import re

from specbound.formats.outline import Placed

_ENTRY = re.compile(r"\W*((?:N?FR|SC|CON|DEP|NG)(?:-[A-Z]+)*-?\d[\w.]*?)\.?(?![\w.])")
_OTHER_ENTRY = re.compile(r"\W*([A-Z]{1,6}(?:-[A-Z]+)*-\d+[a-z]?)\b")


def is_spec(placed: list[Placed]) -> bool:
    prefixes = {found[1][:2] for one in placed if one.block.shape == "item" and (found := _ENTRY.match(one.opening))}
    is_titled = any(one.under("feature specification|user scenarios") for one in placed if one.block.shape == "heading")
    return is_titled and bool(prefixes or any(_ENTRY.match(one.opening) for one in placed))


def mark(placed: list[Placed]) -> None:
    entry = None
    for one in placed:
        block = one.block
        in_requirements = one.under(
            r".*(?:requirements|success criteria|outcomes|constraints|dependencies|scope|non-goals)"
        )
        named = in_requirements and (_ENTRY.match(one.opening) or _OTHER_ENTRY.match(one.opening))
        if named and block.shape in ("item", "paragraph", "row", "scenario"):
            block.shape = "item" if block.shape == "scenario" else block.shape
            entry, block.label, block.purpose = block, named[1], "requirement"
        elif block.shape == "heading":
            entry = None
        elif (entry and (block.depth > entry.depth or entry.shape == "paragraph")) or one.under(_ENTRY.pattern):
            continue
        elif block.shape == "scenario" or (block.number and one.under("acceptance scenarios")):
            block.purpose = "criterion"
        elif not (one.under("non-?functional") and block.shape == "item" and not one.under("key entities")):
            one.set_aside()
