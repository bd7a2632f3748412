"""Reads what an argument names: a file, standard input, or a function of the user's."""

import pkgutil
import runpy
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

from specbound.files.sources import source_text
from specbound.files.text import MAX_FILE_BYTES, decode
from specbound.signatures.errors import SpecboundError

STDIN = Path("-")


def request_argument(path: Path) -> str | Path:
    """What to hand a job: the path, which it reads by its kind, or the text of standard input."""
    return read_argument(path) if path == STDIN else path


def read_argument(path: Path) -> str:
    if path != STDIN:
        return source_text(path)
    data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise SpecboundError(f"Standard input is over the limit of {MAX_FILE_BYTES // 10**6} MB. Split it.")
    if not (text := decode(data, "Standard input")).strip():
        raise SpecboundError("Standard input is empty. Pipe text in, or name a file.")
    return text


def load_function(name: str, flag: str) -> Callable[..., Any]:
    """Load the function that is named as `FILE.py:FUNCTION` or `MODULE:FUNCTION`."""
    where, _, function = name.rpartition(":")
    if not where or not function.isidentifier():
        raise SpecboundError(f"{flag} {name} names no function. Write FILE.py:FUNCTION or MODULE:FUNCTION.")
    try:
        found = runpy.run_path(where).get(function) if where.endswith(".py") else pkgutil.resolve_name(name)
    except Exception as error:  # The user's module may raise anything.
        raise SpecboundError(
            f"{flag} {name} cannot be loaded ({type(error).__name__}: {error}). Correct it."
        ) from error
    if not callable(found):
        raise SpecboundError(f"{where} has no function {function}. Check the name.")
    return cast(Callable[..., Any], found)
