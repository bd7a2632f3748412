"""Finalizes every file in a folder with the model "none", and measures how time and memory grow with the text.

python -m benchmarks.requirements_documents [FOLDER]. With no folder, the texts are made from the project's own rows.
"""

import argparse
import random
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks.fit_statements import rows
from specbound.models import open_job
from specbound.program.requirements.finalizer import Finalizer
from specbound.spec_tools.reading import load_source


def measure(text):
    with open_job(model="none"):
        Finalizer()(text="Users can add a note.")  # Loads the encoder and the rules.
        wall, processor = time.perf_counter(), time.process_time()
        result = Finalizer()(text=text).finalized
    found = result.requirements
    lists = (found.functional_requirements, found.non_functional_requirements, found.constraints, found.dependencies)
    return [
        len(result.source.split()),
        len(result.statements),
        *map(len, (*lists, found.non_goals)),
        len(found.contradiction.issues) if found.contradiction else 0,
        f"{time.perf_counter() - wall:.1f}",
        f"{time.process_time() - processor:.1f}",
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
    ]


def made_up(count):
    """A list of distinct statements that share their words, which is the hard case for the search for conflicts."""
    chance, texts = random.Random(0), [row["text"].rstrip(".") for row in rows("statements", "train")]
    words = sorted({word for text in texts for word in text.split() if word.isalpha() and len(word) > 5})
    return "\n".join(f"- {chance.choice(texts)} for {chance.choice(words)}." for _ in range(count))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, nargs="?")
    if folder := parser.parse_args().folder:
        texts = {path.name: load_source(path) for path in sorted(folder.iterdir())}
    else:
        texts = {f"{count} statements": made_up(count) for count in (5_000, 20_000)}
    print("file | words | statements | FR | NFR | constraints | dependencies | non-goals | conflicts | s | CPU s | MB")
    # A process for each text, since peak memory only ever rises.
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for name, row in zip(texts, pool.map(measure, texts.values()), strict=True):
            print(name, *row, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
