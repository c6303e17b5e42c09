"""Averages classifiers."""

from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf

from rdi_tf.errors import InputError, check_format_version
from rdi_tf.models.logits import labels_of, order_starting_with
from rdi_tf.models.scorer import text_logits

_FORMAT_VERSION = 1


@keras.saving.register_keras_serializable(package="rdi_tf")
class Ensemble(keras.Model):
    """Maps strings to the logit of its members' mean probability. It saves and exports as one.

    Args:
        members: Trained Keras classifiers of strings. Scoring costs the sum of theirs.

    Example:
        >>> members = [rdi_tf.TextClassifier.from_preset(backbone) for _ in range(2)]
        >>> rdi_tf.score(rdi_tf.Ensemble(members), ["You are kind."]).shape
        (1,)
    """

    def __init__(self, members: Sequence[keras.Model], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if not members:
            raise InputError("`members` is empty; pass the models to average.")
        self.members = list(members)
        self.supports_jit = False
        self.built = True

    def call(self, text: tf.Tensor) -> tf.Tensor:
        """Returns `[n, 1]` logits."""
        text = tf.reshape(text, [-1])
        return _mean([text_logits(member, text)[:, None] for member in self.members])

    @property
    def labels(self) -> tuple[str, ...]:
        """The members' labels, if they all have the same in the same order. Otherwise empty."""
        found = {labels_of(member) for member in self.members}
        return found.pop() if len(found) == 1 else ()

    def label_logits_and_features(
        self, text: tf.Tensor, training: bool | None = None
    ) -> tuple[tf.Tensor, None]:
        """Returns the `[n, k]` logits of all the `labels`, and None in place of features."""
        if not self.labels:
            return self(text), None
        return _mean([m.label_logits_and_features(text, False)[0] for m in self.members]), None

    def with_labels(self, names: Sequence[str]) -> "Ensemble":
        """Returns an ensemble whose labels start with `names`, as `TextClassifier` does."""
        order = order_starting_with(names, self.labels)
        if order == sorted(order):
            return self
        return Ensemble([member.with_labels(names) for member in self.members])

    def compute_output_shape(self, input_shape: tuple[int | None, ...]) -> tuple[int | None, int]:
        """Returns the shape of one logit for each text."""
        return input_shape[0], 1

    def get_config(self) -> dict[str, Any]:
        """Holds the members."""
        members = [keras.saving.serialize_keras_object(member) for member in self.members]
        return {"format_version": _FORMAT_VERSION, "name": self.name, "members": members}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> "Ensemble":
        """Inverts `get_config`."""
        config = dict(config)
        check_format_version("the ensemble", config.pop("format_version"), _FORMAT_VERSION)
        return cls(**keras.saving.deserialize_keras_object(config))


def _mean(logits: Sequence[tf.Tensor]) -> tf.Tensor:
    """Returns the logit of the mean probability. Logs keep scores near 0 or 1 in order."""
    stacked = tf.stack(logits)
    toxic, harmless = (
        tf.reduce_logsumexp(tf.math.log_sigmoid(side), axis=0) for side in (stacked, -stacked)
    )
    return toxic - harmless
