"""What a reviewer is shown, and what it answers."""

from typing import Literal

from pydantic import Field

from specbound.signatures.record import Record

FaultCode = Literal[
    "requirement-uncovered",
    "mechanism-unsound",
    "contradicted-claim",
    "unsupported-claim",
    "unsupported-number",
    "non-goal-violated",
    "decision-violated",
    "unknown-name",
    "self-contradiction",
    "forbidden-content",
    "empty-section",
    "no-steps",
]


class CitedSource(Record):
    """A piece of evidence, under the marker that cites it."""

    id: str
    kind: str | None = None
    text: str


class Doubt(Record):
    """What code could not settle, or what an earlier review found. `words` is the line that it is about."""

    number: int
    code: str
    concern: str
    words: str = ""


class Ruling(Record):
    doubt: int = Field(description="The doubt's number")
    reason: str = Field(description="One short sentence")
    verdict: Literal["fault", "derived", "sound"]
    working: str = Field(description="With `derived`, the formula that gives the figure. Otherwise empty")
    quote: str = Field(description="With `fault` on a doubt that has no `words`, the words at fault. Otherwise empty")


class ReviewedFault(Record):
    quote: str = Field(description="The words at fault, copied exactly from one place in the document")
    source: str = Field(description="The id of the source or requirement concerned, if there is one")
    why: str = Field(description="What is wrong, in one or two sentences, with the case that shows it")
    code: FaultCode
    weight: Literal["serious", "minor"] = "serious"
    fix: str = Field(description="The smallest change that mends it, naming any other section that must change too")
