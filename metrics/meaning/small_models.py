"""The encoder and the entailment model, as the gates use them when there is no reviewer."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from specbound.metrics.meaning import matching
from specbound.metrics.meaning.encoder import encode
from specbound.metrics.meaning.entailment import fetch_model, relate


class SmallModels:
    """Both models. They are fetched at once, so that a failure comes before any judging."""

    encode, relate = staticmethod(encode), staticmethod(relate)
    match_scores, links = staticmethod(matching.match_scores), staticmethod(matching.links)

    def __init__(self) -> None:
        encode([""])
        fetch_model()

    @staticmethod
    def relevance(texts: Sequence[str], others: Sequence[str]) -> NDArray[np.float32]:
        """The likeness of each text to each of the others, a row for each text."""
        return encode(texts) @ encode(others).T

    @staticmethod
    def opposition(pairs: Iterable[tuple[str, str]]) -> list[float]:
        """How surely the two texts of each pair cannot both hold, whichever of them the model reads first."""
        pairs = list(pairs)
        forwards = [one.contradicts for one in relate(pairs)]
        likely = [place for place, sure in enumerate(forwards) if sure >= 0.5]
        for place, backwards in zip(likely, relate(pairs[place][::-1] for place in likely), strict=True):
            forwards[place] = min(forwards[place], backwards.contradicts)
        return forwards
