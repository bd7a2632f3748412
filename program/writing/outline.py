"""The sections of a document, and the parts in which they are written."""

from dataclasses import dataclass, replace
from typing import Any, cast

from specbound.metrics.document_types import document_type
from specbound.metrics.gates.domains import domain_needs
from specbound.metrics.text.rules import rules
from specbound.metrics.text.words import find_term
from specbound.program.context import profile
from specbound.program.writing.assignment import Assignment
from specbound.signatures.errors import SpecboundError
from specbound.signatures.sections import BODY_TYPES, Form
from specbound.signatures.written import Revision

# Code fills these from the council's record.
FROM_THE_RECORD = ("agent_outputs", "judge_check")


@dataclass(frozen=True)
class Heading:
    """With no `form`, no model writes under it: code does, or it only holds the headings after it."""

    title: str
    kind: str
    form: Form | None
    task: str = ""
    level: int = 2
    optional: bool = False


@dataclass(frozen=True)
class Part:
    """What is drafted and repaired as one: a section, or the mechanism for one `requirement`.

    In a revision, `kept` is the text of a section that stands, and `previous` what a `line` says, within
    the text `around` it. A line that `stands` is written again only if the gates now refuse it.
    """

    heading: Heading
    requirement: int | None = None
    kept: str | None = None
    line: int | None = None
    previous: str = ""
    around: tuple[str, str] = ("", "")
    stands: bool = False


@dataclass(frozen=True)
class Outline:
    headings: list[Heading]
    parts: list[Part]
    revision: Revision | None = None

    @property
    def to_write(self) -> list[Part]:
        return [part for part in self.parts if part.kept is None]


def kind_of(title: str) -> str:
    kinds = rules("templates")["roles"].items()
    return next((name for name, kind in kinds if any(find_term(title, w) for w in kind.get("headings", []))), "other")


def outline_of(assignment: Assignment) -> Outline:
    is_json = assignment.contract.response_format == "json"
    task = "The whole answer. Invent no value: one that is unavailable is null."
    headings = [Heading("", "other", "json", task)] if is_json else _headings(assignment)
    asked = [one for one in headings if one.form and not is_beyond_the_model(one)]
    return Outline(headings, [part for heading in asked for part in parts_of(heading, assignment)])


def is_beyond_the_model(heading: Heading) -> bool:
    return heading.optional and profile().name == "small" and "reasoning" in _entry(heading.kind)


def parts_of(heading: Heading, assignment: Assignment) -> list[Part]:
    if heading.form == "mechanisms":
        return [Part(heading, number) for number in assignment.requirements]
    return [Part(heading)]


def heading_for(title: str, assignment: Assignment, hint: str = "") -> Heading:
    contract, kind = assignment.contract, kind_of(title)
    entry = _entry(kind)
    form = (assignment.is_design and entry.get("design_form")) or entry.get("form", "prose")
    if form not in BODY_TYPES:
        raise SpecboundError(f"templates.yaml gives {kind!r} the form {form!r}. Use one of: {', '.join(BODY_TYPES)}.")
    guidance = document_type(contract.request_type).guidance if contract.request_type else {}
    task = guidance.get(title) or hint or entry.get("task", "")
    if form == "mechanisms" and not assignment.requirements:
        form, task = "points", "The hardest problems of this system, and the technical mechanism that solves each."
    if kind == "files" and contract.file_count:
        form = "files"
    by_code = kind in FROM_THE_RECORD or kind == "sources"
    optional = title in contract.optional_sections and title not in contract.required_sections
    return Heading(title, kind, None if by_code else cast(Form, form), task, optional=optional)


def _entry(kind: str) -> dict[str, Any]:
    entry: dict[str, Any] = rules("templates")["roles"].get(kind, {})
    return entry


def _headings(assignment: Assignment) -> list[Heading]:
    """Those that the contract names, and those that its other terms call for."""
    contract = assignment.contract
    named = [heading_for(title, assignment) for title in _in_order(assignment)]
    kinds, titles = {one.kind for one in named}, {one.title.casefold() for one in named}
    needs = domain_needs(assignment.request, contract) if contract.completeness else []
    added = [heading_for(need.name, assignment, need.hint) for need in needs if need.name.casefold() not in titles]
    designs = assignment.is_design and bool(assignment.requirements) and not document_type("DESIGN_ARCH").binding
    wanted = dict.fromkeys(["Components", "Mechanisms"], designs) | {"Files": bool(contract.file_count)}
    wanted |= dict.fromkeys(["Steps", "Assumptions", "Risks"], contract.completeness)
    added += [
        heading_for(title, assignment) for title, asked in wanted.items() if asked and kind_of(title) not in kinds
    ]
    if not any(one.form for one in named + added):
        added = [heading_for("Answer", assignment)]
    inside = next((place for place, heading in enumerate(named) if heading.kind == "deliverable"), None)
    if inside is None:
        return named + added
    holder = replace(named[inside], form=None) if needs else named[inside]
    return [*named[:inside], holder, *(replace(one, level=3) for one in added), *named[inside + 1 :]]


def _in_order(assignment: Assignment) -> list[str]:
    """An optional section follows the one that it follows in its type."""
    contract = assignment.contract
    titles = list(contract.required_sections)
    usual = list(document_type(contract.request_type).guidance) if contract.request_type else []
    for title in (one for one in contract.optional_sections if one not in titles):
        earlier = usual[: usual.index(title)] if title in usual else titles
        titles.insert(max((titles.index(one) + 1 for one in earlier if one in titles), default=0), title)
    return titles
