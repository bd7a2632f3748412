"""`check` with a model that the caller names."""

from collections.abc import Callable
from typing import Any

from specbound.metrics.document_types import rule_additions
from specbound.metrics.text.rules import using_rules
from specbound.signatures.errors import SpecboundError
from specbound.signatures.report import Report
from specbound.signatures.settings import Settings


def check_with_model(check: Callable[..., Report], model: Any, base_url: str | None, settings: Settings) -> Report:
    if model is None and base_url:
        raise SpecboundError("A server was given and no model. Name the model that is to review.")
    if model in (None, "none"):
        with using_rules(rule_additions(settings)):
            return check()
    from specbound.metrics.review.review import Review
    from specbound.models import open_job
    from specbound.program.context import model_decides
    from specbound.program.reviewer import Reviewer

    too_small = SpecboundError("A review needs a strong model. Name one, or name none to check without a reviewer.")
    if isinstance(model, str) and model.partition(":")[0] == "local" and settings.profile != "strong":
        raise too_small
    with open_job(model=model, base_url=base_url, settings=settings):
        if not model_decides():
            raise too_small
        return check(review=Review(Reviewer()))
