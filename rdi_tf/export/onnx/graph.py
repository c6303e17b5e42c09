"""Collects ONNX nodes, and makes layers of a checkpoint's weights.

Token states stay two-dimensional. On three dimensions ONNX Runtime fuses a residual sum and its
norm into `SkipLayerNormalization`, which on a CPU is several times slower than the two apart.
"""

import itertools
from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx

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
    """A value is the name of a node's output. Any other operand becomes a constant.

    Args:
        weights: By their names in Transformers.
        int8: Whether `dense` and `embedding` keep their weights in 8 bits.
    """

    def __init__(self, weights: Mapping[str, np.ndarray], int8: bool) -> None:
        self.weights, self._int8 = weights, int8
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
        if not self._int8:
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
        if exact or not self._int8:
            return self.op("Gemm", x, weight.T, bias)
        whole, scales = _rounded(weight.T, axis=0, largest=_LARGEST_WEIGHT)
        return self.op("DynamicQuantizeMatMul", x, whole, scales[0], "", bias, domain=RUNTIME_OPS)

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
    """Whole numbers up to `largest`, and the scale of each line of them along `axis`."""
    scales = np.abs(weight).max(axis, keepdims=True) / np.float32(largest)
    scales[scales == 0] = 1
    return np.rint(weight / scales).astype(np.int8), scales
