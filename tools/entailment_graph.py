"""Writes metrics/meaning/entailment.npz: DeBERTa-v3 as an ONNX graph for one pair, with 8-bit products and no weights.

A few inputs of each matrix are a hundred times as large as the rest, and would leave those no precision in 8 bits. They
are found by running the original on the project's own sentences, and stay in floating point.
`make entailment-graph` runs this in an environment with torch, and `make entailment-speed` compares the result with
the original.
"""

import json
from pathlib import Path

import numpy as np
import torch
from onnx import TensorProto, helper, numpy_helper
from transformers import AutoModelForSequenceClassification, AutoTokenizer
from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

from specbound.metrics.meaning.quantized import REPOSITORY, SHIPPED, WEIGHTS_FILE, tensors

LAYERS, HEADS, WIDTH, POSITIONS = 12, 12, 768, 512
OUTLIERS = 32
SAMPLES = Path(__file__).parent.parent / "datasets" / "pairs.jsonl"


def find_outliers() -> dict[str, np.ndarray]:
    model = AutoModelForSequenceClassification.from_pretrained(REPOSITORY, dtype=torch.float32).eval()
    tokenizer = AutoTokenizer.from_pretrained(REPOSITORY)
    largest: dict[str, torch.Tensor] = {}

    def watch(name: str, given: torch.Tensor) -> None:
        if given.shape[1] < POSITIONS:  # The table of distances goes through two of the matrices too.
            largest[name] = given[0].abs().amax(0).maximum(largest.get(name, torch.zeros(1)))

    for name, module in model.named_modules():
        if isinstance(module, torch.nn.Linear) and ".layer." in name:
            module.register_forward_pre_hook(lambda _, inputs, name=name: watch(name, inputs[0]))
    with torch.inference_mode():
        for row in map(json.loads, SAMPLES.read_text(encoding="utf-8").splitlines()[::4]):
            model(**tokenizer(row["first"], row["second"], return_tensors="pt"))
    return {name: np.sort(sizes.topk(OUTLIERS).indices.numpy()) for name, sizes in largest.items()}


class Graph:
    def __init__(self, outliers: dict[str, np.ndarray]) -> None:
        self.outliers, self.nodes, self.constants = outliers, [], []
        self.weights, self.shapes, offset = {}, {}, 0
        for name, tensor in tensors(outliers):
            kind = helper.np_dtype_to_tensor_dtype(tensor.dtype)
            stored = TensorProto(name=name, dims=tensor.shape, data_type=kind, data_location=TensorProto.EXTERNAL)
            for key, value in {"location": WEIGHTS_FILE, "offset": offset, "length": tensor.nbytes}.items():
                stored.external_data.add(key=key, value=str(value))
            self.weights[name], self.shapes[name], offset = stored, tensor.shape, offset + tensor.nbytes

    def constant(self, value: object, dtype: type = np.int64) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(value, dtype=dtype), f"c{len(self.constants)}"))
        return self.constants[-1].name

    def op(self, kind: str, *inputs: str, **attributes: object) -> str:
        domain = "com.microsoft" if kind in ("DynamicQuantizeMatMul", "FusedMatMul", "Gelu") else ""
        self.nodes.append(helper.make_node(kind, inputs, [f"n{len(self.nodes)}"], domain=domain, **attributes))
        return self.nodes[-1].output[0]

    def dense(self, given: str, layer: str) -> str:
        if layer not in self.outliers:
            return self.op("Gemm", given, f"{layer}.weight", f"{layer}.bias", transB=1)
        mask = np.ones(self.shapes[f"{layer}.weight"][0])
        mask[self.outliers[layer]] = 0
        ordinary = self.op("Mul", given, self.constant(mask, np.float32))
        product = self.op("DynamicQuantizeMatMul", ordinary, f"{layer}.weight", f"{layer}.scale", "", f"{layer}.bias")
        large = self.op("Gather", given, self.constant(self.outliers[layer]), axis=1)
        return self.op("Gemm", large, f"{layer}.outliers", product)

    def normalised(self, given: str, layer: str) -> str:
        return self.op("LayerNormalization", given, f"{layer}.weight", f"{layer}.bias", epsilon=1e-7)

    def heads(self, given: str) -> str:
        return self.op(
            "Transpose", self.op("Reshape", given, self.constant([-1, HEADS, WIDTH // HEADS])), perm=[1, 0, 2]
        )

    def distances(self) -> tuple[str, str, str]:
        """The rows of the distance table that this length needs, and each two tokens' place among them, both ways."""
        op, constant = self.op, self.constant
        length = op("Size", "ids")
        steps = op("Range", constant(0), length, constant(1))
        reach = op(
            "Range", op("Sub", constant(POSITIONS), length), op("Add", constant(POSITIONS - 1), length), constant(1)
        )
        buckets = make_log_bucket_position(torch.arange(1 - POSITIONS, POSITIONS), POSITIONS // 2, POSITIONS).numpy()
        rows = op("Gather", constant(np.clip(buckets + POSITIONS // 2, 0, POSITIONS - 1)), reach)
        places = op("Add", op("Sub", op("Unsqueeze", steps, constant([1])), steps), op("Sub", length, constant(1)))
        return rows, *(op("Expand", one, constant([HEADS, 1, 1])) for one in (places, op("Transpose", places)))

    def attention(self, given: str, layer: str, distances: tuple[str, str, str]) -> str:
        op, (rows, forwards, backwards) = self.op, distances
        query, key, value = (self.heads(self.dense(given, f"{layer}.{one}_proj")) for one in ("query", "key", "value"))

        def by_distance(content: str, projection: str, places: str) -> str:
            table = self.heads(op("Gather", f"{layer}.{projection}_proj.distances", rows))
            return op("GatherElements", op("FusedMatMul", content, table, transB=1), places, axis=2)

        scores = op(
            "Sum",
            op("FusedMatMul", query, key, transB=1),
            by_distance(query, "key", forwards),
            op("Transpose", by_distance(key, "query", backwards), perm=[0, 2, 1]),
        )
        shares = op("Softmax", op("Mul", scores, self.constant((3 * WIDTH / HEADS) ** -0.5, np.float32)))
        return op("Reshape", op("Transpose", op("MatMul", shares, value), perm=[1, 0, 2]), self.constant([-1, WIDTH]))

    def serialised(self) -> bytes:
        op, distances = self.op, self.distances()
        state = op("Cast", op("Gather", "deberta.embeddings.word_embeddings.weight", "ids"), to=TensorProto.FLOAT)
        state = self.normalised(state, "deberta.embeddings.LayerNorm")
        for number in range(LAYERS):
            layer = f"deberta.encoder.layer.{number}"
            attended = self.attention(state, f"{layer}.attention.self", distances)
            if number == LAYERS - 1:  # The answer is read from the first token alone.
                attended, state = (op("Gather", one, self.constant([0])) for one in (attended, state))
            attended = self.dense(attended, f"{layer}.attention.output.dense")
            state = self.normalised(op("Add", attended, state), f"{layer}.attention.output.LayerNorm")
            widened = op("Gelu", self.dense(state, f"{layer}.intermediate.dense"))
            narrowed = self.dense(widened, f"{layer}.output.dense")
            state = self.normalised(op("Add", narrowed, state), f"{layer}.output.LayerNorm")
        answer = op("Softmax", self.dense(op("Gelu", self.dense(state, "pooler.dense")), "classifier"))
        used = {name for node in self.nodes for name in node.input}
        graph = helper.make_graph(
            self.nodes,
            "entailment",
            [helper.make_tensor_value_info("ids", TensorProto.INT64, ["length"])],
            [helper.make_tensor_value_info(answer, TensorProto.FLOAT, [1, 3])],
            [*self.constants, *(stored for name, stored in self.weights.items() if name in used)],
        )
        versions = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString()


if __name__ == "__main__":
    found = find_outliers()
    np.savez_compressed(SHIPPED, graph=np.frombuffer(Graph(found).serialised(), dtype=np.uint8), **found)
