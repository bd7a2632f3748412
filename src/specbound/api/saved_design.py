"""The design and the contract that an output folder holds, as a person has left them."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from specbound.files.contracts import read_contract
from specbound.files.edited_text import read_resolved, without_marks
from specbound.files.folder import CONTRACT, DESIGN, DRAFT, RESULT, saved_results
from specbound.files.results import read_result
from specbound.metrics.text.masking import mask
from specbound.program.writing.design_inputs import FROM_REQUIREMENTS, contract_of
from specbound.signatures.contract import Contract
from specbound.signatures.errors import SpecboundError
from specbound.signatures.outcome import parts
from specbound.signatures.requirements import Finalized
from specbound.signatures.written import Decision, Written


class SavedDesign(NamedTuple):
    """A design file as a person left it, unmasked, with the results that it was saved with."""

    path: Path
    text: str
    finalized: Finalized
    written: Written

    @property
    def has_waiting_edits(self) -> bool:
        return _differs(self.text, self.written.document or self.written.draft)

    @property
    def is_edited(self) -> bool:
        return self.has_waiting_edits or _edit_of(DESIGN) in self.written.provenance.decisions


class SavedContract(NamedTuple):
    """A folder's contract, masked, without the terms that came from the requirements of its day."""

    contract: Contract
    has_waiting_edits: bool
    is_edited: bool


def last_design(folder: Path) -> SavedDesign | None:
    """The last design that passed. It is under `earlier/` while a question is open."""
    for path, finalized, written in _results(folder):
        if written and written.document:
            design = path.with_name(DESIGN)
            return SavedDesign(design, read_resolved(design), finalized, written) if design.exists() else None
    return None


def failed_draft(folder: Path) -> SavedDesign | None:
    """The draft of the folder's own result, if that failed with a design written."""
    path, finalized, written = next(_results(folder), (None, None, None))
    if path == folder / RESULT and finalized and written and not written.document and (folder / DRAFT).exists():
        is_written = any(attempt.text for attempt in written.attempts)
        return SavedDesign(folder / DRAFT, read_resolved(folder / DRAFT), finalized, written) if is_written else None
    return None


def last_contract(folder: Path) -> SavedContract | None:
    """The contract of the last attempt at a design, whether or not it passed."""
    for path, finalized, written in _results(folder):
        if (file := path.with_name(CONTRACT)).exists():
            contract = read_contract(file)
        elif written:
            contract = written.contract
        else:
            continue
        waits = written is None or _differs(contract.model_dump_json(), written.contract.model_dump_json())
        was_edited = written is not None and _edit_of(CONTRACT) in written.provenance.decisions
        return SavedContract(mask(_callers_terms(contract, finalized)), waits, waits or was_edited)
    return None


def record_edit(written: Written | None, name: str) -> None:
    """Record that a person edited this file. Once a result has taken the edits in, nothing else shows it."""
    if written:
        written.provenance.decisions.append(_edit_of(name))


def same_lines(first: str, second: str) -> bool:
    one, other = ([line.rstrip() for line in without_marks(text).rstrip().splitlines()] for text in (first, second))
    return one == other


def _differs(typed: str, saved: str) -> bool:
    return not same_lines(typed, saved) and not same_lines(mask(typed), saved)


def _edit_of(name: str) -> Decision:
    return Decision(stage="edit", by="caller", outcome=name)


def _results(folder: Path) -> Iterator[tuple[Path, Finalized, Written | None]]:
    for path in saved_results(folder):
        finalized, written = None, None
        with suppress(SpecboundError):  # Another command's result.
            finalized, written = parts(read_result(path))
        if finalized and finalized.requirements:
            yield path, finalized, written


def _callers_terms(contract: Contract, finalized: Finalized) -> Contract:
    derived = contract_of(finalized).model_dump(include=FROM_REQUIREMENTS)
    own = {name: [term for term in getattr(contract, name) if term not in terms] for name, terms in derived.items()}
    return contract.model_copy(update=own)
