"""`specbound compile` and `specbound eval`."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from rich.text import Text

from specbound import api
from specbound.api.inputs import contract_from
from specbound.cli.arguments import load_function
from specbound.cli.options import ContractFile, JobOptions, Policy, model_option, on_server, option
from specbound.cli.terminal import Lines, plain, show_note, show_result
from specbound.report.phrases import spend_counts
from specbound.signatures.errors import SpecboundError
from specbound.tracking.store import ui_command

if TYPE_CHECKING:
    from specbound.program.optimize.reports import Evaluation

_STAGES = "all, finalize, write or criteria"
_MOST_FINDINGS = 6


@dataclass(frozen=True)
class ScoringOptions(JobOptions):
    """The options of both commands."""

    stage: Annotated[str | None, option(metavar="NAME", help=f"One of {_STAGES}.")] = None
    data: Annotated[Path | None, option(metavar="PATH", help="Rows, as JSONL or CSV. Default: the shipped rows.")] = (
        None
    )
    judge: Annotated[
        str | None,
        model_option(metavar="NAME", help="A strong model to score the outputs; none scores by labels alone."),
    ] = None
    judge_base_url: Annotated[
        str | None, model_option(metavar="URL", help="The judge's server. Default: --base-url.")
    ] = None
    metric: Annotated[
        str | None, option(metavar="FILE.py:NAME", help="A DSPy metric of your own, in place of the stage's.")
    ] = None
    reply_cache: Annotated[
        Path | None, option(metavar="DIR", help="Keep the model's replies here, and reuse them.")
    ] = None

    def arguments(self, **more_settings: Any) -> dict[str, Any]:
        """The arguments that `api.compile` and `api.evaluate` share."""
        return {name: getattr(self, name) for name in ("program", "stage", "data", "model", "base_url")} | {
            "metric": load_function(self.metric, "--metric") if self.metric else None,
            "judge": on_server("judge", self.judge, self.judge_base_url),
            "settings": self.settings(**more_settings),
        }


def compile(
    optimizer: Annotated[str, option(metavar="NAME", help="fewshot (default), mipro, gepa or simba.")] = "fewshot",
    out: Annotated[Path, option("--out", "-o", metavar="FILE", help="Where to write the program.")] = Path(
        "out/program.json"
    ),
    teacher: Annotated[
        str | None, model_option(metavar="NAME", help="A stronger model for demos and instructions.")
    ] = None,
    teacher_base_url: Annotated[
        str | None, model_option(metavar="URL", help="The teacher's server. Default: --base-url.")
    ] = None,
    seed: Annotated[int, option(metavar="N", help="For the optimiser's random choices. Default: 0.")] = 0,
    keep_dev_winner: Annotated[
        bool, option("--keep-dev-winner", help="Export the winner on dev even if it loses on test.")
    ] = False,
    contract: ContractFile = None,
    policy: Policy = None,
    *,
    options: ScoringOptions,
) -> int:
    """Improve the prompts on labelled rows, test the gain, and export the program. The same command resumes it."""
    if options.data and options.data.exists() and out.exists() and out.samefile(options.data):
        raise SpecboundError(
            f"{options.data} is the data, and the program would be written there. Choose another --out."
        )
    report = api.compile(
        optimizer=optimizer,
        seed=seed,
        keep_dev_winner=keep_dev_winner,
        out=out,
        teacher=on_server("teacher", teacher, teacher_base_url),
        **options.arguments(policy=policy, contract=contract and contract_from(contract)),
    ).report
    verdict, *grounds = report.in_words()
    show_result(report, [plain(verdict, "bold"), *grounds, f"Saved {out}"], as_json=options.as_json)
    _show_run(report.run_id)
    return 0


def eval(
    split: Annotated[Literal["train", "dev", "test"], typer.Option(help="The rows to score.")] = "test",
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="Score a fixed sample of N rows.")] = None,
    against: Annotated[
        str | None, option(metavar="PATH", help="A program to compare with; none is the uncompiled one.")
    ] = None,
    worst: Annotated[int, typer.Option(min=0, metavar="N", help="How many of the worst rows to list.")] = 5,
    fail_under: Annotated[
        float | None, typer.Option(min=0, max=100, metavar="POINTS", help="Exit 1 under this score, out of 100.")
    ] = None,
    *,
    options: ScoringOptions,
) -> int:
    """Score a program on labelled rows, and list the worst."""
    if fail_under is not None and 0 < fail_under <= 1:
        # A share given by mistake would let every program pass.
        raise SpecboundError(f"--fail-under is in points out of 100. Write {100 * fail_under:g}, not {fail_under:g}.")
    result = api.evaluate(against=against, split=split, limit=limit, **options.arguments())
    show_result(result, _evaluated(result, against, worst), as_json=options.as_json)
    _show_run(result.run_id)
    if result.stopped_reason or result.score is None:
        show_note(f"Not finished: {result.stopped_reason}. Allow more, or take a sample with --limit.")
        return 1
    if fail_under is not None and round(100 * result.score.mean, 2) < fail_under:
        show_note(f"The score is under {fail_under:g}.")
        return 1
    return 0


def _show_run(run_id: str | None) -> None:
    if run_id:
        show_note(f"Logged as MLflow run {run_id}. To see it: {ui_command()}")


def _evaluated(result: "Evaluation", against: str | None, worst: int) -> Lines:
    score = result.score.in_words() if result.score else "not scored"
    yield plain(f"Stage {result.stage} on {result.split}: {score}, n={result.n}", "bold")
    if result.comparison:
        yield f"Against {against}: {result.comparison.in_words('that', 'this')}"
        yield from result.comparison.too_few()
    yield from result.scoring_in_words()
    if result.left_out:
        yield f"Left out, as the program has learnt from them: {result.left_out} rows"
    yield plain(f"{result.model}: {spend_counts(result.usage)}", "dim")
    for row in result.rows[:worst]:
        if row.score < 1:
            yield plain(f"{row.id}: {100 * row.score:.0f}", "bold")
            yield from (Text("  ") + plain(line) for line in row.feedback.splitlines()[:_MOST_FINDINGS])
