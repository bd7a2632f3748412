"""Compiling a program, and scoring one."""

import logging
import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import dspy
from platformdirs import user_data_path
from pydantic import SecretStr

from specbound.api.datasets import DataLike, dataset_for
from specbound.api.inputs import SettingsLike
from specbound.api.loading import Loaded, read_program, with_profile, write_program
from specbound.api.shipped import shipped_for
from specbound.models import open_job
from specbound.program.compiling.bench import Bench
from specbound.program.compiling.compiler import Compiler
from specbound.program.compiling.evaluation import evaluated
from specbound.program.compiling.optimizers import optimizer_named
from specbound.program.compiling.program_file import ProgramFile
from specbound.program.compiling.records import Compilation, Evaluation
from specbound.program.compiling.rows import SPLITS, Split
from specbound.program.compiling.stages import STAGES, WHOLE, stage_named
from specbound.program.compiling.tuning import Tuning, digest
from specbound.program.compiling.wording import described
from specbound.program.pipeline import Pipeline
from specbound.program.runtime.job import Job, Model
from specbound.signatures.errors import SpecboundError
from specbound.signatures.settings import ModelChoice, Settings, as_settings
from specbound.tracking.compiles import log_compile

# In place of a file: the prompts as the source has them, without the shipped program.
UNCOMPILED = "none"
_ONLY_WHILE_COMPILING = {"max_calls", "max_tokens", "max_cost", "max_seconds", "on_stage"}


class Compiled(Loaded):
    """The program that a compile chose, ready to call. `report` has the scores; printing it gives them in words."""

    def __init__(self, file: ProgramFile, report: Compilation, **bound: Any) -> None:
        super().__init__(file, **bound)
        self._file = file
        self.report = report

    def save(self, path: str | Path) -> None:
        """Write one JSON file for `specbound.load`. It holds demos from the training rows, and no key or server."""
        write_program(Path(path), self._file.text())

    def __repr__(self) -> str:
        return "\n".join(described(self.report))


def compile_program(
    optimizer: str,
    stage: str | None,
    data: DataLike,
    teacher: Any,
    program: str | Path | None,
    model: Any,
    base_url: str | None,
    settings: Settings,
) -> Compiled:
    chosen, optimizer = stage_named(stage), optimizer_named(optimizer)
    dataset = dataset_for(chosen, data, SPLITS)
    deciding = [one for one in STAGES.values() if one.decision and chosen.name == WHOLE and data is None]
    decider_data = {one.name: dataset_for(one, None, SPLITS) for one in deciding}
    start = _start(program, model)
    baseline, settings = _tuning(start), with_profile(start, settings, model)
    with _measuring(model, base_url, settings) as (job, report):
        if job.lm is None:
            raise SpecboundError("The model 'none' has no prompts to compile. Name a model, such as local.")
        taught_by = _teacher(job, teacher, base_url)
        with _resumable(job, [chosen.name, optimizer, dataset.digests, baseline.key]):
            tuning, outcome = Compiler(chosen, dataset, optimizer, baseline, taught_by, report, decider_data).compile()
    file = ProgramFile.of(
        tuning, outcome.model, outcome.profile, [*(start.compiles if start else []), outcome.summary()]
    )
    if settings.trace or "trace" not in settings.model_fields_set:
        report("logging to MLflow")
        log_compile(outcome, baseline, file, store_text=settings.store_text)
    kept = {name: getattr(settings, name) for name in settings.model_fields_set - _ONLY_WHILE_COMPILING}
    return Compiled(file, outcome, model=model, base_url=base_url, settings=kept)


def evaluate(
    *,
    program: str | Path | None = None,
    against: str | Path | None = None,
    stage: str | None = None,
    data: DataLike = None,
    split: Split = "test",
    limit: int | None = None,
    model: Any = None,
    base_url: str | None = None,
    settings: SettingsLike = None,
) -> Evaluation:
    """With no stage, a program from a file is scored on the one that it was last compiled for."""
    file = _start(program, model)
    other = None if against is None else _tuning(_start(against, model))
    chosen = stage_named(stage or (file.compiles[-1].stage if program and file and file.compiles else None))
    rows = dataset_for(chosen, data, [split], unsplit=split)[split][:limit]
    with _measuring(model, base_url, with_profile(file, as_settings(settings), model)) as (job, report):
        if job.lm is None and not (chosen.decision or chosen.name == "finalize"):
            raise SpecboundError(f"The model 'none' cannot run the stage {chosen.name}. Add --stage finalize.")
        return evaluated(Bench(chosen, report), _tuning(file), other, rows)


def _start(program: str | Path | None, model: Any) -> ProgramFile | None:
    if program is None:
        return shipped_for(model)
    return None if str(program) == UNCOMPILED else read_program(program, model)


def _tuning(file: ProgramFile | None) -> Tuning:
    return file.tuning() if file else Tuning.of(Pipeline())


@contextmanager
def _measuring(model: Any, base_url: str | None, settings: Settings) -> Iterator[tuple[Job, Callable[[str], None]]]:
    """A job with no fallback model, whose work would pass for the prompt's, and a function that shows its progress."""
    inner = settings.model_copy(update={"fallback_model": None, "on_stage": None, "trace": False})
    with open_job(model=model, base_url=base_url, settings=inner) as job:
        of_cap = "" if settings.max_calls is None else f" of {settings.max_calls}"

        def report(message: str) -> None:
            if settings.on_stage:
                settings.on_stage(f"{message} ({job.usage.calls}{of_cap} calls)")

        yield job, report


def _teacher(job: Job, teacher: Any, base_url: str | None) -> Model | None:
    """A bare name is looked for on the student's server, so that no training text goes to another unasked."""
    if teacher is None:
        return None
    if isinstance(teacher, str) and base_url and teacher.partition(":")[0] not in {"local", "none"}:
        key = job.settings.api_key or SecretStr(os.environ.get("SPECBOUND_API_KEY", ""))
        teacher = ModelChoice(model=teacher, base_url=base_url, api_key=key)
    if isinstance(teacher, Mapping) and not {"model"} <= teacher.keys() <= ModelChoice.model_fields.keys():
        raise SpecboundError(f"A teacher is a model, or an object with {', '.join(ModelChoice.model_fields)}.")
    connected = job.connect(ModelChoice.model_validate(teacher))
    if connected.lm is None:
        raise SpecboundError("The model 'none' cannot teach. Name another teacher, or leave it out.")
    return connected


@contextmanager
def _resumable(job: Job, task: object) -> Iterator[None]:
    """Unless the user names a folder, replies are kept only until the compile that they belong to is done."""
    folder = job.settings.reply_cache
    own = folder is None
    if folder is None:
        folder = user_data_path("specbound") / "compiling" / digest([job.model_name, job.model.server, task])
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        TemporaryDirectory(dir=folder).cleanup()
    except OSError as error:
        fault = f"Replies cannot be kept in {folder} ({error.strerror})"
        if not own:
            raise SpecboundError(f"{fault}. Name another folder.") from None
        logging.getLogger("specbound").warning("%s, so this compile cannot resume if it is interrupted.", fault)
        yield
        return
    with dspy.context(specbound_job=replace(job, settings=job.settings.model_copy(update={"reply_cache": folder}))):
        yield
    if own:
        shutil.rmtree(folder, ignore_errors=True)
