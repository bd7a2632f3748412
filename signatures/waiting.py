"""A job on the model `agent` stops where it needs a reply that has not been written."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from specbound.signatures.errors import ErrorCode, SpecboundError
from specbound.signatures.usage import Usage

Result = TypeVar("Result")

AGENT = "agent"


@dataclass(frozen=True)
class OpenRequest:
    """The file to read and the file to write. `fault` says what is wrong with the reply, if it was asked for before."""

    request: Path
    reply: Path
    needs_fresh_context: bool = False
    fault: str | None = None


class Unanswered(BaseException):
    """Stops the work inside a job. It is no `Exception`, so that no stage takes it for a failure and goes on."""

    def __init__(self, requests: Iterable[OpenRequest]) -> None:
        self.requests = list(requests)


class Waiting(SpecboundError):
    """What the caller of that job gets. Write a reply to each of `requests`, and make the same call again."""

    code: ErrorCode = "waiting"

    def __init__(self, requests: Iterable[OpenRequest], usage: Usage | None = None) -> None:
        self.requests = list({one.request: one for one in requests}.values())
        names = ", ".join(str(one.request) for one in self.requests)
        super().__init__(f"Replies are needed. Answer {names}, and call again.", usage=usage)


def in_turn(calls: Iterable[Callable[[], Result]]) -> list[Result]:
    """Makes independent calls one after another. Those that must wait for the agent are raised as one."""
    results: list[Result] = []
    stops: list[Unanswered | Waiting] = []
    for call in calls:
        try:
            results.append(call())
        except (Unanswered, Waiting) as stop:
            stops.append(stop)
    if stops:
        raise type(stops[0])(one for stop in stops for one in stop.requests)
    return results
