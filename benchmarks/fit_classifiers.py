"""Refit the classifiers' linear layers on the train split of `datasets/`: python -m benchmarks.fit_classifiers"""

import hashlib
import json
from pathlib import Path

from sklearn.linear_model import LogisticRegression

from benchmarks import fit_filer
from benchmarks.fit_filer import rows
from specbound.metrics.meaning.encoder import REPOSITORY, encode

ROOT = Path(__file__).resolve().parents[1]
LAYERS = ("filing", "routing")
# The dataset of single texts for each, with the keys of the text and its label.
EXAMPLES = {"filing": ("statements", "text", "kind"), "routing": ("routing", "request", "request_type")}
INVERSE_PENALTY = 20


def examples(name, split):
    dataset, text, label = EXAMPLES[name]
    return [(row[text], row[label]) for row in rows(dataset, split)]


def fingerprint(name):
    """Changes with anything that the weights were fitted from."""
    if name == "filing":
        fitted_on = [rows(dataset, "train") for dataset in fit_filer.DATASETS]
        return hashlib.sha256(json.dumps([REPOSITORY, fitted_on]).encode()).hexdigest()
    return hashlib.sha256(json.dumps([REPOSITORY, INVERSE_PENALTY, examples(name, "train")]).encode()).hexdigest()


def layer_path(name):
    return ROOT / "program" / "data" / f"{name}.json"


def fit(name):
    if name == "filing":
        return {"format_version": 2, "fitted_on": fingerprint(name), **fit_filer.fit_filer()}
    texts, labels = zip(*examples(name, "train"), strict=True)
    fitted = LogisticRegression(C=INVERSE_PENALTY, class_weight="balanced", max_iter=1000)
    fitted.fit(encode(list(texts)).astype(float), labels)
    return {
        "format_version": 1,
        "fitted_on": fingerprint(name),
        "bias": dict(zip(fitted.classes_, fitted.intercept_.round(3).tolist(), strict=True)),
        "weights": dict(zip(fitted.classes_, fitted.coef_.round(3).tolist(), strict=True)),
    }


if __name__ == "__main__":
    for name in LAYERS:
        layer_path(name).write_text(
            json.dumps(fit(name), separators=(",", ":") if name == "filing" else None) + "\n", encoding="utf-8"
        )
