"""Refit the classifiers' linear layers on the train split of `datasets/`: python -m benchmarks.fit_classifiers"""

import hashlib
import json
from pathlib import Path

from sklearn.linear_model import LogisticRegression

from specbound.metrics.meaning.encoder import REPOSITORY, encode

ROOT = Path(__file__).resolve().parents[1]
# A layer's dataset, with the keys of its text and its label.
LAYERS = {"filing": ("statements", "text", "kind"), "routing": ("routing", "request", "request_type")}
INVERSE_PENALTY = 20


def rows(dataset, split):
    lines = (ROOT / "datasets" / f"{dataset}.jsonl").read_text(encoding="utf-8").splitlines()
    return [row for row in map(json.loads, lines) if row["split"] == split]


def examples(name, split):
    dataset, text, label = LAYERS[name]
    return [(row[text], row[label]) for row in rows(dataset, split)]


def fingerprint(name):
    """Changes with anything that the weights were fitted from."""
    return hashlib.sha256(json.dumps([REPOSITORY, INVERSE_PENALTY, examples(name, "train")]).encode()).hexdigest()


def layer_path(name):
    return ROOT / "program" / "data" / f"{name}.json"


def fit(name):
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
        layer_path(name).write_text(json.dumps(fit(name)) + "\n", encoding="utf-8")
