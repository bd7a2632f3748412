"""The public functions. Each loads DSPy only when it is called, and `check` never does."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from specbound.api.inputs import (
    ContractLike,
    EvidenceLike,
    RequestLike,
    SettingsLike,
    contract_from,
    evidence_from,
    text_from,
)
from specbound.metrics import checking
from specbound.signatures.report import Report
from specbound.signatures.requirements import Context, Finalized
from specbound.signatures.written import OutputMode, Run, Track, Written

if TYPE_CHECKING:
    from specbound.api.program import Program


def check(
    text: str | Path,
    contract: ContractLike = None,
    *,
    evidence: EvidenceLike = None,
    request: str | None = None,
    select: Iterable[str] | str | None = None,
    gates: Iterable[Callable[..., Any]] = (),
) -> Report:
    """Run the gates on any Markdown, with no model. `select` narrows to the codes named; `gates` adds your own."""
    return checking.check(
        text_from(text),
        contract_from(contract),
        evidence=None if evidence is None else evidence_from(evidence, request or ""),
        request=request,
        select=select,
        gates=tuple(gates),
    )


def finalize(
    text: str | Path,
    *,
    context: Context | Mapping[str, Any] | str | None = None,
    answers: Mapping[str, str] | None = None,
    previous: Finalized | Mapping[str, Any] | None = None,
    model: Any = None,
    base_url: str | None = None,
    settings: SettingsLike = None,
) -> Finalized:
    """Turn a rough request into requirements, each traced to the author's words."""
    return _program(model, base_url, settings).finalize(text, context=context, answers=answers, previous=previous)


def write(
    request: RequestLike,
    *,
    contract: ContractLike = None,
    evidence: EvidenceLike = None,
    track: Track | None = None,
    council: bool = False,
    output_mode: OutputMode = "deliverable-only",
    transparency_mode: bool = False,
    model: Any = None,
    base_url: str | None = None,
    settings: SettingsLike = None,
) -> Written:
    """Answer a request from evidence. The result has a `document` only if it passes its contract."""
    return _program(model, base_url, settings).write(
        request,
        contract=contract,
        evidence=evidence,
        track=track,
        council=council,
        output_mode=output_mode,
        transparency_mode=transparency_mode,
    )


def run(
    text: str | Path,
    *,
    answers: Mapping[str, str] | None = None,
    previous: Finalized | Mapping[str, Any] | None = None,
    assume: bool = False,
    contract: ContractLike = None,
    council: bool = False,
    context: Context | Mapping[str, Any] | str | None = None,
    model: Any = None,
    base_url: str | None = None,
    settings: SettingsLike = None,
) -> Run:
    """Finalize a request and write its design. It stops before the design when a person is needed."""
    return _program(model, base_url, settings).run(
        text, answers=answers, previous=previous, assume=assume, contract=contract, council=council, context=context
    )


def _program(model: Any, base_url: str | None, settings: SettingsLike) -> "Program":
    from specbound.api.program import Program

    return Program(model=model, base_url=base_url, settings=settings)
