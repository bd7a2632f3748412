"""`specbound update`."""

from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from specbound.cli.diff import changes_text
from specbound.cli.findings import diagnostics
from specbound.cli.options import AnswersFile, JobOptions, Policy, option, with_job_options
from specbound.cli.reading import request_argument
from specbound.cli.summary import summary
from specbound.cli.terminal import console, plain, show_json
from specbound.files.answers import read_answers
from specbound.files.folder import ANSWERS, DRAFT
from specbound.signatures.changes import Clash, Side, Updated
from specbound.signatures.outcome import is_done, outcome, parts


@with_job_options
def update(
    options: JobOptions,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder that run or finalize wrote.")],
    file: Annotated[Path | None, typer.Argument(metavar="[FILE]", help="The new request, if it has changed.")] = None,
    prefer: Annotated[Side | None, option("--prefer", help="Which holds where both change the same item.")] = None,
    answers: AnswersFile = None,
    assume: Annotated[bool, option("--assume", help="Record blocking questions as assumptions, and go on.")] = False,
    policy: Policy = None,
) -> int:
    """Take in hand edits and a changed request, and rewrite only what rests on them."""
    request, given = request_argument(file) if file else None, read_answers(answers) if answers else None
    program = options.program_with(options.settings(policy=policy))
    updated = program.update(folder, request, answers=given, assume=assume, prefer=prefer)
    if options.as_json:
        show_json(updated.model_dump(mode="json"))
    else:
        _show(updated, folder)
    return 0 if updated.applied and is_done(updated.result) and is_done(updated.plan or updated.result) else 1


def _show(updated: Updated, folder: Path) -> None:
    screen, written = console(), parts(updated.result)[1]
    shown = [_versions(clash) for clash in updated.clashes]
    if updated.clashes:
        last = "Nothing was changed. Make the two agree, or choose with --prefer edit or --prefer request."
    elif updated.applied and not updated.files and is_done(updated.result):
        last = f"{folder} is up to date."
    else:
        is_revised = updated.applied and bool(written and written.document)
        changes = changes_text(updated.changes, design_is_revised=is_revised)
        shown += [changes, summary(updated.result, [], screen.width), plain("")]
        last = f"Wrote {', '.join(updated.files) or 'nothing'} in {folder}."
        if not updated.applied:
            if written:
                shown += diagnostics(str(folder / DRAFT), written.draft, written.report)
            last = f"Not updated: {folder} keeps its last result and your edits. Fix the cause, and update again."
        elif outcome(updated.result) == "needs_clarification":
            last += f" Fill in {ANSWERS} or correct the requirements, then update again."
        elif updated.plan and not updated.plan.document:
            last += f" No task could be added. Run plan to try again. {updated.plan.stopped_reason or ''}"
    for text in [*shown, plain(last)]:
        screen.print(text, soft_wrap=True)


def _versions(clash: Clash) -> Text:
    versions = {"was": clash.before, "your edit": clash.edit, "the request": clash.request}
    lines = [Text(f"  {name:<12}", "dim") + plain(words or "(deleted)") for name, words in versions.items()]
    return Text("\n").join([plain(f"{clash.id} is changed by both your edit and the request", "bold red"), *lines])
