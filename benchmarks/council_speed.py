"""Times the specialists' stage against a server that takes a fixed time to answer.

python -m benchmarks.council_speed
"""

import statistics
import time

import specbound
from tests.plausible import plausible
from tests.scripted import Reply, ScriptedServer

DELAY_SECONDS = 0.5
RUNS = 7


def specialists_seconds(server, count):
    started = {}
    settings = {
        "specialists": {f"specialist {letter}": "the plan" for letter in "abcd"[:count]},
        "on_stage": lambda name: started.setdefault(name.partition(":")[0], time.perf_counter()),
    }
    specbound.write("How do I order a laptop?", council=True, settings=settings, **server.model)
    return started["critic"] - started["specialist"]


def main():
    server = ScriptedServer()
    server.answer = lambda seen: Reply(plausible(seen), delay=DELAY_SECONDS if "proposals" in seen.fields else 0)
    one, four = (statistics.median(specialists_seconds(server, count) for _ in range(RUNS)) for count in (1, 4))
    print(f"one specialist {one:.3f} s, four {four:.3f} s, ratio {four / one:.2f} (medians of {RUNS})")


if __name__ == "__main__":
    main()
