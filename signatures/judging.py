"""What is put to a judge, and what it answers."""

from typing import Literal

from pydantic import Field

from specbound.signatures.record import Record


class Doubt(Record):
    """Words of the document that may not stand up against their source."""

    number: int
    question: str
    words: str
    source: str


class Rule(Record):
    """Something that the document must not contain."""

    number: int
    forbids: str


class Ruling(Record):
    doubt: int = Field(description="The doubt's number")
    reason: str = Field(description="One short sentence")
    verdict: Literal["sound", "unsupported", "contradicted"]


class Breach(Record):
    rule: int = Field(description="The rule's number")
    quote: str = Field(description="The words at fault, copied exactly from the document")
