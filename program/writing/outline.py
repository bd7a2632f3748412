"""The sections of a document: those that the contract names, and those that its other terms call for."""

from dataclasses import dataclass

from specbound.metrics.gates.domains import domain_needs
from specbound.program.writing.brief import Brief
from specbound.program.writing.templates import Role, role_of

FROM_THE_RECORD = {"agent_outputs", "judge_check"}


@dataclass(frozen=True)
class Heading:
    """A `container` has no text of its own, only the headings after it."""

    title: str
    role: Role
    task: str = ""
    level: int = 2
    container: bool = False


@dataclass(frozen=True)
class Outline:
    headings: list[Heading]

    @property
    def to_write(self) -> list[Heading]:
        return [one for one in self.headings if not one.container and one.role.name not in FROM_THE_RECORD]

    @property
    def is_design(self) -> bool:
        return self.first("components") is not None

    def first(self, *roles: str) -> Heading | None:
        """The first heading of the first of these roles that the outline has."""
        return next((one for role in roles for one in self.to_write if one.role.name == role), None)


def outline_of(brief: Brief) -> Outline:
    contract = brief.contract
    named = [_heading(title) for title in contract.required_sections]
    roles = {heading.role.name for heading in named}
    titles = {heading.title.casefold() for heading in named}
    needs = domain_needs(brief.request, contract) if contract.completeness else []
    added = [_heading(need.name, need.hint) for need in needs if need.name.casefold() not in titles]
    wanted = {
        "Architecture": brief.finalized is not None,
        "Components": brief.finalized is not None,
        "Files": bool(contract.file_count),
        "Steps": contract.completeness,
        "Assumptions": contract.completeness,
        "Risks": contract.completeness,
    }
    added += [_heading(title) for title, asked in wanted.items() if asked and role_of(title).name not in roles]
    if not added and roles <= FROM_THE_RECORD:
        added = [_heading("Answer")]
    inside = next((place for place, heading in enumerate(named) if heading.role.name == "deliverable"), None)
    if inside is None:
        return Outline(named + added)
    holder = Heading(named[inside].title, named[inside].role, named[inside].task, container=bool(needs))
    nested = [Heading(heading.title, heading.role, heading.task, level=3) for heading in added]
    return Outline([*named[:inside], holder, *nested, *named[inside + 1 :]])


def _heading(title: str, hint: str = "") -> Heading:
    role = role_of(title)
    return Heading(title, role, role.task or hint)
