"""The optimizer for fine-tuning: a faster Adam, with a warm-up and a decay."""

from typing import Any

import keras
import tensorflow as tf


@keras.saving.register_keras_serializable(package="rdi_tf")
class FusedAdam(keras.optimizers.Adam):
    """Keras's Adam, with each update done by TensorFlow's single kernel instead of ten ops."""

    def update_step(self, gradient: Any, variable: Any, learning_rate: Any) -> None:
        """Updates one variable and its two moments."""
        # Of a sparse gradient, Keras would square each use of a token apart, and not their sum.
        gradient = tf.convert_to_tensor(gradient)
        if self.amsgrad or tf.distribute.has_strategy():
            super().update_step(gradient, variable, learning_rate)
            return
        # Private, since Keras has no public way from a variable to its moments.
        index = self._get_variable_index(variable)
        dtype = variable.dtype
        step = tf.cast(self.iterations + 1, dtype)
        tf.raw_ops.ResourceApplyAdam(
            var=variable.handle,
            m=self._momentums[index].value.handle,
            v=self._velocities[index].value.handle,
            beta1_power=tf.pow(tf.cast(self.beta_1, dtype), step),
            beta2_power=tf.pow(tf.cast(self.beta_2, dtype), step),
            lr=tf.cast(learning_rate, dtype),
            beta1=tf.cast(self.beta_1, dtype),
            beta2=tf.cast(self.beta_2, dtype),
            epsilon=tf.cast(self.epsilon, dtype),
            grad=gradient,
        )


class UnsavedAdam(FusedAdam):
    """The optimizer that each `fit` starts anew, whose state a saved model therefore leaves out."""

    def save_own_variables(self, store: Any) -> None:
        """Saves nothing."""

    def load_own_variables(self, store: Any) -> None:
        """Loads nothing."""


def fine_tuning_schedule(learning_rate: float, steps: int) -> Any:
    """Returns a rate that warms up over a tenth of `steps`, and then decays to zero."""
    warmup = max(steps // 10, 1)
    return keras.optimizers.schedules.CosineDecay(
        learning_rate / warmup,
        decay_steps=max(steps - warmup, 1),
        warmup_target=learning_rate,
        warmup_steps=warmup,
    )


def fine_tuning_optimizer(
    learning_rate: float, steps: int, clip: float | None = None
) -> keras.optimizers.Optimizer:
    """Returns Adam that warms up to `learning_rate` over a tenth of `steps`, then decays to 0.

    With `clip`, the gradient of all weights together is clipped to that norm.
    """
    return FusedAdam(fine_tuning_schedule(learning_rate, steps), epsilon=1e-6, global_clipnorm=clip)
