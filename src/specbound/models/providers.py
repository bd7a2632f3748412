"""Which provider a model's name means, at which address, and with which key. Nothing here makes a request."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

import dspy
from dspy import lm15
from dspy.clients.backend_selection import resolve
from pydantic import SecretStr

from specbound.models.dspy_internals import LITELLM_PROVIDER_PREFIXES, lookup
from specbound.signatures.errors import ModelUnavailable, SpecboundError
from specbound.signatures.settings import ModelChoice, Settings

# DSPy's other providers use a sign-in that another program stored. So would xAI's and Azure's, if given no key.
_TAKE_A_KEY = {"key", "oauth-unless-explicit", "azure-chain"}
_SIGNED_IN = {"claude-code", "openai-codex"}
_PROVIDERS = ", ".join(sorted(LITELLM_PROVIDER_PREFIXES))
# Names that other libraries know, and the address at which each takes OpenAI's chat completions.
_BY_BASE_URL = {
    "bedrock": "https://bedrock-runtime.REGION.amazonaws.com/openai/v1",
    "mistral": "https://api.mistral.ai/v1",
    "vertex_ai": "https://aiplatform.googleapis.com/v1/projects/PROJECT/locations/global/endpoints/openapi",
}


@dataclass(frozen=True)
class Key:
    """A key and where it came from. With no value, `source` is where one should be put."""

    source: str
    value: str | None = field(repr=False)


@dataclass(frozen=True)
class ProviderRoute:
    """A provider by DSPy's name for it. `address` is None for the provider's own."""

    provider: str
    address: str | None
    key: Key


def key_for(choice: ModelChoice, settings: Settings, is_main: bool) -> Key:
    """The first key that is meant for this model. No other goes to its server."""
    provider, _, rest = choice.model.partition("/")
    variable = re.sub(r"\W", "_", f"{provider.upper()}_API_KEY")
    sources: dict[str, SecretStr | str | None] = {"the model's api_key": choice.api_key}
    if is_main:
        sources |= {"the api_key setting": settings.api_key, "SPECBOUND_API_KEY": os.getenv("SPECBOUND_API_KEY")}
    if rest:
        sources |= {"the api_keys setting": settings.api_keys.get(provider), variable: os.getenv(variable)}
    keys = [Key(name, one.get_secret_value() if isinstance(one, SecretStr) else one) for name, one in sources.items()]
    return next((key for key in keys if key.value), keys[-1])


def first_key_in(variables: Iterable[str]) -> Key | None:
    return next((Key(name, os.environ[name]) for name in variables if os.environ.get(name)), None)


def route_for(name: str, key: Key) -> ProviderRoute:
    """Find a model's provider, address and key. DSPy is always handed the key, so that it never looks for one."""
    prefix = re.split("[/:]", name)[0]
    if prefix.lower().replace("_", "-") in _SIGNED_IN:
        raise _signs_in(name)
    try:
        route = resolve(dspy.LM(name, engine="lm15"))
    except (lm15.LM15Error, dspy.LMError, ValueError):
        raise _unknown(name, prefix) from None
    # A provider that the user registered with DSPy can only take a key.
    if known := lookup(route.provider):
        if known.credential_policy not in _TAKE_A_KEY:
            raise _signs_in(name)
        if not key.value and known.env_keys:
            if not (found := first_key_in(known.env_keys)):
                remedy = f"Set {' or '.join(known.env_keys)}"
                raise ModelUnavailable(f"There is no key for {name}. {remedy}.", lasting=True, code="access")
            key = found
    return ProviderRoute(route.provider, None if route.declared else _address(name, prefix, route.provider), key)


def refuse_sign_in(lm: Any) -> None:
    """Refuse a user's `dspy.LM` that would use a chat program's subscription. A cloud identity is fine."""
    provider = provider_and_name(lm)[0] if isinstance(lm.engine, str) else None
    if provider in _SIGNED_IN or (provider == "xai" and not (lm.kwargs.get("api_key") or os.getenv("XAI_API_KEY"))):
        raise _signs_in(lm.model)


def provider_and_name(lm: Any) -> tuple[str, str]:
    try:
        route = resolve(lm)
    except (lm15.LM15Error, dspy.LMError, AttributeError):  # The user's LM has an engine of its own.
        provider, _, name = lm.model.partition("/")
        return provider, name
    return route.provider, route.model


def _address(name: str, prefix: str, provider: str) -> str | None:
    """The address in the provider's variable. Their own clients add the API's version to it, and DSPy's does not."""
    owners = [
        provider.removesuffix("-chat") if prefix == name else prefix,
        *(["ollama"] if provider == "ollama" else []),
    ]
    variables = [f"{owner.upper()}_{ending}" for owner in owners for ending in ("API_BASE", "BASE_URL")]
    variable = next((one for one in variables if os.environ.get(one, "").strip()), None)
    if variable is None:
        return None
    address = os.environ[variable].strip().rstrip("/")
    if provider == "ollama" and "://" not in address:
        address = f"http://{address}"
    if not is_address(address):
        raise SpecboundError(f"{variable} must look like https://HOST, with no key or password in it.")
    if provider in {"anthropic", "ollama"}:
        return address.removesuffix("/messages").removesuffix("/v1") + "/v1"
    version = {"gemini": "/v1beta", "vllm": "/v1"}.get(provider, "")
    return address if urlsplit(address).path else address + version


def is_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    return parts.scheme in {"http", "https"} and bool(parts.hostname) and not parts.username


def _signs_in(name: str) -> SpecboundError:
    return SpecboundError(
        f"The model {name!r} would use another program's sign-in, which Specbound never reads. "
        f"Name agent, to have your coding agent answer, or a provider with its key: {_PROVIDERS}."
    )


def _unknown(name: str, prefix: str) -> SpecboundError:
    address = _BY_BASE_URL.get(prefix)
    way = f"Leave out {prefix}/, give the base URL {address}, and put the key in SPECBOUND_API_KEY. " if address else ""
    return SpecboundError(
        f"Unknown model {name!r}. {way}Models are local, local:FILE.gguf, agent, none, any name with a server's base "
        f"URL, and PROVIDER/NAME for these: {_PROVIDERS}."
    )
