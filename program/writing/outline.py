"""The sections of a document, in order."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from specbound.metrics.gates.domains import domain_needs
from specbound.metrics.text.rules import rules
from specbound.metrics.text.words import find_term
from specbound.program.writing.assignment import Assignment
from specbound.program.writing.draft import Draft, Line
from specbound.program.writing.markdown import inline
from specbound.signatures.contract import Contract

# Code fills these from the council's record.
FROM_THE_RECORD = ("agent_outputs", "judge_check")
# Code adds these, or did in an earlier release, after all that a model writes.
CLOSING = ("Acceptance Criteria", "Recorded Assumptions", "Out of Scope", "Open Questions", "References", "Trace")


@dataclass(frozen=True)
class Heading:
    """One that is not `asked` of a model is written by code, or only holds the headings after it."""

    title: str
    kind: str = "other"
    task: str = ""
    level: int = 2
    optional: bool = False
    asked: bool = True


@dataclass(frozen=True)
class Outline:
    headings: list[Heading]
    is_json: bool = False

    @property
    def to_write(self) -> list[Heading]:
        return [heading for heading in self.headings if heading.asked]

    def placed(self, draft: Draft, title: str, body: Sequence[Line]) -> Draft:
        """The draft with a section that it lacked. One that the outline lacks too is a further topic."""
        places = {one.title.casefold(): place for place, one in enumerate(self.headings)}
        if (place := places.get(title.casefold())) is None:
            heading, later = f"## {inline(title)}", [one for one in self.headings if one.optional]
        else:
            own = self.headings[place]
            heading, later = f"{'#' * own.level} {own.title}", self.headings[place + 1 :]
        own_titles = {one.title for one in self.headings}
        following = [*(one.title for one in later), *(one for one in CLOSING if one not in own_titles)]
        is_on_record = place is not None and self.headings[place].kind in FROM_THE_RECORD
        return draft.with_section(heading, body, "code" if is_on_record else "model", following)


def kind_of(title: str) -> str:
    for name, role in rules("templates")["roles"].items():
        if title.casefold() in role.get("titles", []) or any(find_term(title, w) for w in role.get("headings", [])):
            return str(name)
    return "other"


def outline_of(assignment: Assignment) -> Outline:
    """The sections that the contract names, and those that its other terms call for."""
    contract = assignment.contract
    if contract.response_format == "json":
        return Outline([Heading("")], is_json=True)
    named = [_heading(title, assignment) for title in _in_order(contract, [*assignment.guidance])]
    kinds, titles = {one.kind for one in named}, {one.title.casefold() for one in named}
    needs = domain_needs(assignment.request, contract) if contract.completeness else []
    added = [_heading(need.name, assignment, need.hint) for need in needs if need.name.casefold() not in titles]
    wanted = {"Files": bool(contract.file_count)} | dict.fromkeys(
        ["Steps", "Assumptions", "Risks"], contract.completeness
    )
    added += [_heading(title, assignment) for title, asked in wanted.items() if asked and kind_of(title) not in kinds]
    if assignment.is_sketch and assignment.requirements and "components" not in titles:
        added.append(_heading("Components", assignment))
    if not any(one.asked for one in named + added):
        added = [_heading("Answer", assignment)]
    inside = next((place for place, heading in enumerate(named) if heading.kind == "deliverable"), None)
    if inside is None:
        return Outline(named + added)
    holder = replace(named[inside], asked=not needs)
    return Outline([*named[:inside], holder, *(replace(one, level=3) for one in added), *named[inside + 1 :]])


def _heading(title: str, assignment: Assignment, hint: str = "") -> Heading:
    contract, kind = assignment.contract, kind_of(title)
    if kind == "sources" and assignment.is_design:
        kind = "other"
    task = assignment.guidance.get(title) or hint or rules("templates")["roles"].get(kind, {}).get("task", "")
    if kind == "files" and contract.file_count:
        task = f"{task} The document gives exactly {contract.file_count} in all."
    optional = (title in contract.optional_sections or kind == "files") and title not in contract.required_sections
    return Heading(title, kind, task, optional=optional, asked=kind not in (*FROM_THE_RECORD, "sources"))


def _in_order(contract: Contract, usual: list[str]) -> list[str]:
    """An optional section stands before the one that follows it in its type."""
    titles = list(contract.required_sections)
    for title in (one for one in contract.optional_sections if one not in titles):
        later = usual[usual.index(title) + 1 :] if title in usual else []
        titles.insert(min((titles.index(one) for one in later if one in titles), default=len(titles)), title)
    return titles
