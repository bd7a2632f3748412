"""From a first draft to the best one: draft, fix by code, rewrite what fails, ask the fallback model, leave out."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from specbound.metrics.repair import Settled, Step, Trial, settle
from specbound.program.context import model_name, side_by_side, stage, using
from specbound.program.writing.calls import DrafterCalls
from specbound.program.writing.draft import Body, Draft
from specbound.program.writing.fixes import fixed_by_code
from specbound.program.writing.layout import lay_out
from specbound.program.writing.outline import Part
from specbound.program.writing.plan import lay_out_plan
from specbound.program.writing.review import actions, faults_by_part
from specbound.program.writing.revision import lay_out_revision
from specbound.signatures.errors import BadReply, BudgetSpent, ModelUnavailable
from specbound.signatures.report import Report
from specbound.signatures.settings import ModelChoice
from specbound.signatures.written import Attempt, Decision, Track

_REWRITES = {"QUALITY": 2, "FAST": 1}
_FALLBACK = "fallback"


class Attempts:
    """The attempts at one document. With a `role`, calls are booked to it, and its outage ends only the attempts."""

    def __init__(
        self,
        calls: DrafterCalls,
        check: Callable[[Draft, ModelChoice | None], Report],
        *,
        model: ModelChoice | None = None,
        role: str | None = None,
    ) -> None:
        self._calls, self._check, self._model, self._role = calls, check, model, role
        self._last_writer = model
        self._models: dict[str, str] = {}
        self._outage: str | None = None
        self.trials: list[Trial[Draft]] = []
        self.best: Trial[Draft] | None = None
        self.stopped_reason: str | None = None

    @property
    def draft(self) -> Draft | None:
        return self.best.value if self.best else None

    @property
    def passed(self) -> bool:
        return bool(self.best and self.best.passed) and not self.stopped_reason

    def make(self, track: Track, fallback: ModelChoice | None) -> None:
        settled = settle(self._steps(track, fallback), lambda draft: self._check(draft, self._last_writer))
        self.trials, self.best = settled.trials, settled.best
        self.stopped_reason = self.stopped_reason or (None if settled.passed else self._outage)

    def record(self) -> list[Attempt]:
        return [
            Attempt(
                step=trial.step,
                model=self._models.get(trial.step, "code"),
                verdict="PASS" if trial.passed else "RETRY",
                actions=actions(trial.report),
                report=trial.report,
                text=trial.value.text if trial.value else "",
            )
            for trial in self.trials
        ]

    def decisions(self) -> list[Decision]:
        return [
            Decision(
                stage=f"{self._role} {one.step}" if self._role else one.step,
                by=one.model,
                outcome="passed" if one.verdict == "PASS" else "failed",
                reason=", ".join(dict.fromkeys(finding.code for finding in one.report.errors)),
            )
            for one in self.record()
        ]

    def _steps(self, track: Track, fallback: ModelChoice | None) -> Iterator[Step[Draft]]:
        writers = dict.fromkeys(["draft", *(f"rewrite {n + 1}" for n in range(_REWRITES[track]))], self._model)
        for attempt, (name, model) in enumerate((writers | ({_FALLBACK: fallback} if fallback else {})).items()):
            if not self.stopped_reason and (not self._outage or name == _FALLBACK):
                yield name, partial(self._write, name, attempt, model)
                yield "fix by code", self._fix
        if not self.stopped_reason:
            yield "review again", _unjudged
            yield "leave out", self._leave_out

    def _write(self, name: str, attempt: int, model: ModelChoice | None, settled: Settled[Draft]) -> Draft | None:
        """Writes the parts that are missing or at fault. What was written before a failure is kept."""
        best = settled.best
        last, findings = (best.value, best.report.errors) if best and best.value else (Draft(), [])
        outline, bodies, unusable = self._calls.outline, dict(last.bodies), list[BadReply]()
        faults = faults_by_part(self._calls.assignment, outline, last, findings)
        wanted = [part for part in outline.to_write if part in faults or not (part in bodies or part.stands)]

        def write(batch: list[list[Part]]) -> None:
            try:
                bodies.update(self._calls.ask(batch, dict(bodies), faults, attempt))
            except BadReply as bad:
                unusable.append(bad)

        booked_to = name if name == _FALLBACK else self._role or name.split()[0]
        with using(model), stage(booked_to):
            self._models[name] = model_name()
            try:
                # The first call names the components, which the rest build on.
                first, *rest = [*self._calls.batches(wanted)] or [[]]
                side_by_side(write, filter(None, [first]))
                # In an answer, each section takes the sources that those before it left.
                side_by_side(write, rest, workers=1 if self._calls.answers_from_evidence else None)
            except BudgetSpent as spent:
                self.stopped_reason = str(spent)
            except ModelUnavailable as error:
                if not self._role and name != _FALLBACK:
                    raise
                self._outage = f"The {booked_to} failed. {error}"
        is_new = any(body is not last.bodies.get(part) for part, body in bodies.items())
        self._last_writer = model if is_new else self._last_writer
        if unusable and not is_new:
            raise unusable[0]
        return self._laid_out(bodies) if is_new or not (wanted or best) else None

    def _fix(self, settled: Settled[Draft]) -> Draft | None:
        latest = settled.trials[-1] if settled.trials else None
        if latest is None or latest.value is None or latest.step not in self._models:
            return None
        bodies = fixed_by_code(self._calls.assignment, latest.value, latest.report)
        return self._laid_out(bodies) if bodies != latest.value.bodies else None

    def _leave_out(self, settled: Settled[Draft]) -> Draft | None:
        """Only where optional sections are all that still fails."""
        if not (settled.best and (draft := settled.best.value)):
            return None
        failing = [placed and placed.piece.part for placed in map(draft.at, settled.best.report.errors)]
        if not all(part and part.heading.optional for part in failing):
            return None
        return self._laid_out({part: body for part, body in draft.bodies.items() if part not in failing})

    def _laid_out(self, bodies: Mapping[Part, Body]) -> Draft:
        outline = self._calls.outline
        fresh = lay_out_plan if self._calls.assignment.is_plan else lay_out
        return (lay_out_revision if outline.revision else fresh)(self._calls.assignment, outline, bodies)


def _unjudged(settled: Settled[Draft]) -> Draft | None:
    """A draft with no fault of its own, whose review could not be used."""
    best = settled.best
    return best.value if best and {finding.code for finding in best.report.errors} == {"not-checked"} else None
