"""A person's changes to the requirements: recording them, and merging them with what a request now gives."""

import re
from collections.abc import Sequence
from typing import get_args

from specbound.program.spec.diff import shown
from specbound.program.spec.staleness import Dropped
from specbound.signatures.changes import Clash, EditClash, Side
from specbound.signatures.requirements import (
    ID_PREFIXES,
    Edit,
    Finalized,
    Item,
    OverviewEdit,
    OverviewField,
    Requirements,
    Statement,
    citable,
)

Overview = dict[OverviewField, list[str]]
_WORDING = ("text", "rationale", "criteria")
_EDITABLE = (*_WORDING, "kind", "priority")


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
    was, numbers = {item.id: item for item in saved.items}, dict(saved.last_numbers)
    known = [*given, *was, *saved.citations, *(item.id for item in items)]
    now = {}
    for item in items:
        id_ = item.id or _new_id(ID_PREFIXES[item.kind], known, numbers)
        changed = _changed(given[id_], item) if id_ in given else _EDITABLE
        mine = item.model_copy(update={"id": id_, "by_hand": bool(changed)})
        now[id_] = _without_outdated_criteria(was[id_], mine) if id_ in was else mine
    edits = [Edit(before=given.get(id_), after=item) for id_, item in now.items() if item.by_hand]
    edits += [Edit(before=item) for id_, item in given.items() if id_ not in now]
    lines = _overview_edits(saved.overview_edits, overview_of(saved.requirements), overview)
    edited = saved.model_copy(update={"items": list(now.values()), "edits": edits, "overview_edits": lines})
    edited.citations, edited.last_numbers = dict(saved.citations), numbers
    for item in citable(edited.items):
        edited.citations.setdefault(item.id, len(edited.citations) + 1)
    return edited


def as_requested(finalized: Finalized) -> list[Item]:
    """The items with every edit undone."""
    edited = {edit.after.id for edit in finalized.edits if edit.after}
    untouched = [item for item in finalized.items if item.id not in edited]
    return untouched + [edit.before for edit in finalized.edits if edit.before]


def merge_edits(
    items: Sequence[Item], statements: Sequence[Statement], previous: Finalized, prefer: Side | None = None
) -> tuple[list[Item], list[Edit]]:
    """The items that the request gives with the edits of `previous` made again, and those edits as they now stand.

    Raises `EditClash` where both sides changed the same thing, unless one is preferred.
    """
    merged = {item.id: item for item in items}
    said_before, said_now = _said(previous.statements), _said(statements)
    earlier_ids = {item.id for item in [*previous.items, *as_requested(previous)]}
    edits, clashes = [], []
    for edit in previous.edits:
        before, mine = edit.before, edit.after
        if before is None:
            assert mine
            theirs = before = _now_requested(mine, merged, earlier_ids)
            source = ""
        else:
            theirs = merged.get(before.id)
            source = " ".join(said_now.get(id_, "") for id_ in (theirs or before).statements[:1])
            if source == " ".join(said_before.get(id_, "") for id_ in before.statements[:1]):
                theirs = _read_again(before, theirs, merged, earlier_ids)
        kept = _settled(before, mine, theirs, source, prefer) if before else mine
        if isinstance(kept, Clash):
            clashes.append(kept)
        elif kept is None:
            edits += [Edit(before=merged.pop(theirs.id, theirs))] if theirs else []
        else:
            kept = merged[kept.id] = kept.model_copy(update={"by_hand": not theirs or bool(_changed(theirs, kept))})
            edits += [Edit(before=theirs, after=kept)] if kept.by_hand else []
    if clashes:
        raise EditClash(clashes)
    return list(merged.values()), edits


def with_overview_edits(overview: Overview, edits: Sequence[OverviewEdit]) -> Overview:
    merged = {field: list(lines) for field, lines in overview.items()}
    for edit in edits:
        others = [] if edit.field in ("title", "summary") else merged[edit.field]
        merged[edit.field] = [line for line in [*others, edit.after] if line and line != edit.before]
    return {field: list(dict.fromkeys(lines)) for field, lines in merged.items()}


def _settled(
    before: Item, mine: Item | None, theirs: Item | None, source: str, prefer: Side | None
) -> Item | Clash | None:
    """One item, three ways. `source` is the statement that the request now has for it."""
    if theirs is None:
        if mine is None or prefer == "request":
            return None
        orphan = mine.model_copy(update={"statements": []})
        return orphan if prefer else Clash(id=before.id, before=before.text, edit=mine.text, request=None)
    is_reworded = theirs.text != before.text
    if mine is None:
        if not is_reworded or prefer:
            return theirs if is_reworded and prefer == "request" else None
        return Clash(id=before.id, before=before.text, edit=None, request=theirs.text)
    agrees = _words(mine.text) in (_words(theirs.text), _words(source))
    edited = {field: getattr(mine, field) for field in _changed(before, mine)}
    contested = [
        field
        for field, value in edited.items()
        if (
            is_reworded and not agrees
            if field in _WORDING
            else getattr(theirs, field) not in (value, getattr(before, field))
        )
    ]
    if contested and not prefer:
        edit, request = (_version(item, contested) for item in (mine, theirs))
        return Clash(id=before.id, before=before.text, edit=edit, request=request)
    if "text" in edited and not agrees:  # The request's reason and tests belong to its own wording.
        edited |= {field: getattr(mine, field) for field in _WORDING}
        contested += _WORDING if "text" in contested else ()
    dropped = contested if prefer == "request" else []
    return theirs.model_copy(update={field: value for field, value in edited.items() if field not in dropped})


def _read_again(before: Item, theirs: Item | None, merged: dict[str, Item], earlier_ids: set[str]) -> Item:
    """Its source is unchanged, so other words or another split are a model's or a release's doing, not the author's."""
    for item in list(merged.values()):
        if item.id not in earlier_ids and item.statements[:1] == before.statements[:1]:
            del merged[item.id]
    return theirs if theirs and theirs.text == before.text else before


def _now_requested(mine: Item, merged: dict[str, Item], earlier_ids: set[str]) -> Item | None:
    """The request has caught up with an added item, which keeps the id that it was given first."""
    for item in merged.values():
        if item.id not in earlier_ids and _words(item.text) == _words(mine.text):
            return merged.pop(item.id).model_copy(update={"id": mine.id})
    return None


def _without_outdated_criteria(was: Item, now: Item) -> Item:
    """A test of "24 hours" that was left under "48 hours" would contradict it."""
    dropped = Dropped(was.text, [now.text])
    outdated = [test for test in was.criteria if was.text != now.text and (was.text in test or dropped.is_in(test))]
    criteria = [test for test in now.criteria if test not in outdated]
    return now.model_copy(update={"criteria": criteria})


def _overview_edits(recorded: Sequence[OverviewEdit], was: Overview, now: Overview) -> list[OverviewEdit]:
    edits = list(recorded)
    for field, lines in now.items():
        gone = [OverviewEdit(field=field, before=line) for line in was[field] if line not in lines]
        come = [OverviewEdit(field=field, after=line) for line in lines if line not in was[field]]
        edits += come if field in ("title", "summary") else gone + come
    return edits


def _new_id(prefix: str, known: Sequence[str], last_numbers: dict[str, int]) -> str:
    used = (re.fullmatch(rf"{prefix}(\d{{1,9}})", id_) for id_ in known)
    last_numbers[prefix] = max([last_numbers.get(prefix, 0), *(int(found[1]) for found in used if found)]) + 1
    return f"{prefix}{last_numbers[prefix]}"


def _changed(before: Item, after: Item) -> tuple[str, ...]:
    return tuple(field for field in _EDITABLE if getattr(before, field) != getattr(after, field))


def _version(item: Item, fields: Sequence[str]) -> str:
    return " ".join([item.text, *(f"({field}: {shown(item, field)})" for field in fields if field != "text")])


def _said(statements: Sequence[Statement]) -> dict[str, str]:
    return {statement.id: _words(statement.text) for statement in statements if not statement.withdrawn}


def _words(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".")
