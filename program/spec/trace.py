"""Follows the written links from each requirement to its design sections, tasks, tests and their results."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from specbound.metrics.text.blocks import BOLD_LEVEL
from specbound.metrics.text.document import Document
from specbound.metrics.text.references import Reference, References
from specbound.program.writing.task_list import finding_at, numbered_citations, order_faults, read_tasks
from specbound.signatures.report import Finding, Severity, Skipped
from specbound.signatures.requirements import PLAIN_LISTS
from specbound.signatures.tasks import Case, Outcome, Spec, Trace, TracedRequirement, WrittenTest

_WORST_FIRST: tuple[Outcome, ...] = ("failed", "passed", "skipped")
_NAME_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


@dataclass
class _Test:
    cited: list[Reference] = field(default_factory=list)
    outcomes: set[Outcome] = field(default_factory=set)


def trace(spec: Spec, written: list[WrittenTest] | None = None, cases: list[Case] | None = None) -> Trace:
    """Tests are judged only when the code or a report of its results is given."""
    rows = {cited.id: TracedRequirement(id=cited.id, text=cited.text) for cited in spec.finalized.cited()}
    references, findings = References(rows), list[Finding]()

    def link(column: str, name: str, where: str, reference: Reference, line: int = 1) -> None:
        for links in (getattr(rows[id_], column) for id_ in reference.ids):
            links += [name] * (name not in links)
        findings.extend(_faults(reference, where, line))

    design = Document(spec.design or "")
    sections = [one for one in design.sections if one.level < BOLD_LEVEL]
    for reference in design_citations(design, spec):
        section = next((one.title for one in reversed(sections) if one.start <= reference.start), "(opening)")
        line = design.text.count("\n", 0, reference.start) + 1
        link("design", section, f"Line {line} of the design", reference, line)
    entries = read_tasks(spec.tasks or "", spec.ids, spec.numbers)
    findings += order_faults(spec.tasks or "", entries)
    for entry in entries:
        if entry.task.stale:
            message, hint = (
                f"Task {entry.task.number} is stale: {entry.task.stale}.",
                "Mend it, and delete its Stale line.",
            )
            findings.append(finding_at(spec.tasks or "", entry, "task-stale", message, hint, "warning"))
        for reference in entry.references:
            line = (spec.tasks or "").count("\n", 0, reference.start) + 1
            # A task that is marked stale stays as a record of work on a requirement that has since gone.
            is_record = entry.task.stale and reference.unknown and not reference.ids
            if not is_record:
                link("tasks", entry.task.number, f"Task {entry.task.number}", reference, line)
    for name, test in _tests(references, written or [], cases or []).items():
        for reference in test.cited:
            link("tests", name, f"The test {name}", reference)
            for id_ in reference.ids if test.outcomes else ():
                rows[id_].results[name] = min(test.outcomes, key=_WORST_FIRST.index)

    tasks = [entry.task for entry in entries]
    # A constraint or dependency is often kept by doing nothing.
    passive = {item.id for item in spec.finalized.items if item.kind in PLAIN_LISTS}
    for row in rows.values():
        done = {task.number: task.done for task in tasks if row.id in task.requirements}
        findings += _gaps(row, done, row.id in passive, written is not None or cases is not None, cases is not None)
    unasked = {
        "requirement-untested": "No code or JUnit report was given." if written is None and cases is None else "",
        "test-failing": "No JUnit report was given." if cases is None else "",
    }
    return Trace(
        requirements=list(rows.values()),
        tasks=tasks,
        findings=list({(one.message, one.line): one for one in findings}.values()),
        skipped=[Skipped(code=code, reason=reason) for code, reason in unasked.items() if reason],
    )


def design_citations(design: Document, spec: Spec) -> list[Reference]:
    """By id and by number, with their spans in the text."""
    found = References(spec.ids).find(design.plain)
    by_id = [Reference(*design.span(one.start, one.end), one.ids, one.unknown, one.unread) for one in found]
    return sorted([*by_id, *(numbered_citations(design, spec.numbers) if spec.numbers else ())])


def _faults(reference: Reference, where: str, line: int) -> Iterator[Finding]:
    for id_ in reference.unknown:
        message, hint = f"{where} cites {id_}, which is not a requirement.", "Correct the id, or remove it."
        yield Finding(code="unknown-citation", requirement=id_, message=message, hint=hint, line=line)
    if reference.unread:
        message, hint = f'{where} cites "{reference.unread[:80]}", which links to nothing.', "List the ids, or a range."
        yield Finding(code="unread-citation", severity="warning", message=message, hint=hint, line=line)


def _gaps(
    row: TracedRequirement, done: dict[str, bool], is_passive: bool, has_tests: bool, has_results: bool
) -> Iterator[Finding]:
    """While a requirement's tasks are open, a missing or failing test is only work in progress."""

    def finding(code: str, is_error: bool, message: str, hint: str) -> Finding:
        severity: Severity = "error" if is_error else "warning"
        return Finding(code=code, severity=severity, requirement=row.id, message=message, hint=hint)

    if not row.tasks:
        hint = "Add a task to tasks.md, or cite the id in one, as in `_Requirements: ID_`."
        yield finding("requirement-uncovered", not is_passive, f"No task cites {row.id}.", hint)
    is_claimed = bool(done) and all(done.values()) and not is_passive
    if has_tests and not row.tests:
        hint = 'Name the id in a test\'s name, in a comment on it, or with @pytest.mark.requirement("ID").'
        yield finding("requirement-untested", is_claimed, f"No test names {row.id}.", hint)
    elif has_results and row.tests and set(row.results.values()) <= {"skipped"}:
        hint = "Run its tests, and give the report of that run."
        yield finding("requirement-untested", is_claimed, f"No test of {row.id} ran.", hint)
    finished = [number for number, is_done in done.items() if is_done]
    claim = f", though task {', '.join(finished)} is marked done" if finished else ""
    for name in (name for name, outcome in row.results.items() if outcome == "failed"):
        message = f"The test {name} of {row.id} fails{claim}."
        yield finding("test-failing", bool(finished) or not done, message, "Mend the code, or reopen the task.")


def _tests(references: References, written: list[WrittenTest], cases: list[Case]) -> dict[str, _Test]:
    """The tests in the code, joined with their runs. A run that matches none is a test of its own."""
    tests: dict[str, _Test] = defaultdict(_Test)
    by_name = defaultdict(list)
    for test in written:
        cited = tests["::".join(test.names)].cited
        cited += (one for words in test.said for one in references.find(words))
        cited += (one for name in test.names for one in _in_name(references, name))
        by_name[_words(test.names[-1])].append(test)
    for case in cases:
        source = _source_of(case, by_name)
        run = tests["::".join(source.names if source else filter(None, (case.place, case.name)))]
        run.outcomes.add(case.outcome)
        run.cited += (one for id_ in case.marked for one in references.find(f"Requirements: {id_}"))
        run.cited += (one for name in (case.place, case.name) for one in _in_name(references, name))
    return tests


def _words(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", name.casefold()))


def _source_of(case: Case, by_name: dict[tuple[str, ...], list[WrittenTest]]) -> WrittenTest | None:
    """Runners put a test's groups before its name and its parameters after. Namesakes differ by file and group."""
    name = _words(re.sub(r"(?<=\w)(?:\[.*\]|\(.*\)(?:\[\d+\])?)$", "", case.name))
    said = {*_words(case.place), *name}
    for start in range(len(name)):
        fitting = [
            test
            for test in by_name.get(name[start:], ())
            if {*name[:start]} <= {*_words(" ".join(test.names))} and _is_from(test, said)
        ]
        if fitting:
            return max(fitting, key=lambda test: _fit(test.names, said))
    return None


def _is_from(test: WrittenTest, said: set[str]) -> bool:
    """pytest always names the module and class, so a namesake elsewhere is another test."""
    file, *inner = test.names
    return not file.endswith(".py") or {*_words(" ".join([file.rpartition("/")[2][:-3], *inner]))} <= said


def _fit(names: Iterable[str], said: set[str]) -> tuple[int, int]:
    words = {*_words(" ".join(names))}
    return len(words & said), -len(words - said)


def _in_name(references: References, name: str) -> list[Reference]:
    """An identifier cannot hold `FR-3` or `1.2`, so it says `test_fr_3`, `TestFR3` or `test_req_1_2`."""
    found = references.find(name)
    words = " ".join(_NAME_WORD.findall(name)).upper()
    for word, first, second in re.findall(r"([A-Z]+) (\d+)(?: (\d+))?", words) if not found else ():
        spellings = [f"{word}-{first}.{second}", f"{word} {first}.{second}"] if second else []
        readings = [references.find(spelled) for spelled in (*spellings, f"{word}-{first}")]
        found += max(readings, key=lambda reading: (any(one.ids for one in reading), bool(reading)))
    return found
