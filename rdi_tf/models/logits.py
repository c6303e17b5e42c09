"""Checks that a model yields one logit a row, and not a probability.

A probability is told from the model's graph, so neither the weights nor the spelling matter: it is
an output that the last few ops confine to the range from 0 to 1.

The names of a model's outputs.
"""

import functools
from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
import scipy.special
import tensorflow as tf

from rdi_tf.data.table import key, quoted
from rdi_tf.errors import InputError

_PROBABILITY = (
    "the model yields a probability, and a logit is needed. Remove the sigmoid, or whatever else "
    "at its end keeps the output between 0 and 1."
)
_ANY = (-np.inf, np.inf)
_DEPTH = 30
# Ops whose output lies within the range of their first input.
_SELECTING = {
    "Cast", "EnsureShape", "ExpandDims", "GatherV2", "Identity", "Max", "Mean", "Min", "Reshape",
    "SegmentMax", "SegmentMean", "Slice", "Split", "Squeeze", "StridedSlice", "Transpose", "Unpack",
}  # fmt: skip
# Ops whose extremes lie at the extremes of their inputs.
_MONOTONIC: dict[str, Any] = {
    "AddV2": np.add, "Exp": np.exp, "Maximum": np.maximum, "Minimum": np.minimum,
    "Mul": np.multiply, "Neg": np.negative, "RealDiv": np.divide,
    "Relu": lambda x: np.maximum(x, 0), "Relu6": lambda x: np.clip(x, 0, 6),
    "Sigmoid": scipy.special.expit, "Sub": np.subtract, "Tanh": np.tanh,
}  # fmt: skip


def one_logit(output: tf.Tensor) -> tf.Tensor:
    """Checks that a model's output is one logit a row, and returns it as float32 `[n]`."""
    if tf.nest.is_nested(output) or tuple(output.shape[1:]) not in ((), (1,)):
        found = tf.nest.map_structure(lambda part: tuple(part.shape), output)
        raise InputError(
            f"the model must yield one logit a row, and its output has shape {found}. "
            "End it with Dense(1) and no activation."
        )
    if _is_probability(output):
        raise InputError(_PROBABILITY)
    return tf.cast(tf.reshape(output, [-1]), tf.float32)


def refuse_probabilities(model: keras.Model) -> None:
    """Catches, before any work starts, a model whose output would be squashed a second time.

    One that cannot be traced yet is left to `one_logit`, which sees it when it first runs.
    """
    if isinstance(model, keras.Sequential) and not model.built and model.layers:
        last = model.layers[-1]
        if isinstance(last, keras.Model):
            refuse_probabilities(last)
        elif getattr(last, "activation", None) in (
            keras.activations.sigmoid,
            keras.activations.softmax,
        ):
            raise InputError(_PROBABILITY)
    # Tracing would create the weights of an unbuilt model, and takes seconds for our encoders.
    if not model.built or type(model).__module__.startswith("rdi_tf."):
        return
    try:
        forward = tf.function(lambda x: model(x, training=False), autograph=False)
        outputs = forward.get_concrete_function(_input_spec(model)).outputs
    except Exception:  # The input was a guess, and a user's `call` may refuse it in any way.
        return
    if len(outputs) == 1 and _is_probability(outputs[0]):
        raise InputError(_PROBABILITY)


def _input_spec(model: keras.Model) -> Any:
    try:
        inputs = model.inputs[0] if isinstance(model, keras.Sequential) else model.input
    except AttributeError:  # A subclassed model does not declare its input.
        return tf.TensorSpec([None], tf.string)
    return keras.tree.map_structure(lambda part: tf.TensorSpec(part.shape, part.dtype), inputs)


def _is_probability(output: tf.Tensor) -> bool:
    @functools.cache
    def bounds(reference: Any, depth: int) -> tuple[float, float]:
        """The least and the most that a tensor can hold, whatever the weights and the input."""
        tensor = reference.deref()
        op, inputs = tensor.op, list(tensor.op.inputs)
        if op.type == "Softmax":
            return 0.0, 1.0
        if op.type == "Const" and (tensor.dtype.is_floating or tensor.dtype.is_integer):
            value = np.asarray(tf.get_static_value(tensor), float)
            return (value.min(), value.max()) if value.size else _ANY
        if op.type in ("PartitionedCall", "StatefulPartitionedCall"):
            # Private, since TensorFlow has no public way from a call to the function's graph.
            body = op.graph._get_function(op.get_attr("f").name).graph
            inputs = [body.outputs[tensor.value_index]]
        elif op.type in _SELECTING:
            inputs = inputs[:1]
        elif op.type == "ConcatV2":
            inputs = inputs[:-1]
        elif op.type != "Pack" and op.type not in _MONOTONIC:
            return _ANY
        ranges = [bounds(part.ref(), depth - 1) if depth else _ANY for part in inputs]
        if op.type == "RealDiv" and ranges[1][0] <= 0 <= ranges[1][1]:
            return _ANY
        with np.errstate(all="ignore"):
            ends = _MONOTONIC[op.type](*np.ix_(*ranges)) if op.type in _MONOTONIC else ranges
        return _ANY if np.isnan(ends).any() else (np.min(ends), np.max(ends))

    if not tf.is_symbolic_tensor(output):
        return False
    low, high = bounds(output.ref(), _DEPTH)
    return bool(-1e-6 <= low < high <= 1 + 1e-6)


def labels_of(model: Any) -> tuple[str, ...]:
    """The labels of any model, the main one first. Empty if it has one output with no name."""
    return tuple(model.labels) if hasattr(model, "label_logits_and_features") else ()


def distinct_names(names: Sequence[str]) -> tuple[str, ...]:
    """Refuses what is not a list of names that can be told apart."""
    if isinstance(names, str) or not all(isinstance(name, str) and key(name) for name in names):
        raise InputError(f"the labels are {names!r}; pass a list of names.")
    if len({key(name) for name in names}) < len(names):
        raise InputError(f"the labels {quoted(names)} name one label twice.")
    return tuple(names)


def order_starting_with(names: Sequence[str], labels: Sequence[str]) -> list[int]:
    """The positions in `labels` of `names`, and then those of the rest."""
    names, keys = distinct_names(names), [key(label) for label in labels]
    if not labels:
        if len(names) > 1:
            raise InputError(f"the model has one label, so it cannot score {quoted(names)}.")
        return []
    if missing := [name for name in names if key(name) not in keys]:
        raise InputError(
            f"the model has no label {quoted(missing)}; its labels are {quoted(labels, 40)}."
        )
    first = [keys.index(key(name)) for name in names]
    return first + [position for position in range(len(labels)) if position not in first]


def for_labels(model: keras.Model, names: tuple[str, ...]) -> keras.Model:
    """Returns `model`, or a copy of it, whose first outputs are the labels `names`."""
    if names and labels_of(model):
        return model.with_labels(names)
    if len(names) > 1:
        raise InputError(f"the model has one label, so it cannot score {quoted(names)}.")
    return model
