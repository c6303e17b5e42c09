"""The identity adversary of Kowdeed's "Unbiased Toxic Comments Prediction" (Stanford CS230)."""

from typing import Any, Self

import keras
import tensorflow as tf

from rdi_tf.errors import InputError
from rdi_tf.methods.base import Step, check_weights

# The paper's adversary is new, but shares an optimizer whose rate suits a trained encoder. Scaling
# its output by this over its width lets it keep up, equally at any width.
_PACE = 4000.0
_MEMORY = 1000  # A row's weight in the refitted probe falls to 1/e after this many more.
_RIDGE = 0.1
_LEAST_SPREAD = 0.1  # Keeps one mention of a very rare identity from ruling a step.
_WIDEST = 8192


def reverse_gradient(x: tf.Tensor) -> tf.Tensor:
    """Returns `x` on the way forward, and minus the gradient on the way back."""
    return 2 * tf.stop_gradient(x) - x


@keras.saving.register_keras_serializable(package="rdi_tf")
class Adversary(keras.layers.Layer):
    """A linear probe reads each identity from the model's features, which learn to defeat it.

    A probe that learns by gradient lags behind the encoder, which then only moves identity to
    where the probe has not yet looked. So at each step the probe is solved for afresh, by ridge
    regression on the recent rows' standardised features. The loss is the covariance of its
    predictions with the identities. Cells of unknown identity train neither side. The probe belongs
    to the method and not to the model, so `RDIModel.model` and its export are free of it.

    Args:
        weight: The weight of the probe's loss, against 1 for the task's.
        refit: False gives the paper's form, a logistic probe behind a gradient reversal.

    Example:
        >>> model = rdi_tf.RDIModel(rdi_tf.TextClassifier.from_preset(backbone), rdi_tf.Adversary())
        >>> model.compile()
        >>> history = model.fit(rdi_tf.comment_dataset(train, identities=True).take(1), verbose=0)
    """

    needs = ("identities", "features")

    def __init__(self, weight: float = 0.3, refit: bool = True, **kwargs: Any) -> None:
        super().__init__(**{"dtype": "float32", **kwargs})
        check_weights(weight=weight)
        self.weight, self.refit = weight, refit

    @property
    def coefficients(self) -> dict[str, float]:
        """The weight of each term."""
        return {"replay_loss": 1.0, "adversary_loss": self.weight}

    def terms(self, step: Step) -> dict[str, tf.Tensor]:
        """The value of each term."""
        adversary_loss = self(step.features, step.identities, training=step.training)
        return {"replay_loss": step.replay_loss, "adversary_loss": adversary_loss}

    def build(self, features_shape: tuple[Any, int], identities_shape: tuple[Any, int]) -> None:
        """Starts from a probe that knows nothing."""
        width, identities = features_shape[1], identities_shape[1]
        if self.refit and width > _WIDEST:
            raise InputError(
                f"the model has {width:,} features, and an adversary reads up to {_WIDEST:,}. Put "
                "a narrower layer before the output."
            )
        state: dict[str, Any] = {"initializer": "zeros", "trainable": False, "aggregation": "mean"}
        with tf.init_scope():  # A mirrored variable cannot be made inside a traced step.
            if self.refit:
                self.scatter = self.add_weight((width + identities,) * 2, name="scatter", **state)
                self.rows = self.add_weight((), name="rows", **state)
            else:
                self.kernel = self.add_weight((width, identities), "zeros", name="kernel")
                self.bias = self.add_weight((identities,), "zeros", name="bias")

    def call(self, features: tf.Tensor, identities: tf.Tensor, training: bool = False) -> tf.Tensor:
        """Returns the probe's loss on `[rows, width]` features and `[rows, identities]` values."""
        known = tf.cast(~tf.math.is_nan(identities), features.dtype)
        identities = tf.math.multiply_no_nan(identities, known)
        if not self.refit:
            logits = reverse_gradient(features) @ self.kernel + self.bias
            losses = tf.nn.sigmoid_cross_entropy_with_logits(
                identities, logits * (_PACE / features.shape[1])
            )
            return tf.math.divide_no_nan(tf.reduce_sum(losses * known), tf.reduce_sum(known))
        usual = tf.math.divide_no_nan(tf.reduce_sum(identities, 0), tf.reduce_sum(known, 0))
        features, identities = features - tf.reduce_mean(features, 0), (identities - usual) * known
        # The probe has not seen this batch, so what it finds here is no fit to noise.
        products = features @ self._probe(features.shape[1]) * identities
        rows = tf.cast(tf.shape(features)[0], features.dtype)
        if training:
            both, kept = tf.concat([features, identities], 1), tf.exp(-rows / _MEMORY)
            self.scatter.assign(kept * self.scatter + tf.matmul(both, both, transpose_a=True))
            self.rows.assign(kept * self.rows + rows)
        return tf.math.divide_no_nan(tf.reduce_sum(products), rows * products.shape[1])

    def _probe(self, width: int) -> tf.Tensor:
        """Solves for the `[width, identities]` weights, each over its identity's spread."""
        covariance = tf.math.divide_no_nan(self.scatter.value, self.rows.value)
        spread = tf.sqrt(tf.linalg.diag_part(covariance) + 1e-6)
        correlation = (covariance / spread / spread[:, None])[:width]
        factor = tf.linalg.cholesky(correlation[:, :width] + _RIDGE * tf.eye(width))
        weights = tf.linalg.cholesky_solve(factor, correlation[:, width:])
        return weights / spread[:width, None] / tf.maximum(spread[width:], _LEAST_SPREAD)

    def get_config(self) -> dict[str, Any]:
        """The constructor's arguments."""
        return {"weight": self.weight, "refit": self.refit}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        """Inverts `get_config`. A config without `refit` was trained in the paper's form."""
        return cls(**{"refit": False, **config})
