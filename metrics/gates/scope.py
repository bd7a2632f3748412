"""A document keeps out of its non-goals and to its locked decisions."""

from collections.abc import Iterator
from dataclasses import replace

from specbound.metrics.gates.choices import is_weighed_by_code
from specbound.metrics.gates.decisions import against
from specbound.metrics.gates.exclusions import Places, building, is_asserted, thing_of
from specbound.metrics.gates.limits import breaches
from specbound.metrics.gates.subject import Ban, Fault, Faults, Subject, quoted
from specbound.metrics.text.document import Sentence
from specbound.metrics.text.meaning import Meaning, concepts_of
from specbound.metrics.text.snippets import snippet_of

# The entailment model reads, for each entry of the contract, the few sentences that are at least this like it.
_LIKE_A_NON_GOAL, _LIKE_A_DECISION = 0.28, 0.35


def _placed(subject: Subject, places: Places, fault: Fault) -> dict[Sentence, Fault]:
    """The fault, once for each sentence."""
    first = dict(reversed(list(places)))
    return {sentence: replace(fault, span=subject.span(sentence, span)) for sentence, span in first.items()}


def _asserted(subject: Subject) -> list[Sentence]:
    return [one for one in subject.body if subject.said(one).concepts and is_asserted(subject, one)]


def _building_by_meaning(subject: Subject, non_goal: str, found: dict[Sentence, Fault]) -> Iterator[Sentence]:
    thing = thing_of(non_goal)
    # Code has weighed a sentence in the non-goal's own words, and one that denies something most often denies this.
    weighed = {*found, *subject.holding(concepts_of(thing))}
    free = [one for one in subject.shared(_asserted) if one not in weighed and not subject.meanings[one].denies]
    for sentence in subject.nearest(thing, free, _LIKE_A_NON_GOAL):
        words = subject.said(sentence).text
        involves, breaks = subject.models().relate(
            [(words, f"This involves {thing}."), (f"There is no {thing}.", words)]
        )
        if involves.entails > 0.8 and breaks.contradicts > 0.9:
            yield sentence


def non_goal_violated(subject: Subject) -> Faults:
    """The document builds what `non_goals` excludes.

    It is an error in the non-goal's own words, their inflections and synonyms, or as a known instance, such as a
    sign-in service for "No user accounts". In wholly other words it is a warning, unless a language model finds it. To
    deny it, defer it, ask about it or list it as out of scope is accepted.

    given: {contract: {non_goals: [Online payment]}}
    flagged: "Patients pay online when they book."
    accepted: "Online payment is out of scope, so patients pay at the desk."
    """
    hint = "Remove it, or say that it is out of scope."
    faults = {one: Fault(f"This builds the non-goal {quoted(one)}.", hint) for one in subject.contract.non_goals}
    found = {one: _placed(subject, building(subject, snippet_of(one).text), fault) for one, fault in faults.items()}
    yield from (fault for placed in found.values() for fault in placed.values())
    for non_goal, fault in faults.items():
        if subject.has_judge:
            yield Ban(f"Building what is out of scope: {non_goal}", fault)
            continue
        for sentence in _building_by_meaning(subject, snippet_of(non_goal).text, found[non_goal]):
            yield Fault(
                f"This seems to build the non-goal {quoted(non_goal)}.", hint, subject.span(sentence), "warning"
            )


def _against_by_meaning(
    subject: Subject, decision: Meaning, found: dict[Sentence, Fault], fault: Fault
) -> Iterator[Fault]:
    # Limits are left to code, which can compare figures.
    free = [one for one in subject.shared(_asserted) if one not in found and one not in subject.document.figures]
    near = subject.nearest(decision.text, free, _LIKE_A_DECISION)
    near = [one for one in near if not is_weighed_by_code(decision, subject.meanings[one])]
    compared = subject.models().compare((decision.text, subject.said(one).text) for one in near) if near else []
    for sentence, one in zip(near, compared, strict=True):
        if one.goes_against:
            yield replace(fault, message=f"{fault.message[:-1]}: {one.difference}.", span=subject.span(sentence))
        elif one.contradicts and one.forwards.contradicts > 0.8:
            message = f"This seems to go against the locked decision {quoted(decision.text)}."
            yield Fault(message, fault.hint, subject.span(sentence), "warning")


def decision_violated(subject: Subject) -> Faults:
    """The document goes against a locked decision or a stated limit.

    It finds a rival to a locked choice or another version of it, a figure past a limit on the same thing, a limit
    lifted, the denial of a decision, what a prohibition rules out, and a label, role or actor outside an "only". Limits
    come from `locked_decisions`, from the request and from evidence of source `requirement` or `policy`. What only the
    entailment model finds is a warning. A rival that is turned down or only weighed is accepted.

    given: {contract: {locked_decisions: [Orders are stored in PostgreSQL, Uploads are at most 10 MB]}}
    flagged: "Orders are stored in MongoDB."
    accepted: "Sessions are cached in Redis. Uploads over 10 MB are rejected."
    """
    stated = [snippet_of(decision) for decision in subject.contract.locked_decisions]
    for (low, high), limit in breaches(subject, stated):
        message = f"{quoted(subject.document.plain[low:high])} goes against the stated limit {quoted(limit)}."
        yield Fault(message, "Keep within the limit.", subject.document.span(low, high))
    decisions = [Meaning(" ".join(source.text.split())) for source in stated]
    hint = "Keep to the decision, or raise the change as an open question."
    faults = {one: Fault(f"This goes against the locked decision {quoted(one.text)}.", hint) for one in decisions}
    found = {
        one: _placed(subject, against(subject, one, [other for other in decisions if other is not one]), fault)
        for one, fault in faults.items()
    }
    yield from (fault for placed in found.values() for fault in placed.values())
    for decision, fault in faults.items():
        if subject.has_judge:
            yield Ban(f"Going against this decision: {decision.text}", fault)
        else:
            yield from _against_by_meaning(subject, decision, found[decision], fault)
