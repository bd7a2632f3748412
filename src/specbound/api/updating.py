"""Brings an output folder into step with its hand edits and a new request, and plans its tasks."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from specbound.api.inputs import request_from
from specbound.api.spec_folder import SpecFolder
from specbound.files.answers import typed_answers
from specbound.files.folder import (
    ANSWERS,
    CONTRACT,
    DESIGN,
    DRAFT,
    REPORT,
    REQUIREMENTS_MD,
    RESULT,
    TASKS,
    saved_results,
)
from specbound.files.inputs import read_contract
from specbound.files.requirements_md import with_hand_edits
from specbound.files.results import read_result
from specbound.files.text import read_text
from specbound.metrics.text.masking import mask
from specbound.program.context import usage
from specbound.program.pipeline import Pipeline
from specbound.program.spec.diff import compare
from specbound.program.spec.planning import planned
from specbound.program.spec.revising import revision_of
from specbound.program.spec.trace import trace
from specbound.program.writing.handover import design_inputs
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
_EDITABLE = (REQUIREMENTS_MD, DESIGN, TASKS, ANSWERS, CONTRACT)


class _Design(NamedTuple):
    """A design and its contract as their files have them now, and the results that they were saved with."""

    text: str
    contract: Contract
    finalized: Finalized
    written: Written


class Update:
    """One update of a folder that is held."""

    def __init__(self, folder: SpecFolder, text: str | Path | None, answers: Mapping[str, str] | None) -> None:
        self._folder, self._as_read = folder, [folder.text_of(name) for name in _EDITABLE]
        self._saved = _saved_in(folder)
        self._plan: Written | None = None
        self._finalized = self._saved.finalized if isinstance(self._saved, Run) else self._saved
        self.designs = isinstance(self._saved, Run)
        self._design = self._last_design() if self.designs else None
        typed = typed_answers(folder.path / ANSWERS) if folder.text_of(ANSWERS) else {}
        previous = with_hand_edits(self._finalized, folder.path / REQUIREMENTS_MD)
        request = self._finalized.request if text is None else request_from(text)
        if isinstance(request, Finalized) or not self._finalized.source:
            raise SpecboundError("An update needs the author's own words, not saved requirements. Run their request.")
        self._request, self._previous, self._answers = mask((request, previous, typed | dict(answers or {})))
        self.text = as_source(self._request).text

    def apply(self, do: Callable[[Callable[[Pipeline], Any]], Result], assume: bool, prefer: Side | None) -> Updated:
        """`do` runs the work that it is given as one job. A failure never takes the place of a finished result."""
        awaits_answers = outcome(self._saved) == "needs_clarification" and not assume
        if self._is_in_step() and (is_done(self._saved) or awaits_answers):
            return Updated(result=self._saved)
        try:
            result = do(lambda pipeline: self._work(pipeline, assume or self._was_assumed(), prefer))
        except EditClash as error:
            return Updated(applied=False, clashes=error.clashes, result=self._saved)
        _refuse_if_edited(self._folder, self._as_read)
        changes, written = self._folder.changes_in(result) or Diff(), parts(result)[1]
        applied = not (is_done(self._saved) and outcome(result) in ("FAIL", "needs_human_review"))
        files = {DRAFT: written.draft} if written and written.draft else {}
        if applied:
            files = self._folder.files_of(result, self._plan.document if self._plan else None)
        if self._design and DESIGN in files and written and written.document:
            files[DESIGN] = written.document  # With its last line end as the person left it.
        differing = [name for name, text in files.items() if text != self._folder.text_of(name)]
        (self._folder.save if applied else self._folder.add)(files)
        return Updated(applied=applied, changes=changes, files=differing, result=result, plan=self._plan)

    def _last_design(self) -> _Design | None:
        """It is under `earlier/` while a question is open."""
        for path in saved_results(self._folder.path):
            finalized, written = None, None
            with suppress(SpecboundError):  # Another command's result.
                finalized, written = parts(read_result(path))
            if finalized and written and written.document:
                design, terms = path.with_name(DESIGN), path.with_name(CONTRACT)
                contract = read_contract(terms) if terms.exists() else written.contract
                return _Design(read_text(design), contract, finalized, written) if design.exists() else None
        return None

    def _is_in_step(self) -> bool:
        saved, now, design = self._finalized, self._previous, self._design
        if design is None and outcome(self._saved) == "PASS":
            return False
        return (
            _lines(self.text) == _lines(saved.request)
            and {item.id: item for item in now.items} == {item.id: item for item in saved.items}
            and now.overview_edits == saved.overview_edits
            and self._answers.items() <= {one.id: one.answer for one in saved.answers}.items()
            and (design is None or design.contract == design.written.contract)
            and (design is None or _lines(design.text) == _lines(design.written.document or ""))
        )

    def _was_assumed(self) -> bool:
        asked = self._finalized.requirements.clarifications if self._finalized.requirements else []
        return is_done(self._finalized) and any(question.severity == "blocking" for question in asked)

    def _work(self, pipeline: Pipeline, assume: bool, prefer: Side | None) -> Result:
        given = {"previous": self._previous, "answers": self._answers, "assume": assume, "prefer": prefer}
        finalized: Finalized = pipeline.finalizer(text=self._request, **given).finalized
        if not self.designs:
            return finalized
        design, terms, revision = self._design, None, None
        if design:
            terms = mask(_callers_terms(design.contract, design.finalized))
            revision = revision_of(design.text, design.written, design.finalized, finalized)
        run: Run = pipeline(text=finalized, contract=terms, revision=revision).run
        if run.written and run.written.document and (tasks := self._folder.marked_tasks(run)):
            spec = Spec(finalized, run.written.document, tasks, is_ours=True)
            self._plan, run.usage = planned(pipeline.writer, spec, terms or Contract()), usage()
        return run


def plan_in(folder: SpecFolder, do: Callable[[str, Callable[[Pipeline], Written]], Written]) -> Written:
    """Add the missing tasks to a folder that is held. `do` runs the work that it is given as one job."""
    saved, as_read = _saved_in(folder), [folder.text_of(name) for name in _EDITABLE]
    finalized = saved.finalized if isinstance(saved, Run) else saved
    if not is_done(saved):
        raise SpecboundError(f"{folder.path} is not finished ({outcome(saved)}). Finish it, and then plan.")
    if compare(finalized.items, with_hand_edits(finalized, folder.path / REQUIREMENTS_MD).items).groups():
        raise SpecboundError(f"{folder.path / REQUIREMENTS_MD} has been edited. Run update first, and then plan.")
    terms = _callers_terms(read_contract(folder.path / CONTRACT), finalized) if folder.text_of(CONTRACT) else Contract()
    spec = Spec(finalized, folder.text_of(DESIGN), folder.text_of(TASKS), is_ours=True)
    written = do(finalized.source, lambda pipeline: planned(pipeline.writer, spec, terms))
    _refuse_if_edited(folder, as_read)
    if written.attempts and written.document:
        page, traced = folder.text_of(REPORT), trace(spec._replace(tasks=written.document))
        folder.add({TASKS: written.document} | ({REPORT: with_trace(page, traced)} if page else {}))
    elif written.attempts and written.draft:
        folder.add({DRAFT: written.draft})
    return written


def _saved_in(folder: SpecFolder) -> Result:
    if not (folder.path / RESULT).is_file():
        raise SpecboundError(f"{folder.path} holds no {RESULT}. Name a folder that run or finalize wrote.")
    return read_result(folder.path / RESULT).model_copy(update={"usage": Usage()})


def _refuse_if_edited(folder: SpecFolder, as_read: list[str | None]) -> None:
    if as_read != [folder.text_of(name) for name in _EDITABLE]:
        raise SpecboundError(f"{folder.path} was edited meanwhile, and is left so. Run the command again.")


def _callers_terms(contract: Contract, finalized: Finalized) -> Contract:
    """The contract without the terms that came from the requirements of its day."""
    assert finalized.requirements
    derived = design_inputs(finalized, Contract())["contract"].model_dump(
        include={"locked_decisions", "non_goals", "open_questions"}
    )
    own = {name: [term for term in getattr(contract, name) if term not in terms] for name, terms in derived.items()}
    return contract.model_copy(update=own)


def _lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.rstrip().splitlines()]
