"""Headings that run into their paragraph, as in "**Problem.** The handsets break"."""

import re

from specbound.metrics.text.words import is_negated
from specbound.program.reading.structure import is_named_section, section_meaning, tag_meaning

_NAME = r"[A-Za-z][A-Za-z'’&/-]*+(?: [A-Za-z'’&/-]++){0,3}"
_STRESSED = rf"(?P<mark>\*{{1,3}}|_{{1,2}})(?P<stressed>{_NAME})(?:\.(?P=mark)|(?P=mark)\.)\s++(?=\S)"
# After a colon, a phrase needs its label: "Performance: under 2 s".
_BEFORE_A_SENTENCE = rf"[*_]{{0,3}}(?P<plain>{_NAME})[*_]{{0,3}}:[*_]{{0,3}} ++(?=[A-Z][a-z]*+(?:\s++[^\s.]++){{2}})"
_RUN_IN = re.compile(rf"(?:\A|(?<=[.!?]\s)|(?<=[.!?]\r\n))(?:{_STRESSED}|{_BEFORE_A_SENTENCE})")
# "Rejected: The claim goes back" is a case, and no section of rejected ideas.
_UNSURE = ("background", "description", "withdrawn", "criteria")


def section_openings(typed: str) -> list[tuple[int, int]]:
    """The spans of those that name a section, each with the space after it."""
    return [found.span() for found in _RUN_IN.finditer(typed) if _names_section(found)]


def _names_section(found: re.Match[str]) -> bool:
    name = found["stressed"] or found["plain"]
    if section_meaning(name) in _UNSURE or tag_meaning(name) == "withdrawn":
        return False
    if tag_meaning(name) or section_meaning(name) == "non_goal":
        return bool(found["stressed"])
    return is_named_section(name) or bool(section_meaning(name))


def label_length(typed: str) -> int:
    """The length of an one-word opening, which only names a topic, or 0. "**Encrypt backups.**" asks for something."""
    if not (found := _RUN_IN.match(typed)) or not (name := found["stressed"]):
        return 0
    asks = " " in name or is_negated(name)
    return 0 if asks else found.end()
