"""Finds figures that go past a limit stated for the same thing."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from specbound.metrics.gates.exclusions import is_meant, is_under
from specbound.metrics.gates.subject import Span, Subject
from specbound.metrics.text.document import Sentence
from specbound.metrics.text.meaning import Meaning, concepts_of, listed_concepts
from specbound.metrics.text.quantities import Figure, supports
from specbound.metrics.text.rules import phrases, rules
from specbound.metrics.text.snippets import Snippet, snippet_of, with_title_unit
from specbound.metrics.text.units import spellings
from specbound.metrics.text.words import stem

_JOINT = re.compile(r",| and ")
_PLURAL = re.compile(r" [a-z]+s\b(?! [a-z]+s\b)")
_PASSIVE = re.compile(r"\b(?:is|are|be) ([a-z]+ed|kept|held)\b")
_INTERVAL = re.compile(r"\bevery\b(?= \d)")


class _Limit(NamedTuple):
    """`about` holds the concepts of what is limited, its subject first."""

    statement: Meaning
    figure: Figure
    about: list[str]


def _about(meaning: Meaning, figure: Figure, neighbours: list[Figure], offset: int = 0) -> list[str]:
    """The concepts of the figure's clause, short of the words that belong to another figure of its kind."""
    clause = meaning.clause_at(figure.start - offset)
    # A label or a table's first cell names what the figure is about.
    is_labelled = clause.start and meaning.folded[clause.start - 1] in ":|("
    # The two ends of a range are about one thing.
    earlier = (one.end - offset for one in neighbours if one.kind == figure.kind and one.end < figure.start - 5)
    start = max([0 if is_labelled else clause.start, *earlier])
    joint = _JOINT.search(meaning.folded, figure.end - offset, clause.end)
    end = joint.start() if joint else clause.end
    about = _limited(meaning, (start, end), figure.kind)
    # "Two-week sprints" last two weeks, and so does what is "cached for two weeks".
    is_length = meaning.folded.endswith("cached for ", 0, figure.start - offset) or (
        "-" in figure.text and _PLURAL.match(meaning.folded, figure.end - offset)
    )
    return list(dict.fromkeys([*about, "keep"])) if is_length and figure.kind == "duration" else about


def _limited(meaning: Meaning, within: Span, kind: str) -> list[str]:
    """The concepts of a part of a sentence, with one name for all the ways to say how long a thing lasts."""
    bounding = listed_concepts("scope", "bounding")
    concepts = [term.concept for term in meaning.terms if within[0] <= term.start < within[1]]
    concepts = [one for one in concepts if one not in bounding]
    if kind == "duration":
        lasting = listed_concepts("scope", "retention") | ({"timeout"} if "session" in concepts else set())
        # The subject comes first, also in "Keep audit logs".
        concepts = [one for one in concepts if one not in lasting] + ["keep" for one in concepts if one in lasting]
    return list(dict.fromkeys(concepts))


def _as_bound(meaning: Meaning, figure: Figure, offset: int = 0) -> Figure:
    """ "Uploads over 10 MB are rejected" sets a ceiling of 10 MB."""
    if figure.comparator in ("<", ">") and meaning.clause_at(figure.start - offset).denied:
        return figure._replace(comparator="<=" if figure.comparator == ">" else ">=")
    return figure


def _with_period(limit: _Limit) -> _Limit:
    """A "monthly cost" of $200 is $200 a month."""
    if limit.figure.kind in rules("units")["currencies"] and not limit.figure.per:
        for word, period in rules("units")["periods"].items():
            if word in limit.statement.folded:
                about = [one for one in limit.about if one != stem(word)]
                return _Limit(limit.statement, limit.figure._replace(per=spellings()[period]), about)
    return limit


def _limits(subject: Subject, decisions: list[Snippet]) -> Iterator[_Limit]:
    binding = [*subject.sources_of("requirement", "policy").values(), snippet_of(subject.request)]
    for source in [*decisions, *binding]:
        for statement in source.sentences if source.figures else ():
            for typed in statement.figures:
                figure = _as_bound(statement, typed)
                clause = statement.clause_at(figure.start)
                is_trigger = figure is typed and (clause.is_condition or (clause.denied and figure.comparator == "="))
                if (figure.comparator != "=" or source in decisions) and not is_trigger:
                    yield _with_period(_Limit(statement, figure, _about(statement, figure, statement.figures)))


def _breaks(figure: Figure, limit: Figure) -> bool:
    # A month is 30 days to one writer and 31 to another.
    is_calendar = figure.unit != limit.unit and {figure.unit.name, limit.unit.name} & {"month", "year"}
    if math.isclose(figure.amount, limit.amount, rel_tol=0.02 if is_calendar else 1e-9):
        return (figure.comparator, limit.comparator[0]) in ((">", "<"), ("<", ">"))
    if limit.comparator == "=":
        return True
    return figure.amount > limit.amount if limit.comparator[0] == "<" else figure.amount < limit.amount


def _is_upload(about: list[str]) -> bool:
    things = set(about) - {"user"}
    return bool(things) and things <= listed_concepts("scope", "uploads")


def _closeness(limit: _Limit, figure: Figure, about: list[str]) -> float:
    """How surely the figure measures what the limit does: 0 for not at all."""
    nouns = [stem(noun) for noun in (figure.noun, limit.figure.noun) if noun and noun != "times"]
    if len(set(nouns)) > 1 or (figure.per != limit.figure.per and figure.kind == figure.unit.kind):
        return 0
    if figure.kind == "size" and _is_upload(about) and _is_upload(limit.about):
        return 1
    shared = [one for one in limit.about if one in about]
    if not shared:
        return 0
    # "The minimum password length is 8" leaves out the noun that the limit counts.
    unsaid = (
        figure.comparator != "="
        and len(nouns) == 1
        and nouns[0] in limit.about
        and nouns[0] not in about
        and not figure.noun
    )
    share = len(shared) / (len(limit.about) - unsaid)
    if len(shared) == len(about) and (figure.kind != "count" or len(nouns) == 2):
        return share
    # Many durations, counts and shares are stated of one subject, and few sizes or prices.
    needed = 0.66 if figure.kind in ("duration", "count", "share") else 0.5
    return share if share >= needed and limit.about[0] in about else 0


def _changes_the_measure(cue: str, words: str, limit: _Limit) -> bool:
    """Whether a word such as "total" or "tested" makes the figure another one than the limit is on."""
    if cue in limit.statement.folded or not concepts_of(cue).isdisjoint(limit.about):
        return False
    if cue in ("total", "overall"):
        return limit.figure.kind not in rules("units")["currencies"]
    return not (cue == "test" and "test coverage" in words)


def _is_adopted(subject: Subject, sentence: Sentence, figure: Figure, limit: _Limit) -> bool:
    """Whether the sentence sets the figure, and does not refuse it, add it up or repeat at it."""
    clause = subject.meanings[sentence].clause_at(figure.start - sentence.low)
    words = sentence.folded[clause.start : clause.end]
    cues = (*phrases("scope", "aggregates").findall(words), *_INTERVAL.findall(words))
    if any(_changes_the_measure(cue, words, limit) for cue in cues):
        return False
    if figure.kind == "duration" and len(limit.about) == 1 and (passive := _PASSIVE.search(words)):
        same = limit.statement.concepts | listed_concepts("scope", "finishing") | listed_concepts("scope", "bounding")
        if not concepts_of(passive[1]) <= same:
            return False
    # To name the passing of a limit as a risk is to keep the limit.
    if supports(limit.figure, figure) and is_under(subject, sentence, "weighing_titles"):
        return False
    if clause.denied:
        return figure.comparator in ("<=", ">=")
    return is_meant(subject, sentence, (figure.phrase[0] - sentence.low, figure.end - sentence.low))


def _breached(subject: Subject, sentence: Sentence, typed: Figure, limits: dict[str, list[_Limit]]) -> _Limit | None:
    meaning, neighbours = subject.meanings[sentence], subject.document.figures[sentence]
    title = subject.document.column_title(sentence.block, typed.start)
    figure = next(with_title_unit(typed, title), typed) if title else typed
    same_kind = limits.get(figure.kind, ())
    related = [one for one in same_kind if figure.kind == "size" or not meaning.concepts.isdisjoint(one.about)]
    if not any(_breaks(figure, limit.figure) for limit in related):
        return None
    figure = _as_bound(meaning, figure, sentence.low)
    _, figure, about = _with_period(_Limit(meaning, figure, _about(meaning, figure, neighbours, sentence.low)))
    scores = [_closeness(limit, figure, about) for limit in related]
    best = max(scores)
    closest = [limit for limit, score in zip(related, scores, strict=True) if score and score == best]
    if any(supports(limit.figure, figure) and not _breaks(figure, limit.figure) for limit in closest):
        return None
    for limit in closest:
        is_restated = any(supports(limit.figure, one) for one in neighbours if one is not typed)
        if _breaks(figure, limit.figure) and not is_restated and _is_adopted(subject, sentence, figure, limit):
            return limit
    return None


def _is_required(subject: Subject, sentence: Sentence, figure: Figure) -> bool:
    """Whether a requirement that the sentence cites asks for this very figure, so that no other one limits it."""
    cited = (source for number, source in subject.sources_of("requirement").items() if number in sentence.cited)
    return any(supports(one, figure) and not _breaks(figure, one) for source in cited for one in source.figures)


def _lifted(subject: Subject, limits: list[_Limit], key: str) -> Iterator[tuple[Span, str]]:
    """Each "unlimited" or "forever" that is said of a thing with a ceiling."""
    ceilings = [limit for limit in limits if limit.about and limit.figure.comparator[0] != ">"]
    for match in phrases("scope", key).finditer(subject.document.folded) if ceilings else ():
        sentence = subject.document.sentence_at(match.start())
        if sentence is None or sentence not in subject.meanings:
            continue
        meaning, start = subject.meanings[sentence], match.start() - sentence.low
        clause = meaning.clause_at(start)
        for limit in ceilings:
            about = _limited(meaning, (clause.start, clause.end), limit.figure.kind)
            is_restated = any(supports(limit.figure, one) for one in subject.document.figures.get(sentence, ()))
            if {*limit.about} <= {*about} and not is_restated and is_meant(subject, sentence, (start, start)):
                yield match.span(), limit.statement.text


def breaches(subject: Subject, decisions: list[Snippet]) -> Iterator[tuple[Span, str]]:
    """The span in the visible text of all that goes past the limit that fits it best, with that limit's words."""
    limits: dict[str, list[_Limit]] = {}
    for stated in _limits(subject, decisions):
        limits.setdefault(stated.figure.kind, []).append(stated)
    for sentence, figures in subject.document.figures.items() if limits else ():
        for figure in figures if sentence in subject.meanings else ():
            if (limit := _breached(subject, sentence, figure, limits)) and not _is_required(subject, sentence, figure):
                yield (figure.start, figure.end), limit.statement.text
    yield from _lifted(subject, limits.get("duration", []), "endless")
    yield from _lifted(subject, [*limits.get("size", []), *limits.get("count", [])], "boundless")
