"""A plan: the document whose one section is a list of tasks, in the model's order and words."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from specbound.metrics.document_types import PLAN, document_type
from specbound.program.context import profile
from specbound.program.spec.design_text import citing_ids, sections_of
from specbound.program.spec.task_list import TaskEntry, order_faults, read_tasks, render_task, tasks_of
from specbound.program.writing.assignment import Assignment
from specbound.program.writing.calls import WriterCalls
from specbound.program.writing.design_inputs import contract_of, requirements_of
from specbound.program.writing.draft import Draft, Line
from specbound.program.writing.outline import CLOSING, Heading
from specbound.signatures.contract import Contract
from specbound.signatures.evidence import Evidence
from specbound.signatures.report import Finding, Report
from specbound.signatures.request import joined
from specbound.signatures.tasks import Spec, Task
from specbound.signatures.written import Written

_SO_FAR, _DESIGN_PART = "tasks-so-far", "design-"
_KEPT_TERMS = {"forbidden_terms", "forbidden_content", "glossary", "locked_decisions", "non_goals", "style_rules"}


def plan_tasks(writer: Any, spec: Spec, design_contract: Contract) -> Written:
    """Have the writer add tasks for each requirement that has none. `document` is the spec's tasks with the new ones.

    A task no longer counts for a requirement that made it stale.
    """
    existing, entries, finalized = spec.tasks or "", tasks_of(spec), spec.finalized
    served = {id_ for one in entries for id_ in one.task.requirements if f" {id_} was " not in f" {one.task.stale}"}
    sections, kept = document_type(PLAN).contract.required_sections, design_contract.model_dump(include=_KEPT_TERMS)
    contract = joined(Contract(request_type=PLAN, required_sections=sections, **kept), contract_of(finalized))
    if faults := list(order_faults(entries)):
        return Written(verdict="FAIL", document=None, draft=existing, contract=contract, report=Report(findings=faults))
    if served >= set(spec.ids):
        return Written(verdict="PASS", document=existing, draft=existing, contract=contract, report=Report())
    evidence = requirements_of(finalized)
    for source in evidence:
        if source.ref in served:
            source.source = "background"
    evidence += [*(one for one in finalized.evidence if one.source != "background"), *_design_evidence(spec)]
    if entries:
        brief = (Task(**one.task.model_dump(include={"number", "text", "done", "stale"})) for one in entries)
        evidence.append(Evidence(snippet="\n".join(map(render_task, brief)), source="background", ref=_SO_FAR))
    request = f"Plan the building of this system: {finalized.title}"
    written: Written = writer(request=request, contract=contract, evidence=evidence, finalized=finalized).written
    if written.document and existing.strip():
        end = len(existing[: entries[-1].end if entries else None].rstrip())
        new = "\n" + written.document[read_tasks(written.document, [])[0].start :].rstrip()
        written.document = existing[:end] + new.replace("\n", "\r\n" if "\r\n" in existing else "\n") + existing[end:]
    return written


def _design_evidence(spec: Spec) -> Iterator[Evidence]:
    """The design's sections, citing by id as the tasks do."""
    for title, text in sections_of(citing_ids(spec.design or "", spec.numbers)).items():
        if title and title not in CLOSING:
            ref = _DESIGN_PART + "-".join(re.findall(r"\w+", title.lower()))
            yield Evidence(snippet=text.lstrip("# ").strip(), source="background", ref=ref)


def drafted_tasks(calls: WriterCalls, batch: list[Heading], attempt: int) -> dict[str, str]:
    """The tasks for as many requirements at a time as the model can take. One that it passes over is asked again."""
    assignment, texts = calls.assignment, list[str]()
    slots = max(assignment.finalized.citations.values(), default=0) if assignment.finalized else 0
    others = [number for number in assignment.fitting() if number > slots and number not in assignment.requirements]
    calls.read.update(range(1, slots + 1))  # Requirements that have their tasks are left out, but not for lack of room.
    left, taken, dealt_with = list(assignment.requirements), _so_far(assignment), set[int]()
    while numbers := left[: profile().requirements_per_call]:
        for text in calls.drafted(batch, [*numbers, *others], [], attempt).values():
            texts.append(_numbered_on(text, taken))
            taken += _numbers_in(texts[-1])
            dealt_with.update(assignment.cited_in(text))
        left = [*left[len(numbers) :], *sorted({*numbers} - dealt_with)]
        dealt_with.update(numbers)
    return {batch[0].title: "\n".join(texts)} if texts else {}


def _numbers_in(text: str) -> list[str]:
    return [entry.task.number for entry in read_tasks(text, [])]


def _so_far(assignment: Assignment) -> list[str]:
    """The numbers of the tasks that exist already."""
    return _numbers_in("\n".join(one.snippet for one in assignment.evidence if one.ref == _SO_FAR))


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


def without_source_names(draft: Draft, assignment: Assignment) -> Draft:
    """The design's sections and the tasks so far have names only inside the prompt."""
    refs = (one.ref for one in assignment.evidence if one.ref and one.ref.startswith((_DESIGN_PART, _SO_FAR)))
    name = "|".join(map(re.escape, sorted(refs, reverse=True))) or "(?!)"
    pattern = re.compile(rf" ?\[(?:{name})(?:, ?(?:{name}))*\]")
    return Draft(tuple(Line(pattern.sub("", one.text)) if pattern.search(one.text) else one for one in draft.lines))


def without_idle_tasks(assignment: Assignment, draft: Draft) -> Draft:
    """A small model adds tasks that serve no requirement. Those that no other waits for can go."""
    entries = _tasks_in(assignment, draft)
    awaited = {number for entry in entries for number in entry.task.depends_on}
    for entry in reversed(entries):
        if not entry.task.requirements and entry.task.number not in awaited:
            draft = draft.without(draft.lines_in(entry.start, entry.end))
    return draft


def plan_faults(assignment: Assignment, draft: Draft) -> Iterator[Finding]:
    """What the gates of any document do not ask: that the links are written, and that the tasks can be done in turn."""
    entries = _tasks_in(assignment, draft)
    yield from order_faults(entries)
    numbers = Counter([*_so_far(assignment), *(entry.task.number for entry in entries)])
    for entry in entries:
        task = entry.task
        for other in (other for other in task.depends_on if other not in numbers):
            yield entry.finding("unknown-name", f"It depends on task {other}, and there is none.")
        if numbers[task.number] > 1 or task.number.startswith("line"):
            yield entry.finding("task-incomplete", "Each task has a number of its own.")
        if not (task.text and task.done_when and task.requirements):
            message = "A task says what to build, the requirements that it serves and when it is done."
            yield entry.finding("task-incomplete", message)
    served = {id_ for entry in entries for id_ in entry.task.requirements}
    for id_ in (one.ref for one in assignment.evidence if one.source == "requirement" and one.ref not in served):
        hint = f"Give a task whose requirements include {id_}."
        yield Finding(code="requirement-uncovered", message=f"No task serves {id_}.", hint=hint, requirement=id_)


def _tasks_in(assignment: Assignment, draft: Draft) -> list[TaskEntry]:
    return read_tasks(draft.text, [one.ref for one in assignment.evidence if one.ref])
