"""Compares and replaces spans of a text."""

from array import array
from collections.abc import Iterable, Sequence
from typing import TypeAlias

Span: TypeAlias = tuple[int, int]
# A span, and the text that takes its place. Several come in the order of the text, and do not overlap.
Replacement: TypeAlias = tuple[Span, str]


def overlaps(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def outside(spans: Iterable[Span], others: Iterable[Span]) -> list[Span]:
    """The spans that the others do not cover."""
    covered = {position for start, end in others for position in range(start, end)}
    return [(start, end) for start, end in spans if start not in covered or end - 1 not in covered]


def replaced(text: str, replacements: Iterable[Replacement]) -> str:
    pieces, position = [], 0
    for (start, end), new in replacements:
        pieces += [text[position:start], new]
        position = end
    return "".join([*pieces, text[position:]])


def replaced_with_origins(text: str, replacements: Sequence[Replacement]) -> tuple[str, Sequence[int]]:
    """The new text, and for each of its characters and its end the offset in the old one."""
    if not replacements:
        return text, range(len(text) + 1)
    origins, position = array("i"), 0
    for (start, end), new in replacements:
        origins.extend([*range(position, start), *[start] * len(new)])
        position = end
    origins.extend(range(position, len(text) + 1))
    return replaced(text, replacements), origins
