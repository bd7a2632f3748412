"""What could not be checked has not passed."""

from collections.abc import Iterator

from specbound.metrics.gates.context import CheckContext
from specbound.signatures.report import Finding, Skipped

_REMEDY = "Fix the cause and try again, or name a strong model. `--no-meaning` checks by code alone."


def not_checked(context: CheckContext) -> Iterator[Finding | Skipped]:
    """Meaning had to be judged, and could not be.

    The small models could not be downloaded, or with no reviewer the text is not in English. Or a reviewer twice gave a
    reply that was garbled, left a doubt open, quoted words that are not there, or gave a formula that does not hold.
    No comment silences this. With `meaning=False` (`--no-meaning`) the small models' checks are listed as skipped.

    given: {evidence: [Die Protokolle werden nach der Prüfung gelöscht.]}
    flagged: "Die Protokolle werden vor der Prüfung gelöscht [1]."
    accepted: "Die Protokolle werden nach der Prüfung gelöscht [1]."
    """
    remedy = "Try again, or name another reviewer." if context.has_reviewer else _REMEDY
    for reason in dict.fromkeys(reason for _, reason in context.unjudged):
        codes = list(dict.fromkeys(code for code, own in context.unjudged if own == reason))
        if context.judges_meaning or context.has_reviewer:
            yield Finding(code="not-checked", message=f"{', '.join(codes)} could not be checked. {reason}", hint=remedy)
        else:
            yield from (Skipped(code=code, reason=reason) for code in codes)
