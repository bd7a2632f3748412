"""Labelled rows: what each dataset's rows hold, and their division into train, dev and test."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar, Literal, Self, get_args

from pydantic import AfterValidator, ConfigDict, Field, ValidationError, field_validator, model_validator

from specbound.metrics.checking import ensure_satisfiable
from specbound.metrics.document_types import document_type
from specbound.metrics.labels import corrected_items
from specbound.metrics.text.masking import each_text, mask
from specbound.metrics.text.pii import redact
from specbound.program.optimize.candidate import digest
from specbound.program.requirements.intake import refuse_unreadable
from specbound.signatures.contract import as_contract, first_fault
from specbound.signatures.errors import SpecboundError
from specbound.signatures.evidence import Evidence, as_evidence
from specbound.signatures.record import Record
from specbound.signatures.requirements import Kind, Status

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
    evidence: list[Evidence] = Field(default_factory=list)

    @field_validator("evidence", mode="before")
    @classmethod
    def _from_snippets(cls, given: Any) -> list[Evidence]:
        with _as_field_fault():
            return as_evidence([given] if isinstance(given, str) else given)


class Fact(_Part):
    words: Words
    field: Literal["functional", "non_functional", "constraint", "dependency", "non_goal"]


class RequestRow(Labelled):
    inputs = ("text",)

    text: Text
    facts: list[Fact] | None = None
    requirements: Any = None
    conflict: bool | None = None
    status: list[Status] = Field(default_factory=list)
    shape: str = ""

    @field_validator("status", mode="before")
    @classmethod
    def _one_or_many(cls, status: Any) -> Any:
        return [status] if isinstance(status, str) else status

    @field_validator("requirements")
    @classmethod
    def _as_items(cls, corrected: Any) -> Any:
        return corrected and corrected_items(corrected)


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
    words: list[Text] = Field(default_factory=list)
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
    request_type: str

    @field_validator("request_type")
    @classmethod
    def _is_known(cls, name: str) -> str:
        with _as_field_fault():
            return document_type(name).name


class Mistake(_Part):
    kind: Literal["doc-figure", "missing-figure", "near-non-goal"]
    words: Words


class WritingRow(_WithEvidence):
    inputs = ("request", "evidence", "contract")

    request: Text
    facts: list[Words] = Field(default_factory=list)
    document: Text | None = None
    contract: dict[str, Any] = Field(default_factory=dict)
    traps: list[Mistake] = Field(default_factory=list)
    request_type: str = ""

    @field_validator("contract", mode="before")
    @classmethod
    def _can_be_met(cls, given: Any) -> dict[str, Any]:
        with _as_field_fault():
            ensure_satisfiable(contract := as_contract(given))
            if contract.request_type:
                document_type(contract.request_type)
        return dict(given) if isinstance(given, Mapping) else contract.model_dump(exclude_defaults=True)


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
    for place, record in records:
        row = _checked(record, shape, f"{origin}, {place}", own_labels)
        row["id"] = row["id"] or place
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
        raise SpecboundError(f"{origin} holds no rows. Give one JSON object on each line, or a CSV table.")
    dealt = [(key, row | {"split": row["split"] or _DEAL[int(key, 16) % len(_DEAL)]}) for key, row in rows]
    return Dataset(origin, sorted(dealt, key=lambda pair: pair[0]), names_splits=rows[0][1]["split"] is not None)


def _checked(record: Any, shape: type[Labelled], where: str, own_labels: bool) -> Row:
    needed = ", ".join(name for name, one in shape.model_fields.items() if one.is_required())
    if not isinstance(record, Mapping):
        raise SpecboundError(f"{where}: a row must be an object with {needed}.")
    extra = {name: value for name, value in record.items() if own_labels and name not in shape.model_fields}
    try:
        row = shape.model_validate({name: value for name, value in record.items() if name not in extra})
    except ValidationError as error:
        raise SpecboundError(f"{where}: {first_fault(error)}. A row for this stage needs {needed}.") from None
    return mask(row.model_dump(mode="json") | extra)
