"""A sentence as the concepts that it asserts and denies."""

import re
from functools import cached_property
from typing import NamedTuple

from specbound.metrics.text.marks import Mark, read_marks
from specbound.metrics.text.quantities import Figure, read_unwrapped
from specbound.metrics.text.rules import either, fold, from_rules, listed, phrases, rules
from specbound.metrics.text.units import spellings
from specbound.metrics.text.words import WORD, clause_spans, content_stem, negation_spans, stem

# "Uploads over 10 MB are rejected" denies uploads only on a condition.
_THRESHOLD = re.compile(r"\b(?:over|above|under|below|than|beyond|exceeding|after) \W?\d")


@from_rules
def _synonyms() -> dict[str, str]:
    groups = rules("meaning")["synonyms"].items()
    named = {stem(word) if word.isalpha() else fold(word): stem(name) for name, words in groups for word in words}
    return named | dict.fromkeys(listed("meaning", "idioms"), "")


@from_rules
def _token() -> re.Pattern[str]:
    compounds = either(word for word in _synonyms() if not word.isalpha())
    return re.compile(rf"{compounds}\b|{WORD.pattern}")


@from_rules
def _light_stems() -> frozenset[str]:
    return frozenset(map(stem, listed("meaning", "light_words")))


@from_rules
def concept(token: str) -> str:
    """The stem that a folded word shares with its synonyms, or nothing for grammar, numbers and units."""
    if token in _synonyms():
        return _synonyms()[token]
    if token[0].isdigit() or token in spellings() or token in rules("numbers")["number_words"]:
        return ""
    root = content_stem(token)
    return "" if root in _light_stems() else _synonyms().get(root, root)


def concepts_of(text: str) -> frozenset[str]:
    return frozenset(filter(None, map(concept, _token().findall(fold(text)))))


class Term(NamedTuple):
    """A word that carries meaning. `place` counts every word before it in the sentence."""

    concept: str
    start: int
    end: int
    place: int


class Clause(NamedTuple):
    """`denied` holds the concepts under a negation, and `asserted` the others."""

    start: int
    end: int
    terms: list[Term]
    asserted: frozenset[str]
    denied: frozenset[str]
    is_condition: bool


class Meaning:
    """One sentence, on one line. All but its concepts are worked out only when asked for."""

    def __init__(self, text: str) -> None:
        self.text, self.folded = text, fold(text)
        self.concepts = concepts_of(text)

    @cached_property
    def terms(self) -> list[Term]:
        tokens = enumerate(_token().finditer(self.folded))
        return [Term(meant, *token.span(), place) for place, token in tokens if (meant := concept(token[0]))]

    @cached_property
    def figures(self) -> list[Figure]:
        return read_unwrapped(self.text)

    @cached_property
    def marks(self) -> list[Mark]:
        return read_marks(self.text, [(figure.start, figure.end) for figure in self.figures])

    @cached_property
    def denies(self) -> bool:
        return bool(negation_spans(self.folded) or phrases("meaning", "denials").search(self.folded))

    @cached_property
    def clauses(self) -> list[Clause]:
        clauses, index = [], 0
        for start, end in clause_spans(self.text):
            first = index
            while index < len(self.terms) and self.terms[index].start < end:
                index += 1
            clauses.append(self._clause(start, end, self.terms[first:index]))
        return clauses

    def _clause(self, start: int, end: int, terms: list[Term]) -> Clause:
        words = self.folded[start:end]
        denied: list[Term] = []
        if self.denies:
            marks = [
                *negation_spans(words)[:1],
                *(one.span() for one in phrases("meaning", "denials").finditer(words)),
            ][:2]
            terms = [term for term in terms if not any(low <= term.start - start < high for low, high in marks)]
            # "Not blocked" and "not ... without" deny nothing; "exports are not allowed" denies its subject.
            is_undone = len(marks) == 2 and 0 < marks[1][0] - marks[0][0] < 16
            if marks and not is_undone and "without" not in words[marks[0][1] :]:
                denied = [term for term in terms if term.start - start >= marks[0][0]] or terms
        asserted = frozenset(term.concept for term in terms[: len(terms) - len(denied)])
        opener = words.strip(" ,").partition(" ")[0]
        is_condition = opener in listed("meaning", "conditions") or bool(denied and _THRESHOLD.search(words))
        return Clause(start, end, terms, asserted, frozenset(term.concept for term in denied), is_condition)

    def clause_at(self, position: int) -> Clause:
        return next((clause for clause in self.clauses if position < clause.end), self.clauses[-1])
