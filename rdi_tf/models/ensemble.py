"""Averages classifiers."""

from collections.abc import Sequence
from typing import Any

import keras
import tensorflow as tf

from rdi_tf.errors import InputError, check_format_version
from rdi_tf.models.logits import refuse_probabilities
from rdi_tf.models.scorer import text_logits

_FORMAT_VERSION = 1


@keras.saving.register_keras_serializable(package="rdi_tf")
class Ensemble(keras.Model):
    """Maps strings to the logit of its members' mean probability. It saves and exports as one.

    Args:
        members: Trained models from strings to one logit. Scoring costs the sum of theirs.

    Example:
        >>> members = [rdi_tf.TextClassifier.from_preset(backbone) for _ in range(2)]
        >>> rdi_tf.score(rdi_tf.Ensemble(members), ["You are kind."]).shape
        (1,)
    """

    def __init__(self, members: Sequence[keras.Model], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if not members:
            raise InputError("`members` is empty; pass the models to average.")
        for member in members:
            refuse_probabilities(member)
        self.members = list(members)
        self.supports_jit = False
        self.built = True

    def call(self, text: tf.Tensor) -> tf.Tensor:
        """Returns `[n, 1]` logits."""
        text = tf.reshape(text, [-1])
        logits = tf.stack([text_logits(member, text) for member in self.members], axis=1)
        # In logs, so that scores very near 0 or 1 keep their order.
        toxic, harmless = (
            tf.reduce_logsumexp(tf.math.log_sigmoid(side), axis=1, keepdims=True)
            for side in (logits, -logits)
        )
        return toxic - harmless

    def compute_output_shape(self, input_shape: tuple[int | None, ...]) -> tuple[int | None, int]:
        """One logit a text."""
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
