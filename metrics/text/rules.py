"""The word lists and rules in `metrics/data`, with a user's additions merged in."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from difflib import get_close_matches
from functools import cache, lru_cache, wraps
from itertools import groupby
from pathlib import Path
from typing import Any, ParamSpec, TypeAlias, TypeVar

import yaml

from specbound.signatures.errors import SpecboundError

# What a user adds, by the name of the data file that it is merged into.
Additions: TypeAlias = dict[str, Any]

_P = ParamSpec("_P")
_T = TypeVar("_T")
_SHIPPED = Path(__file__).parent.parent / "data"
# The base loader keeps "no" and "on" as words. Its C build is ten times as fast, which a short command notices.
_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
_folders: list[Path] = []
# Additions are held as JSON text, which can be part of a cache's key.
_held = ContextVar("held_rules", default="")


def use_rules(*folders: str | Path) -> None:
    """Merge the YAML files in these folders into the shipped ones, wherever a program holds no rules of its own.

    Lists are extended and mappings merged. Each call replaces the last; `SPECBOUND_RULES` names one more folder.
    """
    _folders[:] = map(Path, folders)
    _of_the_process.cache_clear()


@contextmanager
def using_rules(additions: Additions) -> Iterator[None]:
    """Inside the block, these additions stand in place of the process's. Other threads and tasks are not affected."""
    token = _held.set(json.dumps(additions) if additions else _held.get())
    try:
        yield
    finally:
        _held.reset(token)


def additions_in_force() -> Additions:
    additions: Additions = json.loads(_held.get() or _of_the_process())
    return additions


def from_rules(function: Callable[_P, _T], most: int = 20_000) -> Callable[_P, _T]:
    """Remember what a function derives from the rules, apart for each set of rules."""
    remembered = lru_cache(maxsize=most)(lambda _, *args, **named: function(*args, **named))

    @wraps(function)
    def under_the_rules(*args: _P.args, **named: _P.kwargs) -> _T:
        return remembered(_held.get() or _of_the_process(), *args, **named)  # type: ignore[arg-type]

    return under_the_rules


@cache
def _of_the_process() -> str:
    named = os.environ.get("SPECBOUND_RULES")
    return json.dumps(read_additions([Path(named), *_folders] if named else _folders))


def read_additions(sources: Iterable[Path | Mapping[str, Any]]) -> Additions:
    """Check and join folders of YAML files, and mappings from a file's name to its contents."""
    additions: Additions = {}
    for where, name, added in (part for source in sources for part in _parts(source)):
        if name not in (known := shipped_names()):
            raise SpecboundError(f"{where} extends no rules file; name it after one of: {', '.join(known)}.")
        keys = list(shipped(name))
        for key in _merge(shipped(name), added, where).keys() - keys:
            nearest = get_close_matches(key, keys, n=1, cutoff=0)[0]
            raise SpecboundError(f"{where} has the unknown key {key!r}; the nearest known key is {nearest!r}.")
        additions[name] = _merge(additions.get(name, {}), added, where)
    return additions


def _parts(source: Path | Mapping[str, Any]) -> list[tuple[str, str, Any]]:
    if isinstance(source, Mapping):
        return [(f"rules: {name}", name, added) for name, added in source.items()]
    if not source.is_dir():
        raise SpecboundError(
            f"The rules folder {source} does not exist; correct SPECBOUND_RULES, use_rules() or the setting rules."
        )
    return [
        (str(path), path.stem, read_yaml(path)) for path in sorted(source.iterdir()) if path.suffix in (".yaml", ".yml")
    ]


def read_yaml(path: Path) -> Any:
    try:
        return yaml.load(path.read_bytes(), _LOADER) or {}
    except (OSError, yaml.YAMLError) as error:
        raise SpecboundError(f"{path} cannot be read as YAML: {' '.join(str(error).split())}") from None


def _merge(base: Any, added: Any, where: str) -> Any:
    if isinstance(base, dict) and isinstance(added, dict):
        if "required_sections" in added:  # A document type with sections of its own replaces the earlier one.
            return added
        merged = {key: _merge(base[key], new, f"{where}: {key}") if key in base else new for key, new in added.items()}
        return base | merged
    if isinstance(base, list) and isinstance(added, list) and all(isinstance(entry, str) for entry in added):
        return base + [entry for entry in added if entry not in base]
    if isinstance(base, str) and isinstance(added, str):
        return added
    shape = "a mapping" if isinstance(base, dict) else "a list of words" if isinstance(base, list) else "one value"
    raise SpecboundError(f"{where} must be {shape}.")


def shipped_names() -> list[str]:
    return sorted(path.stem for path in _SHIPPED.glob("*.yaml"))


@cache
def shipped(name: str) -> dict[str, Any]:
    """The contents of one data file, without additions."""
    contents: dict[str, Any] = read_yaml(_SHIPPED / f"{name}.yaml")
    return contents


@from_rules
def rules(name: str) -> dict[str, Any]:
    """The contents of one data file, with the additions in force."""
    merged: dict[str, Any] = _merge(shipped(name), additions_in_force().get(name, {}), name)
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
