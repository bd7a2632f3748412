"""A model that runs inside this process, on llama.cpp."""

import atexit
import json
import os
import secrets
import threading
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import dspy
import xllamacpp

from specbound.models.chat_server import ChatServer
from specbound.models.weights import gguf_file
from specbound.program.profile import Profile
from specbound.program.runtime.model import Model
from specbound.signatures.errors import SpecboundError

CONTEXT_TOKENS = 8192
# Holds the shared prefix of each predictor between its calls. The default of 8 GB would pass the memory limit.
_PROMPT_CACHE_MIB = 384
# A processor writes four replies as one batch in about the time that it takes for two.
_SLOTS = 4
_MOST_OWN_CHARACTERS = 1500
_LONGEST_REPLY_TOKENS = 1024
_PATIENCE_SECONDS = 3600
# On a processor, plain attention takes a tenth off each call.
_ATTENTION = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED


class EmbeddedServer:
    """A DSPy engine. llama.cpp always listens on a port, so it gets a key that only this process knows."""

    supports_response_schema = True
    supported_params = frozenset({"response_format"})

    def __init__(self, weights: Path) -> None:
        self._weights = weights
        self._lock = threading.Lock()
        self._turn = threading.Condition()
        self._running: list[str] = []
        self._server: Any = None
        self._client: ChatServer | None = None
        self._key = secrets.token_urlsafe(32)

    def complete(self, request: Any) -> Any:
        url, key = self.address()
        client = self._client = self._client or ChatServer(
            "local", url, key, timeout=_PATIENCE_SECONDS, use_proxy=False
        )
        request = _without_layout(request)
        prompt = "".join([request.system or "", *(message.text for message in request.messages)])
        with self._turn:
            self._turn.wait_for(lambda: all(_are_alike(prompt, other) for other in self._running))
            if not self._running:
                self._server.handle_chat_completions(_for_every_slot(request))
            self._running.append(prompt)
        try:
            return client.complete(request)
        finally:
            with self._turn:
                self._running.remove(prompt)
                self._turn.notify_all()

    def address(self) -> tuple[str, str]:
        """The server's URL and key. The model is loaded if it was not."""
        with self._lock:
            if self._server is None:
                self._start()
            return f"{self._server.listening_address}/v1", self._key

    def _start(self) -> None:
        params = xllamacpp.CommonParams()
        params.model.path = str(self._weights)
        params.n_ctx, params.n_parallel, params.cache_ram_mib = CONTEXT_TOKENS, _SLOTS, _PROMPT_CACHE_MIB
        params.kv_unified, params.cache_idle_slots = True, False
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = _threads()
        params.flash_attn_type = _ATTENTION
        # The weights are repacked for this processor, so a memory map would hold them twice.
        params.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE
        params.hostnames, params.port, params.api_keys = ["127.0.0.1"], 0, [self._key]
        params.offline, params.ui, params.endpoint_slots, params.warmup, params.verbosity = True, False, False, False, 0
        try:
            self._server = xllamacpp.Server(params)
        except RuntimeError:
            raise SpecboundError(
                f"The model in {self._weights} could not be loaded. Check that there are 4 GB of free memory, "
                "or delete the file and fetch it again."
            ) from None
        atexit.register(self._stop)

    def _stop(self) -> None:
        self._server = self._client = None

    def __deepcopy__(self, memo: object) -> "EmbeddedServer":
        """Optimisers copy programs freely; the loaded model is shared."""
        return self


def embedded_model(name: str, profile: Profile) -> Model:
    weights = gguf_file(name)
    engine = server_for(weights.absolute())
    lm = dspy.LM("embedded/local", engine=engine, cache=False, temperature=0.0, max_tokens=_LONGEST_REPLY_TOKENS)
    shown = f"local:{weights.name}" if name.lower().endswith(".gguf") else name
    profile = replace(profile, concurrent_calls=_SLOTS)
    return Model(shown, lm, profile, embedded=True, server=weights.name, explain=_explain)


@cache
def server_for(weights: Path) -> EmbeddedServer:
    """Loaded at its first call, and kept for the life of the process."""
    return EmbeddedServer(weights)


def _without_layout(request: Any) -> Any:
    """Left alone, a model indents its JSON, and a quarter of its time goes on white space."""
    if not (wanted := request.config.response_format) or "schema" not in wanted:
        return request
    layout = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}
    grammar = "%llguidance {}\nstart: %json " + json.dumps(wanted["schema"] | {"x-guidance": layout})
    return replace(request, config=replace(request.config, response_format=None, extensions={"grammar": grammar}))


def _are_alike(*prompts: str) -> bool:
    """The slots share one context, so only prompts that differ in no more than their ends fit in it together."""
    shared = max(max(map(len, prompts)) - _MOST_OWN_CHARACTERS, 0)
    return len({prompt[:shared] for prompt in prompts}) == 1


def _for_every_slot(request: Any) -> dict[str, Any]:
    """Reads the prompt once into all the slots, so that calls that start together share what they have in common."""
    turns = [("system", request.system), *((message.role, message.text) for message in request.messages)]
    messages = [{"role": role, "content": text} for role, text in turns if text]
    return {"messages": messages, "max_tokens": 1, "n_cmpl": _SLOTS}


def _explain(error: Exception) -> str:
    if isinstance(error.__cause__, SpecboundError):
        return str(error.__cause__)
    return f"The embedded model failed ({' '.join(str(error).split())[:200]}). Try again, or name another model."


def _threads() -> int:
    """Past four, half of the processors are usually second threads of a core, which only slow llama.cpp down."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return usable if usable <= 4 else min(usable // 2, 16)
