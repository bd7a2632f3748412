"""Fits the classifier of statements on the train split of `datasets/`. `benchmarks.fit_classifiers` writes it out.

Each document is scored by layers that were fitted without it. The last layer and the thresholds rest on those scores.
"""

import json
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from specbound.metrics.labels import holds
from specbound.metrics.meaning import encoder
from specbound.program.reading.passages import lone_passage
from specbound.program.reading.segmenting import segment
from specbound.program.requirements.classifier import KINDS, read_again
from specbound.program.requirements.classifying import classifiable
from specbound.program.requirements.features import (
    FORM,
    entailment_vectors,
    is_plain_request,
    marks,
    neighbourhood,
    vectors,
)

DATASETS = ("briefs", "statements", "requests", "criteria", "pairs", "revisions")
# How much each counts against the penalty: the sentence's last and inner vectors, its two headings, and its marks.
SCALES = (0.7, 1, 0.4, 0.2, 2)
# Shares of the held-out asks that are kept, and that are kept or doubted. The aim is to keep 93% of a
# document's, and in the least familiar styles that takes 96% overall.
KEPT = {"document": (0.96, 0.99), "request": (0.99, 0.998)}
FALSELY_TAKING_BACK = 0.002
FOLDS = 5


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
        said = classifiable(segment(row["text"]))
        yield "briefs", said, [label_at(one.statement, row["asks"]) for one in said]
    for row in rows("requests", split):
        said = classifiable(segment(row["text"]))
        fields = ([fact["field"] for fact in row["facts"] if holds(one.text, fact["words"])] for one in said)
        yield (
            "requests",
            said,
            [found[0] if found else unlisted(one.text, row) for one, found in zip(said, fields, strict=True)],
        )
    for row in rows("statements", split):
        yield "statements", [lone_passage(row["text"])], [row["kind"]]
    for row in rows("criteria", split):
        yield "criteria", [lone_passage(row["requirement"])], ["ask"]
    for row in rows("pairs", split):
        yield "pairs", [lone_passage(row["first"]), lone_passage(row["second"])], ["ask", "ask"]
    for row in rows("revisions", split):
        yield "revisions", [lone_passage(row["text"])], ["takes_back" if row["takes_back"] else "either"]


def fit_layer(features, wanted, known, inverse_penalty=3, class_weight=None):
    layer = LogisticRegression(C=inverse_penalty, class_weight=class_weight, max_iter=1000)
    return layer.fit(features[known], wanted[known])


def folds_of(are_plain):
    """A fold for each text. Long briefs that follow each other are alike in style, so they are held out together."""
    folds, count = np.arange(len(are_plain)) % FOLDS, (~are_plain).sum()
    folds[~are_plain] = np.arange(count) * FOLDS // count
    return folds


def held_out(folds, features, wanted, known, **options):
    scores = np.zeros(len(folds))
    for fold in range(FOLDS):
        layer = fit_layer(features, wanted, known & (folds != fold), **options)
        scores[folds == fold] = layer.decision_function(features[folds == fold])
    return scores


def standardising(rows):
    """The centre and the scale that give the rows a mean of 0 and a length of about 1."""
    return rows.mean(axis=0), 1 / (rows.std(axis=0) + 1e-3) / np.sqrt(rows.shape[1])


def fit_in_context(found, groups, folds, odds, asks, known):
    """The two layers that only a document goes through, and its held-out scores. The arguments are of documents."""
    states = np.vstack([entailment_vectors(said) for said in found])
    centre, scale = standardising(states)
    states = (states - centre) * scale
    second = held_out(folds, states, asks, known, inverse_penalty=10)
    layer = fit_layer(states, asks, known, inverse_penalty=10)
    around = []
    for said, group in zip(found, np.unique(groups), strict=True):
        own, again = odds[groups == group], second[groups == group]
        unsure = read_again(said, own)
        own[unsure] = (own[unsure] + again[unsure]) / 2
        around.append(neighbourhood(said, own))
    last, weights = fit_layer(np.vstack(around), asks, known), layer.coef_[0] * scale
    layers = {
        "entailment": np.append(weights, layer.intercept_ - weights @ centre).round(5).tolist(),
        "neighbourhood": np.append(last.coef_, last.intercept_).round(3).tolist(),
    }
    return layers, last.decision_function(np.vstack(around))


def fit(labelled=None):
    labelled = labelled or list(documents("train"))
    found = [said for _, said, _ in labelled if said]
    labels = np.array([label for _, _, own in labelled for label in own])
    groups = np.array([at for at, said in enumerate(found) for _ in said])
    counter = CountVectorizer(analyzer=list, min_df=3, binary=True)
    marked = normalize(counter.fit_transform([names for said in found for names in marks(said)]).astype(float))
    encoded, width = np.vstack([vectors(said) for said in found]), encoder.DIMENSIONS
    scales, centre = np.repeat(SCALES, [width] * 4 + [marked.shape[1]]), np.zeros(4 * width)
    # The inner vectors of all sentences are much alike.
    inner = slice(width, 2 * width)
    centre[inner], scales[inner] = standardising(encoded[:, inner])
    features = (sparse.hstack([sparse.csr_matrix(encoded - centre), marked]) @ sparse.diags(scales)).tocsr()

    # Every example of a change of mind stands alone, so that layer must not see a statement's place.
    is_word = [not name.startswith(FORM) for name in counter.get_feature_names_out()]
    words = features @ sparse.diags(np.concatenate([np.repeat([1.0, 1, 0, 0], width), is_word]))

    is_known = ~np.isin(labels, ["either", "takes_back"])
    asks, takes_back = labels != "background", labels == "takes_back"
    are_plain = np.array([is_plain_request(said) for said in found])
    is_plain, folds = are_plain[groups], folds_of(are_plain)[groups]
    # Where a heading or a tag settles the kind, the words say nothing of it.
    has_kind = np.isin(labels, KINDS) & [not one.kind for said in found for one in said]
    kinds = np.array([KINDS.index(label) if label in KINDS else -1 for label in labels])
    of_changes = (words, takes_back, np.ones_like(asks))
    layers = [
        fit_layer(features, kinds, has_kind, class_weight="balanced"),
        fit_layer(features, asks, is_known),
        fit_layer(*of_changes, inverse_penalty=1, class_weight="balanced"),
    ]
    weights = np.vstack([one.coef_ for one in layers]) * scales
    bias = np.concatenate([one.intercept_ for one in layers]) - weights[:, : len(centre)] @ centre

    first = held_out(folds, features, asks, is_known)
    long = [said for said in found if not is_plain_request(said)]
    in_context, odds = fit_in_context(long, *(one[~is_plain] for one in (groups, folds, first, asks, is_known)))
    of_asks = {
        "document": odds[(is_known & asks)[~is_plain]],
        "request": first[is_known & asks & is_plain],
    }
    thresholds = {name: np.quantile(of_asks[name], 1 - np.array(KEPT[name])).round(3).tolist() for name in KEPT}
    of_others = held_out(folds, *of_changes, inverse_penalty=1, class_weight="balanced")[~takes_back]
    return {
        "thresholds": thresholds | {"takes_back": round(np.quantile(of_others, 1 - FALSELY_TAKING_BACK), 3)},
        **in_context,
        "bias": bias.round(3).tolist(),
        "marks": counter.get_feature_names_out().tolist(),
        "weights": weights.round(2).tolist(),
    }
