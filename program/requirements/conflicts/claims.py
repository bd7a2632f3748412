"""Reads a statement as claims: who does what, and whether it is denied.

There is no parser behind this. Rewrites bring the common ways of saying a thing to one form, and the first auxiliary
divides subject from predicate.
"""

import re
from dataclasses import dataclass
from functools import cache

from specbound.metrics.text.quantities import Figure, read_quantities
from specbound.metrics.text.rules import either, fold, listed
from specbound.metrics.text.words import WORD, content_stem, is_negated, stem
from specbound.program.classifier import plain, whole_words
from specbound.program.reading.vocabulary import entries, is_role, rules
from specbound.signatures.requirements import Statement

Terms = frozenset[str]

# A figure is replaced by a mark, so that the "not" of "not more than" denies nothing and rewrites can move it.
_MARK = re.compile(r"figure(\d+)x")


@dataclass(frozen=True, eq=False)
class Claim:
    """One clause. `terms` holds all its words, `subject` those before its verb, and `condition` those of its "if"."""

    statement: Statement
    text: str
    denied: bool
    terms: Terms
    subject: Terms
    condition: Terms
    roles: Terms
    figures: list[Figure]

    @property
    def is_excluded(self) -> bool:
        return self.statement.kind == "non_goal"

    def says(self, name: str) -> bool:
        return bool(pattern(name).search(self.text))


@cache
def pattern(name: str) -> re.Pattern[str]:
    return whole_words(rules("claims")["patterns"][name])


@cache
def listed_terms(name: str) -> Terms:
    return terms_of(rules("claims")["words"][name])


def terms_of(text: str) -> Terms:
    return frozenset(ordered_terms(text))


def ordered_terms(text: str) -> list[str]:
    """The stems of the words that carry meaning, with one stem for all of a word's synonyms."""
    phrases, synonyms = _synonyms()
    words = WORD.findall(_MARK.sub("", phrases.sub(lambda found: synonyms[found[1].replace("-", " ")], text)))
    stems = (word if word.isdigit() or word in _telling() else content_stem(word) for word in words)
    return [synonyms.get(root, root) for root in stems if root]


@cache
def _telling() -> frozenset[str]:
    return frozenset(entries(rules("claims")["words"]["telling"]))


@cache
def _synonyms() -> tuple[re.Pattern[str], dict[str, str]]:
    groups = [entries(group) for group in rules("claims")["synonyms"]]
    phrases = {name: group[0] for group in groups for name in group if " " in name}
    words = {stem(name): stem(group[0]) for group in groups for name in group if " " not in name}
    return re.compile(rf"\b({either(phrases).replace(re.escape(' '), '[ -]')})s?\b"), phrases | words


@cache
def _rewrites(name: str) -> list[tuple[re.Pattern[str], str]]:
    return [(whole_words(rule["from"]), rule["to"]) for rule in rules("claims")[name]]


def rewritten(name: str, text: str) -> str:
    for old, new in _rewrites(name):
        text = old.sub(new, text)
    return text


def read_claims(statement: Statement, before: str = "") -> list[Claim]:
    """`before` is the text that a leading "they" refers to."""
    text = rewritten("amounts", plain(statement.text))
    if text.startswith("They "):
        text = (_subject(fold(before)) or "they ") + text.removeprefix("They ")
    figures = read_quantities(text)
    text = fold(text)
    for number, figure in reversed(list(enumerate(figures))):
        text = f"{text[: figure.phrase[0]]} figure{number}x {figure.noun} {text[figure.phrase[1] :]}"
    text = pattern("aside").sub("", rewritten("spellings", " ".join(text.split())))
    if pattern("narration").search(text) or pattern("scenario").search(statement.heading):
        return []
    claims, subject = list[Claim](), ""
    for part in re.split(r";|\. ", pattern("clause_break").sub(";", text)):
        clause = part.strip(" ,.!")
        if WORD.search(clause) and not pattern("tentative").search(clause):
            if claims and _subject(clause) == "":
                clause = subject + re.sub(r"\b(?:them|it)\b", "".join(claims[-1].text.split()[-1:]), clause)
            subject = _subject(clause) or ""
            claims.append(_claim(statement, clause, figures))
    return claims


def _subject(clause: str) -> str | None:
    """What stands before the first auxiliary, or None when there is none."""
    verbs = listed("words", "auxiliaries") | {"never"}
    return next((clause[: word.start()] for word in WORD.finditer(clause) if word[0] in verbs), None)


def _claim(statement: Statement, clause: str, figures: list[Figure]) -> Claim:
    conditions = " ".join(found[0] for found in pattern("condition").finditer(clause))
    main = rewritten("rewrites", " ".join(pattern("condition").sub(" ", clause).split()).strip(" ,"))
    marks = [int(number) for number in _MARK.findall(main) if int(number) < len(figures)]
    loads = {figures[int(at)].text for at in _MARK.findall(conditions) if int(at) < len(figures)}
    condition = terms_of(conditions) | loads | ({"not"} if is_negated(conditions) else set())
    setting = terms_of(fold(statement.heading)) & listed_terms("tiers")
    roles = terms_of(" ".join(word for word in WORD.findall(main) if is_role(word))) - listed_terms("any_actor")
    return Claim(
        statement=statement,
        text=main,
        denied=bool(pattern("denial").search(main)),
        terms=terms_of(main) - listed_terms("empty") - listed_terms("products"),
        subject=terms_of(_subject(main) or "") - listed_terms("empty") - listed_terms("products"),
        condition=condition | setting,
        roles=roles,
        figures=[figures[at] for at in marks],
    )
