"""Labelled rows: what a row of each stage holds, and their division into train, dev and test."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, Literal, Self, get_args

from pydantic import AfterValidator, ConfigDict, Field, ValidationError, field_validator, model_validator

from specbound.metrics.checking import ensure_satisfiable
from specbound.metrics.document_types import document_type
from specbound.metrics.requirement_lists import HOW_TO_LIST, read_items
from specbound.metrics.text.masking import each_text, mask
from specbound.metrics.text.pii import redact
from specbound.program.optimize.conversions import criterion_rows, upgraded, writing_row
from specbound.program.requirements.intake import refuse_unreadable
from specbound.signatures.contract import as_contract, first_fault
from specbound.signatures.errors import SpecboundError
from specbound.signatures.evidence import Evidence, as_evidence
from specbound.signatures.record import Record, digest
from specbound.signatures.requirements import Status

Row = dict[str, Any]
Split = Literal["train", "dev", "test"]
SPLITS: tuple[Split, ...] = get_args(Split)
# A row that names no split takes one of these by the digest of its input, so no other row can move it.
_DEAL: tuple[Split, ...] = ("train",) * 5 + ("dev",) * 2 + ("test",) * 3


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


class _RowPart(Record):
    model_config = ConfigDict(coerce_numbers_to_str=True)


class Labelled(_RowPart):
    """A row of a dataset. `inputs` names the fields that the program is given; the others are labels."""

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

    @staticmethod
    def from_request(request: Row) -> list[Row]:
        """The rows of this class that a `RequestRow` gives."""
        return []


class Fact(_RowPart):
    words: Words
    field: Literal["functional", "non_functional", "constraint", "dependency", "non_goal"] | None = None


class LabelledQuestion(_RowPart):
    model_config = ConfigDict(extra="allow")

    question: Text


class RequestRow(Labelled):
    inputs = ("text",)

    text: Text
    requirements: Any = None
    criteria: dict[str, Text] | None = None
    questions: list[Text | LabelledQuestion] | None = None
    document: Text | None = None
    facts: list[Fact] | None = None
    conflict: bool | None = None
    status: list[Status] = Field(default_factory=list)
    shape: str = ""

    @field_validator("status", mode="before")
    @classmethod
    def _one_or_many(cls, status: Any) -> Any:
        return [status] if isinstance(status, str) else status

    @field_validator("requirements")
    @classmethod
    def _as_items(cls, given: Any) -> Any:
        with _as_field_fault():
            items = read_items(given)
        if given and not items:
            raise ValueError(HOW_TO_LIST)
        return given and {"items": [item.model_dump(include={"id", "kind", "text", "criteria"}) for item in items]}

    @model_validator(mode="after")
    def _criteria_have_items(self) -> Self:
        if unknown := (self.criteria or {}).keys() - {item.id for item in read_items(self.requirements)}:
            raise ValueError(f"criteria: there is no requirement {min(unknown)}")
        return self


class CriterionRow(Labelled):
    inputs = ("requirement",)

    requirement: Text
    words: list[Text] = Field(default_factory=list)
    given: Text | None = None
    when: Text | None = None
    then: Text | None = None

    @staticmethod
    def from_request(request: Row) -> list[Row]:
        return criterion_rows(request)

    @field_validator("given", "when", "then", mode="before")
    @classmethod
    def _blank_is_absent(cls, part: Any) -> Any:
        return part or None


class Mistake(_RowPart):
    kind: Literal["doc-figure", "missing-figure", "near-non-goal"]
    words: Words


class WritingRow(Labelled):
    inputs = ("request", "evidence", "contract")

    request: Text
    evidence: list[Evidence] = Field(default_factory=list)
    contract: dict[str, Any] = Field(default_factory=dict)
    document: Text | None = None
    facts: list[Words] = Field(default_factory=list)
    traps: list[Mistake] = Field(default_factory=list)
    request_type: str = ""

    @staticmethod
    def from_request(request: Row) -> list[Row]:
        return [writing_row(request)]

    @field_validator("evidence", mode="before")
    @classmethod
    def _from_snippets(cls, given: Any) -> list[Evidence]:
        with _as_field_fault():
            return as_evidence([given] if isinstance(given, str) else given)

    @field_validator("contract", mode="before")
    @classmethod
    def _can_be_met(cls, given: Any) -> dict[str, Any]:
        with _as_field_fault():
            ensure_satisfiable(contract := as_contract(given))
            if contract.request_type:
                document_type(contract.request_type)
        return dict(given) if isinstance(given, Mapping) else contract.model_dump(exclude_defaults=True)


@dataclass(frozen=True)
class Dataset:
    """Rows by the digest of their input, in that order, so the first of a split are a fair and fixed sample."""

    name: str
    rows: list[tuple[str, Row]]
    names_splits: bool

    def __getitem__(self, split: str) -> list[Row]:
        return [row for _, row in self.rows if row["split"] == split]

    @property
    def digests(self) -> dict[str, str]:
        return {split: digest(self[split]) for split in SPLITS}

    def input_digests(self, *splits: Split) -> list[str]:
        return [key for key, row in self.rows if row["split"] in splits]

    def only(self, is_wanted: Callable[[Row], bool]) -> "Dataset":
        return replace(self, rows=[(key, row) for key, row in self.rows if is_wanted(row)])

    def for_compiling(self) -> "Dataset":
        """Train rows become demos, so their personal data goes. If chance left dev empty, train lends it a row."""
        rows = [(key, each_text(row, redact) if row["split"] == "train" else dict(row)) for key, row in self.rows]
        train = [row for _, row in rows if row["split"] == "train"]
        if not self.names_splits and not self["dev"] and len(train) > 1:
            train[-1]["split"] = "dev"
        return replace(self, rows=rows)


def dataset_from(records: Iterable[tuple[str, Any]], shape: type[Labelled], origin: str, own_labels: bool) -> Dataset:
    """Check records, each given with its place, such as "line 3". With `own_labels`, unknown fields are a metric's."""
    rows: list[tuple[str, Row]] = []
    ids: dict[str, str] = {}
    inputs: dict[str, tuple[str, Row]] = {}
    for place, row in _rows_of(records, shape, origin, own_labels):
        key = digest([" ".join(str(row[name]).casefold().split()) for name in shape.inputs])
        if (first := ids.setdefault(row["id"], place)) != place:
            raise SpecboundError(f"{origin}, {place}: id: {row['id']!r} is also on {first}. Give each row its own.")
        if rows and (row["split"] is None) != (rows[0][1]["split"] is None):
            raise SpecboundError(f"{origin}, {place}: split: only some rows have one. Give it in all, or in none.")
        first, twin = inputs.setdefault(key, (place, row))
        if twin["split"] != row["split"]:
            raise SpecboundError(
                f"{origin}, {place}: {shape.inputs[-1]}: the same input is in {twin['split']}, on {first}, "
                "so it would not be held out. Remove one."
            )
        rows.append((key, row))
    if not rows:
        raise SpecboundError(f"{origin} holds no rows for this stage. Give a JSON object on each line, or a CSV table.")
    dealt = [(key, row | {"split": row["split"] or _DEAL[int(key, 16) % len(_DEAL)]}) for key, row in rows]
    return Dataset(origin, sorted(dealt, key=lambda pair: pair[0]), names_splits=rows[0][1]["split"] is not None)


def _rows_of(
    records: Iterable[tuple[str, Any]], shape: type[Labelled], origin: str, own_labels: bool
) -> Iterator[tuple[str, Row]]:
    """Each record as a checked row. A labelled request gives whatever rows the class can make of it."""
    for place, record in records:
        where, record = f"{origin}, {place}", upgraded(record)
        is_request = isinstance(record, Mapping) and "text" in record and shape.inputs[0] not in record
        row = _checked(record, RequestRow if is_request else shape, where, own_labels)
        row["id"] = row["id"] or place
        if not is_request:
            yield place, row
            continue
        own = {name: value for name, value in row.items() if name not in RequestRow.model_fields}
        for one in shape.from_request(row):
            yield place, _checked(one | own, shape, where, own_labels)


def _checked(record: Any, shape: type[Labelled], where: str, own_labels: bool) -> Row:
    needed = ", ".join(name for name, one in shape.model_fields.items() if one.is_required())
    if not isinstance(record, Mapping):
        raise SpecboundError(f"{where}: a row must be an object with {needed}.")
    extra = {name: value for name, value in record.items() if own_labels and name not in shape.model_fields}
    given = {name: value for name, value in record.items() if name not in extra and value is not None}
    try:
        row = shape.model_validate(given)
    except ValidationError as error:
        raise SpecboundError(f"{where}: {first_fault(error)}. A row for this stage needs {needed}.") from None
    return mask(row.model_dump(mode="json") | extra)
