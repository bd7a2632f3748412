"""`specbound compile`."""

from pathlib import Path
from typing import Annotated

from specbound import api
from specbound.api.inputs import contract_from
from specbound.cli.options import ContractFile, JobOptions, Policy, option, with_job_options
from specbound.cli.own_gates import load_function
from specbound.cli.terminal import console, plain, show_json, show_note
from specbound.signatures.errors import SpecboundError
from specbound.tracking.store import ui_command

_STAGES = "all, finalize, write, council, wording, criteria, section, file, conflict or route"
Stage = Annotated[str | None, option("--stage", metavar="NAME", help=f"One of {_STAGES}.")]
Data = Annotated[
    Path | None, option("--data", metavar="PATH", help="Rows, as JSONL or CSV. Default: the shipped rows.")
]
Metric = Annotated[
    str | None, option("--metric", metavar="FILE.py:NAME", help="A DSPy metric of your own, in place of the stage's.")
]
ReplyCache = Annotated[
    Path | None, option("--reply-cache", metavar="DIR", help="Keep the model's replies here, and reuse them.")
]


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
    if teacher_base_url and not teacher:
        raise SpecboundError("--teacher-base-url names no model. Add --teacher.")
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
        teacher={"model": teacher, "base_url": teacher_base_url} if teacher_base_url else teacher,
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
