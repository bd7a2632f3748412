"""The rows for a stage: the shipped ones, a JSONL or CSV file, or a list."""

import re
from collections.abc import Iterable, Iterator, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeAlias

import dspy

from specbound.files.csv_rows import csv_rows
from specbound.files.structured import parse, read_structured
from specbound.files.text import read_text
from specbound.program.optimize.rows import Dataset, Labelled, dataset_from
from specbound.program.optimize.stages import Stage
from specbound.signatures.errors import SpecboundError

DataLike: TypeAlias = str | Path | Iterable[Any] | None

_TABLES = (".csv", ".tsv")
_TEXT_FIELDS = {"document"}


def dataset_for(stage: Stage, data: DataLike, *, own_labels: bool = False) -> Dataset:
    """A folder stands for the file in it that is named like the shipped one."""
    if data is None or isinstance(data, str | Path):
        name = f"{stage.dataset}.jsonl"
        path = Path(str(files("specbound.datasets") / name) if data is None else data)
        path = path / name if path.is_dir() else path
        origin, records = str(path), _table(path, stage.shape) if path.suffix.lower() in _TABLES else _lines(path)
    elif isinstance(data, Iterable):
        origin, records = "data", ((f"row {number}", _as_record(row)) for number, row in enumerate(data, 1))
    else:
        raise SpecboundError(f"data is a path or a list of rows, not {type(data).__name__}.")
    return dataset_from(records, stage.shape, origin, own_labels)


def _as_record(row: Any) -> Any:
    """A path stands for what its file holds."""
    if not isinstance(row, Mapping | dspy.Example):
        return row
    return {name: _contents(value) if isinstance(value, Path) else value for name, value in row.items()}


def _contents(path: Path) -> Any:
    return read_structured(path) if path.suffix.lower() == ".json" else read_text(path)


def _lines(path: Path) -> Iterator[tuple[str, Any]]:
    for number, line in enumerate(read_text(path).replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        if line.strip():
            yield f"line {number}", parse(line, "JSON", f"{path}, line {number},")


def _table(path: Path, shape: type[Labelled]) -> Iterator[tuple[str, Any]]:
    header, *rows = csv_rows(read_text(path), path) or [[]]
    names = [name.lower().replace(" ", "_") for name in header]
    if twice := [name for name in names if names.count(name) > 1]:
        raise SpecboundError(f"{path} has the column {twice[0]!r} twice. Keep one.")
    texts = _TEXT_FIELDS | {name for name, field in shape.model_fields.items() if field.annotation is str}
    for number, cells in enumerate(rows, 2):
        given = [(name, cell) for name, cell in zip(names, cells, strict=True) if cell]
        where = f"{path}, row {number}"
        yield f"row {number}", {name: cell if name in texts else _typed(name, cell, where) for name, cell in given}


def _typed(name: str, cell: str, where: str) -> Any:
    """A cell holds a list or an object as JSON. Key words may also stand between semicolons or commas."""
    if cell.startswith(("[", "{")):
        return parse(cell, "JSON", f"{where}: {name}")
    return re.split(r"\s*;\s*|,(?!\d)\s*", cell) if name == "words" else cell
