"""Writes a Transformers sequence classifier as one ONNX model."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import onnx
import safetensors.numpy
from onnx import TensorProto, helper

from rdi_tf._version import __version__
from rdi_tf.errors import InputError
from rdi_tf.export.onnx import bert, modernbert
from rdi_tf.export.onnx.graph import RUNTIME_OPS, Graph
from rdi_tf.export.onnx.layout import Batch, Row
from rdi_tf.storage.documents import read_record

_FAMILIES = dict.fromkeys(bert.NAMES, bert.logits) | {"modernbert": modernbert.logits}
_OPSET, _IR_VERSION = 20, 9
_MOST_BYTES = 2_000_000_000  # Of one protocol buffer.


def write_onnx(checkpoint: Path, target: Path, *, int8: bool = False) -> None:
    """Writes the classifier that `save_transformers` put in `checkpoint` to the file `target`.

    The float model has standard ops only, and takes a batch at once. The `int8` one takes its rows
    in turn, since activations are scaled by their range: together, each would move the others'
    scores.
    """
    config = read_record(checkpoint / "config.json")
    if (kind := config["model_type"]) not in _FAMILIES:
        raise InputError(f"a model of the type {kind!r} cannot be exported to ONNX.")
    names = read_record(checkpoint / "tokenizer_config.json")["model_input_names"]
    graph = Graph(safetensors.numpy.load_file(checkpoint / "model.safetensors"), int8)
    labels = len(config["id2label"])
    if int8:
        logits = _row_by_row(graph, names, config, labels)
    else:
        layout = Batch(graph, "attention_mask")
        logits = _FAMILIES[kind](graph, layout, {name: name for name in names}, config)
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


def _row_by_row(graph: Graph, names: Sequence[str], config: Mapping[str, Any], labels: int) -> str:
    row = {name: f"row_{name}" for name in names}
    logits = _FAMILIES[config["model_type"]](graph, Row(graph, row["attention_mask"]), row, config)
    logits = graph.op("Reshape", logits, [labels])
    body = helper.make_graph(
        graph.nodes,
        "row",
        [helper.make_tensor_value_info(n, TensorProto.INT64, ["sequence"]) for n in row.values()],
        [helper.make_tensor_value_info(logits, TensorProto.FLOAT, [labels])],
    )
    graph.nodes = []
    return graph.op("Scan", *names, body=body, num_scan_inputs=len(names))
