"""The types of document: the shipped ones, and a user's own from `types` in `templates.yaml`."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

from pydantic import Field, ValidationError

from specbound.metrics.checking import CODES, Gate, code_of
from specbound.metrics.text.rules import Additions, additions_in_force, from_rules, read_additions, rules, using_rules
from specbound.metrics.text.secret_values import rules_of
from specbound.signatures.contract import Contract, first_fault
from specbound.signatures.errors import SpecboundError
from specbound.signatures.record import Record
from specbound.signatures.settings import Settings

DESIGN, SKETCH, PLAN = "DESIGN_ARCH", "DESIGN_SKETCH", "TASK_PLAN"


class _Notes(Record):
    """The keys of a type that are not a contract's."""

    description: str = ""
    examples: list[str] = Field(default_factory=list)
    guidance: dict[str, str] = Field(default_factory=dict)
    gates: list[str] = Field(default_factory=list)


@dataclass(frozen=True)
class DocumentType:
    """A kind of document. `description` and `examples` route a request here, and `guidance` explains each heading.

    A `binding` type has a user's sections, which no model may change. `gates` holds the codes of a user's gates.
    """

    name: str
    contract: Contract
    binding: bool
    description: str
    examples: list[str]
    guidance: dict[str, str]
    gates: list[str]


@from_rules
def document_types() -> dict[str, DocumentType]:
    """Every type by its name, in upper case."""
    own, types = additions_in_force().get("templates", {}).get("types", {}), {}
    for name, keys in rules("templates")["types"].items():
        if not isinstance(keys, dict):
            raise SpecboundError(f"The document type {name} must be a mapping, with keys such as required_sections.")
        try:
            notes = _Notes(**{key: value for key, value in keys.items() if key in _Notes.model_fields})
            terms = {key: value for key, value in keys.items() if key not in _Notes.model_fields}
            contract = Contract.model_validate(terms | {"request_type": name})
        except ValidationError as error:
            raise SpecboundError(f"The document type {name} is not valid: {first_fault(error)}.") from None
        sections = contract.required_sections + contract.optional_sections
        if stray := [heading for heading in notes.guidance if heading not in sections]:
            raise SpecboundError(
                f"The document type {name} has guidance for {stray[0]!r}, but no such section. Add it."
            )
        binding = "required_sections" in own.get(name, {})
        gates = [code.replace("_", "-").lower() for code in notes.gates]
        upper = name.strip().upper()
        types[upper] = DocumentType(upper, contract, binding, notes.description, notes.examples, notes.guidance, gates)
    return types


def routable_types() -> list[str]:
    """The names of the types that a request may be given. A sketch is a design, and a plan follows from one."""
    return [name for name in document_types() if name not in (SKETCH, PLAN)]


def document_type(name: str) -> DocumentType:
    types = document_types()
    if found := types.get(name.strip().upper()):
        return found
    nearest = get_close_matches(name.upper(), types, n=1, cutoff=0)[0]
    raise SpecboundError(f"There is no document type {name!r}; the nearest is {nearest}. Use it, or define your own.")


def gates_for(kind: DocumentType, gates: Iterable[Gate]) -> list[Gate]:
    """The gates that hold for a type: those that it names, and those that no type names."""
    given = list(gates)
    if missing := [code for code in kind.gates if code not in (*CODES, *map(code_of, given))]:
        raise SpecboundError(
            f"The document type {kind.name} needs the gate {missing[0]}. Give it with --gate, or in the setting gates."
        )
    of_others = {code for other in document_types().values() for code in other.gates}.difference(kind.gates)
    return [gate for gate in given if code_of(gate) not in of_others]


def rule_additions(settings: Settings) -> Additions:
    """The rules and types that these settings give, checked. With no rules of their own, they take the process's."""
    types = [{"templates": {"types": settings.document_types}}] if settings.document_types else []
    additions = read_additions([*rules_of(settings), *types])
    with using_rules(additions):
        document_types()
    return additions
