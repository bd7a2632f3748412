"""`specbound compile`."""

from pathlib import Path
from typing import Annotated

from specbound import api
from specbound.api.inputs import contract_from
from specbound.cli.options import ContractFile, JobOptions, Policy, option, with_job_options
from specbound.cli.terminal import console, plain, show_json, show_note
from specbound.cli.user_functions import load_function
from specbound.signatures.errors import SpecboundError
from specbound.tracking.store import ui_command

_STAGES = "all, finalize, write or criteria"
Stage = Annotated[str | None, option("--stage", metavar="NAME", help=f"One of {_STAGES}.")]
Data = Annotated[
    Path | None, option("--data", metavar="PATH", help="Rows, as JSONL or CSV. Default: the shipped rows.")
]
Metric = Annotated[
    str | None, option("--metric", metavar="FILE.py:NAME", help="A DSPy metric of your own, in place of the stage's.")
]
Judge = Annotated[
    str | None,
    option(
        "--judge",
        metavar="NAME",
        help="A strong model to score the outputs; none scores by labels alone.",
        panel="Model",
    ),
]
JudgeBaseUrl = Annotated[
    str | None,
    option("--judge-base-url", metavar="URL", help="The judge's server. Default: --base-url.", panel="Model"),
]
ReplyCache = Annotated[
    Path | None, option("--reply-cache", metavar="DIR", help="Keep the model's replies here, and reuse them.")
]


def on_server(role: str, model: str | None, base_url: str | None) -> str | dict[str, str] | None:
    if not base_url:
        return model
    if not model:
        raise SpecboundError(f"--{role}-base-url names no model. Add --{role}.")
    return {"model": model, "base_url": base_url}


@with_job_options
def compile(
    options: JobOptions,
    optimizer: Annotated[str, option(metavar="NAME", help="fewshot (default), mipro, gepa or simba.")] = "fewshot",
    out: Annotated[Path, option("--out", "-o", metavar="FILE", help="Where to write the program.")] = Path(
        "out/program.json"
    ),
    stage: Stage = None,
    data: Data = None,
    teacher: Annotated[
        str | None, option(metavar="NAME", help="A stronger model for demos and instructions.", panel="Model")
    ] = None,
    teacher_base_url: Annotated[
        str | None, option(metavar="URL", help="The teacher's server. Default: --base-url.", panel="Model")
    ] = None,
    judge: Judge = None,
    judge_base_url: JudgeBaseUrl = None,
    metric: Metric = None,
    seed: Annotated[int, option(metavar="N", help="For the optimiser's random choices. Default: 0.")] = 0,
    keep_dev_winner: Annotated[
        bool, option("--keep-dev-winner", help="Export the winner on dev even if it loses on test.")
    ] = False,
    contract: ContractFile = None,
    policy: Policy = None,
    reply_cache: ReplyCache = None,
) -> int:
    """Improve the prompts on labelled rows, test the gain, and export the program. The same command resumes it."""
    if data and data.exists() and out.exists() and out.samefile(data):
        raise SpecboundError(f"{data} is the data, and the program would be written there. Choose another --out.")
    compiled = api.compile(
        optimizer=optimizer,
        stage=stage,
        data=data,
        metric=load_function(metric, "--metric") if metric else None,
        seed=seed,
        keep_dev_winner=keep_dev_winner,
        out=out,
        teacher=on_server("teacher", teacher, teacher_base_url),
        judge=on_server("judge", judge, judge_base_url),
        program=options.program,
        model=options.model,
        base_url=options.base_url,
        settings=options.settings(
            reply_cache=reply_cache, policy=policy, contract=contract and contract_from(contract)
        ),
    )
    report = compiled.report
    if options.as_json:
        show_json(report.model_dump(mode="json"))
    else:
        verdict, *grounds = report.in_words()
        console().print(plain(verdict, "bold"), *map(plain, [*grounds, f"Saved {out}"]), sep="\n", soft_wrap=True)
    if report.run_id:
        show_note(f"Logged as MLflow run {report.run_id}. To see it: {ui_command()}")
    return 0
