"""Finalizes every file in a folder with the model "none", and measures how time and memory grow with the text.

python benchmarks/requirements_documents.py FOLDER [--scale FILE]
"""

import argparse
import re
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from specbound.files.sources import source_text
from specbound.models import open_job
from specbound.program.requirements.finalizer import Finalizer


def measure(text):
    with open_job(model="none"):
        Finalizer()(text="Users can add a note.")  # Loads the encoder and the rules.
        wall, processor = time.perf_counter(), time.process_time()
        result = Finalizer()(text=text).finalized
    found = result.requirements
    lists = (found.functional_requirements, found.non_functional_requirements, found.constraints, found.dependencies)
    return [
        len(text.split()),
        len(result.statements),
        *map(len, (*lists, found.non_goals)),
        len(found.contradiction.issues) if found.contradiction else 0,
        f"{time.perf_counter() - wall:.1f}",
        f"{time.process_time() - processor:.1f}",
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
    ]


def repeated(text, times):
    """Copies that differ in every sentence, so that nothing is saved by recognising a repeat."""
    return "\n\n".join(re.sub(r"(?<=[a-z]{3})\.(?=\s)", f" in part P{number}.", text) for number in range(times))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--scale", metavar="FILE", help="measure only this file, once and ten times over")
    given = parser.parse_args()
    if given.scale:
        text = source_text(given.folder / given.scale)
        texts = {f"{given.scale} x {times}": repeated(text, times) for times in (1, 10)}
    else:
        texts = {path.name: source_text(path) for path in sorted(given.folder.iterdir())}
    print("file | words | statements | FR | NFR | constraints | dependencies | non-goals | conflicts | s | CPU s | MB")
    # A process for each text, since peak memory only ever rises.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for name, row in zip(texts, pool.map(measure, texts.values()), strict=True):
            print(name, *row, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
