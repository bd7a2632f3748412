"""Whether a figure in a sentence belongs to the same thing as in its source."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from specbound.metrics.text.language import is_surely_english
from specbound.metrics.text.meaning import Meaning, concepts_of, listed_concepts
from specbound.metrics.text.quantities import Figure, supports
from specbound.metrics.text.snippets import Snippet
from specbound.metrics.text.units import COUNT
from specbound.metrics.text.words import UNSPACED, stem

_JOINT = re.compile(r"[,;] | (?:and|but|while|whereas|against) ")
_A_CASE = re.compile(r"\b(?:an?|if|when|given|example)\b")
_UNIT_WORD = re.compile(rf" ?([{UNSPACED}]|[^\W\d]+)")


class Placed(NamedTuple):
    """A figure in its sentence. `about` holds, in order, the concepts of what it is said of."""

    sentence: Meaning
    figure: Figure
    about: list[str]


def placed(sentence: Meaning, figure: Figure) -> Placed:
    """Between two figures of one kind, the sentence is cut at a comma or an "and"."""
    alike = [one for one in sentence.figures if one.kind == figure.kind]
    start = max((one.end for one in alike if one.end <= figure.start), default=0)
    end = min((one.start for one in alike if one.start >= figure.end), default=len(sentence.text))
    if start and (joint := _JOINT.search(sentence.folded, start, figure.start)):
        start = joint.end()
    if end < len(sentence.text):
        end = joint.start() if (joint := _JOINT.search(sentence.folded, figure.end, end)) else figure.end
    terms = (
        term for term in sentence.terms if start <= term.start < end and not figure.start <= term.start < figure.end
    )
    padding = listed_concepts("meaning", "padding")
    return Placed(sentence, figure, [term.concept for term in terms if term.concept not in padding])


def _of_its_kind(claim: Placed, sources: list[Snippet]) -> Iterator[Placed]:
    for sentence in (sentence for source in sources if source.figures for sentence in source.sentences):
        for figure in sentence.figures:
            nouns = {stem(one.noun) for one in (figure, claim.figure) if one.noun}
            if figure.kind == claim.figure.kind and len(nouns) < 2:
                yield placed(sentence, figure)


def owner_of(claim: Placed, context: frozenset[str], sources: list[Snippet]) -> Figure | None:
    """The figure that the sources give to the claim's subject, if they give the claimed one only to something else."""
    stated = list(_of_its_kind(claim, sources))
    givers = [one for one in stated if supports(one.figure, claim.figure)]
    said = {meant for meant in claim.about if any(meant in source.concepts for source in sources)}

    def is_owner(rival: Placed, giver: Placed) -> bool:
        own = [meant for meant in rival.about if meant not in giver.about]
        leading = {term.concept for term in rival.sentence.terms if term.end <= rival.figure.start}.intersection(own)
        others = set(giver.about).difference(rival.about)
        if rival.sentence is not giver.sentence and (not others or bool(rival.figure.noun) != bool(giver.figure.noun)):
            return False
        between = sorted((rival.figure.start, giver.figure.start))
        if rival.sentence is giver.sentence and not _JOINT.search(rival.sentence.folded, *between):
            return False
        is_named = (
            bool(own)
            and (leading or {own[0]}) <= said
            and others.isdisjoint({*claim.about, *context, *concepts_of(claim.figure.text)})
        )
        return is_named and said <= rival.sentence.concepts

    rivals = (
        one
        for one in stated
        if one not in givers and not any(supports(one.figure, also) for also in claim.sentence.figures)
    )
    return next((rival.figure for rival in rivals if givers and all(is_owner(rival, giver) for giver in givers)), None)


def contradiction_of(claim: Placed, sources: list[Snippet]) -> Figure | None:
    """Another figure that the evidence gives for the very thing of which a sentence supposes or repeats this one."""
    about = set(claim.about) - concepts_of("yes, assume, assumption")
    if not about or claim.sentence.clause_at(claim.figure.start).denied or claim.sentence.text.endswith("?"):
        return None
    same = [
        one for one in _of_its_kind(claim, sources) if about <= set(one.about) and 2 * len(about) >= len(set(one.about))
    ]
    is_shown = any(supports(one.figure, figure) for one in same for figure in claim.sentence.figures)
    return next((one.figure for one in same if not is_shown and not _allows(one.figure, claim.figure)), None)


def _allows(limit: Figure, figure: Figure) -> bool:
    return limit.comparator != "=" and (figure.amount < limit.amount) == (limit.comparator[0] == "<")


def is_example(claim: Placed, sources: list[Snippet]) -> bool:
    """Whether the figure shows what happens past a limit: "an item delivered 31 days ago is refused"."""
    figure = claim.figure
    for limit in (one.figure for one in _of_its_kind(claim, sources) if figure.comparator == "="):
        is_next = limit.unit == figure.unit and round(abs(figure.number - limit.number), 2) in (1, 0.01)
        is_refused, is_a_case = claim.sentence.denies, _A_CASE.search(claim.sentence.folded, 0, figure.start)
        if limit.comparator == "=":
            fits = is_next and is_refused and figure.number > limit.number
        else:
            fits = bool(is_a_case) and is_refused != _allows(limit, figure) and (is_next or is_refused)
        if fits:
            return True
    return False


def has_other_unit_word(claim: Placed, sources: list[Snippet]) -> bool:
    """In another language the unit is unknown, so the word after the number must be the same as in the source."""

    def word_after(one: Placed) -> str:
        found = _UNIT_WORD.match(one.sentence.folded, one.figure.end - len(one.figure.text.lstrip("0123456789.,")))
        return found[1] if found and not is_surely_english(one.sentence.text) else ""

    def is_same(first: str, second: str) -> bool:
        short, long = sorted((first, second), key=len)
        return short in long or (len(short) > 3 and long.startswith(short[:-1]))

    if claim.figure.unit is not COUNT or not (ours := word_after(claim)):
        return False
    stated = (placed(one, figure) for source in sources for one in source.sentences for figure in one.figures)
    theirs = [word_after(one) for one in stated if one.figure.number == claim.figure.number]
    return bool(theirs) and not any(is_same(ours, word) for word in theirs)
