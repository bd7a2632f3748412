"""The files that a job takes: a request, a contract and evidence."""

from pathlib import Path

from specbound.files.evidence import read_evidence
from specbound.files.sources import source_text
from specbound.files.structured import read_structured
from specbound.signatures.contract import Contract, as_contract
from specbound.signatures.errors import SpecboundError

__all__ = ["read_contract", "read_evidence", "source_text"]


def read_contract(path: Path) -> Contract:
    """Read a contract from JSON, YAML or TOML."""
    keys = read_structured(path)
    if not isinstance(keys, dict):
        raise SpecboundError(f"{path} is not a contract. Write keys and values, such as required_sections: [Risks].")
    try:
        return as_contract(keys)
    except SpecboundError as error:
        raise SpecboundError(f"{path}: {error}") from None
