"""The public functions. Each loads DSPy only when it is called, and `check` only with a model."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from specbound.api.inputs import (
    BriefLike,
    ContractLike,
    EvidenceLike,
    ExistingLike,
    RequestLike,
    SettingsLike,
    contract_from,
    evidence_from,
    text_from,
)
from specbound.files.evidence import unread_files
from specbound.metrics import checking
from specbound.signatures.changes import Side, Updated
from specbound.signatures.contract import Contract
from specbound.signatures.report import Report
from specbound.signatures.request import joined
from specbound.signatures.requirements import Context, Finalized
from specbound.signatures.settings import Settings, as_settings
from specbound.signatures.written import OutputMode, Run, Track, Written

if TYPE_CHECKING:
    from specbound.api.compiling import Compiled, ProgramLike
    from specbound.api.loading import Loaded
    from specbound.api.program import Program
    from specbound.program.optimize.reports import Evaluation


def check(
    text: str | Path,
    contract: ContractLike = None,
    *,
    evidence: EvidenceLike = None,
    request: str | None = None,
    select: Iterable[str] | str | None = None,
    gates: Iterable[Callable[..., Any]] = (),
    meaning: bool = True,
    against: str | Path | None = None,
    model: Any = None,
    base_url: str | None = None,
    settings: SettingsLike = None,
) -> Report:
    """Run the gates on any Markdown. `select` narrows to the codes named; `gates` adds your own.

    A `model` that is named here reviews the document. With none, two small embedded models judge `meaning`.
    `against` is the path of a spec, and holds the text to its requirements as a design.
    """
    text, select = text_from(text), select if select is None or isinstance(select, str) else list(select)
    if isinstance(text, str) and "<<<<<<<" in text:
        from specbound.files.edited_text import refuse_unmerged  # Its masking is slow to import.

        refuse_unmerged(text)
    chosen = as_settings(settings)
    of_settings = joined(chosen.contract or Contract(), Contract(forbidden_content=chosen.policy))
    held_to: dict[str, Any] = {
        "contract": joined(contract_from(contract), of_settings),
        "evidence": None if evidence is None else evidence_from(evidence, request or ""),
        "request": request,
    }
    if against is not None:
        from specbound.api.spec_as_contract import check_arguments_for

        held_to = check_arguments_for(text, Path(against), **held_to)
    run = partial(checking.check, text, **held_to, select=select, gates=(*gates, *chosen.gates), meaning=meaning)
    if model is None and base_url is None and settings is None:
        report = run()
    else:
        from specbound.api.reviewing import check_with_model

        report = check_with_model(run, model, base_url, chosen)
    if isinstance(evidence, Path) and not select:
        report.findings += unread_files(evidence)
    return report


def finalize(
    text: BriefLike,
    *,
    context: Context | Mapping[str, Any] | str | None = None,
    answers: Mapping[str, str] | str | None = None,
    previous: Finalized | Mapping[str, Any] | None = None,
    model: Any = None,
    base_url: str | None = None,
    settings: SettingsLike = None,
) -> Finalized:
    """Turn a rough request into requirements, each traced to the author's words."""
    return _program(model, base_url, settings).finalize(text, context=context, answers=answers, previous=previous)


def architect(
    request: RequestLike,
    *,
    contract: ContractLike = None,
    evidence: EvidenceLike = None,
    track: Track | None = None,
    model: Any = None,
    base_url: str | None = None,
    settings: SettingsLike = None,
) -> Contract:
    """The contract that `write` would fix for a request, with nothing written. Approve it, and pass it to `write`."""
    return _program(model, base_url, settings).architect(request, contract=contract, evidence=evidence, track=track)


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
    text: BriefLike,
    *,
    answers: Mapping[str, str] | str | None = None,
    previous: Finalized | Mapping[str, Any] | None = None,
    assume: bool = False,
    contract: ContractLike = None,
    council: bool = False,
    context: Context | Mapping[str, Any] | str | None = None,
    evidence: ExistingLike = None,
    model: Any = None,
    base_url: str | None = None,
    settings: SettingsLike = None,
) -> Run:
    """Finalize a request, or take finished requirements, and write the design, unless a person is needed first.

    `evidence` is what exists already: the path of a document or a source folder, several such, or what `write` takes.
    """
    return _program(model, base_url, settings).run(
        text,
        answers=answers,
        previous=previous,
        assume=assume,
        contract=contract,
        council=council,
        context=context,
        evidence=evidence,
    )


def update(
    folder: str | Path,
    text: str | Path | None = None,
    *,
    answers: Mapping[str, str] | None = None,
    assume: bool = False,
    prefer: Side | None = None,
    model: Any = None,
    base_url: str | None = None,
    settings: SettingsLike = None,
) -> Updated:
    """Take an output folder's hand edits, and any new request, into its files. Only what is stale is written again.

    Where an edit and the request change the same item it stops with `clashes`, unless you `prefer` one side.
    """
    return _program(model, base_url, settings).update(folder, text, answers=answers, assume=assume, prefer=prefer)


def plan(
    folder: str | Path, *, model: Any = None, base_url: str | None = None, settings: SettingsLike = None
) -> Written:
    """Write an output folder's `tasks.md`. Tasks that are there stay, and each requirement that has none gets one."""
    return _program(model, base_url, settings).plan(folder)


def compile(
    *,
    optimizer: Any = "fewshot",
    stage: str | None = None,
    data: str | Path | Iterable[Any] | None = None,
    metric: Callable[..., Any] | None = None,
    teacher: Any = None,
    judge: Any = None,
    max_calls: int | None = None,
    seed: int = 0,
    keep_dev_winner: bool = False,
    program: "ProgramLike" = None,
    out: str | Path | None = None,
    model: Any = None,
    base_url: str | None = None,
    settings: SettingsLike = None,
) -> "Compiled":
    """Optimise the prompts on train rows, choose on dev, and report on test.

    `optimizer` is a name or one of DSPy's objects. `program` is a file or a module to start from, and `out` a file
    to save to. `judge` scores the outputs; by default it is the teacher, or else the model if that is a strong one.
    """
    from specbound.api.compiling import CompileTask

    task = CompileTask(stage, data, metric, judge, program, model, base_url, _capped(settings, max_calls))
    return task.compile(optimizer, teacher, seed, keep_dev_winner, out)


def evaluate(
    program: "ProgramLike" = None,
    *,
    stage: str | None = None,
    data: str | Path | Iterable[Any] | None = None,
    metric: Callable[..., Any] | None = None,
    judge: Any = None,
    against: "ProgramLike" = None,
    split: str = "test",
    limit: int | None = None,
    max_calls: int | None = None,
    model: Any = None,
    base_url: str | None = None,
    settings: SettingsLike = None,
) -> "Evaluation":
    """Score a program on one split of the rows, alone or `against` another. The result has the worst rows first."""
    from specbound.api.compiling import CompileTask

    task = CompileTask(stage, data, metric, judge, program, model, base_url, _capped(settings, max_calls))
    return task.evaluate(against, split, limit)


def _capped(settings: SettingsLike, max_calls: int | None) -> Settings:
    cap = {} if max_calls is None else {"max_calls": as_settings({"max_calls": max_calls}).max_calls}
    return as_settings(settings).model_copy(update=cap)


def load(
    path: str | Path, *, model: Any = None, base_url: str | None = None, settings: SettingsLike = None
) -> "Loaded":
    """The program in an exported file or at a URI such as `models:/name@alias`, bound to the model that you name."""
    from specbound.api.loading import Loaded, name_at, read_program

    return Loaded(*read_program(path, model), name_at(path), model=model, base_url=base_url, settings=settings)


def _program(model: Any, base_url: str | None, settings: SettingsLike) -> "Program":
    from specbound.api.program import Program

    return Program(model=model, base_url=base_url, settings=settings)
