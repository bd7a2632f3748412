"""Tells English, which the word lists and the embedded models read, from other languages."""

import re
from collections.abc import Sequence

from specbound.metrics.text.rules import fold, listed
from specbound.metrics.text.words import WORD

_ADDRESS_OR_NAME = re.compile(r"\S*[/_@]\S*")
_LAST_LATIN_LETTER = "\u024f"
_FEWEST_SIGNS, _SURE_SIGNS, _LEAST_SHARE = 2, 3, 0.1


def _signs(text: str, last_letter: str = "\x7f") -> tuple[int, int, int]:
    """How many words are English grammar, how many are another language's, and how many there are."""
    words = [word for word in WORD.findall(fold(_ADDRESS_OR_NAME.sub(" ", text[:20_000]))) if not word[0].isdigit()]
    grammar, foreign = (
        listed("words", "function_words") | listed("words", "negations"),
        listed("words", "foreign_words"),
    )
    # Many languages have a word of one or two letters that English has too.
    english = sum(word in grammar and (len(word) > 2 or word in ("of", "to", "by", "it")) for word in words)
    return english, sum(word in foreign or max(word) > last_letter for word in words), len(words)


def is_readable(text: str) -> bool:
    """Whether nothing shows the text to be in another language than English."""
    english, foreign, words = _signs(text)
    return foreign <= english or foreign < max(_FEWEST_SIGNS, _LEAST_SHARE * words)


def are_foreign(sentences: Sequence[str]) -> list[bool]:
    """For each sentence of one text, whether it is in another language. A short one follows the text as a whole."""
    # One accent, as in "café", would outweigh a few words of English, so only another script counts here.
    signs = [_signs(sentence, _LAST_LATIN_LETTER) for sentence in sentences]
    if sum(foreign - english for english, foreign, _ in signs) > 0:
        return [english <= foreign for english, foreign, _ in signs]
    return [not english and foreign >= max(1, min(_SURE_SIGNS, words)) for english, foreign, words in signs]


def is_surely_english(text: str) -> bool:
    english, foreign, _ = _signs(text)
    return english > foreign
