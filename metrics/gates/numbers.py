"""Every citation leads somewhere, and every figure has a source."""

from specbound.metrics.gates.content import forbids
from specbound.metrics.gates.figures import Claim, claims, rests_outside_database, wrong_marks
from specbound.metrics.gates.subject import Fault, Faults, Subject, quoted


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
    """A citation leads to no evidence.

    `[1]`, `[1, 2]` and `[1-3]` are citations, and so is the `ref` of a requirement: `[FR-3]`, `Validates: FR-3` or
    `_Requirements: 1.2_`. An index in code, an address or a formula is none, nor is a footnote that the document
    defines. With no evidence at all, the gate runs for a `STATUS_*` type, where `forbidden_content` rules out figures
    without evidence, and when it is selected.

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
            unknown = [*(n for n in citation.numbers if not subject.known([n])), *citation.unknown_ids]
            if unknown and not citation.is_link:
                named = ", ".join(f"[{name}]" for name in unknown[:5])
                yield Fault(f"There is no evidence {named}.", hint, subject.document.span(citation.low, citation.high))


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
    """A figure, date, time or version is not what the evidence gives for the same thing.

    Units are converted first, so "30 s" supports "30000 ms", and metric and imperial may differ by 3%. Arithmetic that
    is shown, as in "1,200 + 340 = 1,540", is checked and accepted; any other rounded or computed figure is not in the
    evidence. Neither the request nor "assume" excuses a figure that the evidence contradicts. An example of what
    happens past a limit is accepted. In another language, the word after the number must be the evidence's too.

    given: {evidence: [Logs are kept for 365 days. Backups are kept for 30 days.]}
    flagged: "Logs are kept for 30 days [1]."
    accepted: "Logs are kept for a year [1]."
    """
    for claim in _claims(subject, "unsupported"):
        figure = quoted(claim.figure.text)
        if claim.is_miscalculated:
            yield Fault(f"The arithmetic does not give {figure}.", "Work it out again.", claim.span)
        elif claim.instead:
            message = f"The evidence gives {quoted(claim.instead)} for this, and not {figure}."
            yield Fault(message, f"Use {quoted(claim.instead)}, or say what the other figure is for.", claim.span)
        else:
            stated = [one.text for number in claim.cited for one in subject.sources[number - 1].figures][:5]
            hint = (
                f"Use what the evidence gives ({', '.join(stated)}), or remove it." if stated else "Remove the figure."
            )
            message = f"The figure {figure} is not in {subject.markers(claim.cited)}."
            yield Fault(message, " ".join(hint.split()) + _where_it_is(subject, claim), claim.span)
    for sentence, mark in subject.shared(wrong_marks):
        typed, cited = quoted(sentence.text[mark.start : mark.end]), subject.markers(subject.known(sentence.cited))
        span = subject.span(sentence, (mark.start, mark.end))
        yield Fault(f"The {mark.kind} {typed} is not in {cited}.", "Use what the evidence gives, or remove it.", span)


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
            backing = subject.markers(claim.backing)
            message = f"The figure {quoted(claim.figure.text)} rests on {backing}, which is not from db."
            yield Fault(message, "Take the figure from evidence whose source is db, or remove it.", claim.span)
