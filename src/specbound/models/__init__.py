"""From a model's name to a running job."""

import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

import dspy

from specbound.metrics.document_types import rule_additions
from specbound.metrics.text.rules import using_rules
from specbound.models.agent import agent_model, can_wait, waiting_as_error, with_replies_kept
from specbound.models.chat_server import InThread
from specbound.models.lm_settings import (
    ensure_none_needs_our_adapter,
    refuse_own_terms,
    settings_for_lm,
    with_lm_settings,
)
from specbound.models.providers import key_for, route_for
from specbound.models.remote import given_model, hosted_model, served_model
from specbound.program.profile import PROFILES
from specbound.program.runtime.adapter import StrictJSONAdapter
from specbound.program.runtime.job import Job, Model
from specbound.program.runtime.job_budget import JobBudget
from specbound.signatures.errors import SpecboundError
from specbound.signatures.settings import ModelChoice, Prices, Settings, as_settings
from specbound.signatures.waiting import AGENT


def connect(choice: ModelChoice, settings: Settings, *, is_main: bool = False) -> Model:
    """Make the chosen model ready to call. Only the embedded model does any work here: it is fetched once."""
    model = _opened(choice, settings, is_main)
    sampling = {"temperature": choice.temperature, "max_tokens": choice.max_reply_tokens}
    if model.lm is not None and (chosen := {name: value for name, value in sampling.items() if value is not None}):
        lm = model.lm.copy()
        if "max_tokens" in chosen:
            lm.kwargs.pop("max_completion_tokens", None)
        lm.kwargs |= chosen
        model = replace(model, lm=lm, chosen=model.chosen | {*chosen})
    return replace(model, price=partial(_cost_at, choice.prices)) if choice.prices else model


def _cost_at(prices: Prices, response: Any) -> float | None:
    usage = response.usage
    if usage.input_tokens is None or usage.output_tokens is None:
        return None
    cached = usage.cache_read_tokens or 0
    cached_price = prices.input if prices.cached_input is None else prices.cached_input
    cost: float = (
        (usage.input_tokens - cached) * prices.input + cached * cached_price + usage.output_tokens * prices.output
    )
    return cost / 1e6


def _opened(choice: ModelChoice, settings: Settings, is_main: bool) -> Model:
    name = choice.model
    if isinstance(name, dspy.BaseLM):
        if not is_main:
            refuse_own_terms(settings, name)
        return given_model(name, choice.profile)
    if not isinstance(name, str):
        raise SpecboundError(f"A model is a name or a dspy.LM, not {type(name).__name__}.")
    embedded = name == "local" or name.startswith("local:")
    if (embedded or name in ("none", AGENT)) and choice.base_url:
        raise SpecboundError(f"The model {name!r} uses no server. Name the server's model, such as openai/NAME.")
    if name == "none":
        return Model(name, None, PROFILES[choice.profile or "small"])
    if name == AGENT:
        return agent_model(settings, PROFILES[choice.profile or "strong"])
    if embedded:
        try:
            from specbound.models.embedded import embedded_model
        except ImportError:
            raise SpecboundError(
                "The embedded model needs the local extra. In Specbound's source folder, run pip install '.[local]'. "
                "Or name another model."
            ) from None
        return embedded_model(name, PROFILES[choice.profile or "small"])
    key, profile = key_for(choice, settings, is_main), PROFILES[choice.profile or "strong"]
    if choice.base_url:
        return served_model(name, choice.base_url, key, settings.timeout, profile)
    return hosted_model(name, route_for(name, key), settings.timeout, profile)


def _main_model(model: Any, base_url: str | None, settings: Settings) -> Model:
    name = model if model is not None else os.environ.get("SPECBOUND_MODEL") or "local"
    own = {field: getattr(settings, field) for field in ("profile", "temperature", "max_reply_tokens", "prices")}
    return connect(ModelChoice(model=name, base_url=base_url, **own), settings, is_main=True)


def lm(model: Any = None, *, base_url: str | None = None, settings: Settings | Mapping[str, Any] | None = None) -> Any:
    """Any model that Specbound can open, as a `dspy.LM` that carries its profile and settings.

    Each call of one of Specbound's modules on it is a job under those settings. The default is the embedded model.
    """
    settings = settings_for_lm(with_lm_settings(model, as_settings(settings)))
    opened = _main_model(model, base_url, settings)
    if opened.lm is None:
        return None
    if can_wait(opened.name, settings):
        raise SpecboundError("The model 'agent' works only in a job. Name it in finalize, write, run or a Program.")
    threaded = {} if isinstance(opened.lm.engine, str) else {"async_engine": InThread(opened.lm.engine)}
    copy = opened.lm.copy(num_retries=settings.retries, **threaded)
    copy.opened, copy.settings, copy.profile, copy.adapter = opened, settings, opened.profile, StrictJSONAdapter()
    copy.open_job = _job_under_dspy
    return copy


@contextmanager
def open_job(
    *,
    model: Any = None,
    base_url: str | None = None,
    settings: Settings | Mapping[str, Any] | None = None,
    cancelled: threading.Event | None = None,
) -> Iterator[Job]:
    """Run DSPy modules on this model, leaving the host's own DSPy settings as they were."""
    settings = with_lm_settings(model, as_settings(settings))
    chosen = _main_model(model, base_url, settings)
    kept = with_replies_kept(chosen.name, settings)
    job = Job(chosen, kept, JobBudget(settings, cancelled), partial(connect, settings=settings))
    with _under_way(job, adapter=StrictJSONAdapter(), disable_history=True, trace=[]):
        yield job


def _job_under_dspy(lm: Any) -> AbstractContextManager[None]:
    """The caller keeps their history and adapter, and an optimiser its trace."""
    settings, adapter, model = lm.settings, dspy.settings.adapter or lm.adapter, given_model(lm, None)
    model.lm.history = lm.history
    if not isinstance(adapter, StrictJSONAdapter):
        ensure_none_needs_our_adapter(settings, adapter)
        model = replace(model, lm=lm)
    return _under_way(Job(model, settings, JobBudget(settings), partial(connect, settings=settings)), adapter=adapter)


@contextmanager
def _under_way(job: Job, **dspy_settings: Any) -> Iterator[None]:
    try:
        with (
            waiting_as_error(),
            using_rules(rule_additions(job.settings)),
            dspy.context(specbound_job=job, lm=job.lm, warn_on_type_mismatch=False, **dspy_settings),
        ):
            yield
    except SpecboundError as error:
        error.usage = job.usage
        raise
    finally:
        job.budget.close()
