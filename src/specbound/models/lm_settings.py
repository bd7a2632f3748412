"""The settings that a model from `specbound.lm` carries. Wherever it is used, each is honoured or refused."""

import inspect
from typing import Any

from specbound.metrics.document_types import rule_additions
from specbound.metrics.text.masking import mask_under
from specbound.signatures.errors import SpecboundError
from specbound.signatures.settings import Settings, carried_by

_ONLY_IN_THE_API = ("trace", "store_text", "on_requirements")
_BUDGETS = ("max_calls", "max_tokens", "max_cost", "max_seconds")
_BY_OUR_ADAPTER = (*_BUDGETS, "calls_per_minute", "reply_cache", "function_calling")
_OF_A_WHOLE_JOB = (*_BUDGETS, "gates", "contract", "policy", "rules", "roles", "fallback_model", "specialists")
_IN_PROMPTS = ("policy", "contract", "specialists")
_ADDED_UP = ("gates", "policy", "harmless")


def settings_for_lm(settings: Settings) -> Settings:
    refused = _given(settings, *_ONLY_IN_THE_API)
    if inspect.iscoroutinefunction(settings.on_stage):
        refused.append("an async on_stage")
    if refused:
        raise SpecboundError(
            f"A model cannot carry {', '.join(refused)}. Give that to finalize, write, run or a Program."
        )
    if _given(settings, "rules", "document_types"):
        settings = settings.model_copy(update={"rules": rule_additions(settings), "document_types": {}})
    return masked_terms(settings)


def masked_terms(settings: Settings) -> Settings:
    """The settings, with no secret in those that go into prompts."""
    return settings.model_copy(update=mask_under(settings, {name: getattr(settings, name) for name in _IN_PROMPTS}))


def with_lm_settings(lm: Any, settings: Settings) -> Settings:
    """A job's settings over those of its main model. The gates, policy and harmless values of both hold."""
    carried = carried_by(lm)
    taken = set(_given(carried, *carried.model_fields_set)) - set(_given(settings, *settings.model_fields_set))
    update = {name: getattr(carried, name) for name in taken}
    for name in _given(carried, *_ADDED_UP):
        own = getattr(settings, name)
        update[name] = [*(one for one in getattr(carried, name) if one not in own), *own]
    return settings.model_copy(update=update) if update else settings


def refuse_own_terms(settings: Settings, lm: Any) -> None:
    """Refuse a role's model that brings terms of its own into a job that is under way."""
    carried = carried_by(lm)
    if other := [
        name for name in _given(carried, *_OF_A_WHOLE_JOB) if getattr(carried, name) != getattr(settings, name)
    ]:
        raise SpecboundError(
            f"The model for a part of this job carries {', '.join(other)}, which can only hold for a whole job. "
            "Give that to the job, or to its main model."
        )


def ensure_none_needs_our_adapter(settings: Settings, adapter: Any) -> None:
    if needing := _given(settings, *_BY_OUR_ADAPTER):
        raise SpecboundError(
            f"{', '.join(needing)} cannot be held under {type(adapter).__name__}. Configure DSPy with no adapter."
        )


def _given(settings: Settings, *names: str) -> list[str]:
    values = {name: getattr(settings, name) for name in names}
    return [name for name, value in values.items() if value is not False and value not in (None, [], {})]
