"""Hosted models, OpenAI-compatible servers and a user's own `dspy.LM`, with a plain message for each way they fail."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import dspy
from dspy import lm15
from dspy.clients.backend_selection import select_backend
from dspy.clients.costs import estimate_cost

from specbound.models.chat_server import ChatServer, Hosted
from specbound.models.providers import Key, ProviderRoute, first_key_in, is_address, provider_and_name, refuse_sign_in
from specbound.program.profile import PROFILES, Profile
from specbound.program.runtime.job import Model
from specbound.signatures.errors import SpecboundError

# Any other first segment is part of the server's own name for the model, as in "Qwen/Qwen3-8B". These can be too.
_SERVER_PREFIXES = frozenset({"openai", "hosted_vllm", "vllm", "ollama", "ollama_chat", "llamacpp", "lm_studio"})
_DSPYS_ADVICE = re.compile(r"\n\s+(?:To fix|credential came from):.*", re.DOTALL)
_KEY_SHAPES = re.compile(r"\b(?:sk|key|gsk|xai)[-_][\w*.-]{6,}|\bAIza[\w-]{20,}|\bBearer\s+\S+")


# Models are kept between jobs, so that they share connections.
@lru_cache(maxsize=32)
def served_model(name: str, base_url: str, key: Key, timeout: float, profile: Profile) -> Model:
    if not is_address(base_url):
        raise SpecboundError("base_url must look like http://HOST:PORT/v1, with no key or password in it.")
    provider, _, rest = name.partition("/")
    served = rest if rest and provider in _SERVER_PREFIXES else name
    server = base_url.rstrip("/").removesuffix("/chat/completions")
    engine = ChatServer(served, server, key.value or "none", timeout=timeout, other_name=name)
    lm = dspy.LM(f"server/{served}", engine=engine, cache=False, num_retries=0)
    # Some models loop at 0. Only the small profile has reply limits that stop them.
    if profile.name == "small":
        lm.kwargs["temperature"] = 0.0
    return Model(name, lm, profile, server=server, explain=partial(_explain, name, key, server, lists_models=True))


@lru_cache(maxsize=32)
def hosted_model(name: str, route: ProviderRoute, timeout: float, profile: Profile) -> Model:
    if route.provider in {"gemini", "openrouter"}:
        client: dict[str, Any] = {
            "engine": Hosted(route.provider, route.address, route.key.value or "", timeout=timeout)
        }
    else:
        given = {"engine": "lm15", "timeout": timeout, "api_key": route.key.value, "api_base": route.address}
        client = {option: value for option, value in given.items() if value}
    lm = dspy.LM(name, cache=False, num_retries=0, **client)
    explain = partial(_explain, name, route.key, route.address)
    is_routed_claude = route.provider == "openrouter" and "claude" in name
    model = Model(name, lm, profile, explain=explain, price=partial(_price, lm), needs_cache_mark=is_routed_claude)
    return _on_its_route(model)


def given_model(lm: Any, profile: str | None) -> Model:
    """Wrap a copy of a user's `dspy.LM`. The job does its retries, and our prompts stay out of the user's history."""
    copy = lm.copy(num_retries=0)
    if isinstance(opened := getattr(lm, "opened", None), Model):
        return replace(opened, lm=copy, profile=PROFILES[profile] if profile else opened.profile)
    refuse_sign_in(lm)
    explain = partial(_explain, lm.model, Key("the dspy.LM's api_key", lm.kwargs.get("api_key")), None)
    server = lm.kwargs.get("api_base") or lm.kwargs.get("base_url") or ""
    model = _on_its_route(Model(lm.model, copy, PROFILES[profile or "strong"], server=server, explain=explain))
    return model if server else replace(model, price=partial(_price, lm))


def _on_its_route(model: Model) -> Model:
    """OpenAI's `/responses` keeps a reply for 30 days unless told not to, and Anthropic caches only if told to."""
    try:
        route = select_backend(model.lm)
    except (lm15.LM15Error, dspy.LMError, TypeError):  # The model has an engine of its own.
        return model
    if route.model_type == "responses":
        model.lm.kwargs.setdefault("store", False)
    return replace(model, needs_cache_mark=route.native and route.resolution.adapter == "AnthropicLM")


def _price(lm: Any, response: Any) -> float | None:
    provider, name = provider_and_name(lm)
    cost: float | None = estimate_cost(response, provider=provider, requested_model=name)[0]
    return cost


def _explain(name: str, key: Key, server: str | None, error: Exception, *, lists_models: bool = False) -> str:
    if not (key.value or server):
        # Given no key, DSPy's client for a hosted model takes the first that is set of its provider's variables.
        key = first_key_in(getattr(error, "env_keys", ())) or key
    said = " ".join(_DSPYS_ADVICE.sub("", str(getattr(error, "message", None) or error)).split())
    if isinstance(key.value, str) and key.value:
        said = said.replace(key.value, "[key]")
    said = _KEY_SHAPES.sub("[key]", said)[:300].rstrip(".")
    where = f"{name} at {server.partition('?')[0]}" if server else name
    if isinstance(error, dspy.LMNotConfiguredError):
        names = " or ".join(getattr(error, "env_keys", ()))
        return f"There is no key for {where}. Set {names}." if names else f"{where} is not set up: {said}."
    if isinstance(error, dspy.LMAuthError):
        remedy = f"Check the key in {key.source}" if key.value else f"No key was given: set {key.source}"
        return f"{where} refused access ({said}). {remedy}."
    if isinstance(error, dspy.LMBillingError):
        return f"The account for {where} has no credit left ({said}). Add some, or name another model."
    if isinstance(error, dspy.LMRateLimitError):
        return f"{where} kept answering that a rate limit is reached ({said}). Wait, or set calls_per_minute."
    if isinstance(error, dspy.LMUnsupportedModelError) or getattr(error, "status", None) == 404:
        remedy = "Check the model's name, and the address." if server else "Check the model's name."
        return f"{where} was not found ({said}). {_models_on_offer(server, key) if lists_models else remedy}"
    if isinstance(error, dspy.LMTimeoutError):
        return f"No answer from {where} ({said}). Raise the timeout setting (--timeout), or name a faster model."
    if isinstance(error, dspy.LMTransportError):
        return f"No answer from {where} ({said}). Check that the server is up, and its URL."
    if isinstance(error, dspy.LMInvalidRequestError | dspy.LMUnsupportedFeatureError):
        return f"{where} refused the request ({said}). Name another model, or check the server's setup."
    return f"{where} failed ({said}). Try again later, or name another model."


def _models_on_offer(server: str | None, key: Key) -> str:
    """Asked only after a failure, as a server need not have this route."""
    import openai

    with (
        suppress(openai.OpenAIError, AttributeError, TypeError, ValueError),
        openai.OpenAI(base_url=server, api_key=key.value or "none", timeout=5, max_retries=0) as client,
    ):
        if names := [model.id for model in client.models.list().data][:10]:
            return f"The server offers: {', '.join(names)}."
    return "Check the model's name, and that the base URL ends in /v1."
