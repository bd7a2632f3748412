"""Finds where sentences begin and end."""

import re

from specbound.metrics.text.citations import MARKER
from specbound.metrics.text.rules import listed

# A citation marker after the full stop belongs to the sentence before it.
_END = re.compile(
    r"(?=[.!?…。！？\n])(?:(?P<stop>(?<![.!?…])[.!?…]++)"
    rf"[\"'”’)\]*_]*+(?:,?[ \t]*+(?:\r?\n[ \t]*+)?{MARKER})*\.?(?=\s|\Z)"
    rf"|[。！？]++[」』”）]*+(?: ?{MARKER})*|\n[^\S\n]*+\n)"
)
_WORD_BEFORE = re.compile(r"[^\s(\[\"“*_]*\Z")
_WORD_AFTER = re.compile(r"\s*+[(\"“'‘*_]{0,4}(\w*)")
_DOTTED = re.compile(r"(?:[A-Za-z]\.)+[A-Za-z]")
_NUMBERING = re.compile(r"\s*(?:\d{1,3}(?:\.\d{1,3})*|[A-Za-z])")


def _ends_sentence(text: str, start: int, end: re.Match[str]) -> bool:
    if not end["stop"] or end[0].endswith("]"):
        return True
    if end.end() == len(text):
        return True
    opening = _WORD_AFTER.match(text, end.end())
    after = opening[1] if opening else ""
    if end[0] != ".":
        return not after[:1].islower()
    window = max(start, end.start() - 12)
    found = _WORD_BEFORE.search(text, window, end.start())
    before = found[0] if found else ""
    if window == start and _NUMBERING.fullmatch(text, start, end.start()):
        return False
    # "500 ms." is a unit, and "Ms." a title.
    if before.lower() in listed("words", "abbreviations") and before not in ("ms", "MS"):
        return False
    if before.lower() in listed("words", "closing_abbreviations"):
        return after[:1].isupper()
    if _DOTTED.fullmatch(before):
        return after[:1].isupper() and after.lower() in listed("words", "function_words")
    is_initial = len(before) == 1 and before.isupper() and len(after) == 1 and after not in "AI"
    return not is_initial


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """The span of each sentence, without the space around it. A blank line ends one, and a line break does not."""
    cuts = [0]
    for end in _END.finditer(text):
        if _ends_sentence(text, cuts[-1], end):
            cuts.append(end.end())
    spans = []
    for start, stop in zip(cuts, [*cuts[1:], len(text)], strict=True):
        piece = text[start:stop]
        if kept := len(piece.strip()):
            first = stop - len(piece.lstrip())
            spans.append((first, first + kept))
    return spans


def split_sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]
