"""What a sentence cites bears it out, as far as the small models can tell."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from specbound.metrics.gates.context import CheckContext, Faults, GateFault, quoted
from specbound.metrics.gates.coverage import citing, coverage_by_meaning
from specbound.metrics.gates.derived_figures import claims
from specbound.metrics.text.comparison import share_in
from specbound.metrics.text.dates import read_dates
from specbound.metrics.text.document import Sentence
from specbound.metrics.text.quantities import read_quantities, supports
from specbound.metrics.text.snippets import wording
from specbound.metrics.text.words import content_stems, negation_spans

# A summary draws on a few sentences. Only the likeliest of a source are encoded, so a long one costs little more.
_NEAREST, _MOST_ENCODED = 3, 40
# How surely the entailment model must find two sentences opposed, both ways, and how alike they must be.
_SURELY_OPPOSED, _OPPOSED, _SAME_MATTER = 0.9, 0.8, 0.35
# A sentence restates one of the source's if it has this share of its words from there, and this share of those.
_RESTATES, _COVERS, _COVERS_A_RULE = 0.65, 0.3, 0.5
_FOLLOWS, _NEW_WORDS = 0.25, 0.2


class Verdict(NamedTuple):
    """What is wrong with a sentence, and the words of the source that it was held against."""

    sentence: Sentence
    cited: list[int]
    source: str
    fault: Literal["reversed", "opposed", "unsupported"]


def _share_in(claim: str, source: str) -> float:
    return share_in(content_stems(claim), content_stems(source))


def _as_typed_in(source: str, claim: str) -> str:
    """The claim with each converted figure as the source types it, since the model cannot convert."""
    stated = read_quantities(source)
    for figure in reversed(read_quantities(claim)):
        if same := next((one for one in stated if one.kind == figure.kind and supports(one, figure)), None):
            claim = claim if same.number == figure.number else claim[: figure.start] + same.text + claim[figure.end :]
    return claim


def _has_figures_of(claim: str, source: str) -> bool:
    stated = read_quantities(source)
    return not stated or any(supports(one, figure) for one in stated for figure in read_quantities(claim))


def _nearest(context: CheckContext, claim: str, cited: list[int]) -> tuple[str, str]:
    """The nearest of the cited sentences, and the nearest few in their own order."""
    stated = [one for number in cited for one in context.sources[number - 1].sentences]
    shares = [_share_in(claim, one) for one in stated]
    places = sorted(range(len(stated)), key=lambda place: -shares[place])[:_MOST_ENCODED]
    texts = [stated[place] for place in places]
    (alike,) = context.models(*texts[:_NEAREST]).relevance([claim], texts)
    best = [place for _, place in sorted((-shares[place] - alike[at], place) for at, place in enumerate(places))]
    return stated[best[0]], " ".join(stated[place] for place in sorted(best[:_NEAREST]))


def _worked_out(context: CheckContext) -> set[Sentence]:
    """The sentences with a figure that is not simply their source's. The entailment model cannot do arithmetic."""
    figures = (claim for claim in context.shared(claims) if claim.basis != "stated" and not claim.is_small_count)
    return {claim.sentence for claim in figures}


def _drops_a_condition(context: CheckContext, source: str, claim: str) -> bool:
    """The model takes a rule without its "if" to follow from the rule, until it is asked whether that always holds."""
    if not content_stems(claim) < content_stems(source):
        return False
    (always,) = context.models().relate([(source, f"{claim.rstrip('.')}, no matter what.")])
    return always.contradicts >= _OPPOSED


def _reported(context: CheckContext, sentence: Sentence, cited: list[int]) -> Verdict | None:
    """The fault of a sentence that follows neither from its sources' nearest sentence nor from the nearest few."""
    sources = context.numbered_sources(cited)
    if any(source.rows or not source.sentences for source in sources) or sentence.block.kind == "row":
        # The entailment model cannot read a table, but a sentence that rests on one has a word or figure from it.
        is_linked = sentence in context.document.figures or any(one.stems & sentence.stems for one in sources)
        is_unrelated = not is_linked and sentence.citations and len(sentence.stems) > 2
        return Verdict(sentence, cited, sources[0].text, "unsupported") if is_unrelated else None
    # The model can neither work out a date nor tell that 18:00 is 6 pm.
    dates = (sentence.uncited[one.start : one.end] for one in read_dates(sentence.uncited, []))
    has_own_date = not all(any(typed in source.text for source in sources) for typed in dates)
    if has_own_date or sentence in context.shared(_worked_out):
        return None
    one, few = _nearest(context, sentence.uncited, cited)
    claim, models = _as_typed_in(few, sentence.uncited), context.models()
    (closely,) = models.relate([(one, claim)])
    if closely.entails >= 0.5:
        return Verdict(sentence, cited, one, "unsupported") if _drops_a_condition(context, one, claim) else None
    (widely,) = models.relate([(few, claim)])
    if widely.entails >= (0.9 if closely.contradicts >= _OPPOSED else _FOLLOWS):
        return None
    new = sentence.stems.difference(context.given[0].stems, *(source.stems for source in sources))
    # A figure that the sources give elsewhere shows that this sentence of theirs is about something else.
    is_on_it = sentence not in context.document.figures or _has_figures_of(claim, one)
    is_restated = is_on_it and _share_in(claim, one) >= _RESTATES and _share_in(one, claim) >= _COVERS
    if is_restated and widely.contradicts >= 0.5 and models.opposition([(one, claim)])[0] >= _SURELY_OPPOSED:
        return Verdict(sentence, cited, one, "reversed")
    if widely.contradicts >= _OPPOSED:
        return Verdict(sentence, cited, few, "opposed")
    if claim.endswith(":"):
        return None  # A lead-in claims nothing by itself.
    is_unfounded = widely.entails < 0.05 and len(new) >= _NEW_WORDS * len(sentence.stems)
    return Verdict(sentence, cited, few, "unsupported") if is_unfounded or (not new and widely.entails < 0.15) else None


def _repeats(sentence: Sentence, wanted: str) -> bool:
    """Whether a sentence holds a requirement word for word, and denies nothing more."""
    is_inside = f" {wording(wanted)} " in f" {wording(sentence.uncited)} "
    return is_inside and len(negation_spans(sentence.uncited)) == len(negation_spans(wanted))


def _design_pairs(context: CheckContext) -> Iterator[tuple[Sentence, int, str]]:
    """Each sentence that is about a requirement, the requirement's number, and its sentence that is most alike."""
    required = context.sources_of("requirement")
    about = {number: one.sentences[:1] for number, one in context.shared(coverage_by_meaning).items()}
    for number, sentences in (context.shared(citing) | about).items():
        if number not in required or not (source := required[number]).sentences:
            continue
        for sentence in sentences:
            # Of the citations that speak for a whole paragraph, a sentence answers to the one most like it.
            lent = [] if sentence.citations else context.known(sentence.cited)
            shares = {one: _share_in(sentence.uncited, context.sources[one - 1].text) for one in lent}
            wanted = max(source.sentences, key=lambda one: _share_in(sentence.uncited, one))
            is_repeated = source.has_sentence(sentence.uncited) or _repeats(sentence, wanted)
            if not is_repeated and number == max(shares, key=shares.__getitem__, default=number):
                yield sentence, number, wanted


def _designed(context: CheckContext) -> Iterator[Verdict]:
    """The sentences of a design that go against their requirement. To add the means is no fault."""
    pairs = {}
    for sentence, number, wanted in _design_pairs(context):
        claim = _as_typed_in(wanted, sentence.uncited)
        is_same_matter = context.models(wanted).relevance([claim], [wanted]).max() >= _SAME_MATTER
        if is_same_matter and sentence not in context.shared(_worked_out):
            pairs[sentence, number] = wanted, claim
    oppositions = context.models().opposition(pairs.values()) if pairs else []
    for ((sentence, number), (wanted, claim)), opposition in zip(pairs.items(), oppositions, strict=True):
        if opposition >= _OPPOSED:
            # A design often states a rule from its other side, in words that then leave much of the rule out.
            is_restated = _share_in(claim, wanted) >= _RESTATES and _share_in(wanted, claim) >= _COVERS_A_RULE
            is_sure = is_restated and opposition >= _SURELY_OPPOSED
            yield Verdict(sentence, [number], wanted, "reversed" if is_sure else "opposed")


def _verdicts(context: CheckContext) -> list[Verdict]:
    if not context.evidence:
        return []
    found = list(_designed(context))
    for sentence in (one for one in context.statements if not context.is_design_choice(one)):
        cited = context.known(sentence.cited)
        if cited and not any(source.has_sentence(sentence.uncited) for source in context.numbered_sources(cited)):
            found += filter(None, [_reported(context, sentence, cited)])
    return found


def _fault(context: CheckContext, verdict: Verdict, message: str) -> GateFault:
    hint = f"Say what the evidence says, or cite other evidence. It reads {quoted(verdict.source)}."
    required = [context.id_of(number) for number in verdict.cited if number in context.sources_of("requirement")]
    return GateFault(message, hint, context.span(verdict.sentence), "warning", next(iter(required), None))


def contradicted_claim(context: CheckContext) -> Faults:
    """A sentence goes against the evidence or a requirement, or rests on evidence that has been superseded.

    A reviewer finds this in any words. With no reviewer it is an error only where a sentence has nearly the words of
    its source, and the entailment model is sure that the two cannot both hold. In a design, a less sure case is a
    warning.

    given: {evidence: [The supplier pays the buyer a penalty for late delivery.]}
    flagged: "The buyer pays the supplier a penalty for late delivery [1]."
    accepted: "If a delivery is late, the buyer gets a penalty from the supplier [1]."
    """
    for verdict in context.shared(_verdicts):
        cited = context.markers(verdict.cited)
        if verdict.fault == "reversed":
            yield replace(_fault(context, verdict, f"This goes against {cited}."), severity="error")
        elif verdict.fault == "opposed" and context.is_design_choice(verdict.sentence):
            yield _fault(context, verdict, f"This seems to go against {cited}.")


def unsupported_claim(context: CheckContext) -> Faults:
    """A statement of fact is not borne out by the evidence that it cites.

    It is an error on a reviewer's word, and otherwise a warning from the small models. Other words for the same thing
    are accepted, and so are the means that a design adds to its requirements.

    given: {evidence: [Visitors sign in at reception and wear a badge.]}
    flagged: "Reception keeps each visitor's passport [1]."
    accepted: "Guests register at the front desk [1]."
    """
    for verdict in context.shared(_verdicts):
        is_reported = verdict.fault == "reversed" or context.is_design_choice(verdict.sentence)
        if not (is_reported and context.runs("contradicted-claim")):
            yield _fault(context, verdict, f"{context.markers(verdict.cited)} does not bear out this sentence.")
