"""Kiro: criterion M of requirement N is the requirement N.M, and the user story above it is its reason."""

import re
from itertools import groupby

from specbound.signatures.source import Cell
from specbound.spec_tools.headed_blocks import HeadedBlock

# "Requirement 1", "REQ-1", "1. Sign-in", and the first in any other language.
_REQUIREMENT = re.compile(r"(?i)(?:(?P<word>[^\W\d]+)[ -]?)?(?P<number>\d+(?:\.\d+)?[a-z]?)(?![\w.]\w)")
_STORY = re.compile(r"(?i)user story\W+")


def is_spec(placed: list[HeadedBlock]) -> bool:
    listed = [one for one in placed if one.block.shape in ("item", "scenario") and _requirement(one)]
    is_named = any(one.under("requirement ?\\d") for one in listed)
    has_criteria = any(one.opening.lower().startswith("acceptance criteria") for one in placed)
    is_ears = sum("SHALL" in one.opening and one.block.number != "" for one in listed) * 2 > len(listed)
    is_translated = is_ears and all(len(one.path) > 2 for one in listed) and not any(one.under("req") for one in placed)
    return (has_criteria and (is_named or is_ears)) or is_translated or any(map(_is_bug_entry, placed))


def mark(placed: list[HeadedBlock], text: str) -> None:
    for requirement, group in groupby(placed, key=_requirement):
        section = list(group)
        _number(_criteria(section), requirement)
        is_numbered = any(one.block.label for one in section)
        entry = None
        for one in section:
            block = one.block
            if _is_bug_entry(one):
                block.label, block.purpose = block.number, "requirement"
            if block.label:
                entry = one
            elif entry and entry.holds(one):
                entry.join(one)
            elif requirement and block.shape != "heading" and _STORY.match(one.opening):
                start = text.find(":", block.start, block.end) + 1 or block.start
                start += len(text[start : block.end]) - len(text[start : block.end].lstrip("* "))
                block.shape, block.cells = "field", [Cell(name="Why", start=start, end=block.end)]
            elif block.shape != "field":
                entry = None
                if is_numbered or not requirement:
                    one.set_aside()


def _requirement(one: HeadedBlock) -> str:
    """The number of the requirement that a block stands under. The title of the document has none."""
    found = [named for title in one.path[1:] or one.path if (named := _REQUIREMENT.match(title))]
    own = [named for named in found if (named["word"] or "").lower().startswith("req")] or found
    return own[-1]["number"] if own else ""


def _is_bug_entry(one: HeadedBlock) -> bool:
    return "." in one.block.number and bool(one.under("bug analysis") and one.under("(?:expected|unchanged) behavio"))


def _criteria(section: list[HeadedBlock]) -> list[HeadedBlock]:
    """The outermost entries of a requirement's numbered list, or else of the bullets under its criteria."""
    listed = [one for one in section if one.block.shape in ("item", "scenario") and _requirement(one)]
    named = [one for one in listed if one.under(".*acceptance criteria")]
    numbered = [one for one in named or listed if one.block.number] or named
    return [one for one in numbered if one.block.depth <= numbered[0].block.depth and not one.under(".*notes?:?$")]


def _number(criteria: list[HeadedBlock], requirement: str) -> None:
    """Label each criterion N.M. Where an author repeats a number or gives none, M is its place, as it is shown."""
    is_counted = len({one.block.number for one in criteria} - {""}) < len(criteria)
    for place, block in enumerate((one.block for one in criteria), 1):
        own = str(place) if is_counted else block.number
        block.shape, block.label, block.purpose = "item", own if "." in own else f"{requirement}.{own}", "requirement"
