"""The sources that a document may cite."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Annotated, Any

from pydantic import ConfigDict, Field, ValidationError, WithJsonSchema, field_validator

from specbound.signatures.contract import first_fault
from specbound.signatures.errors import SpecboundError
from specbound.signatures.record import Record

# What search engines and retrieval libraries call a passage and its address.
SNIPPET_KEYS = ("snippet", "text", "content", "passage", "page_content", "long_text", "body")
_REF_KEYS = ("ref", "id", "url")
# The kind of source that shows a system as it is today. It is cited by its `ref`, which for a file begins with `FILE`.
EXISTING = "existing"
FILE = "file: "


class Evidence(Record):
    """One source, cited as `[n]` by its place in the list, from 1.

    `source` is its kind: `doc`, `db`, `policy`, `requirement` or a name of your own. `ref` says where to find it.
    The list of a folder's files has all their paths in `inventory`, one to a line, which only code reads.
    """

    model_config = ConfigDict(coerce_numbers_to_str=True)

    snippet: str
    source: str | None = None
    ref: str | None = None
    confidence: float | None = None
    # It is no input of any prompt, so it stays out of the schema by which a stored program knows its signatures.
    inventory: Annotated[str, WithJsonSchema(None, mode="validation")] = Field(
        default="", repr=False, exclude_if=lambda paths: not paths
    )

    @field_validator("source")
    @classmethod
    def _lower(cls, value: str | None) -> str | None:
        return value.strip().lower() if value else None


RECORD_KEYS = tuple(name for name in Evidence.model_fields if name != "inventory")


def as_evidence(items: Iterable[Evidence | Mapping[str, Any] | str] | None) -> list[Evidence]:
    """Read a list of evidence from models, plain mappings or bare snippets."""
    if items is None:
        return []
    if isinstance(items, str | Mapping | Evidence) or not isinstance(items, Iterable):
        raise SpecboundError("Evidence must be a list; put a single source in a list of one.")
    evidence = []
    for number, item in enumerate(items, 1):
        try:
            evidence.append(Evidence.model_validate(_in_our_keys({"snippet": item} if isinstance(item, str) else item)))
        except ValidationError as error:
            keys = ", ".join(RECORD_KEYS)
            raise SpecboundError(
                f"Evidence [{number}] is not valid: {first_fault(error)}. Its keys are {keys}."
            ) from None
    return evidence


def _in_our_keys(item: Any) -> Any:
    """A record from another tool. Its other facts join the snippet; a misspelt key of ours is left to be refused."""
    if not isinstance(item, Mapping) or not (key := next((key for key in SNIPPET_KEYS if key in item), None)):
        return item
    nested = item.get("metadata")
    rest = {**nested, **item, "metadata": None} if isinstance(nested, Mapping) else dict(item)
    rest = {name: value for name, value in rest.items() if value not in (None, "")}
    snippet, score = rest.pop(key, ""), rest.pop("score", None)
    refs = [str(rest.pop(name)) for name in _REF_KEYS if name in rest]
    ours = {name: rest.pop(name) for name in [*rest] if get_close_matches(str(name), RECORD_KEYS, cutoff=0.85)}
    if ours.get("source") == EXISTING and "inventory" in rest:
        ours["inventory"] = rest.pop("inventory")
    # A list of numbers is an embedding, which no reader can use.
    facts = [f"{name}: {value}" for name, value in rest.items() if not _is_vector(value)]
    text = f"{snippet} ({'; '.join(facts)})" if facts else snippet
    return {"snippet": text, "ref": " ".join(refs) or None, "confidence": score} | ours


def _is_vector(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(part, float) for part in value)
