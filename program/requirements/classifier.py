"""Says, with no language model, whether each statement asks for something and of which kind. The layers are fitted."""

import json
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from specbound.program.reading.passages import Passage
from specbound.program.requirements.features import entailment_vectors, is_plain_request, marks, neighbourhood, vectors
from specbound.signatures.items import Kind

Numbers = NDArray[np.float64]

KINDS: tuple[Kind, ...] = get_args(Kind)[:-1]  # All but background.
# The entailment model is slow, so it reads only this many statements: those whose first log-odds are nearest to 0.
_MOST_READ_AGAIN = 200
# With this share of asks, a text is a list of requirements whatever its form. The long briefs have about half of it.
_NEARLY_ALL = 0.85


class Classified(NamedTuple):
    """`kinds` has a chance for each of `KINDS`. The others are in log-odds, and positive where the answer is yes."""

    kinds: Numbers
    asks: float
    may_ask: float
    takes_back: float

    @property
    def kind(self) -> Kind:
        """A non-goal is the reverse of every other kind, so it must outweigh them together."""
        return "non_goal" if self.kinds[-1] > 0.5 else KINDS[int(self.kinds[:-1].argmax())]


@cache
def _fitted() -> dict[str, Any]:
    """What `benchmarks/fit_statements.py` fits.

    `weights` has a column for each kind, for asking, and for taking something back. Its rows are those of `vectors`,
    and then one for each mark. Every other layer has its bias last.
    """
    fitted = json.loads(files("specbound.program").joinpath("data/statements.json").read_bytes())
    places = {name: at for at, name in enumerate(fitted["marks"])}
    return {**fitted, "marks": places, "weights": np.array(fitted["weights"]).T}


def scores_of(passages: Sequence[Passage]) -> list[Classified]:
    """The passages are those of one text, in order."""
    if not passages:
        return []
    rows, weights, least = vectors(passages), _fitted()["weights"], _fitted()["thresholds"]
    scores = rows @ weights[: rows.shape[1]] + _fitted()["bias"]
    for row, names in zip(scores, marks(passages), strict=True):
        places = [_fitted()["marks"][name] for name in names if name in _fitted()["marks"]]
        row += weights[rows.shape[1] :][places].sum(axis=0) / np.sqrt(len(places) or 1)
    kinds, (odds, takes_back) = np.exp(scores[:, : len(KINDS)]), scores[:, len(KINDS) :].T
    is_plain = is_plain_request(passages) or (odds > 0).mean() > _NEARLY_ALL
    if not is_plain:
        if unsure := read_again(passages, odds):
            odds[unsure] = (
                odds[unsure] + _applied("entailment", entailment_vectors([passages[at] for at in unsure]))
            ) / 2
        odds = _applied("neighbourhood", neighbourhood(passages, odds))
    to_keep, to_doubt = least["request" if is_plain else "document"]
    shares = kinds / kinds.sum(axis=1, keepdims=True)
    return list(map(Classified, shares, odds - to_keep, odds - to_doubt, takes_back - least["takes_back"]))


def read_again(passages: Sequence[Passage], odds: Numbers) -> list[int]:
    """The places of the statements that get the entailment model's opinion too."""
    nearest = np.argsort(abs(odds), kind="stable").tolist()
    return [at for at in nearest if not passages[at].is_marked_as_asked][:_MOST_READ_AGAIN]


def _applied(layer: str, rows: NDArray[Any]) -> Numbers:
    *weights, bias = _fitted()[layer]
    return np.asarray(rows @ weights + bias)
