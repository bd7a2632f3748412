"""Labelled rows from wherever they are: the shipped ones, a file, a list, a DataFrame or an MLflow dataset."""

import ast
import logging
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeAlias

import dspy
from pydantic import BaseModel

from specbound.files.csv_rows import csv_rows
from specbound.files.structured import parse, read_json_lines, read_structured
from specbound.files.text import read_text
from specbound.metrics.text.masking import mask
from specbound.program.optimize.rows import Dataset, dataset_from
from specbound.program.optimize.stages import STAGES, Stage
from specbound.signatures.contract import Contract
from specbound.signatures.errors import SpecboundError
from specbound.signatures.settings import Settings
from specbound.tracking.datasets import DATASET_URI, merge_rows, records_in, rows_from
from specbound.tracking.store import experiment_id, open_store

DataLike: TypeAlias = str | Path | Iterable[Any] | None

_SHIPPED = files("specbound.datasets")
# All of a brief's criteria would be 1,200 rows, and a compile without a cap scores every test row twice.
_CRITERIA_OF_A_BRIEF = 2
_TABLES = (".csv", ".tsv")
# What pandas calls the column in which it has saved its index.
_INDEX_COLUMN = re.compile(r"(?:unnamed:_\d+)?")
_TEXT_FIELDS = {"document", "given", "when", "then"} | {
    name for stage in STAGES.values() for name, field in stage.shape.model_fields.items() if field.annotation is str
}


def dataset_for(stage: Stage, data: DataLike, *, own_labels: bool = False) -> Dataset:
    """The rows for a stage, checked. A folder stands for the file in it that is named like the shipped one."""
    name = f"{stage.dataset}.jsonl"
    if data is None:
        return dataset_from(_shipped_rows(stage), stage.shape, str(_SHIPPED / name), own_labels)
    if isinstance(data, str | Path) and Path(data).is_dir():
        data = Path(data, name)
    origin, records = _records(data)
    # Corrections hold both kinds of row, and one for `write` alone has no request to finalize.
    kept = [one for one in records if "request" in stage.shape.inputs or not _is_for_write(one[1])] or records
    if len(kept) < len(records):
        logging.getLogger("specbound").warning("Rows for the stage write are left out: %d.", len(records) - len(kept))
    return dataset_from(kept, stage.shape, origin, own_labels)


def store_rows(data: DataLike, name: str) -> Any:
    """Add rows to the MLflow evaluation dataset of this name, and return it. Secrets and personal data are replaced.

    `data` is anything that `compile` takes. A row whose input is there already updates that row's labels.
    """
    origin, records = _records(data)
    for place, row in records:
        if not (isinstance(row, Mapping) and any(row.get(field) for field in ("text", "request", "requirement"))):
            raise SpecboundError(f"{origin}, {place}: a row must be an object with text, request or requirement.")
    if not records:
        raise SpecboundError(f"{origin} holds no rows, so nothing was stored.")
    rows = mask([row for _, row in records])
    with open_store() as client:
        return merge_rows(client, experiment_id(client), name, rows, Settings(), with_text=True)


def _shipped_rows(stage: Stage) -> Iterator[tuple[str, Any]]:
    """A stage's own file and the labelled briefs, each row with its id as its place."""
    briefs = labelled_briefs()
    if stage.name == "criteria":
        briefs = [row | {"criteria": dict(list(row["criteria"].items())[:_CRITERIA_OF_A_BRIEF])} for row in briefs]
    return ((row["id"], row) for row in [*_shipped(stage.dataset), *briefs])


def labelled_briefs() -> list[dict[str, Any]]:
    """The labels, each with the text of the brief that has its id."""
    texts = {row["id"]: row["text"] for row in _shipped("briefs")}
    return [row | {"text": texts[row["id"]]} for row in _shipped("brief_labels")]


def _shipped(name: str) -> list[dict[str, Any]]:
    return [row for _, row in read_json_lines(Path(str(_SHIPPED / f"{name}.jsonl")))]


def _records(data: Any) -> tuple[str, list[tuple[str, Any]]]:
    """Where the rows come from, and each one with its place there."""
    origin = "data"
    if isinstance(data, str | Path) and Path(data).as_posix().startswith(DATASET_URI):
        origin = Path(data).as_posix()
        data = records_in(origin)
    elif isinstance(data, str | Path) and Path(data).suffix.lower() in _TABLES:
        header, *lines = csv_rows(read_text(Path(data)), Path(data)) or [[]]
        return str(data), list(_table(str(data), header, enumerate(lines, 2)))
    elif isinstance(data, str | Path):
        return str(data), [(f"line {number}", row) for number, row in read_json_lines(Path(data))]
    elif hasattr(data, "merge_records"):
        origin, data = DATASET_URI + data.name, records_in(data)
    elif hasattr(frame := getattr(data, "df", data), "notna") and hasattr(frame, "columns"):  # `mlflow.data` has `df`.
        cells = frame.convert_dtypes().astype(object).where(frame.notna(), None).to_numpy().tolist()
        data = [row for _, row in _table(origin, frame.columns, enumerate(cells, 1))]
    if not isinstance(data, Iterable) or isinstance(data, Mapping):
        raise SpecboundError(f"data is a path, a list of rows, a DataFrame or a dataset, not {type(data).__name__}.")
    rows = list(map(_as_record, data))
    if all(isinstance(row, Mapping) and isinstance(row.get("inputs"), Mapping) for row in rows):
        rows = rows_from(rows)
    return origin, [(f"row {number}", row) for number, row in enumerate(rows, 1)]


def _is_for_write(row: Any) -> bool:
    return isinstance(row, Mapping) and "request" in row and "text" not in row


def _as_record(row: Any) -> Any:
    """A row as plain data. A path stands for what its file holds."""
    if not isinstance(row, Mapping | dspy.Example):
        return row
    return {name: _contents(value) if isinstance(value, Path) else _plain(value) for name, value in row.items()}


def _plain(value: Any) -> Any:
    """Records and arrays as dicts and lists. Anything else is a label for a metric of the user's, and stays."""
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", exclude_defaults=isinstance(value, Contract))
    if isinstance(value, dict):
        return {name: _plain(part) for name, part in value.items()}
    if isinstance(value, float) and math.isnan(value):
        return None
    value = value.tolist() if hasattr(value, "tolist") else value
    return list(map(_plain, value)) if isinstance(value, list) else value


def _contents(path: Path) -> Any:
    return read_structured(path) if path.suffix.lower() == ".json" else read_text(path)


def _table(origin: str, header: Iterable[Any], lines: Iterable[tuple[int, Sequence[Any]]]) -> Iterator[tuple[str, Any]]:
    """The rows of a CSV file or a DataFrame, without their empty cells."""
    names = [str(name).strip().lower().replace(" ", "_") for name in header]
    if twice := [name for name in names if names.count(name) > 1]:
        raise SpecboundError(f"{origin} has the column {twice[0]!r} twice. Keep one.")
    for number, cells in lines:
        row = {
            name: _typed(name, cell, f"{origin}, row {number}")
            for name, cell in zip(names, cells, strict=True)
            if cell is not None and str(cell).strip() and not (_INDEX_COLUMN.fullmatch(name) and str(cell).isdigit())
        }
        if row:
            yield f"row {number}", row


def _typed(name: str, cell: Any, where: str) -> Any:
    """A list or an object is JSON, or as pandas writes it. Questions may be lines, and key words `a; b` or `a, b`."""
    if isinstance(cell, dict):  # Parquet gives each row the keys of every other.
        return {key: part for key, part in cell.items() if part is not None}
    if name in _TEXT_FIELDS or not isinstance(cell, str):
        return cell
    if (cell := cell.strip()).startswith(("[", "{")):
        try:
            return parse(cell, "JSON", f"{where}: {name}")
        except SpecboundError:
            with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
                return ast.literal_eval(cell)
            raise
    if name == "questions":
        return [line for line in cell.splitlines() if line.strip()]
    return re.split(r"\s*;\s*|,(?!\d)\s*", cell) if name == "words" else cell
