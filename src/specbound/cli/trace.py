"""`specbound trace`."""

from collections import defaultdict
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
from specbound.signatures.tasks import Trace

_COLOURS = {"error": "red", "warning": "yellow", "failed": "red", "passed": "green"}


def trace(
    path: Annotated[Path, typer.Argument(help="An output folder, or one of Spec Kit, Kiro or OpenSpec.")],
    code: Annotated[Path | None, option("--code", metavar="DIR", help="Read the tests in this folder.")] = None,
    junit: Annotated[Path | None, option("--junit", metavar="FILE", help="Their results, as JUnit XML.")] = None,
    as_json: Json = False,
) -> int:
    """Show each requirement's design sections, tasks, tests and results, with no model."""
    traced = specs.trace(path, code=code, junit=junit)
    if (path / RESULT).is_file() and (page := path / REPORT).is_file():
        _update_page(page, traced)
    if as_json:
        show_json(traced.model_dump(mode="json"))
    else:
        console().print(_matrix(traced, with_tests=bool(code or junit)))
        _show_findings(traced)
    return 0 if traced.passed else 1


def _update_page(page: Path, traced: Trace) -> None:
    before = read_text(page)
    try:
        if (after := with_trace(before, traced)) != before:
            with replacing(page) as staged:
                staged.write_bytes(after.encode("utf-8", "replace"))
    except OSError as error:
        show_note(f"{page} keeps its earlier matrix ({error.strerror}).")


def _matrix(traced: Trace, *, with_tests: bool) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for title in ("Id", "Requirement", "Design", "Tasks", "Tests")[: 4 + with_tests]:
        table.add_column(title, overflow="fold")
    done = {task.number for task in traced.tasks if task.done}
    for row in traced.requirements:
        tasks = ", ".join(number + " (done)" * (number in done) for number in row.tasks)
        tests = Text("\n").join(
            plain(f"{name.rpartition('::')[2]} {outcome}", _COLOURS.get(outcome, ""))
            for name, outcome in (dict.fromkeys(row.tests, "") | row.results).items()
        )
        cells = [row.id, shorten(row.text, 70, placeholder="…"), shorten("; ".join(row.design), 70, placeholder="…")]
        table.add_row(*(plain(cell or "-") for cell in (*cells, tasks)), *[tests or "-"] * with_tests)
    return table


def _show_findings(traced: Trace) -> None:
    by_hint = defaultdict(list)
    for finding in traced.findings:
        by_hint[finding.hint].append(finding)
    for hint, findings in by_hint.items():
        for finding in findings:
            message = finding.message + " (warning)" * (finding.severity == "warning")
            console().print(plain(finding.code, f"bold {_COLOURS[finding.severity]}"), plain(message), soft_wrap=True)
        console().print(" ", plain("hint:", "cyan"), plain(hint), "\n", soft_wrap=True)
    verdict = plain("PASS", "bold green") if traced.passed else plain("FAIL", "bold red")
    console().print(verdict, f"{finding_counts(traced)} in {counted(len(traced.requirements), 'requirement')}")
    for skipped in traced.skipped[:1]:
        console().print(plain(skipped.reason, "dim"))
