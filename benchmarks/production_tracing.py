"""What tracing costs, in CPU time: loading MLflow, making the store, and each trace.

python -m benchmarks.production_tracing
"""

import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import specbound
from tests.plausible import plausible
from tests.scripted import ScriptedServer

BRIEF = Path(__file__).parents[1] / "examples" / "tool-library.md"
JOBS = 20


def command_seconds(server, *flags):
    model = ["--model", "openai/scripted", "--base-url", server.url]
    before = os.times()
    command = [sys.executable, "-m", "specbound", "finalize", BRIEF, "--json", "--quiet", *model, *flags]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def job_milliseconds(program, settings):
    started = time.process_time()
    program.finalize(BRIEF, settings=settings)
    return (time.process_time() - started) * 1000


def main():
    server = ScriptedServer()
    server.answer = plausible
    with TemporaryDirectory() as folder:
        store = Path(folder, "mlflow.db")
        os.environ["MLFLOW_TRACKING_URI"] = f"sqlite:///{store}"
        for name, flags in [("untraced", ["--no-trace"]), ("new store", []), ("existing store", [])]:
            print(f"specbound finalize, {name}: {command_seconds(server, *flags):.1f} s", flush=True)
        program = specbound.Program(**server.model)
        for settings in ({"trace": False}, {"trace": True}, {"trace": True, "store_text": True}):
            size = store.stat().st_size
            taken = median(job_milliseconds(program, settings) for _ in range(JOBS))
            print(f"{settings}: {taken:.0f} ms and {(store.stat().st_size - size) / JOBS / 1000:.0f} kB a job")


if __name__ == "__main__":
    main()
