"""Self-attention on packed tokens."""

from collections.abc import Callable, Sequence

import numpy as np

from rdi_tf.export.onnx.graph import Graph
from rdi_tf.export.onnx.layout import Row

# The `[out, in]` weights and the biases of the queries, the keys and the values.
Projections = Sequence[tuple[np.ndarray, np.ndarray]]


def attend(
    graph: Graph,
    layout: Row,
    x: str,
    projections: Projections,
    heads: int,
    rotate: Callable[[str], str] = lambda x: x,
    bias: str | None = None,
) -> str:
    """The attention of every token of `x`, before the output projection.

    `rotate` is applied to the `[rows, heads, length, size]` queries and keys, and `bias` is added
    to their scores.
    """
    op, (weights, biases) = graph.op, zip(*_scaled(projections, heads), strict=True)
    size = len(biases[0]) // heads
    together = graph.dense(x, np.concatenate(weights), np.concatenate(biases))
    together = op("Transpose", layout.rows(together, 3, heads, size), perm=[2, 0, 3, 1, 4])
    query, key, value = (op("Gather", together, part) for part in range(3))
    scores = op("MatMul", rotate(query), op("Transpose", rotate(key), perm=[0, 1, 3, 2]))
    mixed = op("MatMul", layout.softmax(op("Add", scores, bias) if bias else scores), value)
    return layout.pack(op("Transpose", mixed, perm=[0, 2, 1, 3]), heads * size)


def attend_from(
    graph: Graph, layout: Row, first: str, x: str, projections: Projections, heads: int
) -> str:
    """The attention of each row's `first` token alone, which projects no other token.

    q.(Kx) = (qK).x and sum(p Vx) = V sum(p x). The keys' bias moves all scores alike.
    """
    op, (query, (keys, _), (values, bias)) = graph.op, _scaled(projections, heads)
    width, size = len(bias), len(bias) // heads
    queries = op("Reshape", graph.dense(first, *query), [-1, heads, 1, size])
    probes = op("MatMul", queries, keys.reshape(heads, size, width))
    tokens = op("Unsqueeze", layout.rows(x, width), [1])
    probes = op("Reshape", probes, [-1, 1, heads, width])
    scores = op("MatMul", probes, op("Transpose", tokens, perm=[0, 1, 3, 2]))
    pooled = op("Reshape", op("MatMul", layout.softmax(scores), tokens), [-1, heads, 1, width])
    mixed = op("MatMul", pooled, values.reshape(heads, size, width).transpose(0, 2, 1))
    return op("Add", op("Reshape", mixed, [-1, width]), bias)


def _scaled(projections: Projections, heads: int) -> Projections:
    """Moves the scale of the scores into the queries' weights."""
    (weight, bias), *rest = projections
    scale = np.float32((len(bias) // heads) ** -0.5)
    return [(weight * scale, bias * scale), *rest]
