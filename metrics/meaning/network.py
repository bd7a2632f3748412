"""Runs a small model on ONNX Runtime, one text to a thread."""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar

from specbound.metrics.meaning.hub import fetch

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_MOST_THREADS = 8


class Network:
    """Each text runs alone, so nothing is spent on padding and no result depends on its neighbours."""

    def __init__(self, repository: str, graph: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(fetch(repository, "tokenizer.json")))
        tokenizer.truncation = tokenizer.padding = None
        self._tokenizer = tokenizer.compile()
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # With a pool of its own, idle threads would spin and take a core from the language model.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(str(graph), options)

    def tokens(self, text: str) -> list[int]:
        """With the model's marks for the start and the end."""
        return list(self._tokenizer.encode(text.encode(errors="replace").decode()).ids)

    def run(self, **inputs: Any) -> Any:
        return self._session.run(None, inputs)[0]


def loaded_once(load: Callable[[], Network]) -> Callable[[], Network]:
    """Threads that ask at the same moment wait for one load."""
    lock, remembered = threading.Lock(), cache(load)

    @wraps(load)
    def network() -> Network:
        with lock:
            return remembered()

    return network


def on_every_core(work: Callable[[_Item], _Result], items: Iterable[_Item]) -> list[_Result]:
    """`work` is done once for equal items."""
    asked = list(items)
    distinct = list(dict.fromkeys(asked))
    if len(distinct) < 2:
        return list(map(work, asked))
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        results = dict(zip(distinct, pool.map(work, distinct), strict=True))
    return [results[item] for item in asked]
