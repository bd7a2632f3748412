"""Facts kept, filed and invented by Specbound and its peers, all on the embedded model's server.

python -m benchmarks.peers_facts [--split test] [--limit N] [--tools NAME ...]
"""

import argparse
import json
import time
from collections import Counter
from importlib.resources import files
from pathlib import Path
from types import SimpleNamespace
from typing import Literal

from pydantic import BaseModel, Field

import specbound
from benchmarks.facts import score_facts
from benchmarks.peers_tools import PEERS, Server
from specbound.metrics.text.sentences import sentence_spans
from specbound.models.embedded import server_for
from specbound.models.weights import gguf_file

SAMPLING = {"temperature": 0, "max_tokens": 1024}
KINDS = """Kinds of requirement:
- functional: what the system does
- non_functional: how well it does it, such as speed, scale or security
- constraint: a limit of technology, budget, date or law
- dependency: an outside system that it relies on
- non_goal: what is out of scope

"""
TASK = "Request:\n{}\n\nCopy each sentence of the request that states a requirement, and give its kind."
# The prompt that did best for each tool on dev requests.
PROMPTS = {"dspy.Refine": TASK, "Instructor": KINDS + TASK, "Guardrails AI": TASK}
NAMES = ["Specbound", *PEERS, "Copying"]


class Item(BaseModel):
    text: str
    kind: Literal["functional", "non_functional", "constraint", "dependency", "non_goal"]


# With a list for each kind, the model repeats items across the lists.
class Listed(BaseModel):
    requirements: list[Item] = Field(max_length=30)


def none_listed(listed):
    """A peer's check. It is given none of the gates here, as they are what is being compared."""
    return "" if dict(listed).get("requirements") else "List at least one requirement."


def as_requirements(listed):
    """The fields that the scorer reads."""

    def texts(kind):
        return [item.text for item in listed.requirements if item.kind == kind]

    return listed and SimpleNamespace(
        functional_requirements=[SimpleNamespace(description=text) for text in texts("functional")],
        non_functional_requirements=[SimpleNamespace(description=text) for text in texts("non_functional")],
        constraints=texts("constraint"),
        dependencies=texts("dependency"),
        non_goals=texts("non_goal"),
        title="",
        summary="",
        acceptance_criteria=[],
    )


def copied(text):
    """The floor, with no model: every sentence is a functional requirement."""
    sentences = [line[start:end] for line in text.splitlines() for start, end in sentence_spans(line)]
    return as_requirements(SimpleNamespace(requirements=[Item(text=each, kind="functional") for each in sentences]))


def extractor(name, reply_cache):
    """A function from a request to its requirements."""
    if name == "Copying":
        return copied
    if name == "Specbound":
        ours = specbound.Program(model="local", settings={"reply_cache": reply_cache})
        return lambda text: ours.finalize(text).requirements
    url, key = server_for(gguf_file("local").resolve()).address()
    ask = PEERS[name](Server("local", url, key, SAMPLING, constrained=True), Listed, none_listed)
    return lambda text: as_requirements(ask(PROMPTS[name].format(text)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tools", nargs="+", choices=NAMES, default=NAMES)
    parser.add_argument("--reply-cache", help="a folder for Specbound's replies")
    parser.add_argument("--split", default="test")
    parser.add_argument("--limit", type=int)
    parser.add_argument("--out", type=Path, default=Path("out/peers-facts"), help="for each tool's answers, to read")
    given = parser.parse_args()
    given.out.mkdir(parents=True, exist_ok=True)
    lines = files("specbound").joinpath("datasets/requests.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [row for row in map(json.loads, lines) if row["split"] == given.split][: given.limit]
    for name in given.tools:
        extract = extractor(name, given.reply_cache)
        total, answers, started = Counter(), [], time.perf_counter()
        for row in rows:
            try:
                found = answer = extract(row["text"])
            except Exception as error:  # Each tool has errors of its own. A failure keeps no fact.
                found, answer = None, error
                total[type(error).__name__] += 1
            score = score_facts(found, row["facts"], row["text"])
            total.update(facts=score.facts, kept=score.kept, filed=score.in_right_field, invented=len(score.invented))
            answers.append(f"{row['id']}: {score}\n{answer!r}\n\n")
            (given.out / f"{name}.txt").write_text("".join(answers), encoding="utf-8")
        print(f"{name}: {len(rows)} requests, {dict(total)}, {time.perf_counter() - started:.0f} s", flush=True)


if __name__ == "__main__":
    main()
