"""Reads any Keras classifier's output as one logit a row, and names the labels of those with more.

A model may end in a logit, a probability, or two classes, of which the second is the positive one.
A probability is told from the model's graph, so neither the weights nor the spelling matter: it is
an output that the last few ops confine to the range from 0 to 1.
"""

import enum
import functools
from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
import scipy.special
import tensorflow as tf

from rdi_tf.data.table import KNOWN_IDENTITIES, key, quoted
from rdi_tf.errors import InputError

_ANY = (-np.inf, np.inf)
_DEPTH = 30
_EPSILON = 1e-7  # Keras's own cross-entropy keeps a probability this far from 0 and 1.
# Ops that keep every number, and their order.
_RESHAPING = {"Cast", "EnsureShape", "ExpandDims", "Identity", "Reshape", "Squeeze"}
# Ops whose output lies within the range of their first input.
_SELECTING = _RESHAPING | {
    "GatherV2", "Max", "Mean", "Min", "SegmentMax", "SegmentMean", "Slice", "Split", "StridedSlice",
    "Transpose", "Unpack",
}  # fmt: skip
# Ops whose extremes lie at the extremes of their inputs.
_MONOTONIC: dict[str, Any] = {
    "AddV2": np.add, "Exp": np.exp, "Maximum": np.maximum, "Minimum": np.minimum,
    "Mul": np.multiply, "Neg": np.negative, "RealDiv": np.divide,
    "Relu": lambda x: np.maximum(x, 0), "Relu6": lambda x: np.clip(x, 0, 6),
    "Sigmoid": scipy.special.expit, "Sub": np.subtract, "Tanh": np.tanh,
}  # fmt: skip


class Ending(enum.Enum):
    """What a classifier's output is."""

    LOGIT = enum.auto()
    PROBABILITY = enum.auto()
    TWO_LOGITS = enum.auto()
    TWO_PROBABILITIES = enum.auto()

    @property
    def has_two_classes(self) -> bool:
        """Whether the output has a column for each class."""
        return self in (Ending.TWO_LOGITS, Ending.TWO_PROBABILITIES)

    def to_logit(self, output: Any) -> tf.Tensor:
        """Returns the positive class's float32 `[n]` logits.

        They are taken from before a final sigmoid or softmax, so they keep their precision and
        their gradient where the probability has been rounded to 0 or 1.
        """
        (output,) = tf.nest.flatten(output)
        squashed = self in (Ending.PROBABILITY, Ending.TWO_PROBABILITIES)
        before = _before_squashing(output) if squashed else output
        values = tf.cast(output if before is None else before, tf.float32)
        if before is None:
            both = tf.stack([1 - values, values], -1) if self is Ending.PROBABILITY else values
            values = tf.math.log(tf.nn.relu(both) + _EPSILON)
        elif not self.has_two_classes:
            return tf.reshape(values, [-1])
        negative, positive = tf.unstack(tf.reshape(values, [-1, 2]), axis=1)
        return positive - negative

    def from_logit(self, logits: tf.Tensor) -> tf.Tensor:
        """Turns `[n, 1]` logits back into this kind of output, for a loss or a metric."""
        if not self.has_two_classes:
            return keras.activations.sigmoid(logits) if self is Ending.PROBABILITY else logits
        both = tf.concat([-logits, logits], axis=1) / 2
        return both if self is Ending.TWO_LOGITS else keras.activations.softmax(both)


def one_logit(output: Any, model: keras.Model) -> tf.Tensor:
    """Returns float32 `[n]` logits from what `model` gave when it was not training."""
    traced = tf.is_symbolic_tensor(tf.nest.flatten(output)[0])
    return ((None if traced else ending_of(model)) or ending_in(output)).to_logit(output)


def ending_of(model: keras.Model) -> Ending | None:
    """Traces `model` to see what it ends in. Returns None if it cannot be traced yet.

    Raises:
        InputError: If its output is not that of a binary classifier.
    """
    if type(model).__module__.startswith("rdi_tf."):  # Tracing takes seconds for our encoders.
        return ending_of(model.model) if hasattr(model, "served_model") else Ending.LOGIT
    if not model.built:  # Tracing would create its weights.
        return None
    try:
        forward = tf.function(lambda x: model(x, training=False), autograph=False)
        output = forward.get_concrete_function(_input_spec(model)).outputs
    except Exception:  # The input was a guess, and a user's `call` may refuse it in any way.
        return None
    return ending_in(output)


def ending_in(output: Any) -> Ending:
    """Tells what a model's output is, and refuses one that is not a binary classifier's."""
    parts = tf.nest.flatten(output)
    shapes = [tuple(part.shape) for part in parts]
    if len(parts) != 1 or shapes[0][1:] not in ((), (1,), (2,)):
        raise InputError(
            "the model must yield one logit a row, one probability or two classes, and its output "
            f"has shape {' and '.join(map(str, shapes))}. Wrap it in a model that picks one."
        )
    probability = _is_probability(parts[0])
    if shapes[0][1:] != (2,):
        return Ending.PROBABILITY if probability else Ending.LOGIT
    if tf.is_symbolic_tensor(parts[0]) and _last_op(parts[0]).type == "Sigmoid":
        raise InputError(
            "the model ends in two sigmoids, which may be two labels and not two classes. Wrap it "
            "in a model that picks one, such as keras.Model(model.input, model.output[:, 1])."
        )
    return Ending.TWO_PROBABILITIES if probability else Ending.TWO_LOGITS


def _last_op(output: tf.Tensor) -> tf.Operation:
    """Returns the last op that did more than reshape the output."""
    return _last_op(output.op.inputs[0]) if output.op.type in _RESHAPING else output.op


def _before_squashing(output: tf.Tensor) -> tf.Tensor | None:
    """Returns the logits that a final sigmoid or softmax took. None if it ends in another way."""
    if not tf.is_symbolic_tensor(output):
        return getattr(output, "_keras_logits", None)  # Keras's own losses read this too.
    op = _last_op(output)
    if op.type in ("Sigmoid", "Softmax"):
        return op.inputs[0]
    if op.type != "StridedSlice" or (whole := op.inputs[0]).op.type not in ("Sigmoid", "Softmax"):
        return None
    # One column was picked, as in `softmax[:, 1]`. The same column of the log odds is picked.
    logits = whole.op.inputs[0]
    if whole.op.type == "Softmax":
        own = tf.eye(tf.shape(logits)[-1], dtype=tf.bool)
        logits -= tf.reduce_logsumexp(tf.where(own, logits.dtype.min, logits[..., None, :]), -1)
    masks = {name: op.get_attr(name) for name in op.node_def.attr if name.endswith("_mask")}
    return tf.strided_slice(logits, *op.inputs[1:], **masks)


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
        return hasattr(output, "_keras_logits")
    low, high = bounds(output.ref(), _DEPTH)
    return bool(-1e-6 <= low < high <= 1 + 1e-6)


def labels_of(model: Any) -> tuple[str, ...]:
    """Returns any model's labels, the main one first. One output with no name gives none."""
    return tuple(model.labels) if hasattr(model, "label_logits_and_features") else ()


def names_identity(label: str) -> bool:
    """Whether an output says which identity is named, so that a swap is meant to change it."""
    return key(label.replace("-", " ")) in map(key, KNOWN_IDENTITIES)


def label_thresholds_of(model: Any, threshold: float | None) -> dict[str, float]:
    """Returns any thresholds that `model` has stored by label, with `threshold` as the main one."""
    stored: dict[str, Any] = dict(getattr(model, "stored_label_thresholds", {}))
    if stored and threshold is not None:
        stored |= dict.fromkeys(labels_of(model)[:1], threshold)
    return stored


def distinct_names(names: Sequence[str]) -> tuple[str, ...]:
    """Refuses what is not a list of names that can be told apart."""
    if isinstance(names, str) or not all(isinstance(name, str) and key(name) for name in names):
        raise InputError(f"the labels are {names!r}; pass a list of names.")
    if len({key(name) for name in names}) < len(names):
        raise InputError(f"the labels {quoted(names)} name one label twice.")
    return tuple(names)


def order_starting_with(names: Sequence[str], labels: Sequence[str]) -> list[int]:
    """Returns the positions in `labels` of `names`, and then those of the rest."""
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
