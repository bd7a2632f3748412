"""DSPy engines, for where DSPy's own route to a model falls short."""

import asyncio
import json
import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, Self

from dspy import lm15
from dspy.clients.engines import LM15Engine

from specbound.models.dspy_internals import StdlibTransport, TransportResponse

_NEWER_LIMIT = "max_completion_tokens"
_USE_NEWER_LIMIT = re.compile(rf"(?i)use\W+{_NEWER_LIMIT}")
_OPENAI_CACHE_MARK = re.compile(rb'"prompt_cache_breakpoint": ?\{"mode": ?"explicit"\}')
_RETRY_DELAY = re.compile(rb'"retryDelay\\?"\s*:\s*\\?"(\d+(?:\.\d+)?)s')


class _Transport(StdlibTransport):
    """Puts an error's body where DSPy looks for it: the cause under "error", and Gemini's wait in a header."""

    def stream(self, request: Any) -> Any:
        response = super().stream(request)
        if response.status < 400:
            return response
        with response:
            body = response.read()
        waits = [("retry-after", delay.decode()) for delay in _RETRY_DELAY.findall(body)]
        return TransportResponse(
            status=response.status,
            reason=response.reason,
            headers=[*response.headers, *waits],
            http_version=response.http_version,
            chunks=iter([_in_envelope(body)]),
            release=lambda is_read: None,
        )


class _OpenRouterTransport(_Transport):
    """Puts Anthropic's cache mark, which OpenRouter takes, in place of OpenAI's, which DSPy sends."""

    def stream(self, request: Any) -> Any:
        body = _OPENAI_CACHE_MARK.sub(b'"cache_control":{"type":"ephemeral"}', request.body)
        return super().stream(replace(request, body=body))


def _in_envelope(body: bytes) -> bytes:
    """Gemini's chat endpoint puts its error in a list, and vLLM and FastAPI put theirs at the top.

    OpenRouter says only that its provider returned an error, and keeps that error apart.
    """
    try:
        said = json.loads(body)
    except ValueError:
        return body
    said = said[0] if isinstance(said, list) and said else said
    if isinstance(said, dict) and "error" not in said:
        said = {"error": said | {"message": str(said.get("message") or said.get("detail") or said)}}
    match said:
        case {"error": {"metadata": {"raw": raw}} as error} if raw:
            error["message"] = f"{error.get('message')}: {_message_in(raw)}"
    return json.dumps(said).encode()


def _message_in(raw: Any) -> str:
    with suppress(ValueError, TypeError):
        raw = json.loads(raw)
    match raw:
        case {"error": {"message": message}} | [{"error": {"message": message}}] | {"message": message}:
            return str(message)
    return str(raw)


class SharedEngine:
    """A DSPy engine that takes a response schema, and that copies of a program share."""

    supports_response_schema = True
    supported_params = frozenset({"response_format"})

    def __deepcopy__(self, memo: object) -> Self:
        """Optimisers copy programs freely; connections and a loaded model are shared."""
        return self


class ChatServer(SharedEngine):
    """Any server with OpenAI's chat completions. DSPy would post to `/responses`, and repair broken arguments.

    `other_name` is tried if the server does not know `name`, and is used from then on if it knows that.
    """

    def __init__(
        self, name: str, base_url: str, key: str, *, timeout: float, use_proxy: bool = True, other_name: str = ""
    ) -> None:
        self._name, self._other_name, self._limit_field = name, other_name or name, "max_tokens"
        transport = _Transport(read_timeout=timeout, write_timeout=timeout, trust_env=use_proxy)
        client = partial(lm15.OpenAIChatLM, api_key=key, transport=transport, base_url=base_url)
        # Ollama knows only the older spelling of a reply limit, and OpenAI's reasoning models only the newer.
        self._clients = {
            field: client(compat=lm15.OpenAIChatCompat(max_tokens_field=field))
            for field in ("max_tokens", _NEWER_LIMIT)
        }

    def complete(self, request: Any) -> Any:
        name, limit_field = self._name, self._limit_field
        while True:
            try:
                response = self._clients[limit_field].complete(replace(request, model=name))
            except lm15.InvalidRequestError as error:
                if not _is_unknown_model(error):
                    self._name = name
                elif name != self._other_name:
                    name = self._other_name
                    continue
                if limit_field == _NEWER_LIMIT or not _USE_NEWER_LIMIT.search(error.message):
                    raise
                self._limit_field = limit_field = _NEWER_LIMIT
            else:
                self._name = name
                return response


def _is_unknown_model(error: Any) -> bool:
    """OpenRouter and LiteLLM's proxy say so with HTTP 400."""
    is_worded = re.search(r"(?i)not a valid model|invalid model", error.message)
    return bool(isinstance(error, lm15.UnsupportedModelError) or error.status == 404 or is_worded)


class Hosted(SharedEngine):
    """DSPy's own client for a provider, on a transport that reads the whole of its errors."""

    def __init__(self, provider: str, base_url: str | None, key: str, *, timeout: float) -> None:
        transport = _OpenRouterTransport if provider == "openrouter" else _Transport
        config = lm15.RouterConfig(
            api_keys={provider: key},
            base_urls={provider: base_url} if base_url else None,
            transport=transport(read_timeout=timeout, write_timeout=timeout),
        )
        self.complete = LM15Engine(config, model_type="auto").complete


class InThread(SharedEngine):
    """The async form of an engine."""

    def __init__(self, engine: Any) -> None:
        self._engine = engine

    async def complete(self, request: Any) -> Any:
        return await asyncio.to_thread(self._engine.complete, request)
