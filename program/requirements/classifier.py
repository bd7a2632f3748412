"""Says, with no language model, whether each statement asks for something and of which kind. The layers are fitted."""

import json
from collections.abc import Mapping, Sequence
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


class StatementClassifier:
    """Applies what `benchmarks/fit_statements.py` fits.

    `weights` has a row for each kind, for asking, and for taking something back. Its columns are those of `vectors`,
    and then one for each mark. Every other layer has its bias last.
    """

    def __init__(self, fitted: Mapping[str, Any]) -> None:
        self._places = {name: at for at, name in enumerate(fitted["marks"])}
        self._weights, self._bias = np.array(fitted["weights"]).T, np.array(fitted["bias"])
        self._entailment, self._neighbourhood = np.array(fitted["entailment"]), np.array(fitted["neighbourhood"])
        self._least = fitted["thresholds"]

    def __call__(self, passages: Sequence[Passage]) -> list[Classified]:
        """The passages are those of one text, in order."""
        if not passages:
            return []
        scores = self._scores(passages)
        kinds, (odds, takes_back) = np.exp(scores[:, : len(KINDS)]), scores[:, len(KINDS) :].T
        if is_plain_request(passages) or (odds > 0).mean() > _NEARLY_ALL:
            to_keep, to_doubt = self._least["request"]
        else:
            to_keep, to_doubt = self._least["document"]
            odds = self._in_context(passages, odds)
        shares = kinds / kinds.sum(axis=1, keepdims=True)
        return list(map(Classified, shares, odds - to_keep, odds - to_doubt, takes_back - self._least["takes_back"]))

    def _scores(self, passages: Sequence[Passage]) -> Numbers:
        rows = vectors(passages)
        of_marks = self._weights[rows.shape[1] :]
        scores: Numbers = rows @ self._weights[: rows.shape[1]] + self._bias
        for row, names in zip(scores, marks(passages), strict=True):
            places = [self._places[name] for name in names if name in self._places]
            row += of_marks[places].sum(axis=0) / np.sqrt(len(places) or 1)
        return scores

    def _in_context(self, passages: Sequence[Passage], odds: Numbers) -> Numbers:
        if unsure := read_again(passages, odds):
            second = _applied(self._entailment, entailment_vectors([passages[at] for at in unsure]))
            odds[unsure] = (odds[unsure] + second) / 2
        return _applied(self._neighbourhood, neighbourhood(passages, odds))


def read_again(passages: Sequence[Passage], odds: Numbers) -> list[int]:
    """The places of the statements that get the entailment model's opinion too."""
    nearest = np.argsort(abs(odds), kind="stable").tolist()
    return [at for at in nearest if not passages[at].is_marked_as_asked][:_MOST_READ_AGAIN]


def _applied(layer: Numbers, rows: NDArray[Any]) -> Numbers:
    return np.asarray(rows @ layer[:-1] + layer[-1])


@cache
def shipped_classifier() -> StatementClassifier:
    weights = files("specbound.program").joinpath("data/statements.json")
    return StatementClassifier(json.loads(weights.read_text(encoding="utf-8")))
