"""Citations by number: `[1]`, `[1, 2]`, `[1-3]`, `[^1]` and `【1】`. `references.py` reads those by id."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

MARKER = r"[\[【［]\^?\d{1,5}(?: ?[,;，、–-] ?\d{1,5}){0,40}(?:†[^\[\]【】\n]{0,80})?[\]】］]"
_MARKER = re.compile(MARKER)
# What makes the brackets after it an index or the label of a link.
_NOT_CITING = re.compile(
    r"(?:[a-z]_[a-z]+|[a-z][A-Z][a-z]+|\b(?:arr|argv?|args|rows|items|list|array|[b-ln-rt-z])|[^\d\W]\])\Z"
)
_CODE_ADDRESS_OR_FORMULA = re.compile(
    r"`[^`\n]{1,400}`(?<!``)|/[^\s\[/]*+\[\d++\][\w=&/\[%]\S*+|\?\w++\[\d++\]"
    r"|\$\$[^$]{1,400}\$\$|\$(?=[^\s\d])[^$\n]{1,200}(?<! )\$"
)
_LONGEST_RANGE = 200


class Marker(NamedTuple):
    start: int
    end: int
    numbers: tuple[int, ...]


def markers(text: str, *, in_markdown: bool = True) -> Iterator[Marker]:
    """Every marker that is no index, and is in no code span, address or formula."""

    def blank(found: re.Match[str]) -> str:
        return found[0] if found[0][0] == "`" and not in_markdown else " " * len(found[0])

    for match in _MARKER.finditer(_CODE_ADDRESS_OR_FORMULA.sub(blank, text)):
        start = match.start()
        if match[0][0] == "[" and _NOT_CITING.search(text, max(0, start - 20), start):
            continue
        numbers: list[int] = []
        for low, high in re.findall(r"(\d+)(?: ?[-–] ?(\d+))?", match[0].partition("†")[0]):
            first, last = int(low), int(high or low)
            numbers += range(first, last + 1) if 0 <= last - first <= _LONGEST_RANGE else (first, last)
        is_interval = len(numbers) == 2 and numbers[0] == 0
        if not is_interval:
            yield Marker(start, match.end(), tuple(numbers))


def cited(text: str) -> set[int]:
    return {number for marker in markers(text) for number in marker.numbers}


def with_markers_as(text: str, replacement: Callable[[str], str]) -> str:
    """The text with each marker replaced. One that is replaced by nothing takes the space before it along."""
    pieces, position = [], 0
    for marker in markers(text):
        new, before = replacement(text[marker.start : marker.end]), text[position : marker.start]
        pieces += [before if new else before.rstrip(" "), new]
        position = marker.end
    return "".join([*pieces, text[position:]])


def without_markers(text: str) -> str:
    return with_markers_as(text, lambda _: "")
