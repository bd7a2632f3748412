"""A request for a document, given as one object."""

from collections.abc import Mapping
from typing import Any

from pydantic import ConfigDict, Field, SecretStr, ValidationError, field_validator

from specbound.signatures.contract import Contract, as_contract, first_fault
from specbound.signatures.errors import SpecboundError
from specbound.signatures.record import Record
from specbound.signatures.written import OutputMode


class CouncilRequest(Record):
    """Passing one to `write` turns on the council, `completeness` and `strict_lexicon`.

    `api_keys` maps a provider's name to its key.
    """

    model_config = ConfigDict(hide_input_in_errors=True)

    query: str
    output_mode: OutputMode | None = None
    transparency_mode: bool = False
    context_pack: dict[str, Any] | None = None
    lexicon_lock: dict[str, Any] | None = None
    output_contract: dict[str, Any] | None = None
    api_keys: dict[str, SecretStr] | None = Field(default=None, exclude=True)

    @field_validator("output_mode", mode="before")
    @classmethod
    def _any_spelling(cls, value: Any) -> Any:
        return value.strip().lower().replace("_", "-") if isinstance(value, str) else value

    def terms(self) -> Contract:
        groups = self.model_dump(include={"context_pack", "lexicon_lock", "output_contract"})
        given = as_contract(groups)
        switches = {"completeness", "strict_lexicon"} - given.model_fields_set
        return given.model_copy(update=dict.fromkeys(switches, True))


def as_council_request(value: CouncilRequest | Mapping[str, Any]) -> CouncilRequest:
    try:
        return CouncilRequest.model_validate(value)
    except ValidationError as error:
        keys = ", ".join(CouncilRequest.model_fields)
        raise SpecboundError(
            f"The request is not valid: {first_fault(error)}. Give text, or the keys {keys}."
        ) from None


def joined(first: Contract, second: Contract) -> Contract:
    """A contract with every term of both. Where only one value can stand, it is the first's."""
    terms: dict[str, Any] = {}
    for name in Contract.model_fields:
        ours, theirs = getattr(first, name), getattr(second, name)
        if isinstance(ours, list):
            terms[name] = ours + theirs
        elif name == "glossary":
            terms[name] = theirs | ours
        else:
            terms[name] = theirs if ours is None or ours is False else ours
    return Contract.model_validate(terms)
