"""Reads a person's edits back from `requirements.md`. What cannot be kept is refused by line."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, get_args

from specbound.files.edited_text import fits_mask, read_resolved
from specbound.files.requirement_lines import POSSIBLE, RefusedLine, RequirementLine, is_struck, read_lines, words_of
from specbound.files.requirements_md import notes_of, requirements_markdown, shown
from specbound.metrics.text.masking import mask
from specbound.metrics.text.references import id_key
from specbound.program.spec.diff import paired_by_wording
from specbound.program.spec.edits import Overview, overview_of, with_edits_recorded
from specbound.program.spec.merging import as_requested
from specbound.signatures.errors import SpecboundError
from specbound.signatures.items import ID_PREFIXES, PLAIN_LISTS, Item
from specbound.signatures.listing import HEADINGS, list_items
from specbound.signatures.requirements import Finalized, OverviewField
from specbound.signatures.requirements_object import Priority, Requirements

_KINDS = {heading.casefold(): kind for kind, heading in HEADINGS.items()}
_OVERVIEW: dict[str, OverviewField] = {
    "stakeholders": "stakeholders",
    HEADINGS["assumption"].casefold(): "assumptions",
    HEADINGS["criterion"].casefold(): "acceptance_criteria",
}
_FROM_THE_RUN = ("questions", "contradictions", POSSIBLE.casefold())
_STATUS = re.compile(r"Status: `\w+`\.")
_NUMBERED = re.compile(r"([A-Za-z][\w-]*?)(\d{1,9})")
_PRIORITY = re.compile(r"\((\w+)\):?(?: |$)")
_TOKEN = re.compile(r"[^\W_]+(?:[.,]\d+)*")
_AROUND_AN_ID = "*_`[]():."

Note = tuple[str, str]


def with_hand_edits(saved: Finalized, path: Path) -> Finalized:
    """`saved` with what a person has since changed in its `requirements.md`, if there is one."""
    if saved.requirements is None or not path.exists():
        return saved
    try:
        edited = _EditedFile(read_resolved(path), saved, saved.requirements)
        return with_edits_recorded(saved, edited.items(), edited.overview())
    except RefusedLine as refused:
        number, fault, remedy = refused.args
        raise SpecboundError(f"{path}, line {number} {fault}. {remedy}. The file is left as it is.") from None


class _Parts(NamedTuple):
    id: str
    priority: str
    text: str


class _EditedFile:
    def __init__(self, text: str, saved: Finalized, found: Requirements) -> None:
        self._saved, self._found = saved, found
        self._notes = {item.id: notes_of(item) for item in list_items(saved)}
        self._known = {item.id: item for item in [*as_requested(saved), *saved.items]}
        ids = [*saved.citations, *self._known, *(test.id for test in found.acceptance_criteria)]
        self._ids = {id_key(id_): id_ for id_ in ids} | {id_: id_ for id_ in ids}
        self._series = {*ID_PREFIXES.values(), *(shape[1] for shape in map(_NUMBERED.fullmatch, ids) if shape)}
        self._wordings = {shown(item.text) for item in saved.items}
        self._holds_secrets = mask(text) != text
        self._lines = self._without_orphans(read_lines(text))
        if not any(line.section == "title" for line in self._lines):
            raise RefusedLine(1, "has no title, so the file may be cut short", "Put the `# Title` line back")
        self._check_lines_of_the_run()

    def _check_lines_of_the_run(self) -> None:
        """The status, questions and the like are written anew each time, so nothing typed there would last."""
        written = read_lines(requirements_markdown(self._saved, self._found))
        known = {words_of(line.text) for line in written}
        own = [Counter(_TOKEN.findall(words_of(line.text).casefold())) for line in written if _is_of_the_run(line)]
        # They quote items, so a replacement all through the file reaches them too.
        items = (words_of(line.text) for line in self._lines if line.section in _KINDS)
        reworded = {token for words in items if words not in known for token in _tokens(words)}
        for line in filter(_is_of_the_run, self._lines):
            readings = [Counter(_TOKEN.findall(words.casefold())) for words in line.readings()]
            is_own = not line.under and any((typed - was).keys() <= reworded for typed in readings for was in own)
            if _is_status(line) and not (is_own or _STATUS.fullmatch(line.text)):
                raise RefusedLine(line.number, "adds to the status", "Put your words in a paragraph of their own")
            if line.section in _FROM_THE_RUN and not is_own:
                is_possible = line.section == POSSIBLE.casefold()
                remedy = "Move it under a kind first" if is_possible else "Answer in answers.md, or reword the item"
                raise RefusedLine(line.number, f"adds to the {line.section}", remedy)

    def overview(self) -> Overview:
        was = overview_of(self._found)
        now: Overview = {name: [] for name in was}
        for line in self._lines:
            if line.section == "title":
                now["title"].append(self._as_saved(line.readings(), was["title"]))
            elif line.section == "summary" and not _is_status(line):
                now["summary"] = [" ".join([*now["summary"], self._as_saved(line.readings(), was["summary"])])]
            elif name := _OVERVIEW.get(line.section):
                for one in (line, *line.under):
                    if one is not line and one.is_note:
                        raise RefusedLine(one.number, "is a note on a line that takes none", "Join it to that line")
                    readings = one.readings()
                    if name in ("acceptance_criteria", "assumptions"):
                        first, second = (re.sub(r"^\W*A[CS]-\d+\S* ?", "", words) for words in readings)
                        readings = first, second
                    now[name] += filter(None, [self._as_saved(readings, was[name])])
        return now

    def items(self) -> list[Item]:
        lines = [line for line in self._lines if _KINDS.get(line.section) in ID_PREFIXES]
        if self._saved.items and not lines:
            raise RefusedLine(1, "holds no item, so the file may be cut short", "Put the items back")
        typed = [(line, item) for line in lines if (item := self._typed(line))]
        self._identify(typed)
        present = {item.id for _, item in typed}
        left_behind = {note for id_, notes in self._notes.items() if id_ not in present for note in notes}
        return [self._completed(line, item, left_behind) for line, item in typed]

    def _without_orphans(self, lines: list[RequirementLine]) -> list[RequirementLine]:
        """The notes of a deleted first item stand under no item."""
        written = {note for notes in self._notes.values() for note in notes}
        orphans = [line for line in lines if line.is_note and _KINDS.get(line.section) in ID_PREFIXES]
        for one in (one for line in orphans for one in (line, *line.under)):
            if not one.is_note or written.isdisjoint(_notes_in(one)):
                raise RefusedLine(one.number, "is under no item", "Move it under its item")
        return [line for line in lines if line not in orphans]

    def _parts(self, words: str, line: RequirementLine) -> _Parts:
        """An id is known by what it is, whatever markup is around it. Bold words that are no id are wording."""
        id_ = priority = ""
        while words not in self._wordings:
            first, _, rest = words.partition(" ")
            if not id_ and (id_ := self._id_in(first, rest, line)):
                words = rest.removeprefix("- ").removeprefix("– ").removeprefix("— ")
            elif not priority and (found := _PRIORITY.match(words)):
                priority, words = found[1].lower(), words[found.end() :]
            else:
                break
        return _Parts(id_, priority, words)

    def _id_in(self, word: str, rest: str, line: RequirementLine) -> str:
        name = word.strip(_AROUND_AN_ID)
        is_bold = line.text.startswith(("**", "__"))
        is_labelled = bool(_PRIORITY.match(rest)) or (is_bold and word.endswith(":"))
        if not any(map(str.isdigit, name)):  # OpenSpec's ids are words.
            return name if name in self._ids and (is_bold or is_labelled or "-" in name) else ""
        if known := self._ids.get(name) or self._ids.get(id_key(name)):
            return known
        shape = _NUMBERED.fullmatch(name)
        return name if shape and (shape[1] in self._series or is_labelled) else ""

    def _typed(self, line: RequirementLine) -> Item | None:
        """None for an item that is struck out."""
        words, literal = line.readings()
        id_, priority, text = self._parts(words, line)
        if not re.search(r"\w", text):
            if is_struck(line.text):
                return None
            raise RefusedLine(line.number, "has no wording", "Write the item, or delete its line")
        if not id_ and is_struck(line.text) and self._parts(words_of(line.text.replace("~~", "")), line).id:
            raise RefusedLine(line.number, "has a struck id", "Strike the whole item, or leave the id as it was")
        if priority and priority not in get_args(Priority):
            raise RefusedLine(line.number, f"has the priority {priority!r}", "Use low, medium or high")
        saved = [self._known[id_].text] if id_ in self._known else []
        text = self._as_saved((text, self._parts(literal, line).text), saved)
        given = {"id": id_, "kind": _KINDS[line.section], "text": text, "priority": priority or None}
        return Item.model_validate({name: value for name, value in given.items() if value})

    def _identify(self, typed: list[tuple[RequirementLine, Item]]) -> None:
        """Check the ids that are written. A line with none may still be an item that is missing."""
        seen: set[str] = set()
        wordings = {item.id: item.text for _, item in typed}
        owners = {shown(item.text): item.id for item in self._saved.items if wordings.get(item.id) != item.text}
        for line, item in typed:
            is_unchanged = item.id in self._known and self._known[item.id].text == item.text
            if not item.id:
                continue
            if item.id in seen:
                raise RefusedLine(line.number, f"uses {item.id} again", "Leave the id off a new item")
            if not is_unchanged and (owner := owners.get(item.text)):
                raise RefusedLine(line.number, f"renames {owner} to {item.id}", f"Ids never change: put {owner} back")
            if item.id not in self._known and not self._is_free(item.id):
                raise RefusedLine(line.number, f"has {item.id!r}, which is not a free id", "Leave it off a new item")
            seen.add(item.id)
        missing = [item for item in self._saved.items if item.id not in seen]
        for before, item in paired_by_wording(missing, [item for _, item in typed if not item.id]):
            # Plain lists were once written with no ids. Elsewhere, a like item in place of a deleted one is new.
            if before.kind in PLAIN_LISTS or shown(before.text) == item.text:
                item.id, item.text = before.id, self._as_saved((item.text,), [before.text])

    def _is_free(self, id_: str) -> bool:
        shape = _NUMBERED.fullmatch(id_)
        return bool(shape and id_ not in self._ids and int(shape[2]) > self._saved.last_numbers.get(shape[1], 0))

    def _completed(self, line: RequirementLine, typed: Item, left_behind: set[Note]) -> Item:
        saved, own = self._known.get(typed.id, typed), self._notes.get(typed.id, [])
        notes: dict[str, list[str]] = {"Why": [], "Accepted when": []}
        for under in line.under:
            if not under.is_note:
                remedy = "Start it with 'Why:' or 'Accepted when:', or unindent it"
                raise RefusedLine(under.number, "is not a note", remedy)
            readings = _notes_in(under)
            name, words = readings[0]
            is_own = any(note in own for note in readings)
            if not words or (not is_own and not left_behind.isdisjoint(readings)):
                continue
            if name in notes:
                notes[name].append(self._as_saved([text for _, text in readings], [saved.rationale, *saved.criteria]))
            elif not is_own and not self._adds_nothing(readings[0], typed, saved):
                remedy = "It follows from the item: put your words there, or on a 'Why:' line"
                raise RefusedLine(under.number, f"changes a {name} line", remedy)
        changes: dict[str, Any] = typed.model_dump(include={"kind", "priority", "text"}, exclude_unset=True)
        return saved.model_copy(
            update=changes | {"rationale": " ".join(notes["Why"]), "criteria": notes["Accepted when"]}
        )

    def _adds_nothing(self, note: Note, typed: Item, saved: Item) -> bool:
        """A target may stand in its canonical unit, and either note may have been reworded along with its item."""
        name, words = note
        written = [text for label, text in self._notes.get(typed.id, []) if label == name]
        if name == "Target":
            for one in self._found.non_functional_requirements:
                if one.id == typed.id and one.target is not None:
                    written.append(f"{one.metric} {one.target:,.15g} {one.unit}")
        if typed.id in self._known and typed.id not in self._notes:  # A deleted item that is put back.
            said = [one.text for one in self._saved.statements if one.id in saved.statements]
            written += [*said, saved.text] if name == "Source" else [words]
        new = _tokens(typed.text) - _tokens(saved.text)
        return any(_tokens(words) <= _tokens(text) | new for text in written)

    def _as_saved(self, readings: Sequence[str], saved: list[str]) -> str:
        """The file shows a text on one line, and with its secrets if they were typed there. Neither is an edit."""
        for text in saved:
            if shown(text) in readings or (
                self._holds_secrets and any(fits_mask(shown(text), one) for one in readings)
            ):
                return text
        return readings[0]


def _is_status(line: RequirementLine) -> bool:
    return line.section == "summary" and bool(_STATUS.match(line.text))


def _is_of_the_run(line: RequirementLine) -> bool:
    return line.section in _FROM_THE_RUN or _is_status(line)


def _notes_in(line: RequirementLine) -> list[Note]:
    """The note in each reading of its line."""
    parts = (words.partition(":") for words in line.readings())
    return [(name.strip("*_").capitalize(), text.strip()) for name, _, text in parts]


def _tokens(text: str) -> set[str]:
    return set(_TOKEN.findall(text.casefold()))
