"""Fits the filer's layers on the train split of `datasets/`. `benchmarks.fit_classifiers` writes them out.

Each document is scored by layers that were fitted without it. The second layer and the thresholds rest on those scores.
"""

import json
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold
from sklearn.preprocessing import normalize

from specbound.metrics.labels import holds
from specbound.metrics.meaning.encoder import DIMENSIONS
from specbound.program.reading.segmenting import segment
from specbound.program.requirements.features import FORM, is_plain_request, marks, neighbourhood, vectors
from specbound.program.requirements.filing import KINDS, alone, fileable

DATASETS = ("briefs", "statements", "requests", "criteria", "pairs", "revisions")
# How much the sentence, its two headings and its marks count against the penalty.
SCALES = (1, 0.4, 0.2, 2)
MISS_WEIGHT = 1.25
INVERSE_PENALTIES = {"kind": 3, "asks": 3, "takes_back": 1}
# Shares of the held-out statements: of a brief's asks that are kept or doubted, of a plain request's that are kept, and
# of other statements that seem to take one back.
KEPT_OR_DOUBTED, KEPT_OF_PLAIN, FALSELY_TAKING_BACK = 0.98, 0.99, 0.002


def rows(dataset, split):
    path = Path(__file__).resolve().parents[1] / "datasets" / f"{dataset}.jsonl"
    return [row for row in map(json.loads, path.read_text(encoding="utf-8").splitlines()) if row["split"] == split]


def label_at(statement, asks):
    touching = (ask["kind"] for ask in asks if ask["start"] < statement.end and statement.start < ask["end"])
    return next(touching, "background")


def unlisted(text, request):
    """The label of a sentence that holds no whole fact of its request."""
    is_near = any(
        2 * sum(word in text.lower() for word in one["words"]) >= len(one["words"]) for one in request["facts"]
    )
    return "either" if is_near or "ok" not in request["status"] else "background"


def documents(split):
    """The dataset, passages and labels of each. "ask" is a request of any kind, and "either" may be one or not."""
    for row in rows("briefs", split):
        said = fileable(segment(row["text"]))
        yield "briefs", said, [label_at(one.statement, row["asks"]) for one in said]
    for row in rows("requests", split):
        said = fileable(segment(row["text"]))
        fields = ([fact["field"] for fact in row["facts"] if holds(one.text, fact["words"])] for one in said)
        yield (
            "requests",
            said,
            [found[0] if found else unlisted(one.text, row) for one, found in zip(said, fields, strict=True)],
        )
    for row in rows("statements", split):
        yield "statements", [alone(row["text"])], [row["kind"]]
    for row in rows("criteria", split):
        yield "criteria", [alone(row["requirement"])], ["ask"]
    for row in rows("pairs", split):
        yield "pairs", [alone(row["first"]), alone(row["second"])], ["ask", "ask"]
    for row in rows("revisions", split):
        yield "revisions", [alone(row["text"])], ["takes_back" if row["takes_back"] else "either"]


def layer(name):
    weights = None if name == "asks" else "balanced"
    return LogisticRegression(C=INVERSE_PENALTIES[name], class_weight=weights, max_iter=1000)


def held_out(name, features, wanted, known, groups):
    scores = np.zeros(len(groups))
    for fitted, scored in GroupKFold(5).split(features, groups=groups):
        fitted = fitted[known[fitted]]
        scores[scored] = layer(name).fit(features[fitted], wanted[fitted]).decision_function(features[scored])
    return scores


def harm(kept, wanted):
    """The share of items that are wrong and the share of asks that are missed. An ask counts for a little more."""
    return (kept & ~wanted).sum() / max(kept.sum(), 1) + MISS_WEIGHT * (wanted & ~kept).sum() / wanted.sum()


def fit_filer():
    found = [document for document in documents("train") if document[1]]
    labels = np.array([label for _, _, own in found for label in own])
    groups = np.array([at for at, (_, said, _) in enumerate(found) for _ in said])
    counter = CountVectorizer(analyzer=list, min_df=3, binary=True)
    marked = normalize(counter.fit_transform([names for _, said, _ in found for names in marks(said)]).astype(float))
    scales = np.repeat(SCALES, [DIMENSIONS] * 3 + [marked.shape[1]])
    encoded = sparse.csr_matrix(np.vstack([vectors(said) for _, said, _ in found]))
    features = (sparse.hstack([encoded, marked]) @ sparse.diags(scales.astype(float))).tocsr()

    # Every example of a change of mind stands alone, so that layer must not see a statement's place.
    is_word = [not name.startswith(FORM) for name in counter.get_feature_names_out()]
    words = features @ sparse.diags(np.concatenate([np.ones(DIMENSIONS), np.zeros(2 * DIMENSIONS), is_word]))

    has_kind, is_known = np.isin(labels, KINDS[:-1]), ~np.isin(labels, ["either", "takes_back"])
    asks, takes_back = labels != "background", labels == "takes_back"
    # Where a heading or a tag settles the kind, the words say nothing of it.
    has_kind &= [not one.kind for _, said, _ in found for one in said]
    kinds = [KINDS.index(label) for label in labels[has_kind]]
    layers = [
        layer("kind").fit(features[has_kind], kinds),
        layer("asks").fit(features[is_known], asks[is_known]),
        layer("takes_back").fit(words, takes_back),
    ]

    odds = held_out("asks", features, asks, is_known, groups)
    around = np.vstack([neighbourhood(said, odds[groups == at]) for at, (_, said, _) in enumerate(found)])
    is_plain = np.array([is_plain_request(said) for _, said, _ in found])[groups]
    in_briefs, plain_odds = is_known & ~is_plain, odds[is_known & is_plain & asks]
    second = LogisticRegression().fit(around[in_briefs], asks[in_briefs])
    odds, wanted = second.decision_function(around[in_briefs]), asks[in_briefs]
    of_others = held_out("takes_back", words, takes_back, np.ones_like(asks), groups)[~takes_back]
    thresholds = [
        min(np.linspace(-3, 3, 61), key=lambda least: harm(odds > least, wanted)),
        np.quantile(odds[wanted], 1 - KEPT_OR_DOUBTED),
        np.quantile(plain_odds, 1 - KEPT_OF_PLAIN),
        np.quantile(of_others, 1 - FALSELY_TAKING_BACK),
    ]
    return {
        "thresholds": np.round(thresholds, 3).tolist(),
        "neighbourhood": np.append(second.coef_, second.intercept_).round(3).tolist(),
        "bias": np.concatenate([one.intercept_ for one in layers]).round(3).tolist(),
        "marks": counter.get_feature_names_out().tolist(),
        "weights": (np.vstack([one.coef_ for one in layers]) * scales).round(2).tolist(),
    }
