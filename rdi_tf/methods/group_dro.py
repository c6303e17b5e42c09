"""Group DRO (Sagawa et al., 2020): train for the groups that are served worst."""

from typing import Any

import keras
import tensorflow as tf

from rdi_tf.data.examples import CUT
from rdi_tf.methods.base import Step, check_weights


@keras.saving.register_keras_serializable(package="rdi_tf")
class GroupDRO(keras.layers.Layer):
    """Replaces the task's loss with a weighted mean of each group's cross-entropy.

    The groups are identity x label, as in WILDS, plus one for each label among the rows that have
    no known identity. A row counts in every group that it belongs to. Each step multiplies a
    group's weight by `exp(step_size * its loss)`. A group that the batch lacks keeps its share.

    In `Combined`, a `strength` below 1 is the share of this loss in a blend with the task's own,
    so 0 is plain training. One above 1 multiplies `step_size`.

    Args:
        step_size: 0 weighs all groups alike.

    Example:
        >>> model = rdi_tf.RDIModel(rdi_tf.TextClassifier.from_preset(backbone), rdi_tf.GroupDRO())
        >>> model.compile()
        >>> history = model.fit(rdi_tf.comment_dataset(train, identities=True).take(1), verbose=0)
    """

    needs = ("identities",)

    def __init__(self, step_size: float = 0.01, **kwargs: Any) -> None:
        super().__init__(**{"dtype": "float32", **kwargs})
        check_weights(step_size=step_size)
        self.step_size = step_size

    @property
    def coefficients(self) -> dict[str, float]:
        """The weight of each term."""
        return {"replay_loss": 1.0}

    def terms(self, step: Step) -> dict[str, tf.Tensor]:
        """The value of each term."""
        named = tf.greater_equal(step.identities, CUT)
        named = tf.concat([named, ~tf.reduce_any(named, 1, keepdims=True)], axis=1)
        toxic = tf.greater_equal(step.labels, CUT)[:, None]
        members = tf.cast(tf.concat([named & ~toxic, named & toxic], axis=1), tf.float32)
        losses = tf.nn.sigmoid_cross_entropy_with_logits(step.labels, step.logits) * step.weights
        loss = self(members, losses, training=step.training, pace=max(step.strength, 1.0))
        if step.strength < 1:
            loss = step.strength * loss + (1 - step.strength) * step.replay_loss
        return {"replay_loss": loss}

    def build(self, members_shape: tuple[int | None, int]) -> None:
        """Starts from equal weights."""
        with tf.init_scope():  # A mirrored variable cannot be made inside a traced step.
            self.log_weights = self.add_weight(
                members_shape[1:], "zeros", trainable=False, aggregation="mean", name="log_weights"
            )

    def call(
        self, members: tf.Tensor, losses: tf.Tensor, training: bool = False, pace: float = 1.0
    ) -> tf.Tensor:
        """The robust loss, from `[rows, groups]` zeros and ones and `[rows]` losses."""
        sizes = tf.reduce_sum(members, 0)
        by_group = tf.math.divide_no_nan(tf.reduce_sum(members * losses[:, None], 0), sizes)

        def mean(log_weights: tf.Tensor) -> tf.Tensor:
            shares = tf.nn.softmax(log_weights) * tf.sign(sizes)
            return tf.math.divide_no_nan(tf.reduce_sum(shares * by_group), tf.reduce_sum(shares))

        log_weights = tf.convert_to_tensor(self.log_weights)
        if training:
            excess = tf.stop_gradient(by_group - mean(log_weights)) * tf.sign(sizes)
            log_weights += pace * self.step_size * excess
            self.log_weights.assign(log_weights)
        return mean(log_weights)

    def get_config(self) -> dict[str, Any]:
        """The constructor's arguments."""
        return {"step_size": self.step_size}
