"""Chooses the type of document that a request calls for: by a strong model, or else by a fitted classifier."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Any, Literal

import dspy
import numpy as np

from specbound.metrics.document_types import document_type, routable_types
from specbound.metrics.meaning.encoder import encode
from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.words import find_term
from specbound.program.context import model_decides, model_name, stage
from specbound.program.predictor import BoundPredict
from specbound.signatures.errors import BadReply, BudgetSpent
from specbound.signatures.evidence import Evidence
from specbound.signatures.prompts.writing import RouteRequest, TypeOffered

# What is asked stands at the start or the end of a long request. The middle is material.
_EDGE = 200
_ROWS_READ = 20
_LEAN = 2.0  # In log-odds.
_LIKE_AN_OWN_TYPE = 0.5


@cache
def _fitted() -> Any:
    """What `benchmarks/fit_router.py` fits. Each weight has one number for each of the `types`."""
    return json.loads(files("specbound.program").joinpath("data/routing.json").read_text(encoding="utf-8"))


def word_features(text: str) -> list[str]:
    words = ["^", *re.findall(r"\w+|\?", text.lower()), "$"]
    return list(dict.fromkeys([*words, *map(" ".join, pairwise(words))]))


def classified(request: str, evidence: Sequence[Evidence] = ()) -> tuple[str, str]:
    """The request's type and the reason, with no language model."""
    text, fitted = " ".join(request.split()), _fitted()
    if len(text) > 2 * _EDGE:
        text = f"{text[:_EDGE]} … {text[-_EDGE:]}"
    if own := _own_type(text):
        return own
    words, leaning = [fitted["words"][one] for one in word_features(text) if one in fitted["words"]], _leaning(evidence)
    scores = encode([text])[0] @ fitted["encoder"] + np.sum(words, axis=0) / np.sqrt(len(words)) + fitted["bias"]
    scores += [leaning.get(name, 0) for name in fitted["types"]]
    chosen, confidence = fitted["types"][scores.argmax()], 1 / np.exp(scores - scores.max()).sum()
    grounds = ", and the evidence is of that kind" if chosen in leaning else ""
    return chosen, f"Chosen by the classifier with confidence {confidence:.2f}{grounds}."


def _leaning(evidence: Sequence[Evidence]) -> dict[str, float]:
    """Evidence that is mostly of one kind tells what it was gathered for."""
    kind, count = next(iter(Counter(source.source for source in evidence).most_common(1)), (None, 0))
    if 2 * count < len(evidence):
        return {}
    if kind == "db":
        rows = [source.snippet for source in evidence if source.source == "db"][:_ROWS_READ]
        likely = "STATUS_METRIC" if all(map(read_quantities, rows)) else "STATUS_SUMMARY"
        return dict.fromkeys(["STATUS_METRIC", "STATUS_SUMMARY"], _LEAN) | {likely: 2 * _LEAN}
    return {"DESIGN_ARCH": 2 * _LEAN} if kind == "requirement" else {}


def _own_type(text: str) -> tuple[str, str] | None:
    """One of the user's types, if the request names it, or is much like its description or an example."""
    own = [document_type(name) for name in routable_types() if name not in _fitted()["types"]]
    for kind in own:
        if find_term(text, kind.name.replace("_", " ")):
            return kind.name, "The request names this type."
    likes = [(kind.name, words) for kind in own for words in (kind.description, *kind.examples) if words]
    likeness = encode(words for _, words in likes) @ encode([text])[0] if likes else None
    if likeness is None or likeness.max() < _LIKE_AN_OWN_TYPE:
        return None
    name, words = likes[likeness.argmax()]
    return name, f'The request is like "{words}".'


def offered(names: Iterable[str]) -> list[TypeOffered]:
    return [
        TypeOffered(
            name=kind.name,
            description=" Such as: ".join([kind.description, *kind.examples]),
            sections=list(dict.fromkeys([*kind.guidance, *kind.contract.required_sections])),
        )
        for kind in map(document_type, names)
    ]


class Router(dspy.Module):
    """Returns `request_type`, `reason` and `by`. The classifier decides when the model's reply cannot be used."""

    def __init__(self) -> None:
        super().__init__()
        self.route = BoundPredict(RouteRequest)

    def forward(self, request: str, evidence: Sequence[Evidence] = ()) -> dspy.Prediction:
        names, unusable = tuple(routable_types()), ""
        with stage("route"):
            try:
                if model_decides():
                    narrow = {"request_type": Literal[names]}
                    reply = self.route(request=request, types=offered(names), narrow=narrow)
                    return dspy.Prediction(request_type=reply.request_type, reason=reply.reason, by=model_name())
            except (BadReply, BudgetSpent) as error:
                unusable = f"The model's reply could not be used ({error}). "
            request_type, reason = classified(request, evidence)
            return dspy.Prediction(request_type=request_type, reason=unusable + reason, by="rules")
