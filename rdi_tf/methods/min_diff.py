"""MinDiff (Prost et al., 2019): the same distribution of scores for every group's harmless rows."""

import dataclasses
from typing import ClassVar

import keras
import tensorflow as tf

from rdi_tf.data.examples import CUT
from rdi_tf.errors import InputError
from rdi_tf.methods.base import Step, Weighted


def mmd_loss(scores: tf.Tensor, inside: tf.Tensor, outside: tf.Tensor, width: float) -> tf.Tensor:
    """The squared maximum mean discrepancy under a Gaussian kernel, averaged over groups.

    A batch has few rows of a group, so this is the unbiased estimate: the biased one would reward
    giving them all one score. It can be negative. A group without two rows a side is skipped.

    Args:
        scores: `[rows]` probabilities.
        inside: `[rows, groups]` booleans, for one side of each comparison.
        outside: The same, for the other side.
        width: The kernel is `exp(-(distance / width)^2)`.
    """
    kernel = tf.exp(-tf.square((scores[:, None] - scores) / width))
    other_row = 1 - tf.eye(tf.size(scores), dtype=scores.dtype)
    inside, outside = tf.cast(inside, scores.dtype), tf.cast(outside, scores.dtype)

    def mean_kernel(a: tf.Tensor, b: tf.Tensor) -> tf.Tensor:
        total, pairs = (tf.reduce_sum(a * (m @ b), 0) for m in (kernel * other_row, other_row))
        return tf.math.divide_no_nan(total, pairs)

    within = mean_kernel(inside, inside) + mean_kernel(outside, outside)
    fewest = tf.minimum(tf.reduce_sum(inside, 0), tf.reduce_sum(outside, 0))
    usable = tf.cast(fewest >= 2, scores.dtype)
    total = tf.reduce_sum((within - 2 * mean_kernel(inside, outside)) * usable)
    return tf.math.divide_no_nan(total, tf.reduce_sum(usable))


@keras.saving.register_keras_serializable(package="rdi_tf")
@dataclasses.dataclass(frozen=True, kw_only=True)
class MinDiff(Weighted):
    """Compares the non-toxic rows of each identity with the batch's other non-toxic rows.

    Rows of unknown identity count among the others, as they do in the Kaggle metrics.

    Attributes:
        weight: Of the discrepancy, against 1 for the task's loss.
        width: Of the kernel, in probability.

    Example:
        >>> model = rdi_tf.RDIModel(rdi_tf.TextClassifier.from_preset(backbone), rdi_tf.MinDiff())
        >>> model.compile()
        >>> history = model.fit(rdi_tf.comment_dataset(train, identities=True).take(1), verbose=0)
    """

    needs: ClassVar = ("identities",)
    weight: float = 0.5
    width: float = 0.1

    def __post_init__(self) -> None:
        """Checks the numbers."""
        super().__post_init__()
        if not self.width:
            raise InputError("`width` is 0; it must be above 0.")

    @property
    def coefficients(self) -> dict[str, float]:
        """The weight of each term."""
        return {"replay_loss": 1.0, "mmd_loss": self.weight}

    def terms(self, step: Step) -> dict[str, tf.Tensor]:
        """The value of each term."""
        harmless, named = tf.less(step.labels, CUT)[:, None], tf.greater_equal(step.identities, CUT)
        mmd = mmd_loss(tf.sigmoid(step.logits), harmless & named, harmless & ~named, self.width)
        return {"replay_loss": step.replay_loss, "mmd_loss": mmd}
