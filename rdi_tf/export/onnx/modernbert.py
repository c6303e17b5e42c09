"""ModernBERT's classifier."""

import functools
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from onnx import TensorProto

from rdi_tf.export.onnx.attention import attend
from rdi_tf.export.onnx.graph import Graph
from rdi_tf.export.onnx.layout import HIDDEN, Row

_GLOBAL, _LOCAL = "full_attention", "sliding_attention"


def logits(graph: Graph, layout: Row, inputs: Mapping[str, str], config: Mapping[str, Any]) -> str:
    """`[rows, labels]`."""
    op, heads, width = graph.op, config["num_attention_heads"], config["hidden_size"]
    norm = functools.partial(graph.norm, epsilon=config.get("norm_eps", 1e-5))
    kinds, by_first = _layer_types(config), config.get("classifier_pooling", "cls") == "cls"
    # Only the distance between two tokens counts, so padding on the left changes nothing.
    places = op("Range", 0, op("Gather", op("Shape", layout.mask), 1), 1)
    places = op("Cast", op("Unsqueeze", places, [1]), to=TensorProto.FLOAT)
    rotations = {
        kind: _rotation(graph, places, _theta(config, kind), width // heads)
        for kind in dict.fromkeys(kinds)
    }
    distances = op("Abs", op("Sub", places, op("Transpose", places)))
    far = op("Greater", distances, float(config.get("local_attention", 128) // 2))
    biases = {_GLOBAL: None, _LOCAL: op("Where", far, HIDDEN, 0.0)}

    x = graph.embedding(layout.inputs(inputs["input_ids"]), "model.embeddings.tok_embeddings")
    x = norm(x, "model.embeddings.norm")
    for number, kind in enumerate(kinds):
        at = f"model.layers.{number}."
        normed = norm(x, f"{at}attn_norm") if number else x
        projections = _parts(graph, f"{at}attn.Wqkv", 3)
        attended = attend(graph, layout, normed, projections, heads, rotations[kind], biases[kind])
        if by_first and number == len(kinds) - 1:
            x, attended = (op("Gather", part, layout.firsts) for part in (x, attended))
        x = op("Add", x, graph.layer(attended, f"{at}attn.Wo"))
        normed = norm(x, f"{at}mlp_norm")
        wide, gate = (graph.dense(normed, *part) for part in _parts(graph, f"{at}mlp.Wi", 2))
        wide = op("Mul", graph.activation(wide, config.get("hidden_activation", "gelu")), gate)
        x = op("Add", x, graph.layer(wide, f"{at}mlp.Wo"))
    x = norm(x, "model.final_norm")
    if not by_first:
        real = op("Cast", op("Unsqueeze", layout.mask, [2]), to=TensorProto.FLOAT)
        total = op("ReduceSum", op("Mul", layout.rows(x, width), real), [1], keepdims=0)
        x = op("Div", total, op("ReduceSum", real, [1], keepdims=0))
    x = graph.layer(x, "head.dense", exact=True)
    x = norm(graph.activation(x, config.get("classifier_activation", "gelu")), "head.norm")
    return graph.layer(x, "classifier", exact=True)


def _parts(graph: Graph, name: str, count: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """The weights and biases of `count` dense layers that are stored as one."""
    weight, bias = graph.parameters(name)
    return list(zip(np.split(weight, count), np.split(bias, count), strict=True))


def _rotation(graph: Graph, places: str, theta: float, size: int) -> Callable[[str], str]:
    """Rotary embedding at `[length, 1]` places, for `[rows, heads, length, size]` values."""
    op, half = graph.op, size // 2
    angles = op("Mul", places, np.tile(float(theta) ** -(np.arange(half) / half), 2))
    cos, sin = op("Cos", angles), op("Mul", op("Sin", angles), np.repeat([-1.0, 1.0], half))

    def rotate(x: str) -> str:
        halves = (op("Slice", x, [start], [start + half], [3]) for start in (half, 0))
        return op("Add", op("Mul", x, cos), op("Mul", op("Concat", *halves, axis=3), sin))

    return rotate


def _layer_types(config: Mapping[str, Any]) -> list[str]:
    """Transformers 5 lists them, where Transformers 4 gives their period."""
    period, layers = config.get("global_attn_every_n_layers", 3), config["num_hidden_layers"]
    return config.get("layer_types") or [_LOCAL if n % period else _GLOBAL for n in range(layers)]


def _theta(config: Mapping[str, Any], kind: str) -> float:
    if "rope_parameters" in config:
        return float(config["rope_parameters"][kind]["rope_theta"])
    return float(config["global_rope_theta" if kind == _GLOBAL else "local_rope_theta"])
