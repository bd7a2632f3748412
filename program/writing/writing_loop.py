"""From a first draft to the best one: draft, fix by code, edit what fails, ask the fallback model, leave out."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from specbound.metrics.repair import RepairHistory, RepairTrial, Step, repair_loop
from specbound.program.context import model_decides, model_name, settings, stage, using
from specbound.program.writing.calls import WriterCalls
from specbound.program.writing.code_fixes import fixed_by_code
from specbound.program.writing.draft import Draft, Line
from specbound.program.writing.draft_check import DraftCheck, minor_faults
from specbound.program.writing.editing import edited
from specbound.program.writing.generated_sections import first_draft_frame, with_records
from specbound.program.writing.outline import Heading
from specbound.program.writing.sketch import checked_sketch
from specbound.program.writing.task_plan import drafted_tasks, without_source_names
from specbound.signatures.errors import BadReply, BudgetSpent, CutOff, ModelUnavailable
from specbound.signatures.report import Finding, Report
from specbound.signatures.sections import TextEdit
from specbound.signatures.settings import ModelChoice
from specbound.signatures.written import Track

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
    """Makes the `trials` at one document. `draft` is the best of them, with its `report`.

    `models` names the model of each step, and `dropped` the optional sections that a step left out. With a `role`,
    that role's model writes, and its outage ends only the trials.
    """

    def __init__(
        self, calls: WriterCalls, check: DraftCheck, role: str = "", stopped_reason: str | None = None
    ) -> None:
        self.calls, self.assignment, self._check, self.role = calls, calls.assignment, check, role
        self._model = self._last_writer = settings().roles.get(role)
        self._outage: str | None = None
        self._asked: set[Heading] = set()
        self._refusal = ""
        self.trials: list[RepairTrial[Version]] = []
        self.draft: Draft | None = None
        self.report = Report()
        self.models: dict[str, str] = {}
        self.dropped: set[str] = set()
        self.stopped_reason = stopped_reason

    @property
    def passed(self) -> bool:
        return bool(self.draft) and self.report.passed and not self.stopped_reason

    def run(self, track: Track, fallback: ModelChoice | None) -> None:
        history = repair_loop(self._steps(track, fallback), self._checked)
        self.trials = history.trials
        self.stopped_reason = self.stopped_reason or (None if history.passed else self._outage)
        if not (history.best and history.best.value):
            return
        self.draft, self.report = history.best.value.draft, history.best.report
        if not self.passed:
            return
        if not (self.report.reviewed or self.assignment.revision):
            doubts = [one for one in self.report.findings if one.code in _UNFOUNDED]
            self._improve("leave out", partial(self._leave_out, history, doubts))
        elif track == "QUALITY" and self.models.keys() == {"draft"} and self._minor_faults(self.draft, self.report):
            self._improve("rewrite 1", partial(self._write, "rewrite 1", 1, self._model, history))

    def _steps(self, track: Track, fallback: ModelChoice | None) -> Iterator[Step[Version]]:
        writers = dict.fromkeys(["draft", *(f"rewrite {n + 1}" for n in range(_REWRITES[track]))], self._model)
        for attempt, (name, model) in enumerate((writers | ({_FALLBACK: fallback} if fallback else {})).items()):
            if not self.stopped_reason and (not self._outage or name == _FALLBACK):
                yield name, partial(self._write, name, attempt, model)
                yield "fix by code", self._fix
        if not self.stopped_reason:
            yield "review again", _unreviewed
            yield "leave out", self._leave_out

    def _improve(self, name: str, step: Callable[[], Version | None]) -> None:
        """Take one more step, for warnings. The draft that passed stands, unless this gives a better one."""
        with suppress(ModelUnavailable):
            trial = repair_loop([(name, lambda _: step())], self._checked).best
            if trial and trial.value and trial.passed and len(trial.report.findings) < len(self.report.findings):
                self.trials.append(trial)
                self.draft, self.report = trial.value.draft, trial.report
        self.stopped_reason = None

    def _checked(self, version: Version) -> Report:
        report = self._check(version.draft, self._last_writer)
        report.findings += version.unmade
        return report

    def _minor_faults(self, draft: Draft, report: Report) -> list[Finding]:
        """The reviewer's warnings that are worth an edit. An update leaves alone the lines that it did not write."""
        revision = self.assignment.revision
        old = {None, *revision.draft.lines} if revision else set()
        return [one for one in minor_faults(report) if draft.at(one) not in old]

    def _write(
        self, name: str, attempt: int, model: ModelChoice | None, history: RepairHistory[Version]
    ) -> Version | None:
        """Edit what is at fault, and write the sections that are missing. What was done before a failure is kept."""
        best, revision = history.best, self.assignment.revision
        if best and best.value:
            last, errors = best.value.draft, [*best.report.errors, *self._minor_faults(best.value.draft, best.report)]
        else:
            last, errors = revision.draft if revision else first_draft_frame(self.assignment), []
        version, unusable = Version(last), list[BadReply]()
        booked_to = name if name == _FALLBACK else self.role or name.split()[0]
        with using(model), stage(booked_to):
            self.models[name] = model_name()
            try:
                try:
                    self._edit(version, errors, attempt, is_first=best is None)
                except BadReply as bad:
                    self._refusal = f"Your last reply could not be used: {bad.reason}."
                    unusable.append(bad)
                for batch in self.calls.batches(self._missing(version.draft, errors)):
                    try:
                        self._add(version, batch, attempt)
                    except BadReply as bad:
                        unusable.append(bad)
            except BudgetSpent as spent:
                self.stopped_reason = str(spent)
            except ModelUnavailable as error:
                if not self.role and name != _FALLBACK:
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
        """Ask for edits and apply them. The first of an update takes in the changes, and any other fixes faults."""
        revision, draft = self.assignment.revision, version.draft
        # Code repairs and updates a sketch better than the model that wrote it.
        if self.assignment.is_sketch and (is_first or not model_decides()):
            return
        changes = revision.changes if revision and is_first else []

        def is_open(line: Line) -> bool:
            if line.by == "person":
                return bool(changes or (revision and line in revision.stale))
            return line.by == "model"

        errors = [one for one in errors if one.code not in ("not-checked", "missing-section")]
        errors = [one for one in errors if (line := draft.at(one)) is None or is_open(line)]
        if not (changes or errors):
            return
        refusal, self._refusal = self._refusal, ""
        edits = self.calls.edits(draft, errors, changes, refusal, attempt)
        version.draft, refused = edited(draft, edits, self.assignment.outline, is_open)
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
        revision, headings = self.assignment.revision, self.assignment.outline.to_write
        lacking = {finding.section for finding in errors if finding.code == "missing-section"}
        lacking -= revision.deleted if revision else set()
        wanted = (one for one in headings if one.title in lacking or not (revision or one in self._asked))
        return [one for one in wanted if not (one.title and draft.find(one.title, one.level))]

    def _add(self, version: Version, batch: list[Heading], attempt: int) -> None:
        """Have these sections written. After a reply that is cut off, they are asked for in halves."""
        draft, outline = version.draft, self.assignment.outline
        try:
            if self.assignment.is_plan:
                texts = drafted_tasks(self.calls, batch, attempt)
            else:
                texts = self.calls.sections(batch, draft, attempt)
        except CutOff:
            if len(batch) == 1:
                raise
            self._add(version, batch[: len(batch) // 2], attempt)
            self._add(version, batch[len(batch) // 2 :], attempt)
            return
        bodies = {title: draft.made(text) for title, text in texts.items()}
        version.draft = Draft(tuple(bodies[""])) if outline.is_json and bodies else outline.placed(draft, bodies)
        self._asked.update(batch)

    def _fix(self, history: RepairHistory[Version]) -> Version | None:
        latest = history.trials[-1] if history.trials else None
        if latest is None or latest.value is None or latest.step not in self.models or self.assignment.outline.is_json:
            return None
        draft = fixed_by_code(self.assignment, latest.value.draft, latest.report)
        return None if draft is latest.value.draft else self._finished(Version(draft, unmade=latest.value.unmade))

    def _leave_out(self, history: RepairHistory[Version], doubts: list[Finding] | None = None) -> Version | None:
        """Drop the optional sections that hold the `doubts`, or else the errors if they are all in such sections.

        In a design, the other sections rely on them.
        """
        if self.assignment.is_design or not (history.best and history.best.value):
            return None
        draft, errors = history.best.value.draft, history.best.report.errors
        places = {draft.title_at(one.start) if draft.at(one) else None for one in doubts or errors}
        titles = [one.title for one in self.assignment.outline.headings if one.optional and one.title in places]
        if not titles or (errors and len(titles) < len(places)):
            return None
        self.dropped.update(titles)
        for title in titles:
            draft = draft.without(section) if (section := draft.find(title, 2)) else draft
        return self._finished(Version(draft))

    def _finished(self, version: Version) -> Version:
        if self.assignment.is_sketch:
            version.draft = checked_sketch(version.draft, self.assignment)
        if self.assignment.is_plan:
            version.draft = without_source_names(version.draft, self.assignment)
        version.draft = with_records(version.draft, self.assignment)
        return version


def _unreviewed(history: RepairHistory[Version]) -> Version | None:
    """A draft with no fault of its own, whose review could not be used."""
    best = history.best
    return best.value if best and {finding.code for finding in best.report.errors} == {"not-checked"} else None
