"""The rows for a stage: the shipped ones, a JSONL file, or a list."""

from collections.abc import Iterable, Iterator, Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeAlias

from specbound.files.structured import parse
from specbound.files.text import read_text
from specbound.program.compiling.rows import Dataset, Split, dataset_from
from specbound.program.compiling.stages import Stage
from specbound.signatures.errors import SpecboundError

DataLike: TypeAlias = str | Path | Iterable[Mapping[str, Any]] | None


def dataset_for(stage: Stage, data: DataLike, needed: Iterable[Split], unsplit: Split | None = None) -> Dataset:
    """A folder stands for the file in it that is named like the shipped one."""
    if data is None or isinstance(data, str | Path):
        name = f"{stage.dataset}.jsonl"
        path = Path(str(files("specbound.datasets") / name) if data is None else data)
        path = path / name if path.is_dir() else path
        origin, records = str(path), _lines(path)
    elif isinstance(data, Iterable):
        origin, records = "data", ((f"row {number}", row) for number, row in enumerate(data, 1))
    else:
        raise SpecboundError(f"data is a path or a list of rows, not {type(data).__name__}.")
    dataset = dataset_from(records, stage.shape, origin, unsplit)
    if empty := [split for split in needed if not dataset[split]]:
        raise SpecboundError(f"{origin} has no rows for {' or '.join(empty)}. Add rows, or check their split field.")
    return dataset


def _lines(path: Path) -> Iterator[tuple[str, Any]]:
    for number, line in enumerate(read_text(path).replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        if line.strip():
            yield f"line {number}", parse(line, "JSON", f"{path}, line {number},")
