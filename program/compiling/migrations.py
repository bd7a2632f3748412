"""How a program that an earlier release exported is carried over to today's signatures.

After a release, every change to the set of predictors or to a signature's fields needs one more `Migration` here.
The stored programs in `tests/compiling/programs/` fail to load until it is there.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from specbound.program.compiling.tuning import Demo

Entries = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Reshaped:
    """A signature's fingerprint before and after, and what turns an old demo into a new one."""

    before: str
    after: str
    demo: Callable[[Demo], Demo] = dict


@dataclass(frozen=True)
class Migration:
    """From one signature version to the next. Predictors are named by their paths, in `reshaped` the new ones."""

    added: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    moved: Mapping[str, str] = field(default_factory=dict)
    reshaped: Mapping[str, Reshaped] = field(default_factory=dict)


# The first leads from version 1 to version 2.
MIGRATIONS: list[Migration] = []


def signature_version() -> int:
    return len(MIGRATIONS) + 1


def migrated(entries: Entries, version: int) -> tuple[Entries, set[str]]:
    """The entries in today's form, and the predictors that are newer than they are.

    An entry whose fingerprint is not the released one is left as it is, to be refused by name.
    """
    newer: set[str] = set()
    for step in MIGRATIONS[version - 1 :]:
        entries = {step.moved.get(name, name): entry for name, entry in entries.items() if name not in step.removed}
        newer = {step.moved.get(name, name) for name in newer} | set(step.added)
        for name, change in step.reshaped.items():
            if name in entries and entries[name]["fingerprint"] == change.before:
                demos = [change.demo(demo) for demo in entries[name]["demos"]]
                entries[name] = entries[name] | {"fingerprint": change.after, "demos": demos}
    return entries, newer
