"""Fits the classifier of document types on the train split. `python -m benchmarks.fit_router` prints its accuracy."""

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from benchmarks.fit_statements import rows
from specbound.metrics.meaning.encoder import DIMENSIONS, encode
from specbound.program.writing.router import classified, word_features

DATASETS = ("routing",)
INVERSE_PENALTY, WEIGHT_OF_WORDS = 20, 0.8


def fit():
    texts, types = zip(*((row["request"], row["request_type"]) for row in rows("routing", "train")), strict=True)
    counter = CountVectorizer(analyzer=word_features, min_df=2)
    words = normalize(counter.fit_transform(texts).astype(float)).toarray() * WEIGHT_OF_WORDS
    fitted = LogisticRegression(C=INVERSE_PENALTY, class_weight="balanced", max_iter=1000)
    weights = fitted.fit(np.hstack([encode(texts), words]), types).coef_.T
    of_words = (weights[DIMENSIONS:] * WEIGHT_OF_WORDS).round(2).tolist()
    return {
        "types": fitted.classes_.tolist(),
        "bias": fitted.intercept_.round(3).tolist(),
        "encoder": weights[:DIMENSIONS].round(2).tolist(),
        "words": dict(zip(counter.get_feature_names_out(), of_words, strict=True)),
    }


def accuracy(split):
    return np.mean([classified(row["request"])[0] == row["request_type"] for row in rows("routing", split)])


if __name__ == "__main__":
    print({split: round(float(accuracy(split)), 3) for split in ("dev", "test")})
