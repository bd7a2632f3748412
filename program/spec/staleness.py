"""Which sections of a design, and which tasks, rest on requirements that have changed."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from specbound.metrics.text.document import Document
from specbound.metrics.text.novelty import new_names
from specbound.metrics.text.references import References
from specbound.metrics.text.words import content_stems
from specbound.program.spec.diff import compare, figures_only_in
from specbound.program.writing.task_list import numbered_citations, read_tasks
from specbound.signatures.changes import Change, Diff, Stale
from specbound.signatures.requirements import Finalized, Item
from specbound.signatures.tasks import Spec

OPENING = "(opening)"


class Dropped:
    """The figures and words of an earlier wording that none of the present wordings has."""

    def __init__(self, earlier: str, present: Sequence[str]) -> None:
        others = "\n\n".join(present)
        self._figures = figures_only_in(earlier, others)
        self._subject = content_stems(earlier)
        self._words = self._subject - content_stems(others)
        self._names = self._words & content_stems(" ".join(new_names(earlier, others)))

    def is_in(self, line: str) -> bool:
        """A figure or a name is enough. A plain word may be chance, so it needs another word of the same wording."""
        stems = content_stems(line)
        if stems & self._names or (stems & self._words and len(stems & self._subject) > 1):
            return True
        return any(not figures_only_in(figure.text, line) for figure in self._figures)


def sections_of(design: str) -> dict[str, str]:
    """Each level-2 section with its heading, by title. Joined, they are the design; "" is what stands before them."""
    cuts = [("", 0), *((one.title, one.start) for one in Document(design).sections if one.level == 2)]
    sections: dict[str, str] = {}
    for (title, start), (_, end) in pairwise([*cuts, ("", len(design))]):
        while title in sections:
            title += " (again)"
        sections[title] = design[start:end]
    return sections


class Citations:
    """Reads which of a spec's items a text cites, by id or by number."""

    def __init__(self, spec: Spec) -> None:
        self._references, self._numbers = (
            References((item.id for item in spec.finalized.items), spec.name),
            spec.numbers,
        )

    def ids_in(self, text: str) -> set[str]:
        by_number = numbered_citations(Document(text), self._numbers) if self._numbers and "[" in text else ()
        return {*self._references.ids_in(text), *(id_ for citation in by_number for id_ in citation.ids)}


class Staleness:
    """Finds what rests on the changes from `old` to `new`. A new priority leaves everything standing."""

    def __init__(self, old: Spec, new: Sequence[Item], changes: Diff) -> None:
        self._old = old
        self.citations = Citations(old)
        asked = [item.text for item in new if item.kind != "non_goal"]
        self._dropped: dict[str, Dropped] = {}
        self._cited_as: dict[str, str] = {}
        # A changed acceptance criterion changes what it takes to finish a task.
        self._retested = [
            change.id
            for change in changes.changed
            if any(one.what == "criteria" and one.before for one in change.details)
        ]
        for change in [*changes.changed, *changes.removed, *changes.added]:
            was = {detail.what: detail.before for detail in change.details}
            is_left_out = "non_goal" in (change.kind, was.get("kind"))
            if change.before != change.after or "id" in was or (is_left_out and "kind" in was):
                self._cited_as[was.get("id", change.id)] = change.id
                # What a non-goal now names must go from the design, as must what a requirement no longer says.
                gone = change.after if change.kind == "non_goal" else change.before
                self._dropped[change.id] = Dropped(gone or "", asked)

    def repeated_in(self, text: str) -> list[str]:
        """The changes whose earlier wording a text still holds, with or without a citation."""
        lines = text.splitlines()
        return [id_ for id_, dropped in self._dropped.items() if any(map(dropped.is_in, lines))]

    def causes(self, text: str, cited: Collection[str]) -> list[str]:
        by_citation = [id_ for earlier, id_ in self._cited_as.items() if earlier in cited]
        return list(dict.fromkeys([*by_citation, *self.repeated_in(text)]))

    def _task_causes(self, text: str, cited: Collection[str]) -> list[str]:
        return list(dict.fromkeys([*self.causes(text, cited), *(id_ for id_ in self._retested if id_ in cited)]))

    def found(self) -> list[Stale]:
        sections, tasks = sections_of(self._old.design or ""), self._old.tasks or ""
        stale = [
            Stale(kind="section", name=title or OPENING, requirements=ids)
            for title, text in sections.items()
            if (ids := self.causes(text, self.citations.ids_in(text)))
        ]
        return stale + [
            Stale(kind="task", name=entry.task.number, requirements=ids)
            for entry in read_tasks(tasks, self._old.ids, self._old.numbers, self._old.name)
            if (ids := self._task_causes(tasks[entry.start : entry.end], entry.task.requirements))
        ]


def changes_since(old: Spec, new: Finalized, *, ids_hold: bool = False) -> Diff:
    """What differs, with the sections and tasks of `old` that rest on it."""
    changes = compare(old.finalized.items, new.items, ids_hold=ids_hold)
    changes.stale = Staleness(old, new.items, changes).found()
    return changes


def with_stale_marks(old: Spec, changes: Diff) -> str:
    """`tasks.md` with a line that says why under each stale task, finished or not. No other line changes."""
    tasks, stale = old.tasks or "", {one.name: one.requirements for one in changes.stale if one.kind == "task"}
    reasons = {change.id: _reason(heading, change) for heading, group in changes.groups().items() for change in group}
    line_end = "\r\n" if "\r\n" in tasks else "\n"
    for entry in reversed(read_tasks(tasks, old.ids, old.numbers)):
        own = tasks[entry.start : entry.end].rstrip("\r")
        if why := [reasons[id_] for id_ in stale.get(entry.task.number, []) if reasons[id_] not in own]:
            indent = own[: len(own) - len(own.lstrip())] + "  " * (not own.startswith("#"))
            end = entry.start + len(own)
            tasks = f"{tasks[:end]}{line_end}{indent}- Stale: {'; '.join(why)}{tasks[end:]}"
    return tasks


def _reason(heading: str, change: Change) -> str:
    figures = [
        f"{one.before} to {one.after}" for one in change.details if one.what == "figure" and one.before and one.after
    ]
    return f"{change.id} was {heading.lower()}" + f" from {', '.join(figures)}" * bool(figures)
