"""Kiro: criterion M of requirement N is the requirement N.M, and the user story above it is its reason."""

import re
from itertools import groupby

from specbound.formats.outline import Placed
from specbound.signatures.source import Block, Cell

_REQUIREMENT = r"(?:requirement |req-?)(\d+(?:\.\d+)?[a-z]?)\b"
_NUMBERED = r"(\d+)\.\s"
_STORY = re.compile(r"(?i)user story\W")


def is_spec(placed: list[Placed]) -> bool:
    return any(
        _is_bug_entry(one)
        or (one.block.number and _requirement(one) and one.under("acceptance criteria|requirements? "))
        for one in placed
        if one.block.shape != "heading"
    ) and any(one.opening.lower().startswith(("acceptance criteria", "bug analysis")) for one in placed)


def mark(placed: list[Placed]) -> None:
    for requirement, group in groupby(placed, key=_requirement):
        section = [one for one in group if one.block.shape != "heading"]
        numbered = [one.block for one in section if one.block.number and one.block.shape in ("item", "scenario")]
        criteria = [block for block in numbered if block.depth <= numbered[0].depth] if requirement else []
        _number(criteria, requirement)
        last = None
        for one in section:
            block = one.block
            if _is_bug_entry(one):
                block.label, block.purpose = block.number, "requirement"
            if block.label:
                last = block
            elif last and block.depth > last.depth:
                continue
            elif requirement and _STORY.match(one.opening):
                block.shape, block.cells = "field", [Cell(name="Why", start=block.start, end=block.end)]
            elif (requirement and not criteria) or (
                not requirement and block.shape == "item" and one.under("non-?functional")
            ):
                continue
            else:
                one.set_aside()


def _requirement(one: Placed) -> str:
    named = one.under(_REQUIREMENT) or (one.under(r"requirements$") and one.under(_NUMBERED))
    return named[1] if named else ""


def _is_bug_entry(one: Placed) -> bool:
    return "." in one.block.number and bool(
        one.under("bug analysis") and one.under("expected behavio|unchanged behavio")
    )


def _number(criteria: list[Block], requirement: str) -> None:
    """Where an author repeats a number, the list is shown counted, and is cited so."""
    repeats = len({block.number for block in criteria}) < len(criteria)
    for place, block in enumerate(criteria, 1):
        own = str(place) if repeats else block.number
        block.shape, block.label, block.purpose = "item", own if "." in own else f"{requirement}.{own}", "requirement"
