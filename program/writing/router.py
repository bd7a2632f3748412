"""Chooses the type of answer that a request calls for."""

from functools import cache
from importlib.resources import files

import dspy
import yaml

from specbound.program.classifier import Classifier, plain, read_cues
from specbound.program.job import Encoder, current_job, stage
from specbound.signatures.errors import BadReply
from specbound.signatures.prompts.decisions import RouteRequest

# What is asked stands at the start or the end of a long request; the middle is material, full of stray cues.
_EDGE = 400


@cache
def _classifier() -> Classifier:
    rules = yaml.safe_load(files(__package__).joinpath("data/routing.yaml").read_text(encoding="utf-8"))
    return Classifier("routing", rules["prior"], read_cues(rules["cues"]))


def route_by_rules(request: str, encoder: Encoder | None) -> tuple[str, str]:
    """The request's type and the reason, by cue phrases, and by the encoder if there is one."""
    classifier = _classifier()
    text = plain(request)
    if len(text) > 2 * _EDGE:
        text = f"{text[:_EDGE]} … {text[-_EDGE:]}"
    shares = classifier.shares(classifier.scores([text], encoder)[0])
    chosen = max(shares, key=shares.__getitem__)
    found = (cue.pattern.search(text) for cue in classifier.cues if cue.label == chosen and cue.weight > 0)
    cues = ", ".join(f'"{match[0].strip(".?!:, ")}"' for match in found if match)
    decider = "rules" if encoder is None else "rules and the encoder"
    grounds = f"the request says {cues}" if cues else "no cue phrase points to it"
    return chosen, f"Chosen by {decider} with confidence {shares[chosen]:.2f}: {grounds}."


class Router(dspy.Module):
    """Returns `request_type` and `reason`. Rules decide when the model's reply cannot be used."""

    def __init__(self) -> None:
        super().__init__()
        self.route = dspy.Predict(RouteRequest)

    def forward(self, request: str) -> dspy.Prediction:
        job = current_job()
        with stage("route"):
            if not job.by_model("route"):
                request_type, reason = route_by_rules(request, job.encoder)
                return dspy.Prediction(request_type=request_type, reason=reason)
            try:
                reply = self.route(request=request)
            except BadReply as error:
                # No encoder here: loading it could start a download in the middle of a hosted model's run.
                request_type, reason = route_by_rules(request, None)
                reason = f"The model's reply could not be used ({error.reason}). {reason}"
                return dspy.Prediction(request_type=request_type, reason=reason)
            return dspy.Prediction(request_type=reply.request_type, reason=f"Chosen by the model: {reply.reason}")
