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
from specbound.signatures.settings import as_settings
from specbound.signatures.written import OutputMode, Run, Track, Written

if TYPE_CHECKING:
    from specbound.api.compiling import Compiled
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


def compile(
    *,
    optimizer: str,
    stage: str | None = None,
    data: str | Path | Iterable[Mapping[str, Any]] | None = None,
    teacher: Any = None,
    max_calls: int | None = None,
    program: str | Path | None = None,
    model: Any = None,
    base_url: str | None = None,
    settings: SettingsLike = None,
) -> "Compiled":
    """Optimise the prompts on train rows, choose on dev, and report on test. `program` is a file to start from."""
    from specbound.api.compiling import compile_program

    chosen = as_settings(settings)
    if max_calls is not None:
        chosen = chosen.model_copy(update={"max_calls": as_settings({"max_calls": max_calls}).max_calls})
    return compile_program(optimizer, stage, data, teacher, program, model, base_url, chosen)


def load(
    path: str | Path, *, model: Any = None, base_url: str | None = None, settings: SettingsLike = None
) -> "Program":
    """The program in a file that `compile` exported, bound to the model that you name."""
    from specbound.api.loading import Loaded, read_program

    return Loaded(read_program(path, model), model=model, base_url=base_url, settings=settings)


def _program(model: Any, base_url: str | None, settings: SettingsLike) -> "Program":
    from specbound.api.program import Program

    return Program(model=model, base_url=base_url, settings=settings)
