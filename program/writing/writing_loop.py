"""From a first draft to the best one: draft, fix by code, edit what fails, ask the fallback model, leave out."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from specbound.metrics.repair import RepairTrial, Settled, Step, settle
from specbound.program.context import model_name, stage, using
from specbound.program.reviewer import is_strong
from specbound.program.writing.calls import WriterCalls
from specbound.program.writing.code_fixes import fixed_by_code
from specbound.program.writing.draft import Draft, Line
from specbound.program.writing.draft_check import actions, faults_in, minor_faults
from specbound.program.writing.earlier_design import EarlierDesign
from specbound.program.writing.editing import edited
from specbound.program.writing.generated_sections import first_draft_frame, with_records
from specbound.program.writing.outline import Heading
from specbound.program.writing.plan import planned_tasks, without_source_names
from specbound.program.writing.sketch import checked_sketch
from specbound.signatures.errors import BadReply, BudgetSpent, ModelUnavailable
from specbound.signatures.report import Finding, Report
from specbound.signatures.sections import TextEdit
from specbound.signatures.settings import ModelChoice
from specbound.signatures.written import Attempt, Decision, Track

_REWRITES = {"QUALITY": 2, "FAST": 1}
_FALLBACK = "fallback"
# A small model fills an optional section from a source that has nothing for it, and these warnings show it.
_UNFOUNDED = ("unsupported-claim", "contradicted-claim", "off-topic")


@dataclass
class Version:
    """A draft with the `edits` that made it. `unmade` names those that a change called for, and code could not make."""

    draft: Draft
    edits: list[TextEdit] = field(default_factory=list)
    unmade: list[Finding] = field(default_factory=list)


class WritingLoop:
    """Makes the attempts at one document. An update starts from an `earlier` design.

    With a `role`, calls are booked to it, and its outage ends only the attempts.
    """

    def __init__(
        self,
        calls: WriterCalls,
        check: Callable[[Draft, ModelChoice | None], Report],
        earlier: EarlierDesign | None = None,
        *,
        model: ModelChoice | None = None,
        role: str | None = None,
    ) -> None:
        self._calls, self._check, self.earlier, self._model, self._role = calls, check, earlier, model, role
        self._last_writer = model
        self._models: dict[str, str] = {}
        self._outage: str | None = None
        self._asked: set[Heading] = set()
        self._refusal = ""
        self.trials: list[RepairTrial[Version]] = []
        self.best: RepairTrial[Version] | None = None
        self.stopped_reason: str | None = None
        self._dropped: set[str] = set()

    @property
    def draft(self) -> Draft | None:
        return self.best.value.draft if self.best and self.best.value else None

    @property
    def passed(self) -> bool:
        return bool(self.best and self.best.passed) and not self.stopped_reason

    @property
    def left_out(self) -> list[str]:
        """The optional sections that were written, and are not in the best draft for their faults."""
        return sorted(title for title in self._dropped if self.draft and not self.draft.find(title, 2))

    def make(self, track: Track, fallback: ModelChoice | None) -> None:
        settled = settle(self._steps(track, fallback), self._checked)
        self.trials, self.best = settled.trials, settled.best
        self.stopped_reason = self.stopped_reason or (None if settled.passed else self._outage)
        if not (self.passed and self.best):
            return
        if not (self.best.report.reviewed or self.earlier):
            doubts = [one for one in self.best.report.findings if one.code in _UNFOUNDED]
            self._improve(self.best, "leave out", lambda _: self._without_sections(settled, doubts))
        elif track == "QUALITY" and self._models.keys() == {"draft"} and self._minor_faults(self.best):
            self._improve(self.best, "rewrite 1", lambda _: self._write("rewrite 1", 1, self._model, settled))

    def _minor_faults(self, trial: RepairTrial[Version]) -> list[Finding]:
        """The reviewer's warnings that are worth an edit. An update leaves alone the lines that it did not write."""
        faults = minor_faults(trial.report)
        if not (self.earlier and trial.value):
            return faults
        old = {None, *self.earlier.draft.lines}
        return [one for one in faults if trial.value.draft.at(one) not in old]

    def _improve(self, passed: RepairTrial[Version], name: str, step: Callable[[object], Version | None]) -> None:
        """One more step, for warnings. The draft that passed stands, unless this gives a better one."""
        trials = list[RepairTrial[Version]]()
        with suppress(ModelUnavailable):
            trials = settle([(name, step)], self._checked).trials
        self.stopped_reason = None
        if trials and trials[0].passed and len(trials[0].report.findings) < len(passed.report.findings):
            self.trials, self.best = [*self.trials, *trials], trials[0]

    def record(self) -> list[Attempt]:
        return [
            Attempt(
                step=trial.step,
                model=self._models.get(trial.step, "code"),
                verdict="PASS" if trial.passed else "RETRY",
                actions=actions(trial.report),
                report=trial.report,
                text=trial.value.draft.text if trial.value else "",
                edits=trial.value.edits if trial.value else [],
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

    def _checked(self, version: Version) -> Report:
        report = self._check(version.draft, self._last_writer)
        report.findings += version.unmade
        return report

    def _steps(self, track: Track, fallback: ModelChoice | None) -> Iterator[Step[Version]]:
        writers = dict.fromkeys(["draft", *(f"rewrite {n + 1}" for n in range(_REWRITES[track]))], self._model)
        for attempt, (name, model) in enumerate((writers | ({_FALLBACK: fallback} if fallback else {})).items()):
            if not self.stopped_reason and (not self._outage or name == _FALLBACK):
                yield name, partial(self._write, name, attempt, model)
                yield "fix by code", self._fix
        if not self.stopped_reason:
            yield "review again", _unreviewed
            yield "leave out", self._leave_out

    def _write(self, name: str, attempt: int, model: ModelChoice | None, settled: Settled[Version]) -> Version | None:
        """Edits what is at fault, and writes the sections that are missing. What was done before a failure is kept."""
        calls, best, earlier = self._calls, settled.best, self.earlier
        if best and best.value:
            last, errors = best.value.draft, [*best.report.errors, *self._minor_faults(best)]
        else:
            last, errors = earlier.draft if earlier else first_draft_frame(calls.assignment, calls.outline), []
        version, unusable = Version(last), list[BadReply]()
        booked_to = name if name == _FALLBACK else self._role or name.split()[0]
        with using(model), stage(booked_to):
            self._models[name] = model_name()
            try:
                try:
                    self._edit(version, errors, attempt, is_first=best is None)
                except BadReply as bad:
                    self._refusal = f"Your last reply could not be used: {bad.reason}."
                    unusable.append(bad)
                for batch in calls.batches(self._missing(version.draft, errors)):
                    try:
                        self._add(version, batch, attempt)
                    except BadReply as bad:
                        unusable.append(bad)
            except BudgetSpent as spent:
                self.stopped_reason = str(spent)
            except ModelUnavailable as error:
                if not self._role and name != _FALLBACK:
                    raise
                self._outage = f"The {booked_to} failed. {error}"
        if version.draft is not last:
            self._last_writer = model
        elif unusable:
            raise unusable[0]
        elif self.stopped_reason or self._outage or (best and best.value and not best.value.unmade):
            return None
        return self._finished(version)

    def _edit(self, version: Version, errors: list[Finding], attempt: int, *, is_first: bool) -> None:
        """Asks for edits and applies them. The first of an update takes in the changes, and any other fixes faults."""
        calls, earlier, draft = self._calls, self.earlier, version.draft
        # Code repairs and updates a sketch better than the model that wrote it.
        if calls.assignment.is_sketch and (is_first or not is_strong(None)):
            return
        changes = earlier.changes if earlier and is_first else []

        def is_open(line: Line) -> bool:
            return line.by == "model" or (line.by == "person" and bool(changes or (earlier and line in earlier.stale)))

        faults, about = faults_in(draft, errors, is_open, self._refusal)
        if not (changes or any(fault.code != "bad-reply" for fault in faults)):
            return
        if earlier and (changes or any(fault.code == "edit-not-made" for fault in faults)):
            about += earlier.concerned
        self._refusal = ""
        edits = calls.edits(earlier.in_question if earlier and changes else draft, faults, changes, about, attempt)
        version.draft, refused = edited(draft, edits, calls.outline, is_open)
        version.edits = [edit for edit in edits if not any(edit is other for other, _ in refused)]
        told = [f'The edit of "{edit.old}" to "{edit.new}" was not made. {why}' for edit, why in refused]
        if refused and not version.edits:
            raise BadReply(" ".join(told).rstrip("."))
        if changes:
            version.unmade = [Finding(code="edit-not-made", message=one, hint="Give it again.") for one in told]
        else:
            self._refusal = " ".join(told)

    def _missing(self, draft: Draft, errors: list[Finding]) -> list[Heading]:
        """Those that no reply has dealt with, and the required ones that are not there, unless by a person's choice."""
        lacking = {finding.section for finding in errors if finding.code == "missing-section"}
        lacking -= self.earlier.deleted if self.earlier else set()
        wanted = (
            one
            for one in self._calls.outline.to_write
            if one.title in lacking or not (self.earlier or one in self._asked)
        )
        return [one for one in wanted if not (one.title and draft.find(one.title, one.level))]

    def _add(self, version: Version, batch: list[Heading], attempt: int) -> None:
        calls = self._calls
        sections = planned_tasks if calls.assignment.is_plan else WriterCalls.sections
        for heading, text in sections(calls, batch, version.draft, attempt):
            draft, lines = version.draft, version.draft.made(text)
            version.draft = calls.outline.placed(draft, heading.title, lines) if heading.title else Draft(tuple(lines))
            self._asked.add(heading)
        self._asked.update(batch)

    def _fix(self, settled: Settled[Version]) -> Version | None:
        latest = settled.trials[-1] if settled.trials else None
        if latest is None or latest.value is None or latest.step not in self._models or self._calls.outline.is_json:
            return None
        draft = fixed_by_code(self._calls.assignment, latest.value.draft, latest.report)
        return None if draft is latest.value.draft else self._finished(Version(draft, unmade=latest.value.unmade))

    def _leave_out(self, settled: Settled[Version]) -> Version | None:
        """Only where optional sections are all that still fails."""
        errors = settled.best.report.errors if settled.best else []
        return self._without_sections(settled, errors, all_or_none=True)

    def _without_sections(
        self, settled: Settled[Version], findings: list[Finding], *, all_or_none: bool = False
    ) -> Version | None:
        """Without the optional sections that these are in. In a design, the other sections rely on them."""
        if self._calls.assignment.is_design or not (settled.best and settled.best.value):
            return None
        draft = settled.best.value.draft
        places = {draft.title_at(one.start) if draft.at(one) else None for one in findings}
        titles = [one.title for one in self._calls.outline.headings if one.optional and one.title in places]
        if not titles or (all_or_none and len(titles) < len(places)):
            return None
        self._dropped.update(titles)
        for title in titles:
            draft = draft.without(section) if (section := draft.find(title, 2)) else draft
        return self._finished(Version(draft))

    def _finished(self, version: Version) -> Version:
        if self._calls.assignment.is_sketch:
            stale = self.earlier.stale if self.earlier else set()
            version.draft = checked_sketch(version.draft, self._calls.assignment, stale)
        if self._calls.assignment.is_plan:
            version.draft = without_source_names(version.draft, self._calls.assignment)
        version.draft = with_records(version.draft, self._calls.assignment, self._calls.outline)
        return version


def _unreviewed(settled: Settled[Version]) -> Version | None:
    """A draft with no fault of its own, whose review could not be used."""
    best = settled.best
    return best.value if best and {finding.code for finding in best.report.errors} == {"not-checked"} else None
