"""How many exchanges a clean `run --model agent` takes, and the processor time of each command.

python -m benchmarks.agent_exchanges [BRIEF...]. A script writes the replies, so this shows mechanics, not quality.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.agent import answer

MOST_EXCHANGES = 20


def measure(brief: Path, out: str) -> str:
    command = [sys.executable, "-m", "specbound", "run", brief, "--out", out, "--model", "agent", "--assume", "--json"]
    stages, seconds = [], []
    while len(stages) < MOST_EXCHANGES:
        before = os.times()
        done = subprocess.run([*command, "--no-trace"], capture_output=True)
        after = os.times()
        seconds.append(after.children_user + after.children_system - before.children_user - before.children_system)
        if done.returncode != 3:
            break
        waiting = json.loads(done.stdout)["waiting"]
        stages.append("+".join(Path(one["request"]).stem.rpartition("-")[0] for one in waiting))
        for one in waiting:
            answer(**one)
    times = " ".join(f"{one:.1f}" for one in seconds)
    return f"{brief.stem}: exit {done.returncode}, {len(stages)} exchanges ({', '.join(stages)}); CPU seconds {times}"


if __name__ == "__main__":
    for path in [*map(Path, sys.argv[1:])] or sorted(Path(__file__).with_name("briefs").glob("*.md")):
        with TemporaryDirectory() as folder:
            print(measure(path, folder), flush=True)
