"""`specbound diff`."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from rich.text import Text

from specbound.api import specs
from specbound.cli.options import Json, option
from specbound.cli.terminal import console, plain, show_json, show_note
from specbound.files.requirements_md import markdown_text
from specbound.report.phrases import change_counts, change_notes
from specbound.signatures.changes import Diff


def diff(
    old: Annotated[Path, typer.Argument(help="A result.json, an output folder, a spec folder or a request.")],
    new: Annotated[Path, typer.Argument(help="The same, after the change.")],
    form: Annotated[Literal["text", "markdown"], option("--format", help="markdown suits a pull request.")] = "text",
    as_json: Json = False,
) -> int:
    """Show which requirements changed, and the sections and tasks that rest on them, with no model."""
    found, notes = specs.diff_with_notes(old, new)
    if as_json:
        show_json(found.model_dump(mode="json"))
    else:
        console().print(_markdown(found) if form == "markdown" else changes_text(found), soft_wrap=True)
    for note in notes:
        show_note(note)
    return 0


def changes_text(changes: Diff, *, design_is_revised: bool = False) -> Text:
    """Each change, and what rests on it. A section of a design that has been revised is stale no longer."""
    lines = []
    for heading, group in changes.groups().items():
        for change in group:
            notes = [plain("; ".join(said), "yellow")] if (said := change_notes(change)) else []
            lines.append(Text(" ").join([plain(heading, "dim"), plain(change.id, "bold"), *notes]))
            sides = [("-", change.before, "red"), ("+", change.after, "green")]
            sides = [(" ", change.after, "")] if change.before == change.after else sides
            lines += [Text("  ") + plain(f"{sign} {words}", colour) for sign, words, colour in sides if words]
    stale = []
    for one in changes.stale:
        state = "Up to date again:" if design_is_revised and one.kind == "section" else "Stale"
        stale.append(plain(f"{state} {one.kind} {one.name} ({', '.join(one.requirements)})"))
    blocks = [lines, stale, [plain(change_counts(changes).capitalize())]]
    return Text("\n\n").join(Text("\n").join(block) for block in blocks if block)


def _markdown(changes: Diff) -> str:
    rows = [
        [change.id, heading.lower(), change.before or "", change.after or "", "; ".join(change_notes(change))]
        for heading, group in changes.groups().items()
        for change in group
    ]
    head = ["", "| Item | Change | Before | After | Notes |", "|---|---|---|---|---|"] if rows else []
    lines = [*head, *(f"| {' | '.join(map(markdown_text, row))} |" for row in rows)]
    if changes.stale:
        lines += ["", "### Now stale", ""]
    for one in changes.stale:
        lines.append("- " + markdown_text(f"{one.kind.capitalize()} {one.name}: {', '.join(one.requirements)}"))
    return "\n".join([f"### Requirements: {change_counts(changes)}", *lines])
