"""Times the demo's command on an idle machine, and beside one busy process: python -m benchmarks.demo_speed [CHECKOUT]

With the path of another checkout, installed in its own `.venv`, that one's demo is timed in the same run. The models
must be downloaded already. It empties the cache of prompt prefixes, so that the first run is as a newcomer's.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from specbound.disk import private_folder

ROOT = Path(__file__).resolve().parents[1]


def timed(label, checkout=ROOT, python=sys.executable):
    with tempfile.TemporaryDirectory() as folder:
        command = [python, "-m", "specbound", "run", "examples/tool-library.md", "--assume", "--out", folder]
        started = time.monotonic()
        demo = subprocess.Popen(command, cwd=checkout)
        _, status, used = os.wait4(demo.pid, 0)
    seconds, processor = time.monotonic() - started, used.ru_utime + used.ru_stime
    outcome = f"exit {os.waitstatus_to_exitcode(status)} in {seconds:.0f} s"
    print(f"{label}: {outcome}, {processor:.0f} s of processor, {used.ru_maxrss / 1e6:.1f} GB", flush=True)


if __name__ == "__main__":
    for other in sys.argv[1:]:
        checkout = Path(other).resolve()
        timed(other, checkout, checkout / ".venv/bin/python")
    shutil.rmtree(private_folder("cache", "openings"))
    timed("first run")
    timed("idle")
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
        try:
            timed("beside one busy process")
        finally:
            busy.kill()
