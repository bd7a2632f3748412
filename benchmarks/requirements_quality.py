"""Measures the requirements stage on the labelled datasets, with the program that ships for the model.

python -m benchmarks.requirements_quality facts|criteria --model none --split test [--show]
"""

import argparse
import json
import time
from collections import Counter
from importlib.resources import files

import specbound
from benchmarks.facts import score_facts
from specbound.metrics.labels import holds
from specbound.models import open_job
from specbound.signatures.errors import BadReply


def facts(finalizer, row):
    result = finalizer(text=row["text"]).finalized
    score = score_facts(result.requirements, row["facts"], row["text"])
    counts = {
        "facts": score.facts,
        "kept": score.kept,
        "right field": score.in_right_field,
        "invented numbers": len(score.invented),
        "right status": result.status in row["status"],
        "conflicts": row["conflict"],
        "conflicts found": row["conflict"] and bool(result.requirements.contradiction),
        "false conflicts": not row["conflict"] and bool(result.requirements.contradiction),
    }
    status = (
        [] if counts["right status"] else [result.status, *(q.question for q in result.requirements.clarifications)]
    )
    return counts, {"lost": score.lost, "misfiled": score.misfiled, "invented": score.invented, "status": status}


def criteria(finalizer, row):
    result = finalizer.criteria(requirement=row["requirement"])
    counts = {"accepted": not result.faults, "all key words": holds(result.criterion, row["words"])}
    return counts, {
        "from": row["requirement"],
        "gave": [result.given, result.when, result.then],
        "faults": result.faults,
    }


TASKS = {"facts": (facts, "requests"), "criteria": (criteria, "criteria")}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=TASKS)
    parser.add_argument("--model", default="none")
    parser.add_argument("--base-url")
    parser.add_argument("--split", default="dev", help="train, dev or test; several with commas")
    parser.add_argument("--limit", type=int)
    parser.add_argument("--reply-cache", help="a folder of replies to reuse")
    parser.add_argument("--show", action="store_true", help="print each row's output and faults")
    given = parser.parse_args()
    measure, name = TASKS[given.task]
    lines = files("specbound").joinpath(f"datasets/{name}.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [row for row in map(json.loads, lines) if row["split"] in given.split.split(",")][: given.limit]
    total = Counter()
    finalizer = specbound.Program(model=given.model, base_url=given.base_url)._pipeline.finalizer
    with open_job(model=given.model, base_url=given.base_url, settings={"reply_cache": given.reply_cache}) as job:
        started = time.perf_counter()
        for row in rows:
            try:
                counts, notes = measure(finalizer, row)
            except BadReply as bad:
                counts, notes = {"bad replies": 1}, {"bad reply": bad.reason}
            total.update({name: int(count) for name, count in counts.items()})
            if given.show and any(notes.values()):
                print(row["id"], {name: note for name, note in notes.items() if note}, flush=True)
        usage, seconds = job.usage, time.perf_counter() - started
    print(f"{len(rows)} rows:", ", ".join(f"{name} {count}" for name, count in total.items()))
    print(f"{usage.calls} calls, {usage.prompt_tokens} + {usage.completion_tokens} tokens, {seconds:.0f} s")


if __name__ == "__main__":
    main()
