"""Collects ONNX nodes, and makes layers of a checkpoint's weights.

Token states stay two-dimensional. On three dimensions ONNX Runtime fuses a residual sum and its
norm into `SkipLayerNormalization`, which on a CPU is several times slower than the two apart.
Tokens are packed for dense layers, and laid in rows for attention.
"""

import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto

from rdi_tf.errors import InputError

RUNTIME_OPS = "com.microsoft"
# Not 127: without VNNI, x86 sums two products in 16 bits, which larger weights would overflow. The
# model would then score differently on the server than on the machine that checked it.
_LARGEST_WEIGHT = 64
_TANH_GELU = ("Gelu", {"approximate": "tanh"})
_ACTIVATIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "gelu": ("Gelu", {}),
    "gelu_python": ("Gelu", {}),
    "gelu_fast": _TANH_GELU,
    "gelu_new": _TANH_GELU,
    "gelu_pytorch_tanh": _TANH_GELU,
    "linear": ("Identity", {}),
    "relu": ("Relu", {}),
    "tanh": ("Tanh", {}),
}


class Graph:
    """Builds an ONNX graph. A string operand names a node's output, and any other is a constant.

    Args:
        weights: The checkpoint's, by their names in Transformers.
        int8: Whether `dense` and `embedding` keep their weights in 8 bits.
    """

    def __init__(self, weights: Mapping[str, np.ndarray], int8: bool) -> None:
        self.weights, self.int8 = weights, int8
        self.nodes: list[onnx.NodeProto] = []
        self.constants: dict[str, np.ndarray] = {}
        self._numbers = itertools.count()

    def op(self, kind: str, *operands: Any, **attributes: Any) -> str:
        """Adds a node that has one output."""
        inputs = [x if isinstance(x, str) else self._constant(x) for x in operands]
        name = f"{kind}_{next(self._numbers)}"
        self.nodes.append(onnx.helper.make_node(kind, inputs, [name], name, **attributes))
        return name

    def embedding(self, ids: str, name: str) -> str:
        """The rows `ids` of the table `name`."""
        table = self.weights[f"{name}.weight"]
        if not self.int8:
            return self.op("Gather", table, ids)
        whole, scales = _rounded(table, axis=1, largest=127)
        rows = self.op("Cast", self.op("Gather", whole, ids), to=onnx.TensorProto.FLOAT)
        return self.op("Mul", rows, self.op("Gather", scales, ids))

    def parameters(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        """The weight and bias of the layer `name`. A bias that it lacks is zero."""
        weight = self.weights[f"{name}.weight"]
        return weight, self.weights.get(f"{name}.bias", np.zeros(len(weight), np.float32))

    def dense(self, x: str, weight: np.ndarray, bias: np.ndarray, *, exact: bool = False) -> str:
        """Applies an `[out, in]` weight to `[rows, in]` values. If `exact`, never in 8 bits."""
        if exact or not self.int8:
            return self.op("Gemm", x, weight.T, bias)
        whole, scales = _rounded(weight.T, axis=0, largest=_LARGEST_WEIGHT)
        return self.op("DynamicQuantizeMatMul", x, whole, scales[0], "", bias, domain=RUNTIME_OPS)

    def attention(self, x: str, weight: np.ndarray, bias: np.ndarray, heads: int) -> str:
        """Projects `[rows, length, in]` values in 8 bits and attends, in one op with no mask."""
        whole, scales = _rounded(weight.T, axis=0, largest=_LARGEST_WEIGHT)
        rounded, scale, zero = outputs = [f"{x}_{part}" for part in ("rounded", "scale", "zero")]
        self.nodes.append(onnx.helper.make_node("DynamicQuantizeLinear", [x], outputs))
        operands = rounded, whole, bias, scale, scales[0], "", zero
        return self.op("QAttention", *operands, num_heads=heads, domain=RUNTIME_OPS)

    def layer(self, x: str, name: str, *, exact: bool = False) -> str:
        """Applies the dense layer `name`."""
        return self.dense(x, *self.parameters(name), exact=exact)

    def norm(self, x: str, name: str, epsilon: float) -> str:
        """Applies the layer norm `name`."""
        return self.op("LayerNormalization", x, *self.parameters(name), epsilon=float(epsilon))

    def activation(self, x: str, name: str) -> str:
        """Applies the function that Transformers calls `name`."""
        if name in ("silu", "swish"):
            return self.op("Mul", x, self.op("Sigmoid", x))
        if name not in _ACTIVATIONS:
            raise InputError(f"the activation {name!r} cannot be exported to ONNX.")
        kind, attributes = _ACTIVATIONS[name]
        return self.op(kind, x, **attributes)

    def _constant(self, value: Any) -> str:
        array, name = np.asarray(value), f"constant_{next(self._numbers)}"
        self.constants[name] = array.astype(np.float32) if array.dtype == np.float64 else array
        return name


def _rounded(weight: np.ndarray, axis: int, largest: int) -> tuple[np.ndarray, np.ndarray]:
    """Rounds to whole numbers up to `largest`, and returns them with their scales along `axis`."""
    scales = np.abs(weight).max(axis, keepdims=True) / np.float32(largest)
    scales[scales == 0] = 1
    return np.rint(weight / scales).astype(np.int8), scales


HIDDEN = -1e9  # Added to an attention score, it vanishes in the softmax.


class Row:
    """One text, whose `[length]` `mask` marks its real tokens. Attention sees no padding either.

    Attributes:
        mask: `[rows, length]` ones and zeros, for the result of `rows`.
        firsts: `[rows]`: where each row starts among the packed tokens.
    """

    def __init__(self, graph: Graph, mask: str) -> None:
        self._graph = graph
        self._real = graph.op("Reshape", graph.op("NonZero", graph.op("Reshape", mask, [-1])), [-1])
        self.mask = graph.op("Unsqueeze", self.inputs(mask), [0])
        self.firsts: Any = [0]

    def inputs(self, padded: str) -> str:
        """The `[tokens]` real values of an input of the mask's shape."""
        return self._graph.op("Gather", self._graph.op("Reshape", padded, [-1]), self._real)

    def rows(self, packed: str, *shape: int) -> str:
        """Reshapes `[tokens, ...]` to `[rows, length, *shape]`."""
        return self._graph.op("Reshape", packed, [1, -1, *shape])

    def pack(self, rows: str, *shape: int) -> str:
        """Reshapes `[rows, length, ...]` to `[tokens, *shape]`."""
        return self._graph.op("Reshape", rows, [-1, *shape])

    def softmax(self, scores: str) -> str:
        """Normalises `[rows, heads, queries, length]` attention scores over the real tokens."""
        return self._graph.op("Softmax", scores)


class Batch(Row):
    """Texts padded on either side, as a `[rows, length]` `mask` says."""

    def __init__(self, graph: Graph, mask: str) -> None:
        super().__init__(graph, mask)
        op, self.mask = graph.op, mask
        before = op("CumSum", op("Reshape", mask, [-1]), 0, exclusive=1)
        before = op("Reshape", before, op("Shape", mask), allowzero=1)
        self.firsts = op("Gather", before, 0, axis=1)
        self._places = op("Mul", before, mask)
        padding = op("Cast", op("Sub", 1, mask), to=TensorProto.FLOAT)
        self._bias = op("Unsqueeze", op("Mul", padding, HIDDEN), [1, 2])

    def rows(self, packed: str, *shape: int) -> str:
        """Lays tokens out in rows, and pads them with the batch's first token."""
        op = self._graph.op
        return op("Gather", op("Reshape", packed, [-1, *shape]), self._places)

    def pack(self, rows: str, *shape: int) -> str:
        """Leaves the padding out."""
        return self._graph.op("Gather", super().pack(rows, *shape), self._real)

    def softmax(self, scores: str) -> str:
        """Hides the padding."""
        return super().softmax(self._graph.op("Add", scores, self._bias))


class Windows:
    """Cuts padded rows into equal windows of at most `size` tokens, each with its start and end.

    Attributes:
        ids: `[windows, length]`, padded on the right.
        mask: The same shape.
    """

    def __init__(self, graph: Graph, ids: str, mask: str, *, size: int) -> None:
        self._op = op = graph.op
        first = op("ArgMax", op("Cast", mask, to=TensorProto.INT32), axis=1)
        inner = op("Sub", op("ReduceSum", mask, [1]), 2)
        counts = op("Max", op("Div", op("Add", inner, size - 3), size - 2), 1)
        strides = op("Div", op("Add", inner, op("Sub", counts, 1)), counts)
        ranks = op("Range", 0, op("Max", op("ReduceMax", counts, keepdims=0), 1), 1)
        slots = op("NonZero", op("Less", ranks, counts))
        owners, rank = op("Gather", slots, 0), op("Unsqueeze", op("Gather", slots, 1), [1])
        # `[rows, most windows]`: each row's windows, with its last one repeated.
        before = op("CumSum", counts, 0, exclusive=1)
        self._of_row = op("Add", before, op("Min", ranks, op("Sub", counts, 1)))
        first, inner, stride = (op("Gather", part, owners) for part in (first, inner, strides))
        start = op("Mul", rank, stride)
        last = op("Add", op("Min", stride, op("Sub", inner, start)), 1)
        place = op("Range", 0, op("Add", op("Max", op("ReduceMax", last, keepdims=0), 1), 1), 1)
        source = op("Where", op("Less", place, last), op("Add", place, start), op("Add", inner, 1))
        source = op("Add", first, op("Where", op("Equal", place, 0), 0, source))
        self.ids = op("GatherElements", op("Gather", ids, owners), source, axis=1)
        self.mask = op("Cast", op("LessOrEqual", place, last), to=TensorProto.INT64)

    def highest(self, logits: str, label: int | None) -> str:
        """Gives each row its highest logits, or those of the window in which `label` is surest."""
        op = self._op
        if label is None:
            return op("ReduceMax", op("Gather", logits, self._of_row), [1], keepdims=0)
        # In double precision, since in single every window that is sure would tie.
        shares = op("LogSoftmax", op("Cast", logits, to=TensorProto.DOUBLE))
        own = op("Gather", op("Gather", shares, label, axis=1), self._of_row)
        best = op("ArgMax", own, axis=1)
        return op(
            "Gather", logits, op("Squeeze", op("GatherElements", self._of_row, best, axis=1), [1])
        )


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


def attend_in_8_bits(
    graph: Graph, layout: Row, x: str, projections: Projections, heads: int
) -> str:
    """Computes one row's attention with ONNX Runtime's own op, which needs no transposes."""
    weight, bias = map(np.concatenate, zip(*projections, strict=True))
    width = len(bias) // len(projections)
    return layout.pack(graph.attention(layout.rows(x, width), weight, bias, heads), width)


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
