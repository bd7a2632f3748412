"""A task, and the trace from each requirement to its design, tasks and tests."""

from typing import Literal, TypeAlias

from pydantic import Field

from specbound.signatures.record import Record
from specbound.signatures.report import Report

Outcome: TypeAlias = Literal["passed", "failed", "skipped"]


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
