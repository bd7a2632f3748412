"""DSPy's four optimisers, each set to work on a search. They only offer candidates; dev rows choose among them."""

import io
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from contextvars import copy_context
from functools import partial
from itertools import islice
from statistics import fmean
from typing import Any

import dspy

from specbound.program.compiling.bench import Bench
from specbound.program.compiling.demos import MOST_DEMOS, demo_sets
from specbound.program.compiling.search import Search, Student, examples, metric, sound_calls
from specbound.program.runtime.job import current_job
from specbound.signatures.errors import BadReply, SpecboundError

_MIPRO_CHOICES = 4
_GEPA_BATCH = 3
_SIMBA_BATCH = 6
_SIMBA_SAMPLES = 2
_LONGEST_INSTRUCTION = {"small": 400, "strong": 4_000}


def _fewshot(search: Search) -> None:
    for tuning in demo_sets(search):
        search.try_out(tuning)


class _Mipro(dspy.MIPROv2):
    """MIPROv2's own first set of demos is empty, which would compare its candidates with a weakened baseline."""

    def _bootstrap_fewshot_examples(self, program: Student, *args: Any, **kwargs: Any) -> dict[int, list[Any]]:
        search = program.search
        tunings = [search.start, *islice(demo_sets(search), self.num_candidates - 1)]
        # It proposes one instruction for each set, so there must be enough sets even when no demo was found.
        tunings += [search.start] * (self.num_candidates - len(tunings))
        return {
            place: [[dspy.Example(demo, augmented=True) for demo in one.prompts[name].demos] for one in tunings]
            for place, name in enumerate(search.predictors)
        }


def _mipro(search: Search) -> None:
    choices = max(2, min(_MIPRO_CHOICES, search.rounds // len(search.predictors) + 1))
    _Mipro(metric, auto=None, num_candidates=choices, num_threads=1, max_labeled_demos=0).compile(
        Student(search),
        trainset=examples(search.train[:10]),
        valset=examples(search.dev),
        num_trials=search.rounds,
        minibatch=False,
        program_aware_proposer=False,
        # The summary of the data would not fit in a small model's context.
        data_aware_proposer=(search.teacher or current_job().model).profile.name == "strong",
    )


class ImproveInstruction(dspy.Signature):
    """An assistant followed this instruction on these examples, and got this feedback. Write a better instruction.

    Keep what it already asks for. State general rules, and take no name, figure or subject from the examples.
    """

    instruction: str = dspy.InputField()
    examples: list[dict[str, Any]] = dspy.InputField(desc="Inputs, the assistant's outputs, and the feedback")
    most_characters: int = dspy.InputField(desc="The limit on the new instruction's length")
    better_instruction: str = dspy.OutputField()


def _reflect(
    candidate: Mapping[str, str], reflective_dataset: Mapping[str, Sequence[Any]], components_to_update: list[str]
) -> dict[str, str]:
    """GEPA's own proposer brings its own adapter, whose calls would not be counted."""
    proposed = {}
    for name in components_to_update:
        proposed[name] = candidate[name]
        limit = max(_LONGEST_INSTRUCTION[current_job().profile.name], 2 * len(candidate[name]))
        with suppress(BadReply):
            reply = dspy.Predict(ImproveInstruction)(
                instruction=candidate[name],
                examples=reflective_dataset.get(name, []),
                most_characters=limit,
                config={"max_tokens": limit // 2},
            )
            proposed[name] = reply.better_instruction.strip() or candidate[name]
    return proposed


def _gepa(search: Search) -> None:
    optimizer = dspy.GEPA(
        metric,
        max_metric_calls=len(search.dev) + search.rounds * (len(search.dev) + 2 * _GEPA_BATCH),
        reflection_minibatch_size=min(_GEPA_BATCH, len(search.train)),
        instruction_proposer=_reflect,
        num_threads=1,
    )
    rows = {"trainset": examples(search.train), "valset": examples(search.dev)}
    # On the main thread, GEPA would hold Ctrl-C back until its workers had finished a whole pass over dev.
    pool = ThreadPoolExecutor(1)
    try:
        pool.submit(copy_context().run, partial(optimizer.compile, Student(search), **rows)).result()
    finally:
        pool.shutdown(wait=False)


def _simba(search: Search) -> None:
    """One step at a time. In a longer run nothing meets the dev rows until the end, and a stop would lose it all."""
    best, size = search.start, min(_SIMBA_BATCH, len(search.train), max(len(search.dev) // 2, 3))
    for step in range(search.rounds):
        search.bench.report(f"SIMBA step {step + 1}")
        batch = [search.train[(step * size + place) % len(search.train)] for place in range(size)]
        optimizer = dspy.SIMBA(
            metric=metric,
            bsize=size,
            num_candidates=_SIMBA_SAMPLES,
            max_steps=1,
            max_demos=2 * MOST_DEMOS,
            num_threads=1,
        )
        optimizer.strategies[0] = _from_sound_calls(optimizer.strategies[0])
        search.try_out(optimizer.compile(Student(search, best), trainset=examples(batch), seed=step).tuning())
        best = max([best, *search.tried.values()], key=lambda one: fmean(search.bench.scores(one, search.dev)))


def _from_sound_calls(append_a_demo: Callable[..., bool]) -> Callable[..., bool]:
    """SIMBA takes its demo from the best of its samples, even when that one failed."""

    def append_a_sound_demo(bucket: list[dict[str, Any]], system: Any, **context: Any) -> bool:
        best = bucket[0]
        return append_a_demo([best | {"trace": sound_calls(best["prediction"], best["trace"])}], system, **context)

    return append_a_sound_demo


OPTIMIZERS: dict[str, Callable[[Search], None]] = {"fewshot": _fewshot, "mipro": _mipro, "gepa": _gepa, "simba": _simba}


def optimizer_named(name: str) -> str:
    known = str(name).strip().lower()
    if known not in OPTIMIZERS:
        raise SpecboundError(f"There is no optimizer {name!r}. Use one of: {', '.join(OPTIMIZERS)}.")
    return known


@contextmanager
def quietly(bench: Bench) -> Iterator[None]:
    """The optimisers print bars and logs that have no switch. The bench's own progress still gets through."""
    report, out, err = bench.report, sys.stdout, sys.stderr

    def report_aloud(message: str) -> None:
        with redirect_stdout(out), redirect_stderr(err):
            report(message)

    bench.report = report_aloud
    try:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            yield
    finally:
        bench.report = report
