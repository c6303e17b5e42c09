"""The identity adversary of Kowdeed's "Unbiased Toxic Comments Prediction" (Stanford CS230)."""

from typing import Any

import keras
import tensorflow as tf

from rdi_tf.methods.base import Step, check_weights

# The adversary is new, but shares an optimizer whose rate suits a trained encoder. Scaling its
# output by this over its width lets it keep up, equally at any width.
_PACE = 4000.0


def reverse_gradient(x: tf.Tensor) -> tf.Tensor:
    """`x` on the way forward, and minus the gradient on the way back."""
    return 2 * tf.stop_gradient(x) - x


@keras.saving.register_keras_serializable(package="rdi_tf")
class Adversary(keras.layers.Layer):
    """A linear probe learns each identity from the model's features, which learn to defeat it.

    Cells of unknown identity train neither side. The probe belongs to the method and not to the
    model, so `RDIModel.model` and its export are free of it.

    Args:
        weight: The weight of the reversed gradient, against 1 for the task's loss.

    Example:
        >>> model = rdi_tf.RDIModel(rdi_tf.TextClassifier.from_preset(backbone), rdi_tf.Adversary())
        >>> model.compile()
        >>> history = model.fit(rdi_tf.comment_dataset(train, identities=True).take(1), verbose=0)
    """

    needs = ("identities", "features")

    def __init__(self, weight: float = 0.3, **kwargs: Any) -> None:
        super().__init__(**{"dtype": "float32", **kwargs})
        check_weights(weight=weight)
        self.weight = weight

    @property
    def coefficients(self) -> dict[str, float]:
        """The weight of each term."""
        return {"replay_loss": 1.0, "adversary_loss": self.weight}

    def terms(self, step: Step) -> dict[str, tf.Tensor]:
        """The value of each term."""
        adversary_loss = self(step.features, step.identities)
        return {"replay_loss": step.replay_loss, "adversary_loss": adversary_loss}

    def build(self, features_shape: tuple[Any, int], identities_shape: tuple[Any, int]) -> None:
        """Starts from a probe that knows nothing."""
        width, identities = features_shape[1], identities_shape[1]
        with tf.init_scope():  # A mirrored variable cannot be made inside a traced step.
            self.kernel = self.add_weight((width, identities), "zeros", name="kernel")
            self.bias = self.add_weight((identities,), "zeros", name="bias")

    def call(self, features: tf.Tensor, identities: tf.Tensor) -> tf.Tensor:
        """The probe's mean cross-entropy over the known cells of `identities`."""
        logits = reverse_gradient(features) @ self.kernel + self.bias
        known = ~tf.math.is_nan(identities)
        losses = tf.nn.sigmoid_cross_entropy_with_logits(
            tf.where(known, identities, 0.0), logits * (_PACE / features.shape[1])
        )
        counts = tf.cast(known, losses.dtype)
        return tf.math.divide_no_nan(tf.reduce_sum(losses * counts), tf.reduce_sum(counts))

    def get_config(self) -> dict[str, Any]:
        """The constructor's arguments."""
        return {"weight": self.weight}
