"""Hosted models, OpenAI-compatible servers and a user's own `dspy.LM`, with a plain message for each way they fail."""

import os
import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any
from urllib.parse import urlsplit

import dspy
from dspy import lm15
from dspy.clients.backend_selection import resolve

from specbound.models.chat_server import ChatServer
from specbound.program.profile import Profile
from specbound.program.runtime.job import Model
from specbound.signatures.errors import SpecboundError

# Any other first segment is part of the server's own name for the model, as in "Qwen/Qwen3-8B".
_SERVER_PREFIXES = frozenset({"openai", "hosted_vllm", "vllm", "ollama", "ollama_chat", "llamacpp", "lm_studio"})
_KEY_SHAPES = re.compile(r"\b(?:sk|key|gsk|xai)[-_][\w*.-]{6,}|\bBearer\s+\S+")


@lru_cache(maxsize=32)
def remote_model(name: str, base_url: str | None, key: str | None, timeout: float, profile: Profile) -> Model:
    """Kept between jobs, so that they share connections."""
    provider, _, rest = name.partition("/")
    variable = re.sub(r"\W", "_", provider.upper()) + "_API_KEY" if rest else "SPECBOUND_API_KEY"
    if base_url:
        address = urlsplit(base_url)
        if address.scheme not in {"http", "https"} or not address.hostname or address.username:
            raise SpecboundError("base_url must look like http://HOST:PORT/v1, with no key or password in it.")
        served = rest if rest and provider in _SERVER_PREFIXES else name
        server = base_url.rstrip("/").removesuffix("/chat/completions")
        engine = ChatServer(served, server, key or "none", timeout=timeout)
        lm = dspy.LM(f"server/{served}", engine=engine, cache=False, num_retries=0)
        lm.kwargs["temperature"] = 0.0
        return Model(name, lm, profile, server=server, explain=_Explainer(name, variable, key, server))
    try:
        credential = {"api_key": key} if key else {}
        lm = dspy.LM(name, engine="lm15", cache=False, num_retries=0, timeout=timeout, **credential)
        resolve(lm)
    except (lm15.LM15Error, dspy.LMError, ValueError):
        raise SpecboundError(
            f"Unknown model {name!r}. Use local, local:FILE.gguf, none or PROVIDER/NAME such as openai/gpt-5-nano; "
            "for your own server, give its base URL too."
        ) from None
    return Model(name, lm, profile, explain=_Explainer(name, variable, key))


def provider_key(name: str) -> str | None:
    """The key in the environment for the provider that the name begins with. No other key goes to its server."""
    provider, _, rest = name.partition("/")
    return os.environ.get(f"{provider.upper()}_API_KEY") if rest else None


def given_model(lm: Any, profile: Profile) -> Model:
    """The copy leaves retries to the meter, which counts them, and keeps our prompts out of the user's history."""
    explain = _Explainer(lm.model, "the dspy.LM's api_key", lm.kwargs.get("api_key"))
    server = lm.kwargs.get("api_base") or lm.kwargs.get("base_url") or ""
    return Model(lm.model, lm.copy(num_retries=0), profile, server=server, explain=explain)


@dataclass(frozen=True)
class _Explainer:
    name: str
    key_source: str
    key: str | None = field(repr=False)
    server: str | None = None

    def __call__(self, error: Exception) -> str:
        said = " ".join(str(getattr(error, "message", None) or error).split())
        if isinstance(self.key, str) and self.key:
            said = said.replace(self.key, "[key]")
        said = _KEY_SHAPES.sub("[key]", said)[:200]
        where = f"{self.name} at {self.server.partition('?')[0]}" if self.server else self.name
        if isinstance(error, dspy.LMAuthError | dspy.LMNotConfiguredError):
            return f"The key for {where} is missing or was refused. Set {self.key_source}."
        if isinstance(error, dspy.LMBillingError):
            return f"The account for {where} has no credit left. Add some, or name another model."
        if isinstance(error, dspy.LMRateLimitError):
            return f"{where} kept answering that the rate limit is reached. Wait, or set calls_per_minute."
        if isinstance(error, dspy.LMUnsupportedModelError) or getattr(error, "status", None) == 404:
            return f"{where} was not found ({said}). {self._models_on_offer()}"
        if isinstance(error, dspy.LMTransportError | dspy.LMTimeoutError):
            return f"No answer from {where} ({said}). Check that the server is up and its URL, or raise the timeout."
        if re.search(r"response_format|json_schema", said):
            return f"{where} does not take a reply schema ({said}). Turn on the function_calling setting."
        return f"{where} failed ({said}). Try again later, or name another model."

    def _models_on_offer(self) -> str:
        """Asked only after a failure, as a server need not have this route."""
        if self.server:
            import openai

            try:
                with openai.OpenAI(
                    base_url=self.server, api_key=self.key or "none", timeout=5, max_retries=0
                ) as client:
                    if names := [model.id for model in client.models.list().data][:10]:
                        return f"The server offers: {', '.join(names)}."
            except (openai.OpenAIError, AttributeError, TypeError, ValueError):
                return "Check the model's name, and that the base URL ends in /v1."
        return "Check the model's name."
