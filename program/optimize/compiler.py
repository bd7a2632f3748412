"""One compile: optimise on train, choose on dev, report on test, all within one cap on calls."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean
from typing import Any

from specbound.program.optimize.budget import allowing
from specbound.program.optimize.candidate import Candidate, texts_in
from specbound.program.optimize.copied_names import copied_names
from specbound.program.optimize.optimizers import Search, name_of, optimise
from specbound.program.optimize.reports import Comparison, Compilation, DeciderScores, Trial
from specbound.program.optimize.rows import Dataset
from specbound.program.optimize.scoreboard import Scoreboard
from specbound.program.runtime.job import current_job
from specbound.program.runtime.model import Model
from specbound.signatures.errors import BadReply

# Shares of the cap.
_FOR_THE_PROBE = 0.05
_FOR_TEST = 0.35
# Rows differ in cost, so only this share of the calls that are left is planned for.
_SAFE_SHARE = 0.8
# Dev is sized for the baseline, three candidates, and as much again on train as one of them takes.
_DEV_PASSES = 5
_PROBED_ROWS = 8
_FEWEST_DEV_ROWS, _MOST_DEV_ROWS = 3, 50
# On the embedded model, each candidate takes minutes.
_ROUNDS_EMBEDDED, _ROUNDS_WITHOUT_A_CAP, _MOST_ROUNDS = 3, 6, 30


@dataclass
class Compiler:
    board: Scoreboard
    data: Dataset
    optimizer: Any
    baseline: Candidate
    teacher: Model | None
    seed: int
    keep_dev_winner: bool
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._job, self._stage = current_job(), self.board.stage
        self._cap = math.inf if self._job.settings.max_calls is None else self._job.settings.max_calls
        self._train, self._dev, self._test = (self._stage.examples(self.data[one]) for one in ("train", "dev", "test"))

    def compile(self) -> tuple[Candidate, Compilation]:
        started, decision = time.monotonic(), self._stage.decision
        # A decision's prompt can be improved only while the model makes it.
        start = self._decided(by_model=True) if decision else self.baseline
        self._probe(start)
        affordable = self._rows_for(self._left * (1 - _FOR_TEST) / _DEV_PASSES, _MOST_DEV_ROWS)
        dev = self._dev[: max(affordable, _FEWEST_DEV_ROWS)]
        trials = self._search(start, dev)
        # A tie goes to the earlier, so a prompt changes only for a gain.
        winner = max(trials, key=lambda one: round(self._mean(one, dev), 9), default=self.baseline)
        test, dev = self._tested(winner), self.board.done([self.baseline, winner], dev)
        lost = bool(test) and self._mean(winner, test) < self._mean(self.baseline, test)
        chosen = self.baseline if lost and not self.keep_dev_winner else winner
        deciders = self._decider_scores(chosen, trials, dev)
        self._note_faults(chosen, trials, dev + test)
        measured = {name: scores.chosen == "model" for name, scores in deciders.items()}
        return replace(chosen, by_model={**chosen.by_model, **measured}), Compilation(
            stage=self._stage.name,
            optimizer=name_of(self.optimizer),
            metric=getattr(self.board.metric, "__name__", type(self.board.metric).__name__),
            seed=self.seed,
            teacher=self.teacher.name if self.teacher else None,
            data=self.data.digests,
            learnt_from=self.data.input_digests("train", "dev"),
            improved=chosen.key != self.baseline.key,
            changed=chosen.changed_from(self.baseline),
            deciders=deciders,
            dev=self._compared(winner, dev),
            test=self._compared(winner, test),
            copied_names=self._copied(chosen),
            calls=self._job.usage.calls,
            seconds=round(time.monotonic() - started, 1),
            model=self._job.model_name,
            profile=self._job.profile.name,
            max_calls=self._job.settings.max_calls,
            predictors=self.board.called(),
            trials=[self._trial(one, chosen, dev) for one in trials],
            rows=self.board.scored(winner, self.baseline, dev + test),
            notes=self.notes,
            usage=self._job.usage,
        )

    @property
    def _left(self) -> float:
        return self._cap - self._job.usage.calls

    def _by_model(self, candidate: Candidate) -> bool:
        decision = self._stage.decision or ""
        return candidate.by_model.get(decision, decision in self._job.profile.decides)

    def _decided(self, *, by_model: bool) -> Candidate:
        """The baseline, with the stage's decision given to the model or to the rules."""
        if self._by_model(self.baseline) == by_model:
            return self.baseline
        return replace(self.baseline, by_model={**self.baseline.by_model, self._stage.decision or "": by_model})

    def _probe(self, start: Candidate) -> None:
        """Learn from train rows which predictors the stage calls with this model, and how often."""
        limit = self._cap * _FOR_THE_PROBE
        with allowing(self._cap):
            for count, row in enumerate(self._train[:_MOST_DEV_ROWS], 1):
                self.board.run(f"trying the stage on train row {count}", [start], [row])
                if self.board.called() and (count >= _PROBED_ROWS or self._job.usage.calls >= limit):
                    break

    def _rows_for(self, calls: float, most: int) -> int:
        cost = self.board.calls_per_row()
        return int(max(0, min(most, calls / cost))) if cost else most

    def _search(self, start: Candidate, dev: list[Any]) -> list[Candidate]:
        """Every candidate that was scored on all of dev, with the baseline first."""
        kept_back = min(self._left * _FOR_TEST, 2 * len(self._test) * self.board.calls_per_row() / _SAFE_SHARE)
        ceiling = self._cap - kept_back
        rounds = _ROUNDS_EMBEDDED if self._job.model.embedded else _ROUNDS_WITHOUT_A_CAP
        known = [self.baseline, *([start, self._decided(by_model=False)] if self._stage.decision else [])]
        with allowing(ceiling) as allowance:
            for candidate in known:
                self.board.run("baseline on dev", [candidate], dev)
            if ceiling < math.inf:
                rounds = max(self._rows_for((ceiling - self._job.usage.calls) / len(dev), _MOST_ROUNDS), 1)
            self._optimise(Search(self.board, start, self._train, dev, rounds, self.teacher, self.seed))
        seen = self.board.candidates.copy().values()
        trials = [one for one in seen if len(self.board.done([self.baseline, one], dev)) == len(dev)]
        if allowance.spent:
            found = "This is the best program so far" if len(trials) > len({one.key for one in known}) else ""
            self.notes.append(
                f"The search stopped, as {allowance.spent}. {found or 'No new prompt was scored on dev'}."
            )
        return trials

    def _optimise(self, search: Search) -> None:
        known = len(self.board.candidates)
        if refit := self._stage.refit:
            for candidate in refit(self.baseline, self.data["train"]):
                search.try_out(candidate)
        elif not self.board.called():
            self.notes.append("The stage made no model call on these rows, so there was no prompt to improve.")
        else:
            self.board.report(f"{name_of(self.optimizer)} on {', '.join(self.board.called())}")
            try:
                optimise(self.optimizer, search)
            except BadReply as bad:
                self.notes.append(f"The search stopped, as a proposal could not be used: {bad.reason}.")
            if len(self.board.candidates) == known:
                self.notes.append("The optimiser found nothing worth trying. A stronger teacher may help.")

    def _tested(self, winner: Candidate) -> list[Any]:
        """Rows are begun only as far as the calls should last, since half a row's calls would be wasted."""
        pair, rows, count = list({one.key: one for one in (self.baseline, winner)}.values()), self._test, 0
        with allowing(self._cap) as allowance:
            while count < len(rows):
                count += max(self._rows_for(self._left * _SAFE_SHARE / len(pair), len(rows)), 1)
                self.board.run("test", pair, rows[:count])
        done = self.board.done(pair, rows)
        if allowance.spent:
            why = allowance.spent if self._left > 0 else "max_calls allows no more"
            self.notes.append(f"{len(done)} of the {len(rows)} test rows were scored, as {why}.")
        return done

    def _mean(self, candidate: Candidate, rows: Sequence[Any]) -> float:
        return fmean(self.board.scores(candidate, rows))

    def _compared(self, winner: Candidate, rows: Sequence[Any]) -> Comparison | None:
        return Comparison.of(self.board.scores(self.baseline, rows), self.board.scores(winner, rows))

    def _trial(self, one: Candidate, chosen: Candidate, dev: Sequence[Any]) -> Trial:
        score, changed = round(self._mean(one, dev), 4), one.changed_from(self.baseline)
        return Trial(score=score, changed=changed, copied_names=self._copied(one), chosen=one.key == chosen.key)

    def _decider_scores(self, chosen: Candidate, trials: list[Candidate], dev: list[Any]) -> dict[str, DeciderScores]:
        """The rules and the model, each at its best. Empty unless both were scored."""
        sides = [
            [round(self._mean(one, dev), 4) for one in trials if self._by_model(one) == by] for by in (False, True)
        ]
        if not (self._stage.decision and all(sides)):
            return {}
        by: Any = "model" if self._by_model(chosen) else "rules"
        return {self._stage.decision: DeciderScores(n=len(dev), rules=max(sides[0]), model=max(sides[1]), chosen=by)}

    def _copied(self, candidate: Candidate) -> list[str]:
        pairs = [
            (candidate.prompts[name], self.baseline.prompts[name]) for name in candidate.changed_from(self.baseline)
        ]
        texts = list(texts_in([row.inputs() for row in self._train])) if pairs else []
        return sorted({name for new, old in pairs for name in copied_names(new.instructions, old.instructions, texts)})

    def _note_faults(self, chosen: Candidate, trials: list[Candidate], rows: Sequence[Any]) -> None:
        if names := self._copied(chosen):
            self.notes.append(f"A new instruction copies names from the training texts: {', '.join(names)}. Read it.")
        elif names := sorted({name for one in trials for name in self._copied(one)}):
            self.notes.append(f"A candidate that lost had copied names from the training texts: {', '.join(names)}.")
        attempts = [self.board.attempts[chosen.key, row.id] for row in rows]
        calls, unusable = sum(len(one.called) for one in attempts), sum(one.unusable for one in attempts)
        if unusable > calls / 2:
            self.notes.append(f"{unusable} of {calls} replies could not be used. Check the model and its server.")
