"""The classifiers whose layers are BERT's: BERT, DistilBERT, RoBERTa and XLM-RoBERTa."""

import dataclasses
from collections.abc import Mapping
from typing import Any

from rdi_tf.export.onnx.attention import attend, attend_from
from rdi_tf.export.onnx.graph import Graph
from rdi_tf.export.onnx.layout import Row


@dataclasses.dataclass(frozen=True, kw_only=True)
class _Names:
    """What Transformers calls a family's weights, and its keys in config.json."""

    root: str
    pooler: str
    pooler_activation: str = "tanh"
    output: str = "classifier"
    layers: str = "encoder.layer"
    projections: tuple[str, ...] = tuple(f"attention.self.{x}" for x in ("query", "key", "value"))
    dense: tuple[str, ...] = ("attention.output.dense", "intermediate.dense", "output.dense")
    norms: tuple[str, ...] = ("attention.output.LayerNorm", "output.LayerNorm")
    keys: tuple[str, ...] = ("num_hidden_layers", "num_attention_heads", "hidden_act")


_ROBERTA = _Names(root="roberta", pooler="classifier.dense", output="classifier.out_proj")
NAMES = {
    "bert": _Names(root="bert", pooler="bert.pooler.dense"),
    "distilbert": _Names(
        root="distilbert",
        pooler="pre_classifier",
        pooler_activation="relu",
        layers="transformer.layer",
        projections=tuple(f"attention.{x}_lin" for x in "qkv"),
        dense=("attention.out_lin", "ffn.lin1", "ffn.lin2"),
        norms=("sa_layer_norm", "output_layer_norm"),
        keys=("n_layers", "n_heads", "activation"),
    ),
    "roberta": _ROBERTA,
    "xlm-roberta": _ROBERTA,
}


def logits(graph: Graph, layout: Row, inputs: Mapping[str, str], config: Mapping[str, Any]) -> str:
    """`[rows, labels]`. The last layer computes each row's first token, since no other is read."""
    op, names = graph.op, NAMES[config["model_type"]]
    layers, heads, activation = (config[key] for key in names.keys)
    epsilon = config.get("layer_norm_eps", 1e-12)
    x = _embed(graph, layout, inputs, config)
    x = graph.norm(x, f"{names.root}.embeddings.LayerNorm", epsilon)
    for number in range(layers):
        at = f"{names.root}.{names.layers}.{number}."
        projections = [graph.parameters(at + name) for name in names.projections]
        if number < layers - 1:
            attended = attend(graph, layout, x, projections, heads)
        else:
            tokens, x = x, op("Gather", x, layout.firsts)
            attended = attend_from(graph, layout, x, tokens, projections, heads)
        mix, widen, narrow = (at + name for name in names.dense)
        x = graph.norm(op("Add", x, graph.layer(attended, mix)), at + names.norms[0], epsilon)
        wide = graph.activation(graph.layer(x, widen), activation)
        x = graph.norm(op("Add", x, graph.layer(wide, narrow)), at + names.norms[1], epsilon)
    pooled = graph.activation(graph.layer(x, names.pooler, exact=True), names.pooler_activation)
    return graph.layer(pooled, names.output, exact=True)


def _embed(graph: Graph, layout: Row, inputs: Mapping[str, str], config: Mapping[str, Any]) -> str:
    op, names = graph.op, NAMES[config["model_type"]]
    at, ids = f"{names.root}.embeddings.", layout.inputs(inputs["input_ids"])
    positions = layout.pack(op("CumSum", layout.mask, 1, exclusive=1))
    if names is _ROBERTA:  # It counts on from the padding's id.
        positions = op("Add", positions, config["pad_token_id"] + 1)
    places, types = (
        graph.weights.get(f"{at}{name}_embeddings.weight") for name in ("position", "token_type")
    )
    x = op("Add", graph.embedding(ids, f"{at}word_embeddings"), op("Gather", places, positions))
    if "token_type_ids" in inputs:
        return op("Add", x, op("Gather", types, layout.inputs(inputs["token_type_ids"])))
    return x if types is None else op("Add", x, types[0])
