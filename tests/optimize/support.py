"""A scripted pupil: it writes the labelled criterion only once its prompt has been improved. Mechanics, not quality."""

import json
from importlib.resources import files
from itertools import cycle

import specbound
from tests.plausible import plausible

WRITE = "finalizer.criteria.write"
ADVICE = "Name the actor and the result."
POOR = {"given": "a quokka", "when": "it hops", "then": "it lands"}
_LUCK = cycle([True, False])


def shipped(name, train, dev, test):
    lines = files("specbound.datasets").joinpath(f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    counts = {"train": train, "dev": dev, "test": test}
    return [row for split, count in counts.items() for row in [one for one in rows if one["split"] == split][:count]]


CRITERIA = shipped("criteria", 6, 4, 10)
UNLABELLED = [{name: row[name] for name in ("id", "split", "requirement", "words")} for row in CRITERIA]


def right_criterion(seen):
    row = next((row for row in CRITERIA if row["requirement"] in seen.question), POOR)
    return {name: row[name] for name in POOR}


def judgement(seen, grade=10, **fields):
    """A judge's answer with this grade throughout, or None if the request is not for a judge."""
    given = {"reason": "So it reads.", "grade": grade}
    if "rubric" in seen.fields:
        return {
            "faults": [],
            "rubric": dict.fromkeys(["coverage", "soundness", "substance", "clarity"], given),
        } | fields
    if "wrong" in seen.fields:
        return {"wrong": [], "missing": [], "criteria": given, "questions": given} | fields
    return {"quality": given} if "quality" in seen.fields else None


def with_tests(reply):
    """An extraction in which each item has a criterion."""
    test = "Given an invoice, when a clerk exports it, then a file is saved."
    return reply | {"items": [item | {"criterion": test} for item in reply["items"]]} if "items" in reply else reply


def pupil(seen, advice=ADVICE):
    if judged := judgement(seen, 0 if "quokka" in seen.question else 10):
        return judged
    if {"new_instruction", "proposed_instruction"} & set(seen.fields):
        return {seen.fields[0]: advice}
    if "module_advice" in seen.fields:
        return {"discussion": "", "module_advice": {WRITE: advice}}
    if "then" not in seen.fields:
        return plausible(seen)
    system, *turns, _ = seen.body["messages"]
    demos = " ".join(str(turn["content"]) for turn in turns)
    is_taught = advice in str(system["content"]) or any(row["requirement"] in demos for row in CRITERIA)
    is_lucky = seen.body.get("temperature") == 1 and next(_LUCK)
    return right_criterion(seen) if is_taught or is_lucky or seen.body["model"] == "teacher" else POOR


def compile_criteria(server, optimizer="fewshot", settings=(), **arguments):
    given = {"stage": "criteria", "data": CRITERIA, **server.model} | arguments
    return specbound.compile(
        optimizer=optimizer, settings={"profile": "small", "trace": False, **dict(settings)}, **given
    )


def exported(compiled, folder):
    compiled.save(folder / "program.json")
    return json.loads((folder / "program.json").read_text(encoding="utf-8"))


def as_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


SECTIONS = ["What Happened", "Why", "Actions"]
POSTMORTEM = {
    "description": "A review of an incident that is over.",
    "required_sections": SECTIONS,
    "guidance": {"Why": "Causes, never people."},
    "gates": ["blameless"],
}


def blameless(text):
    return "Blame nobody." if "careless" in text else None
