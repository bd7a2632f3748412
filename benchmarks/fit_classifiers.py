"""Refits the classifiers on the train split of `datasets/`: python -m benchmarks.fit_classifiers [NAME...]"""

import hashlib
import json
import sys
from pathlib import Path

from benchmarks import fit_router, fit_statements
from benchmarks.fit_statements import rows
from specbound.metrics.meaning.encoder import REPOSITORY

# How each is fitted, and on which datasets.
CLASSIFIERS = {
    "statements": (fit_statements.fit, fit_statements.DATASETS),
    "routing": (fit_router.fit, fit_router.DATASETS),
}


def fingerprint(name):
    """Changes with anything that the weights were fitted from."""
    fitted_on = [rows(dataset, "train") for dataset in CLASSIFIERS[name][1]]
    for row in (row for dataset in fitted_on for row in dataset):
        for label in ("requirements", "criteria", "questions", "document"):  # Only a compile reads these.
            row.pop(label, None)
    return hashlib.sha256(json.dumps([REPOSITORY, fitted_on]).encode()).hexdigest()


def weights_path(name):
    return Path(__file__).resolve().parents[1] / "program" / "data" / f"{name}.json"


if __name__ == "__main__":
    for name in sys.argv[1:] or CLASSIFIERS:
        fitted = {"format_version": 2, "fitted_on": fingerprint(name), **CLASSIFIERS[name][0]()}
        weights_path(name).write_text(json.dumps(fitted, separators=(",", ":")) + "\n", encoding="utf-8")
