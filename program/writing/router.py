"""Chooses the type of answer that a request calls for."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import dspy
import yaml

from specbound.metrics.text.quantities import read_quantities
from specbound.program.classifier import Classifier, plain, read_cues, whole_words
from specbound.program.context import stage
from specbound.program.runtime.job import Encoder, current_job
from specbound.signatures.errors import BadReply
from specbound.signatures.evidence import Evidence
from specbound.signatures.prompts.decisions import RouteRequest

# What is asked stands at the start or the end of a long request; the middle is material, full of stray cues.
_EDGE = 400
_ROWS_READ = 20
# About the weight of one plain cue phrase.
_LEAN = 2.0


@cache
def _rules() -> Any:
    return yaml.safe_load(files(__package__).joinpath("data/routing.yaml").read_text(encoding="utf-8"))


@cache
def _pattern(name: str) -> re.Pattern[str]:
    return whole_words(_rules()[name])


@cache
def _classifier() -> Classifier:
    return Classifier("routing", _rules()["prior"], read_cues(_rules()["cues"]))


def route_by_rules(request: str, encoder: Encoder | None, evidence: Sequence[Evidence] = ()) -> tuple[str, str]:
    """The request's type and the reason, by cue phrases, the kind of evidence, and the encoder if there is one."""
    classifier = _classifier()
    text = plain(request)
    if len(text) > 2 * _EDGE:
        text = f"{text[:_EDGE]} … {text[-_EDGE:]}"
    leaning = _leaning(evidence)
    scores = classifier.scores([text])[0] + [leaning.get(label, 0) for label in classifier.prior]
    shares = classifier.shares(scores)
    chosen = max(shares, key=shares.__getitem__)
    found = (cue.pattern.search(text) for cue in classifier.cues if cue.label == chosen and cue.weight > 0)
    cues = ", ".join(f'"{match[0].strip(".?!:, ")}"' for match in found if match)
    decider = "rules" if encoder is None else "rules and the encoder"
    may_be_plain = chosen == "STATUS_METRIC" or (chosen == "STATUS_SUMMARY" and not _speaks_of_progress(text))
    if may_be_plain and _asks_what_documents_say(text, evidence):
        return "KNOWLEDGE_QA", f"Chosen by {decider}: the request asks for a standing fact, and has documents for it."
    grounds = f"the request says {cues}" if cues else "no cue phrase points to it"
    grounds += ", and the evidence is of that kind" if chosen in leaning else ""
    return chosen, f"Chosen by {decider} with confidence {shares[chosen]:.2f}: {grounds}."


def asks_for_a_ruling(request: str) -> bool:
    """Whether a question about the rules wants an answer, and not a procedure."""
    text = plain(request)
    return bool(_pattern("asks_for_a_ruling").search(text) and not _pattern("asks_for_steps").search(text))


def asks_about_all(request: str) -> bool:
    return bool(_pattern("asks_about_all").search(plain(request)))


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


class Router(dspy.Module):
    """Returns `request_type` and `reason`. Rules decide when the model's reply cannot be used."""

    def __init__(self) -> None:
        super().__init__()
        self.route = dspy.Predict(RouteRequest)

    def forward(self, request: str, evidence: Sequence[Evidence] = ()) -> dspy.Prediction:
        job = current_job()
        with stage("route"):
            if not job.by_model("route"):
                request_type, reason = route_by_rules(request, job.encoder, evidence)
                return dspy.Prediction(request_type=request_type, reason=reason)
            try:
                reply = self.route(request=request)
            except BadReply as error:
                # No encoder here: loading it could start a download in the middle of a hosted model's run.
                request_type, reason = route_by_rules(request, None, evidence)
                reason = f"The model's reply could not be used ({error.reason}). {reason}"
                return dspy.Prediction(request_type=request_type, reason=reason)
            return dspy.Prediction(request_type=reply.request_type, reason=f"Chosen by the model: {reply.reason}")
