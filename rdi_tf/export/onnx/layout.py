"""Where a batch's tokens are: packed for dense layers, and in rows for attention."""

from typing import Any

from onnx import TensorProto

from rdi_tf.export.onnx.graph import Graph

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
        """From `[tokens, ...]` to `[rows, length, *shape]`."""
        return self._graph.op("Reshape", packed, [1, -1, *shape])

    def pack(self, rows: str, *shape: int) -> str:
        """From `[rows, length, ...]` to `[tokens, *shape]`."""
        return self._graph.op("Reshape", rows, [-1, *shape])

    def softmax(self, scores: str) -> str:
        """Over the real tokens of `[rows, heads, queries, length]` attention scores."""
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
        """Padding repeats the batch's first token."""
        op = self._graph.op
        return op("Gather", op("Reshape", packed, [-1, *shape]), self._places)

    def pack(self, rows: str, *shape: int) -> str:
        """Leaves the padding out."""
        return self._graph.op("Gather", super().pack(rows, *shape), self._real)

    def softmax(self, scores: str) -> str:
        """Hides the padding."""
        return super().softmax(self._graph.op("Add", scores, self._bias))
