"""Writes a Transformers sequence classifier of any supported family as one ONNX model."""

import functools
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import safetensors.numpy
from onnx import TensorProto, helper

from rdi_tf._version import __version__
from rdi_tf.errors import InputError
from rdi_tf.export.onnx_graph import (
    HIDDEN,
    RUNTIME_OPS,
    Batch,
    Graph,
    Row,
    Windows,
    attend,
    attend_from,
    attend_in_8_bits,
)
from rdi_tf.models.encoders.bert import POSITIONS, SEGMENTS, BertLayout
from rdi_tf.models.encoders.modernbert import GLOBAL, LOCAL
from rdi_tf.models.encoders.presets import FAMILIES
from rdi_tf.storage.documents import read_record

# What Transformers calls the weights and settings of each family that has BERT's layers.
_NAMES = {k: f.transformers for k, f in FAMILIES.items() if isinstance(f.transformers, BertLayout)}


def _bert_logits(graph: Graph, layout: Row, padded: str, config: Mapping[str, Any]) -> str:
    """Returns `[rows, labels]` logits. The last layer computes only each row's first token."""
    op, names = graph.op, _NAMES[config["model_type"]]
    layers, heads = (config[names.sizes[size][0]] for size in ("num_layers", "num_heads"))
    activation, epsilon = config[names.activation_key], config.get("layer_norm_eps", 1e-12)
    attend_all = attend_in_8_bits if graph.int8 else attend
    x = _embed(graph, layout, padded, config)
    x = graph.norm(x, f"{names.prefix}.embeddings.LayerNorm", epsilon)
    for number in range(layers):
        at = f"{names.prefix}.{names.stack}.{number}."
        *projecting, mix, first_norm, widen, narrow, last_norm = (at + n for n in names.sublayers)
        projections = list(map(graph.parameters, projecting))
        if number < layers - 1:
            attended = attend_all(graph, layout, x, projections, heads)
        else:
            tokens, x = x, op("Gather", x, layout.firsts)
            attended = attend_from(graph, layout, x, tokens, projections, heads)
        x = graph.norm(op("Add", x, graph.layer(attended, mix)), first_norm, epsilon)
        wide = graph.activation(graph.layer(x, widen), activation)
        x = graph.norm(op("Add", x, graph.layer(wide, narrow)), last_norm, epsilon)
    pooled = graph.layer(x, names.pooler_name, exact=True)
    return graph.layer(graph.activation(pooled, names.pooler_activation), names.output, exact=True)


def _embed(graph: Graph, layout: Row, padded: str, config: Mapping[str, Any]) -> str:
    op, names = graph.op, _NAMES[config["model_type"]]
    at, ids = f"{names.prefix}.embeddings.", layout.inputs(padded)
    positions = layout.pack(op("CumSum", layout.mask, 1, exclusive=1))
    if names.prefix == "roberta":  # It counts on from the padding's id.
        positions = op("Add", positions, config["pad_token_id"] + 1)
    places, types = (graph.weights.get(f"{names.prefix}.{name}") for name in (POSITIONS, SEGMENTS))
    x = op("Add", graph.embedding(ids, f"{at}word_embeddings"), op("Gather", places, positions))
    return x if types is None else op("Add", x, types[0])


def _modernbert_logits(graph: Graph, layout: Row, padded: str, config: Mapping[str, Any]) -> str:
    """Returns a ModernBERT's `[rows, labels]` logits."""
    op, heads, width = graph.op, config["num_attention_heads"], config["hidden_size"]
    norm = functools.partial(graph.norm, epsilon=config.get("norm_eps", 1e-5))
    kinds, by_first = config["layer_types"], config.get("classifier_pooling", "cls") == "cls"
    # Only the distance between two tokens counts, so padding on the left changes nothing.
    places = op("Range", 0, op("Gather", op("Shape", layout.mask), 1), 1)
    places = op("Cast", op("Unsqueeze", places, [1]), to=TensorProto.FLOAT)
    thetas = {GLOBAL: config["global_rope_theta"], LOCAL: config["local_rope_theta"]}
    rotations = {k: _rotation(graph, places, thetas[k], width // heads) for k in sorted({*kinds})}
    distances = op("Abs", op("Sub", places, op("Transpose", places)))
    far = op("Greater", distances, float(config.get("local_attention", 128) // 2))
    biases = {GLOBAL: None, LOCAL: op("Where", far, HIDDEN, 0.0)}

    x = graph.embedding(layout.inputs(padded), "model.embeddings.tok_embeddings")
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
    """Returns the weights and biases of `count` dense layers that are stored as one."""
    weight, bias = graph.parameters(name)
    return list(zip(np.split(weight, count), np.split(bias, count), strict=True))


def _rotation(graph: Graph, places: str, theta: float, size: int) -> Callable[[str], str]:
    """Makes a rotary embedding of `[rows, heads, length, size]` values at `[length, 1]` places."""
    op, half = graph.op, size // 2
    angles = op("Mul", places, np.tile(float(theta) ** -(np.arange(half) / half), 2))
    cos, sin = op("Cos", angles), op("Mul", op("Sin", angles), np.repeat([-1.0, 1.0], half))

    def rotate(x: str) -> str:
        halves = (op("Slice", x, [start], [start + half], [3]) for start in (half, 0))
        return op("Add", op("Mul", x, cos), op("Mul", op("Concat", *halves, axis=3), sin))

    return rotate


_FAMILIES = dict.fromkeys(_NAMES, _bert_logits) | {"modernbert": _modernbert_logits}
_OPSET, _IR_VERSION = 20, 9
_MOST_BYTES = 2_000_000_000  # Of one protocol buffer.


def write_onnx(
    checkpoint: Path, target: Path, *, int8: bool = False, window: int | None = None
) -> None:
    """Writes the classifier that `save_transformers` put in `checkpoint` to the file `target`.

    The float model has standard ops only, and takes a batch at once. The `int8` one takes its rows
    in turn, since activations are scaled by their range: together, each would move the others'
    scores. With a `window`, a longer row is read in parts, as the Keras model reads it.
    """
    config = read_record(checkpoint / "config.json")
    if (kind := config["model_type"]) not in _FAMILIES:
        raise InputError(f"a model of the type {kind!r} cannot be exported to ONNX.")
    if config["problem_type"] == "regression":
        raise InputError("a regression head cannot be exported to ONNX.")
    names = ["input_ids", "attention_mask"]
    graph = Graph(safetensors.numpy.load_file(checkpoint / "model.safetensors"), int8)
    labels = len(config["id2label"])
    windows = None if window is None else Windows(graph, *names, size=window)
    ids, mask = names if windows is None else (windows.ids, windows.mask)
    if int8:
        logits = _row_by_row(graph, ids, mask, config, labels)
    else:
        logits = _FAMILIES[kind](graph, Batch(graph, mask), ids, config)
    if windows is not None:
        independent = config["problem_type"].startswith("multi") and not config.get("rdi_tf_cut")
        main = config["label2id"][config["rdi_tf_label"]]
        logits = windows.highest(logits, None if independent else main)
    whole = helper.make_graph(
        [*graph.nodes, helper.make_node("Identity", [logits], ["logits"])],
        kind,
        [helper.make_tensor_value_info(n, TensorProto.INT64, ["batch", "sequence"]) for n in names],
        [helper.make_tensor_value_info("logits", TensorProto.FLOAT, ["batch", labels])],
    )
    opsets = {"": _OPSET} | ({RUNTIME_OPS: 1} if int8 else {})
    model = helper.make_model(
        whole,
        opset_imports=[helper.make_opsetid(*opset) for opset in opsets.items()],
        ir_version=_IR_VERSION,
        producer_name="rdi_tf",
        producer_version=__version__,
    )
    for name, value in graph.constants.items():
        model.graph.initializer.append(onnx.numpy_helper.from_array(value, name))
    apart = sum(value.nbytes for value in graph.constants.values()) > _MOST_BYTES
    onnx.save(model, target, save_as_external_data=apart, location=f"{target.name}_data")


def _row_by_row(graph: Graph, ids: str, mask: str, config: Mapping[str, Any], labels: int) -> str:
    outer, graph.nodes, row = graph.nodes, [], ("row_ids", "row_mask")
    logits = _FAMILIES[config["model_type"]](graph, Row(graph, row[1]), row[0], config)
    logits = graph.op("Reshape", logits, [labels])
    body = helper.make_graph(
        graph.nodes,
        "row",
        [helper.make_tensor_value_info(name, TensorProto.INT64, ["length"]) for name in row],
        [helper.make_tensor_value_info(logits, TensorProto.FLOAT, [labels])],
    )
    graph.nodes = outer
    return graph.op("Scan", ids, mask, body=body, num_scan_inputs=len(row))
