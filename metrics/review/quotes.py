"""Finds a reviewer's quote in a text. Emphasis, case, spacing, punctuation and citations may differ."""

import re
from bisect import bisect_left
from itertools import accumulate

from specbound.metrics.text.citations import with_markers_as
from specbound.metrics.text.rules import fold
from specbound.metrics.text.spans import Span
from specbound.metrics.text.words import UNSPACED

_TOKEN = re.compile(rf"[^\W_{UNSPACED}]+|[^\W_]")
_ELLIPSIS = re.compile(r"…|\.\.\.")


def _tokens(text: str) -> list[re.Match[str]]:
    return list(_TOKEN.finditer(fold(with_markers_as(text, lambda marker: " " * len(marker)))))


class Quotable:
    """A text, prepared for finding quotes in it."""

    def __init__(self, text: str) -> None:
        self._tokens = _tokens(text)
        self._words = "".join(f" {token[0]}" for token in self._tokens) + " "
        self._starts = [0, *accumulate(len(token[0]) + 1 for token in self._tokens)]

    def _places(self, words: str) -> list[Span]:
        wanted = [token[0] for token in _tokens(words)]
        found = re.finditer(re.escape(f" {' '.join(wanted)}") + "(?= )", self._words) if wanted else ()
        firsts = (bisect_left(self._starts, one.start()) for one in found)
        return [(self._tokens[first].start(), self._tokens[first + len(wanted) - 1].end()) for first in firsts]

    def find(self, quote: str) -> list[Span]:
        """Every place of the quote. Of one with words left out, each piece must be there, and the longest is placed."""
        if whole := self._places(quote):
            return whole
        pieces = [self._places(piece) for piece in sorted(_ELLIPSIS.split(quote), key=len) if _TOKEN.search(piece)]
        return pieces[-1] if pieces and all(pieces) else []
