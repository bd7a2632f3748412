"""A plan: the document whose parts are tasks. The model says what to build, and code orders, numbers and links it."""

import re
from collections.abc import Iterator, Mapping

from specbound.metrics.text.citations import cited, without_markers
from specbound.metrics.text.rules import rules
from specbound.program.writing.assignment import Assignment
from specbound.program.writing.draft import Body, Draft, Piece, Section
from specbound.program.writing.markdown import inert, quoted
from specbound.program.writing.outline import Heading, Outline, Part
from specbound.program.writing.task_list import finding_at, order_faults, read_tasks, render_task
from specbound.signatures.report import Finding
from specbound.signatures.sections import PlannedTask
from specbound.signatures.tasks import Task

SO_FAR = "tasks-so-far"


def plan_outline(assignment: Assignment) -> Outline:
    """The groundwork, unless there are tasks already, and then a part for each requirement."""
    groundwork, features = (
        Heading(kind.capitalize(), kind, "tasks", rules("templates")["roles"][kind]["task"])
        for kind in ("groundwork", "features")
    )
    parts = [Part(features, number) for number in assignment.requirements]
    return Outline([Heading("Tasks", "other", "tasks")], parts if _so_far(assignment) else [Part(groundwork), *parts])


def _so_far(assignment: Assignment) -> list[str]:
    """The numbers of the tasks that stand."""
    text = "\n".join(one.snippet for one in assignment.evidence if one.ref == SO_FAR)
    return [entry.task.number for entry in read_tasks(text, [])]


def lay_out_plan(assignment: Assignment, outline: Outline, bodies: Mapping[Part, Body]) -> Draft:
    """A task with no name, as a small model writes it, waits for the groundwork before it."""
    drafted: dict[str, tuple[Part, PlannedTask]] = {}
    groundwork: list[str] = []
    for part in (part for part in outline.parts if part in bodies and not isinstance(bodies[part].value, str)):
        for one in bodies[part].value:
            name = one.name if one.name and one.name not in drafted else f"{one.name} ({len(drafted)})"
            drafted[name] = part, one.model_copy(update={"after": one.after or groundwork * (not one.name)})
            groundwork = groundwork if part.requirement else [name]
    last = max((int(number) for one in _so_far(assignment) for number in re.findall(r"\A\D*(\d+)", one)), default=0)
    numbers = {name: str(place) for place, name in enumerate(_in_order(drafted), last + 1)}
    pieces = []
    for name, number in numbers.items():
        part, one = drafted[name]
        task = Task(
            number=number,
            text=_words(one.task),
            requirements=[_id_of(assignment, n) for n in sorted({*one.requirements, *cited(one.task)})],
            depends_on=list(dict.fromkeys(numbers.get(earlier, _words(earlier)) for earlier in one.after)),
            done_when=_words(one.done_when),
        )
        lines = render_task(task).split("\n")
        pieces += [Piece(line, None if line.startswith("  - Depends on:") else part) for line in lines]
    found = assignment.finalized and assignment.finalized.requirements
    title = found.title.removesuffix(" requirements").removeprefix("Requirements for ") if found else assignment.request
    opening = quoted(f"Implementation Plan: {title}", assignment.contract)
    return Draft(bodies, [Section(opening, [], level=1, by_code=True), Section("Tasks", pieces)])


def _in_order(drafted: Mapping[str, tuple[Part, PlannedTask]]) -> list[str]:
    """As written, with each task's dependencies brought before it. A cycle is left for the review to name."""
    ordered: list[str] = []
    waiting = dict(drafted)

    def place(name: str) -> None:
        if name in waiting:
            for earlier in waiting.pop(name)[1].after:
                place(earlier)
            ordered.append(name)

    for name in drafted:
        place(name)
    return ordered


def _words(text: str) -> str:
    return inert(" ".join(without_markers(text).split()))


def _id_of(assignment: Assignment, number: int) -> str:
    return (number in assignment.sources and assignment.sources[number].ref) or f"[{number}]"


def plan_faults(assignment: Assignment, draft: Draft) -> Iterator[Finding]:
    """What the gates of any document do not ask: that the links are written, and that the tasks can be done in turn."""
    ids = {number: _id_of(assignment, number) for number in assignment.sources}
    entries = read_tasks(draft.text, list(ids.values()), ids)
    yield from order_faults(draft.text, entries)
    known = {*_so_far(assignment), *(entry.task.number for entry in entries)}
    for entry in entries:
        task, links = entry.task, re.search(r"(?m)^  - Depends on: (.*)", draft.text[entry.start : entry.end])
        for name in (name for name in (links[1].split(", ") if links else ()) if name not in known):
            yield finding_at(draft.text, entry, "unknown-name", f'It depends on "{name}", which is no task\'s name.')
        if not (task.text and task.done_when and task.requirements):
            message = "A task says what to build, the requirements that it serves and when it is done."
            yield finding_at(draft.text, entry, "task-incomplete", message)
    served = {id_ for entry in entries for id_ in entry.task.requirements}
    for number in (number for number in assignment.requirements if ids[number] not in served):
        hint, id_ = f"Give a task whose requirements include {number}.", ids[number].strip("[]")
        yield Finding(code="requirement-uncovered", message=f"No task serves {id_}.", hint=hint, requirement=id_)
