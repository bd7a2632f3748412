"""Follows the written links from each requirement to its design sections, tasks, tests and their results."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping

from specbound.metrics.text.blocks import BOLD_LEVEL, line_starts
from specbound.metrics.text.document import Document
from specbound.metrics.text.references import Reference, References
from specbound.program.spec.design_text import OPENING, numbered_citations
from specbound.program.spec.junit_matching import MatchedTest, MatchedTests
from specbound.program.spec.task_list import order_faults, tasks_of
from specbound.signatures.items import PLAIN_LISTS
from specbound.signatures.report import Finding, Severity, Skipped
from specbound.signatures.tasks import Case, Spec, Trace, TracedRequirement, WrittenTest


def trace(spec: Spec, written: list[WrittenTest] | None = None, cases: list[Case] | None = None) -> Trace:
    """Link each requirement to its sections, tasks and tests. Tests are judged only if code or a report is given."""
    rows = {cited.id: TracedRequirement(id=cited.id, text=cited.text) for cited in spec.finalized.cited()}
    references, findings = References(rows, spec.name), list[Finding]()

    def link(column: str, name: str, where: str, reference: Reference, line: int = 1) -> None:
        for links in (getattr(rows[id_], column) for id_ in reference.ids):
            if name not in links:
                links.append(name)
        findings.extend(_faults(reference, where, line))

    design = Document(spec.design or "")
    sections = [one for one in design.sections if one.level < BOLD_LEVEL]
    design_lines, task_lines = line_starts(design.text), line_starts(spec.tasks or "")
    found = references.find(design.plain)
    by_id = [Reference(*design.span(start, end), ids, unknown, unread) for start, end, ids, unknown, unread in found]
    for reference in sorted([*by_id, *numbered_citations(design.text, spec.numbers)]):
        above = bisect_right(sections, reference.start, key=lambda section: section.start)
        section = sections[above - 1].title if above else OPENING
        line = bisect_right(design_lines, reference.start)
        link("design", section, f"Line {line} of the design", reference, line)
    entries, done = tasks_of(spec), defaultdict[str, dict[str, bool]](dict)
    findings += order_faults(entries)
    for entry in entries:
        task = entry.task
        if task.stale:
            message = f"Task {task.number} is stale: {task.stale}."
            findings.append(entry.finding("task-stale", message, "Fix it, and delete its Stale line.", "warning"))
        for id_ in task.requirements:
            done[id_][task.number] = task.done
        for reference in entry.references:
            # A task that is marked stale stays as a record of work on a requirement that has since gone.
            is_record = task.stale and reference.unknown and not reference.ids
            if not is_record:
                link("tasks", task.number, f"Task {task.number}", reference, bisect_right(task_lines, reference.start))
    runs = MatchedTests(references, written or [], cases or [])
    for name, test in runs.tests.items():
        for reference in test.cited:
            link("tests", name, f"The test {name}", reference)
            if test.outcome:
                for id_ in reference.ids:
                    rows[id_].results[name] = test.outcome

    tasks = [entry.task for entry in entries]
    # A constraint or dependency is often kept by doing nothing.
    passive = {item.id for item in spec.finalized.items if item.kind in PLAIN_LISTS}
    tests = None if written is None and cases is None else runs.tests
    for row in rows.values():
        findings += _gaps(row, done[row.id], row.id in passive, tests, has_results=cases is not None)
    for name in runs.broken:
        message = f"{name} failed outside any test, so the results of its tests are not known."
        severity: Severity = "warning" if tasks and not any(task.done for task in tasks) else "error"
        findings.append(Finding(code="test-failing", severity=severity, message=message, hint="Fix it, and run again."))
    unasked = {
        "requirement-untested": "No code or JUnit report was given." if tests is None else "",
        "test-failing": "No JUnit report was given." if cases is None else "",
    }
    return Trace(
        requirements=list(rows.values()),
        tasks=tasks,
        findings=list({(one.message, one.line): one for one in findings}.values()),
        skipped=[Skipped(code=code, reason=reason) for code, reason in unasked.items() if reason],
    )


def _faults(reference: Reference, where: str, line: int) -> Iterator[Finding]:
    for id_ in reference.unknown:
        message, hint = f"{where} cites {id_}, which is not a requirement.", "Correct the id, or remove it."
        yield Finding(code="unknown-citation", requirement=id_, message=message, hint=hint, line=line)
    if reference.unread:
        message, hint = f'{where} cites "{reference.unread[:80]}", which links to nothing.', "List the ids, or a range."
        yield Finding(code="unread-citation", severity="warning", message=message, hint=hint, line=line)


def _gaps(
    row: TracedRequirement,
    done: dict[str, bool],
    is_passive: bool,
    tests: Mapping[str, MatchedTest] | None,
    has_results: bool,
) -> Iterator[Finding]:
    """While a requirement's tasks are open, a missing or failing test is only work in progress."""

    def finding(code: str, is_error: bool, message: str, hint: str) -> Finding:
        severity: Severity = "error" if is_error else "warning"
        return Finding(code=code, severity=severity, requirement=row.id, message=message, hint=hint)

    if not row.tasks:
        hint = "Add a task to tasks.md, or cite the id in one, as in `_Requirements: ID_`."
        yield finding("requirement-uncovered", not is_passive, f"No task cites {row.id}.", hint)
    is_claimed = bool(done) and all(done.values()) and not is_passive
    if tests is None:
        return
    if not row.tests:
        hint = 'Name the id in a test\'s name, in a comment on it, or with @pytest.mark.requirement("ID").'
        yield finding("requirement-untested", is_claimed, f"No test names {row.id}.", hint)
    elif all(row.results.get(name, "skipped" if has_results else "") == "skipped" for name in row.tests):
        hint = "Write or enable its tests, run them, and give both their code and the report of that run."
        yield finding("requirement-untested", is_claimed, f"No test of {row.id} ran.", hint)
    elif has_results:
        for name in (name for name in row.tests if row.results.get(name, "skipped") == "skipped"):
            fault = "did not run" if name in row.results else "has no result"
            hint = "Check that its file loads and that it is enabled, and give the report of every run."
            is_error = is_claimed and tests[name].is_lost
            yield finding("requirement-untested", is_error, f"The test {name} of {row.id} {fault}.", hint)
    finished = [number for number, is_done in done.items() if is_done]
    claim = f", though task {', '.join(finished)} is marked done" if finished else ""
    for name in (name for name, outcome in row.results.items() if outcome == "failed"):
        message = f"The test {name} of {row.id} fails{claim}."
        yield finding("test-failing", bool(finished) or not done, message, "Fix the code, or reopen the task.")
