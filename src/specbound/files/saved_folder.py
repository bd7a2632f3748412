"""Reads the results that an output folder holds, and what a person has since changed in their files."""

from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path

from specbound.files.answers import waiting_answers
from specbound.files.contracts import read_contract
from specbound.files.edited_text import read_resolved, same_lines
from specbound.files.folder import ANSWERS, CONTRACT, REQUIREMENTS_MD, RESULT, saved_results
from specbound.files.hand_edits import with_hand_edits
from specbound.files.results import NoRequirements, document_name, read_result, refuse_without_result
from specbound.metrics.text.masking import mask
from specbound.program.writing.design_inputs import FROM_REQUIREMENTS, contract_of
from specbound.signatures.contract import Contract
from specbound.signatures.errors import SpecboundError
from specbound.signatures.requirements import Finalized
from specbound.signatures.written import Decision, Run


class SavedResult:
    """A result of `finalize` or `run`, with the files beside it as a person has left them. Each is read once."""

    def __init__(self, path: Path) -> None:
        self.path, self.result = path, read_result(path)
        self.finalized = self.result.finalized if isinstance(self.result, Run) else self.result
        self.written = self.result.written if isinstance(self.result, Run) else None
        self.design_file = path.with_name(document_name(self.result))

    @cached_property
    def edited(self) -> Finalized:
        """The requirements with their hand edits. The saved output of `--json` has no file to edit."""
        page = self.path.with_name(REQUIREMENTS_MD)
        return with_hand_edits(self.finalized, page) if self.path.name == RESULT else self.finalized

    @cached_property
    def waiting_answers(self) -> dict[str, str]:
        return waiting_answers(self.path.with_name(ANSWERS), self.finalized)

    @cached_property
    def design(self) -> str | None:
        """The design, or the draft that failed, unmasked. None if its file is gone."""
        return read_resolved(self.design_file) if self.design_file.exists() else None

    @cached_property
    def contract(self) -> Contract:
        """The contract, masked, and without the terms that came from the requirements of its day."""
        whole, derived = self._whole_contract, contract_of(self.finalized).model_dump(include=FROM_REQUIREMENTS)
        own = {name: [one for one in getattr(whole, name) if one not in terms] for name, terms in derived.items()}
        return mask(whole.model_copy(update=own))

    @cached_property
    def _whole_contract(self) -> Contract:
        file = self.path.with_name(CONTRACT)
        return self.written.contract if self.written and not file.exists() else read_contract(file)

    def has_waiting_edits(self, name: str) -> bool:
        """Whether the requirements, contract or design has edits that this result lacks. The order of items is none."""
        if name == REQUIREMENTS_MD:
            was, now = ({item.id: item for item in one.items} for one in (self.finalized, self.edited))
            return was != now or self.finalized.overview_edits != self.edited.overview_edits
        if self.written is None:
            return True
        if name == CONTRACT:
            typed, saved = self._whole_contract.model_dump_json(), self.written.contract.model_dump_json()
        else:
            typed, saved = self.design or "", self.written.document or self.written.draft
        return not same_lines(typed, saved) and not same_lines(mask(typed), saved)

    def is_edited(self, name: str) -> bool:
        """Whether a person has had a hand in the contract or design, before this result or since."""
        return self.has_waiting_edits(name) or bool(self.written and edit_of(name) in self.written.provenance.decisions)


def edit_of(name: str) -> Decision:
    """The record that a person edited a file. Once a result has taken the edits in, nothing else shows it."""
    return Decision(stage="edit", by="caller", outcome=name)


class SavedFolder:
    """Finds the result to go on from. It may be under `earlier/`, as while a question is open."""

    def __init__(self, path: Path) -> None:
        self.path, self._read = path, cache(SavedResult)

    @property
    def own(self) -> SavedResult:
        refuse_without_result(self.path)
        if not (self.path / RESULT).is_file():
            raise SpecboundError(f"{self.path} holds no {RESULT}. Name a folder that run or finalize wrote.")
        return self._read(self.path / RESULT)

    def last_requirements(self) -> SavedResult | None:
        """The last result that has any. The next run keeps their ids."""
        return next(self._results(), None)

    def last_design(self, *, or_draft: bool = False) -> SavedResult | None:
        """The last result that passed, unless its design is gone. With `or_draft`, the folder's own may have failed."""
        for saved in self._results():
            if written := saved.written:
                has_draft = saved.path.parent == self.path and any(attempt.text for attempt in written.attempts)
                if written.document or (or_draft and has_draft and saved.design is not None):
                    return None if saved.design is None else saved
        return None

    def last_contract(self) -> SavedResult | None:
        """The last result with a contract, whether or not it passed."""
        return next((one for one in self._results() if one.written or one.path.with_name(CONTRACT).exists()), None)

    def _results(self) -> Iterator[SavedResult]:
        """Those with requirements, the latest first. One that cannot be read matters only if it may be the latest."""
        refuse_without_result(self.path)
        has_found = False
        for path in saved_results(self.path):
            try:
                if (saved := self._read(path)).finalized.requirements:
                    has_found = True
                    yield saved
            except SpecboundError as error:
                if not (has_found or isinstance(error, NoRequirements)):
                    raise SpecboundError(f"{error} Or choose another --out, to number anew.") from None
