"""What the result of any job comes to."""

from typing import TypeAlias

from specbound.signatures.requirements import Finalized
from specbound.signatures.written import Run, Written

AnyResult: TypeAlias = Finalized | Written | Run


def parts(result: AnyResult) -> tuple[Finalized | None, Written | None]:
    if isinstance(result, Run):
        return result.finalized, result.written
    return (result, None) if isinstance(result, Finalized) else (None, result)


def outcome(result: AnyResult) -> str:
    """The verdict if a document was attempted, and otherwise the status of the requirements."""
    if isinstance(result, Run):
        return outcome(result.written or result.finalized)
    return result.status if isinstance(result, Finalized) else result.verdict


def is_done(result: AnyResult) -> bool:
    """Whether no person is needed. A run is done only with a document."""
    return outcome(result) in (("ok", "partially_ok") if isinstance(result, Finalized) else ("PASS",))
