"""Every citation leads somewhere, and every figure has a source."""

from collections.abc import Iterable

from specbound.metrics.gates.content import forbids
from specbound.metrics.gates.figures import Claim, claims, rests_outside_database
from specbound.metrics.gates.subject import Fault, Faults, Subject, quoted


def markers(numbers: Iterable[int]) -> str:
    return ", ".join(f"[{number}]" for number in numbers)


def _claims(subject: Subject, standing: str) -> list[Claim]:
    judged = subject.shared(claims) if subject.evidence or subject.is_status else []
    return [claim for claim in judged if claim.standing == standing]


def _where_it_is(subject: Subject, claim: Claim) -> str:
    """A pointer to other evidence with the same figure, since the fault is often only the marker."""
    found = subject.shared(_evidence_by_figure).get((claim.figure.kind, claim.figure.amount))
    return f" The same figure is in [{found}]." if found else ""


def _evidence_by_figure(subject: Subject) -> dict[tuple[str, float], int]:
    numbered = reversed(list(enumerate(subject.sources, 1)))
    return {(figure.kind, figure.amount): number for number, source in numbered for figure in source.figures}


def unknown_citation(subject: Subject) -> Faults:
    """A citation `[n]` is outside the evidence.

    `[1, 2]`, `[1-3]` and `[^1]` are citations too; an index in code is not. With no evidence at all, the gate runs for
    a `STATUS_*` type, where `forbidden_content` rules out figures without evidence, and when it is selected.

    given: {evidence: [The queue is durable.]}
    flagged: "The queue is durable [3]."
    accepted: "The queue is durable [1], as `rows[7]` shows."
    """
    count = len(subject.evidence)
    needs_sources = subject.is_status or forbids(subject.contract.forbidden_content, "unsourced_figures")
    if not (count or needs_sources or "unknown-citation" in subject.named):
        return
    hint = (
        f"Cite one of [1] to [{count}], or remove the claim." if count else "There is no evidence; remove the marker."
    )
    for sentence in subject.document.sentences:
        for citation in sentence.citations:
            unknown = [number for number in citation.numbers if not 1 <= number <= count]
            if unknown and not citation.is_link:
                span = subject.document.span(citation.low, citation.high)
                yield Fault(f"There is no evidence {markers(unknown[:5])}.", hint, span)


def uncited_number(subject: Subject) -> Faults:
    """A figure stands in a sentence, list item or table row that cites nothing.

    Runs with evidence, or for a `STATUS_*` type. A figure in the request or a locked decision needs no citation. List
    numbers, ids, versions, dates, status codes, ports, labels such as "step 3" and anything in code are not figures,
    nor is a small count in words that only guides the reader, as in "two parts" and "exactly one owner", or a count of
    what the document itself lists.

    given: {evidence: [Timeout is 30 s.]}
    flagged: "Timeout is 30 s [1]. Uptime is 99%."
    accepted: "Timeout is 30 s [1]. In step 3 the API returns HTTP 429."
    """
    otherwise = "remove it" if subject.is_status else 'label it "Proposed:", or remove it'
    for claim in _claims(subject, "uncited"):
        hint = f"Cite the evidence that gives it, {otherwise}.{_where_it_is(subject, claim)}"
        yield Fault(f"The figure {quoted(claim.figure.text)} cites no evidence.", hint, claim.span)


def unsupported_number(subject: Subject) -> Faults:
    """A figure is not in the evidence that its sentence cites.

    Units are converted first, so "30 s" supports "30000 ms". A rounded or computed figure is not in the evidence,
    though a conversion between metric and imperial units may be off by 3%.

    given: {evidence: [Timeout is 30 s.]}
    flagged: "Timeout is 30 ms [1]."
    accepted: "Timeout is half a minute [1]."
    """
    for claim in _claims(subject, "unsupported"):
        stated = [figure.text for number in claim.cited for figure in subject.sources[number - 1].figures][:5]
        hint = f"Use what the evidence gives ({', '.join(stated)}), or remove it." if stated else "Remove the figure."
        message = f"The figure {quoted(claim.figure.text)} is not in {markers(claim.cited)}."
        yield Fault(message, " ".join(hint.split()) + _where_it_is(subject, claim), claim.span)


def proposed_number(subject: Subject) -> Faults:
    r"""A figure has no source, and is labelled as a proposal or an assumption.

    This is a warning in place of `uncited-number`, since a design has to propose. The label may be on the sentence,
    list item, table column or heading. It never counts for a `STATUS_*` type.

    given: {evidence: [Timeout is 30 s.]}
    flagged: "- Proposed: back off for 250 ms."
    accepted: "- Proposed: back off until the timeout of 30 s [1]."
    """
    for claim in _claims(subject, "proposed"):
        message = f"The figure {quoted(claim.figure.text)} is a proposal, with no source."
        yield Fault(message, "Have it confirmed before anyone relies on it.", claim.span, "warning")


def wrong_source(subject: Subject) -> Faults:
    """For a `STATUS_*` type, a figure rests only on evidence whose source is not `db`.

    given:
      contract: {request_type: STATUS_METRIC}
      evidence: [{source: doc, snippet: Velocity is 42 points.}, {source: db, snippet: "velocity: 40"}]
    flagged: "Velocity is 42 points [1]."
    accepted: "Velocity is 40 points [2]."
    """
    for claim in _claims(subject, "supported") if subject.is_status else ():
        if rests_outside_database(subject, claim):
            message = f"The figure {quoted(claim.figure.text)} rests on {markers(claim.backing)}, which is not from db."
            yield Fault(message, "Take the figure from evidence whose source is db, or remove it.", claim.span)
