"""The sections of a document, in order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from specbound.metrics.document_types import DESIGN, document_type
from specbound.metrics.gates.domains import domain_needs
from specbound.metrics.text.rules import rules
from specbound.metrics.text.words import find_term
from specbound.program.writing.draft import Author, Draft, Line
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

    def placed(self, draft: Draft, bodies: Mapping[str, Sequence[Line]]) -> Draft:
        """The draft with sections that it lacked, by title. One that the outline lacks too is a further topic."""
        own = {one.title.casefold(): order for order, one in enumerate(self.headings)}
        closing = [Heading(title) for title in CLOSING if title.casefold() not in own]
        new = []
        for title, body in bodies.items():
            if (order := own.get(title.casefold())) is None:
                heading, later = Heading(inline(title)), [one for one in self.headings if one.optional]
            else:
                heading, *later = self.headings[order:]
            following = filter(None, (draft.find(one.title, one.level) for one in [*later, *closing]))
            new.append((next((found.start for found in following), len(draft.lines)), order or 0, heading, body))
        length = len(draft.lines)
        for place, _, heading, body in sorted(new, key=lambda one: one[:2]):
            by: Author = "code" if heading.kind in FROM_THE_RECORD else "model"
            place += len(draft.lines) - length
            draft = draft.with_section(place, f"{'#' * heading.level} {heading.title}", body, by)
        return draft


def kind_of(title: str) -> str:
    for name, role in rules("templates")["roles"].items():
        if title.casefold() in role.get("titles", []) or any(find_term(title, w) for w in role.get("headings", [])):
            return str(name)
    return "other"


def outline_of(request: str, contract: Contract, needs_components: bool) -> Outline:
    """The sections that the contract names, and those that its other terms call for."""
    if contract.response_format == "json":
        return Outline([Heading("")], is_json=True)
    named = [_heading(title, contract) for title in _in_order(contract)]
    kinds, titles = {one.kind for one in named}, {one.title.casefold() for one in named}
    needs = domain_needs(request, contract) if contract.completeness else []
    added = [_heading(need.name, contract, need.hint) for need in needs if need.name.casefold() not in titles]
    wanted = ["Files"] if contract.file_count else []
    if contract.completeness:
        wanted += ["Steps", "Assumptions", "Risks"]
    added += [_heading(title, contract) for title in wanted if kind_of(title) not in kinds]
    if needs_components and "components" not in titles:
        added.append(_heading("Components", contract))
    if not any(one.asked for one in named + added):
        added = [_heading("Answer", contract)]
    inside = next((place for place, heading in enumerate(named) if heading.kind == "deliverable"), None)
    if inside is None:
        return Outline(named + added)
    holder = replace(named[inside], asked=not needs)
    return Outline([*named[:inside], holder, *(replace(one, level=3) for one in added), *named[inside + 1 :]])


def _heading(title: str, contract: Contract, hint: str = "") -> Heading:
    kind = kind_of(title)
    if kind == "sources" and contract.request_type == DESIGN:
        kind = "other"
    task = _guidance(contract).get(title) or hint or rules("templates")["roles"].get(kind, {}).get("task", "")
    if kind == "files" and contract.file_count:
        task = f"{task} The document gives exactly {contract.file_count} in all."
    optional = (title in contract.optional_sections or kind == "files") and title not in contract.required_sections
    return Heading(title, kind, task, optional=optional, asked=kind not in (*FROM_THE_RECORD, "sources"))


def _guidance(contract: Contract) -> dict[str, str]:
    return document_type(contract.request_type).guidance if contract.request_type else {}


def _in_order(contract: Contract) -> list[str]:
    """An optional section stands before the one that follows it in its type."""
    titles, usual = list(contract.required_sections), list(_guidance(contract))
    for title in (one for one in contract.optional_sections if one not in titles):
        later = usual[usual.index(title) + 1 :] if title in usual else []
        titles.insert(min((titles.index(one) for one in later if one in titles), default=len(titles)), title)
    return titles
