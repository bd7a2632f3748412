"""Measure what compiling gains on the embedded model, and ship what is proven: python -m benchmarks.compile_local

Each run starts from the last one whose gain the test rows proved, and is tested on its whole test split. Replies are
kept in the work folder, so a stopped command resumes. Delete the folder to measure afresh.
"""

import argparse
from collections import Counter
from pathlib import Path

import specbound
from specbound.api.compiling import UNCOMPILED
from specbound.api.loading import read_program
from specbound.api.saving import write_program
from specbound.api.shipped import SHIPPED
from specbound.cli.terminal import stage_printer
from specbound.metrics import document_metric
from specbound.metrics.writing_labels import cited_sources


def compare_drafts(path, shared):
    """Count the sources that each test draft uses, and write the drafts beside the program, to be read."""

    def drafts_of(program):
        def noted(gold, pred):
            drafts[gold.id] = (gold, pred.written)
            return document_metric(gold, pred)

        drafts, sources = {}, Counter()
        score = specbound.evaluate(program, metric=noted, **shared).score
        for gold, written in drafts.values():
            used, wanted = cited_sources(written.draft, written.provenance.rendered), cited_sources(gold.document)
            sources.update(wanted=len(wanted), used=len(used & wanted))
            sources.update(others=len(gold.evidence) - len(wanted), stray=len(used - wanted))
        print(f"{Path(program).stem}: {score}; sources {dict(sources)}")
        return drafts

    before, after, pairs = drafts_of(UNCOMPILED), drafts_of(path), []
    for id_ in sorted(before.keys() & after.keys()):
        (row, old), (_, new) = before[id_], after[id_]
        evidence = "\n".join(f"[{number}] {one.snippet}" for number, one in enumerate(row.evidence, 1))
        pairs += [f"# {id_}: {row.request}", evidence, f"UNCOMPILED\n{old.draft}", f"COMPILED\n{new.draft}"]
    path.with_suffix(".md").write_text("\n\n".join(pairs), encoding="utf-8")


def measured(run, start, given):
    """The path of the program that the next run starts from."""
    stage, _, optimizer = run.partition(":")
    path = given.work / f"{stage}-{optimizer}.json"
    settings = {"profile": "small", "reply_cache": given.work / "replies", "trace": False, "on_stage": stage_printer()}
    shared = {"stage": stage, "data": given.data, "model": given.model, "base_url": given.base_url}
    shared["settings"] = settings
    # The rows' own labels are the demos, so only new instructions need a teacher.
    teacher = given.teacher and optimizer != "fewshot" and {"model": given.teacher, "base_url": given.teacher_base_url}
    report = specbound.compile(
        optimizer=optimizer, teacher=teacher or None, program=start, keep_dev_winner=True, out=path, **shared
    ).report
    print(*report.in_words(), sep="\n")
    if stage == "section":
        compare_drafts(path, shared)
    print(flush=True)
    return path if report.test.is_proven else start


def shipped_text(path, model):
    """Only the prompts that were changed."""
    program = read_program(path, model)
    program.predictors = {name: program.predictors[name] for one in program.compiles for name in one.changed}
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
    best = UNCOMPILED
    for run in given.runs:
        best = measured(run, best, given)
    if best == UNCOMPILED:
        parser.exit(1, "No gain was proven, so nothing was written.\n")
    write_program(given.out, shipped_text(best, given.model))


if __name__ == "__main__":
    main()
