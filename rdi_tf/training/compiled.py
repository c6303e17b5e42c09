"""Gives a compiled loss or metric the inputs that it is defined on, and checks for mistakes."""

import warnings
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from keras import metrics

from rdi_tf.data.examples import CUT
from rdi_tf.errors import InputError, InputWarning
from rdi_tf.methods.losses import ProbabilityMSE
from rdi_tf.models.logits import Ending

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
    """Replaces one of Keras's metric functions by its name, which Keras turns into a class."""
    return metric.__name__ if metric in _FUNCTIONS else metric


def loss_inputs(
    loss: Any, labels: tf.Tensor, logits: tf.Tensor, ending: Ending
) -> tuple[tf.Tensor, tf.Tensor]:
    """Returns `y_true` and `y_pred`. That is the model's output, unless `loss` asks for logits."""
    loss = keras.tree.flatten(loss)[0]
    asks = getattr(loss, "from_logits", False) and "categorical" not in _name(loss).lower()
    if asks or isinstance(loss, ProbabilityMSE):
        return labels, logits
    return _as_the_model_does(loss, labels, logits, ending)


def _as_the_model_does(
    function: Any, labels: tf.Tensor, logits: tf.Tensor, ending: Ending
) -> tuple[tf.Tensor, tf.Tensor]:
    """Returns the labels and the output in the form that the model's `ending` has.

    With two classes, the labels are one-hot unless the function has "sparse" in its name.
    """
    if ending.has_two_classes:
        labels = tf.reshape(tf.cast(labels, tf.float32), [-1])
        sparse = "sparse" in _name(function).lower()
        labels = tf.cast(labels >= CUT, tf.float32) if sparse else tf.stack([1 - labels, labels], 1)
    return labels, ending.from_logit(logits)


def _name(function: Any) -> str:
    """Returns what a loss or a metric is called, in whichever form it was given."""
    if isinstance(function, str):
        return function
    if type(function) is metrics.MeanMetricWrapper:
        return str(function.name)
    return str(getattr(function, "__name__", type(function).__name__))


def metric_inputs(
    metric: metrics.Metric, labels: tf.Tensor, logits: tf.Tensor, ending: Ending
) -> tuple[tf.Tensor, tf.Tensor]:
    """Returns the `y_true` and `y_pred` that `metric` is defined on.

    A metric of classes gets labels cut at 0.5. One of Keras's binary ones gets probabilities,
    unless it asks for logits with `from_logits` or a threshold such as 0. Any other gets the
    model's own output.
    """
    if isinstance(metric, _OF_CLASSES + _OF_MARGINS):
        labels = tf.cast(tf.cast(labels, tf.float32) >= CUT, tf.float32)
    if type(metric) not in _OF_CLASSES + _OF_FRACTIONS:  # A subclass may take the sigmoid itself.
        return _as_the_model_does(metric, labels, logits, ending)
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
    name = _name(loss)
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


def warn_if_spent(optimizer: keras.optimizers.Optimizer) -> None:
    """Warns if earlier training has taken the optimizer to the end of its schedule."""
    optimizer = getattr(optimizer, "inner_optimizer", optimizer)
    scheduled = isinstance(optimizer.get_config().get("learning_rate"), dict)
    if scheduled and optimizer.iterations.numpy() and not float(optimizer.learning_rate):
        warnings.warn(
            "the optimizer's learning rate has decayed to 0, so nothing will be trained. Compile "
            "the model again, with a new optimizer or with none.",
            InputWarning,
            stacklevel=5,
        )
