"""How much is asked of a model at once, and whether it is trusted with decisions."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Profile:
    """A profile sizes the work, and says whether the language model judges meaning. The modules are the same."""

    name: Literal["small", "strong"]
    chunk_chars: int
    evidence_chars: int
    sections_per_call: int
    requirements_per_call: int
    section_tokens: int | None
    design_template: str
    needs_examples: bool
    concurrent_calls: int
    judges_meaning: bool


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
        judges_meaning=False,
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
        judges_meaning=True,
    ),
}
