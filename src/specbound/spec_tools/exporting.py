"""A spec as the files of a Spec Kit, Kiro or OpenSpec folder. Our ids lead each item, so that citations still hold."""

import json
import re
import uuid
from collections.abc import Iterable
from datetime import date
from textwrap import indent, shorten

from specbound.files.requirements_md import markdown_text
from specbound.files.text import one_line, printable
from specbound.program.spec.design_text import citing_ids
from specbound.program.spec.task_list import read_tasks
from specbound.signatures.items import ID_PREFIXES, PLAIN_LISTS, Item
from specbound.signatures.listing import HEADINGS
from specbound.signatures.requirements_object import Requirements
from specbound.signatures.tasks import Spec, Task
from specbound.spec_tools.headed_blocks import BINDING, STORY
from specbound.spec_tools.task_export import renumbered

_CODE_SPAN = re.compile(r"(?<!`)`[^`]+`(?!`)")
# Kiro refuses a design without these headings. Each takes the place of ours on the same subject.
_KIRO_HEADINGS = {
    "Overview": "Main Decisions",
    "Architecture": "Mechanisms|Main Flow",
    "Components and Interfaces": "Components|Interfaces",
    "Data Models": "Data Model|Data",
}


def exported_files(spec: Spec, found: Requirements, tool: str, slug: str) -> dict[str, str]:
    """The text of each file, by its name in the folder. A design or tasks that are not yet written get no file."""
    export = _Export(spec, found, slug)
    files = {"speckit": export.speckit, "kiro": export.kiro, "openspec": export.openspec}[tool]()
    return {name: text.rstrip("\n") + "\n" for name, text in files.items() if text}


class _Export:
    def __init__(self, spec: Spec, found: Requirements, slug: str) -> None:
        self.found, self.slug, self.items = found, slug, spec.finalized.items
        self.title, self.summary = _inline(found.title), _inline(found.summary)
        tests = (one.description for one in found.acceptance_criteria if not one.requirement)
        scenarios = "\n".join(f"{number}. {_inline(test)}" for number, test in enumerate(tests, 1))
        self.overview = _joined(self.summary, scenarios and f"**Acceptance Scenarios**:\n\n{scenarios}")
        self.needs = [item for item in self.items if item.kind not in PLAIN_LISTS]
        self.design = citing_ids(spec.design or "", spec.numbers)
        self.tasks, self.ids = citing_ids(spec.tasks or "", spec.numbers).replace("\r\n", "\n"), spec.ids

    def speckit(self) -> dict[str, str]:
        functional, qualities = (self._bullets(kind) for kind in ("functional", "non_functional"))
        spec = _joined(
            f"# Feature Specification: {self.title}",
            f"**Feature Branch**: `{self.slug}`\n\n**Created**: {date.today()}\n\n**Status**: Draft",
            f"## User Scenarios & Testing *(mandatory)*\n\n### User Story 1 - {self.title} (Priority: P1)",
            self.overview,
            f"## Requirements *(mandatory)*\n\n### Functional Requirements\n\n{functional}",
            f"## Success Criteria *(mandatory)*\n\n### Measurable Outcomes\n\n{qualities}",
            self._rest(),
        )
        return {
            "spec.md": spec,
            "plan.md": self.design and re.sub(r"\A(?:# .*\n*)?", lambda _: self._plan_title(), self.design),
            "tasks.md": self._tasks("speckit", f"# Tasks: {self.title}", {"Phase 1: Implementation": ""}),
        }

    def kiro(self) -> dict[str, str]:
        requirements = [
            f"### Requirement {number}: {_name(item)}\n\n**User Story:** {STORY}\n\n"
            f"#### Acceptance Criteria\n\n{_entry('1. ', item)}"
            for number, item in enumerate(self.needs, 1)
        ]
        opening = f"# Requirements Document\n\n## Introduction\n\n{self.title}. {self.overview}\n\n## Requirements"
        spec_id = uuid.uuid5(uuid.NAMESPACE_URL, f"{self.slug}/{self.found.id}")
        config = {"specId": str(spec_id), "workflowType": "requirements-first", "specType": "feature"}
        return {
            "requirements.md": _joined(opening, *requirements, self._rest()),
            "design.md": self.design and _under_kiro_headings(self.design),
            "tasks.md": self._tasks("kiro", self._plan_title(), {"Overview": self.summary, "Tasks": ""}),
            ".config.kiro": json.dumps(config),
        }

    def openspec(self) -> dict[str, str]:
        proposal = _joined(
            f"# {self.title}\n\n## Why\n\n{self.overview}",
            f"## What Changes\n\nThe capability `{self.slug}` is added.",
            f"## Capabilities\n\n### New Capabilities\n\n- `{self.slug}`: {self.title}",
            self._rest(),
        )
        purpose = f"## Purpose\n\nThe requirements of the capability `{self.slug}`, each under its id. {self.summary}"
        return {
            f"specs/{self.slug}/spec.md": _joined(purpose, "## ADDED Requirements", *map(_delta, self.needs)),
            "proposal.md": proposal,
            "design.md": self.design,
            "tasks.md": self._tasks("openspec", "", {"1. Implementation": ""}),
            ".openspec.yaml": f"schema: spec-driven\ncreated: {date.today()}",
        }

    def _plan_title(self) -> str:
        return f"# Implementation Plan: {self.title}\n\n"

    def _bullets(self, kind: str) -> str:
        return "\n".join(_entry("- ", item) for item in self.items if item.kind == kind)

    def _rest(self) -> str:
        """What the three tools have no place for."""
        found = self.found
        issues = found.contradiction.issues if found.contradiction else []
        doubts = [*(issue.explanation for issue in issues), *(asked.question for asked in found.clarifications)]
        sections = {HEADINGS[kind]: self._bullets(kind) for kind in PLAIN_LISTS} | {
            "Assumptions": _listed(found.assumptions),
            "Stakeholders": _listed(found.stakeholders),
            "Open Questions": "\n".join(f"- [NEEDS CLARIFICATION: {_inline(doubt)}]" for doubt in doubts),
        }
        return _joined(*(f"## {heading}\n\n{body}" for heading, body in sections.items() if body))

    def _tasks(self, tool: str, title: str, sections: dict[str, str]) -> str:
        """The tasks under the tool's title, and under those of its opening sections that they lack."""
        if not self.tasks.strip():
            return ""
        text, tasks = renumbered(self.tasks, read_tasks(self.tasks, self.ids), tool)
        text = re.sub(r"\A# (?:Implementation Plan|Tasks)(?:: .*)?\n+", "", text)
        text = re.sub(r"\A# (.*)", r"**\1**", text)
        if tool == "kiro" and not _has_section(text, "Task Dependency Graph"):
            graph = json.dumps({"waves": _waves(tasks)}, indent=2)
            text = _joined(text, f"## Task Dependency Graph\n\n```json\n{graph}\n```")
        if tool != "kiro":
            text = re.sub(r"\A## Tasks\n+", "", text)
        lacking = (_joined(f"## {name}", body) for name, body in sections.items() if not _has_section(text, name))
        return _joined(title, *lacking, text)


def _has_section(text: str, title: str) -> bool:
    """A numbered section counts under any name."""
    numbered = re.match(r"(?:Phase )?\d+[.:]", title)
    return bool(re.search(rf"(?m)^## {re.escape(numbered[0]) if numbered else title + '$'}", text))


def _inline(text: str) -> str:
    """Text as text, but for its code spans, in which a backslash would show."""
    spans = iter(_CODE_SPAN.findall(text))
    return re.sub(
        "\ufffc", lambda _: printable(one_line(next(spans, ""))), markdown_text(_CODE_SPAN.sub("\ufffc", text))
    )


def _joined(*blocks: str) -> str:
    return "\n\n".join(filter(None, (block.strip("\n") for block in blocks)))


def _listed(lines: Iterable[str]) -> str:
    return "\n".join(f"- {_inline(line)}" for line in lines)


def _name(item: Item) -> str:
    """An id with no number is a name already."""
    is_numbered = re.fullmatch(r"[A-Za-z]+(?:-[A-Z]+)*-?\d[\w.]*", item.id)
    return _inline(f"{item.id}: {shorten(item.text, 60, placeholder='…').rstrip('.')}" if is_numbered else item.id)


def _notes(item: Item, criteria: Iterable[str]) -> str:
    is_plain = item.kind in PLAIN_LISTS and item.priority == "medium" and item.id.startswith(ID_PREFIXES[item.kind])
    notes = [] if is_plain else [f"Priority: {item.priority}"]
    if item.rationale:
        notes.append(f"Why: {item.rationale}")
    return _listed([*notes, *(f"Accepted when: {criterion}" for criterion in criteria)])


def _entry(bullet: str, item: Item) -> str:
    notes = indent(_notes(item, item.criteria), " " * len(bullet))
    return f"{bullet}**{_inline(item.id)}**: {_inline(item.text)}\n{notes}".rstrip("\n")


def _delta(item: Item) -> str:
    """OpenSpec wants SHALL or MUST in each requirement, and a scenario. The author's words stay as they are."""
    body = ("" if re.search(r"\b(?:SHALL|MUST)\b", item.text) else BINDING) + _inline(item.text)
    tests = {f"check {number}": test for number, test in enumerate(item.criteria, 1)} or {"holds": item.text}
    scenarios = [
        f"#### Scenario: {_inline(item.id)} {name}\n\n- **THEN** {_inline(test)}" for name, test in tests.items()
    ]
    return _joined(f"### Requirement: {_name(item)}", body, _notes(item, ()), *scenarios)


def _under_kiro_headings(design: str) -> str:
    for theirs, ours in _KIRO_HEADINGS.items():
        if not re.search(rf"(?m)^## {theirs}\s*$", design):
            design, renamed = re.subn(rf"(?m)^## (?:{ours})(?=\s*$)", f"## {theirs}", design, count=1)
            design += "" if renamed else f"\n\n## {theirs}\n\nThe design has no section on this.\n"
    return design


def _waves(tasks: list[Task]) -> list[dict[str, object]]:
    """Kiro runs a wave's tasks side by side, so each task goes in the wave after all that it depends on."""
    wave: dict[str, int] = {}
    is_ordered_only = not any(task.depends_on for task in tasks)
    for place, task in enumerate(tasks):
        after = max((wave.get(number, -1) for number in task.depends_on), default=-1)
        wave[task.number] = place if is_ordered_only else after + 1
    return [{"id": id_, "tasks": [one for one in wave if wave[one] == id_]} for id_ in sorted(set(wave.values()))]
