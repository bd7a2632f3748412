"""The findings of this stage, placed on the statements that they concern."""

from specbound.signatures.items import Statement
from specbound.signatures.report import Finding


def warning(code: str, message: str, hint: str, place: Statement | tuple[int, int] | None = None) -> Finding:
    start, end = (place.start, place.end) if isinstance(place, Statement) else place or (0, 0)
    return Finding(code=code, severity="warning", message=message, hint=hint, start=start, end=end)


def needs_person(code: str, message: str, hint: str, first: Statement | None = None, end: int = 0) -> Finding:
    """An error. One of these makes the status `needs_human_review`, and the first is the `stopped_reason`."""
    found = warning(code, message, hint, first)
    return found.model_copy(update={"severity": "error", "end": end or found.end})


def shortened(text: str, length: int = 160) -> str:
    """For quoting in a message. An item or a statement is never shortened."""
    text = " ".join(text.split())
    return text if len(text) <= length else text[:length].rsplit(" ", 1)[0] + " …"
