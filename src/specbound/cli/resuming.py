"""Going on from an earlier result, without undoing what a person has done in the output folder."""

from pathlib import Path

from specbound.api.inputs import BriefLike, request_from
from specbound.api.saved_design import SavedContract, SavedDesign
from specbound.api.spec_folder import SpecFolder
from specbound.files.answers import read_answers, waiting_answers
from specbound.files.contracts import read_contract
from specbound.files.folder import ANSWERS, CONTRACT, REQUIREMENTS_MD
from specbound.files.hand_edits import has_waiting_edits
from specbound.files.results import last_result, read_previous, with_edits_beside
from specbound.program.spec.diff import compare
from specbound.signatures.contract import Contract
from specbound.signatures.errors import SpecboundError
from specbound.signatures.requirements import Finalized


def read_resumption(
    request: BriefLike, answers: Path | None, previous: Path | None, out: SpecFolder | None
) -> tuple[dict[str, str] | None, Finalized | None]:
    """The answers, and the result to go on from: as named, beside the form that asked, or the output folder's.

    It carries the hand edits of its `requirements.md`. Answers that are typed in the output folder's form count too.
    """
    given = read_answers(answers) if answers else {}
    own = last_result(out.path) if out and out.saved_spec else None
    if previous:
        last: tuple[Path, Finalized] | None = previous, read_previous(previous)
    else:
        last = (last_result(answers.parent) if answers and answers.name == ANSWERS else None) or own
    if own is None or last is None:
        return given or None, last and with_edits_beside(*last)
    (path, saved), edited = own, with_edits_beside(*own)
    typed, is_own = waiting_answers(path.with_name(ANSWERS), saved), last[0].resolve() == path.resolve()
    if has_waiting_edits(saved, edited) and (not is_own or isinstance(request_from(request), Finalized)):
        raise _would_drop(path.with_name(REQUIREMENTS_MD))
    if not is_own and typed.keys() - given.keys():
        raise _would_drop(path.with_name(ANSWERS))
    return typed | given or None, edited if is_own else with_edits_beside(*last)


def contract_for(named: Path | None, folder: Path, saved_contract: SavedContract | None) -> Contract | None:
    """The contract that is named, or else the folder's if a person has edited it."""
    if named is None:
        return saved_contract.contract if saved_contract and saved_contract.is_edited else None
    own = folder / CONTRACT
    if saved_contract and saved_contract.has_waiting_edits and own.exists() and own.resolve() != named.resolve():
        raise _would_drop(own)
    return read_contract(named)


def refuse_needless_design(design: SavedDesign, finalized: Finalized, *, names_model: bool) -> None:
    """Refuse a new design that would undo a person's work, or a chosen model's, when no requirement has changed."""
    changes = compare(design.finalized.items, finalized.items, ids_hold=True)
    if any(change.before != change.after for group in changes.groups().values() for change in group):
        return
    if design.is_edited:
        raise SpecboundError(
            f"{design.path} holds your edits, and no requirement has changed. "
            "Run update to keep them, or remove the file to have a new design written."
        )
    earlier = design.finalized.extraction
    if not names_model and earlier and finalized.requirements and earlier.model != finalized.requirements.meta.model:
        raise SpecboundError(
            f"{design.path} is the work of {earlier.model}, and no requirement has changed. "
            "To have another model write it again, name that one with --model."
        )


def _would_drop(path: Path) -> SpecboundError:
    return SpecboundError(f"{path} has edits that this run would drop. Run update first, or choose another --out.")
