"""Which passages deal with which requirements, when nothing is cited."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from specbound.metrics.meaning.encoder import encode
from specbound.metrics.text.words import content_stems, split_camel_case

# A link needs this score, and this share of the best that its two ends reach with anything.
_LEAST, _SHARE_OF_BEST = 0.15, 0.75


def match_scores(requirements: Sequence[str], passages: Sequence[str], *, centred: bool = False) -> NDArray[np.float32]:
    """How like each requirement is to each passage: half by meaning, and half by shared words such as names.

    `centred` leaves out the meaning that all the texts have in common, which is the system that they are about.
    """
    texts = [split_camel_case(text).replace("_", " ") for text in (*requirements, *passages)]
    vectors, count = encode(texts), len(requirements)
    if centred:
        vectors = np.subtract(vectors, vectors.mean(axis=0), dtype=np.float32)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6)
    return np.divide(vectors[:count] @ vectors[count:].T + _shared_words(texts, count), 2, dtype=np.float32)


def links(requirements: Sequence[str], passages: Sequence[str]) -> NDArray[np.bool_]:
    """For each requirement, the passages that are about it more than about the others."""
    scores = match_scores(requirements, passages, centred=True)
    best = (scores.max(axis=0, keepdims=True, initial=0) + scores.max(axis=1, keepdims=True, initial=0)) / 2
    linked: NDArray[np.bool_] = scores >= np.maximum(_LEAST, _SHARE_OF_BEST * best)
    return linked


def _shared_words(texts: list[str], count: int) -> NDArray[np.float32]:
    """The cosine of the first `count` texts with the others, a rare word counting for more."""
    stems = [content_stems(text) for text in texts]
    spread = Counter(stem for held in stems for stem in held)
    weights = {stem: math.log(1 + len(texts) / times) ** 2 for stem, times in spread.items()}
    sizes = np.array([math.sqrt(math.fsum(weights[stem] for stem in held)) or 1 for held in stems], dtype=np.float32)
    holders = defaultdict(list)
    for place, held in enumerate(stems[count:]):
        for stem in held:
            holders[stem].append(place)
    shared = np.zeros((count, len(texts) - count), dtype=np.float32)
    for row, held in zip(shared, stems, strict=False):
        for stem in sorted(held):
            row[holders[stem]] += weights[stem]
    return shared / np.outer(sizes[:count], sizes[count:])
