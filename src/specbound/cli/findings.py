"""Findings for a person at a terminal, and for GitHub Actions."""

import re
from bisect import bisect_right

from rich.cells import cell_len
from rich.text import Text

from specbound.cli.terminal import Lines, plain
from specbound.files.text import printable
from specbound.metrics.text.blocks import line_starts
from specbound.report.phrases import finding_counts, without_secrets
from specbound.signatures.report import Finding, Report

_BEFORE, _MARKED, _AFTER = 40, 80, 30
_LINE_END = re.compile(r"\r\n?|\n")
_COLOURS = {"error": "red", "warning": "yellow"}


def diagnostics(name: str, text: str, report: Report) -> Lines:
    """`path:line:column code message`, the words at fault, and the hint."""
    starts = line_starts(text)
    text = without_secrets(text, report)
    for finding in report.findings:
        line, column = _place(starts, finding.start)
        yield Text.assemble(plain(f"{name}:{line}:{column}", "bold"), " ", headline(finding))
        if finding.end > finding.start:
            before, marked, after = _excerpt(text, finding, starts[line - 1])
            colour, carets = _COLOURS[finding.severity], " " * cell_len(before) + "^" * max(1, cell_len(marked))
            yield Text.assemble((f"  {line} | ", "dim"), before, (marked, colour), after)
            yield Text.assemble((f"  {' ' * len(str(line))} | ", "dim"), (carets, colour))
        if finding.hint:
            yield hint_line(finding.hint)
        yield ""
    for skipped in report.skipped:
        yield plain(f"{name}: {skipped.code} was not checked: {skipped.reason}", "yellow")


def headline(finding: Finding) -> Text:
    message = finding.message + (" (warning)" if finding.severity == "warning" else "")
    return Text.assemble(plain(finding.code, f"bold {_COLOURS[finding.severity]}"), " ", plain(message))


def hint_line(hint: str) -> Text:
    return Text.assemble(("  hint: ", "cyan"), plain(hint))


def verdict_line(report: Report, subject: str, *, is_whole: bool = True) -> Text:
    verdict, colour = (
        ("FAIL", "red") if not report.passed else ("PASS", "green") if is_whole else ("INCOMPLETE", "yellow")
    )
    return Text.assemble((verdict, f"bold {colour}"), f" {finding_counts(report)} {subject}")


def annotations(name: str, text: str, report: Report) -> Lines:
    starts = line_starts(text)
    for finding in report.findings:
        line, column = _place(starts, finding.start)
        last_line, last_column = _place(starts, max(finding.start, finding.end - 1))
        place = f"line={line},endLine={last_line}"
        if line == last_line:  # GitHub takes columns only within one line.
            place += f",col={column},endColumn={last_column}"
        properties = f"file={_escaped(name, ':,')},{place},title={_escaped(finding.code, ':,')}"
        yield Text(f"::{finding.severity} {properties}::{_escaped(f'{finding.message} {finding.hint}'.strip())}")
    for skipped in report.skipped:
        yield Text(f"::notice file={_escaped(name, ':,')}::{_escaped(f'{skipped.code} not checked: {skipped.reason}')}")


def _place(starts: list[int], offset: int) -> tuple[int, int]:
    line = bisect_right(starts, offset)
    return line, offset - starts[line - 1] + 1


def _excerpt(text: str, finding: Finding, line_start: int) -> tuple[str, str, str]:
    """The first line of the span with some of its surroundings."""
    left = max(line_start, finding.start - _BEFORE)
    end = min(finding.end, finding.start + _MARKED)
    rest = _LINE_END.split(text[finding.start : end + _AFTER + 1], maxsplit=1)[0]
    marked, after = rest[: end - finding.start], rest[end - finding.start :]
    before = ("..." if left > line_start else "") + text[left : finding.start]
    after = after[:_AFTER] + ("..." if len(after) > _AFTER else "")
    before, marked, after = (printable(part).replace("\t", " ") for part in (before, marked, after))
    return before, marked, after


def _escaped(text: str, also: str = "") -> str:
    return re.sub(f"[%\n{also}]", lambda found: f"%{ord(found[0]):02X}", printable(text))
