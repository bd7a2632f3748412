"""A plan: the document whose one section is a list of tasks, in the model's order and words."""

import re
from collections.abc import Iterator

from specbound.program.context import profile
from specbound.program.writing.assignment import Assignment
from specbound.program.writing.calls import WriterCalls
from specbound.program.writing.draft import Draft, Line
from specbound.program.writing.outline import Heading
from specbound.program.writing.task_list import finding_at, order_faults, read_tasks
from specbound.signatures.report import Finding

SO_FAR, DESIGN_PART = "tasks-so-far", "design-"


def planned_tasks(
    calls: WriterCalls, batch: list[Heading], draft: Draft, attempt: int
) -> Iterator[tuple[Heading, str]]:
    """The tasks for as many requirements at a time as the model can take. One that it passes over is asked again."""
    assignment, texts = calls.assignment, list[str]()
    slots = max(assignment.finalized.citations.values(), default=0) if assignment.finalized else 0
    others = [number for number in assignment.fitting() if number > slots and number not in assignment.requirements]
    left, again = list(assignment.requirements), set[int]()
    while numbers := left[: profile().requirements_per_call]:
        for _, text in calls.drafted(batch, [*numbers, *others], [], attempt):
            texts.append(_numbered_on(text, [*_so_far(assignment), *_numbers_in("\n".join(texts))]))
        missed = {*numbers} - {*assignment.cited_in("\n".join(texts))} - again
        left, again = [*left[len(numbers) :], *sorted(missed)], again | missed
    if texts:
        yield batch[0], "\n".join(texts)


def without_source_names(draft: Draft, assignment: Assignment) -> Draft:
    """The design's sections and the tasks so far have names only inside the prompt."""
    refs = (one.ref for one in assignment.evidence if one.ref and one.ref.startswith((DESIGN_PART, SO_FAR)))
    name = "|".join(map(re.escape, sorted(refs, reverse=True))) or "(?!)"
    pattern = re.compile(rf" ?\[(?:{name})(?:, ?(?:{name}))*\]")
    return Draft(tuple(Line(pattern.sub("", one.text)) if pattern.search(one.text) else one for one in draft.lines))


def _numbers_in(text: str) -> list[str]:
    return [entry.task.number for entry in read_tasks(text, [])]


def _so_far(assignment: Assignment) -> list[str]:
    """The numbers of the tasks that exist already."""
    return _numbers_in("\n".join(one.snippet for one in assignment.evidence if one.ref == SO_FAR))


def _numbered_on(text: str, taken: list[str]) -> str:
    """Tasks that start again from a number in use get the next free ones, and so do their links to each other."""
    own = _numbers_in(text)
    if {*own}.isdisjoint(taken):
        return text
    last = max((int(number) for one in taken for number in re.findall(r"\A\D*(\d+)", one)), default=0)
    numbers = {number: str(place) for place, number in enumerate(own, last + 1)}

    def renumbered(found: re.Match[str]) -> str:
        return found[1] + re.sub(r"\d+(?:\.\d+)*", lambda old: numbers.get(old[0], old[0]), found[2])

    return re.sub(r"(?m)(^[ \t]*[-*] \[ \] \**|Depends on:)((?<=:).*|[\d.]+)", renumbered, text)


def plan_faults(assignment: Assignment, draft: Draft) -> Iterator[Finding]:
    """What the gates of any document do not ask: that the links are written, and that the tasks can be done in turn."""
    ids = {number: one.ref for number, one in enumerate(assignment.evidence, 1) if one.ref}
    entries = read_tasks(draft.text, list(ids.values()))
    yield from order_faults(draft.text, entries)
    numbers = [*_so_far(assignment), *(entry.task.number for entry in entries)]
    for entry in entries:
        task = entry.task
        for other in (other for other in task.depends_on if other not in numbers):
            yield finding_at(draft.text, entry, "unknown-name", f"It depends on task {other}, and there is none.")
        if numbers.count(task.number) > 1 or task.number.startswith("line"):
            yield finding_at(draft.text, entry, "task-incomplete", "Each task has a number of its own.")
        if not (task.text and task.done_when and task.requirements):
            message = "A task says what to build, the requirements that it serves and when it is done."
            yield finding_at(draft.text, entry, "task-incomplete", message)
    served = {id_ for entry in entries for id_ in entry.task.requirements}
    for number in (number for number in assignment.requirements if ids[number] not in served):
        hint, id_ = f"Give a task whose requirements include {ids[number]}.", ids[number]
        yield Finding(code="requirement-uncovered", message=f"No task serves {id_}.", hint=hint, requirement=id_)
