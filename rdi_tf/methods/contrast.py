"""What a user's contrast rows add to the terms that templates have. Without any, each adds 0."""

import tensorflow as tf

from rdi_tf.data.examples import CUT
from rdi_tf.methods import losses
from rdi_tf.methods.base import Step


def cross_entropy(step: Step) -> tf.Tensor | float:
    """The cross-entropy of every contrast row against its own label.

    In an anchored batch it is the change in the logit that must predict the label. The contrast
    data then adds its evidence to the base's, and does not replace the base's label policy.
    """
    if step.contrast is None:
        return 0.0
    present = ~tf.math.is_nan(step.contrast_labels)
    logits = step.contrast
    if step.contrast_base_logits is not None:
        logits -= step.contrast_base_logits
    return losses.cross_entropy(logits[present], step.contrast_labels[present], 1.0)


def pairing(step: Step, huber: float) -> tf.Tensor | float:
    """Logit pairing, on the pairs of equal label."""
    return 0.0 if step.contrast is None else losses.invariance_loss(*_pairs(step), huber=huber)


def sensitivity(step: Step, margin: float) -> tf.Tensor | float:
    """Secondary sensitivity, on the pairs of opposite label."""
    return 0.0 if step.contrast is None else losses.sensitivity_loss(*_pairs(step), margin=margin)


def _pairs(step: Step) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor, tf.Tensor]:
    """The logits of each side, and then its class."""
    paired = ~tf.reduce_any(tf.math.is_nan(step.contrast_labels), axis=1)
    logits = tf.boolean_mask(step.contrast, paired)
    positive = tf.boolean_mask(step.contrast_labels, paired) >= CUT
    return logits[:, 0], logits[:, 1], positive[:, 0], positive[:, 1]
