"""How much is asked of a model at once, and which decisions it is trusted with."""

from dataclasses import dataclass
from typing import Literal

Decision = Literal["extract", "conflict", "route", "contract", "policy"]


@dataclass(frozen=True)
class Profile:
    """A profile sizes the work, and `decides` says which steps go to the language model. The modules are the same."""

    name: Literal["small", "strong"]
    chunk_chars: int
    evidence_chars: int
    sections_per_call: int
    requirements_per_call: int
    section_tokens: int | None
    design_template: str
    needs_examples: bool
    concurrent_calls: int
    decides: frozenset[Decision]


PROFILES = {
    "small": Profile(
        "small",
        chunk_chars=2_000,
        evidence_chars=6_000,
        sections_per_call=1,
        requirements_per_call=14,
        section_tokens=300,
        design_template="DESIGN_SKETCH",
        needs_examples=True,
        concurrent_calls=1,
        decides=frozenset(),
    ),
    "strong": Profile(
        "strong",
        chunk_chars=18_000,
        evidence_chars=60_000,
        sections_per_call=24,
        requirements_per_call=100,
        section_tokens=None,
        design_template="DESIGN_ARCH",
        needs_examples=False,
        concurrent_calls=8,
        decides=frozenset({"extract", "conflict", "route", "contract", "policy"}),
    ),
}
