"""Every citation leads somewhere, and every figure has a source."""

from specbound.metrics.gates.cited_dates import wrong_dates
from specbound.metrics.gates.claims import FOUNDED, Claim, rests_outside_database
from specbound.metrics.gates.content import forbids
from specbound.metrics.gates.context import CheckContext, Faults, GateFault, quoted
from specbound.metrics.gates.derived_figures import claims
from specbound.metrics.gates.limits import breaches
from specbound.metrics.text.words import find_term
from specbound.signatures.report import Severity


def _claims(context: CheckContext) -> list[Claim]:
    return context.shared(claims) if context.evidence or context.is_status else []


def _doubt(claim: Claim, message: str, hint: str, severity: Severity | None = "error") -> GateFault:
    return GateFault(message, hint, claim.span, severity, is_doubt=True, figure=claim.figure)


def _found_in(context: CheckContext, claim: Claim) -> int | None:
    """Other evidence with the same figure, since the fault is often only the marker."""
    return context.shared(_evidence_by_figure).get(claim.figure.key)


def _where_it_is(context: CheckContext, claim: Claim) -> str:
    return f" The same figure is in {context.marker(found)}." if (found := _found_in(context, claim)) else ""


def _evidence_by_figure(context: CheckContext) -> dict[tuple[str, float], int]:
    numbered = reversed(list(enumerate(context.sources, 1)))
    return {figure.key: number for number, source in numbered for figure in source.figures}


def _all_cited(context: CheckContext) -> set[int]:
    return {number for sentence in context.body for number in sentence.cited}


def unknown_citation(context: CheckContext) -> Faults:
    """A citation leads to no evidence.

    `[1]`, `[1, 2]`, `[1-3]` and `【1】` are citations, and so is the `ref` of a requirement: `[FR-3]`,
    `Validates: FR-3` or `_Requirements: 1.2_`. An index in code, an address or a formula is none, nor is a footnote
    that the document defines. With no evidence at all, the gate runs for a `STATUS_*` type, where `forbidden_content`
    rules out figures without evidence, and when it is selected.

    given: {evidence: [The queue is durable.]}
    flagged: "The queue is durable [3]."
    accepted: "The queue is durable [1], as `rows[7]` shows."
    """
    count = context.numbered
    needs_sources = context.is_status or forbids(context.contract.forbidden_content, "unsourced_figures")
    if not (context.evidence or needs_sources or "unknown-citation" in context.named):
        return
    hint = f"Cite one of [1] to [{count}], or remove the claim." if count else "Correct the citation, or remove it."
    for sentence in context.document.sentences:
        for citation in (one for one in sentence.citations if not one.is_link):
            ids = [id_ for id_ in citation.unknown_ids if not find_term(context.brief, id_)]
            unknown = [*(str(number) for number in citation.numbers if not context.known([number])), *ids]
            if unknown:
                named = ", ".join(f"[{name}]" for name in unknown[:5])
                span, id_ = context.document.span(citation.low, citation.high), next(iter(ids), None)
                yield GateFault(f"There is no evidence {named}.", hint, span, requirement=id_)


def uncited_number(context: CheckContext) -> Faults:
    """A figure cites nothing, and does not follow from what its paragraph cites or from the document's other figures.

    Runs with evidence, or for a `STATUS_*` type. A line of sources under a table covers the table. A figure in the
    request or a locked decision needs no citation, and nor does a designer's own choice in a design. List numbers,
    ids, versions, dates, status codes, ports, labels such as "step 3" and anything in code are not figures, and a small
    count in words is left to a reviewer. It is a warning if the figure is in evidence that is cited elsewhere.

    given: {evidence: [Timeout is 30 s.]}
    flagged: "Timeout is 30 s [1]. Uptime is 99%."
    accepted: "Timeout is 30 s [1]. In step 3 the API returns HTTP 429."
    """
    otherwise = "remove it" if context.is_status else 'label it "Proposed:", or remove it'
    has_nothing_to_count = context.is_status and not context.sources_of("db")
    for claim in _claims(context):
        is_judged = has_nothing_to_count or not claim.is_small_count
        if claim.basis == "unfounded" and not claim.sentence.cited and is_judged:
            is_near_miss = (
                claim.is_loose or claim.is_small_count or _found_in(context, claim) in context.shared(_all_cited)
            )
            hint = f"Cite the evidence that gives it, {otherwise}.{_where_it_is(context, claim)}"
            message = f"The figure {quoted(claim.figure.text)} cites no evidence."
            yield _doubt(claim, message, hint, "warning" if is_near_miss else "error")


def unsupported_number(context: CheckContext) -> Faults:
    """A figure, date, time or version is not what the evidence gives, and does not follow from it.

    Units are converted first, so "30 s" supports "30000 ms". A sum, difference, product, share, change, count or date
    that follows from the cited evidence is accepted, rounded as it is shown. Evidence in rows is read as rows, and the
    figure of another row is wrong. Where code finds no way to a figure, a reviewer may give the formula, which code
    checks. Arithmetic that the text shows, as in "1,200 + 340 = 1,540", must be right. In a design, a figure is wrong
    only where it replaces the one that its requirement gives.

    given: {evidence: ["plan,seats\\nTeam,40\\nBusiness,250"]}
    flagged: "The Team plan has 250 seats [1]."
    accepted: "Business has 210 more seats than Team [1]."
    """
    yield from _wrong_figures(context)
    if context.is_design:
        yield from _replaced_figures(context)
    yield from _wrong_dates(context)


def _wrong_figures(context: CheckContext) -> Faults:
    for claim in _claims(context):
        figure, cited = quoted(claim.figure.text), context.markers(claim.cited)
        if claim.basis == "miscalculated":
            yield _doubt(claim, f"The arithmetic does not give {figure}.", "Work it out again.")
        elif claim.instead:
            instead = quoted(claim.instead.figure.text)
            message = f"The evidence gives {instead} for this, and not {figure}."
            if claim.instead.column:
                message = f"For the rows that this names, {claim.instead.column} is {instead}, and not {figure}."
            yield _doubt(claim, message, "Use the evidence's figure, or say what the other one is for.")
        elif claim.basis in ("unfounded", "misplaced") and context.known(claim.sentence.cited):
            stated = [one.text for number in claim.cited for one in context.sources[number - 1].figures][:5]
            hint = f"Use what it gives ({', '.join(stated)}), or show the working." if stated else "Remove the figure."
            message = f"The figure {figure} is not in {cited}, and does not follow from it."
            if not claim.is_small_count:
                hint = " ".join(hint.split()) + _where_it_is(context, claim)
                yield _doubt(claim, message, hint, "warning" if claim.is_loose else "error")
        elif claim.basis == "derived" and claim.is_loose and not claim.is_small_count:
            yield _doubt(claim, f"The figure {figure} may not follow from the evidence.", "Work it out again.", None)


def _replaced_figures(context: CheckContext) -> Faults:
    for claim, limit, number, severity in context.shared(breaches):
        if number is not None and number in claim.sentence.cited:
            wanted = quoted(limit.figure.text)
            message = f"This gives {quoted(claim.figure.text)} where {context.marker(number)} has {wanted}."
            yield GateFault(message, "Keep to that figure.", claim.span, severity, context.id_of(number), is_doubt=True)


def _wrong_dates(context: CheckContext) -> Faults:
    for sentence, dated, is_sure in wrong_dates(context):
        typed, cited = quoted(sentence.text[dated.start : dated.end]), context.markers(context.known(sentence.cited))
        yield GateFault(
            f"The {dated.kind} {typed} is not in {cited}, and does not follow from it.",
            "Use what the evidence gives, or remove it.",
            context.span(sentence, (dated.start, dated.end)),
            "error" if is_sure else "warning",
            is_doubt=True,
            figure=dated,
        )


def proposed_number(context: CheckContext) -> Faults:
    r"""A figure has no source, and is labelled as a proposal or an assumption.

    This is a warning in place of `uncited-number`. The label may be on the sentence, list item, table column or
    heading. It never counts for a `STATUS_*` type, and a design needs none.

    given: {evidence: [Timeout is 30 s.]}
    flagged: "- Proposed: back off for 250 ms."
    accepted: "- Proposed: back off until the timeout of 30 s [1]."
    """
    for claim in _claims(context):
        if claim.basis == "proposed" and not claim.is_small_count:
            message = f"The figure {quoted(claim.figure.text)} is a proposal, with no source."
            yield GateFault(message, "Have it confirmed before anyone relies on it.", claim.span, "warning")


def wrong_source(context: CheckContext) -> Faults:
    """For a `STATUS_*` type, a figure rests only on evidence whose source is not `db`.

    A target or a price may well come from a document, so a reviewer can clear this. With no reviewer, it is a warning
    in a sentence that also has a figure from the database.

    given:
      contract: {request_type: STATUS_METRIC}
      evidence: [{source: doc, snippet: Velocity is 42 points.}, {source: db, snippet: "velocity: 40"}]
    flagged: "Velocity is 42 points [1]."
    accepted: "Velocity is 40 points [2]."
    """
    if not context.is_status:
        return
    judged = _claims(context)
    measured = {one.sentence for one in judged if one.basis in FOUNDED and not rests_outside_database(context, one)}
    for claim in judged:
        if rests_outside_database(context, claim) and not claim.is_small_count:
            backing = context.markers(claim.backing)
            message = f"The figure {quoted(claim.figure.text)} rests on {backing}, but a measurement must be from db."
            hint = "Take the figure from evidence whose source is db, or remove it."
            yield _doubt(claim, message, hint, "warning" if claim.sentence in measured else "error")
