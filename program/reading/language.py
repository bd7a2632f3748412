"""Tells which statements are not in English."""

import re

from specbound.program.reading.passages import Passage
from specbound.program.reading.vocabulary import grammar


def mark_foreign(passages: list[Passage]) -> None:
    """A short statement has too few words to tell, so it follows the text as a whole."""
    counts = [_language_marks(passage.text) for passage in passages]
    mostly = sum(foreign for foreign, _ in counts) > sum(english for _, english in counts)
    for passage, (foreign, english) in zip(passages, counts, strict=True):
        passage.foreign = english <= foreign if mostly else foreign >= 3 and not english


def _language_marks(text: str) -> tuple[int, int]:
    words = re.findall(r"[^\W\d_]+", re.sub(r"https?:\S+|\.com\b", "", text.lower()))
    foreign, english = grammar("foreign"), grammar("english")
    in_other_script = 0 if text.isascii() else sum(max(1, len(word) // 3) for word in words if max(word) > "\u024f")
    return sum(word in foreign for word in words) + in_other_script, sum(word in english for word in words)
