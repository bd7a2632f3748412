"""`specbound batch`."""

from pathlib import Path
from typing import Annotated

import typer
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from specbound.batch.rows import JobName, rows_as_surveyed, survey
from specbound.cli.options import JobOptions, Policy, option
from specbound.cli.terminal import console, plain, show_note, show_result
from specbound.report.phrases import counted, outcome_counts, spend_counts
from specbound.signatures.errors import SpecboundError


def batch(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="JSONL or CSV: id and text, or the job's arguments.")],
    out: Annotated[Path, option("--out", "-o", metavar="FILE", help="JSONL, one row for each id.")],
    job: Annotated[JobName, typer.Option(case_sensitive=False, help="What to do with each row.")] = "finalize",
    concurrency: Annotated[
        int | None,
        typer.Option(min=1, max=256, metavar="N", help="Rows at once. Default: 8, or 1 for a small model."),
    ] = None,
    calls_per_minute: Annotated[
        float | None, option(metavar="N", help="A limit that all rows share.", panel="Budget")
    ] = None,
    retry_failed: Annotated[bool, option("--retry-failed", help="Do the rows that failed again.")] = False,
    policy: Policy = None,
    *,
    options: JobOptions,
) -> int:
    """Do one job on every row of a file. The same command resumes it. Budgets hold for each row."""
    from specbound.batch.output_file import OutputFile
    from specbound.batch.runner import Runner

    fingerprints, ignored = survey(file, job)
    if out.exists() and out.samefile(file):
        raise SpecboundError(f"{file} is the input, and results would be written there. Choose another --out.")
    if ignored:
        show_note(f"Not used by {job}: {', '.join(ignored[:20])}")
    program = options.program_with(options.settings(policy=policy, calls_per_minute=calls_per_minute, on_stage=None))
    suited = program._jobs_at_once(job)
    screen = console(stderr=True)
    columns = (BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    bar = Progress(*columns, console=screen, transient=True, disable=options.quiet or not screen.is_terminal)
    output = OutputFile(out, job, program.setup())
    with output.resumed(fingerprints, retry_failed), bar:
        earlier = len(output.finished)
        if output.without_setup:
            show_note(
                f"{counted(output.without_setup, 'row')} kept from version 0.1, which did not record its options."
            )
        task = bar.add_task(job, total=len(fingerprints), completed=earlier)
        runner = Runner(getattr(program, job), output, lambda: bar.advance(task))
        runner.run(rows_as_surveyed(file, job, fingerprints), concurrency or suited)
    rows, outcomes = len(output.finished), dict(output.outcomes.most_common())
    totals = {"rows": rows, "finished_earlier": earlier, "outcomes": outcomes, "usage": runner.usage.model_dump()}
    lines = [
        plain(f"{counted(rows, 'row')} in {output.path}: {outcome_counts(outcomes)}", "bold"),
        plain(f"This run: {counted(rows - earlier, 'row')}, {spend_counts(runner.usage)}"),
    ]
    show_result(totals, lines, as_json=options.as_json)
    if output.undone > output.outcomes["needs_clarification"] and not options.as_json:
        show_note("Add --retry-failed to do the failed rows again.")
    return 1 if output.undone else 0
