"""Facts kept, filed and invented by Specbound and its peers, on one model behind an OpenAI-compatible server.

python -m benchmarks.peers_facts --base-url http://127.0.0.1:8080/v1 [--split test] [--limit N]
"""

import argparse
import json
import time
from collections import Counter
from importlib.resources import files
from types import SimpleNamespace

from pydantic import BaseModel, Field

import specbound
from benchmarks.peers_tools import PEERS
from specbound.metrics.labels import score_facts

PROMPT = "List every requirement in this request, one to an item, with its figures as written. Add nothing.\n\n"


class Lists(BaseModel):
    functional: list[str] = Field(description="What the system does.", max_length=30)
    non_functional: list[str] = Field(description="How well it does it: speed, scale, security.", max_length=30)
    constraints: list[str] = Field(description="Limits on how it is built: technology, budget, law.", max_length=30)
    dependencies: list[str] = Field(description="Outside systems that it relies on.", max_length=30)
    non_goals: list[str] = Field(description="What is out of scope.", max_length=30)


def none_listed(lists):
    """A peer's check. It is given none of the gates here, as they are what is being compared."""
    return "" if any(dict(lists).values()) else "List at least one requirement."


def as_requirements(lists):
    """The fields that the scorer reads."""
    return lists and SimpleNamespace(
        functional_requirements=[SimpleNamespace(description=text) for text in lists.functional],
        non_functional_requirements=[SimpleNamespace(description=text) for text in lists.non_functional],
        constraints=lists.constraints,
        dependencies=lists.dependencies,
        non_goals=lists.non_goals,
        title="",
        summary="",
        acceptance_criteria=[],
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--base-url", required=True)
    parser.add_argument("--model", default="local", help="the server's name for its model")
    parser.add_argument("--profile", choices=["small", "strong"], default="small")
    parser.add_argument("--split", default="test")
    parser.add_argument("--limit", type=int)
    given = parser.parse_args()
    lines = files("specbound").joinpath("datasets/requests.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [row for row in map(json.loads, lines) if row["split"] == given.split][: given.limit]
    ours = specbound.Program(
        model=f"openai/{given.model}", base_url=given.base_url, settings={"profile": given.profile}
    )
    tools = {"Specbound": lambda text: ours.finalize(text).requirements}
    for name, make in PEERS.items():
        ask = make(given.model, given.base_url, Lists, none_listed)
        tools[name] = lambda text, ask=ask: as_requirements(ask(PROMPT + text))
    for name, extract in tools.items():
        total, started = Counter(), time.perf_counter()
        for row in rows:
            try:
                found = extract(row["text"])
            except Exception as error:  # Each tool has errors of its own. A failure keeps no fact.
                found = None
                total[type(error).__name__] += 1
            score = score_facts(found, row["facts"], row["text"])
            total.update(facts=score.facts, kept=score.kept, filed=score.in_right_field, invented=len(score.invented))
        print(f"{name}: {len(rows)} requests, {dict(total)}, {time.perf_counter() - started:.0f} s", flush=True)


if __name__ == "__main__":
    main()
