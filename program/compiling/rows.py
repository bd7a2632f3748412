"""Labelled rows: what each dataset's rows hold, and their division into train, dev and test."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal, Self, get_args

from pydantic import AfterValidator, ConfigDict, Field, ValidationError, field_validator, model_validator

from specbound.metrics.checking import ensure_satisfiable
from specbound.program.compiling.tuning import digest
from specbound.program.requirements.intake import refuse_unreadable
from specbound.signatures.contract import as_contract, first_fault
from specbound.signatures.errors import SpecboundError
from specbound.signatures.evidence import Evidence, as_evidence
from specbound.signatures.prompts.decisions import RequestType
from specbound.signatures.record import Record
from specbound.signatures.requirements import Kind, Status

Row = dict[str, Any]
Split = Literal["train", "dev", "test"]
SPLITS: tuple[Split, ...] = get_args(Split)
# Rows that name no split are dealt out in this order: five to train, two to dev and three to test in every ten.
_DEAL: tuple[Split, ...] = ("train", "dev", "test", "train", "test", "train", "dev", "train", "test", "train")


@contextmanager
def _as_field_fault() -> Iterator[None]:
    """Pydantic names the field only for a ValueError."""
    try:
        yield
    except SpecboundError as error:
        raise ValueError(str(error).rstrip(".")) from None


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("it is blank")
    with _as_field_fault():
        refuse_unreadable(text)
    return text


Text = Annotated[str, AfterValidator(_not_blank)]
Words = Annotated[list[Text], Field(min_length=1)]


class _Part(Record):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class Labelled(_Part):
    """`inputs` names the fields that the program is given; the others are labels."""

    inputs: ClassVar[tuple[str, ...]]

    format_version: Literal[1] = 1
    id: str = ""
    split: Split | None = None
    domain: str = ""
    notes: str = ""

    @field_validator("split", mode="before")
    @classmethod
    def _in_any_case(cls, split: Any) -> Any:
        return split.strip().lower() or None if isinstance(split, str) else split


class _WithEvidence(Labelled):
    evidence: list[Evidence]

    @field_validator("evidence", mode="before")
    @classmethod
    def _from_snippets(cls, given: Any) -> list[Evidence]:
        with _as_field_fault():
            return as_evidence(given)


class Fact(_Part):
    words: Words
    field: Literal["functional", "non_functional", "constraint", "dependency", "non_goal"]


class RequestRow(Labelled):
    inputs = ("text",)

    text: Text
    facts: list[Fact]
    conflict: bool = False
    status: list[Status] = Field(default_factory=list)
    shape: str = ""

    @field_validator("status", mode="before")
    @classmethod
    def _one_or_many(cls, status: Any) -> Any:
        return [status] if isinstance(status, str) else status

    @model_validator(mode="after")
    def _usual_status(self) -> Self:
        self.status = self.status or (["needs_clarification"] if self.conflict else ["ok", "partially_ok"])
        return self


class Worded(_Part):
    text: Text
    words: Words


class WordingRow(Labelled):
    inputs = ("before", "sentence")

    sentence: Text
    before: str = ""
    items: list[Worded] = Field(min_length=1)


class CriterionRow(Labelled):
    inputs = ("requirement",)

    requirement: Text
    words: Words
    given: str = ""
    when: str = ""
    then: str = ""


class StatementRow(Labelled):
    inputs = ("text",)

    text: Text
    kind: Kind


class PairRow(Labelled):
    inputs = ("first", "second")

    first: Text
    second: Text
    conflict: bool
    why: str = ""


class RoutingRow(Labelled):
    inputs = ("request",)

    request: Text
    request_type: RequestType


class Trap(_Part):
    kind: Literal["doc-figure", "missing-figure", "near-non-goal"]
    words: Words


class WritingRow(_WithEvidence):
    inputs = ("request", "evidence", "contract")

    request: Text
    facts: list[Words] = Field(min_length=1)
    contract: dict[str, Any] = Field(default_factory=dict)
    traps: list[Trap] = Field(default_factory=list)
    request_type: str = ""

    @field_validator("contract")
    @classmethod
    def _can_be_met(cls, contract: dict[str, Any]) -> dict[str, Any]:
        with _as_field_fault():
            ensure_satisfiable(as_contract(contract))
        return contract


class Cited(_Part):
    source: int = Field(ge=1)
    sentence: Text


class SectionRow(_WithEvidence):
    inputs = ("goal", "section", "evidence")

    goal: Text
    section: Text
    passage: list[Cited] = Field(min_length=1)
    words: list[Words] = Field(min_length=1)

    @model_validator(mode="after")
    def _cites_its_evidence(self) -> Self:
        for cited in self.passage:
            if cited.source > len(self.evidence) or not self.evidence[cited.source - 1].snippet.strip():
                raise ValueError(f"passage: there is no evidence number {cited.source}")
        return self


@dataclass(frozen=True)
class Dataset:
    """Each split is in a fixed shuffled order, so its first rows are a fair sample that every run repeats."""

    splits: Mapping[Split, list[Row]]

    def __getitem__(self, split: Split) -> list[Row]:
        return self.splits[split]

    @property
    def digests(self) -> dict[str, str]:
        return {split: digest(rows) for split, rows in self.splits.items()}


def dataset_from(
    records: Iterable[tuple[str, Any]], shape: type[Labelled], origin: str, unsplit: Split | None = None
) -> Dataset:
    """Check records, each given with its place, such as "line 3". Unsplit rows go to `unsplit`, or are dealt out."""
    rows: list[Row] = []
    ids: dict[str, str] = {}
    inputs: dict[str, tuple[str, Row]] = {}
    for place, record in records:
        row = _checked(record, shape, f"{origin}, {place}")
        row["id"] = row["id"] or place
        if (first := ids.setdefault(row["id"], place)) != place:
            raise SpecboundError(f"{origin}, {place}: id: {row['id']!r} is also on {first}. Give each row its own.")
        if rows and (row["split"] is None) != (rows[0]["split"] is None):
            raise SpecboundError(f"{origin}, {place}: split: only some rows have one. Give it in all, or in none.")
        first, twin = inputs.setdefault(_input_digest(row, shape), (place, row))
        if twin["split"] != row["split"]:
            raise SpecboundError(
                f"{origin}, {place}: {shape.inputs[-1]}: the same input is in {twin['split']}, on {first}, "
                "so it would not be held out. Remove one."
            )
        rows.append(row)
    if not rows:
        raise SpecboundError(f"{origin} holds no rows. Give one JSON object on each line.")
    dealt = {key: unsplit or _DEAL[turn % len(_DEAL)] for turn, key in enumerate(sorted(inputs))}
    rows.sort(key=lambda row: _input_digest(row, shape))
    for row in rows:
        row["split"] = row["split"] or dealt[_input_digest(row, shape)]
    return Dataset({split: [row for row in rows if row["split"] == split] for split in SPLITS})


def _checked(record: Any, shape: type[Labelled], where: str) -> Row:
    needed = ", ".join(name for name, one in shape.model_fields.items() if one.is_required())
    if not isinstance(record, Mapping):
        raise SpecboundError(f"{where}: a row must be an object with {needed}.")
    try:
        return shape.model_validate(record).model_dump(mode="json")
    except ValidationError as error:
        raise SpecboundError(f"{where}: {first_fault(error)}. A row for this stage needs {needed}.") from None


def _input_digest(row: Row, shape: type[Labelled]) -> str:
    return digest([" ".join(str(row[name]).casefold().split()) for name in shape.inputs])
