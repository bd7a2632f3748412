"""Whether one text follows from another or goes against it, by a DeBERTa model trained for that question."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from specbound.metrics.meaning.hub import fetch
from specbound.metrics.meaning.network import Network, in_bulk, loaded_once
from specbound.metrics.meaning.quantized import REPOSITORY, stored_graph

# In tokens. With the three marks, a pair fits the model's 512.
_PREMISE_WINDOW, _PREMISE_STEP, _HYPOTHESIS_WINDOW = 380, 300, 128
_TENTH_LAYER = "n545"  # As tools/entailment_graph.py names it.


class Relation(NamedTuple):
    """Two probabilities. What is left of 1 is that the premise does not settle the matter."""

    entails: float
    contradicts: float


known: dict[tuple[str, str], Relation] = {}


@cache
def fetch_model() -> Path:
    """Have the model's files at hand, without loading it."""
    fetch(REPOSITORY, "tokenizer.json")
    return stored_graph()


@loaded_once
def _network() -> Network:
    return Network(REPOSITORY, fetch_model(), _TENTH_LAYER)


def _relation(pair: tuple[str, str]) -> Relation:
    """A long hypothesis follows only if each piece does, from the piece of the premise that says most about it."""
    if pair[0].split() == pair[1].split():
        return Relation(1.0, 0.0)
    network = _network()
    (opening, *premise, closing), (_, *hypothesis, _) = map(network.tokens, pair)
    starts = range(0, max(len(premise) - _PREMISE_WINDOW, 0) + _PREMISE_STEP, _PREMISE_STEP)
    pieces = []
    for first in range(0, len(hypothesis) or 1, _HYPOTHESIS_WINDOW):
        piece = [closing, *hypothesis[first : first + _HYPOTHESIS_WINDOW], closing]
        windows = (np.array([opening, *premise[start : start + _PREMISE_WINDOW], *piece]) for start in starts)
        relations = [Relation(*network.run(ids=ids.astype(np.int64))[0][0, ::2].tolist()) for ids in windows]
        supporting = max(relations)
        pieces.append(supporting if supporting.entails > 0.5 else max(relations, key=lambda one: one.contradicts))
    return Relation(min(one.entails for one in pieces), max(one.contradicts for one in pieces))


def relate(pairs: Iterable[tuple[str, str]]) -> list[Relation]:
    """For each premise and hypothesis, how surely the first entails the second, and how surely it contradicts it."""
    return in_bulk(_relation, known)(pairs)


@in_bulk
def inner_states(pair: tuple[str, str]) -> NDArray[np.float32]:
    """The mean state of an inner layer over a short premise and hypothesis, for a classifier to be fitted on."""
    network = _network()
    (*premise, closing), (_, *hypothesis) = map(network.tokens, pair)
    _, state = network.run(ids=np.array([*premise[:_HYPOTHESIS_WINDOW], closing, *hypothesis], dtype=np.int64))
    return np.asarray(state.mean(axis=0))
