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
_MOST_THREADS, _MOST_REMEMBERED = 8, 30_000


class Network:
    """Each text runs alone, so nothing is spent on padding and no result depends on its neighbours.

    `inner` names the state of an inner layer. That keeps a sentence's tense and mood, which the last layer drops.
    """

    def __init__(self, repository: str, graph: Path, inner: str) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_file(str(fetch(repository, "tokenizer.json")))
        tokenizer.truncation = tokenizer.padding = None
        self._tokenizer = tokenizer.compile()
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # With a pool of its own, idle threads would spin and take a core from the language model.
        options.intra_op_num_threads = 1
        options.add_session_config_entry("session.model_external_initializers_file_folder_path", str(graph.parent))
        self._session = onnxruntime.InferenceSession(graph.read_bytes() + _as_output(inner), options)

    def tokens(self, text: str) -> list[int]:
        """With the model's marks for the start and the end."""
        return list(self._tokenizer.encode(text.encode(errors="replace").decode()).ids)

    def run(self, **inputs: Any) -> Any:
        """The model's own output, and the inner state."""
        return self._session.run(None, inputs)


def _as_output(name: str) -> bytes:
    """Protocol Buffers merge what is appended, so these bytes add one output to an ONNX file."""
    message = name.encode()
    for field in (1, 12, 7):  # ValueInfoProto.name, GraphProto.output and ModelProto.graph.
        message = bytes([field << 3 | 2, len(message)]) + message
    return message


def loaded_once(load: Callable[[], Network]) -> Callable[[], Network]:
    """Threads that ask at the same moment wait for one load."""
    lock, remembered = threading.Lock(), cache(load)

    @wraps(load)
    def network() -> Network:
        with lock:
            return remembered()

    return network


def in_bulk(
    work: Callable[[_Item], _Result], known: dict[_Item, _Result] | None = None
) -> Callable[[Iterable[_Item]], list[_Result]]:
    """`work` for many items: on every core, and only for those that it has not lately done."""
    done = {} if known is None else known

    def each(items: Iterable[_Item]) -> list[_Result]:
        asked = list(items)
        results = {item: result for item in asked if (result := done.get(item)) is not None}
        new = [item for item in dict.fromkeys(asked) if item not in results]
        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
            results |= zip(new, pool.map(work, new) if len(new) > 1 else map(work, new), strict=True)
        if len(done) > _MOST_REMEMBERED:
            done.clear()
        done.update(results)
        return [results[item] for item in asked]

    return each
