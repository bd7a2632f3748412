"""Records how a person has changed the requirements, against what the request gave."""

from collections.abc import Sequence
from typing import get_args

from specbound.program.numbering import NewIds, citation_numbers, last_numbers
from specbound.program.spec.merging import SINGLE_LINES, as_requested, edits_between
from specbound.program.spec.staleness import DroppedWording, stems_and_figures
from specbound.signatures.items import ID_PREFIXES, Item
from specbound.signatures.requirements import Finalized, OverviewEdit, OverviewField
from specbound.signatures.requirements_object import Requirements

Overview = dict[OverviewField, list[str]]


def overview_of(found: Requirements) -> Overview:
    """The lines that a person may edit and that are not items."""
    unattached = [test.description for test in found.acceptance_criteria if test.requirement is None]
    lines = [[found.title], [found.summary], found.stakeholders, found.assumptions, unattached]
    return dict(zip(get_args(OverviewField), lines, strict=True))


def with_edits_recorded(saved: Finalized, items: Sequence[Item], overview: Overview) -> Finalized:
    """`saved` with the items and overview as a person left them, ready to be the next run's `previous`.

    An item with no id is new.
    """
    assert saved.requirements
    given = {item.id: item for item in as_requested(saved)}
    was = {item.id: item for item in saved.items}
    known = [*given, *was, *saved.citations, *(item.id for item in items)]
    fresh, now = NewIds(last_numbers(saved, known), known), []
    for item in items:
        mine = item.model_copy(update={"id": item.id or fresh.next(ID_PREFIXES[item.kind])})
        now.append(_without_outdated_criteria(was[mine.id], mine) if mine.id in was else mine)
    now, edits = edits_between(given, now)
    lines = _overview_edits(saved.overview_edits, overview_of(saved.requirements), overview)
    edited = saved.model_copy(update={"items": now, "edits": edits, "overview_edits": lines})
    edited.citations, edited.last_numbers = citation_numbers(edited.items, saved), fresh.last
    return edited


def _without_outdated_criteria(was: Item, now: Item) -> Item:
    """A test of "24 hours" that was left under "48 hours" would contradict it."""
    if was.text == now.text or not was.criteria:
        return now
    dropped = DroppedWording(was.text, stems_and_figures(now.text))
    outdated = [test for test in was.criteria if was.text in test or dropped.is_in(stems_and_figures(test))]
    criteria = [test for test in now.criteria if test not in outdated]
    return now.model_copy(update={"criteria": criteria})


def unless_outdated(summary: str, previous: Finalized | None, items: Sequence[Item]) -> str:
    """A model's summary of the request, or nothing if it still says what a person has since changed or deleted."""
    replaced = [edit.before.text for edit in previous.edits if edit.before] if previous and summary else []
    if not replaced:
        return summary
    present, said = {sign for item in items for sign in stems_and_figures(item.text)}, stems_and_figures(summary)
    return "" if any(DroppedWording(text, present).is_in(said) for text in replaced) else summary


def _overview_edits(recorded: Sequence[OverviewEdit], was: Overview, now: Overview) -> list[OverviewEdit]:
    edits = list(recorded)
    for field, lines in now.items():
        gone = [OverviewEdit(field=field, before=line) for line in was[field] if line not in lines]
        come = [OverviewEdit(field=field, after=line) for line in lines if line not in was[field]]
        edits += come if field in SINGLE_LINES else gone + come
    return edits
