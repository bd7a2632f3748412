"""Loading the functions that a user names with `--gate` or `--metric`."""

import pkgutil
import runpy
from collections.abc import Callable
from typing import Any

from specbound.signatures.errors import SpecboundError


def load_gates(names: list[str] | None) -> list[Callable[..., Any]]:
    """Load the gates that are named as `FILE.py:FUNCTION` or `MODULE:FUNCTION`."""
    return [load_function(name, "--gate") for name in names or []]


def load_function(name: str, flag: str) -> Callable[..., Any]:
    where, _, function = name.rpartition(":")
    if not where or not function.isidentifier():
        raise SpecboundError(f"{flag} {name} names no function. Write FILE.py:FUNCTION or MODULE:FUNCTION.")
    try:
        gate = runpy.run_path(where).get(function) if where.endswith(".py") else pkgutil.resolve_name(name)
    except Exception as error:  # The user's module may raise anything.
        raise SpecboundError(
            f"{flag} {name} cannot be loaded ({type(error).__name__}: {error}). Correct it."
        ) from error
    if not callable(gate):
        raise SpecboundError(f"{where} has no function {function}. Check the name.")
    found: Callable[..., Any] = gate
    return found
