"""Measures `specbound batch` against a scripted server: faults and kills, throughput, memory.

python -m benchmarks.production_batch faults|throughput|memory [--rows N]
"""

import argparse
import json
import os
import random
import re
import subprocess
import sys
import time
from collections import Counter, deque
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.plausible import plausible
from tests.scripted import Reply, ScriptedServer

TIMEOUT_SECONDS = 3
DELAY_SECONDS = 0.5


def text(number):
    return f"Members of branch B{number} can borrow a tool. Keep logs {number + 365} days."


def answered(seen):
    """A title with no word of the request would be dropped, and the encoder would be run to find another."""
    return plausible(seen) | {"title": "Tool loans at a branch"}


class Batch:
    """The real command, in a process of its own."""

    def __init__(self, folder, rows, answer):
        self.server = ScriptedServer()
        self.server.answer = answer
        self.rows, self.out = folder / "in.jsonl", folder / "out.jsonl"
        self.out.unlink(missing_ok=True)
        self.rows.write_text("".join(json.dumps({"id": n, "text": text(n)}) + "\n" for n in range(rows)))

    def start(self, *more):
        model = ["--model", "openai/scripted", "--base-url", self.server.url, "--no-trace", "--json"]
        command = [sys.executable, "-m", "specbound", "batch", self.rows, "--out", self.out, *model, *map(str, more)]
        return subprocess.Popen(command, stdout=subprocess.PIPE)

    def finish(self, *more):
        """The command's summary, and what its process used."""
        with self.start(*more) as process:
            summary = json.load(process.stdout)
            return summary, os.wait4(process.pid, 0)[2]

    def results(self):
        lines = self.out.read_bytes().split(b"\n")[:-1] if self.out.exists() else []
        return [json.loads(line) for line in lines]


def faulty(given):
    chance = random.Random(0)

    def answer(seen):
        good = json.dumps(answered(seen))
        faults = {
            "429": Reply("busy", status=429, headers={"Retry-After": 1}),
            "500": Reply("oops", status=500),
            "stall": Reply(drop=True, delay=TIMEOUT_SECONDS + 1),
            "dropped": Reply(drop=True),
            "cut off": Reply(good[: good.rfind(" days") - 1], finish="length"),
            "broken": Reply(good.replace("}", "", 1)),
        }
        kind = chance.choice(list(faults)) if chance.random() < 0.2 else "none"
        given[kind] += 1
        return faults.get(kind, good)

    return answer


def judged(rows, wanted):
    def is_whole(row):
        found = row["result"]["requirements"]
        items = json.dumps([found[name] for name in ("functional_requirements", "non_functional_requirements")])
        return f"B{row['id']} " in items and f"{row['id'] + 365} days" in items

    ids = Counter(row["id"] for row in rows)
    return {
        "lost": len(set(range(wanted)) - ids.keys()),
        "doubled": ids.total() - len(ids),
        "falsely done": sum(row["done"] and not is_whole(row) for row in rows),
        "outcomes": dict(Counter(row["outcome"] for row in rows)),
    }


def faults(folder, rows=1000):
    flags, given = ("--timeout", TIMEOUT_SECONDS), Counter()
    batch = Batch(folder, rows, faulty(given))
    usage = batch.finish(*flags)[0]["usage"]
    counted = {"calls": len(batch.server.requests), **batch.server.tokens}
    print("not killed:", judged(batch.results(), rows), "faults:", dict(given))
    print("  usage:", {name: usage[name] for name in counted}, "server:", counted)

    batch, kills = Batch(folder, rows, faulty(Counter())), []
    for share in (0.3, 0.6):
        with batch.start(*flags) as process:
            while process.poll() is None and len(batch.server.requests) < rows * share:
                time.sleep(0.01)
            process.kill()
        kills.append(({row["id"] for row in batch.results()}, len(batch.server.requests)))
    batch.finish(*flags)
    again = sum(
        int(found[1]) in finished
        for finished, since in kills
        for seen in batch.server.requests[since:]
        if (found := re.search(r"branch B(\d+) ", seen.question))
    )
    print(f"killed after {[len(finished) for finished, _ in kills]} rows:", judged(batch.results(), rows))
    print("  calls for rows that were finished before a kill:", again)
    batch.finish(*flags, "--retry-failed")
    print("after --retry-failed:", judged(batch.results(), rows))


def throughput(folder, rows=12):
    """`rows` is for each worker. The clock runs from the first request to the last row written, so without start-up."""
    for concurrency in (8, 32):
        arrivals = []

        def slow(seen, arrivals=arrivals):
            arrivals.append(time.time())
            return Reply(answered(seen), delay=DELAY_SECONDS)

        batch = Batch(folder, rows * concurrency, slow)
        summary, _ = batch.finish("--concurrency", concurrency)
        seconds, ideal = batch.out.stat().st_mtime - arrivals[0], len(arrivals) * DELAY_SECONDS / concurrency
        print(f"{concurrency} at once: {summary['outcomes']}, {summary['rows'] / seconds:.1f} rows/s,", end=" ")
        print(f"{ideal / seconds:.0%} of the ideal; load average {os.getloadavg()[0]:.1f}")


def memory(folder, rows=10_000):
    used = []
    for count in (rows // 10, rows):
        batch = Batch(folder, count, answered)
        batch.server.requests = deque(maxlen=0)
        summary, process = batch.finish()
        used.append((process.ru_maxrss, process.ru_utime + process.ru_stime))
        print(f"{summary['outcomes']}: peak {process.ru_maxrss / 1024:.1f} MiB, {used[-1][1]:.1f} s of CPU", flush=True)
    (small, short), (large, long) = used
    print(f"{large / small - 1:+.1%} memory; {(long - short) / (rows - rows // 10) * 1000:.1f} ms of CPU for each row")


def main():
    measures = {measure.__name__: measure for measure in (faults, throughput, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--rows", type=int)
    given = parser.parse_args()
    with TemporaryDirectory() as folder:
        measures[given.measure](Path(folder), *filter(None, [given.rows]))


if __name__ == "__main__":
    main()
