"""What the gates found, and what they could not check."""

from typing import Any, Literal, TypeAlias

from pydantic import Field, computed_field, model_validator

from specbound.signatures.record import Record, Result

Severity: TypeAlias = Literal["error", "warning"]


class Finding(Record):
    """One fault. `text[start:end]` is the words at fault, and is empty when something is absent from the whole text.

    `line` counts from 1. `check` sets it from `start`, so a gate need not. `requirement` is the id of the requirement
    concerned, and `section` the title of the section.
    """

    code: str
    severity: Severity = "error"
    message: str
    hint: str = ""
    start: int = 0
    end: int = 0
    line: int = 1
    requirement: str | None = None
    section: str | None = None


class Skipped(Record):
    """A check that was asked for and could not be made."""

    code: str
    reason: str


class Report(Result):
    """The result of a check. `passed` and `complete` follow from the findings, so they cannot disagree with them.

    `reviewed` says whether a strong model read the whole document for the faults that turn on meaning.
    """

    findings: list[Finding] = Field(default_factory=list)
    skipped: list[Skipped] = Field(default_factory=list)
    reviewed: bool = False

    @model_validator(mode="before")
    @classmethod
    def _drop_derived(cls, given: Any) -> Any:
        if isinstance(given, dict):
            return {key: value for key, value in given.items() if key not in cls.model_computed_fields}
        return given

    @computed_field  # type: ignore[prop-decorator]
    @property
    def passed(self) -> bool:
        """No finding is an error."""
        return not self.errors

    @computed_field  # type: ignore[prop-decorator]
    @property
    def complete(self) -> bool:
        """Nothing was skipped."""
        return not self.skipped

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity == "error"]
