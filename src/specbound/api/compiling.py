"""Compiling a program, and scoring one."""

import logging
import os
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

import dspy
from pydantic import SecretStr

from specbound.api.async_jobs import awaited
from specbound.api.datasets import DataLike, dataset_for
from specbound.api.loading import Loaded, name_at, read_program, settings_under
from specbound.api.program import Program
from specbound.api.program_files import file_of, shipped_for, write_program
from specbound.disk import private_folder
from specbound.metrics.document_types import document_types, gates_for, rule_additions
from specbound.metrics.judge import NO_JUDGE
from specbound.metrics.stage_metrics import Metric
from specbound.metrics.text.rules import using_rules
from specbound.models import open_job
from specbound.models.lm_settings import masked_terms, with_lm_settings
from specbound.program.optimize.budget import allowing
from specbound.program.optimize.candidate import Candidate
from specbound.program.optimize.compiler import Compiler
from specbound.program.optimize.modules import as_pipeline
from specbound.program.optimize.optimizers import metric_of, name_of
from specbound.program.optimize.program_file import ProgramFile, as_entries
from specbound.program.optimize.reports import Compilation, Estimate, Evaluation
from specbound.program.optimize.rows import SPLITS, Dataset, Row
from specbound.program.optimize.scoreboard import Scoreboard
from specbound.program.optimize.stages import STAGES, Stage, stage_named
from specbound.program.pipeline import Pipeline
from specbound.program.requirements.finalizer import Finalizer
from specbound.program.runtime.job import Job, Model
from specbound.program.writing.writer import Writer
from specbound.signatures.errors import SpecboundError
from specbound.signatures.record import digest
from specbound.signatures.settings import ModelChoice, Settings
from specbound.signatures.waiting import AGENT
from specbound.tracking.runs import log_compile, log_evaluation

# In place of a file: the prompts as the source has them, without the shipped program.
UNCOMPILED = "none"
ProgramLike: TypeAlias = str | Path | Program | dspy.Module | None
_OUR_METRICS = [stage.metric for stage in STAGES.values()]
_STAGE_OF = {Finalizer: "finalize", Writer: "write"}
_ADDRESS = {"model", "base_url"}
_ONLY_WHILE_COMPILING = {"max_calls", "max_tokens", "max_cost", "max_seconds", "on_stage"}


class Compiled(Loaded):
    """The program that a compile chose, ready to call. `report` has the scores; printing it gives them in words."""

    def __init__(self, file: ProgramFile, name: str, report: Compilation, **bound: Any) -> None:
        super().__init__(file, file.text(), name, **bound)
        self.report = report

    def __repr__(self) -> str:
        return "\n".join(self.report.in_words())


@dataclass
class CompileTask:
    """What a compile and an evaluation both start from.

    `start` is the program's prompts, and `file` their source. `earlier` is that file, unless it is the shipped one.
    """

    stage: str | None
    data: DataLike
    metric: Metric | None
    judge: Any
    program: ProgramLike
    model: Any
    base_url: str | None
    settings: Settings

    def __post_init__(self) -> None:
        if self.metric is not None and not callable(self.metric):
            raise SpecboundError(f"A metric is a function of an example and a prediction, not {self.metric!r}.")
        program = self.program
        self.stage = self.stage or next((name for kind, name in _STAGE_OF.items() if isinstance(program, kind)), None)
        if isinstance(program, Program):
            self.name, self.settings = program._name, program._with(self.settings)
            if self.model is None:
                self.model, self.base_url = program._model, self.base_url or program._base_url
        elif isinstance(program, str | Path | None):
            self.name = name_at(program or "specbound")
        else:
            self.name = type(program).__name__
        self.start, self.file = _read(program, self.model)
        self.earlier = None if self.file is shipped_for(self.model) else self.file
        if self.earlier:
            self.settings = settings_under(self.earlier, self.settings, self.model)
        # As in any other job, the terms that the model carries are added, and secrets in them are masked.
        self.settings = masked_terms(with_lm_settings(self.model, self.settings))
        self.is_logged = self.settings.trace or "trace" not in self.settings.model_fields_set

    def compile(
        self, optimizer: Any, teacher: Any, seed: int, keep_dev_winner: bool, out: str | Path | None
    ) -> Compiled:
        stage, name = stage_named(self.stage), name_of(optimizer)
        self.metric = self.metric or metric_of(optimizer)
        as_entries(self.start.base)  # It refuses what a program file would lose.
        if out:
            write_program(Path(out), None)
            self.name = name_at(out)
        with self._opened(stage) as (job, data):
            if job.lm is None:
                raise SpecboundError("The model 'none' has no prompts to compile. Name a model, such as local.")
            taught_by = None if teacher is None else self._connected(job, teacher, "teacher")
            if taught_by and taught_by.lm is None:
                raise SpecboundError("The model 'none' cannot teach. Name another teacher, or leave it out.")
            board = self._scoreboard(job, stage, taught_by)
            data, notes = _scorable(data, board)
            data = data.for_compiling()
            _require_rows(data, SPLITS if data.names_splits else SPLITS[:2])
            # The replies go last: until the program is saved and logged, they are all that a rerun has.
            with _resumable(job, [stage.name, name, seed, data.digests, self.start.key]):
                compiler = Compiler(board, data, optimizer, self.start, taught_by, seed, keep_dev_winner, notes)
                chosen, report = compiler.compile()
                file = self._exported(chosen, report, job)
                if out:
                    write_program(Path(out), file.text())
                if self.is_logged:
                    board.report("logging to MLflow")
                    log_compile(report, self.start, file, data, self.name, self.settings)
        kept = {name: getattr(self.settings, name) for name in self.settings.model_fields_set - _ONLY_WHILE_COMPILING}
        return Compiled(file, self.name, report, model=self.model, base_url=self.base_url, settings=kept)

    def evaluate(self, against: ProgramLike, split: str, limit: int | None) -> Evaluation:
        """With no stage, a program from a file is scored on the one that it was last compiled for."""
        if split not in SPLITS:
            raise SpecboundError(f"split cannot be {split!r}. Use one of: {', '.join(SPLITS)}.")
        rival, rivals_file = self._rival(against) if against else (None, None)
        compiled = [one.stage for one in self.earlier.compiles if one.stage in STAGES] if self.earlier else []
        stage = stage_named(self.stage or (compiled[-1] if compiled else None))
        with self._opened(stage) as (job, data):
            if job.lm is None and stage.name != "finalize":
                raise SpecboundError(f"The model 'none' cannot run the stage {stage.name}. Add --stage finalize.")
            board = self._scoreboard(job, stage, None)
            data, notes = _scorable(data, board)
            split, rows, left_out = _rows_to_score(data, split, [file for file in (self.file, rivals_file) if file])
            candidates, examples = [self.start, rival] if rival else [self.start], stage.examples(rows[:limit])
            with allowing() as allowance:
                board.run(split, candidates, examples)
            done = board.done(candidates, examples)
            scores = board.scores(self.start, done)
            result = Evaluation(
                stage=stage.name,
                split=split,
                model=job.model_name,
                metric=board.metric_name,
                judge=board.judge_name,
                copying=board.score_of_copying(done),
                notes=notes,
                n=len(done),
                score=Estimate.of(scores) if scores else None,
                comparison=board.compared(rival, self.start, done) if rival else None,
                rows=sorted(board.scored(self.start, rival, done), key=lambda row: row.score),
                left_out=left_out,
                stopped_reason=allowance.spent and f"{allowance.spent} after {len(done)} of {len(examples)} rows",
                usage=job.usage,
            )
        if self.is_logged:
            log_evaluation(result, data.name, rows[:limit], self.name, self.settings)
        return result

    def _rival(self, against: ProgramLike) -> tuple[Candidate, ProgramFile | None]:
        """A `Program` that names a model runs on that model. Both programs share one set of rules."""
        choice = None
        if isinstance(against, Program) and against._model is not None:
            own = {name: getattr(against._settings, name) for name in ModelChoice.model_fields.keys() - _ADDRESS}
            choice = ModelChoice(model=against._model, base_url=against._base_url, **own)
        candidate, file = _read(against, choice.model if choice else self.model)
        return replace(candidate, model=choice, label="against"), file

    def _exported(self, chosen: Candidate, report: Compilation, job: Job) -> ProgramFile:
        file = file_of(chosen.pipeline(), job)
        if earlier := self.earlier:
            file.compiles, file.retired, file.retired_rules = earlier.compiles, earlier.retired, earlier.retired_rules
        file.compiles = [*file.compiles, report.summary()]
        return file

    @contextmanager
    def _opened(self, stage: Stage) -> Iterator[tuple[Job, Dataset]]:
        """A job with no fallback model, whose work would pass for the prompt's. The rows are checked first."""
        with using_rules(rule_additions(self.settings)):
            data = dataset_for(stage, self.data, own_labels=self.metric is not None)
            for kind in document_types().values():
                gates_for(kind, self.settings.gates)
        inner = self.settings.model_copy(update={"fallback_model": None, "on_stage": None, "trace": False})
        with open_job(model=self.model, base_url=self.base_url, settings=inner) as job:
            job.settings.fallback_model = None  # A model from `specbound.lm` brings its own back.
            yield job, data

    def _scoreboard(self, job: Job, stage: Stage, teacher: Model | None) -> Scoreboard:
        """The judge is the one named, else the teacher, else the job's model if it is strong."""
        metric, named = self.metric or stage.metric, self.judge
        if isinstance(metric, partial) and metric.func in _OUR_METRICS:
            named = metric.keywords.get("judge") or named
            metric = metric.func
        judge = teacher or (job.model if job.lm and job.profile.judges_meaning else None)
        if named is not None:
            judge = None if named == NO_JUDGE else self._connected(job, named, "judge")
        return Scoreboard(stage, metric, judge if judge and judge.lm else None, self._progress(job))

    def _connected(self, job: Job, model: Any, role: str) -> Model:
        """A bare name is looked for on the student's server, so that no training text goes to another unasked."""
        if isinstance(model, str) and self.base_url and model.partition(":")[0] not in {"local", "none", AGENT}:
            key = job.settings.api_key or SecretStr(os.environ.get("SPECBOUND_API_KEY", ""))
            model = ModelChoice(model=model, base_url=self.base_url, api_key=key)
        if isinstance(model, Mapping) and not {"model"} <= model.keys() <= ModelChoice.model_fields.keys():
            raise SpecboundError(f"A {role} is a model, or an object with {', '.join(ModelChoice.model_fields)}.")
        return job.connect(ModelChoice.model_validate(model))

    def _progress(self, job: Job) -> Callable[[str], None]:
        show, cap = self.settings.on_stage or (lambda message: None), self.settings.max_calls
        return lambda message: awaited(
            show(f"{message} ({job.usage.calls}{'' if cap is None else f' of {cap}'} calls)")
        )


def _read(program: ProgramLike, model: Any) -> tuple[Candidate, ProgramFile | None]:
    """A program's prompts, and the file that they come from: its own, or the one that ships for the model."""
    file: ProgramFile | None
    if isinstance(program, Loaded):
        file = program._file
    elif isinstance(program, str | Path):
        file = None if str(program) == UNCOMPILED else read_program(program, model)[0]
    elif program is None or (isinstance(program, Program) and not program._is_own_module):
        file = shipped_for(model)
    else:
        return Candidate.of(program.module if isinstance(program, Program) else as_pipeline(program)), None
    return Candidate.of(file.pipeline() if file else Pipeline()), file


def _require_rows(data: Dataset, splits: tuple[str, ...]) -> None:
    if empty := [split for split in splits if not data[split]]:
        raise SpecboundError(f"{data.name} has no rows for {' or '.join(empty)}. Add rows, or check their split field.")


def _rows_to_score(data: Dataset, split: str, files: list[ProgramFile]) -> tuple[str, list[Row], int]:
    """The split's name and rows, and how many were left out of test because a program has learnt from them."""
    if split != "test" or data.names_splits:
        _require_rows(data, (split,))
    if split != "test":
        return split, data[split], 0
    learnt = [summary.learnt_from for file in files for summary in file.compiles]
    seen = {key for keys in learnt for key in keys or []}
    offered = [(key, row) for key, row in data.rows if row["split"] == "test" or not data.names_splits]
    # A file of the first release does not say what it learnt from, so these rows may be its training rows.
    name = "all" if None in learnt and not data.names_splits else "test"
    if not (rows := [row | {"split": name} for key, row in offered if key not in seen]):
        raise SpecboundError(f"The program has learnt from every row of {data.name}. Give others, or --split train.")
    return name, rows, len(offered) - len(rows)


def _scorable(data: Dataset, board: Scoreboard) -> tuple[Dataset, list[str]]:
    """Without a judge, our metrics can score only the rows that have a label. The note says how many went."""
    stage = board.stage
    if board.judge or board.metric not in _OUR_METRICS:
        return data, []
    labelled = data.only(lambda row: any(row.get(name) or row.get(name) is False for name in stage.labels))
    if not labelled.rows:
        raise SpecboundError(
            f"There is no judge, and no row of {data.name} has a label, so a good output would score no higher than "
            f"junk. Name a strong model with --judge, or give the rows one of: {', '.join(stage.labels)}."
        )
    left = len(data.rows) - len(labelled.rows)
    return labelled, [f"{left} rows have no label, and were left out as there is no judge."] if left else []


@contextmanager
def _resumable(job: Job, task: object) -> Iterator[None]:
    """Unless the user names a folder, replies are kept only until the compile that they belong to is done."""
    named = job.settings.reply_cache
    try:
        folder = named or private_folder("data", "compiling", digest([job.model_name, job.model.server, task]))
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        TemporaryDirectory(dir=folder).cleanup()
    except OSError as error:
        fault = f"Replies cannot be kept in {error.filename} ({error.strerror})"
        if named:
            raise SpecboundError(f"{fault}. Name another folder.") from None
        logging.getLogger("specbound").warning("%s, so this compile cannot resume if it is interrupted.", fault)
        yield
        return
    with dspy.context(specbound_job=replace(job, settings=job.settings.model_copy(update={"reply_cache": folder}))):
        yield
    if not named:
        shutil.rmtree(folder, ignore_errors=True)
