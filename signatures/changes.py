"""The results of `diff` and `update`."""

from typing import Literal

from pydantic import Field

from specbound.signatures.errors import SpecboundError
from specbound.signatures.record import Record
from specbound.signatures.requirements import Finalized
from specbound.signatures.written import Run, Written

Side = Literal["edit", "request"]


class Detail(Record):
    """One thing that differs in a changed item."""

    what: Literal["figure", "id", "kind", "priority", "rationale", "criteria"]
    before: str
    after: str


class Change(Record):
    """`before` and `after` are the item's wording, and null on the side where it does not exist."""

    id: str
    kind: str
    before: str | None = None
    after: str | None = None
    details: list[Detail] = Field(default_factory=list)
    by_hand: bool = False


class Stale(Record):
    """A design section, by its title, or a task, by its number, with the ids of the changes that it rests on."""

    kind: Literal["section", "task"]
    name: str
    requirements: list[str]


class Diff(Record):
    """The result of `diff`."""

    added: list[Change] = Field(default_factory=list)
    removed: list[Change] = Field(default_factory=list)
    changed: list[Change] = Field(default_factory=list)
    stale: list[Stale] = Field(default_factory=list)

    def groups(self) -> dict[str, list[Change]]:
        """Each kind of change that there is, under its heading."""
        groups = {"Changed": self.changed, "Added": self.added, "Removed": self.removed}
        return {heading: changes for heading, changes in groups.items() if changes}


class Clash(Record):
    """An item that a person and the request have both changed. A side that deleted it is null."""

    id: str
    before: str
    edit: str | None
    request: str | None


class EditClash(SpecboundError):
    """Only a person can say which version holds."""

    def __init__(self, clashes: list[Clash]) -> None:
        versions = " ".join(
            f"{one.id}: your edit {_version(one.edit)}, and the request {_version(one.request)}." for one in clashes
        )
        super().__init__(
            f"An edit and the request change the same item, so nothing was changed. {versions} "
            "Make the two agree, or run update with --prefer edit or --prefer request."
        )
        self.clashes = clashes


def _version(text: str | None) -> str:
    return "deletes it" if text is None else f"says “{text}”"


class Updated(Record):
    """The result of `update`. `files` names the files that it wrote, and `applied` is false if it had to stop.

    `plan` is the result of adding tasks, where the folder has a `tasks.md` and a design.
    """

    applied: bool = True
    changes: Diff = Field(default_factory=Diff)
    clashes: list[Clash] = Field(default_factory=list)
    files: list[str] = Field(default_factory=list)
    result: Run | Finalized
    plan: Written | None = None
