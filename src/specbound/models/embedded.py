"""A model that runs inside this process, on llama.cpp."""

import atexit
import json
import os
import secrets
import threading
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

import dspy
import xllamacpp
from dspy import lm15

from specbound.models.chat_server import ChatServer, SharedEngine
from specbound.models.prefix_cache import fetch_prefix, keep_prefix, prefix_name
from specbound.models.weights import gguf_file
from specbound.program.profile import Profile
from specbound.program.runtime.job import Model
from specbound.signatures.errors import SpecboundError

CONTEXT_TOKENS = 4096
# Holds the shared prefix of each predictor between its calls. The default of 8 GB would pass the memory limit.
_PROMPT_CACHE_MIB = 256
# A processor writes four replies as one batch in about the time that it takes for two.
_SLOTS = 4
_MOST_OWN_CHARACTERS = 600
_STATE = "prompt.state"
_LONGEST_REPLY_TOKENS = 1024
_PATIENCE_SECONDS = 3600
# On a processor, plain attention takes a tenth off each call.
_ATTENTION = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED


class EmbeddedServer(SharedEngine):
    """A DSPy engine. llama.cpp always listens on a port, so it gets a key that only this process knows."""

    def __init__(self, weights: Path) -> None:
        self._weights = weights
        self._lock = threading.Lock()
        self._turn = threading.Condition()
        self._running: dict[int, str] = {}
        self._reader = ""
        self._prefix: str | None = None
        self._server: Any = None
        self._client: ChatServer | None = None
        self._key = secrets.token_urlsafe(32)
        self._scratch = TemporaryDirectory(prefix="specbound-", ignore_cleanup_errors=True)

    def complete(self, request: Any) -> Any:
        """Answer a request.

        Calls with nearly the same prompt run together. The first reads it, and the others copy that slot's state.
        """
        url, key = self.address()
        client = self._client = self._client or ChatServer(
            "local", url, key, timeout=_PATIENCE_SECONDS, use_proxy=False
        )
        prompt = "".join([request.system or "", *(message.text for message in request.messages)])
        with self._turn:
            self._turn.wait_for(lambda: len(self._running) < _SLOTS and _are_alike(prompt, *self._running.values()))
            slot = min(set(range(_SLOTS)) - self._running.keys())
            if not self._running:
                self._load_prefix(client, request, slot)
                _read(client, request, slot)
            self._copy_state(slot, "restore" if self._running else "save")
            self._running[slot] = prompt
        try:
            return client.complete(_in_slot(_without_layout(request), slot))
        finally:
            with self._turn:
                del self._running[slot]
                if not self._running:
                    Path(self._scratch.name, _STATE).unlink(missing_ok=True)
                self._turn.notify_all()

    def _load_prefix(self, client: ChatServer, request: Any, slot: int) -> None:
        """Puts the slot in the state of having read the request's instructions and examples."""
        last, self._prefix = self._prefix, prefix_name(request, self._reader)
        if self._prefix is None or self._prefix == last:
            return
        state = Path(self._scratch.name, _STATE)
        if not (fetch_prefix(self._prefix, state) and self._copy_state(slot, "restore")):
            _read(client, replace(request, messages=(*request.messages[:-1], lm15.Message.user("?"))), slot)
            if self._copy_state(slot, "save"):
                keep_prefix(self._prefix, state)

    def _copy_state(self, slot: int, action: str) -> bool:
        """If this fails, as on a full disk, a prompt is only read twice."""
        url, key = self.address()
        call = Request(
            f"{url.removesuffix('/v1')}/slots/{slot}?action={action}",
            json.dumps({"filename": _STATE}).encode(),
            {"Authorization": f"Bearer {key}", "Content-Type": "application/json"},
        )
        try:
            build_opener(ProxyHandler({})).open(call, timeout=_PATIENCE_SECONDS).close()
        except OSError:
            return False
        return True

    def address(self) -> tuple[str, str]:
        """The server's URL and key. The model is loaded if it was not."""
        with self._lock:
            if self._server is None:
                self._start()
            return f"{self._server.listening_address}/v1", self._key

    def _start(self) -> None:
        params = xllamacpp.CommonParams()
        params.model.path = str(self._weights)
        params.n_ctx, params.n_parallel, params.cache_ram_mib = CONTEXT_TOKENS * _SLOTS, _SLOTS, _PROMPT_CACHE_MIB
        params.kv_unified, params.cache_idle_slots, params.slot_save_path = False, False, self._scratch.name + os.sep
        params.cache_type_k = xllamacpp.ggml_type.GGML_TYPE_Q8_0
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
        self._reader = f"{self._weights} {self._weights.stat().st_mtime_ns} {xllamacpp.__version__}"
        atexit.register(self._stop)

    def _stop(self) -> None:
        self._server = self._client = None


def embedded_model(name: str, profile: Profile) -> Model:
    weights = gguf_file(name)
    engine = server_for(weights.absolute())
    lm = dspy.LM("embedded/local", engine=engine, cache=False, temperature=0.0, max_tokens=_LONGEST_REPLY_TOKENS)
    shown = f"local:{weights.name}" if name.lower().endswith(".gguf") else name
    profile = replace(profile, concurrent_calls=_SLOTS)
    return Model(shown, lm, profile, embedded=True, server=weights.name, explain=_explain)


@cache
def server_for(weights: Path) -> EmbeddedServer:
    """The one server for these weights. It loads at its first call, and is kept for the life of the process."""
    return EmbeddedServer(weights)


def _without_layout(request: Any) -> Any:
    """Left alone, a model indents its JSON, and a quarter of its time goes on white space."""
    if not (wanted := request.config.response_format) or "schema" not in wanted:
        return request
    layout = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}
    grammar = "%llguidance {}\nstart: %json " + json.dumps(wanted["schema"] | {"x-guidance": layout})
    return replace(request, config=replace(request.config, response_format=None, extensions={"grammar": grammar}))


def _are_alike(*prompts: str) -> bool:
    """Whether they differ in no more than their ends."""
    shared = max(max(map(len, prompts)) - _MOST_OWN_CHARACTERS, 0)
    return len({prompt[:shared] for prompt in prompts}) == 1


def _read(client: ChatServer, request: Any, slot: int) -> None:
    client.complete(_in_slot(replace(request, config=lm15.Config(max_tokens=1)), slot))


def _in_slot(request: Any, slot: int) -> Any:
    extensions = {**(request.config.extensions or {}), "id_slot": slot}
    return replace(request, config=replace(request.config, extensions=extensions))


def _explain(error: Exception) -> str:
    if isinstance(error.__cause__, SpecboundError):
        return str(error.__cause__)
    return f"The embedded model failed ({' '.join(str(error).split())[:200]}). Try again, or name another model."


def _threads() -> int:
    """Past four, half of the processors are usually second threads of a core, which only slow llama.cpp down."""
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return usable if usable <= 4 else min(usable // 2, 16)
