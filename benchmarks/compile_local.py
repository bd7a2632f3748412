"""Measure what compiling gains on the embedded model, and ship what is proven: python -m benchmarks.compile_local

Every run starts from the uncompiled prompts and is tested on its whole test split. Replies are kept in the work
folder, so a stopped command resumes, and no run pays again for the baseline. Delete the folder to measure afresh.
"""

import argparse
from pathlib import Path

import specbound
from specbound.api.compiling import UNCOMPILED
from specbound.api.loading import read_program, write_program
from specbound.api.shipped import SHIPPED, model_name
from specbound.cli.terminal import stage_printer
from specbound.metrics import document_metric
from specbound.program.optimize.candidate import Candidate
from specbound.program.optimize.program_file import ProgramFile
from specbound.program.optimize.reports import Comparison


def compared_drafts(path, shared):
    """Write each test row's two drafts beside the program, to be read. Returns the gain on facts and gates alone."""

    def drafts_of(program):
        def without_the_passage(gold, pred):
            drafts[gold.id] = (gold, pred.written.draft)
            return document_metric(gold.without("document"), pred)

        drafts = {}
        rows = specbound.evaluate(program, metric=without_the_passage, **shared).rows
        return drafts, [row.score for row in sorted(rows, key=lambda row: row.id)]

    (before, old_scores), (after, new_scores) = drafts_of(UNCOMPILED), drafts_of(path)
    pairs = []
    for id_ in sorted(before.keys() & after.keys()):
        row = before[id_][0]
        evidence = "\n".join(f"[{number}] {one.snippet}" for number, one in enumerate(row.evidence, 1))
        pairs += [f"# {id_}: {row.request}", evidence, f"BASELINE\n{before[id_][1]}", f"COMPILED\n{after[id_][1]}"]
    path.with_suffix(".md").write_text("\n\n".join(pairs), encoding="utf-8")
    return Comparison.of(old_scores, new_scores)


def measured(run, given):
    stage, _, optimizer = run.partition(":")
    path = given.work / f"{stage}-{optimizer}.json"
    settings = {"profile": "small", "reply_cache": given.work / "replies", "trace": False, "on_stage": stage_printer()}
    shared = {"stage": stage, "data": given.data, "model": given.model, "base_url": given.base_url}
    shared["settings"] = settings
    # The rows' own labels are the demos, so only new instructions need a teacher.
    teacher = given.teacher and optimizer != "fewshot" and {"model": given.teacher, "base_url": given.teacher_base_url}
    report = specbound.compile(
        optimizer=optimizer, teacher=teacher or None, program=UNCOMPILED, keep_dev_winner=True, out=path, **shared
    ).report
    print(*report.in_words(), sep="\n")
    print(f"Tokens: {report.usage.prompt_tokens:,} read, {report.usage.completion_tokens:,} written", flush=True)
    if stage == "section":
        print(f"Test, with no cost for a source that does not belong: {compared_drafts(path, shared).in_words()}")
    print(flush=True)
    return read_program(path, given.model)


def shipped_text(files, model):
    """For each stage the best on dev, among those whose gain the test rows prove."""
    proven = [file for file in files if file.compiles[0].test.is_proven]
    kept = {file.compiles[0].stage: file for file in sorted(proven, key=lambda file: file.compiles[0].dev.gain.mean)}
    scores = [file.compiles[0] for file in kept.values()]
    program = ProgramFile.of(Candidate.uncompiled(), model=model, profile="small", compiles=scores)
    program.predictors = {name: file.predictors[name] for file in kept.values() for name in file.compiles[0].changed}
    return program.text()


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="*", default=["section:fewshot", "criteria:fewshot"], metavar="STAGE:OPTIMIZER")
    parser.add_argument("--model", default="local")
    parser.add_argument("--base-url")
    parser.add_argument("--teacher")
    parser.add_argument("--teacher-base-url")
    parser.add_argument("--data", type=Path, help="A folder of JSONL files. Default: the shipped rows.")
    parser.add_argument("--work", type=Path, default=Path("out/compile"))
    parser.add_argument("--out", type=Path, default=SHIPPED, help="Gets the winners of these runs, and no others.")
    given = parser.parse_args(arguments)
    if given.model != "local" and given.out == SHIPPED:
        parser.error("the shipped program is for the model local; give --out for another model")
    files = [measured(run, given) for run in given.runs]
    write_program(given.out, shipped_text(files, model_name(given.model)))


if __name__ == "__main__":
    main()
