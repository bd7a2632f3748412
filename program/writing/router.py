"""Chooses the type of answer that a request calls for."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Literal

import dspy

from specbound.metrics.document_types import document_type, routable_types
from specbound.metrics.meaning.encoder import encode
from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.rules import read_yaml
from specbound.metrics.text.words import find_term
from specbound.program.classifier import Classifier, plain, read_cues, whole_words
from specbound.program.context import decides, model_name, stage
from specbound.program.predictor import BoundPredict
from specbound.signatures.errors import BadReply, BudgetSpent
from specbound.signatures.evidence import Evidence
from specbound.signatures.prompts.writing import RouteRequest, TypeOffered

# What is asked stands at the start or the end of a long request; the middle is material, full of stray cues.
_EDGE = 400
_ROWS_READ = 20
# About the weight of one plain cue phrase.
_LEAN = 2.0
_LIKE_AN_OWN_TYPE = 0.5


@cache
def _rules() -> Any:
    return read_yaml(Path(__file__).parent / "data" / "routing.yaml")


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return whole_words(_rules()[name])


@cache
def _classifier() -> Classifier:
    prior = {label: float(score) for label, score in _rules()["prior"].items()}
    return Classifier("routing", prior, read_cues(_rules()["cues"]))


def route_by_rules(request: str, evidence: Sequence[Evidence] = ()) -> tuple[str, str]:
    """The request's type and the reason, by cue phrases, the kind of evidence, and the encoder."""
    classifier = _classifier()
    text = plain(request)
    if len(text) > 2 * _EDGE:
        text = f"{text[:_EDGE]} … {text[-_EDGE:]}"
    if own := _own_type(text):
        return own
    leaning = _leaning(evidence)
    scores = classifier.scores([text])[0] + [leaning.get(label, 0) for label in classifier.prior]
    shares = classifier.shares(scores)
    chosen = max(shares, key=shares.__getitem__)
    found = (cue.pattern.search(text) for cue in classifier.cues if cue.label == chosen and cue.weight > 0)
    cues = ", ".join(f'"{match[0].strip(".?!:, ")}"' for match in found if match)
    may_be_plain = chosen == "STATUS_METRIC" or (chosen == "STATUS_SUMMARY" and not _speaks_of_progress(text))
    if may_be_plain and _asks_what_documents_say(text, evidence):
        return "KNOWLEDGE_QA", "Chosen by rules: the request asks for a standing fact, and has documents for it."
    grounds = f"the request says {cues}" if cues else "no cue phrase points to it"
    grounds += ", and the evidence is of that kind" if chosen in leaning else ""
    return chosen, f"Chosen by rules with confidence {shares[chosen]:.2f}: {grounds}."


def _speaks_of_progress(text: str) -> bool:
    """The word "summarise" does not count, as it is also said of a document."""
    cues = (cue.pattern for cue in _classifier().cues if cue.label == "STATUS_SUMMARY")
    return any(not _pattern("standing").fullmatch(match[0]) for cue in cues for match in cue.finditer(text))


def _asks_what_documents_say(text: str, evidence: Sequence[Evidence]) -> bool:
    if not evidence or any(source.source == "db" for source in evidence):
        return False
    return bool(_pattern("standing").search(text) and not _pattern("live").search(text))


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
    shipped = _classifier().prior
    own = [document_type(name) for name in routable_types() if name not in shipped]
    for kind in own:
        if find_term(text, kind.name.replace("_", " ")):
            return kind.name, "Chosen by rules: the request names this type."
    likes = [(kind.name, words) for kind in own for words in (kind.description, *kind.examples) if words]
    likeness = encode(words for _, words in likes) @ encode([text])[0] if likes else None
    if likeness is None or likeness.max() < _LIKE_AN_OWN_TYPE:
        return None
    name, words = likes[likeness.argmax()]
    return name, f'Chosen by rules: the request is like "{words}".'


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
    """Returns `request_type`, `reason` and `by`. Rules decide when the model's reply cannot be used."""

    def __init__(self) -> None:
        super().__init__()
        self.route = BoundPredict(RouteRequest)

    def forward(self, request: str, evidence: Sequence[Evidence] = ()) -> dspy.Prediction:
        names, unusable = tuple(routable_types()), ""
        with stage("route"):
            try:
                if decides("route"):
                    narrow = {"request_type": Literal[names]}
                    reply = self.route(request=request, types=offered(names), narrow=narrow)
                    return dspy.Prediction(request_type=reply.request_type, reason=reply.reason, by=model_name())
            except (BadReply, BudgetSpent) as error:
                unusable = f"The model's reply could not be used ({error}). "
            request_type, reason = route_by_rules(request, evidence)
            return dspy.Prediction(request_type=request_type, reason=unusable + reason, by="rules")
