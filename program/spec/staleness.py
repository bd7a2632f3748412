"""Which sections of a design, and which tasks, rest on requirements that have changed."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence, Set
from itertools import chain, count, islice

from specbound.metrics.text.comparison import new_names
from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.references import References
from specbound.metrics.text.spans import replaced
from specbound.metrics.text.words import content_stems
from specbound.program.spec.design_text import OPENING, numbered_citations, sections_of
from specbound.program.spec.diff import compare, paired_by_wording
from specbound.program.spec.task_list import tasks_of
from specbound.signatures.changes import Change, Diff, Stale
from specbound.signatures.items import Item
from specbound.signatures.requirements import Finalized
from specbound.signatures.tasks import Spec

# Where many items have lost the same word or figure, a line that holds it names only the first few.
_MOST_CAUSES = 10


def stems_and_figures(text: str) -> frozenset[Hashable]:
    """The stems and the figures of a text. One day and 24 hours are the same figure."""
    return content_stems(text) | {figure.key for figure in read_quantities(text)}


class DroppedWording:
    """The figures and words of an earlier wording that are not among the signs of the present wordings."""

    def __init__(self, earlier: str, present: Set[Hashable]) -> None:
        self.signs = stems_and_figures(earlier) - present
        self._subject = content_stems(earlier)
        names = content_stems(" ".join(new_names(earlier, "")))
        self.earlier = earlier
        self.telling = self.signs - (self._subject - names)

    def is_in(self, line: Set[Hashable]) -> bool:
        """Whether a line still holds what was dropped.

        A figure or a name is enough. A plain word may be chance, so it needs another word of the same wording.
        """
        return bool(self.telling & line or (self.signs & line and len(self._subject & line) > 1))


class Staleness:
    """Finds what rests on the changes from `old` to `new`. A new priority makes nothing stale."""

    def __init__(self, old: Spec, new: Sequence[Item], changes: Diff) -> None:
        self._old = old
        self._references, self._numbers = References((item.id for item in old.finalized.items), old.name), old.numbers
        asked = {sign for item in new if item.kind != "non_goal" for sign in stems_and_figures(item.text)}
        self._dropped: dict[str, DroppedWording] = {}
        self._cited_as: dict[str, str] = {}
        # A changed acceptance criterion changes what it takes to finish a task.
        self._retested = {
            change.id
            for change in changes.changed
            if any(one.what == "criteria" and one.before for one in change.details)
        }
        for change in [*changes.changed, *changes.removed, *changes.added]:
            was = {detail.what: detail.before for detail in change.details}
            is_left_out = "non_goal" in (change.kind, was.get("kind"))
            if change.before != change.after or "id" in was or (is_left_out and "kind" in was):
                self._cited_as[was.get("id", change.id)] = change.id
                # What a non-goal now names must go from the design, as must what a requirement no longer says.
                gone = change.after if change.kind == "non_goal" else change.before
                self._dropped[change.id] = DroppedWording(gone or "", asked)
        self._places = {id_: place for place, id_ in enumerate(self._dropped)}
        self._losers: dict[Hashable, list[str]] = defaultdict(list)
        for id_, dropped in self._dropped.items():
            for sign in dropped.signs:
                self._losers[sign].append(id_)

    def cited_in(self, text: str) -> set[str]:
        """The old items that a text cites, by id or by number."""
        by_number = numbered_citations(text, self._numbers)
        return {*self._references.ids_in(text), *(id_ for citation in by_number for id_ in citation.ids)}

    def causes(self, text: str, cited: Collection[str]) -> list[str]:
        """The changes that a text cites, and others whose earlier wording it still holds."""
        found = {self._cited_as[id_] for id_ in cited if id_ in self._cited_as}
        explained = {sign for id_ in found for sign in self._dropped[id_].signs}
        if self._losers:
            for line in map(stems_and_figures, text.splitlines()):
                for sign in (line & self._losers.keys()) - explained:
                    holders = (id_ for id_ in self._losers[sign] if self._dropped[id_].is_in(line))
                    found.update(islice(holders, _MOST_CAUSES))
        return sorted(found, key=self._places.__getitem__)

    def lost_in(self, line: str, cited: Collection[str]) -> str:
        """In words, the changed item that a line cites while it still holds a figure or a name which that has lost."""
        for id_ in sorted(self._cited_as[one] for one in cited if one in self._cited_as):
            if self._dropped[id_].telling & stems_and_figures(line):
                return f'It still goes by the earlier wording of {id_}: "{self._dropped[id_].earlier}"'
        return ""

    def found(self) -> Iterator[Stale]:
        for title, text in sections_of(self._old.design or "").items():
            if ids := self.causes(text, self.cited_in(text)):
                yield Stale(kind="section", name=title or OPENING, requirements=ids)
        for entry in tasks_of(self._old):
            text, cited = (self._old.tasks or "")[entry.start : entry.end], entry.task.requirements
            if ids := [*self.causes(text, cited), *(id_ for id_ in cited if id_ in self._retested)]:
                yield Stale(kind="task", name=entry.task.number, requirements=list(dict.fromkeys(ids)))


def changes_since(old: Spec, new: Finalized) -> Diff:
    """What differs, with the sections and tasks of `old` that rest on it."""
    changes = compare(old.finalized.items, new.items)
    changes.stale = list(Staleness(old, new.items, changes).found())
    return changes


def with_stale_marks(old: Spec, changes: Diff) -> str:
    """`tasks.md` with a line that says why under each stale task, finished or not. No other line changes."""
    tasks, stale = old.tasks or "", {one.name: one.requirements for one in changes.stale if one.kind == "task"}
    reasons = {change.id: _reason(heading, change) for heading, group in changes.groups().items() for change in group}
    line_end, marks = "\r\n" if "\r\n" in tasks else "\n", []
    for entry in tasks_of(old):
        own = tasks[entry.start : entry.end].rstrip("\r")
        if why := [reasons[id_] for id_ in stale.get(entry.task.number, []) if reasons[id_] not in own]:
            indent = own[: len(own) - len(own.lstrip())] + ("" if own.startswith("#") else "  ")
            end = entry.start + len(own)
            marks.append(((end, end), f"{line_end}{indent}- Stale: {'; '.join(why)}"))
    return replaced(tasks, marks)


def _reason(heading: str, change: Change) -> str:
    figures = [
        f"{one.before} to {one.after}" for one in change.details if one.what == "figure" and one.before and one.after
    ]
    return f"{change.id} was {heading.lower()}" + (f" from {', '.join(figures)}" if figures else "")


def aligned_with_result(ours: Finalized, request: Finalized) -> Finalized:
    """A request that rules have read, with our result's own items wherever its statements are unchanged.

    A model words and files a statement in its own way, and that is no change.
    """
    said = {one.id: one.text for one in ours.statements if one.start < len(ours.request)}
    now = {one.id: one.text for one in request.statements}
    known, present = {*said.values()}, {*now.values()}
    lost = {id_ for id_, text in said.items() if text not in present}
    gone = [item for item in ours.items if lost.intersection(item.statements)]
    fresh = [item for item in request.items if not known.issuperset(now[id_] for id_ in item.statements)]
    earlier = {after.id: before for before, after in paired_by_wording(gone, fresh)}
    items, taken = [item for item in ours.items if lost.isdisjoint(item.statements)], {item.id for item in ours.items}
    for item in fresh:
        series = item.id.rstrip("0123456789")
        free = next(id_ for id_ in chain([item.id], (f"{series}{n}" for n in count(1))) if id_ not in taken)
        before = earlier.get(item.id)
        items.append(before.model_copy(update={"text": item.text}) if before else item.model_copy(update={"id": free}))
        taken.add(items[-1].id)
    return ours.model_copy(update={"items": items})
