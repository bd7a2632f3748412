"""DSPy's optimisers, each set to work on a search. They only offer candidates; dev rows choose among them."""

import copy
import inspect
import io
import random
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, redirect_stderr, redirect_stdout
from contextvars import copy_context
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from typing import Any

import dspy
from dspy.teleprompt.gepa.instruction_proposal import InstructionProposer

from specbound.metrics.stage_metrics import Metric
from specbound.program.optimize.budget import lm_of
from specbound.program.optimize.candidate import Candidate, texts_in
from specbound.program.optimize.demos import with_finished_documents
from specbound.program.optimize.scoreboard import Scoreboard, StageModule
from specbound.program.predictor import Demo
from specbound.program.runtime.job import Model, current_job
from specbound.signatures.errors import SpecboundError

_MOST_DEMOS = 4
_MOST_ROWS_BOOTSTRAPPED = 32
# Demos are read on every call, and a small model has a short context.
_DEMO_CHARACTERS = {"small": 2_400, "strong": 40_000}
_MIPRO_CHOICES = 4
_GEPA_BATCH = 3
_SIMBA_BATCH = 6
# GEPA's name for it is its own.
_METRIC_ATTRIBUTES = ("metric", "metric_fn")


@dataclass
class Search:
    """It has no test rows. `rounds` is how many candidates the budget should allow."""

    board: Scoreboard
    start: Candidate
    train: list[Any]
    dev: list[Any]
    rounds: int
    teacher: Model | None
    seed: int
    is_quiet: bool

    @property
    def metric(self) -> Metric:
        return self.board.watching(self.board.metric)

    @property
    def teacher_lm(self) -> Any:
        return lm_of(self.teacher) if self.teacher else current_job().lm

    def fit(self, optimizer: Any, start: Candidate | None = None, **arguments: Any) -> Candidate:
        """Give the optimiser the rows and the seed, as far as its `compile` takes them."""
        start, takes = start or self.start, inspect.signature(optimizer.compile).parameters
        offered = {"valset": self.dev, "seed": self.seed, "eval_kwargs": {}}
        given = {"trainset": self.train} | {name: offered[name] for name in offered.keys() & takes} | arguments
        work = partial(optimizer.compile, StageModule(self.board.stage, start, self.board.called()), **given)
        with ExitStack() as stack:
            if self.is_quiet:  # The optimisers print bars and logs that have no switch.
                stack.enter_context(redirect_stdout(io.StringIO()))
                stack.enter_context(redirect_stderr(io.StringIO()))
            return start.with_prompts_of(_interruptibly(work))

    def try_out(self, candidate: Candidate) -> Candidate:
        self.board.run(f"candidate {len(self.board.candidates)} on dev", [candidate], self.dev)
        return candidate


def _interruptibly(work: Callable[[], Any]) -> Any:
    """On the main thread, GEPA would hold Ctrl-C back until its workers had finished a whole pass over dev."""
    pool = ThreadPoolExecutor(1)
    try:
        return pool.submit(copy_context().run, work).result()
    finally:
        pool.shutdown(wait=False)


def _fewshot(search: Search) -> None:
    """Labels cost no call, so they are tried first."""
    known, labelled = len(search.board.candidates), search.fit(dspy.LabeledFewShot(k=len(search.train)))
    room = _DEMO_CHARACTERS[current_job().profile.name]
    finished = [row for row in search.train if 0 < len(row.get("document", "")) < room]
    labelled = with_finished_documents(labelled, finished[:_MOST_ROWS_BOOTSTRAPPED])
    search.try_out(_with_demos(search, [labelled], 0))
    search.board.report("gathering demos")
    optimizer = dspy.BootstrapFewShot(
        search.metric,
        teacher_settings={"lm": search.teacher_lm},
        max_bootstrapped_demos=2 * _MOST_DEMOS,
        max_labeled_demos=0,
    )
    rows = search.train[: min(_MOST_ROWS_BOOTSTRAPPED, max(len(search.dev), _MOST_DEMOS))]
    earned = search.fit(optimizer, trainset=rows)
    for draw in range(2 * search.rounds):
        for pools in ([earned], [labelled, earned]):
            if len(search.board.candidates) - known < search.rounds:
                search.try_out(_with_demos(search, pools, draw))


def _with_demos(search: Search, pools: Sequence[Candidate], draw: int) -> Candidate:
    """An even draw adds to the present demos, and an odd one replaces them."""
    prompts = {}
    for name in search.board.called():
        present, room = search.start.prompts[name], _DEMO_CHARACTERS[current_job().profile.name]
        fresh = [demo for pool in pools for demo in pool.prompts[name].demos if demo not in present.demos]
        chosen: list[Demo] = []
        for demo in random.Random(f"{search.seed} {draw}").sample(fresh, len(fresh)):
            if len(chosen) < _MOST_DEMOS and demo not in chosen and (size := sum(map(len, texts_in(demo)))) <= room:
                chosen.append(demo)
                room -= size
        if chosen:
            # The same demos in another order are not worth a pass over dev.
            chosen.sort(key=fresh.index)
            prompts[name] = present.model_copy(update={"demos": chosen if draw % 2 else [*present.demos, *chosen]})
    return search.start.with_prompts(prompts)


def _mipro(search: Search) -> None:
    # Its first three sets of demos are none, the labels, and one bootstrapped set.
    choices = max(3, min(_MIPRO_CHOICES, search.rounds // len(search.board.called()) + 1))
    lm, is_strong = search.teacher_lm, (search.teacher or current_job().model).profile.name == "strong"
    optimizer = dspy.MIPROv2(search.metric, lm, teacher_settings={"lm": lm}, auto=None, num_candidates=choices)
    options: dict[str, Any] = {"num_trials": search.rounds, "minibatch": False, "program_aware_proposer": False}
    rows = search.train[: max(len(search.dev), 2 * _MOST_DEMOS)]
    # The summary of the data would not fit in a small model's context.
    search.try_out(search.fit(optimizer, trainset=rows, data_aware_proposer=is_strong, **options))


def _gepa(search: Search) -> None:
    advice = "Keep it short. State general rules, and take no name, figure or subject from the examples."
    optimizer = dspy.GEPA(
        search.metric,
        max_metric_calls=len(search.dev) + search.rounds * (len(search.dev) + 2 * _GEPA_BATCH),
        reflection_minibatch_size=min(_GEPA_BATCH, len(search.train)),
        reflection_lm=search.teacher_lm,
        instruction_proposer=InstructionProposer(additional_instructions=advice, adapter=dspy.settings.adapter),
        seed=search.seed,
    )
    search.try_out(search.fit(optimizer))


def _simba(search: Search) -> None:
    """One step at a time. In a longer run nothing meets the dev rows until the end, and a stop would lose it all."""
    best, size = search.start, min(_SIMBA_BATCH, len(search.train), max(len(search.dev) // 2, 3))
    for step in range(search.rounds):
        batch = [search.train[(step * size + place) % len(search.train)] for place in range(size)]
        # It adds only rules: it would take a demo from the better of two samples even when both had failed.
        optimizer = dspy.SIMBA(
            metric=search.metric, bsize=size, num_candidates=2, max_steps=1, max_demos=0, prompt_model=search.teacher_lm
        )
        found = search.try_out(search.fit(optimizer, best, trainset=batch, seed=search.seed + step))
        best = max([best, found], key=lambda one: search.board.mean(one, search.dev))


OPTIMIZERS: dict[str, Callable[[Search], None]] = {"fewshot": _fewshot, "mipro": _mipro, "gepa": _gepa, "simba": _simba}


def name_of(optimizer: Any) -> str:
    """The name of one of ours, or the class of the user's own. It refuses one that cannot run."""
    is_object = not isinstance(optimizer, str | type) and hasattr(optimizer, "compile")
    name = type(optimizer).__name__ if is_object else str(optimizer).strip().lower()
    if not is_object and name not in OPTIMIZERS:
        raise SpecboundError(
            f"There is no optimizer {optimizer!r}. Use one of: {', '.join(OPTIMIZERS)}; or an object of DSPy's."
        )
    if (name == "mipro" or isinstance(optimizer, dspy.MIPROv2)) and not find_spec("optuna"):
        raise SpecboundError("MIPROv2 needs optuna: pip install optuna, or choose another optimizer.")
    return name


def metric_of(optimizer: Any) -> Metric | None:
    return next(filter(None, (getattr(optimizer, name, None) for name in _METRIC_ATTRIBUTES)), None)


def optimise(optimizer: Any, search: Search) -> None:
    # A reply that cannot be used scores 0, and there may be any number of those.
    with dspy.context(num_threads=current_job().profile.concurrent_calls, max_errors=sys.maxsize):
        if isinstance(optimizer, str):
            OPTIMIZERS[name_of(optimizer)](search)
            return
        own = copy.copy(optimizer)
        metric = search.board.watching(metric_of(own) or search.board.metric, getattr(own, "metric_threshold", None))
        for name in vars(own).keys() & _METRIC_ATTRIBUTES:
            setattr(own, name, metric)
        if search.teacher and hasattr(own, "teacher_settings"):
            own.teacher_settings = {"lm": search.teacher_lm} | (own.teacher_settings or {})
        search.try_out(search.fit(own))
