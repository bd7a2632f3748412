"""`requirements.md`, the file that a person corrects: writing it, and reading their edits back."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

from specbound.files.text import one_line, printable, read_text
from specbound.program.spec.diff import paired_by_wording
from specbound.program.spec.edits import Overview, overview_of, with_edits_recorded
from specbound.program.spec.merging import as_requested
from specbound.signatures.errors import SpecboundError
from specbound.signatures.items import HEADINGS, Listed, by_heading, list_items
from specbound.signatures.requirements import (
    ID_PREFIXES,
    PLAIN_LISTS,
    Finalized,
    Item,
    OverviewField,
    Priority,
    Requirements,
)

_INVITATION = "<!-- Reword, add, delete, reprioritise or move any item. Then run `specbound update` on this folder. -->"
_MARKUP = re.compile(r"[\\`*\[\]|~]|<(?=[\w/!?])|&(?=#?\w+;)|(?<!\w)_|_(?!\w)|^[#>+-]")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_HEADING = re.compile(r" {0,3}(#+)\s+(.*?)[\s#]*")
_BULLET = re.compile(r"(\s*)(?:[-*+]|\d{1,3}[.)])(?:\s+(.*))?")
_ITEM = re.compile(r"(?:\*\*(?P<id>.+?):?\*\*:?\s*)?(?:\((?P<priority>\w+)\):?\s+)?(?P<text>.*)")
_NOTE = re.compile(r"(?i)\**(why|accepted when|target|source)\**:\**\s*(.*)")
_STRUCK = re.compile(r"(?:\*\*.+?\*\*\s*(?:\(\w+\)\s*)?)?~~[^~]+~~")
_KINDS = {heading.casefold(): kind for kind, heading in HEADINGS.items()}
_OVERVIEW: dict[str, OverviewField] = {
    "stakeholders": "stakeholders",
    HEADINGS["assumption"].casefold(): "assumptions",
    HEADINGS["criterion"].casefold(): "acceptance_criteria",
}
_SECTIONS = ("Contradictions", "Questions", "Stakeholders", *HEADINGS.values())


def requirements_markdown(finalized: Finalized, found: Requirements) -> str:
    status = " ".join(filter(None, [f"Status: `{finalized.status}`.", markdown_text(finalized.stopped_reason or "")]))
    issues = found.contradiction.issues if found.contradiction else []
    sections = {
        "Contradictions": [f"- {markdown_text(f'{issue.explanation} {issue.recommendation}')}" for issue in issues],
        "Questions": [
            f"- **{markdown_text(ask.id)}** ({ask.severity}) {markdown_text(ask.question)}"
            for ask in found.clarifications
        ],
        "Stakeholders": [f"- {markdown_text(name)}" for name in found.stakeholders],
        **{name: list(map(_entry, group)) for name, group in by_heading(list_items(finalized)).items()},
    }
    blocks = [f"# {markdown_text(found.title)}", _INVITATION, status, markdown_text(found.summary)]
    blocks += [f"## {name}\n\n" + "\n".join(entries) for name, entries in sections.items() if entries]
    return "\n\n".join(blocks) + "\n"


def _entry(item: Listed) -> str:
    label = (f"**{markdown_text(item.id)}** " if item.id else "") + (f"({item.priority}) " if item.priority else "")
    return "\n".join(
        [f"- {label}{markdown_text(item.text)}", *(f"  - {name}: {markdown_text(note)}" for name, note in _notes(item))]
    )


def _notes(item: Listed) -> list[tuple[str, str]]:
    notes = [("Target", item.target), ("Why", item.rationale), *(("Accepted when", test) for test in item.criteria)]
    notes += [("Source", said.text) for said in item.statements if one_line(said.text) != one_line(item.text)]
    notes += [("Source", "edited by hand" if item.statements else "added by hand")] if item.by_hand else []
    return [(name, _shown(note)) for name, note in notes if note]


def _shown(text: str) -> str:
    return printable(one_line(text))


def markdown_text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", _shown(text))


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(r"\1", one_line(text))


def with_hand_edits(saved: Finalized, path: Path) -> Finalized:
    """`saved` with what a person has since changed in its `requirements.md`, if there is one."""
    if saved.requirements is None or not path.exists():
        return saved
    edited = _EditedFile(path, saved, saved.requirements)
    return with_edits_recorded(saved, edited.items(), edited.overview())


@dataclass
class _Line:
    """A list item or paragraph with its wraps undone, and the list items under it."""

    number: int
    section: str
    text: str
    indent: int = 0
    under: list["_Line"] = field(default_factory=list)


class _EditedFile:
    """Whatever it cannot keep, it refuses by line, as the next save would drop it."""

    def __init__(self, path: Path, saved: Finalized, found: Requirements) -> None:
        self._path, self._saved, self._found = path, saved, found
        self._notes = {item.id: _notes(item) for item in list_items(saved)}
        self._lines = self._read(read_text(path))
        if not any(line.section == "title" for line in self._lines):
            raise self._refusal(1, "has no title, so the file may be cut short", "Put the `# Title` line back")
        asked = {question.id: _shown(question.question) for question in found.clarifications}
        for line in (line for line in self._lines if line.section == "questions"):
            id_, _, words = self._parts(line)
            if line.under or id_ not in asked or (words.startswith(asked[id_]) and words != asked[id_]):
                raise self._refusal(line.number, "adds to the questions", "Answer in answers.md, or reword the item")

    def overview(self) -> Overview:
        was = overview_of(self._found)
        now: Overview = {name: [] for name in was}
        for line in self._lines:
            if line.section == "title":
                now["title"].append(_unescaped(line.text))
            elif line.section == "summary" and not line.text.startswith("Status: `"):
                now["summary"] = [" ".join([*now["summary"], _unescaped(line.text)])]
            elif name := _OVERVIEW.get(line.section):
                now[name] += [self._parts(line)[2] if line.text.startswith("**") else _unescaped(line.text)]
                now[name] += [_unescaped(under.text) for under in line.under if not _NOTE.match(under.text)]
        return {name: [_as_saved(line, was[name]) for line in lines] for name, lines in now.items()}

    def items(self) -> list[Item]:
        lines = [line for line in self._lines if _KINDS.get(line.section) in ID_PREFIXES]
        if self._saved.items and not lines:
            raise self._refusal(1, "holds no item, so the file may be cut short", "Put the items back")
        typed = [self._typed(line) for line in lines if not _STRUCK.fullmatch(line.text)]
        known = {item.id: item for item in [*as_requested(self._saved), *self._saved.items]}
        self._identify(typed, known)
        present = {item.id for _, item in typed}
        left_behind = {note for id_, notes in self._notes.items() if id_ not in present for note in notes}
        return [self._completed(line, item, known.get(item.id), left_behind) for line, item in typed]

    def _read(self, text: str) -> list[_Line]:
        lines: list[_Line] = []
        section, last = "summary", None
        for number, words in enumerate(text.splitlines(), 1):
            if words.strip() in ("", _INVITATION):
                last = None
            elif words.startswith(("<<<<<<<", ">>>>>>>")) or words.lstrip().startswith(("<!--", "```", "|")):
                raise self._refusal(
                    number, "is a comment, code, table or merge marker", "Make it an item, or remove it"
                )
            elif heading := _HEADING.fullmatch(words):
                last = None
                if heading[1] == "#" and not lines:
                    lines.append(_Line(number, "title", heading[2]))
                elif (section := heading[2].casefold()) not in map(str.casefold, _SECTIONS):
                    raise self._refusal(number, "is an unknown heading", f"Use one of: {', '.join(_SECTIONS[2:])}")
            elif (bullet := _BULLET.fullmatch(words)) and (section != "summary" or not words[0].isdigit()):
                if section == "summary":
                    raise self._refusal(number, "is under no heading", "Move it under the heading of its kind")
                last = _Line(number, section, bullet[2] or "", len(bullet[1].expandtabs(4)))
                above = lines[-1] if lines and lines[-1].section == section else None
                if above and (last.indent > above.indent + 1 or _NOTE.match(last.text)):
                    above.under.append(last)
                else:
                    lines.append(last)
            elif last and (words[0].isspace() or section == "summary"):
                last.text += f" {words.strip()}"
            elif section == "summary":
                lines.append(last := _Line(number, section, words.strip()))
            else:
                raise self._refusal(number, "is not a list item", "Start it with '- ', or indent it to go on a line")
        return self._without_orphans(lines)

    def _without_orphans(self, lines: list[_Line]) -> list[_Line]:
        """The notes of a deleted first item stand under no item."""
        written = {note for notes in self._notes.values() for note in notes}
        for line in lines:
            for orphan in [line, *line.under] if _NOTE.match(line.text) and line.section in _KINDS else []:
                if _note(orphan) not in written:
                    raise self._refusal(orphan.number, "is under no item", "Move it under its item")
        return [line for line in lines if not (_NOTE.match(line.text) and line.section in _KINDS)]

    def _parts(self, line: _Line) -> tuple[str, str, str]:
        """The id, the word in brackets and the text."""
        found = _ITEM.fullmatch(line.text.strip())
        assert found
        return _unescaped(found["id"] or ""), (found["priority"] or "").lower(), _unescaped(found["text"])

    def _typed(self, line: _Line) -> tuple[_Line, Item]:
        id_, priority, text = self._parts(line)
        wordings = [_shown(item.text) for item in self._saved.items] if priority not in get_args(Priority) else []
        if priority and f"({priority}) {text}".casefold() in map(str.casefold, wordings):
            priority, text = "", _unescaped(line.text[line.text.index("(") :])
        if priority and priority not in get_args(Priority):
            raise self._refusal(line.number, f"has the priority {priority!r}", "Use low, medium or high")
        if not re.search(r"\w", text) or re.fullmatch(r"\(\w+\)", text):
            raise self._refusal(line.number, "has no wording", "Write the item, or delete its line")
        given = {"id": id_, "kind": _KINDS[line.section], "text": text, "priority": priority or None}
        return line, Item.model_validate({name: value for name, value in given.items() if value})

    def _identify(self, typed: list[tuple[_Line, Item]], known: dict[str, Item]) -> None:
        """Check the ids that are written. A line with none may still be an item that is missing."""
        seen: set[str] = set()
        wordings = {item.id: item.text for _, item in typed}
        owners = {_shown(item.text): item.id for item in self._saved.items if wordings.get(item.id) != item.text}
        for line, item in typed:
            is_unchanged = item.id in known and _shown(known[item.id].text) == item.text
            if not item.id:
                continue
            if item.id in seen:
                raise self._refusal(line.number, f"uses {item.id} again", "Leave the id off a new item")
            if not is_unchanged and (owner := owners.get(item.text)):
                raise self._refusal(line.number, f"renames {owner} to {item.id}", f"Ids never change: put {owner} back")
            if item.id not in known and not self._is_free(item.id):
                raise self._refusal(line.number, f"has {item.id!r}, which is not a free id", "Leave it off a new item")
            seen.add(item.id)
        missing = [item for item in self._saved.items if item.id not in seen]
        for before, item in paired_by_wording(missing, [item for _, item in typed if not item.id]):
            # Plain lists were once written with no ids. Elsewhere, a like item in place of a deleted one is new.
            if before.kind in PLAIN_LISTS or _shown(before.text) == item.text:
                item.id = before.id

    def _is_free(self, id_: str) -> bool:
        shape = re.fullmatch(r"([A-Za-z][\w-]*?)(\d{1,9})", id_)
        return bool(
            shape and id_ not in self._saved.citations and int(shape[2]) > self._saved.last_numbers.get(shape[1], 0)
        )

    def _completed(self, line: _Line, typed: Item, saved: Item | None, left_behind: set[tuple[str, str]]) -> Item:
        saved, own = saved or typed, self._notes.get(typed.id, [])
        text = _as_saved(typed.text, [saved.text])
        notes: dict[str, list[str]] = {"Why": [], "Accepted when": []}
        for under in line.under:
            if (note := _note(under)) is None:
                raise self._refusal(
                    under.number, "is not a note", "Start it with 'Why:' or 'Accepted when:', or unindent it"
                )
            if note[0] in notes and (note in own or note not in left_behind):
                notes[note[0]] += filter(None, [_as_saved(note[1], [saved.rationale, *saved.criteria])])
            elif (
                text == saved.text
                and own
                and note not in {*own, *left_behind}
                and not self._was_written(typed.id, note)
            ):
                raise self._refusal(under.number, f"changes a {note[0]} line", "It follows from the item: reword that")
        changes: dict[str, Any] = typed.model_dump(include={"kind", "priority"}, exclude_unset=True)
        changes |= {"text": text, "rationale": " ".join(notes["Why"]), "criteria": notes["Accepted when"]}
        return saved.model_copy(update=changes)

    def _was_written(self, id_: str, note: tuple[str, str]) -> bool:
        """A target may stand as it is stored, in its canonical unit."""
        targets = (one.target for one in self._found.non_functional_requirements if one.id == id_)
        return note[0] == "Target" and any(
            f" {target:,.15g} " in f" {note[1]} " for target in targets if target is not None
        )

    def _refusal(self, number: int, fault: str, remedy: str) -> SpecboundError:
        return SpecboundError(f"{self._path}, line {number} {fault}. {remedy}. The file is left as it is.")


def _note(line: _Line) -> tuple[str, str] | None:
    found = _NOTE.match(line.text)
    return (found[1].capitalize(), _unescaped(found[2])) if found else None


def _as_saved(typed: str, saved: list[str]) -> str:
    """The file shows a text on one line, which is no edit."""
    return next((text for text in saved if _shown(text) == typed), typed)
