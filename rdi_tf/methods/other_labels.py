"""The terms for a model's labels after the main one. Together those weigh as much as it does."""

import tensorflow as tf

from rdi_tf.methods import losses
from rdi_tf.methods.base import OtherLabels, Step

_ANCHOR = 0.8


def task_loss(others: OtherLabels) -> tf.Tensor:
    """Cross-entropy where a label is known, and the anchor if the batch has one."""
    loss = tf.zeros([])
    if others.labels is not None:
        known = tf.where(~tf.math.is_nan(others.labels))
        logits, labels = tf.gather_nd(others.logits, known), tf.gather_nd(others.labels, known)
        loss += losses.cross_entropy(logits, labels, tf.gather(others.weights, known[:, 0]))
    if others.base_logits is not None:
        loss += _ANCHOR * losses.anchor_loss(others.logits, others.base_logits)
    return loss


def pairing(step: Step, huber: float) -> tf.Tensor | float:
    """Logit pairing on templates. Labels that the data lacks are only held, and not paired."""
    if step.others is None or step.others.labels is None:
        return 0.0
    return losses.pairing_loss(step.others.groups[:, 0], step.others.groups[:, 1], huber=huber)


def swap_pairing(step: Step, huber: float, hold: float = 0.0) -> tf.Tensor | float:
    """Logit pairing on real rows and their swaps."""
    if step.others is None or step.others.labels is None:
        return 0.0
    original = losses.held(step.others.original, hold)
    return losses.pairing_loss(original, step.others.swapped, huber=huber)
