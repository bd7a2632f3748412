"""Finds figures that go past a limit stated for the same thing."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from specbound.metrics.gates.exclusions import is_meant
from specbound.metrics.gates.subject import Subject
from specbound.metrics.text.document import Sentence
from specbound.metrics.text.meaning import Meaning, concepts_of
from specbound.metrics.text.quantities import Figure, read_unwrapped, supports
from specbound.metrics.text.rules import from_rules, listed, phrases
from specbound.metrics.text.support import Source, with_title_unit
from specbound.metrics.text.words import stem

_BOUNDING = "limit maximum max minimum min cap exceed size set accept exactly time long large handle serve"


class _Limit(NamedTuple):
    """`about` holds the concepts of what is limited, its subject first."""

    statement: Meaning
    figure: Figure
    about: list[str]


@from_rules
def _vocabulary() -> tuple[frozenset[str], frozenset[str]]:
    return concepts_of(_BOUNDING), concepts_of(" ".join(listed("scope", "retention")))


def _about(meaning: Meaning, figure: Figure, span: tuple[int, int], others: list[tuple[int, int]]) -> list[str]:
    """The concepts of the figure's clause, short of the words that belong to another figure of its kind."""
    bounding, retention = _vocabulary()
    clause = meaning.clause_at(span[0])
    # A label or a table's first cell names what the figure is about.
    is_labelled = clause.start and meaning.folded[clause.start - 1] in ":|("
    start = max([0 if is_labelled else clause.start, *(end for _, end in others if end <= span[0])])
    joint = re.compile(r",| and ").search(meaning.folded, span[1], clause.end)
    end = joint.start() if joint else clause.end
    concepts = (term.concept for term in meaning.terms if start <= term.start < end and term.concept not in bounding)
    return list(dict.fromkeys("keep" if figure.kind == "duration" and one in retention else one for one in concepts))


def _limits(subject: Subject, decisions: list[Source]) -> Iterator[_Limit]:
    binding = [
        source
        for source, item in zip(subject.sources, subject.evidence, strict=True)
        if item.source in ("requirement", "policy")
    ]
    for source in [*decisions, *binding, Source(subject.request)]:
        for statement in source.sentences if source.figures else ():
            figures = read_unwrapped(statement.text)
            for figure in figures:
                clause = statement.clause_at(figure.start)
                is_threshold = clause.is_condition or phrases("meaning", "denials").search(statement.folded)
                if (figure.comparator != "=" or source in decisions) and not is_threshold:
                    others = [
                        (one.start, one.end)
                        for one in figures
                        if one.kind == figure.kind
                        and one.comparator[0] != {"<": ">", ">": "<"}.get(figure.comparator[0])
                    ]
                    yield _Limit(statement, figure, _about(statement, figure, (figure.start, figure.end), others))


def _breaks(figure: Figure, limit: Figure) -> bool:
    # A month is 30 days to one writer and 31 to another.
    is_calendar = figure.unit != limit.unit and {figure.unit.name, limit.unit.name} & {"month", "year"}
    if math.isclose(figure.amount, limit.amount, rel_tol=0.02 if is_calendar else 1e-9):
        return {figure.comparator, limit.comparator} in (
            {"<", ">"},
            {"<=", ">"},
            {"<", ">="},
        ) and figure.comparator in "<>"
    if limit.comparator == "=":
        return True
    if limit.comparator[0] == "<":
        return figure.amount > limit.amount
    return figure.amount < limit.amount


def _closeness(limit: _Limit, figure: Figure, about: list[str]) -> float:
    """How surely the figure measures what the limit does: 0 for not at all."""
    if figure.kind != limit.figure.kind or (figure.per != limit.figure.per and figure.kind == figure.unit.kind):
        return 0
    nouns = [stem(one.noun) for one in (figure, limit.figure) if one.noun]
    if len(set(nouns)) > 1:
        return 0
    shared = [one for one in limit.about if one in about]
    if len(nouns) == 2 and nouns[0] != "time" and len(shared) >= min(len(limit.about) - 1, len(about)):
        return 0.5 + len(shared) / len(limit.about or [""]) / 2
    if not limit.about or limit.about[0] not in about:
        return 0
    share = len(shared) / len(limit.about)
    is_all_it_says = len(shared) == len(about) and figure.kind != "count"
    needed = 0.5 if figure.kind not in ("duration", "count", "share") else 0.66
    return share if share >= needed or is_all_it_says else 0


def _is_adopted(subject: Subject, sentence: Sentence, figure: Figure, limit: _Limit) -> bool:
    """Whether the sentence sets the figure, and does not refuse it, add it up or repeat at it."""
    meaning, start = subject.meanings[sentence], figure.start - sentence.low
    clause = meaning.clause_at(start)
    words = sentence.folded[clause.start : clause.end]
    for cues in (phrases("scope", "aggregates"), phrases("meaning", "denials"), re.compile(r"\bevery\b(?= \d)")):
        if any(cue not in limit.statement.folded for cue in cues.findall(words)):
            return False
    lead = figure.phrase[0] - sentence.low
    is_bound_by_denial = figure.comparator in ("<=", ">=") and bool(clause.denied)
    return is_bound_by_denial or is_meant(subject, sentence, (lead, max(lead + 1, figure.end - sentence.low)))


def breaches(subject: Subject, decisions: list[Source]) -> Iterator[tuple[Figure, str]]:
    """Each figure that is past the limit that fits it best, with that limit's words."""
    limits: dict[str, list[_Limit]] = {}
    for limit in _limits(subject, decisions):
        limits.setdefault(limit.figure.kind, []).append(limit)
    document = subject.document
    for sentence, figures in document.figures.items() if limits else ():
        meaning = subject.meanings.get(sentence)
        for typed in figures if meaning else ():
            title = document.column_title(sentence.block, typed.start)
            figure = next(with_title_unit(typed, title), typed)
            related = [
                limit for limit in limits.get(figure.kind, ()) if meaning and meaning.concepts.intersection(limit.about)
            ]
            if not meaning or all(not _breaks(figure, limit.figure) for limit in related):
                continue
            others = [
                (one.start - sentence.low, one.end - sentence.low)
                for one in figures
                if one.kind == figure.kind and one.end < figure.start - 5
            ]
            about = _about(meaning, figure, (figure.start - sentence.low, figure.end - sentence.low), others)
            scored = [(_closeness(limit, figure, about), limit) for limit in related]
            best = max(score for score, _ in scored)
            if not best or any(
                score == best and supports(limit.figure, figure) and not _breaks(figure, limit.figure)
                for score, limit in scored
            ):
                continue
            for score, limit in scored:
                restates = any(supports(limit.figure, one) for one in figures if one is not typed)
                if (
                    score == best
                    and _breaks(figure, limit.figure)
                    and not restates
                    and _is_adopted(subject, sentence, typed, limit)
                ):
                    yield typed, limit.statement.text
                    break
