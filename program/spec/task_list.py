"""`tasks.md`, read and written. Ours has Kiro's form; Spec Kit's and OpenSpec's are read too."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from specbound.metrics.text.references import Reference, References
from specbound.program.spec.design_text import numbered_citations
from specbound.signatures.report import Finding, Severity
from specbound.signatures.tasks import Spec, Task

TASK_NUMBER = r"T\d+[a-z]?|\d+(?:\.\d+)*[a-z]?"
TASK = re.compile(
    r"(?:(?P<indent>[ \t]*)(?:[-*+]|\d+[.)]) +\[(?P<box>[ xX~-])\](?!\()(?P<optional>\\?\*)?"
    r"|(?P<level>#+)(?= +\**T\d+\**[: ]))[^\S\n]*"
    r"(?:(?P<struck>~~|<(?:del|s)>)?"
    r"\**(?P<number>T\d+[a-z]?|\d+(?:\.\d+)+[a-z]?|\d+(?=[.)]))[.:)]?\**:?(?:[^\S\n]+|(?m:$)))?(?P<text>.*)"
)
_FIELD = re.compile(r"(?i)[*_]*(done when|depends on|stale)[*_]*:[*_]* *(.*)")
_DEPENDS = re.compile(r"(?i)\(depends on (T\d[^()]*)\)")
CITING = re.compile(r"[*_]*(?:Requirements?|Validates)[*_]*:")
_STRUCK = re.compile(r"(?s)~~(?!\s)(?:(?!\n\s*\n).)+?~~|<(del|s|strike)>.*?</\1>")
_BULLET = re.compile(r"[-*+] +|\d+[.)] +")


class TaskEntry(NamedTuple):
    """A task where it stands: `text[start:end]` is its own lines, without its sub-tasks."""

    task: Task
    start: int
    end: int
    references: list[Reference]
    line: int
    first_line_end: int

    def finding(self, code: str, message: str, hint: str = "", severity: Severity = "error") -> Finding:
        """A finding on its first line."""
        start, end = self.start, self.first_line_end
        return Finding(code=code, severity=severity, message=message, hint=hint, start=start, end=end, line=self.line)


def tasks_of(spec: Spec) -> list[TaskEntry]:
    return read_tasks(spec.tasks or "", spec.ids, spec.numbers, spec.name)


def read_tasks(
    text: str, ids: Sequence[str], numbers: Mapping[int, str] | None = None, spec: str = ""
) -> list[TaskEntry]:
    """The tasks in their order. `numbers` gives the id that each `[n]` cites. One with no number goes by its line.

    Struck words cite nothing, and nor does a struck task or one under it.
    """
    references = References(ids, spec)
    by_number = list(numbered_citations(text, numbers))
    entries, struck_depth, line, counted = [], None, 1, 0
    for opening, start, end in _spans(text):
        own = text[start:end]
        unstruck = _STRUCK.sub(lambda struck: re.sub(r".", " ", struck[0]), own)
        cited = [one._replace(start=start + one.start, end=start + one.end) for one in references.find(unstruck)]
        within = by_number[bisect_left(by_number, (start,)) : bisect_left(by_number, (end,))]
        cited += [one for one in within if unstruck[one.start - start] != " "]
        depth = len((opening["indent"] or "").expandtabs(4))
        if struck_depth is None or depth <= struck_depth:
            struck_depth = depth if _is_struck(opening, unstruck) else None
        cited = sorted(cited) if struck_depth is None else []
        line, counted = line + text.count("\n", counted, start), start
        task = Task(
            number=opening["number"] or f"line {line}",
            text=opening["text"].strip(),
            done=opening["box"] in ("x", "X"),
            requirements=list(dict.fromkeys(id_ for reference in cited for id_ in reference.ids)),
        )
        _fill(task, own.splitlines()[1:])
        entries.append(TaskEntry(task, start, end, cited, line, start + opening.end()))
    return entries


def _is_struck(opening: re.Match[str], unstruck: str) -> bool:
    """Its number is struck, or all its words but those in brackets."""
    if unstruck[: opening.end()] == opening[0]:
        return False
    words = re.sub(r"\([^()]*\)|\[[^\[\]]*\]", "", unstruck[opening.start("text") : opening.end()])
    return bool(opening["struck"] and opening["number"]) or not re.search(r"[^\W_]", words)


def _lines(text: str) -> Iterator[re.Match[str]]:
    """The lines that hold something, outside code fences and comments."""
    pattern = r"(?m)^[ \t]*(?:(`{3,}|~{3,})[^`\n]*\n(?s:.*?)(?:^[ \t]*\1|\Z)|<!--(?s:.*?)(?:-->|\Z)|(?P<line>\S.*))"
    return (line for line in re.finditer(pattern, text) if line["line"])


def _spans(text: str) -> Iterator[tuple[re.Match[str], int, int]]:
    """A task runs to the next task, or to the first line that is no part of its list item or section."""
    opening, start, end = None, 0, 0
    for line in _lines(text):
        following = TASK.match(line[0])
        if opening and opening["level"]:
            is_own = not re.match(rf"#{{1,{len(opening['level'])}}} ", line[0])
        else:
            depth, indent = len(opening["indent"].expandtabs(4)) if opening else 0, text[line.start() : line.start(2)]
            runs_on = line.start() == end + 1 and not re.match(r"#|[-*+] |---|\d+[.)] ", line["line"])
            is_own = not following and (len(indent.expandtabs(4)) > depth or runs_on or bool(CITING.match(line[2])))
        if opening and not is_own:
            yield opening, start, end
        if not (opening and is_own):
            opening, start = following, line.start()
        end = line.end()
    if opening:
        yield opening, start, end


def _fill(task: Task, lines: list[str]) -> None:
    parts = [task.text]
    for line in filter(None, map(str.strip, lines)):
        if (bullet := _BULLET.match(line)) or _FIELD.match(line) or CITING.match(line):
            parts.append(line[bullet.end() if bullet else 0 :])
        else:
            parts[-1] += f" {line}"
    task.text = parts[0]
    task.depends_on = re.findall(r"T\d+[a-z]?", " ".join(_DEPENDS.findall(task.text)))
    for part in parts[1:]:
        match (field := _FIELD.match(part)) and (field[1].lower(), field[2]):
            case ("depends on", numbers):
                task.depends_on += re.findall(rf"(?<![\w-])(?:{TASK_NUMBER})(?![\w-])", numbers)
            case ("done when", words):
                task.done_when = words
            case ("stale", words):
                task.stale = f"{task.stale}; {words}".removeprefix("; ")
            case _ if not (CITING.match(part) and task.requirements):
                task.notes.append(part)


def order_faults(entries: Sequence[TaskEntry]) -> Iterator[Finding]:
    """Tasks that wait for each other."""
    try:
        TopologicalSorter({one.task.number: one.task.depends_on for one in entries}).prepare()
    except CycleError as error:
        cycle = error.args[1]
        for entry in (one for one in entries if one.task.number in cycle):
            message = f"Task {entry.task.number} can never start: {' waits for '.join(reversed(cycle))}."
            yield entry.finding("task-cycle", message, "Drop one of these dependencies.")


def render_task(task: Task) -> str:
    """The task's lines, with no line end after the last."""
    fields = {"Stale": task.stale, "Depends on": ", ".join(task.depends_on), "Done when": task.done_when}
    bullets = [*task.notes, *(f"{name}: {words}" for name, words in fields.items() if words)]
    if task.requirements:
        bullets.append(f"_Requirements: {', '.join(task.requirements)}_")
    number = f"{task.number}." if task.number.isdecimal() else task.number
    lines = [f"- [{'x' if task.done else ' '}] {number} {task.text}", *bullets]
    return "\n  - ".join(" ".join(line.split()) for line in lines)
