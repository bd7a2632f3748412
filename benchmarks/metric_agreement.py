"""How often the metrics rank two outputs as a blind judge does: python -m benchmarks.metric_agreement --model NAME

The metrics' judge scores each output alone. The blind judge sees a pair, in a shuffled order, and none of our prompts.
`--rankings FILE` also scores lines of `request`, `evidence`, a `better` text and `worse` ones. With the model `agent`,
answer the requests that are listed, each judge in a context of its own, and run it again.
"""

import argparse
import json
import random
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Literal

import dspy
import yaml

from specbound.api.datasets import labelled_briefs
from specbound.metrics import document_metric, requirements_metric
from specbound.metrics.requirement_lists import RequirementList
from specbound.models import open_job
from specbound.program.context import stage
from specbound.program.optimize.conversions import writing_row
from specbound.program.optimize.stages import STAGES
from specbound.signatures.waiting import Waiting, in_turn

CHANGES = yaml.safe_load(Path(__file__).with_name("metric_pairs.yaml").read_text(encoding="utf-8"))
# The first pair of each kind differs in one place only.
PAIRS = {
    "design": [("label", "flawed"), ("label", "thin"), ("flawed", "thin"), ("thin", "reckless")],
    "requirements": [("label", "flawed"), ("label", "restated"), ("flawed", "restated"), ("flawed", "rough")],
}
METRICS = {"design": document_metric, "requirements": requirements_metric}
IDLE_QUESTIONS = ["Who are the stakeholders?", "Are there any other requirements?", "What does success look like?"]


class Prefer(dspy.Signature):
    """You wrote this brief, and two people have each worked on it. Whose work would you rather take forward?"""

    brief: str = dspy.InputField()
    first: str = dspy.InputField()
    second: str = dspy.InputField()
    reason: str = dspy.OutputField()
    better: Literal["first", "second"] = dspy.OutputField()


def designs(brief, changes):
    flawed = brief["document"]
    for old, new in changes["flawed"].items():
        assert old in flawed, old
        flawed = flawed.replace(old, new)
    texts = {"label": brief["document"], "flawed": flawed, "thin": changes["thin"], "reckless": changes["reckless"]}
    outputs = {name: {"document": writing_row(brief | {"document": text})["document"]} for name, text in texts.items()}
    return writing_row(brief), outputs | {"copy": STAGES["write"].copy(writing_row(brief))}


def requirement_lists(brief, changes):
    label = RequirementList.from_fields(brief)

    def restated(item, text):
        return item.model_copy(update={"text": text, "criteria": [f"Given the system, when it is used, then: {text}"]})

    def changed(texts):
        kept = (item for item in label.items if texts.get(item.id, item.text))
        return [restated(item, texts[item.id]) if item.id in texts else item for item in kept]

    all_restated = [restated(item, item.text) if item.criteria else item for item in label.items]
    lists = {"label": label.items, "restated": all_restated} | {name: changed(one) for name, one in changes.items()}
    outputs = {
        name: {"requirements": {"items": items}, "questions": IDLE_QUESTIONS if name == "restated" else label.questions}
        for name, items in lists.items()
    }
    return brief, outputs | {"copy": STAGES["finalize"].copy(brief)}


def judged(kind, row, name, output):
    """By the judge with no label, and by the label with no judge."""
    inputs = {field: row[field] for field in ("text", "request", "evidence", "contract") if field in row}
    with stage(f"metric {name}"):
        by_judge = METRICS[kind](inputs, dspy.Prediction(**output)).score
    return by_judge, METRICS[kind](row, dspy.Prediction(**output), judge="none").score


def preferred(kind, brief, outputs, pair):
    order = random.Random(f"{brief['id']} {kind} {pair}").sample(pair, 2)
    shown = [
        outputs[n]["document"] if kind == "design" else str(RequirementList.from_fields(outputs[n])) for n in order
    ]
    with stage(f"blind {PAIRS[kind].index(pair)}"):
        answer = dspy.Predict(Prefer)(brief=brief["text"], first=shown[0], second=shown[1])
    return order[answer.better == "second"]


def measurements(rankings):
    """Each call to make, by its kind, its case, and its output or pair."""
    calls = {}
    for brief in (one for one in labelled_briefs() if one["id"] in CHANGES):
        for kind, versions in (("design", designs), ("requirements", requirement_lists)):
            row, outputs = versions(brief, CHANGES[brief["id"]][kind])
            calls |= {(kind, row["id"], name): partial(judged, kind, row, name, one) for name, one in outputs.items()}
            calls |= {(kind, row["id"], pair): partial(preferred, kind, brief, outputs, pair) for pair in PAIRS[kind]}
    for number, case in enumerate(rankings, 1):
        row = {"request": case["request"], "evidence": case["evidence"], "document": case["better"]}
        texts = {"better": case["better"]} | {f"worse {n}": text for n, text in enumerate(case["worse"], 1)}
        for name, text in texts.items():
            calls["rankings", number, name] = partial(judged, "design", row, name, {"document": text})
    return calls


def show(results):
    scores, agreed = defaultdict(list), defaultdict(list)
    for (kind, case, name), result in results.items():
        if isinstance(name, str):
            scores[kind, name].append(result)
            continue
        winner, loser = (results[kind, case, one] for one in sorted(name, key=lambda one: one != result))
        agreed[kind, name].append([mine > other for mine, other in zip(winner, loser, strict=True)])
    for (kind, name), values in scores.items():
        judge, label = (
            f"{100 * fmean(way):.0f} {[round(100 * one) for one in way]}" for way in zip(*values, strict=True)
        )
        print(f"{kind}, {name}: by the judge {judge}; by the label {label}")
    agreed["all", "pairs"] = [one for values in agreed.values() for one in values]
    for (kind, pair), values in agreed.items():
        judge, label = map(sum, zip(*values, strict=True))
        print(f"{kind}, {pair}: of {len(values)}, agreed by the judge {judge}; by the label {label}")


def show_other_designs():
    """Sound designs by a model that never saw the label show how much of a good design likeness can find."""
    scores = []
    for brief in (one for one in labelled_briefs() if one["id"] in CHANGES):
        text = (Path(__file__).with_name("other_designs") / f"{brief['id']}.md").read_text(encoding="utf-8")
        output = dspy.Prediction(document=writing_row(brief | {"document": text})["document"])
        scores.append(round(100 * document_metric(writing_row(brief), output, judge="none").score))
    print(f"design, another: by the label {fmean(scores):.0f} {scores}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", required=True)
    parser.add_argument("--base-url")
    parser.add_argument("--rankings", type=Path)
    parser.add_argument("--work", type=Path, default=Path("out/agreement"), help="Replies are kept here.")
    given = parser.parse_args()
    lines = given.rankings.read_text(encoding="utf-8").splitlines() if given.rankings else []
    show_other_designs()
    calls = measurements([json.loads(line) for line in lines])
    try:
        with open_job(model=given.model, base_url=given.base_url, settings={"reply_cache": given.work}):
            show(dict(zip(calls, in_turn(calls.values()), strict=True)))
    except Waiting as waiting:
        parser.exit(3, "".join(f"{one.request}\n" for one in waiting.requests))


if __name__ == "__main__":
    main()
