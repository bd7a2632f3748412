"""Sets of demos to try: from the labels, and from calls that were right the first time."""

import json
import random
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import dspy

from specbound.program.compiling.search import Search, Student, examples, sound_calls
from specbound.program.compiling.tuning import Demo, Prompt, Tuning
from specbound.program.runtime.job import current_job

MOST_DEMOS = 4
_POOL = 8
_MOST_ROWS_BOOTSTRAPPED = 32
# Demos are read on every call, and a small model has 4,096 tokens in all.
_MOST_CHARACTERS = {"small": 1_600, "strong": 16_000}

Pool = Mapping[str, Sequence[Demo]]


def demo_sets(search: Search) -> Iterator[Tuning]:
    """At most `search.rounds` tunings, none seen before. Labels cost no call, so they are tried first."""
    seen = {search.start.key}
    for tuning in _drawn(search):
        if tuning.key not in seen:
            seen.add(tuning.key)
            yield tuning
        if len(seen) > search.rounds:
            return


def _drawn(search: Search) -> Iterator[Tuning]:
    labelled: dict[str, list[Demo]] = {}
    for row in search.train:
        for name, demo in search.bench.stage.demos(row).items():
            labelled.setdefault(name, []).append(demo)
    yield _with_demos(search, labelled, 0)
    earned = _bootstrapped(search)
    yield _with_demos(search, earned, 0)
    for draw in range(1, 2 * search.rounds):
        yield _with_demos(search, {**earned, **labelled}, draw)
        yield _with_demos(search, earned, draw)


def _bootstrapped(search: Search) -> Pool:
    def is_sound(gold: Any, pred: Any, trace: list[Any]) -> bool:
        # BootstrapFewShot makes a demo of every call that is left in the trace.
        trace[:] = sound_calls(pred, trace)
        return bool(trace)

    search.bench.report("gathering demos")
    rows = search.train[: min(_MOST_ROWS_BOOTSTRAPPED, max(len(search.dev), MOST_DEMOS))]
    optimizer = dspy.BootstrapFewShot(is_sound, max_bootstrapped_demos=_POOL, max_labeled_demos=0)
    student = optimizer.compile(Student(search), teacher=Student(search, taught=True), trainset=examples(rows))
    return {name: Prompt.of(predictor).demos for name, predictor in student.named_predictors()}


def _with_demos(search: Search, pool: Pool, draw: int) -> Tuning:
    """An even draw adds to the present demos, and an odd one replaces them if it has any."""
    prompts = {}
    for name in search.predictors:
        present = search.start.prompts[name]
        fresh = [demo for demo in pool.get(name, []) if demo not in present.demos]
        random.Random(draw).shuffle(fresh)
        if chosen := _that_fit(fresh):
            prompts[name] = present.model_copy(update={"demos": chosen if draw % 2 else [*present.demos, *chosen]})
    return search.start.with_prompts(prompts)


def _that_fit(demos: Sequence[Demo]) -> list[Demo]:
    room = _MOST_CHARACTERS[current_job().profile.name]
    chosen: list[Demo] = []
    for demo in demos:
        if len(chosen) < MOST_DEMOS and demo not in chosen and (size := len(json.dumps(demo))) <= room:
            chosen.append(demo)
            room -= size
    return chosen
