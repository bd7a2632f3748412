"""From a first draft to a verdict: draft, fix by code, rewrite what fails, ask the fallback model, or fail."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol

from specbound.metrics.repair import Settled, Step, settle
from specbound.program.job import current_job, stage, using
from specbound.program.writing.brief import Brief
from specbound.program.writing.composing import compose
from specbound.program.writing.draft import Draft, Fault, Parts
from specbound.program.writing.fixes import fixed_by_code
from specbound.program.writing.guardian import actions, faults_of, gate_report
from specbound.program.writing.outline import Outline
from specbound.signatures.errors import BadReply, BudgetSpent, SpecboundError
from specbound.signatures.report import Report
from specbound.signatures.settings import ModelChoice
from specbound.signatures.written import Attempt, Track

_REWRITES = {"QUALITY": 2, "FAST": 1}
_BY_CODE = "fix by code"


class Fill(Protocol):
    def __call__(self, parts: Parts, last: Draft, faults: Sequence[Fault], number: int) -> None:
        """Write the parts that are missing or at fault. `number` is 0 for the first draft."""


@dataclass
class Ladder:
    """One climb. `finish` may add sections from the record to each draft before it is judged."""

    brief: Brief
    outline: Outline
    fill: Fill
    guard: Callable[[Draft, Report], Report]
    track: Track = "QUALITY"
    fallback: ModelChoice | None = None
    finish: Callable[[Draft, Sequence[Attempt]], Draft] = lambda draft, attempts: draft
    stopped_reason: str | None = None
    _models: dict[str, str] = field(default_factory=dict)
    _settled: Settled[Draft] = field(default_factory=Settled)

    def climb(self) -> Settled[Draft]:
        self._settled = settle(self._steps(), self._judge)
        self.stopped_reason = self.stopped_reason or self._settled.stopped_reason
        return self._settled

    def attempts(self) -> list[Attempt]:
        """RETRY stands for every failure; the writer turns the last one into FAIL."""
        return [
            Attempt(
                step=trial.step,
                model=self._models.get(trial.step, "code"),
                verdict="PASS" if trial.passed else "RETRY",
                actions=actions(trial.report),
                report=trial.report,
                text=trial.value.text if trial.value else "",
            )
            for trial in self._settled.trials
        ]

    def _steps(self) -> Iterator[Step[Draft]]:
        rewrites = [(f"rewrite {number}", None) for number in range(1, _REWRITES[self.track] + 1)]
        last = [("fallback", self.fallback)] if self.fallback else []
        for number, (name, model) in enumerate([("draft", None), *rewrites, *last]):
            yield name, partial(self._write, name, number, model)
            if self.stopped_reason:
                return
            yield _BY_CODE, self._fix

    def _write(self, name: str, number: int, model: ModelChoice | None, settled: Settled[Draft]) -> Draft | None:
        self._settled = settled
        best = settled.best
        last = best.value if best and best.value else Draft()
        faults = faults_of(last, self.outline, best.report.errors) if best else []
        parts = dict(last.parts)
        with using(model) as job, stage(name.partition(" ")[0]):
            self._models[name], calls_before = job.model_name, job.usage.calls
            try:
                self.fill(parts, last, faults, number)
            except BudgetSpent as spent:
                self.stopped_reason = str(spent)
            except BadReply:
                if not parts.keys() - last.parts.keys():
                    raise
            except SpecboundError as error:
                if not model:
                    raise
                self.stopped_reason = f"the fallback model failed: {error}"
        return self._drafted(parts) if parts and (job.usage.calls > calls_before or not number) else None

    def _fix(self, settled: Settled[Draft]) -> Draft | None:
        latest = settled.trials[-1] if settled.trials else None
        if latest is None or latest.value is None or latest.step == _BY_CODE:
            return None
        parts = fixed_by_code(self.brief, latest.value, latest.report.errors)
        return self._drafted(parts) if parts != latest.value.parts else None

    def _drafted(self, parts: Parts) -> Draft:
        return self.finish(compose(self.brief, self.outline, parts), self.attempts())

    def _judge(self, draft: Draft) -> Report:
        report = gate_report(self.brief, draft)
        try:
            return report if self.stopped_reason else self.guard(draft, report)
        except BudgetSpent as spent:
            self.stopped_reason = str(spent)
            return report


def drafts_whole() -> bool:
    return current_job().profile.sections_per_call > 1
