"""Converts a BERT or RoBERTa checkpoint, as its publisher ships it, to an int8 ONNX graph without torch."""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

# ONNX Runtime's own operators, each of which does the work of many standard ones.
_FUSED = "com.microsoft"
# Seven bits, since products of full bytes overflow on x86 processors that lack VNNI.
_LARGEST_WEIGHT = 63


class _Graph:
    """Collects the nodes and weights of a graph that reads one text, without padding."""

    def __init__(self, checkpoint: Path, correction: Path | None) -> None:
        self.config = json.loads((checkpoint / "config.json").read_text())
        body = f"{self.config['model_type']}."
        self._tensors = {
            name.removeprefix(body): tensor for name, tensor in load_file(checkpoint / "model.safetensors").items()
        }
        factors = {
            name: each.astype(np.float32) for name, each in (load_file(correction) if correction else {}).items()
        }
        for layer in {name.rpartition(".")[0] for name in factors}:
            self._tensors[f"{layer}.weight"] += factors[f"{layer}.up"] @ factors[f"{layer}.down"]
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[TensorProto] = []

    def node(self, operator: str, *inputs: str | NDArray[Any], outputs: int = 1, **attributes: Any) -> Any:
        names = [f"node{len(self.nodes)}.{number}" for number in range(outputs)]
        named = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self.nodes.append(helper.make_node(operator, named, names, **attributes))
        return names if outputs > 1 else names[0]

    def tensor(self, name: str) -> NDArray[np.float32]:
        return self._tensors[name].astype(np.float32, copy=False)

    def look_up(self, table: str, ids: str) -> Any:
        rows, scales = _quantized(self.tensor(f"embeddings.{table}_embeddings.weight"), 127)
        found = self.node("Cast", self.node("Gather", rows, ids), to=TensorProto.FLOAT)
        return self.node("Mul", found, self.node("Gather", scales[:, None], ids))

    def linear(self, value: str, *names: str) -> Any:
        """Several names are stacked into one matrix, and multiplied in one step."""
        weight, bias = (
            np.concatenate([self.tensor(f"{name}.{part}") for name in names]) for part in ("weight", "bias")
        )
        rows, scales = _quantized(weight, _LARGEST_WEIGHT)
        return self.node("DynamicQuantizeMatMul", value, rows.T.copy(), scales, "", bias, domain=_FUSED)

    def exact_linear(self, value: str, name: str) -> Any:
        product = self.node("MatMul", value, self.tensor(f"{name}.weight").T.copy())
        return self.node("Add", product, self.tensor(f"{name}.bias"))

    def add_and_normalize(self, value: str, skipped: str, name: str) -> Any:
        scale, shift = self.tensor(f"{name}.LayerNorm.weight"), self.tensor(f"{name}.LayerNorm.bias")
        epsilon = self.config["layer_norm_eps"]
        return self.node("SkipLayerNormalization", value, skipped, scale, shift, epsilon=epsilon, domain=_FUSED)

    def _constant(self, value: NDArray[Any]) -> str:
        self.weights.append(numpy_helper.from_array(value, name := f"weight{len(self.weights)}"))
        return name


def _quantized(matrix: NDArray[np.float32], largest: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scales = (np.maximum(np.abs(matrix).max(axis=1), 1e-12) / largest).astype(np.float32)
    return np.round(matrix / scales[:, None]).astype(np.int8), scales


def _encoder(graph: _Graph, *, only_first_token: bool) -> Any:
    # RoBERTa counts positions from just after its padding token.
    first = graph.config["pad_token_id"] + 1 if graph.config["model_type"] == "roberta" else 0
    positions = graph.look_up("position", graph.node("Add", "positions", np.array(first, np.int64)))
    tokens = graph.node("Add", graph.look_up("word", "tokens"), graph.look_up("token_type", "segments"))
    state = graph.add_and_normalize(tokens, positions, "embeddings")
    layers = [f"encoder.layer.{number}" for number in range(graph.config["num_hidden_layers"])]
    for layer in layers:
        stacked = graph.linear(state, *(f"{layer}.attention.self.{role}" for role in ("query", "key", "value")))
        roles = graph.node("Split", stacked, axis=2, outputs=3)
        heard = graph.node("MultiHeadAttention", *roles, num_heads=graph.config["num_attention_heads"], domain=_FUSED)
        if only_first_token and layer == layers[-1]:
            # Nothing reads the other tokens from here on, and leaving them out saves an eighth of the work.
            heard, state = (graph.node("Gather", each, np.array([0], np.int64), axis=1) for each in (heard, state))
        mixed = graph.linear(heard, f"{layer}.attention.output.dense")
        state = graph.add_and_normalize(mixed, state, f"{layer}.attention.output")
        wide = graph.node("Gelu", graph.linear(state, f"{layer}.intermediate.dense"), domain=_FUSED)
        state = graph.add_and_normalize(graph.linear(wide, f"{layer}.output.dense"), state, f"{layer}.output")
    return state


def convert(checkpoint: Path, target: Path, correction: Path | None = None) -> None:
    """A `correction` holds pairs of low-rank factors, whose products are added to the layers that they name."""
    graph = _Graph(checkpoint, correction)
    finds_spans = graph.config["architectures"][0].endswith("ForQuestionAnswering")
    state = _encoder(graph, only_first_token=not finds_spans)
    if finds_spans:
        logits = graph.exact_linear(state, "qa_outputs")
    else:
        first_token = graph.node("Gather", state, np.array(0, np.int64), axis=1)
        logits = graph.exact_linear(graph.node("Tanh", graph.exact_linear(first_token, "pooler.dense")), "classifier")
    names = ("tokens", "segments", "positions")
    inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, [1, "length"]) for name in names]
    outputs = [helper.make_tensor_value_info(logits, TensorProto.FLOAT, None)]
    whole = helper.make_graph(graph.nodes, "encoder", inputs, outputs, graph.weights)
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
    onnx.save(helper.make_model(whole, opset_imports=versions, ir_version=8), target)


if __name__ == "__main__":
    convert(*map(Path, sys.argv[1:]))
