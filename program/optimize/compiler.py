"""One compile: optimise on train, choose on dev, report on test, all within one cap on calls."""

import math
import re
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from specbound.metrics.text.comparison import new_names
from specbound.program.optimize.budget import allowing
from specbound.program.optimize.candidate import Candidate, texts_in
from specbound.program.optimize.optimizers import Search, name_of, optimise
from specbound.program.optimize.reports import Compilation, Trial
from specbound.program.optimize.rows import Dataset
from specbound.program.optimize.scoreboard import Scoreboard
from specbound.program.runtime.job import Model, current_job
from specbound.signatures.errors import BadReply

# Shares of the cap. The baseline's leaves enough for three candidates, and for one more pass on train.
_FOR_THE_BASELINE = 0.13
_FOR_TEST = 0.35
# Rows differ in cost, so only this share of the calls that are left is planned for.
_SAFE_SHARE = 0.8
_FEWEST_DEV_ROWS, _MOST_DEV_ROWS = 3, 50
# On the embedded model, each candidate takes minutes.
_ROUNDS_EMBEDDED, _ROUNDS_WITHOUT_A_CAP, _MOST_ROUNDS = 3, 6, 30
_WORD = re.compile(r"\w+")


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
        started = time.monotonic()
        copying = self.board.score_of_copying(self._test or self._dev)
        trials, dev = self._search()
        # A tie goes to the earlier, so a prompt changes only for a gain.
        winner = max(trials, key=lambda one: round(self.board.mean(one, dev), 9), default=self.baseline)
        test = self._tested(winner)
        lost = bool(test) and self.board.mean(winner, test) < self.board.mean(self.baseline, test)
        chosen = self.baseline if lost and not self.keep_dev_winner else winner
        self._note_faults(chosen, trials, dev + test)
        return chosen, Compilation(
            stage=self._stage.name,
            optimizer=name_of(self.optimizer),
            metric=self.board.metric_name,
            seed=self.seed,
            teacher=self.teacher.name if self.teacher else None,
            judge=self.board.judge_name,
            copying=copying,
            data=self.data.digests,
            learnt_from=self.data.input_digests("train", "dev"),
            improved=chosen.key != self.baseline.key,
            changed=chosen.changed_from(self.baseline),
            dev=self.board.compared(self.baseline, winner, dev),
            test=self.board.compared(self.baseline, winner, test),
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

    def _sample(self, label: str, pair: list[Candidate], rows: list[Any], calls: float, first: int) -> list[Any]:
        """Score the first rows, and then as many as the calls should last for: half a row's calls would be wasted."""
        pair, ceiling = list({one.key: one for one in pair}.values()), self._job.usage.calls + calls
        count, more = 0, first if calls < math.inf else len(rows)
        while more > 0 and count < len(rows):
            count += more
            self.board.run(label, pair, rows[:count])
            cost = len(pair) * self.board.calls_per_row()
            more = math.ceil(min(count, (ceiling - self._job.usage.calls) * _SAFE_SHARE / cost)) if cost else count
        return rows[:count]

    def _search(self) -> tuple[list[Candidate], list[Any]]:
        """Every candidate that was scored on the whole sample of dev, with the baseline first; and that sample."""
        dev: list[Any] = []
        rounds = _ROUNDS_EMBEDDED if self._job.model.embedded else _ROUNDS_WITHOUT_A_CAP
        with allowing(self._cap) as allowance:
            share = self._cap * _FOR_THE_BASELINE
            dev = self._sample("baseline on dev", [self.baseline], self._dev[:_MOST_DEV_ROWS], share, _FEWEST_DEV_ROWS)
            if (cost := self.board.calls_per_row()) and self._cap < math.inf:
                kept_back = min(self._left * _FOR_TEST, 2 * len(self._test) * cost / _SAFE_SHARE)
                allowance.ceiling -= kept_back
                rounds = max(1, min(_MOST_ROUNDS, int((self._left - kept_back) / cost / len(dev))))
            self._optimise(dev, rounds)
        trials = [one for one in self.board.candidates.copy().values() if dev and self.board.done([one], dev) == dev]
        if allowance.spent:
            found = "This is the best program so far" if trials[1:] else "No new prompt was scored on dev"
            self.notes.append(f"The search stopped, as {allowance.spent}. {found}.")
        return trials, dev

    def _optimise(self, dev: list[Any], rounds: int) -> None:
        known, is_ours = len(self.board.candidates), isinstance(self.optimizer, str)
        search = Search(self.board, self.baseline, self._train, dev, rounds, self.teacher, self.seed, is_quiet=is_ours)
        if not self.board.called():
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
        with allowing(self._cap) as allowance:
            self._sample("test", [self.baseline, winner], self._test, self._left, 1)
        if len(done := self.board.done([self.baseline, winner], self._test)) < len(self._test):
            why = allowance.spent if self._left > 0 else "max_calls allows no more"
            self.notes.append(f"{len(done)} of the {len(self._test)} test rows were scored, as {why}.")
        return done

    def _trial(self, one: Candidate, chosen: Candidate, dev: Sequence[Any]) -> Trial:
        score, changed = round(self.board.mean(one, dev), 4), one.changed_from(self.baseline)
        return Trial(score=score, changed=changed, copied_names=self._copied(one), chosen=one.key == chosen.key)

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
        runs = [self.board.runs[chosen.key, row.id] for row in rows]
        calls, unusable = sum(len(one.called) for one in runs), sum(one.unusable for one in runs)
        if unusable > calls / 2:
            self.notes.append(f"{unusable} of {calls} replies could not be used. Check the model and its server.")


def copied_names(instruction: str, before: str, texts: Iterable[str]) -> list[str]:
    """The names that an optimiser carried from the training texts into an instruction, a sign that it fitted them.

    A name has a capital where no sentence begins, in either place, and the texts never write it in lower case.
    """
    lines = [line for text in texts for line in text.splitlines()]
    in_texts = {word for line in lines for word in _WORD.findall(line)}
    shared = {word for word in _WORD.findall(instruction) if word in in_texts and word.lower() not in in_texts}
    holding = [line for line in [*instruction.splitlines(), *lines] if shared.intersection(_WORD.findall(line))]
    return sorted(shared & {name for line in holding for name in new_names(line.lstrip("-*#> \t"), before)})
