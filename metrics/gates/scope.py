"""A document keeps out of its non-goals and to its locked decisions."""

from specbound.metrics.gates.decisions import against
from specbound.metrics.gates.exclusions import Places, building
from specbound.metrics.gates.limits import breaches
from specbound.metrics.gates.subject import Fault, Faults, Span, Subject, quoted
from specbound.metrics.text.meaning import Meaning
from specbound.metrics.text.support import source_of


def _first_in_each(subject: Subject, places: Places) -> list[Span]:
    """One span in the text for each sentence at fault."""
    return [subject.span(sentence, span) for sentence, span in dict(reversed(list(places))).items()]


def non_goal_violated(subject: Subject) -> Faults:
    """The document builds what `non_goals` excludes.

    The non-goal is found in its own words, their inflections and synonyms, and by known instances, such as a sign-in
    service for "No user accounts". To deny it, defer it, ask about it or list it as out of scope is accepted.

    given: {contract: {non_goals: [Online payment]}}
    flagged: "Patients pay online when they book."
    accepted: "Online payment is out of scope, so patients pay at the desk."
    """
    for non_goal in subject.contract.non_goals:
        for span in _first_in_each(subject, building(subject, source_of(non_goal).text)):
            yield Fault(
                f"This builds the non-goal {quoted(non_goal)}.", "Remove it, or say that it is out of scope.", span
            )


def decision_violated(subject: Subject) -> Faults:
    """The document goes against a locked decision or a stated limit.

    It finds a rival to a locked choice or another version of it, a figure past a limit on the same thing, a limit
    lifted, the denial of a decision, what a prohibition rules out, and a label, role or actor outside an "only". Limits
    come from `locked_decisions`, from the request and from evidence of source `requirement` or `policy`. A rival that
    is turned down or only weighed is accepted.

    given: {contract: {locked_decisions: [Orders are stored in PostgreSQL, Uploads are at most 10 MB]}}
    flagged: "Orders are stored in MongoDB."
    accepted: "Orders are cached in Redis. Uploads over 10 MB are rejected."
    """
    stated = [source_of(decision) for decision in subject.contract.locked_decisions]
    meanings = [Meaning(" ".join(source.text.split())) for source in stated]
    hint = "Keep to the decision, or raise the change as an open question."
    for decision in meanings:
        others = [other for other in meanings if other is not decision]
        for span in _first_in_each(subject, against(subject, decision, others)):
            yield Fault(f"This goes against the locked decision {quoted(decision.text)}.", hint, span)
    for (low, high), limit in breaches(subject, stated):
        message = f"{quoted(subject.document.plain[low:high])} goes against the stated limit {quoted(limit)}."
        yield Fault(message, "Keep within the limit.", subject.document.span(low, high))
