"""Tells whether a stock TF Serving can run a graph. The lists are from the server's source."""

from typing import Any

import tensorflow as tf

_FROM_2_14 = {
    "CaseFoldUTF8", "FastBertNormalize", "FastWordpieceTokenizeWithOffsets", "NormalizeUTF8",
    "RegexSplitWithOffsets", "SentencepieceOp", "SentencepieceTokenizeOp",
    "SentencepieceTokenizeWithOffsetsOp",
}  # fmt: skip
_FROM_2_20 = {"TFText>RoundRobinTrim"}
_PYTHON = {"EagerPyFunc", "PyFunc", "PyFuncStateless"}


class ServerWarning(UserWarning):
    """An export that not every stock server can run."""


def server_needed(graph: Any) -> str:
    """A sentence on the server that `graph` needs. Empty if any stock one from 2.14 on will do."""
    whole = graph.as_graph_def()
    nodes = [*whole.node, *(node for f in whole.library.function for node in f.node_def)]
    ops = {node.op for node in nodes} - {f.signature.name for f in whole.library.function}
    if python := ops & _PYTHON:
        return f"No TF Serving can run this export: it calls Python, through {min(python)}."
    ops -= set(dir(tf.raw_ops)) | _FROM_2_14
    if others := sorted(ops - _FROM_2_20):
        return (
            f"This export needs a TF Serving that links {', '.join(others)}, which the stock "
            "server is not known to do."
        )
    return f"This export needs TF Serving 2.20 or later, for {min(ops)}." if ops else ""
