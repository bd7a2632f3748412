"""Brings an output folder into step with its hand edits and a new request, and plans its tasks."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from specbound.api.inputs import request_from
from specbound.api.saved_design import failed_draft, last_contract, last_design, record_edit, same_lines
from specbound.api.spec_folder import SpecFolder
from specbound.files.answers import waiting_answers
from specbound.files.edited_text import EditedText
from specbound.files.folder import (
    ANSWERS,
    CONTRACT,
    DESIGN,
    DRAFT,
    REPORT,
    REQUIREMENTS_MD,
    RESULT,
    TASKS,
)
from specbound.files.hand_edits import has_waiting_edits, with_hand_edits
from specbound.files.results import read_result, refuse_without_result
from specbound.metrics.text.masking import mask
from specbound.program.context import model_name, usage
from specbound.program.pipeline import Pipeline
from specbound.program.requirements.request import extracts
from specbound.program.requirements.reruns import with_models_work_kept
from specbound.program.spec.diff import compare
from specbound.program.spec.trace import trace
from specbound.program.writing.revision import Revision
from specbound.program.writing.task_plan import plan_tasks
from specbound.report.page import with_trace
from specbound.signatures.changes import Diff, EditClash, Side, Updated
from specbound.signatures.contract import Contract
from specbound.signatures.errors import SpecboundError
from specbound.signatures.outcome import is_done, outcome, parts
from specbound.signatures.requirements import Finalized
from specbound.signatures.source import as_source
from specbound.signatures.tasks import Spec
from specbound.signatures.usage import Usage
from specbound.signatures.written import Run, Written

Result = Run | Finalized


class Update:
    """One update of a folder that is held."""

    def __init__(self, folder: SpecFolder, text: str | Path | None, answers: Mapping[str, str] | None) -> None:
        self._folder, self._saved = folder, _saved_in(folder)
        self._plan: Written | None = None
        self._changes: Diff | None = None
        self._finalized = self._saved.finalized if isinstance(self._saved, Run) else self._saved
        self.designs = isinstance(self._saved, Run)
        self._design = (failed_draft(folder.path) or last_design(folder.path)) if self.designs else None
        self._terms = last_contract(folder.path) if self.designs else None
        typed = self._design.text if self._design else ""
        self._edited_design = EditedText(typed, mask([typed, *(one.typed for one in folder.edited.values())])[0])
        previous = with_hand_edits(self._finalized, folder.path / REQUIREMENTS_MD)
        self._is_edited = has_waiting_edits(self._finalized, previous)
        request = self._finalized.request if text is None else request_from(text)
        if isinstance(request, Finalized) or not self._finalized.source:
            raise SpecboundError("An update needs the author's own words, not saved requirements. Run their request.")
        given = waiting_answers(folder.path / ANSWERS, self._finalized) | dict(answers or {})
        self._request, self._previous, self._answers = mask((request, previous, given))
        self.text = as_source(self._request).text

    def apply(self, do: Callable[[Callable[[Pipeline], Any]], Result], assume: bool, prefer: Side | None) -> Updated:
        """Make the update and save it.

        `do` runs the work that it is given as one job. A failure never takes the place of a finished result.
        """
        awaits_answers = outcome(self._saved) == "needs_clarification" and not assume
        if self._is_in_step() and (is_done(self._saved) or awaits_answers):
            return Updated(result=self._saved)
        try:
            result = do(lambda pipeline: self._work(pipeline, assume or self._was_assumed(), prefer))
        except EditClash as error:
            return Updated(applied=False, clashes=error.clashes, result=self._saved)
        changes, written = self._changes or self._folder.changes_in(result), parts(result)[1]
        applied = not (is_done(self._saved) and outcome(result) in ("FAIL", "needs_human_review"))
        files = {DRAFT: written.draft} if written and written.draft else {}
        if applied:
            files = self._folder.files_of(result, changes, self._plan.document if self._plan else None)
        if self._design and DESIGN in files and written and written.document:
            # The document has its last line end as the person left it.
            files[DESIGN] = self._edited_design.restored(written.document)
        (self._folder.save if applied else self._folder.add)(files)
        differing = [name for name in files if name in self._folder.written]
        return Updated(applied=applied, changes=changes or Diff(), files=differing, result=result, plan=self._plan)

    def _is_in_step(self) -> bool:
        saved, design = self._finalized, self._design
        if design is None and outcome(self._saved) == "PASS":
            return False
        return (
            same_lines(self.text, saved.request)
            and not self._is_edited
            and self._answers.items() <= {one.id: one.answer for one in saved.answers}.items()
            and not (self._terms and self._terms.has_waiting_edits)
            and (design is None or same_lines(self._edited_design.masked, design.written.document or ""))
        )

    def _was_assumed(self) -> bool:
        asked = self._finalized.requirements.clarifications if self._finalized.requirements else []
        return is_done(self._finalized) and any(question.severity == "blocking" for question in asked)

    def _work(self, pipeline: Pipeline, assume: bool, prefer: Side | None) -> Result:
        previous = with_models_work_kept(self._previous, model_name()) if extracts() else self._previous
        given = {"previous": previous, "answers": self._answers, "assume": assume, "prefer": prefer}
        finalized: Finalized = pipeline.finalizer(text=self._request, **given).finalized
        finalized.findings += self._folder.edited[REQUIREMENTS_MD].findings(REQUIREMENTS_MD)
        if not self.designs:
            finalized.findings += self._folder.edited[TASKS].findings(TASKS)
            return finalized
        design, terms = self._design, self._terms.contract if self._terms else None
        revision = design and Revision(self._edited_design.masked, design.written, design.finalized, finalized)
        run: Run = pipeline(text=finalized, contract=terms, revision=revision).run
        if run.written is None:
            return run
        run.written.report.findings += [
            *self._edited_design.findings(DESIGN),
            *self._folder.edited[TASKS].findings(TASKS),
        ]
        for name, saved_file in ((DESIGN, design), (CONTRACT, self._terms)):
            if saved_file and saved_file.is_edited:
                record_edit(run.written, name)
        self._changes = self._folder.changes_in(run)
        if run.written.document and (tasks := self._folder.marked_tasks(self._changes)):
            spec = Spec(finalized, run.written.document, tasks, is_ours=True)
            self._plan, run.usage = plan_tasks(pipeline.writer, spec, terms or Contract()), usage()
        return run


def plan_in(folder: SpecFolder, do: Callable[[str, Callable[[Pipeline], Written]], Written]) -> Written:
    """Add the missing tasks to a folder that is held. `do` runs the work that it is given as one job."""
    saved = _saved_in(folder)
    finalized = saved.finalized if isinstance(saved, Run) else saved
    if not is_done(saved):
        raise SpecboundError(f"{folder.path} is not finished ({outcome(saved)}). Finish it, and then plan.")
    if compare(finalized.items, with_hand_edits(finalized, folder.path / REQUIREMENTS_MD).items).groups():
        raise SpecboundError(f"{folder.path / REQUIREMENTS_MD} has been edited. Run update first, and then plan.")
    terms = last_contract(folder.path) if (folder.path / CONTRACT).exists() else None
    design, tasks = folder.edited[DESIGN], folder.edited[TASKS]
    spec = Spec(mask(finalized), design.masked, tasks.masked, is_ours=True)
    contract = terms.contract if terms else Contract()
    written = do(spec.finalized.source, lambda pipeline: plan_tasks(pipeline.writer, spec, contract))
    written.report.findings += [*design.findings(DESIGN), *tasks.findings(TASKS)]
    if written.attempts and written.document:
        page, traced = folder.text_of(REPORT), trace(spec._replace(tasks=written.document))
        folder.add({TASKS: tasks.restored(written.document)} | ({REPORT: with_trace(page, traced)} if page else {}))
    elif written.attempts and written.draft:
        folder.add({DRAFT: written.draft})
    return written


def _saved_in(folder: SpecFolder) -> Result:
    if not (folder.path / RESULT).is_file():
        refuse_without_result(folder.path)
        raise SpecboundError(f"{folder.path} holds no {RESULT}. Name a folder that run or finalize wrote.")
    return read_result(folder.path / RESULT).model_copy(update={"usage": Usage()})
