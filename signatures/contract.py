"""What a document must and must not contain, fixed before it is written."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any, Literal

from pydantic import Field, ValidationError, field_validator, model_validator

from specbound.signatures.errors import SpecboundError
from specbound.signatures.record import Record

_GROUPS = ("lexicon_lock", "output_contract", "context_pack")
_ALIASES = {"required_headings": "required_sections", "format": "response_format"}


class Contract(Record):
    """The terms that a document is checked against. Every key is optional; `docs/contracts.md` explains each."""

    format_version: Literal[1] = 1
    response_format: Literal["markdown", "json", "hybrid"] | None = None
    required_sections: list[str] = Field(default_factory=list)
    optional_sections: list[str] = Field(default_factory=list)
    forbidden_content: list[str] = Field(default_factory=list)
    domain_terms: list[str] = Field(default_factory=list)
    forbidden_terms: list[str] = Field(default_factory=list)
    allowed_terms: list[str] = Field(default_factory=list)
    strict_lexicon: bool = False
    file_count: int | None = Field(default=None, ge=0)
    locked_decisions: list[str] = Field(default_factory=list)
    glossary: dict[str, str] = Field(default_factory=dict)
    open_questions: list[str] = Field(default_factory=list)
    style_rules: list[str] = Field(default_factory=list)
    request_type: str | None = None
    json_schema: dict[str, Any] | None = None
    non_goals: list[str] = Field(default_factory=list)
    completeness: bool = False

    @model_validator(mode="before")
    @classmethod
    def _flatten(cls, given: Any) -> Any:
        """Read the nested spelling, treat null as not given, and refuse unknown keys."""
        if not isinstance(given, Mapping):
            return given
        pairs = [(key, value) for key, value in given.items() if key not in _GROUPS]
        for group in _GROUPS:
            if not isinstance(nested := given.get(group) or {}, Mapping):
                raise ValueError(f"{group!r} must be a mapping of contract keys")
            pairs += nested.items()
        flat: dict[str, Any] = {}
        for spelled, value in pairs:
            key = _ALIASES.get(spelled, spelled)
            if key not in cls.model_fields:
                known = [*cls.model_fields, *_ALIASES, *_GROUPS]
                nearest = get_close_matches(str(spelled).lower(), known, n=1, cutoff=0)[0]
                raise ValueError(f"unknown key {spelled!r}; the nearest known key is {nearest!r}")
            if value is None:
                continue
            if isinstance(value, list) and isinstance(flat.get(key), list):
                value = flat[key] + value
            elif key in flat and flat[key] != value:
                raise ValueError(f"{key!r} is given twice, as {flat[key]!r} and {value!r}; keep one")
            flat[key] = value
        return flat

    @field_validator(
        "required_sections",
        "optional_sections",
        "forbidden_content",
        "domain_terms",
        "forbidden_terms",
        "allowed_terms",
        "locked_decisions",
        "open_questions",
        "style_rules",
        "non_goals",
    )
    @classmethod
    def _tidy(cls, entries: list[str]) -> list[str]:
        return list(dict.fromkeys(entry.strip() for entry in entries if entry.strip()))

    @field_validator("response_format", mode="before")
    @classmethod
    def _lower(cls, value: Any) -> Any:
        return value.strip().lower() if isinstance(value, str) else value

    @field_validator("request_type")
    @classmethod
    def _upper(cls, value: str | None) -> str | None:
        return value.strip().upper() if value else None

    @field_validator("glossary", mode="before")
    @classmethod
    def _glossary_from_lines(cls, value: Any) -> Any:
        """A glossary may also be a list of "term: meaning" lines."""
        if isinstance(value, list) and all(isinstance(line, str) for line in value):
            return {term.strip(): meaning.strip() for term, _, meaning in (line.partition(":") for line in value)}
        return value


def as_contract(value: Contract | Mapping[str, Any] | None) -> Contract:
    """Read a contract from a model, a plain mapping or nothing."""
    try:
        return Contract.model_validate({} if value is None else value)
    except ValidationError as error:
        raise SpecboundError(f"The contract is not valid: {first_fault(error)}.") from None


def first_fault(error: ValidationError) -> str:
    """One line that says where a record is wrong, and how."""
    fault = error.errors()[0]
    where = ".".join(map(str, fault["loc"]))
    return (f"{where}: " if where else "") + fault["msg"].removeprefix("Value error, ")
