"""Measure what compiling gains on the embedded model, and ship what is proven: python -m benchmarks.compile_local

Each run starts from the last one whose gain the test rows proved, and is tested on its whole test split. Replies are
kept in the work folder, so a stopped command resumes. Delete the folder to measure afresh. Labels alone give the
scores. Each run also leaves its outputs before and after on the test rows, for a judge that is not the metric.
"""

import argparse
from pathlib import Path

import specbound
from specbound.api.compiling import UNCOMPILED
from specbound.api.loading import read_program
from specbound.api.program_files import SHIPPED, write_program
from specbound.cli.terminal import stage_printer

# On the long briefs, the embedded model would take hours.
SHORT_ROWS = Path(__file__).parents[1] / "datasets" / "sections.jsonl"


def measured(run, start, given):
    """The path of the program that the next run starts from."""
    stage, _, optimizer = run.partition(":")
    path = given.work / f"{stage}-{optimizer}.json"
    settings = {"profile": "small", "reply_cache": given.work / "replies", "trace": False, "on_stage": stage_printer()}
    shared = {"stage": stage, "data": given.data, "model": given.model, "base_url": given.base_url}
    shared |= {"settings": settings, "judge": "none"}
    # The rows' own labels are the demos, so only new instructions need a teacher.
    teacher = given.teacher and optimizer != "fewshot" and {"model": given.teacher, "base_url": given.teacher_base_url}
    report = specbound.compile(
        optimizer=optimizer, teacher=teacher or None, program=start, keep_dev_winner=True, out=path, **shared
    ).report
    print(*report.in_words(), sep="\n")
    tested = (row.model_dump_json() + "\n" for row in report.rows if row.split == "test")
    path.with_suffix(".pairs.jsonl").write_text("".join(tested), encoding="utf-8")
    print(flush=True)
    return path if report.test.is_proven else start


def shipped_text(path, model):
    """Only the prompts that were changed."""
    program, _ = read_program(path, model)
    program.predictors = {name: program.predictors[name] for one in program.compiles for name in one.changed}
    return program.text()


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="*", default=["write:fewshot"], metavar="STAGE:OPTIMIZER")
    parser.add_argument("--model", default="local")
    parser.add_argument("--base-url")
    parser.add_argument("--teacher")
    parser.add_argument("--teacher-base-url")
    parser.add_argument("--data", type=Path, default=SHORT_ROWS, help="A file of rows, or a folder of them.")
    parser.add_argument("--work", type=Path, default=Path("out/compile"))
    parser.add_argument("--out", type=Path, default=SHIPPED, help="Gets the winners of these runs, and no others.")
    given = parser.parse_args(arguments)
    if given.model != "local" and given.out == SHIPPED:
        parser.error("the shipped program is for the model local; give --out for another model")
    best = UNCOMPILED
    for run in given.runs:
        best = measured(run, best, given)
    if best == UNCOMPILED:
        parser.exit(1, "No gain was proven, so nothing was written.\n")
    write_program(given.out, shipped_text(best, given.model))


if __name__ == "__main__":
    main()
