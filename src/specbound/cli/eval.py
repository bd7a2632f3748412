"""`specbound eval`."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer
from rich.text import Text

from specbound import api
from specbound.cli.compile import Data, Judge, JudgeBaseUrl, Metric, ReplyCache, Stage, on_server
from specbound.cli.options import JobOptions, option, with_job_options
from specbound.cli.terminal import console, plain, show_json, show_note
from specbound.cli.user_functions import load_function
from specbound.report.phrases import spend_counts
from specbound.signatures.errors import SpecboundError
from specbound.tracking.store import ui_command

if TYPE_CHECKING:
    from specbound.program.optimize.reports import Evaluation

_MOST_FINDINGS = 6


@with_job_options
def eval(
    options: JobOptions,
    stage: Stage = None,
    data: Data = None,
    split: Annotated[Literal["train", "dev", "test"], typer.Option(help="The rows to score.")] = "test",
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="Score a fixed sample of N rows.")] = None,
    against: Annotated[
        str | None, option(metavar="PATH", help="A program to compare with; none is the uncompiled one.")
    ] = None,
    worst: Annotated[int, typer.Option(min=0, metavar="N", help="How many of the worst rows to list.")] = 5,
    fail_under: Annotated[
        float | None, typer.Option(min=0, max=100, metavar="POINTS", help="Exit 1 under this score, out of 100.")
    ] = None,
    judge: Judge = None,
    judge_base_url: JudgeBaseUrl = None,
    metric: Metric = None,
    reply_cache: ReplyCache = None,
) -> int:
    """Score a program on labelled rows, and list the worst."""
    if fail_under is not None and 0 < fail_under <= 1:
        # A share given by mistake would let every program pass.
        raise SpecboundError(f"--fail-under is in points out of 100. Write {100 * fail_under:g}, not {fail_under:g}.")
    result = api.evaluate(
        program=options.program,
        against=against,
        stage=stage,
        data=data,
        metric=load_function(metric, "--metric") if metric else None,
        judge=on_server("judge", judge, judge_base_url),
        split=split,
        limit=limit,
        model=options.model,
        base_url=options.base_url,
        settings=options.settings(reply_cache=reply_cache),
    )
    if options.as_json:
        show_json(result.model_dump(mode="json"))
    else:
        _show(result, against, worst)
    if result.run_id:
        show_note(f"Logged as MLflow run {result.run_id}. To see it: {ui_command()}")
    if result.stopped_reason or result.score is None:
        show_note(f"Not finished: {result.stopped_reason}. Allow more, or take a sample with --limit.")
        return 1
    if fail_under is not None and round(100 * result.score.mean, 2) < fail_under:
        show_note(f"The score is under {fail_under:g}.")
        return 1
    return 0


def _show(result: "Evaluation", against: str | None, worst: int) -> None:
    score = result.score.in_words() if result.score else "not scored"
    lines = [plain(f"Stage {result.stage} on {result.split}: {score}, n={result.n}", "bold")]
    if result.comparison:
        lines.append(plain(f"Against {against}: {result.comparison.in_words('that', 'this')}"))
        lines += map(plain, result.comparison.too_few())
    lines += map(plain, result.scoring_in_words())
    if result.left_out:
        lines.append(plain(f"Left out, as the program has learnt from them: {result.left_out} rows"))
    lines.append(plain(f"{result.model}: {spend_counts(result.usage)}", "dim"))
    for row in [row for row in result.rows[:worst] if row.score < 1]:
        lines.append(plain(f"{row.id}: {100 * row.score:.0f}", "bold"))
        lines += [Text("  ") + plain(line) for line in row.feedback.splitlines()[:_MOST_FINDINGS]]
    console().print(*lines, sep="\n", soft_wrap=True)
