"""Phrases that the terminal and the page share."""

from collections import Counter

from specbound.signatures.items import Item
from specbound.signatures.report import Report
from specbound.signatures.usage import Spend

_PLURALS = {
    "dependency": "dependencies",
    "criterion": "criteria",
    "functional": "functional",
    "non-functional": "non-functional",
}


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
