"""The templates, roles and demos that writing starts from."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import dspy
import yaml

from specbound.metrics.text.rules import rules
from specbound.metrics.text.words import find_term
from specbound.signatures.contract import Contract, as_contract


@dataclass(frozen=True)
class Role:
    """What a section is for."""

    name: str = "other"
    task: str = ""
    cues: tuple[str, ...] = ()
    absent: str = "The evidence does not cover this."
    one_for_each: str = ""
    names_people: bool = False
    leads: tuple[str, ...] = ()
    closing: tuple[str, ...] = ()


def template(request_type: str) -> Contract:
    """The type's contract. A type of the caller's own starts as a question does."""
    types = rules("templates")["types"]
    return as_contract(types.get(request_type, types["KNOWLEDGE_QA"]) | {"request_type": request_type})


def role_of(heading: str) -> Role:
    for name, role in rules("templates")["roles"].items():
        if any(find_term(heading, word) for word in role.get("headings", [])):
            texts = {key: role[key] for key in ("task", "absent", "one_for_each", "names_people") if key in role}
            lists: dict[str, Any] = {key: tuple(role[key]) for key in ("cues", "leads", "closing") if key in role}
            return Role(name, **texts, **lists)
    return Role()


def design_words() -> dict[str, Any]:
    return rules("design")


def taught(signature: Any, name: str) -> Any:
    """A predictor that starts with the demos of this name."""
    predictor = dspy.Predict(signature)
    predictor.demos = [dspy.Example(demo).with_inputs(*signature.input_fields) for demo in _demos()[name]]
    return predictor


@cache
def _demos() -> Any:
    return yaml.safe_load(files(__package__).joinpath("data/demos.yaml").read_text(encoding="utf-8"))
