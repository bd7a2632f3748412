"""Stores the publisher's entailment model in 8 bits, once, beside the weightless graph that this package ships."""

from collections.abc import Iterator, Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from specbound.disk import private_folder, replacing
from specbound.metrics.meaning.hub import fetch
from specbound.signatures.errors import SpecboundError

REPOSITORY = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
# `make entailment-graph` writes it: the graph, and for each matrix the inputs that are too large for 8 bits.
SHIPPED = Path(__file__).with_name("entailment.npz")
WEIGHTS_FILE = "weights.bin"
# A processor without VNNI adds two products in 16 bits, which a weight over this would overflow.
_LARGEST = 63


def tensors(outliers: Mapping[str, NDArray[np.int64]]) -> Iterator[tuple[str, NDArray[Any]]]:
    """What the graph reads from `WEIGHTS_FILE`, in the file's order."""
    from safetensors import safe_open

    with safe_open(fetch(REPOSITORY, "model.safetensors"), "numpy") as published:

        def read(name: str) -> NDArray[np.float32]:
            return np.asarray(published.get_tensor(name), dtype=np.float32)

        distances = read("deberta.encoder.rel_embeddings.weight")
        distances = (distances - distances.mean(axis=1, keepdims=True)) / distances.std(axis=1, keepdims=True)
        distances = distances * read("deberta.encoder.LayerNorm.weight") + read("deberta.encoder.LayerNorm.bias")
        for name in sorted(published.keys()):
            layer = name.removesuffix(".weight")
            if layer not in outliers:
                yield name, published.get_tensor(name) if "word_embeddings" in name else read(name)
                continue
            matrix = read(name).T
            if layer.endswith(("query_proj", "key_proj")):
                # The original projects every distance again for each pair, which is most of its work on a short one.
                yield f"{layer}.distances", distances @ matrix + read(f"{layer}.bias")
            yield f"{layer}.outliers", matrix[outliers[layer]]
            matrix[outliers[layer]] = 0
            scale = np.abs(matrix).max(axis=0) / _LARGEST
            yield f"{layer}.scale", scale
            yield name, np.round(matrix / scale).astype(np.int8)


def stored_graph() -> Path:
    """The path of the stored model. Its graph is written last, so an interrupted run leaves nothing to trust."""
    from filelock import FileLock

    try:
        folder = private_folder("cache", "models", f"entailment-{sha256(SHIPPED.read_bytes()).hexdigest()[:12]}")
        if not (graph := folder / "model.onnx").exists():
            with FileLock(folder / "lock"):
                if not graph.exists():
                    _store(graph)
    except OSError as error:
        raise SpecboundError(
            f"The entailment model could not be stored ({error}). "
            "Free some space, or point XDG_CACHE_HOME at a folder with room."
        ) from None
    return graph


def _store(graph: Path) -> None:
    with np.load(SHIPPED) as shipped:
        with replacing(graph.with_name(WEIGHTS_FILE)) as staged, staged.open("wb") as file:
            file.writelines(np.ascontiguousarray(tensor).data for _, tensor in tensors(shipped))
        with replacing(graph) as staged:
            staged.write_bytes(shipped["graph"].tobytes())
