"""Rebuild the compiled program that ships for the embedded model: python -m benchmarks.compile_local

Every run starts from the uncompiled prompts and is tested on its whole test split. The command resumes where it was
stopped. It prints one table row for each run. Delete the work folder to measure afresh.
"""

import argparse
from pathlib import Path

import specbound
from specbound.api.compiling import UNCOMPILED
from specbound.api.loading import read_program, write_program
from specbound.api.shipped import SHIPPED, model_name
from specbound.cli.terminal import stage_printer
from specbound.program.optimize.candidate import Candidate
from specbound.program.optimize.program_file import ProgramFile

RUNS = [("criteria", "fewshot"), ("section", "fewshot"), ("criteria", "gepa")]


def compiled(stage, optimizer, given):
    # Results for other default prompts are not reused.
    path = given.work / f"{stage}-{optimizer}-{Candidate.uncompiled().key}.json"
    if not path.exists():
        settings = {"profile": "small", "reply_cache": given.work / "replies", "trace": not given.no_trace}
        specbound.compile(
            optimizer=optimizer,
            stage=stage,
            data=given.data,
            teacher=given.teacher,
            program=UNCOMPILED,
            out=path,
            model=given.model,
            base_url=given.base_url,
            settings=settings | {"on_stage": stage_printer()},
        )
    return read_program(path, given.model)


def joined(files, model):
    """For each stage the best on dev, among those that did not lose on test."""
    improved = [file for file in files if file.compiles[0].improved]
    kept = {file.compiles[0].stage: file for file in sorted(improved, key=lambda file: file.compiles[0].dev.gain.mean)}
    prompts = {name: file.candidate().prompts[name] for file in kept.values() for name in file.compiles[0].changed}
    scores = [file.compiles[0] for file in kept.values()]
    return ProgramFile.of(Candidate.uncompiled().with_prompts(prompts), model=model, profile="small", compiles=scores)


def table_row(run):
    test = run.test
    means = [f"{100 * one.mean:.1f}" for one in (test.baseline, test.compiled)]
    cells = [run.stage, run.optimizer, test.n, *means, test.gain.in_words("+"), run.calls, round(run.seconds / 60)]
    return f"| {' | '.join(map(str, cells))} |"


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="local")
    parser.add_argument("--base-url")
    parser.add_argument("--teacher")
    parser.add_argument("--data", type=Path, help="A folder of JSONL files. Default: the shipped rows.")
    parser.add_argument("--work", type=Path, default=Path("out/compile"))
    parser.add_argument("--out", type=Path, default=SHIPPED)
    parser.add_argument("--runs", type=int, default=len(RUNS), help="Do only the first few runs.")
    parser.add_argument("--no-trace", action="store_true")
    given = parser.parse_args(arguments)
    if given.model != "local" and given.out == SHIPPED:
        parser.error("the shipped program is for the model local; give --out for another model")
    print("| Stage | Optimiser | Test rows | Baseline | Compiled | Gain | Calls | Minutes |")
    print("|---|---|--:|--:|--:|---|--:|--:|")
    files = []
    for stage, optimizer in RUNS[: given.runs]:
        files.append(compiled(stage, optimizer, given))
        print(table_row(files[-1].compiles[0]), flush=True)
    write_program(given.out, joined(files, model_name(given.model)).text())


if __name__ == "__main__":
    main()
