"""Going on from an earlier result, without undoing what a person has done in the output folder."""

from pathlib import Path

from specbound.api.inputs import BriefLike, request_from
from specbound.api.spec_folder import SpecFolder
from specbound.files.answers import read_answers
from specbound.files.contracts import read_contract
from specbound.files.folder import ANSWERS, CONTRACT, DESIGN, REQUIREMENTS_MD
from specbound.files.saved_folder import SavedFolder, SavedResult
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
    own = last = out.saved.last_requirements() if out and out.saved_spec else None
    if previous:
        last = SavedResult(previous)
    elif answers and answers.name == ANSWERS:
        last = SavedFolder(answers.parent).last_requirements() or own
    if own and last:
        is_own = last.path.resolve() == own.path.resolve()
        if own.has_waiting_edits(REQUIREMENTS_MD) and (not is_own or isinstance(request_from(request), Finalized)):
            raise _would_drop(own.path.with_name(REQUIREMENTS_MD))
        if not is_own and own.waiting_answers.keys() - given.keys():
            raise _would_drop(own.path.with_name(ANSWERS))
        given, last = own.waiting_answers | given, own if is_own else last
    return given or None, last.edited if last else None


def contract_for(named: Path | None, folder: Path, saved: SavedResult | None) -> Contract | None:
    """The contract that is named, or else the folder's if a person has edited it."""
    if named is None:
        return saved.contract if saved and saved.is_edited(CONTRACT) else None
    own = folder / CONTRACT
    if saved and saved.has_waiting_edits(CONTRACT) and own.exists() and own.resolve() != named.resolve():
        raise _would_drop(own)
    return read_contract(named)


def refuse_needless_design(saved: SavedResult, finalized: Finalized, *, names_model: bool) -> None:
    """Refuse a new design that would undo a person's work, or a chosen model's, when no requirement has changed."""
    changes = compare(saved.finalized.items, finalized.items, ids_hold=True)
    if any(change.before != change.after for group in changes.groups().values() for change in group):
        return
    if saved.is_edited(DESIGN):
        raise SpecboundError(
            f"{saved.design_file} holds your edits, and no requirement has changed. "
            "Run update to keep them, or remove the file to have a new design written."
        )
    earlier = saved.finalized.extraction
    if not names_model and earlier and finalized.requirements and earlier.model != finalized.requirements.meta.model:
        raise SpecboundError(
            f"{saved.design_file} is the work of {earlier.model}, and no requirement has changed. "
            "To have another model write it again, name that one with --model."
        )


def _would_drop(path: Path) -> SpecboundError:
    return SpecboundError(f"{path} has edits that this run would drop. Run update first, or choose another --out.")
