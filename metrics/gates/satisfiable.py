"""Refuses a contract that no document could meet."""

from collections.abc import Iterator, Mapping
from typing import Any

from specbound.metrics.gates.content import literal_phrases
from specbound.metrics.gates.json_format import schema_validator, wants_json
from specbound.metrics.gates.lexicon import longer_terms, sibling_labels
from specbound.metrics.text.plain_text import plainly
from specbound.metrics.text.rules import fold
from specbound.metrics.text.spans import outside
from specbound.metrics.text.words import find_term
from specbound.signatures.contract import Contract, as_contract
from specbound.signatures.errors import SpecboundError


def _clashes(contract: Contract) -> Iterator[tuple[str, str]]:
    demanded = [(f"required_sections asks for {title!r}", title) for title in contract.required_sections]
    if contract.json_schema is not None:
        schema_validator(contract.json_schema)
        keys = contract.json_schema.get("required", [])
        demanded += [(f"json_schema requires the key {key!r}", key) for key in keys]
        if contract.response_format == "markdown":
            yield "json_schema describes JSON", "response_format is 'markdown'"
    if wants_json(contract) and contract.file_count:
        yield f"file_count asks for {contract.file_count} fenced files", "the format is 'json'"
    for term in filter(plainly, contract.forbidden_terms):
        longer = longer_terms(term, contract.allowed_terms)
        for demand, words in demanded:
            if outside(find_term(words, term), [span for other in longer for span in find_term(words, other)]):
                yield demand, f"forbidden_terms holds {term!r}"
        for allowed in contract.allowed_terms:
            if allowed not in longer and find_term(allowed, term):
                yield f"allowed_terms holds {allowed!r}", f"forbidden_terms holds {term!r}"
    for demand, words in demanded:
        for phrase in literal_phrases(contract.forbidden_content):
            if find_term(words, phrase):
                yield demand, f"forbidden_content holds {phrase!r}"
        if contract.strict_lexicon:
            for _, family in sibling_labels(fold(words), contract.allowed_terms):
                yield demand, f"strict_lexicon allows only {', '.join(family)}"


def ensure_satisfiable(contract: Contract | Mapping[str, Any] | None) -> None:
    """Raise a `SpecboundError` that names both sides if the contract asks for something that it also forbids."""
    for one, other in _clashes(as_contract(contract)):
        raise SpecboundError(f"The contract cannot be met: {one}, but {other}. Change one of the two.")
