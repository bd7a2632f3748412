"""Brings an output folder into step with its hand edits and a new request, and plans its tasks."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from specbound.api.inputs import request_from
from specbound.api.spec_folder import SpecFolder
from specbound.files.edited_text import EditedText, same_lines
from specbound.files.folder import CONTRACT, DESIGN, DRAFT, REPORT, REQUIREMENTS_MD, TASKS
from specbound.files.results import document_name
from specbound.files.saved_folder import edit_of
from specbound.metrics.text.masking import mask
from specbound.program.context import model_decides, model_name, usage
from specbound.program.pipeline import Pipeline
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


class Update:
    """One update of a folder that is held."""

    def __init__(self, folder: SpecFolder, text: str | Path | None, answers: Mapping[str, str] | None) -> None:
        self._folder, self._saved = folder, folder.saved.own
        self._plan: Written | None = None
        self._changes: Diff | None = None
        self.designs = isinstance(self._saved.result, Run)
        self._with_design = folder.saved.last_design(or_draft=True) if self.designs else None
        self._with_contract = folder.saved.last_contract() if self.designs else None
        self._contract = self._with_contract.contract if self._with_contract else Contract()
        written = self._with_design.written if self._with_design else None
        if written and (written.contract.response_format == "json") != (self._contract.response_format == "json"):
            self._with_design = None  # No edit turns Markdown into JSON, or back.
        typed = (self._with_design and self._with_design.design) or ""
        self._design = EditedText(typed, mask([typed, *(one.typed for one in folder.edited.values())])[0])
        request = self._saved.finalized.request if text is None else request_from(text)
        if isinstance(request, Finalized) or not self._saved.finalized.source:
            raise SpecboundError("An update needs the author's own words, not saved requirements. Run their request.")
        given = self._saved.waiting_answers | dict(answers or {})
        self._request, self._previous, self._answers = mask((request, self._saved.edited, given))
        self.text = as_source(self._request).text

    def apply(self, do: Callable[[Callable[[Pipeline], Any]], Any], assume: bool, prefer: Side | None) -> Updated:
        """Make the update and save it.

        `do` runs the work that it is given as one job. A failure never takes the place of a finished result.
        """
        saved = self._saved.result.model_copy(update={"usage": Usage()})
        awaits_answers = outcome(saved) == "needs_clarification" and not assume
        if self._is_in_step() and (is_done(saved) or awaits_answers):
            return Updated(result=saved)
        try:
            result = do(lambda pipeline: self._work(pipeline, assume or self._was_assumed(), prefer))
        except EditClash as error:
            return Updated(applied=False, clashes=error.clashes, result=saved)
        changes, (finalized, written) = self._changes or self._folder.changes_in(result), parts(result)
        # A text with no request is the wrong file. To take it in would retire every id.
        has_failed = outcome(result) in ("FAIL", "needs_human_review") or not (finalized and finalized.items)
        applied = not (is_done(saved) and has_failed)
        files = {DRAFT: written.draft} if written and written.draft else {}
        if applied:
            files = self._folder.files_of(result, changes, self._plan.document if self._plan else None)
        if self._with_design and applied and written and written.document:
            # The document has its last line end as the person left it.
            files[document_name(result)] = self._design.restored(written.document)
        (self._folder.save if applied else self._folder.add)(files)
        differing = [name for name in files if name in self._folder.written]
        return Updated(applied=applied, changes=changes or Diff(), files=differing, result=result, plan=self._plan)

    def _is_in_step(self) -> bool:
        saved, written = self._saved, self._with_design and self._with_design.written
        if not written and outcome(saved.result) == "PASS":
            return False
        return (
            same_lines(self.text, saved.finalized.request)
            and not saved.has_waiting_edits(REQUIREMENTS_MD)
            and self._answers.items() <= {one.id: one.answer for one in saved.finalized.answers}.items()
            and not (self._with_contract and self._with_contract.has_waiting_edits(CONTRACT))
            and (not written or same_lines(self._design.masked, written.document or ""))
        )

    def _was_assumed(self) -> bool:
        finalized = self._saved.finalized
        asked = finalized.requirements.clarifications if finalized.requirements else []
        return is_done(finalized) and any(question.severity == "blocking" for question in asked)

    def _work(self, pipeline: Pipeline, assume: bool, prefer: Side | None) -> Run | Finalized:
        previous = with_models_work_kept(self._previous, model_name()) if model_decides() else self._previous
        given = {"previous": previous, "answers": self._answers, "assume": assume, "prefer": prefer}
        finalized: Finalized = pipeline.finalizer(text=self._request, **given).finalized
        finalized.findings += self._folder.edited[REQUIREMENTS_MD].findings(REQUIREMENTS_MD)
        in_tasks = self._folder.edited[TASKS].findings(TASKS)
        if not self.designs:
            finalized.findings += in_tasks
            return finalized
        old, contract = self._with_design, self._contract
        revision = old and old.written and Revision(self._design.masked, old.written, old.finalized, finalized)
        run: Run = pipeline(text=finalized, contract=contract, revision=revision).run
        if run.written is None:
            return run
        run.written.report.findings += [*self._design.findings(old.design_file.name if old else DESIGN), *in_tasks]
        for name, saved in ((DESIGN, self._with_design), (CONTRACT, self._with_contract)):
            if saved and saved.is_edited(name):
                run.written.provenance.decisions.append(edit_of(name))
        self._changes = self._folder.changes_in(run)
        if run.written.document and (tasks := self._folder.marked_tasks(self._changes)):
            spec = Spec(finalized, run.written.document, tasks, is_ours=True)
            self._plan, run.usage = plan_tasks(pipeline.writer, spec, contract), usage()
        return run


def plan_in(folder: SpecFolder, do: Callable[[str, Callable[[Pipeline], Written]], Written]) -> Written:
    """Add the missing tasks to a folder that is held. `do` runs the work that it is given as one job."""
    saved = folder.saved.own
    if not is_done(saved.result):
        raise SpecboundError(f"{folder.path} is not finished ({outcome(saved.result)}). Finish it, and then plan.")
    if compare(saved.finalized.items, saved.edited.items).groups():
        raise SpecboundError(f"{folder.path / REQUIREMENTS_MD} has been edited. Run update first, and then plan.")
    contract = saved.contract if (folder.path / CONTRACT).exists() else Contract()
    design, tasks = folder.edited[DESIGN], folder.edited[TASKS]
    spec = Spec(mask(saved.finalized), design.masked, tasks.masked, is_ours=True)
    written = do(spec.finalized.source, lambda pipeline: plan_tasks(pipeline.writer, spec, contract))
    written.report.findings += [*design.findings(DESIGN), *tasks.findings(TASKS)]
    if written.attempts and written.document:
        page, traced = folder.text_of(REPORT), trace(spec._replace(tasks=written.document))
        folder.add({TASKS: tasks.restored(written.document)} | ({REPORT: with_trace(page, traced)} if page else {}))
    elif written.attempts and written.draft:
        folder.add({DRAFT: written.draft})
    return written
