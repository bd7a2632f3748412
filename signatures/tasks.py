"""A task, and the trace from each requirement to its design, tasks and tests."""

from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from pydantic import Field

from specbound.signatures.record import Record
from specbound.signatures.report import Finding, Report
from specbound.signatures.requirements import Finalized

Outcome: TypeAlias = Literal["passed", "failed", "skipped"]
State: TypeAlias = Literal["runs", "skipped", "todo"]


class Task(Record):
    """One checkbox of `tasks.md`. `depends_on` holds task numbers; `stale` says why it needs another look."""

    number: str
    text: str
    done: bool = False
    requirements: list[str] = Field(default_factory=list)
    depends_on: list[str] = Field(default_factory=list)
    done_when: str = ""
    stale: str = ""
    notes: list[str] = Field(default_factory=list)


class Case(NamedTuple):
    """One run of a test. `place` is its class or file, and `marked` holds the ids of its `requirement` markers.

    One that `is_outside_a_test` stands for a file, class or hook that broke or was skipped.
    """

    name: str
    place: str
    outcome: Outcome
    marked: list[str]
    suites: tuple[str, ...] = ()
    is_outside_a_test: bool = False
    may_be_todo: bool = False


class WrittenTest(NamedTuple):
    """A test in the code. `names` leads from its file through its groups to itself; `said` is comments and markers.

    A "skipped" one runs only on demand. A "todo" is unwritten or known to fail, whatever a report says of it.
    """

    names: list[str]
    said: list[str]
    state: State = "runs"


class Spec(NamedTuple):
    """Requirements with their design and tasks, where those are written. Only our own folders are cited as `[n]`.

    `name` is that of its folder, by which an id may be marked as this spec's or another's. `masked` warns of the
    secrets in its files, and `waiting` is a file with edits that no update has taken in.
    """

    finalized: Finalized
    design: str | None = None
    tasks: str | None = None
    is_ours: bool = False
    name: str = ""
    masked: tuple[Finding, ...] = ()
    waiting: Path | None = None

    @property
    def ids(self) -> list[str]:
        return [cited.id for cited in self.finalized.cited()]

    @property
    def numbers(self) -> dict[int, str] | None:
        return {cited.number: cited.id for cited in self.finalized.cited()} if self.is_ours else None


class TracedRequirement(Record):
    """The design sections, task numbers and tests that cite a requirement, and the result of each test that ran."""

    id: str
    text: str
    design: list[str] = Field(default_factory=list)
    tasks: list[str] = Field(default_factory=list)
    tests: list[str] = Field(default_factory=list)
    results: dict[str, Outcome] = Field(default_factory=dict)


class Trace(Report):
    """The result of `trace`."""

    requirements: list[TracedRequirement] = Field(default_factory=list)
    tasks: list[Task] = Field(default_factory=list)
