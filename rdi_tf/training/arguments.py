"""Fits what users pass to `compile`, `fit` and `predict` to a model from text to logits."""

import dataclasses
import warnings
from typing import Any

import keras
import numpy as np
import pandas as pd
import tensorflow as tf
from keras import metrics

from rdi_tf.data.comments import read_comments
from rdi_tf.data.examples import CUT, Examples, aligned
from rdi_tf.errors import InputError, InputWarning

_OF_CLASSES = (
    metrics.AUC, metrics.BinaryAccuracy, metrics.BinaryIoU, metrics.F1Score, metrics.FBetaScore,
    metrics.FalseNegatives, metrics.FalsePositives, metrics.Precision, metrics.PrecisionAtRecall,
    metrics.Recall, metrics.RecallAtPrecision, metrics.SensitivityAtSpecificity,
    metrics.SpecificityAtSensitivity, metrics.TrueNegatives, metrics.TruePositives,
)  # fmt: skip
_OF_FRACTIONS = (
    metrics.BinaryCrossentropy, metrics.ConcordanceCorrelation, metrics.KLDivergence,
    metrics.LogCoshError, metrics.MeanAbsoluteError, metrics.MeanAbsolutePercentageError,
    metrics.MeanSquaredError, metrics.MeanSquaredLogarithmicError, metrics.PearsonCorrelation,
    metrics.Poisson, metrics.R2Score, metrics.RootMeanSquaredError,
)  # fmt: skip
_OF_MARGINS = (metrics.Hinge, metrics.SquaredHinge)
_FUNCTIONS = (
    metrics.binary_accuracy, metrics.binary_crossentropy, metrics.hinge,
    metrics.mean_absolute_error, metrics.mean_squared_error, metrics.squared_hinge,
)  # fmt: skip


def by_name(metric: Any) -> Any:
    """Keras's own metric functions as their names, from which it makes classes that we know."""
    return metric.__name__ if metric in _FUNCTIONS else metric


def metric_inputs(
    metric: metrics.Metric, labels: tf.Tensor, logits: tf.Tensor
) -> tuple[tf.Tensor, tf.Tensor]:
    """The `y_true` and `y_pred` that `metric` is defined on.

    A metric of classes gets labels cut at 0.5. One of Keras's own gets probabilities, unless it
    asks for logits with `from_logits` or with a threshold such as 0. Any other gets both unchanged.
    """
    if isinstance(metric, _OF_CLASSES + _OF_MARGINS):
        labels = tf.cast(tf.cast(labels, tf.float32) >= CUT, tf.float32)
    if type(metric) not in _OF_CLASSES + _OF_FRACTIONS:  # A subclass may take the sigmoid itself.
        return labels, logits
    labels, config = tf.reshape(tf.cast(labels, tf.float32), [-1, 1]), metric.get_config()
    if "from_logits" in config:
        takes_logits = config["from_logits"]
    else:
        cuts = keras.tree.flatten([config.get("threshold"), config.get("thresholds")])
        takes_logits = any(cut is not None and not 0 < cut < 1 for cut in cuts)
    return labels, logits if takes_logits else tf.sigmoid(logits)


def check_loss(loss: Any) -> None:
    """Refuses a loss that needs probabilities, by trying it on a negative and a positive row.

    To a loss of logits, the outputs 0 and 1 are not perfect, and -0.5 and 1.5 are better.
    """
    if isinstance(loss, dict) and "class_name" not in loss:
        loss = list(loss.values())
    if isinstance(loss, list | tuple):
        for part in loss:
            check_loss(part)
        return
    if loss is None:
        return
    is_alias = isinstance(loss, str) and loss.lower() in ("crossentropy", "ce")
    function = keras.losses.get("binary_crossentropy" if is_alias else loss)
    labels = tf.constant([[0.0], [1.0]])
    try:
        exact, wider, shifted = (
            float(np.mean(function(labels, outputs)))
            for outputs in (labels, 2 * labels - 0.5, labels + 2)
        )
    except Exception:  # A user's loss may need other labels, and refuse these in any way.
        return
    only_ranks = np.isclose(exact, shifted) and wider >= 0
    if only_ranks or (wider < exact and abs(exact) > 1e-5):
        return
    name = loss if isinstance(loss, str) else getattr(loss, "__name__", type(loss).__name__)
    if wider > exact + 0.01:  # A regression, which is right if the labels are logits too.
        warnings.warn(
            f"the loss {name!r} pulls the logit itself towards the label. If the labels are "
            "probabilities, every score will be wrong: use rdi_tf.ProbabilityMSE().",
            InputWarning,
            stacklevel=3,
        )
        return
    raise InputError(
        f"the loss {name!r} expects probabilities, and this model yields logits. Leave `loss` "
        "out, or pass one such as keras.losses.BinaryCrossentropy(from_logits=True)."
    )


_COLUMN = list | tuple | pd.Series | np.ndarray


def is_text(x: Any) -> bool:
    """Whether `x` is a list, array or Series with strings in it."""
    return isinstance(x, _COLUMN) and any(isinstance(cell, str) for cell in x)


def checked(x: Any) -> Any:
    """Returns `x`, or refuses a common mistake with a message that says what to pass."""
    if isinstance(x, str):
        raise InputError("`x` is one string. Pass a list of comments, or `rdi_dataset(path)`.")
    if isinstance(x, Examples) or (isinstance(x, pd.DataFrame) and any(is_text(x[c]) for c in x)):
        raise InputError(
            f"`x` is a whole {type(x).__name__}. Pass its text and its labels as `x` and `y`, or "
            "pass `rdi_dataset(x)`."
        )
    return x


def as_tensor(column: Any) -> Any:
    """Converts a column of text or of numbers. Anything else is left for Keras."""
    if is_text(column):
        for place, cell in enumerate(column):
            if not isinstance(cell, str):
                raise InputError(f"comment {place} is {cell!r}, which is not a string.")
        return tf.constant(list(column))
    if isinstance(column, list | pd.Series) and all(map(np.isscalar, column)):
        return np.asarray(column, np.float32)
    return column


def take_rows(options: dict[str, Any]) -> Examples:
    """Removes the text, and any labels and weights, from the arguments of `fit`."""
    x = options.pop("x")
    columns = {"text": list(x)}
    for name, column in (("y", "label"), ("sample_weight", "weight")):
        if (values := options.pop(name, None)) is not None:
            values = np.ravel(aligned(values, getattr(x, "axes", [None])[0], f"`x` and `{name}`"))
            if len(values) != len(x):
                raise InputError(f"`x` has {len(x)} comments, and `{name}` has {len(values)}.")
            columns[column] = list(values)
    weight = "weight" if "weight" in columns else None
    label = "label" if "label" in columns else ""
    rows = read_comments(pd.DataFrame(columns), label_column=label, weight_column=weight)
    rows = dataclasses.replace(rows, label_column="")
    if share := options.pop("validation_split", 0):
        kept = int(len(rows) * (1 - share))
        rows, options["validation_data"] = rows[:kept], (rows.text[kept:], rows.label[kept:])
    return rows
