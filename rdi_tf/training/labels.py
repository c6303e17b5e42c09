"""Matches a model's outputs to the labels of the data."""

import keras
import numpy as np

from rdi_tf.data.examples import Examples
from rdi_tf.data.table import quoted
from rdi_tf.errors import InputError
from rdi_tf.evaluation.intervals import threshold_at_recall
from rdi_tf.models.logits import labels_of


def for_labels(model: keras.Model, names: tuple[str, ...]) -> keras.Model:
    """`model`, or a copy of it, whose first outputs are the labels `names`."""
    if names and labels_of(model):
        return model.with_labels(names)
    if len(names) > 1:
        raise InputError(f"the model has one label, so it cannot score {quoted(names)}.")
    return model


def label_thresholds(scores: np.ndarray, validation: Examples, recall: float) -> dict[str, float]:
    """For each of several labels, the cut of its column of `scores` that gives `recall`.

    A label that no validation row has gets 0.5.
    """
    if len(validation.label_names) < 2:
        return {}
    cuts = {}
    for name, column in zip(validation.label_names, scores.T, strict=False):
        positive = validation.for_label(name).positive
        cuts[name] = threshold_at_recall(column, positive, recall) if positive.any() else 0.5
    return cuts
