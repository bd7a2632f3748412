"""`tasks.md` under another tool's numbers. Notes, headings and sub-tasks stay where a person put them."""

import re
from collections import Counter
from collections.abc import Sequence
from textwrap import indent

from specbound.program.spec.task_list import CITING, TASK, TASK_NUMBER, TaskEntry
from specbound.signatures.tasks import Task

_DEPENDS = re.compile(r"(?im)^\W*depends on[*_]*:.*|\(depends on [^()]*\)|\"tasks\": *\[[^\[\]]*\]")
_ONLY_DEPENDS = re.compile(rf"(?im)\n\W*depends on[*_]*:(?:[ ,*_]|{TASK_NUMBER})*$")
_NUMBER = re.compile(rf"(?<![\w-])(?:{TASK_NUMBER})(?![\w-])")
_FORMS = {"speckit": r"T\d{3,}[a-z]?", "kiro": r"\d+(?:\.\d+)*", "openspec": r"\d+(?:\.\d+)+"}


def renumbered(text: str, entries: Sequence[TaskEntry], tool: str) -> tuple[str, list[Task]]:
    """The text, and its tasks as they are now numbered. Numbers that suit the tool stay, as notes may cite them."""
    old = [entry.task.number for entry in entries]
    suits = len({*old}) == len(old) and all(re.fullmatch(_FORMS[tool], number) for number in old)
    numbers = old if suits else _numbers(text, entries, tool)
    new = dict(zip(old, numbers, strict=True))

    def relinked(words: str) -> str:
        return _DEPENDS.sub(lambda found: _NUMBER.sub(lambda one: new.get(one[0], one[0]), found[0]), words)

    pieces, tasks, done = [], [], 0
    for entry, number in zip(entries, numbers, strict=True):
        after = [new.get(one, one) for one in entry.task.depends_on]
        tasks.append(entry.task.model_copy(update={"number": number, "depends_on": after}))
        pieces += [relinked(text[done : entry.start]), _task(relinked(text[entry.start : entry.end]), tasks[-1], tool)]
        done = entry.end
    return "".join(pieces) + relinked(text[done:]), tasks


def _numbers(text: str, entries: Sequence[TaskEntry], tool: str) -> list[str]:
    if tool != "kiro":
        return [(f"T{place:03}" if tool == "speckit" else f"1.{place}") for place in range(1, len(entries) + 1)]
    numbers, counts = [], Counter[str]()
    above: list[tuple[int, str]] = []
    for entry in entries:
        own = text[entry.start : entry.end].expandtabs(4)
        depth = len(own) - len(own.lstrip())
        above = [one for one in above if one[0] < depth]
        parent = f"{above[-1][1]}." if above else ""
        counts[parent] += 1
        numbers.append(f"{parent}{counts[parent]}")
        above.append((depth, numbers[-1]))
    return numbers


def _task(own: str, task: Task, tool: str) -> str:
    opening = TASK.match(own)
    assert opening
    margin, words, rest = opening["indent"] or "", opening["text"], own[opening.end() :]
    if opening["level"]:
        rest = indent(rest, "  ")
    if own[: opening.start("text")].count("**") % 2:
        words = f"**{words}"
    # Spec Kit names what a task waits for in its first line.
    if tool == "speckit" and task.depends_on and not _DEPENDS.search(words) and _ONLY_DEPENDS.search(rest):
        words, rest = f"{words} (depends on {', '.join(task.depends_on)})", _ONLY_DEPENDS.sub("", rest)
    if task.requirements and not CITING.search(own):
        rest += f"\n{margin}  - _Requirements: {', '.join(task.requirements)}_"
    box = f"[{opening['box'] or ' '}]{opening['optional'] or ''}"
    number = f"{task.number}." if task.number.isdecimal() else task.number
    return f"{margin}- {box} {opening['struck'] or ''}{number} {words}{rest}"
