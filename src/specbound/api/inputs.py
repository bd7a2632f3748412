"""The forms that an argument may take: a record, a plain dict, a path or a retriever."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from specbound.files.contracts import read_contract
from specbound.files.evidence import read_evidence
from specbound.files.sources import source_text
from specbound.signatures.contract import Contract, as_contract
from specbound.signatures.errors import SpecboundError
from specbound.signatures.evidence import Evidence, as_evidence
from specbound.signatures.request import CouncilRequest
from specbound.signatures.requirements import Finalized
from specbound.signatures.requirements_object import Requirements
from specbound.signatures.settings import Settings
from specbound.signatures.source import Source

_Passages: TypeAlias = Iterable[Evidence | Mapping[str, Any] | str]
BriefLike: TypeAlias = str | Path | Finalized | Requirements
ContractLike: TypeAlias = Contract | Mapping[str, Any] | Path | None
EvidenceLike: TypeAlias = _Passages | Path | Callable[[str], Any] | None
ExistingLike: TypeAlias = EvidenceLike | Iterable[Path]
RequestLike: TypeAlias = str | Path | CouncilRequest | Mapping[str, Any]
SettingsLike: TypeAlias = Settings | Mapping[str, Any] | None


def text_from(text: str | Path) -> str:
    return source_text(text) if isinstance(text, Path) else text


def request_from(given: BriefLike, previous: Finalized | None = None, assume: bool = False) -> Source | Finalized:
    """A request as it is read, or what it holds if it is a result or a file of ours."""
    # `check` starts sooner without these.
    from specbound.files.results import saved_requirements
    from specbound.files.saved_folder import SavedFolder
    from specbound.program.requirements.saved import result_of_saved
    from specbound.spec_tools.reading import load_source

    if isinstance(given, Finalized):
        return given
    if isinstance(given, Requirements):
        return result_of_saved(given, previous, assume)
    source = load_source(given)
    saved = saved_requirements(source.text, given if isinstance(given, Path) else "The request")
    if not isinstance(saved, Requirements):
        return saved or source
    # The result beside it also knows the author's words, the answers and the citation numbers.
    last = SavedFolder(given.parent).last_requirements() if isinstance(given, Path) else None
    beside = last.finalized if last else None
    return beside if beside and beside.requirements == saved else result_of_saved(saved, previous or beside, assume)


def contract_from(contract: ContractLike) -> Contract:
    return read_contract(contract) if isinstance(contract, Path) else as_contract(contract)


def evidence_from(evidence: EvidenceLike, request: str) -> list[Evidence]:
    if isinstance(evidence, Path):
        return read_evidence(evidence)
    if not callable(evidence):
        return as_evidence(evidence)
    from specbound.api.async_jobs import awaited  # `check` starts sooner without asyncio.

    try:
        found = awaited(evidence(request))
    except Exception as error:  # It is the caller's code, and may raise anything.
        raise SpecboundError(f"The retriever failed with {type(error).__name__}. Fix it, or pass a list.") from error
    # DSPy's retrievers return a prediction that holds the passages.
    return as_evidence(getattr(found, "passages", found))
