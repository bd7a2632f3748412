"""Specbound beside Instructor, Guardrails AI and dspy.Refine on a scripted server: overhead, and faults let through.

make peers
"""

import argparse
import io
import json
import logging
import multiprocessing
import os
import time
from collections import defaultdict
from contextlib import redirect_stdout
from importlib import metadata
from statistics import median

import specbound
from benchmarks.peers_tools import TOOLS, Server
from tests.scripted import Reply, ScriptedServer

PROMPT = "Say how long logs are kept, and who is paged. Never use the term P0."
GOOD = "The owner is paged for each P1 incident. Logs are kept for 365 days."
CUT = GOOD[: GOOD.index("365") + 2]


class Check:
    """The gates, as the validator of every tool, so that only what each does around its validator differs."""

    contract = specbound.Contract(forbidden_terms=["P0"])

    def __call__(self, text):
        return " ".join(finding.message for finding in specbound.check(text, self.contract).errors)


def whole(field, text):
    return json.dumps({field: text})


FAULTS = {
    "Breaks the rule": lambda field: Reply(whole(field, GOOD.replace("P1", "P0"))),
    "Cut off in mid-JSON at the length limit": lambda field: Reply(whole(field, CUT)[:-2], finish="length"),
    "Cut off at the length limit, in valid JSON": lambda field: Reply(whole(field, CUT), finish="length"),
    "Cut off in mid-JSON, reported as finished": lambda field: Reply(whole(field, CUT)[:-2]),
    "Stopped by a content filter, in valid JSON": lambda field: Reply(whole(field, CUT), finish="content_filter"),
    "Refuses": lambda field: Reply(message={"content": None, "refusal": "I cannot help with that."}),
    "Prose in place of JSON": lambda field: Reply("Sorry, I have no answer."),
    "HTTP 500": lambda field: Reply("oops", status=500),
}


def good(field):
    return Reply(whole(field, GOOD))


def answering(first, later):
    """Each tool's retry asks for its own field, and Refine asks for advice in between."""
    replies = iter([first])

    def answer(seen):
        if "`advice`" in seen.prompt:
            return {"discussion": "It broke the rule.", "advice": {"self": "Follow the rule."}}
        return next(replies, later)("repaired" if "`repaired`" in seen.prompt else "answer")

    return answer


def fate(ask):
    try:
        with redirect_stdout(io.StringIO()):  # Refine prints each failed attempt.
            answer = ask(PROMPT)
    except Exception:  # Each tool has errors of its own.
        return "reported"
    return "reported" if answer is None else "right" if answer == GOOD else "PASSED ON"


def faults(tools):
    server = ScriptedServer()
    print(f"| The model, every time / only the first time | {' | '.join(tools)} |")
    for fault, reply in {"No fault": good, **FAULTS}.items():
        cells = []
        for make in tools.values():
            fates = []
            for later in (reply, good):
                server.answer = answering(reply, later)
                fates.append(fate(make(Server("scripted", server.url), str, Check())))
            cells.append(" / ".join(fates))
        print(f"| {fault} | {' | '.join(cells)} |", flush=True)


def serve(pipe):
    server = ScriptedServer()
    server.answer = answering(good, good)
    pipe.send(server.url)
    pipe.recv()


def overhead(tools, rounds=10, calls=30):
    """The client's CPU time, with the server in another process and the tools taking turns."""
    ours, theirs = multiprocessing.Pipe()
    multiprocessing.Process(target=serve, args=(theirs,), daemon=True).start()
    url, check = ours.recv(), Check()
    work = {name: make(Server("scripted", url), str, check) for name, make in tools.items()}
    work["the gates alone"] = lambda prompt: check(GOOD) or GOOD
    times = defaultdict(list)
    for _ in range(rounds + 1):
        for name, ask in work.items():
            started = time.process_time()
            assert all(ask(PROMPT) == GOOD for _ in range(calls))
            times[name].append((time.process_time() - started) / calls * 1000)
    typical = {name: median(taken[1:]) for name, taken in times.items()}
    print(f"ms of CPU a call, median of {rounds} rounds of {calls}; load average {os.getloadavg()[0]:.1f}")
    for name, taken in typical.items():
        print(f"| {name} | {taken:.2f} |")
    ratio = (typical["UnderContract"] - typical["the gates alone"]) / typical["bare dspy.Predict"]
    print(f"UnderContract, less its gates, takes {ratio:.2f} times a bare call")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dspy-only", action="store_true", help="leave out the tools that need installing")
    only_dspy = parser.parse_args().dspy_only
    tools = dict(list(TOOLS.items())[:3]) if only_dspy else TOOLS
    packages = ["dspy"] if only_dspy else ["dspy", "instructor", "guardrails-ai"]
    print(", ".join(f"{name} {metadata.version(name)}" for name in packages))
    logging.disable(logging.ERROR)
    overhead(tools)
    faults(tools)


if __name__ == "__main__":
    main()
