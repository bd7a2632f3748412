"""Word-for-word tests of an output against its labels and its input: key words, and copied sentences."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from specbound.metrics.text.citations import without_markers
from specbound.metrics.text.document import Document
from specbound.metrics.text.rules import fold
from specbound.metrics.text.words import WORD, is_negated, stem

# A sentence is copied when this share of its words stands in one passage, in the same order.
_COPIED = 0.8


def holds(text: str, words: Sequence[str]) -> bool:
    """Whether one text has all the key words, in any inflection. Figures count only as typed."""
    folded = fold(text)
    stems = {stem(word) for word in WORD.findall(folded)}

    def has(word: str) -> bool:
        if re.search(r"\d", word):
            return bool(re.search(rf"(?<!\d)(?<!\d[.,]){re.escape(word)}(?![.,]?\d)", folded))
        return (word == "not" and is_negated(text)) or all(stem(part) in stems for part in WORD.findall(word))

    return all(has(fold(word)) for word in words)


def is_copied(sentence: str, passages: Sequence[str]) -> bool:
    words = WORD.findall(sentence.lower())
    matchers = (SequenceMatcher(None, words, WORD.findall(passage.lower()), autojunk=False) for passage in passages)
    return any(sum(run.size for run in one.get_matching_blocks()) >= _COPIED * len(words) for one in matchers)


def sentences_of(text: str) -> list[str]:
    """The sentences and table rows of a document, without their citations."""
    document = Document(text)
    spans = (document.span(one.low, one.high) for one in document.sentences if one.block.kind != "heading")
    return [without_markers(text[start:end]) for start, end in spans]
