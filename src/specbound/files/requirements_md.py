"""Writes `requirements.md`, the file that a person corrects."""

import re
from collections import defaultdict

from specbound.files.requirement_lines import INVITATION, POSSIBLE, RefusedLine, read_lines, words_of
from specbound.files.text import one_line, printable
from specbound.signatures.listing import Listed, by_heading, list_items
from specbound.signatures.requirements import Finalized
from specbound.signatures.requirements_object import Requirements

_MARKUP = re.compile(r"[\\`*\[\]|~]|<(?=[\w/!?])|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|^[#>+-]")
_STATUS_LINE = re.compile(r"(?m)^Status: `(?:ok|partially_ok|needs_clarification|needs_human_review)`\.")
_WRITTEN_LINE = re.compile(r"(?m)^(?!##)(?P<start># | *- )?(?P<label>\*\*.+?\*\* )?(?P<priority>\(\w+\) )?(?P<text>.+)")


def requirements_markdown(finalized: Finalized, found: Requirements) -> str:
    status = " ".join(filter(None, [f"Status: `{finalized.status}`.", markdown_text(finalized.stopped_reason or "")]))
    issues = found.contradiction.issues if found.contradiction else []
    doubted = set(finalized.doubted)
    sections = {
        "Contradictions": [f"- {markdown_text(f'{issue.explanation} {issue.recommendation}')}" for issue in issues],
        "Questions": [
            f"- **{markdown_text(ask.id)}** ({ask.severity}) {markdown_text(ask.in_full)}"
            for ask in found.clarifications
        ],
        "Stakeholders": [f"- {markdown_text(name)}" for name in found.stakeholders],
        **{name: list(map(_entry, group)) for name, group in by_heading(list_items(finalized)).items()},
        POSSIBLE: [f"- {markdown_text(one.text)}" for one in finalized.statements if one.id in doubted],
    }
    blocks = [f"# {markdown_text(found.title)}", INVITATION, status, markdown_text(found.summary)]
    blocks += [f"## {name}\n\n" + "\n".join(entries) for name, entries in sections.items() if entries]
    return "\n\n".join(blocks) + "\n"


def _entry(item: Listed) -> str:
    label = (f"**{markdown_text(item.id)}** " if item.id else "") + (f"({item.priority}) " if item.priority else "")
    return "\n".join(
        [
            f"- {label}{markdown_text(item.text)}",
            *(f"  - {name}: {markdown_text(note)}" for name, note in notes_of(item)),
        ]
    )


def notes_of(item: Listed) -> list[tuple[str, str]]:
    notes = [("Target", item.target), ("Why", item.rationale), *(("Accepted when", test) for test in item.criteria)]
    notes += [("Source", said.text) for said in item.statements if one_line(said.text) != one_line(item.text)]
    if item.by_hand:
        notes.append(("Source", "edited by hand" if item.statements else "added by hand"))
    return [(name, shown(note)) for name, note in notes if note]


def shown(text: str) -> str:
    return printable(one_line(text))


def markdown_text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", shown(text))


def is_ours(text: str) -> bool:
    return INVITATION in text or bool(_STATUS_LINE.search(text))


def in_own_markup(new: str, typed: str) -> str:
    """The new file with the ticks of the one that it replaces, and its emphasis wherever the words are the same."""
    try:
        earlier = [one for line in read_lines(typed) for one in (line, *line.under)]
    except RefusedLine:  # It was never a file of ours.
        return new
    by_words = defaultdict(list)
    for line in earlier:
        by_words[words_of(line.text)].append(line)
    ticks = {words_of(line.text).partition(" ")[0].strip("`[]:"): line.tick for line in earlier if line.tick}

    def retyped(found: re.Match[str]) -> str:
        start, label, priority, text = (found[name] or "" for name in ("start", "label", "priority", "text"))
        # A new item has been given its id since, and perhaps its priority.
        for kept, rest in (("", label + priority + text), (label, priority + text), (label + priority, text)):
            if lines := by_words.get(words_of(rest)):
                line = lines.pop(0)
                return start + line.tick + kept + line.text
        tick = ticks.get(words_of(label), "") if label else ""
        return start + tick + label + priority + text

    return _WRITTEN_LINE.sub(retyped, new)
