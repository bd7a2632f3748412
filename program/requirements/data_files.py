"""The tables of this stage, read from `data/`."""

from functools import cache
from pathlib import Path
from typing import Any

from specbound.metrics.text.rules import read_yaml


@cache
def table(name: str) -> Any:
    return read_yaml(Path(__file__).parent / "data" / f"{name}.yaml")
