"""`specbound update` and `specbound diff`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

import typer
from rich.text import Text

from specbound.api import specs
from specbound.cli.arguments import request_argument
from specbound.cli.findings import diagnostics
from specbound.cli.options import AnswersFile, Assume, Folder, JobOptions, Json, Policy, option
from specbound.cli.summary import summary
from specbound.cli.terminal import Lines, plain, show_note, show_result
from specbound.files.answers import read_answers
from specbound.files.folder import ANSWERS, DRAFT
from specbound.files.requirements_md import markdown_text
from specbound.report.phrases import change_counts, change_notes
from specbound.signatures.changes import Diff, Side, Updated
from specbound.signatures.outcome import is_done, outcome, parts


def update(
    folder: Folder,
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="The new request, if it has changed.")] = None,
    prefer: Annotated[Side | None, option(help="Which holds where both change the same item.")] = None,
    answers: AnswersFile = None,
    assume: Assume = False,
    policy: Policy = None,
    *,
    options: JobOptions,
) -> int:
    """Take in hand edits and a changed request, and rewrite only what rests on them."""
    request, given = request_argument(file) if file else None, read_answers(answers) if answers else None
    program = options.program_with(options.settings(policy=policy))
    updated = program.update(folder, request, answers=given, assume=assume, prefer=prefer)
    show_result(updated, _clashes(updated) if updated.clashes else _updated(updated, folder), as_json=options.as_json)
    return 0 if updated.applied and is_done(updated.result) and is_done(updated.plan or updated.result) else 1


def diff(
    old: Annotated[Path, typer.Argument(help="A result.json, an output folder, a spec folder or a request.")],
    new: Annotated[Path, typer.Argument(help="The same, after the change.")],
    form: Annotated[Literal["text", "markdown"], option("--format", help="markdown suits a pull request.")] = "text",
    as_json: Json = False,
) -> int:
    """Show which requirements changed, and the sections and tasks that rest on them, with no model."""
    found, notes = specs.diff_with_notes(old, new)
    show_result(found, map(Text, _markdown(found)) if form == "markdown" else _changes(found), as_json=as_json)
    show_note(*notes)
    return 0


def _clashes(updated: Updated) -> Lines:
    for clash in updated.clashes:
        yield plain(f"{clash.id} is changed by both your edit and the request", "bold red")
        for name, words in {"was": clash.before, "your edit": clash.edit, "the request": clash.request}.items():
            yield Text(f"  {name:<12}", "dim") + plain(words or "(deleted)")
    yield "Nothing was changed. Make the two agree, or choose with --prefer edit or --prefer request."


def _updated(updated: Updated, folder: Path) -> Lines:
    if updated.applied and not updated.files and is_done(updated.result):
        yield f"{folder} is up to date."
        return
    _, written = parts(updated.result)
    yield from _changes(updated.changes, design_is_revised=updated.applied and bool(written and written.document))
    yield from (*summary(updated.result), "")
    wrote = f"Wrote {', '.join(updated.files) or 'nothing'} in {folder}."
    if not updated.applied:
        if written:
            yield from diagnostics(str(folder / DRAFT), written.draft, written.report)
        yield f"Not updated: {folder} keeps its last result and your edits. Fix the cause, and update again."
    elif outcome(updated.result) == "needs_clarification":
        yield f"{wrote} Fill in {ANSWERS} or correct the requirements, then update again."
    elif updated.plan and not updated.plan.document:
        yield f"{wrote} No task could be added. Run plan to try again. {updated.plan.stopped_reason or ''}"
    else:
        yield wrote


def _changes(changes: Diff, *, design_is_revised: bool = False) -> Lines:
    """Each change, and what rests on it. A section of a design that has been revised is stale no longer."""
    for heading, group in changes.groups().items():
        for change in group:
            notes = [plain("; ".join(said), "yellow")] if (said := change_notes(change)) else []
            yield Text(" ").join([plain(heading, "dim"), plain(change.id, "bold"), *notes])
            sides = [("-", change.before, "red"), ("+", change.after, "green")]
            sides = [(" ", change.after, "")] if change.before == change.after else sides
            yield from (Text("  ") + plain(f"{sign} {words}", colour) for sign, words, colour in sides if words)
    if changes.groups():
        yield ""
    for one in changes.stale:
        state = "Up to date again:" if design_is_revised and one.kind == "section" else "Stale"
        yield f"{state} {one.kind} {one.name} ({', '.join(one.requirements)})"
    if changes.stale:
        yield ""
    yield change_counts(changes).capitalize()


def _markdown(changes: Diff) -> Iterator[str]:
    yield f"### Requirements: {change_counts(changes)}"
    if changes.groups():
        yield "\n| Item | Change | Before | After | Notes |\n|---|---|---|---|---|"
    for heading, group in changes.groups().items():
        for change in group:
            row = [change.id, heading.lower(), change.before or "", change.after or "", "; ".join(change_notes(change))]
            yield f"| {' | '.join(map(markdown_text, row))} |"
    if changes.stale:
        yield "\n### Now stale\n"
    for one in changes.stale:
        yield "- " + markdown_text(f"{one.kind.capitalize()} {one.name}: {', '.join(one.requirements)}")
