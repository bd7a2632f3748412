"""The word lists and rules in `metrics/data`, with a user's additions merged in."""

import os
import re
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

import yaml

from specbound.signatures.errors import SpecboundError

_P = ParamSpec("_P")
_T = TypeVar("_T")
_SHIPPED = Path(__file__).parent.parent / "data"
# The base loader keeps "no" and "on" as words. Its C build is ten times as fast, which a short command notices.
_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
_forget: list[Callable[[], None]] = []
_folders: list[Path] = []


def use_rules(*folders: str | Path) -> None:
    """Merge the YAML files in these folders into the shipped ones of the same names, for the whole process.

    Lists are extended and mappings merged. Each call replaces the last; `SPECBOUND_RULES` names one more folder.
    """
    _folders[:] = map(Path, folders)
    for forget in _forget:
        forget()


def from_rules(function: Callable[_P, _T]) -> Callable[_P, _T]:
    """Remember what a function derives from the rules, until the rules change."""
    remembered = lru_cache(maxsize=20_000)(function)
    _forget.append(remembered.cache_clear)
    return cast("Callable[_P, _T]", remembered)


@from_rules
def _additions() -> list[Path]:
    named = os.environ.get("SPECBOUND_RULES")
    known = sorted(path.stem for path in _SHIPPED.glob("*.yaml"))
    paths = []
    for folder in [Path(named), *_folders] if named else _folders:
        if not folder.is_dir():
            raise SpecboundError(f"The rules folder {folder} does not exist; correct SPECBOUND_RULES or use_rules().")
        paths += sorted(path for path in folder.iterdir() if path.suffix in (".yaml", ".yml"))
    for path in paths:
        if path.stem not in known:
            raise SpecboundError(f"{path} extends no rules file; name it after one of: {', '.join(known)}.")
    return paths


def _read(path: Path) -> Any:
    try:
        return yaml.load(path.read_bytes(), _LOADER) or {}
    except (OSError, yaml.YAMLError) as error:
        raise SpecboundError(f"{path} cannot be read as YAML: {' '.join(str(error).split())}") from None


def _merge(base: Any, added: Any, where: str) -> Any:
    if isinstance(base, dict) and isinstance(added, dict):
        merged = {key: _merge(base[key], new, f"{where}: {key}") if key in base else new for key, new in added.items()}
        return base | merged
    if isinstance(base, list) and isinstance(added, list) and all(isinstance(entry, str) for entry in added):
        return base + added
    if isinstance(base, str) and isinstance(added, str):
        return added
    shape = "a mapping" if isinstance(base, dict) else "a list of words" if isinstance(base, list) else "one value"
    raise SpecboundError(f"{where} must be {shape}.")


@from_rules
def rules(name: str) -> dict[str, Any]:
    """The contents of one data file."""
    merged: dict[str, Any] = _read(_SHIPPED / f"{name}.yaml")
    for path in _additions():
        if path.stem == name:
            keys = list(merged)
            merged = _merge(merged, _read(path), str(path))
            for key in merged.keys() - keys:
                nearest = get_close_matches(key, keys, n=1, cutoff=0)[0]
                raise SpecboundError(f"{path} has the unknown key {key!r}; the nearest known key is {nearest!r}.")
    return merged


@from_rules
def listed(name: str, key: str) -> frozenset[str]:
    """One list of a data file, in lower case."""
    return frozenset(entry.lower() for entry in rules(name)[key])


def either(phrases: Iterable[str]) -> str:
    """A regular expression for any of the phrases, the longest first. Grouping by first letter keeps it quick."""
    ordered = sorted(set(filter(None, phrases)), key=lambda phrase: (phrase[0], -len(phrase), phrase))
    groups = [
        f"{re.escape(first)}(?:{'|'.join(re.escape(phrase[1:]) for phrase in group)})"
        for first, group in groupby(ordered, key=lambda phrase: phrase[0])
    ]
    return f"(?:{'|'.join(groups) or '(?!)'})"


@from_rules
def phrases(name: str, key: str) -> re.Pattern[str]:
    """Finds any entry of a list, as whole words, in text that `fold` has prepared."""
    return re.compile(rf"(?<![\w-]){either(listed(name, key))}(?![\w-])")


def fold(text: str) -> str:
    """Lower case with straight apostrophes, of the same length, so that offsets hold."""
    return text.replace("İ", "I").lower().replace("’", "'")
