"""`specbound plan`."""

from pathlib import Path
from typing import Annotated

import typer

from specbound.cli.findings import diagnostics
from specbound.cli.options import JobOptions, Policy, with_job_options
from specbound.cli.summary import summary
from specbound.cli.terminal import console, plain, show_json
from specbound.files.folder import DRAFT, TASKS


@with_job_options
def plan(
    options: JobOptions,
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A folder that run or finalize wrote.")],
    policy: Policy = None,
) -> int:
    """Write tasks.md: ordered tasks that cite their requirements. Tasks that are there already stay."""
    written = options.program_with(options.settings(policy=policy)).plan(folder)
    screen, path = console(), folder / (DRAFT if written.attempts and not written.document else TASKS)
    if options.as_json:
        show_json(written.model_dump(mode="json"))
    elif not written.document:
        last = plain(f"FAIL No task was added. {written.stopped_reason or ''}".strip(), "red")
        screen.print(*diagnostics(str(path), written.draft, written.report), last, sep="\n", soft_wrap=True)
    elif written.attempts:
        screen.print(summary(written, [], screen.width), plain(f"\nWrote {path}."), sep="\n", soft_wrap=True)
    else:
        screen.print(plain(f"Every requirement has a task in {path}."), soft_wrap=True)
    return 0 if written.document else 1
