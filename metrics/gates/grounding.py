"""What a sentence cites bears it out."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from specbound.metrics.gates.bearing import bears_on
from specbound.metrics.gates.exclusions import is_asserted
from specbound.metrics.gates.figures import claims, wrong_marks
from specbound.metrics.gates.subject import Ban, CannotJudge, Fault, Faults, Question, Subject, quoted
from specbound.metrics.text.document import Sentence
from specbound.metrics.text.meaning import Meaning, concepts_of, listed_concepts
from specbound.metrics.text.rules import phrases

FOLLOWS = "Does the source bear out these words?"
SERVES = "Do these words of a design serve the source, and keep to it? They may add how it is done."
CONTRADICTION = Ban(
    "A sentence that goes against the evidence that it cites",
    Fault("This goes against what it cites.", "Say what the evidence says."),
)
# A summary draws on a few sentences. Against a source no longer than that, one new word bears out the model's doubt.
_NEAREST = 3
# Only the likeliest sentences of a source are encoded, so that a long one costs little more than a short one.
_MOST_ENCODED = 40
# The share of their words that two sentences have in common when they are counterparts.
_ALIGNED = 0.7
# Against a longer source, this share of the sentence's words must be new.
_LEAST_NEW = 0.2
# A sentence that cites nothing speaks of a requirement if it is this like it.
_UNCITED_LIKENESS = 0.55
# With this share of a requirement's words, a sentence speaks of the same case.
_SAME_CASE = 0.6


class Verdict(NamedTuple):
    """What is wrong with a sentence. Without `is_sure` it is only not borne out."""

    sentence: Sentence
    cited: list[int]
    question: Question
    is_sure: bool = False
    difference: str = ""


def _claiming(subject: Subject) -> Iterator[tuple[Sentence, list[int]]]:
    """Each sentence that cites evidence and says something else than it does, with what it cites."""
    for sentence in (sentence for sentence in subject.body if sentence.cited):
        cited, claim = subject.known(sentence.cited), subject.said(sentence)
        is_claim = sentence.block.kind != "heading" and not claim.text.endswith("?")
        is_copied = any(subject.sources[number - 1].has_sentence(claim) for number in cited)
        if cited and is_claim and not is_copied and claim.concepts - listed_concepts("meaning", "padding"):
            yield sentence, cited


class _Nearest(NamedTuple):
    """The nearest `one` of the cited sentences, and the nearest `few` in their own order."""

    one: Meaning
    few: str
    is_all: bool


def _nearest(subject: Subject, claim: Meaning, cited: list[int]) -> _Nearest:
    stated = [one for number in cited for one in subject.sources[number - 1].sentences] or [Meaning("")]
    shares = [len(claim.concepts & one.concepts) / len(claim.concepts) for one in stated]
    places = sorted(range(len(stated)), key=lambda place: -shares[place])[:_MOST_ENCODED]
    texts = [stated[place].text for place in places]
    (alike,) = subject.models(*texts[:_NEAREST]).relevance([claim.text], texts)
    best = [place for _, place in sorted((-shares[place] - alike[at], place) for at, place in enumerate(places))]
    few = " ".join(stated[place].text for place in sorted(best[:_NEAREST]))
    return _Nearest(stated[best[0]], few, len(stated) <= _NEAREST)


def _is_aligned(claim: Meaning, nearest: _Nearest) -> bool:
    """Whether the claim is surely this sentence's counterpart, and not that of another in a long source."""
    ours, theirs = claim.concepts, nearest.one.concepts
    shared, is_near_copy = len(ours & theirs), len(ours - theirs) <= 1 and len(theirs - ours) <= 1
    return nearest.is_all or (shared > 1 and (is_near_copy or shared >= _ALIGNED * len(ours | theirs)))


def _is_new(subject: Subject, sentence: Sentence, cited: list[int], is_short: bool) -> bool:
    """Whether the sentence has words of its own, besides the subject of a figure that a short source gives."""
    claim, sources = subject.said(sentence), [subject.sources[number - 1] for number in cited]
    said = claim.concepts - listed_concepts("meaning", "padding") - listed_concepts("meaning", "denials")
    new = said.difference(subject.shared(_asked), *(source.concepts for source in sources))
    if is_short:
        return len(new) > any(source.gives(figure) for source in sources for figure in claim.figures)
    return len(said) > 2 and len(new) >= _LEAST_NEW * len(said)


def _asked(subject: Subject) -> frozenset[str]:
    return concepts_of(subject.request)


def _restatements(subject: Subject, claiming: list[tuple[Sentence, list[int]]]) -> Iterator[Verdict]:
    """A sentence that reports its source must follow from the nearest sentence there, or from the nearest few."""
    said = [subject.said(sentence) for sentence, _ in claiming]
    nearest = [_nearest(subject, claim, cited) for claim, (_, cited) in zip(said, claiming, strict=True)]
    pairs = [(near.one.text, claim.text) for near, claim in zip(nearest, said, strict=True)]
    doubtful = []
    for place, closely in enumerate(subject.models().compare(pairs, restating=True)):
        near, is_against = nearest[place], closely.goes_against and _is_aligned(said[place], nearest[place])
        is_telling = near.is_all and (closely.seen or closely.forwards.contradicts > 0.5)
        if not closely.follows and (
            is_against or is_telling or closely.is_suspect or _is_new(subject, *claiming[place], near.is_all)
        ):
            doubtful.append((place, closely, is_against))
    wider = subject.models().compare((nearest[place].few, said[place].text) for place, _, _ in doubtful)
    for (place, closely, is_against), widely in zip(doubtful, wider, strict=True):
        near = nearest[place]
        is_mended = near.few != near.one.text and widely.forwards.entails >= (0.9 if is_against else 0.1)
        if closely.is_suspect or not is_mended:
            is_sure = is_against and (closely.is_suspect or widely.forwards.contradicts >= 0.5)
            difference = closely.difference if is_sure or closely.is_suspect else ""
            yield Verdict(*claiming[place], Question(FOLLOWS, said[place].text, near.few), is_sure, difference)


def _uncited(subject: Subject) -> Iterator[tuple[Sentence, int]]:
    """For each requirement, the sentence that speaks of it without citing anything, if there is one."""
    required = subject.sources_of("requirement")
    holders = {one for source in required.values() for one in subject.holding(source.concepts, 0.5) if not one.cited}
    free = [one for one in subject.body if one in holders and one.block.kind == "paragraph"]
    texts = [source.text for source in required.values()]
    alike = subject.models(*texts).relevance(texts, [one.text for one in free]) if free else ()
    for number, row in zip(required, alike, strict=False):
        # A sentence is held against the requirement that it is most like.
        if row.max() >= max(_UNCITED_LIKENESS, max(other[row.argmax()] for other in alike)):
            yield free[row.argmax()], number


def _same_case(source: Meaning, claim: Meaning) -> bool:
    """Where a requirement has a condition, a design also says what happens otherwise, which reads as its opposite."""
    is_conditional = re.search(r"\b(?:if|when|whenever|while|where)\b", source.folded)
    return not is_conditional or len(source.concepts & claim.concepts) >= _SAME_CASE * len(source.concepts)


def _designs(subject: Subject, claiming: list[tuple[Sentence, list[int]]]) -> Iterator[Verdict]:
    """A design adds the means to what it cites, so it need only bear on that and not go against it."""
    links = list(_uncited(subject))
    for sentence, cited in claiming:
        claim, related = subject.said(sentence), [number for number in cited if bears_on(subject, sentence, number)]
        # A line of citations after a task speaks for the whole task, and not for each of its sentences.
        if not related and sentence.citations:
            whole = " ".join(subject.sources[number - 1].text for number in cited)
            yield Verdict(sentence, cited, Question(SERVES, claim.text, whole))
        related.sort(key=lambda number: -len(claim.concepts & subject.sources[number - 1].concepts))
        links += [(sentence, number) for number in related[: 2 if sentence.citations else 1]]
    held = []
    for sentence, number in (link for link in links if is_asserted(subject, link[0])):
        claim = subject.said(sentence)
        source = max(
            subject.sources[number - 1].sentences, key=lambda one: len(one.concepts & claim.concepts), default=claim
        )
        if (is_same := _same_case(source, claim)) or sentence.citations:
            held.append((sentence, number, Question(SERVES, claim.text, source.text), is_same))
    pairs = [(question.source, question.words) for _, _, question, _ in held]
    compared = subject.models(*chain(*pairs)).compare(pairs) if pairs else []
    for (sentence, number, question, is_same), one in zip(held, compared, strict=True):
        if is_same and one.goes_against:
            yield Verdict(sentence, [number], question, True, one.difference)
        elif one.contradicts and sentence.cited:
            yield Verdict(sentence, [number], question)


def verdicts(subject: Subject) -> list[Verdict]:
    claiming = list(_claiming(subject))
    designing = [(sentence, cited) for sentence, cited in claiming if subject.is_design(cited)]
    others = [(sentence, cited) for sentence, cited in claiming if not subject.is_design(cited)]
    found = [*(_restatements(subject, others) if others else ()), *_designs(subject, designing)]
    # A remark on the answer itself, such as "the sources do not mention it", follows from no source.
    return [one for one in found if one.is_sure or not phrases("meaning", "commentary").search(one.sentence.folded)]


def _fault(subject: Subject, verdict: Verdict, message: str) -> Fault:
    hint = f"Say what the evidence says, or cite other evidence. It reads {quoted(verdict.question.source)}."
    required = [number for number in verdict.cited if number in subject.sources_of("requirement")]
    return Fault(
        message + (f": {verdict.difference}." if verdict.difference else "."),
        hint,
        subject.span(verdict.sentence),
        "warning",
        requirement=subject.id_of(required[0]) if required else None,
        question=verdict.question,
    )


def _verdicts_or_ban(subject: Subject, ban: Ban) -> Iterator[Verdict | Ban]:
    try:
        yield from subject.shared(verdicts) if subject.evidence else ()
    except CannotJudge:
        if not subject.has_judge:
            raise
        yield ban


def contradicted_claim(subject: Subject) -> Faults:
    """A sentence goes against the evidence that it cites, or against a requirement.

    It reverses its source, swaps two roles or steps, says "may" for "must" or "all" for "some", or drops an exception.
    The entailment model never decides this alone: code must see the difference too, or a language model must agree.
    A wrong figure is left to `unsupported-number`.

    given: {evidence: [The supplier pays the buyer a penalty for late delivery.]}
    flagged: "The buyer pays the supplier a penalty for late delivery [1]."
    accepted: "If a delivery is late, the buyer gets a penalty from the supplier [1]."
    """
    for found in _verdicts_or_ban(subject, CONTRADICTION):
        if isinstance(found, Ban):
            yield found
        elif found.is_sure and found.sentence not in subject.shared(_with_wrong_figures):
            fault = _fault(subject, found, f"This goes against {subject.markers(found.cited)}")
            yield replace(fault, severity="error")


def _with_wrong_figures(subject: Subject) -> set[Sentence]:
    if not subject.runs("unsupported-number"):
        return set()
    wrong = {claim.sentence for claim in subject.shared(claims) if claim.standing == "unsupported"}
    return wrong | {sentence for sentence, _ in subject.shared(wrong_marks)}


def unsupported_claim(subject: Subject) -> Faults:
    """A sentence cites evidence that does not bear it out.

    This is a warning: the sentence may add something, drop a condition, or be about something else. Other words for the
    same thing are accepted. So is a sentence that adds the means to a `requirement` or `background`, or any in a
    design.

    given: {evidence: [Customers get a refund if the item is unopened.]}
    flagged: "Customers get a refund [1]."
    accepted: "Buyers are paid back for goods that are still sealed [1]."
    """
    fault = Fault("What this cites does not bear it out.", "Say what the evidence says.", severity="warning")
    for found in _verdicts_or_ban(subject, Ban("A sentence that the evidence it cites gives no ground for", fault)):
        if isinstance(found, Ban):
            yield found
        elif found.sentence not in subject.shared(_with_wrong_figures):
            yield _fault(subject, found, f"{subject.markers(found.cited)} does not bear out this sentence")
