"""A DSPy engine for any server with OpenAI's chat completions. It asks the server for nothing else."""

from dataclasses import replace
from typing import Any

from dspy import lm15
from dspy._vendor.lm15.transports import StdlibTransport


class ChatServer:
    """DSPy's own route would post to `/responses`, and would mend a function call's broken arguments in silence."""

    supports_response_schema = True
    supported_params = frozenset({"response_format"})

    def __init__(self, name: str, base_url: str, key: str, *, timeout: float, use_proxy: bool = True) -> None:
        self._name = name
        # Ollama knows only the older spelling of the limit, and OpenAI's reasoning models are sent none.
        compat = lm15.OpenAIChatCompat(max_tokens_field="max_tokens")
        transport = StdlibTransport(read_timeout=timeout, write_timeout=timeout, trust_env=use_proxy)
        self._client = lm15.OpenAIChatLM(api_key=key, transport=transport, base_url=base_url, compat=compat)

    def complete(self, request: Any) -> Any:
        return self._client.complete(replace(request, model=self._name))

    def __deepcopy__(self, memo: object) -> "ChatServer":
        """Optimisers copy programs freely; the connections are shared."""
        return self
