"""Reading a contract file."""

from pathlib import Path

from specbound.files.structured import read_structured
from specbound.signatures.contract import Contract, as_contract
from specbound.signatures.errors import SpecboundError


def read_contract(path: Path) -> Contract:
    """Read a contract from JSON, YAML or TOML."""
    keys = read_structured(path)
    if not isinstance(keys, dict):
        raise SpecboundError(f"{path} is not a contract. Write keys and values, such as required_sections: [Risks].")
    try:
        return as_contract(keys)
    except SpecboundError as error:
        raise SpecboundError(f"{path}: {error}") from None
