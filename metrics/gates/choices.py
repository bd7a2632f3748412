"""Finds another choice in the place of a locked one: a known rival or another version."""

import re
from typing import NamedTuple

from specbound.metrics.gates.exclusions import Places, is_meant
from specbound.metrics.gates.subject import Span, Subject
from specbound.metrics.text.document import Sentence
from specbound.metrics.text.meaning import Meaning, concepts_of, listed_concepts
from specbound.metrics.text.rules import either, fold, from_rules, listed, phrases, rules
from specbound.metrics.text.words import negation_spans

_OR_LATER = re.compile(r"\+| (?:or|and) (?:later|newer|higher|above|up)\b")


class _Choice(NamedTuple):
    """A mention of one `entry` of a `group` of rivals."""

    span: Span
    group: str
    entry: str


@from_rules
def _spellings() -> dict[str, list[tuple[str, str, str]]]:
    spellings: dict[str, list[tuple[str, str, str]]] = {}
    for group, entries in rules("scope")["rivals"].items():
        for entry in entries:
            for spelling in entry.split("/"):
                spellings.setdefault(fold(spelling), []).append((spelling, group, entry))
    return spellings


@from_rules
def _any_choice() -> re.Pattern[str]:
    return re.compile(rf"\b(?<![.-])({either(_spellings())})s?(?![\w+#])")


def _choices_in(meaning: Meaning) -> list[_Choice]:
    return [
        _Choice(match.span(), group, entry)
        for match in _any_choice().finditer(meaning.folded)
        for spelling, group, entry in _spellings()[match[1]]
        # "Go to the page" names no language.
        if spelling.islower()
        or (
            meaning.text.startswith(spelling, match.start())
            and (match.start() or not re.match(r"\w+ (?:to|the|a|live)\b", meaning.folded))
        )
    ]


@from_rules
def _purposes(group: str) -> frozenset[str]:
    return concepts_of(", ".join(rules("scope")["purposes"].get(group, [])))


def _adopted(decision: Meaning) -> list[_Choice]:
    def is_adopted(choice: _Choice) -> bool:
        before = decision.folded[decision.clause_at(choice.span[0]).start : choice.span[0]]
        return not negation_spans(before) and not phrases("scope", "contrasts").search(before)

    adopted = list(filter(is_adopted, _choices_in(decision)))
    # "Use Redis for caching" chooses a cache, and no database.
    named = [choice for choice in adopted if _purposes(choice.group) & decision.concepts]
    return [choice for choice in adopted if choice in named or all(choice.span != one.span for one in named)]


def _naming(subject: Subject, groups: set[str], locked: set[str]) -> list[Sentence]:
    """The author's sentences that may name another choice of these groups."""
    document = subject.document
    entries = (entry for group in groups for entry in rules("scope")["rivals"][group] if entry not in locked)
    spellings = (spelling for entry in entries for spelling in fold(entry).split("/") if spelling in document.folded)
    starts = sorted(match.start() for one in spellings for match in re.finditer(re.escape(one), document.folded))
    return [one for one in dict.fromkeys(map(document.sentence_at, starts)) if one and one in subject.meanings]


def _topics(meaning: Meaning, within: Span) -> list[str]:
    """The concepts of a part of a sentence, other than the choices that it names."""
    spans = [choice.span for choice in _choices_in(meaning)]
    return [
        term.concept
        for term in meaning.terms
        if within[0] <= term.start < within[1] and not any(start <= term.start < end for start, end in spans)
    ]


def _is_about(meaning: Meaning, topic: str) -> bool:
    """Whether the sentence names the thing itself, and not only a facet such as its metadata."""
    facets = {term.place for term in meaning.terms if term.concept in listed_concepts("scope", "facets")}
    return any(term.concept == topic and term.place + 1 not in facets for term in meaning.terms)


def _is_same_purpose(decision: Meaning, sentence: Sentence, meaning: Meaning, rival: _Choice) -> bool:
    """Whether the rival is put to the use that the decision is about, as "orders" in "Orders are in PostgreSQL"."""
    group, general = rival.group, listed_concepts("scope", "general_purposes")
    is_only = "only" in decision.folded
    if not is_only and (rival.entry == "redis" or group != "database"):
        aside = concepts_of(" ".join(rules("scope")["side_uses"].get(group, []))) & meaning.concepts
        if aside - decision.concepts:
            return False
    clause = meaning.clause_at(rival.span[0])
    is_whole = sentence.block.kind == "row" or len(clause.terms) < 2
    said = set(_topics(meaning, (0, len(meaning.text)) if is_whole else (clause.start, clause.end)))
    topics = _topics(decision, (0, len(decision.text)))
    purpose = [topic for topic in topics if topic not in general | concepts_of(group)]
    if is_only and not purpose:
        return True
    if group in listed("scope", "per_job"):
        return bool(said.intersection(topics[:1])) and said <= general.union(topics, listed_concepts("scope", "actors"))
    if not purpose:
        return group not in listed("scope", "mixable") or bool(said.intersection(topics))
    if _purposes(group).issuperset(purpose):
        return bool(said & _purposes(group)) or (said <= general and group not in listed("scope", "mixable"))
    return purpose[0] in said and _is_about(meaning, purpose[0])


def rivals(subject: Subject, decision: Meaning, others: list[Meaning]) -> Places:
    """Another choice of the same group, for the same purpose."""
    adopted = _adopted(decision)
    groups, locked = {choice.group for choice in adopted}, {choice.entry for choice in adopted}
    for sentence in _naming(subject, groups, locked):
        meaning = subject.meanings[sentence]
        choices = _choices_in(meaning)
        for rival in (choice for choice in choices if choice.group in groups and choice.entry not in locked):
            is_locked_too = any(
                rival.entry in (choice.entry for choice in _adopted(other))
                and _is_same_purpose(other, sentence, meaning, rival)
                for other in others
            )
            # A sentence that keeps the choice names its rival for comparison, unless it adds one to an "only".
            keeps_choice = any(
                choice.entry in locked and is_meant(subject, sentence, choice.span) for choice in choices
            )
            is_added = re.search(r"\b(?:and|both|also|or) (?:\w+ )?\Z", meaning.folded[: rival.span[0]])
            if is_locked_too or (keeps_choice and not (is_added and "only" in decision.folded)):
                continue
            if _is_same_purpose(decision, sentence, meaning, rival) and is_meant(subject, sentence, rival.span):
                yield sentence, rival.span


def is_weighed_by_code(decision: Meaning, meaning: Meaning) -> bool:
    """Whether a sentence names the decision's subject beside a known rival, or names only a facet of that subject."""
    topic = next(iter(_topics(decision, (0, len(decision.text)))), "")
    adopted = {choice.entry: choice.group for choice in _adopted(decision)}
    has_rival = any(one.group in adopted.values() and one.entry not in adopted for one in _choices_in(meaning))
    return topic in meaning.concepts and (has_rival or not _is_about(meaning, topic))


@from_rules
def _versioned() -> re.Pattern[str]:
    names = either({*listed("numbers", "products"), "port", "node"})
    return re.compile(rf"\b({names})[ -]?v?(\d{{1,5}}(?:\.\d{{1,3}}){{0,2}})(?![\w%])")


def other_versions(subject: Subject, decision: Meaning) -> Places:
    """Another version of the chosen product, as Python 3.8 for Python 3.11, or another port."""
    locked = list(_versioned().finditer(decision.folded)) if not decision.denies else []
    for chosen in locked:
        name, wanted = chosen[1], [*map(int, chosen[2].split("."))]
        is_floor = _OR_LATER.match(decision.folded, chosen.end()) or re.search("at least|minimum", decision.folded)
        topics = decision.concepts - concepts_of(chosen[0])
        for sentence in subject.holding(concepts_of(name)):
            meaning = subject.meanings[sentence]
            found = [one for one in _versioned().finditer(meaning.folded) if one[1] == name]
            # A system has many ports and key sizes, and one version of a product.
            if name in ("port", "aes", "sha", "rsa") and not topics <= meaning.concepts:
                continue
            for other in found if all(one[2] not in (own[2] for own in locked) for one in found) else ():
                given = [*map(int, other[2].split("."))][: len(wanted)]
                differs = given < wanted[: len(given)] if is_floor else given != wanted[: len(given)]
                is_figure = any(one.start == other.start(2) for one in meaning.figures)
                if differs and not is_figure and is_meant(subject, sentence, other.span()):
                    yield sentence, other.span()
