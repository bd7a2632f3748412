"""`specbound trace`."""

from collections import Counter, defaultdict
from pathlib import Path
from textwrap import shorten
from typing import Annotated

import typer
from rich import box
from rich.table import Table
from rich.text import Text

from specbound.api import specs
from specbound.cli.options import Json, option
from specbound.cli.terminal import console, plain, show_json, show_note
from specbound.disk import replacing
from specbound.files.folder import REPORT, RESULT
from specbound.files.text import read_text
from specbound.report.page import with_trace
from specbound.report.phrases import counted, finding_counts
from specbound.signatures.tasks import Trace, TracedRequirement

_MOST_WARNINGS = 3
_COLOURS = {"error": "red", "warning": "yellow", "failed": "red", "passed": "green"}


def trace(
    path: Annotated[Path, typer.Argument(help="An output folder, or one of Spec Kit, Kiro or OpenSpec.")],
    code: Annotated[Path | None, option("--code", metavar="DIR", help="Read the tests in this folder.")] = None,
    junit: Annotated[
        list[Path] | None,
        option("--junit", metavar="PATH", help="A JUnit report or a folder of them; may be repeated."),
    ] = None,
    show_all: Annotated[bool, option("--all", help="Show every requirement's row and every warning.")] = False,
    as_json: Json = False,
) -> int:
    """Check each requirement's links to design sections, tasks, tests and results, with no model."""
    traced = specs.trace(path, code=code, junit=junit or None)
    if (path / RESULT).is_file() and (page := path / REPORT).is_file():
        _update_page(page, traced)
    if as_json:
        show_json(traced.model_dump(mode="json"))
    else:
        at_fault = {finding.requirement for finding in traced.errors}
        if rows := [row for row in traced.requirements if show_all or row.id in at_fault]:
            console().print(_matrix(traced, rows, with_tests=bool(code or junit)))
        _show_findings(traced, show_all)
        _show_verdict(traced)
    return 0 if traced.passed else 1


def _update_page(page: Path, traced: Trace) -> None:
    before = read_text(page)
    try:
        if (after := with_trace(before, traced)) != before:
            with replacing(page) as staged:
                staged.write_bytes(after.encode("utf-8", "replace"))
    except OSError as error:
        show_note(f"{page} keeps its earlier matrix ({error.strerror}).")


def _matrix(traced: Trace, rows: list[TracedRequirement], *, with_tests: bool) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for title in ("Id", "Requirement", "Design", "Tasks", *(["Tests"] if with_tests else [])):
        table.add_column(title, overflow="fold")
    done = {task.number for task in traced.tasks if task.done}
    for row in rows:
        tasks = ", ".join(f"{number} (done)" if number in done else number for number in row.tasks)
        tests = Text("\n").join(
            plain(f"{name.rpartition('::')[2]} {outcome}", _COLOURS.get(outcome, ""))
            for name, outcome in (dict.fromkeys(row.tests, "") | row.results).items()
        )
        cells = [row.id, shorten(row.text, 70, placeholder="…"), shorten("; ".join(row.design), 70, placeholder="…")]
        shown = [plain(cell or "-") for cell in (*cells, tasks)]
        if with_tests:
            shown.append(tests or Text("-"))
        table.add_row(*shown)
    return table


def _show_findings(traced: Trace, show_all: bool) -> None:
    warnings = [finding for finding in traced.findings if finding.severity == "warning"]
    shown = warnings if show_all else warnings[:_MOST_WARNINGS]
    by_hint = defaultdict(list)
    for finding in [*traced.errors, *shown]:
        by_hint[finding.hint].append(finding)
    for hint, findings in by_hint.items():
        for finding in findings:
            message = finding.message + (" (warning)" if finding.severity == "warning" else "")
            console().print(plain(finding.code, f"bold {_COLOURS[finding.severity]}"), plain(message), soft_wrap=True)
        console().print(" ", plain("hint:", "cyan"), plain(hint), "\n", soft_wrap=True)
    if more := len(warnings) - len(shown):
        console().print(plain(f"--all shows {counted(more, 'more warning')}.", "dim"))


def _show_verdict(traced: Trace) -> None:
    verdict = plain("PASS", "bold green") if traced.passed else plain("FAIL", "bold red")
    console().print(verdict, f"{finding_counts(traced)} in {counted(len(traced.requirements), 'requirement')}")
    results = {name: row.results.get(name, "with no result") for row in traced.requirements for name in row.tests}
    tests = ", ".join(f"{count} {outcome}" for outcome, count in Counter(results.values()).items())
    done = sum(task.done for task in traced.tasks)
    console().print(plain(f"Tasks: {done} of {len(traced.tasks)} done." + (f" Tests: {tests}." if tests else "")))
    for skipped in traced.skipped[:1]:
        console().print(plain(skipped.reason, "dim"))
