"""From a first draft to the best one: draft, fix by code, rewrite what fails, then ask the fallback model."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from specbound.metrics.repair import Settled, Step, settle
from specbound.program.context import stage, using
from specbound.program.runtime.job import current_job
from specbound.program.writing.brief import Brief
from specbound.program.writing.composing import compose
from specbound.program.writing.draft import Draft, Fault, Parts
from specbound.program.writing.fixes import fixed_by_code
from specbound.program.writing.guardian import actions, faults_of, gate_report
from specbound.program.writing.outline import Outline
from specbound.signatures.errors import BadReply, BudgetSpent, ModelUnavailable
from specbound.signatures.report import Report
from specbound.signatures.settings import ModelChoice
from specbound.signatures.written import Attempt, Decision, Track

_REWRITES = {"QUALITY": 2, "FAST": 1}
_BY_CODE = "fix by code"
_FALLBACK = "fallback"


@dataclass
class Ladder:
    """`fill(parts, last, faults, number)` writes the parts that are missing or at fault; a first draft is number 0.

    With a `role`, calls are booked to it, and an outage of its model ends the climb in place of the whole job.
    """

    brief: Brief
    outline: Outline
    fill: Callable[[Parts, Draft, Sequence[Fault], int], None]
    guard: Callable[[Draft, Report], Report]
    track: Track = "QUALITY"
    model: ModelChoice | None = None
    fallback: ModelChoice | None = None
    role: str | None = None
    stopped_reason: str | None = None
    settled: Settled[Draft] = field(default_factory=Settled)
    _models: dict[str, str] = field(default_factory=dict)
    _outage: str | None = None

    def climb(self) -> None:
        self.settled = settle(self._steps(), self._judge)
        if not self.settled.passed:
            self.stopped_reason = self.stopped_reason or self._outage

    @property
    def best_draft(self) -> Draft | None:
        return self.settled.best.value if self.settled.best else None

    def attempts(self) -> list[Attempt]:
        return [
            Attempt(
                step=trial.step,
                model=self._models.get(trial.step, "code"),
                verdict="PASS" if trial.passed else "RETRY",
                actions=actions(trial.report),
                report=trial.report,
                text=trial.value.text if trial.value else "",
            )
            for trial in self.settled.trials
        ]

    def decisions(self) -> list[Decision]:
        return [
            Decision(
                stage=f"{self.role} {one.step}" if self.role else one.step,
                by=one.model,
                outcome="passed" if one.verdict == "PASS" else "failed",
                reason=", ".join(dict.fromkeys(finding.code for finding in one.report.errors)),
            )
            for one in self.attempts()
        ]

    def _steps(self) -> Iterator[Step[Draft]]:
        rewrites = [f"rewrite {number}" for number in range(1, _REWRITES[self.track] + 1)]
        for number, name in enumerate(["draft", *rewrites, *[_FALLBACK] * bool(self.fallback)]):
            if not self.stopped_reason and (not self._outage or name == _FALLBACK):
                yield name, partial(self._write, name, number)
                yield _BY_CODE, self._fix

    def _write(self, name: str, number: int, settled: Settled[Draft]) -> Draft | None:
        best = settled.best
        last = best.value if best and best.value else Draft()
        faults = faults_of(last, self.outline, best.report.errors) if best else []
        parts = dict(last.parts)
        model, booked_to = (self.fallback, name) if name == _FALLBACK else (self.model, self.role or name.split()[0])
        with using(model), stage(booked_to):
            job = current_job()
            self._models[name], calls_before = job.model_name, job.usage.calls
            try:
                self.fill(parts, last, faults, number)
            except BudgetSpent as spent:
                self.stopped_reason = str(spent)
            except BadReply:
                if not parts.keys() - last.parts.keys():
                    raise
            except ModelUnavailable as error:
                if not self.role and name != _FALLBACK:
                    raise
                self._outage = f"The {booked_to} failed. {error}"
        tried = job.usage.calls > calls_before and not (self.stopped_reason or self._outage)
        return compose(self.brief, self.outline, parts) if parts and (tried or parts != last.parts) else None

    def _fix(self, settled: Settled[Draft]) -> Draft | None:
        latest = settled.trials[-1] if settled.trials else None
        if latest is None or latest.value is None or latest.step == _BY_CODE:
            return None
        parts = fixed_by_code(self.brief, latest.value, latest.report.errors)
        return compose(self.brief, self.outline, parts) if parts != latest.value.parts else None

    def _judge(self, draft: Draft) -> Report:
        report = gate_report(self.brief, draft)
        try:
            return report if self.stopped_reason else self.guard(draft, report)
        except BudgetSpent as spent:
            self.stopped_reason = str(spent)
            return report
