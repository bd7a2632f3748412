"""A pipeline bound to a model, to be made once and called many times."""

import inspect
import logging
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeVar, cast

from specbound.api.arguments import finalizing_inputs, writing_inputs
from specbound.api.async_jobs import Events, awaitable, awaited, share_usage
from specbound.api.existing_system import choose_evidence, read_existing
from specbound.api.inputs import (
    BriefLike,
    ContractLike,
    EvidenceLike,
    ExistingLike,
    RequestLike,
    SettingsLike,
    contract_from,
)
from specbound.api.program_files import file_of, model_name, shipped_for, write_program
from specbound.api.spec_folder import SpecFolder
from specbound.api.updating import Update, plan_in
from specbound.api.warm_up import SAMPLE, load_gates, load_models
from specbound.files.evidence import unread_files
from specbound.metrics.checking import code_of, ensure_satisfiable
from specbound.metrics.document_types import rule_additions
from specbound.metrics.text.masking import mask_under
from specbound.metrics.text.rules import using_rules
from specbound.models import open_job
from specbound.models.lm_settings import masked_terms, with_lm_settings
from specbound.program.context import profile
from specbound.program.optimize.modules import as_pipeline, digest_of
from specbound.program.optimize.program_file import ProgramFile
from specbound.program.pipeline import Pipeline
from specbound.program.runtime.job import Job
from specbound.program.writing.assignment import Assignment
from specbound.signatures.changes import Side, Updated
from specbound.signatures.contract import Contract
from specbound.signatures.errors import SpecboundError, one_of
from specbound.signatures.events import announce
from specbound.signatures.outcome import is_done
from specbound.signatures.report import Finding
from specbound.signatures.requirements import Context, Finalized
from specbound.signatures.settings import Settings, as_settings
from specbound.signatures.written import OutputMode, Run, Track, Written
from specbound.tracking.recording import open_store_meanwhile, recorded
from specbound.tracking.runs import log_program

Result = TypeVar("Result", Finalized, Written, Run, Contract)
JobName = Literal["finalize", "write", "run"]

_WITHOUT_CALLS = Settings(max_calls=0, calls_per_minute=None, trace=False, on_stage=None, on_requirements=None)


class Program:
    """A pipeline bound to a model and settings. It keeps nothing between calls, so threads can share one.

    A call's `settings` add to the program's. Setting a call's `cancelled` event stops it as a spent
    budget does, with the result so far.
    """

    def __init__(
        self, *, module: Any = None, model: Any = None, base_url: str | None = None, settings: SettingsLike = None
    ) -> None:
        """`module` is a `Pipeline`, `Finalizer` or `Writer` that you have edited or optimised."""
        self._model = model
        self._base_url = base_url
        given = with_lm_settings(model, as_settings(settings))
        # Read now, so that no later change to a folder or to the process's rules alters this program.
        self._settings = given.model_copy(update={"rules": rule_additions(given), "document_types": {}})
        # What MLflow's runs call it.
        self._name = "specbound" if module is None else type(module).__name__
        self._is_own_module, shipped = module is not None, shipped_for(model)
        if self._is_own_module:
            self._pipeline = as_pipeline(module)
        else:
            self._pipeline = shipped.pipeline() if shipped else Pipeline()

    def finalize(
        self,
        text: BriefLike,
        *,
        context: Context | Mapping[str, Any] | str | None = None,
        answers: Mapping[str, str] | str | None = None,
        previous: Finalized | Mapping[str, Any] | None = None,
        settings: SettingsLike = None,
        cancelled: threading.Event | None = None,
    ) -> Finalized:
        """As `specbound.finalize`."""
        chosen = self._with(settings)
        source, inputs = finalizing_inputs(text, chosen, context=context, answers=answers, previous=previous)

        def work(pipeline: Pipeline) -> Finalized:
            given = inputs["text"]
            finalized: Finalized = given if isinstance(given, Finalized) else pipeline.finalizer(**inputs).finalized
            announce("requirements", finalized)
            return finalized

        return self._do("finalize", source, work, chosen, cancelled)

    def architect(
        self,
        request: RequestLike,
        *,
        contract: ContractLike = None,
        evidence: EvidenceLike = None,
        track: Track | None = None,
        settings: SettingsLike = None,
        cancelled: threading.Event | None = None,
    ) -> Contract:
        """As `specbound.architect`."""
        chosen, checked_track = self._with(settings), one_of("track", track or "QUALITY", Track)
        query, given, sources, _ = writing_inputs(request, contract, evidence, chosen)

        def work(pipeline: Pipeline) -> Contract:
            assignment = Assignment(query, given, sources)
            assignment.refuse_unwritable()
            fixed = pipeline.writer.architect(assignment=assignment, track=checked_track)
            for decision in fixed.decisions:
                if decision.outcome == "refused":
                    logging.getLogger("specbound").warning("%s", decision.reason)
            return cast(Contract, fixed.contract)

        return self._do("architect", query, work, chosen, cancelled)

    def write(
        self,
        request: RequestLike,
        *,
        contract: ContractLike = None,
        evidence: EvidenceLike = None,
        track: Track | None = None,
        council: bool = False,
        output_mode: OutputMode = "deliverable-only",
        transparency_mode: bool = False,
        settings: SettingsLike = None,
        cancelled: threading.Event | None = None,
    ) -> Written:
        """As `specbound.write`."""
        chosen = self._with(settings)
        options = {
            "track": one_of("track", track or "QUALITY", Track),
            "output_mode": one_of("output_mode", output_mode, OutputMode),
            "transparency_mode": transparency_mode,
            "council": council,
        }
        query, contract, sources, given = writing_inputs(request, contract, evidence, chosen)
        if given:
            options |= {"council": True, "transparency_mode": transparency_mode or given.transparency_mode}
            if given.output_mode and output_mode == "deliverable-only":
                options["output_mode"] = given.output_mode
            chosen = chosen.model_copy(update={"api_keys": chosen.api_keys | (given.api_keys or {})})
        unread = unread_files(evidence) if isinstance(evidence, Path) else []

        def work(pipeline: Pipeline) -> Written:
            written: Written = pipeline.writer(request=query, contract=contract, evidence=sources, **options).written
            written.report.findings += unread
            return written

        return self._do("write", query, work, chosen, cancelled)

    def run(
        self,
        text: BriefLike,
        *,
        answers: Mapping[str, str] | str | None = None,
        previous: Finalized | Mapping[str, Any] | None = None,
        assume: bool = False,
        contract: ContractLike = None,
        council: bool = False,
        context: Context | Mapping[str, Any] | str | None = None,
        evidence: ExistingLike = None,
        settings: SettingsLike = None,
        cancelled: threading.Event | None = None,
    ) -> Run:
        """As `specbound.run`."""
        chosen = self._with(settings)
        contract = mask_under(chosen, contract_from(contract))
        given = {"context": context, "answers": answers, "previous": previous, "assume": assume}
        source, inputs = finalizing_inputs(text, chosen, **given)
        ensure_satisfiable(contract)
        repository = None if evidence is None else read_existing(evidence, source)
        findings: list[Finding] = []

        def before_design(finalized: Finalized) -> None:
            announce("requirements", finalized)
            if repository is not None:
                finalized.evidence, findings[:] = choose_evidence(
                    finalized, repository, profile().evidence_chars * 2 // 3
                )
            if chosen.on_requirements and is_done(finalized):
                awaited(chosen.on_requirements(finalized))

        def work(pipeline: Pipeline) -> Run:
            run: Run = pipeline(**inputs, contract=contract, council=council, before_design=before_design).run
            told = run.written.report if run.written else run.finalized
            told.findings = [*told.findings, *findings]
            return run

        return self._do("run", source, work, chosen, cancelled)

    def update(
        self,
        folder: str | Path,
        text: str | Path | None = None,
        *,
        answers: Mapping[str, str] | None = None,
        assume: bool = False,
        prefer: Side | None = None,
        settings: SettingsLike = None,
        cancelled: threading.Event | None = None,
    ) -> Updated:
        """As `specbound.update`."""
        side = one_of("prefer", prefer, Side) if prefer else None
        chosen, inputs = self._with(settings), [text if isinstance(text, Path) else None]
        with using_rules(rule_additions(chosen)), SpecFolder(Path(folder), inputs) as held:
            update = Update(held, text, answers)
            job = "run" if update.designs else "finalize"
            return update.apply(lambda work: self._do(job, update.text, work, chosen, cancelled), assume, side)

    def plan(
        self, folder: str | Path, *, settings: SettingsLike = None, cancelled: threading.Event | None = None
    ) -> Written:
        """As `specbound.plan`."""
        chosen = self._with(settings)
        with using_rules(rule_additions(chosen)), SpecFolder(Path(folder)) as held:
            return plan_in(held, lambda text, work: self._do("plan", text, work, chosen, cancelled))

    afinalize = awaitable(finalize)
    aarchitect = awaitable(architect)
    awrite = awaitable(write)
    arun = awaitable(run)

    def events(self, job: JobName, /, *args: Any, **arguments: Any) -> Events:
        """Do the job with that method's arguments, and give its events as they happen. The last is the result."""
        return Events(partial(getattr(self, one_of("job", job, JobName)), *args, **arguments))

    def warm_up(self, job: JobName | None = None) -> int:
        """Load all that the job needs, or raise if the model cannot do it. Returns how many suit the model at once.

        The default is every job that the model can do.
        """
        name = one_of("job", job or ("finalize" if model_name(self._model) == "none" else "run"), JobName)
        with self._job(name, self._settings) as opened:
            load_models(opened)
            if name != "write":
                self.finalize(SAMPLE, settings=_WITHOUT_CALLS)
            if name != "finalize":
                load_gates()
                self.write(SAMPLE, evidence=[SAMPLE], settings=_WITHOUT_CALLS)
            return opened.profile.concurrent_calls

    def _jobs_at_once(self, job: JobName) -> int:
        """As `warm_up`, but nothing is loaded: a strong model's jobs may never need the small models."""
        with self._job(job, self._settings) as opened:
            return opened.profile.concurrent_calls

    def save(self, path: str | Path) -> None:
        """Write one JSON file for `specbound.load`. It holds the prompts' demos, and no key or server."""
        write_program(Path(path), self._as_file().text())

    def log(self, name: str | None = None) -> str:
        """Log the program as an MLflow model, in a run of its own. Returns the URI for `mlflow.register_model`."""
        return log_program(self._as_file(), name or self._name)

    @property
    def module(self) -> Pipeline:
        """A copy of the program's DSPy module, to read or edit."""
        return as_pipeline(self._pipeline)

    def _as_file(self) -> ProgramFile:
        with self._job("finalize", self._with(None)) as job:
            return file_of(self._pipeline, job)

    def setup(self) -> dict[str, Any]:
        """What shapes this program's results, by name. Budgets, keys and the address of its server do not."""
        settings = self._settings
        others = settings.roles | ({"fallback": settings.fallback_model} if settings.fallback_model else {})
        return settings.model_dump(include={"profile", "policy", "contract", "rules", "specialists"}) | {
            "model": model_name(self._model),
            "roles": {role: model_name(choice.model) for role, choice in others.items()},
            "gates": sorted(map(_source_of, settings.gates)),
            "program": digest_of(self._pipeline) if self._is_own_module else None,
        }

    @contextmanager
    def _job(self, name: str, settings: Settings, cancelled: threading.Event | None = None) -> Iterator[Job]:
        settings = settings.model_copy(update={"on_stage": partial(_tell_stage, settings.on_stage)})
        with open_job(model=self._model, base_url=self._base_url, settings=settings, cancelled=cancelled) as job:
            if job.lm is None and name != "finalize":
                raise SpecboundError(f"The model 'none' can only finalize. Name a model for {name}, such as local.")
            share_usage(job.budget.usage)
            yield job

    def _with(self, settings: SettingsLike) -> Settings:
        added = as_settings(settings)
        chosen = self._settings.model_copy(update={name: getattr(added, name) for name in added.model_fields_set})
        return masked_terms(chosen)

    def _do(
        self,
        name: str,
        text: str,
        work: Callable[[Pipeline], Result],
        settings: Settings,
        cancelled: threading.Event | None,
    ) -> Result:
        with recorded(name, text, settings) as record, self._job(name, settings, cancelled) as job:
            record.model, record.pipeline = job.model_name, self._pipeline
            # The embedded model needs every core for itself.
            if settings.trace and job.lm is not None and not job.model.embedded:
                open_store_meanwhile()
            try:
                record.result = result = work(self._pipeline)
                return result
            finally:
                record.calls, record.usage = list(job.budget.calls), job.usage


def _tell_stage(on_stage: Callable[[str], object] | None, name: str) -> None:
    announce("stage", name)
    if on_stage:
        awaited(on_stage(name))


def _source_of(gate: Callable[..., Any]) -> str:
    try:
        return inspect.getsource(gate)
    except (OSError, TypeError):  # It was typed at a prompt, or is an object with `__call__`.
        return code_of(gate)
