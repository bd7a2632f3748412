"""What could not be checked has not passed."""

from collections.abc import Iterator

from specbound.metrics.gates.subject import Fault, Subject
from specbound.signatures.report import Skipped

_REMEDY = "Mend the cause and try again, or have a strong model judge. `--no-meaning` checks by code alone."


def not_checked(subject: Subject) -> Iterator[Fault | Skipped]:
    """Meaning had to be judged, and could not be.

    The embedded models could not be downloaded, or the text is not in English, or a language model's ruling was garbled
    or quoted words that are not there. No comment silences this. With `meaning=False` (`--no-meaning`) the same checks
    are listed as skipped, and are no error.

    given: {evidence: [Die Protokolle werden nach der Prüfung gelöscht.]}
    flagged: "Die Protokolle werden vor der Prüfung gelöscht [1]."
    accepted: "Die Protokolle werden nach der Prüfung gelöscht [1]."
    """
    for reason in dict.fromkeys(reason for _, reason in subject.unjudged):
        codes = list(dict.fromkeys(code for code, own in subject.unjudged if own == reason))
        if subject.judges_meaning:
            yield Fault(f"{', '.join(codes)} could not be checked. {reason}", _REMEDY)
        else:
            yield from (Skipped(code=code, reason=reason) for code in codes)
