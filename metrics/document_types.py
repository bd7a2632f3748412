"""The types of document: the shipped ones, and a user's own from `types` in `templates.yaml`."""

from collections.abc import Iterable
from difflib import get_close_matches

from pydantic import Field, ValidationError

from specbound.metrics.checking import CODES, CustomGate, code_of
from specbound.metrics.text.rules import Additions, additions_in_force, from_rules, read_additions, rules, using_rules
from specbound.metrics.text.secret_values import rules_of
from specbound.signatures.contract import Contract, first_fault
from specbound.signatures.errors import SpecboundError
from specbound.signatures.record import Record
from specbound.signatures.settings import Settings

DESIGN, SKETCH, PLAN = "DESIGN_ARCH", "DESIGN_SKETCH", "TASK_PLAN"
_BESIDE_THE_CONTRACT = ("description", "examples", "guidance", "gates")


class DocumentType(Record):
    """A kind of document. `description` and `examples` route a request here, and `guidance` explains each heading.

    A `binding` type has a user's sections, which no model may change. `gates` holds the codes of a user's gates.
    """

    name: str
    contract: Contract
    binding: bool
    description: str = ""
    examples: list[str] = Field(default_factory=list)
    guidance: dict[str, str] = Field(default_factory=dict)
    gates: list[str] = Field(default_factory=list)


@from_rules
def document_types() -> dict[str, DocumentType]:
    """Every type by its name, in upper case."""
    own, types = additions_in_force().get("templates", {}).get("types", {}), {}
    for name, keys in rules("templates")["types"].items():
        if not isinstance(keys, dict):
            raise SpecboundError(f"The document type {name} must be a mapping, with keys such as required_sections.")
        terms, binding = {**keys, "request_type": name}, "required_sections" in own.get(name, {})
        notes = {key: terms.pop(key) for key in _BESIDE_THE_CONTRACT if key in terms}
        try:
            contract = Contract.model_validate(terms)
            kind = DocumentType(name=name.strip().upper(), contract=contract, binding=binding, **notes)
        except ValidationError as error:
            raise SpecboundError(f"The document type {name} is not valid: {first_fault(error)}.") from None
        for stray in (
            one for one in kind.guidance if one not in contract.required_sections + contract.optional_sections
        ):
            raise SpecboundError(f"The document type {name} has guidance for {stray!r}, but no such section. Add it.")
        kind.gates = [code.replace("_", "-").lower() for code in kind.gates]
        types[kind.name] = kind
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


def gates_for(kind: DocumentType, gates: Iterable[CustomGate]) -> list[CustomGate]:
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
