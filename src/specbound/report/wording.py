"""Phrases that the terminal and the page share."""

from collections import Counter

from specbound.report.items import Item
from specbound.signatures.report import Report
from specbound.signatures.requirements import Finalized
from specbound.signatures.usage import Spend
from specbound.signatures.written import Run, Written

Result = Finalized | Written | Run
_PLURALS = {
    "dependency": "dependencies",
    "criterion": "criteria",
    "functional": "functional",
    "non-functional": "non-functional",
}


def parts(result: Result) -> tuple[Finalized | None, Written | None]:
    if isinstance(result, Run):
        return result.finalized, result.written
    return (result, None) if isinstance(result, Finalized) else (None, result)


def outcome(result: Result) -> str:
    """The verdict if a document was attempted, and otherwise the status of the requirements."""
    if isinstance(result, Run):
        return outcome(result.written or result.finalized)
    return result.status if isinstance(result, Finalized) else result.verdict


def is_done(result: Result) -> bool:
    """Whether no person is needed. A run is done only with a document."""
    return outcome(result) in (("ok", "partially_ok") if isinstance(result, Finalized) else ("PASS",))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun if number == 1 else _PLURALS.get(noun, noun + 's')}"


def item_counts(items: list[Item]) -> str:
    counts = Counter(item.kind.replace("_", "-") for item in items)
    return ", ".join(counted(number, kind) for kind, number in counts.items()) or "none"


def finding_counts(report: Report) -> str:
    errors = len(report.errors)
    skipped = [f"{counted(len(report.skipped), 'check')} skipped"] if report.skipped else []
    return ", ".join([counted(errors, "error"), counted(len(report.findings) - errors, "warning"), *skipped])


def spend_counts(spend: Spend) -> str:
    cost = [f"${spend.cost:.4f}"] if spend.cost else []
    tokens = spend.prompt_tokens + spend.completion_tokens
    return ", ".join([counted(spend.calls, "call"), counted(tokens, "token"), *cost])


def without_secrets(text: str, report: Report) -> str:
    """The text with each secret that was found starred out, at the same length so that spans hold."""
    letters = list(text)
    for finding in report.findings:
        if finding.code == "secret":
            letters[finding.start : finding.end] = "•" * (finding.end - finding.start)
    return "".join(letters)
