"""The three-way merge of an earlier request, a new one, and what a person has edited."""

from collections.abc import Iterable, Mapping, Sequence

from specbound.program.spec.diff import shown
from specbound.signatures.changes import Clash, EditClash, Side
from specbound.signatures.items import Edit, Item, Statement, items_in
from specbound.signatures.requirements import Finalized, OverviewField

SINGLE_LINES = ("title", "summary")
_WORDING = ("text", "rationale", "criteria")


def as_requested(finalized: Finalized) -> list[Item]:
    """The items with every edit undone."""
    edited = {edit.after.id for edit in finalized.edits if edit.after}
    untouched = [item for item in finalized.items if item.id not in edited]
    return untouched + [edit.before for edit in finalized.edits if edit.before]


def edits_between(requested: Mapping[str, Item], now: Iterable[Item]) -> tuple[list[Item], list[Edit]]:
    """The items of `now`, marked where they are a person's, and the edits that lead to them from those requested."""
    items = {}
    for item in now:
        by_hand = item.id not in requested or bool(_changed_fields(requested[item.id], item))
        items[item.id] = item.model_copy(update={"by_hand": by_hand})
    edits = [Edit(before=requested.get(id_), after=item) for id_, item in items.items() if item.by_hand]
    return list(items.values()), edits + [Edit(before=item) for id_, item in requested.items() if id_ not in items]


def merge_edits(
    items: Sequence[Item], statements: Sequence[Statement], previous: Finalized | None, prefer: Side | None = None
) -> tuple[list[Item], list[Edit]]:
    """The items that the request gives with the edits of `previous` made again, and those edits as they now stand.

    Raises `EditClash` where both sides changed the same thing, unless one is preferred.
    """
    if not (previous and previous.edits):
        return list(items), []
    requested = {item.id: item for item in items}
    said_before, said_now = _said(previous.statements), _said(statements)
    earlier_ids = {item.id for item in [*previous.items, *as_requested(previous)]}
    settled, clashes = dict[str, Item | None](), []
    for edit in previous.edits:
        before, mine, source = edit.before, edit.after, ""
        if before is None:
            assert mine
            id_ = mine.id
            theirs = before = _now_requested(mine, requested, earlier_ids)
        else:
            id_, theirs = before.id, requested.get(before.id)
            source = _source(theirs or before, said_now)
            if source == _source(before, said_before):
                theirs = _read_again(before, theirs, requested, earlier_ids)
        # A deletion holds against the latest reading of its item.
        if theirs and (mine or id_ not in requested):
            requested[id_] = theirs
        kept = _settled(before, mine, theirs, source, prefer) if before else mine
        if isinstance(kept, Clash):
            clashes.append(kept)
        else:
            settled[id_] = kept
    if clashes:
        raise EditClash(clashes)
    return edits_between(requested, filter(None, (requested | settled).values()))


def newly_edited(previous: Finalized) -> set[str]:
    """The statements, or the added items, that a person has touched since `requirements` was assembled."""
    assembled = items_in(previous.requirements, previous.statements) if previous.requirements else []
    saved, now = ({(one.kind, one.text): one for one in items} for items in (assembled, previous.items))
    known = {item.text: item for item in as_requested(previous)}
    touched = [now.get(key) or known.get(key[1]) or saved[key] for key in saved.keys() ^ now.keys()]
    return {id_ for item in touched for id_ in item.statements or [item.id]}


def edited_lines(previous: Finalized | None, field: OverviewField, lines: Sequence[str]) -> list[str]:
    """The lines of one part of the overview, with a person's changes to it made again."""
    if previous:
        for edit in previous.overview_edits:
            if edit.field == field:
                others = [] if field in SINGLE_LINES else lines
                lines = [line for line in [*others, edit.after] if line and line != edit.before]
    return list(dict.fromkeys(lines))


def _changed_fields(before: Item, after: Item) -> tuple[str, ...]:
    return tuple(field for field in (*_WORDING, "kind", "priority") if getattr(before, field) != getattr(after, field))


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
    edited = {field: getattr(mine, field) for field in _changed_fields(before, mine)}
    requested = dict.fromkeys(_WORDING, is_reworded and not agrees) | {
        "priority": theirs.priority not in (before.priority, mine.priority),
        # Which of the other kinds an item has is our guess, not the request's word.
        "kind": theirs.kind not in (before.kind, mine.kind) and "non_goal" in (theirs.kind, before.kind),
    }
    contested = [field for field in edited if requested[field]]
    if contested and not prefer:
        edit, request = (_version(item, contested) for item in (mine, theirs))
        return Clash(id=before.id, before=before.text, edit=edit, request=request)
    if "text" in edited and not agrees:  # The request's reason and tests belong to its own wording.
        edited |= {field: getattr(mine, field) for field in _WORDING}
        if "text" in contested:
            contested += _WORDING
    dropped = contested if prefer == "request" else []
    return theirs.model_copy(update={field: value for field, value in edited.items() if field not in dropped})


def _read_again(before: Item, theirs: Item | None, requested: dict[str, Item], earlier_ids: set[str]) -> Item:
    """Its source is unchanged, so other words or another split are a model's or a release's doing, not the author's."""
    for item in list(requested.values()):
        if item.id not in earlier_ids and item.statements[:1] == before.statements[:1]:
            del requested[item.id]
    return theirs if theirs and theirs.text == before.text else before


def _now_requested(mine: Item, requested: dict[str, Item], earlier_ids: set[str]) -> Item | None:
    """The request has caught up with an added item, which keeps the id that it was given first."""
    for item in requested.values():
        if item.id not in earlier_ids and _words(item.text) == _words(mine.text):
            return requested.pop(item.id).model_copy(update={"id": mine.id})
    return None


def _version(item: Item, fields: Sequence[str]) -> str:
    return " ".join([item.text, *(f"({field}: {shown(item, field)})" for field in fields if field != "text")])


def _said(statements: Sequence[Statement]) -> dict[str, str]:
    return {statement.id: _words(statement.text) for statement in statements if not statement.withdrawn}


def _source(item: Item, said: Mapping[str, str]) -> str:
    return said.get(item.statements[0], "") if item.statements else ""


def _words(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".")
