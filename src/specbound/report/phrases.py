"""Phrases that the terminal and the page share."""

from collections import Counter
from typing import get_args

from specbound.signatures.changes import Change, Diff
from specbound.signatures.listing import Listed
from specbound.signatures.report import Finding, Report
from specbound.signatures.review import FaultCode
from specbound.signatures.usage import Spend
from specbound.signatures.written import Attempt, Written

_PLURALS = {
    "dependency": "dependencies",
    "criterion": "criteria",
    "functional": "functional",
    "non-functional": "non-functional",
}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun if number == 1 else _PLURALS.get(noun, noun + 's')}"


def item_counts(items: list[Listed]) -> str:
    counts = Counter(item.kind.replace("_", "-") for item in items)
    return ", ".join(counted(number, kind) for kind, number in counts.items()) or "none"


def finding_counts(report: Report) -> str:
    errors = len(report.errors)
    skipped = [f"{counted(len(report.skipped), 'check')} skipped"] if report.skipped else []
    return ", ".join([counted(errors, "error"), counted(len(report.findings) - errors, "warning"), *skipped])


def outcome_counts(outcomes: dict[str, int]) -> str:
    return ", ".join(f"{number:,} {outcome}" for outcome, number in outcomes.items())


def cost(spend: Spend) -> str:
    return "unknown" if spend.cost is None else f"${spend.cost:.4f}"


def spend_counts(spend: Spend) -> str:
    priced = [cost(spend)] if spend.cost else []
    tokens = spend.prompt_tokens + spend.completion_tokens
    # An agent reports no tokens, which is not to say that it used none.
    return ", ".join([counted(spend.calls, "call"), *([counted(tokens, "token")] if tokens else []), *priced])


def without_secrets(text: str, report: Report) -> str:
    """The text with each secret that was found starred out, at the same length so that spans hold."""
    letters = list(text)
    for finding in report.findings:
        if finding.code == "secret":
            letters[finding.start : finding.end] = "•" * (finding.end - finding.start)
    return "".join(letters)


def change_counts(changes: Diff) -> str:
    return ", ".join(f"{len(group)} {name.lower()}" for name, group in changes.groups().items()) or "no item changed"


def change_notes(change: Change) -> list[str]:
    """What differs in an item, such as "24 hours → 48 hours" and "priority: medium → high"."""
    notes = []
    for detail in change.details:
        label = "" if detail.what == "figure" else f"{detail.what}: "
        notes.append(f"{label}{detail.before or 'none'} → {detail.after or 'none'}")
    return [*notes, "by hand"] if change.by_hand else notes


def reviewed(report: Report) -> str:
    return "reviewed" if report.reviewed else "not reviewed"


def caught(written: Written) -> list[tuple[Finding, Attempt]]:
    """What a review found in an earlier attempt and the document no longer has, each with that attempt."""
    remaining = {(one.code, one.message) for one in written.report.findings}
    found = {
        (finding.code, finding.message): (finding, attempt)
        for attempt in reversed(written.attempts[:-1] if written.document else [])
        for finding in attempt.report.findings
        if attempt.report.reviewed and finding.code in get_args(FaultCode)
    }
    return [pair for key, pair in found.items() if key not in remaining]


def is_sketch(written: Written) -> bool:
    return written.contract.request_type == "DESIGN_ARCH" and written.draft.startswith("# Sketch")
