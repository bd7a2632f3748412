"""What a job tells of itself while it runs."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Literal

from specbound.signatures.contract import Contract
from specbound.signatures.record import Record
from specbound.signatures.report import Report
from specbound.signatures.requirements import Finalized
from specbound.signatures.usage import Usage
from specbound.signatures.written import Run, Written

EventKind = Literal["stage", "requirements", "contract", "findings", "result"]
EventValue = str | Finalized | Contract | Report | Written | Run


class Event(Record):
    """`value` is a stage's name, the `Finalized`, the `Contract`, one draft's `Report`, or the job's result.

    `usage` is the spend up to this event.
    """

    kind: EventKind
    value: EventValue
    usage: Usage


listener: ContextVar[Callable[[EventKind, EventValue], None] | None] = ContextVar("listener", default=None)


def announce(kind: EventKind, value: EventValue) -> None:
    """Tell whoever follows the current job, if anyone does."""
    if listen := listener.get():
        listen(kind, value)
