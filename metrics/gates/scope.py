"""A document keeps out of its non-goals and to its locked decisions."""

from collections.abc import Iterator

from specbound.metrics.gates.context import CheckContext, Faults, GateFault, quoted
from specbound.metrics.gates.limits import breaches
from specbound.metrics.text.document import Sentence
from specbound.metrics.text.snippets import snippet_of
from specbound.metrics.text.words import negation_spans

# The entailment model reads, for each entry of the contract, the few sentences that are at least this like it.
_LIKE_A_NON_GOAL, _LIKE_A_DECISION = 0.25, 0.35
_PROVIDES, _OPPOSED = 0.5, 0.9


def _under_its_heading(context: CheckContext, sentence: Sentence) -> str:
    """The sentence after its title and lead-ins: a bullet under "Out of scope" means nothing without them."""
    section, words = sentence.section, sentence.uncited
    leads = list(context.document.lead_ins(sentence.block))
    if section and sentence.block.item:
        leads.insert(0, section.title)
    return ": ".join([*(lead.rstrip(":") for lead in leads), words])


def _things_in(non_goal: str) -> list[str]:
    """What a non-goal excludes. In a sentence such as "We do not want payments", that follows the negation."""
    words = " ".join(snippet_of(non_goal).text.split()).rstrip(".")
    if not (denials := negation_spans(words)):
        return [words[:1].lower() + words[1:]]
    rest = words[denials[0][1] :].split()
    return [" ".join(rest[first:]) for first in range(2 if denials[0][0] and rest[1:] else 1) if rest]


def _building(context: CheckContext, thing: str) -> Iterator[Sentence]:
    for sentence in context.nearest(thing, _LIKE_A_NON_GOAL):
        words, relate = _under_its_heading(context, sentence), context.models().relate
        is_provided = relate([(words, f"The system provides {thing}.")])[0].entails > _PROVIDES
        if is_provided and relate([(words, f"There is no {thing}.")])[0].contradicts > _OPPOSED:
            yield sentence


def non_goal_violated(context: CheckContext) -> Faults:
    """The document builds what `non_goals` excludes.

    It is an error on a reviewer's word. With no reviewer, the small models warn of a sentence that seems to. To deny a
    non-goal, defer it or list it as out of scope is no fault.

    given: {contract: {non_goals: [Online payment]}}
    flagged: "Patients pay online when they book."
    accepted: "Online payment is out of scope, so patients pay at the desk."
    """
    for non_goal in context.contract.non_goals:
        found = {sentence: None for thing in _things_in(non_goal) for sentence in _building(context, thing)}
        message, hint = (
            f"This seems to build the non-goal {quoted(non_goal)}.",
            "Remove it, or say that it is out of scope.",
        )
        yield from (GateFault(message, hint, context.span(sentence), "warning") for sentence in found)


def decision_violated(context: CheckContext) -> Faults:
    """The document goes against a locked decision or a stated limit.

    Code fails a figure that is past a limit in that limit's own words. Limits come from `locked_decisions`, from the
    request and from evidence of source `requirement` or `policy`. Anything else, such as a rival to a locked choice, is
    an error on a reviewer's word. With no reviewer, the small models warn of a sentence that seems to go against one.

    given: {contract: {locked_decisions: [Orders are stored in PostgreSQL, Uploads are at most 10 MB]}}
    flagged: "Uploads of up to 50 MB are accepted."
    accepted: "Sessions are cached in Redis. Uploads over 10 MB are rejected."
    """
    for claim, limit, number, severity in context.shared(breaches):
        if number not in claim.sentence.cited:
            message = f"{quoted(claim.figure.text)} goes against the stated limit {quoted(limit.sentence)}."
            id_ = context.id_of(number) if number in context.sources_of("requirement") and number else None
            yield GateFault(message, "Keep within the limit.", claim.span, severity, id_, is_doubt=True)
    required = {source.text for source in context.sources_of("requirement").values()}
    for decision in (" ".join(one.text.split()) for one in context.given[1:] if one.text not in required):
        # Limits are left to code, which can compare figures.
        near = [one for one in context.nearest(decision, _LIKE_A_DECISION) if one not in context.document.figures]
        for sentence in near:
            if context.models().opposition([(decision, _under_its_heading(context, sentence))])[0] >= _OPPOSED:
                message = f"This seems to go against the locked decision {quoted(decision)}."
                hint = "Keep to the decision, or raise the change as an open question."
                yield GateFault(message, hint, context.span(sentence), "warning")
