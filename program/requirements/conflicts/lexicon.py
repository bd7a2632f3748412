"""The words of `data/claims.yaml`, in the form in which claims are compared."""

import re
from functools import cache

from specbound.metrics.text.words import WORD, content_stem, stem
from specbound.program.classifier import whole_words
from specbound.program.requirements.vocabulary import entries, grammar, rules

_LONGEST_PHRASE = 3


@cache
def pattern(name: str) -> re.Pattern[str]:
    return whole_words(rules("claims")["patterns"][name])


@cache
def spelled(name: str) -> frozenset[str]:
    """A list's words as they are typed."""
    return frozenset(entries(rules("claims")["words"][name]))


@cache
def terms(name: str) -> frozenset[str]:
    """A list's words as terms."""
    return frozenset(term(word) for word in spelled(name)) - {""}


@cache
def role_terms() -> frozenset[str]:
    return frozenset(map(term, grammar("roles")))


@cache
def verb_terms() -> frozenset[str]:
    return frozenset(map(term, grammar("verbs") | grammar("noun_verbs"))) - {""} | terms("verbs")


@cache
def _rewrites(name: str) -> list[tuple[re.Pattern[str], str]]:
    return [(whole_words(rule["from"]), rule["to"]) for rule in rules("claims")[name]]


def rewrite(name: str, text: str) -> str:
    for old, new in _rewrites(name):
        text = old.sub(new, text)
    return text


@cache
def _synonyms() -> dict[tuple[str, ...], str]:
    groups = [entries(group) for group in rules("claims")["synonyms"]]
    return {tuple(map(stem, WORD.findall(phrase))): stem(group[0]) for group in groups for phrase in group}


def _own_term(word: str) -> str:
    if word.isdigit() or word in spelled("telling"):
        return word
    return "" if word == "," or word in spelled("grammar") else content_stem(word)


def read_terms(text: str) -> list[tuple[str, str]]:
    """Each word or known phrase of folded text, with its term: the stem of its first synonym, or "" for grammar."""
    words = re.findall(rf"{WORD.pattern}|,", text)
    stems = (*map(stem, words), "")
    read, position = [], 0
    while position < len(words):
        length = next((n for n in range(_LONGEST_PHRASE, 1, -1) if stems[position : position + n] in _synonyms()), 1)
        word = words[position]
        own = _own_term(word)
        known = _synonyms().get(stems[position : position + length]) if own or length > 1 else None
        read.append((word if length == 1 or own else known or word, known or own))
        position += length
    return read


def term(phrase: str) -> str:
    """The one term that a listed word or synonym stands for."""
    return read_terms(phrase)[0][1]
