"""`specbound plan`, `specbound trace` and `specbound export`."""

from collections import Counter, defaultdict
from pathlib import Path
from textwrap import shorten
from typing import Annotated

import typer
from rich import box
from rich.table import Column, Table
from rich.text import Text

from specbound.api import specs
from specbound.cli.findings import diagnostics, headline, hint_line, verdict_line
from specbound.cli.options import Folder, JobOptions, Json, Policy, option
from specbound.cli.summary import summary
from specbound.cli.terminal import Lines, plain, show_note, show_result
from specbound.disk import replacing
from specbound.files.folder import DRAFT, REPORT, RESULT, TASKS
from specbound.files.text import read_text
from specbound.report.page import with_trace
from specbound.report.phrases import counted
from specbound.signatures.tasks import Trace, TracedRequirement
from specbound.signatures.written import Written
from specbound.spec_tools.reading import Tool

_MOST_WARNINGS = 3
_COLOURS = {"failed": "red", "passed": "green"}


def plan(folder: Folder, policy: Policy = None, *, options: JobOptions) -> int:
    """Write tasks.md: ordered tasks that cite their requirements. Tasks that are there already stay."""
    written = options.program_with(options.settings(policy=policy)).plan(folder)
    show_result(written, _planned(written, folder), as_json=options.as_json)
    return 0 if written.document else 1


def trace(
    path: Annotated[Path, typer.Argument(help="An output folder, or one of Spec Kit, Kiro or OpenSpec.")],
    code: Annotated[Path | None, option("--code", metavar="DIR", help="Read the tests in this folder.")] = None,
    junit: Annotated[
        list[Path] | None, option(metavar="PATH", help="A JUnit report or a folder of them; may be repeated.")
    ] = None,
    show_all: Annotated[bool, option("--all", help="Show every requirement's row and every warning.")] = False,
    as_json: Json = False,
) -> int:
    """Check each requirement's links to design sections, tasks, tests and results, with no model."""
    traced = specs.trace(path, code=code, junit=junit or None)
    if (path / RESULT).is_file() and (page := path / REPORT).is_file():
        _update_page(page, traced)
    show_result(traced, _traced(traced, show_all=show_all, with_tests=bool(code or junit)), as_json=as_json)
    return 0 if traced.passed else 1


def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="An output folder, or another tool's.")],
    to: Annotated[Tool, option(help="The tool that is to take it.")],
    out: Annotated[
        Path | None, option("--out", "-o", metavar="PATH", help="The folder to write. Default: where the tool looks.")
    ] = None,
    as_json: Json = False,
) -> int:
    """Write requirements, design and tasks as a Spec Kit, Kiro or OpenSpec folder. No file is overwritten."""
    files, notes = specs.export_with_notes(folder, to, out)
    show_result({"files": list(map(str, files))}, map(str, files), as_json=as_json)
    show_note(*notes)
    return 0


def _planned(written: Written, folder: Path) -> Lines:
    if not written.document:
        yield from diagnostics(str(folder / (DRAFT if written.attempts else TASKS)), written.draft, written.report)
        yield plain(f"FAIL No task was added. {written.stopped_reason or ''}", "red")
    elif written.attempts:
        yield from (*summary(written), f"Wrote {folder / TASKS}.")
    else:
        yield f"Every requirement has a task in {folder / TASKS}."


def _update_page(page: Path, traced: Trace) -> None:
    before = read_text(page)
    try:
        if (after := with_trace(before, traced)) != before:
            with replacing(page) as staged:
                staged.write_bytes(after.encode("utf-8", "replace"))
    except OSError as error:
        show_note(f"{page} keeps its earlier matrix ({error.strerror}).")


def _traced(traced: Trace, *, show_all: bool, with_tests: bool) -> Lines:
    at_fault = {finding.requirement for finding in traced.errors}
    if rows := [row for row in traced.requirements if show_all or row.id in at_fault]:
        yield _matrix(traced, rows, with_tests=with_tests)
    yield from _findings_by_hint(traced, show_all)
    yield verdict_line(traced, f"in {counted(len(traced.requirements), 'requirement')}")
    results = {name: row.results.get(name, "with no result") for row in traced.requirements for name in row.tests}
    tests = ", ".join(f"{count} {outcome}" for outcome, count in Counter(results.values()).items())
    done = sum(task.done for task in traced.tasks)
    yield f"Tasks: {done} of {len(traced.tasks)} done." + (f" Tests: {tests}." if tests else "")
    if traced.skipped:
        yield plain(traced.skipped[0].reason, "dim")


def _matrix(traced: Trace, rows: list[TracedRequirement], *, with_tests: bool) -> Table:
    titles = ["Id", "Requirement", "Design", "Tasks", *(["Tests"] if with_tests else [])]
    table = Table(*(Column(title, overflow="fold") for title in titles), box=box.SIMPLE_HEAD, pad_edge=False)
    done = {task.number for task in traced.tasks if task.done}
    for row in rows:
        tasks = ", ".join(f"{number} (done)" if number in done else number for number in row.tasks)
        tests = Text("\n").join(
            plain(f"{name.rpartition('::')[2]} {outcome}", _COLOURS.get(outcome, ""))
            for name, outcome in (dict.fromkeys(row.tests, "") | row.results).items()
        )
        text, design = (shorten(words, 70, placeholder="…") for words in (row.text, "; ".join(row.design)))
        cells = [*map(plain, (row.id, text, design, tasks)), tests]
        table.add_row(*(cell or "-" for cell in cells[: len(titles)]))
    return table


def _findings_by_hint(traced: Trace, show_all: bool) -> Lines:
    warnings = [finding for finding in traced.findings if finding.severity == "warning"]
    shown = warnings if show_all else warnings[:_MOST_WARNINGS]
    by_hint = defaultdict(list)
    for finding in [*traced.errors, *shown]:
        by_hint[finding.hint].append(finding)
    for hint, findings in by_hint.items():
        yield from map(headline, findings)
        yield from (hint_line(hint), "")
    if more := len(warnings) - len(shown):
        yield plain(f"--all shows {counted(more, 'more warning')}.", "dim")
