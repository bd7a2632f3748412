"""The errors that cross module boundaries."""

from typing import Any, Literal, get_args

from specbound.signatures.usage import Usage

ErrorCode = Literal["input", "access", "rate_limit", "outage", "rejected", "internal", "waiting"]


class SpecboundError(Exception):
    """The job could not run. The message is one line with the cause and the remedy; `usage` is the spend so far.

    `code` is the kind of cause. Unlike the message, it stays the same between versions.
    """

    code: ErrorCode = "input"

    def __init__(self, message: str, *, usage: Usage | None = None, code: ErrorCode | None = None) -> None:
        super().__init__(message)
        self.usage = usage or Usage()
        self.code = code or self.code


class ModelUnavailable(SpecboundError):
    """The model could not be reached or refused the call. `lasting` is true where no later call can do better."""

    code: ErrorCode = "outage"

    def __init__(
        self, message: str, lasting: bool = False, usage: Usage | None = None, code: ErrorCode | None = None
    ) -> None:
        super().__init__(message, usage=usage, code=code)
        self.lasting = lasting


class BadReply(Exception):
    """The model answered, but the answer was cut off, refused, empty or malformed. A repair may fix it."""

    def __init__(self, reason: str, text: str = "") -> None:
        super().__init__(reason)
        self.reason = reason
        self.text = text


class CutOff(BadReply):
    """The reply reached the model's length limit. Asking for less at once can fix it."""


class PromptTooLong(BadReply):
    """The server refused or truncated the prompt. Only a smaller prompt can fix it."""


class BudgetSpent(Exception):
    """A budget ran out or the job was cancelled. Stages return what they have, with this as `stopped_reason`."""


def one_of(name: str, value: object, choices: Any) -> Any:
    """The member of a `Literal` that the value names, in any case."""
    allowed: tuple[str, ...] = get_args(choices)
    for choice in allowed:
        if choice.lower() == str(value).lower().replace("_", "-"):
            return choice
    raise SpecboundError(f"{name} cannot be {value!r}. Use one of: {', '.join(allowed)}.")
