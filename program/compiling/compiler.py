"""One compile: optimise on train, choose on dev, report on test, all within one cap on calls."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from specbound.program.compiling.bench import Bench
from specbound.program.compiling.calls import allowing
from specbound.program.compiling.deciders import by_both, decider_of, decider_scores, measured
from specbound.program.compiling.evaluation import scored_rows
from specbound.program.compiling.names import copied_names
from specbound.program.compiling.optimizers import OPTIMIZERS, quietly
from specbound.program.compiling.records import Comparison, Compilation, DeciderScores, Trial
from specbound.program.compiling.rows import Dataset, Row
from specbound.program.compiling.search import Search
from specbound.program.compiling.stages import STAGES, Stage, texts_in
from specbound.program.compiling.tuning import Tuning
from specbound.program.runtime.job import Model, current_job
from specbound.signatures.errors import BadReply

# Shares of the cap.
_FOR_DECIDERS = 0.2
_FOR_THE_PROBE = 0.05
_FOR_TEST = 0.35
# Rows differ in cost, so only this share of the calls that are left is planned for.
_SAFE_SHARE = 0.8
# Dev is sized for the baseline, three candidates, and as much again on train as one of them takes.
_DEV_PASSES = 5
_PROBED_ROWS = 8
_FEWEST_DEV_ROWS, _MOST_DEV_ROWS = 3, 50
_ROUNDS_WITHOUT_A_CAP, _MOST_ROUNDS = 6, 30
# On the embedded model, each candidate takes minutes.
_ROUNDS_EMBEDDED = 3
_ROUNDING = 1e-9


@dataclass
class Compiler:
    """`decider_data` has the rows for each decision that should be measured before the stage itself."""

    stage: Stage
    data: Dataset
    optimizer: str
    baseline: Tuning
    teacher: Model | None
    report: Callable[[str], None]
    decider_data: Mapping[str, Dataset] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._job = current_job()
        cap = self._job.settings.max_calls
        self._cap = math.inf if cap is None else cap
        self._bench = Bench(self.stage, self.report)
        self._deciders: dict[str, DeciderScores] = {}
        self._notes: list[str] = []

    def compile(self) -> tuple[Tuning, Compilation]:
        started = time.monotonic()
        if self.stage.small_only and self._job.profile.name != "small":
            self._notes.append(f"Only the small profile uses the stage {self.stage.name}, and this model's is strong.")
        start = self._with_deciders()
        self._probe(start)
        dev = self._dev_sample()
        trials = self._search(start, dev)
        chosen = self._choose(trials, dev)
        test = self._test(chosen)
        dev = self._bench.done([self.baseline, chosen], dev)
        copied = {one.key: self._copied(one) for one in trials}
        self._note_names(chosen, trials, copied)
        self._note_bad_replies(chosen, dev + test)
        measured_best = {name: scores.chosen == "model" for name, scores in self._deciders.items()}
        return chosen.with_deciders(measured_best), Compilation(
            stage=self.stage.name,
            optimizer=self.optimizer,
            teacher=self.teacher.name if self.teacher else None,
            data=self.data.digests,
            improved=chosen.key != self.baseline.key,
            changed=chosen.changed_from(self.baseline),
            deciders=self._deciders,
            dev=self._compared(chosen, dev),
            test=self._compared(chosen, test),
            copied_names=copied.get(chosen.key, []),
            calls=self._job.usage.calls,
            seconds=round(time.monotonic() - started, 1),
            model=self._job.model_name,
            profile=self._job.profile.name,
            max_calls=self._job.settings.max_calls,
            predictors=self._bench.called(),
            trials=[
                Trial(
                    score=round(self._mean(one, dev), 4),
                    changed=one.changed_from(self.baseline),
                    copied_names=copied[one.key],
                    chosen=one.key == chosen.key,
                )
                for one in trials
            ],
            rows=scored_rows(self._bench, chosen, self.baseline, dev + test),
            notes=self._notes,
            usage=self._job.usage,
        )

    @property
    def _left(self) -> float:
        return self._cap - self._job.usage.calls

    def _with_deciders(self) -> Tuning:
        """Where the search starts. A decision's prompt can be improved only while the model makes it."""
        if self.stage.decision:
            return by_both(self.baseline, self.stage.decision)[1]
        start = self.baseline
        for name, data in self.decider_data.items():
            calls = self._cap * _FOR_DECIDERS / len(self.decider_data)
            rows = data["dev"][: int(min(calls, _MOST_DEV_ROWS))]
            start, scores = measured(Bench(STAGES[name], self.report), start, rows)
            self._deciders |= {name: scores} if scores else {}
        return start

    def _probe(self, start: Tuning) -> None:
        """Learn from train rows which predictors the stage calls with this model, and how often."""
        limit = self._job.usage.calls + self._cap * _FOR_THE_PROBE
        self.report("finding the predictors that this stage calls")
        with allowing(self._cap):
            for count, row in enumerate(self.data["train"][:_MOST_DEV_ROWS], 1):
                self._bench.attempt(start, row)
                if self._bench.called() and (count >= _PROBED_ROWS or self._job.usage.calls >= limit):
                    break

    def _rows_for(self, calls: float, most: int) -> int:
        cost = self._bench.calls_per_row()
        return int(max(0, min(most, calls / cost))) if cost else most

    def _dev_sample(self) -> list[Row]:
        affordable = self._rows_for(self._left * (1 - _FOR_TEST) / _DEV_PASSES, _MOST_DEV_ROWS)
        return self.data["dev"][: max(affordable, _FEWEST_DEV_ROWS)]

    def _search(self, start: Tuning, dev: list[Row]) -> list[Tuning]:
        """Every tuning that was scored on all of dev, with the baseline first."""
        bench, test_rows = self._bench, len(self.data["test"])
        kept_back = min(self._left * _FOR_TEST, 2 * test_rows * bench.calls_per_row() / _SAFE_SHARE)
        ceiling = self._cap - kept_back
        known = [self.baseline, *(by_both(self.baseline, self.stage.decision) if self.stage.decision else [start])]
        rounds = _ROUNDS_EMBEDDED if self._job.model.embedded else _ROUNDS_WITHOUT_A_CAP
        search = Search(bench, start, [], self.data["train"], dev, rounds, self.teacher)
        with allowing(ceiling, self.teacher) as allowance:
            for tuning in known:
                bench.run("baseline on dev" if tuning.key == self.baseline.key else "deciders on dev", [tuning], dev)
            search.predictors = bench.called()
            if ceiling < math.inf:
                passes = self._rows_for((ceiling - self._job.usage.calls) / len(dev), _MOST_ROUNDS)
                search.rounds = max(passes, 1)
            self._optimise(search)
        if allowance.spent and not search.tried:
            self._notes.append(f"The search stopped before any new prompt was scored on dev, as {allowance.spent}.")
        elif allowance.spent:
            self._notes.append(f"The search stopped, as {allowance.spent}. This is the best program so far.")
        trials = {one.key: one for one in [*known, *search.tried.values()]}
        return [one for one in trials.values() if len(bench.done([self.baseline, one], dev)) == len(dev)]

    def _optimise(self, search: Search) -> None:
        if not search.predictors:
            self._notes.append("The stage made no model call on these rows, so there was no prompt to improve.")
            return
        self.report(f"{self.optimizer} on {', '.join(search.predictors)}")
        try:
            with quietly(self._bench):
                OPTIMIZERS[self.optimizer](search)
        except BadReply as bad:
            self._notes.append(f"The search stopped, as a proposal could not be used: {bad.reason}.")
        if not search.tried:
            self._notes.append(f"{self.optimizer} found nothing worth trying. A stronger teacher may help.")

    def _choose(self, trials: list[Tuning], dev: list[Row]) -> Tuning:
        """A tie goes to the earlier, so a prompt changes only for a gain."""
        chosen = self.baseline
        for tuning in trials[1:]:
            gain = self._mean(tuning, dev) - self._mean(chosen, dev)
            # The whole program's deciders have won on their own rows, and need only do no harm here.
            already_won = bool(self._deciders) and not tuning.changed_from(self.baseline)
            if gain > (-_ROUNDING if already_won else _ROUNDING):
                chosen = tuning
        if decision := self.stage.decision:
            if scores := decider_scores(self._bench, chosen, trials, dev):
                self._deciders[decision] = scores
        elif chosen.deciders == self.baseline.deciders:
            for name, scores in self._deciders.items():
                scores.chosen = decider_of(self.baseline, name)
        return chosen

    def _test(self, chosen: Tuning) -> list[Row]:
        """Rows are begun only as far as the calls should last, since half a row's calls would be wasted."""
        pair, rows = list({one.key: one for one in (self.baseline, chosen)}.values()), self.data["test"]
        count = 0
        with allowing(self._cap) as allowance:
            while count < len(rows):
                count += max(self._rows_for(self._left * _SAFE_SHARE / len(pair), len(rows)), 1)
                self._bench.run("test", pair, rows[:count])
        done = self._bench.done(pair, rows)
        if allowance.spent:
            why = allowance.spent if self._left > 0 else "max_calls allows no more"
            self._notes.append(f"{len(done)} of the {len(rows)} test rows were scored, as {why}.")
        return done

    def _mean(self, tuning: Tuning, rows: Sequence[Row]) -> float:
        return fmean(self._bench.scores(tuning, rows))

    def _compared(self, chosen: Tuning, rows: Sequence[Row]) -> Comparison | None:
        return Comparison.of(self._bench.scores(self.baseline, rows), self._bench.scores(chosen, rows))

    def _copied(self, tuning: Tuning) -> list[str]:
        texts = [text for row in self.data["train"] for text in texts_in([row[one] for one in self.stage.shape.inputs])]
        names: set[str] = set()
        for name, prompt in tuning.prompts.items():
            if prompt.instructions != (before := self.baseline.prompts[name].instructions):
                names.update(copied_names(prompt.instructions, before, texts))
        return sorted(names)

    def _note_names(self, chosen: Tuning, trials: list[Tuning], copied: Mapping[str, list[str]]) -> None:
        if names := copied.get(chosen.key):
            self._notes.append(f"A new instruction copies names from the training texts: {', '.join(names)}. Read it.")
        elif names := sorted({name for one in trials for name in copied[one.key]}):
            self._notes.append(f"A candidate that lost had copied names from the training texts: {', '.join(names)}.")

    def _note_bad_replies(self, chosen: Tuning, rows: Sequence[Row]) -> None:
        steps = [step for attempt in self._bench.results(chosen, rows) for step in attempt.steps]
        if (bad := sum(step.outputs is None for step in steps)) > len(steps) / 2:
            self._notes.append(f"{bad} of {len(steps)} replies could not be used. Check the model and its server.")
