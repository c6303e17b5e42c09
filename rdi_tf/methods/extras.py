"""The terms for a batch's optional parts: a user's contrast rows, and a model's other labels.

Each is 0 without its part. Together, the other labels weigh as much as the main one.
"""

import tensorflow as tf

from rdi_tf.data.examples import CUT
from rdi_tf.methods import losses
from rdi_tf.methods.base import OtherLabels, Step


def contrast_cross_entropy(step: Step) -> tf.Tensor | float:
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


def contrast_pairing(step: Step, huber: float) -> tf.Tensor | float:
    """Logit pairing, on the pairs of equal label."""
    return 0.0 if step.contrast is None else losses.invariance_loss(*_pairs(step), huber=huber)


def contrast_sensitivity(step: Step, margin: float) -> tf.Tensor | float:
    """Secondary sensitivity, on the pairs of opposite label."""
    return 0.0 if step.contrast is None else losses.sensitivity_loss(*_pairs(step), margin=margin)


def _pairs(step: Step) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor, tf.Tensor]:
    """The logits of each side, and then its class."""
    paired = ~tf.reduce_any(tf.math.is_nan(step.contrast_labels), axis=1)
    logits = tf.boolean_mask(step.contrast, paired)
    positive = tf.boolean_mask(step.contrast_labels, paired) >= CUT
    return logits[:, 0], logits[:, 1], positive[:, 0], positive[:, 1]


_ANCHOR = 1.6


def others_task_loss(others: OtherLabels) -> tf.Tensor:
    """Cross-entropy where a label is known, and the anchor if the batch has one."""
    loss = tf.zeros([])
    if others.labels is not None:
        known = tf.where(~tf.math.is_nan(others.labels))
        logits, labels = tf.gather_nd(others.logits, known), tf.gather_nd(others.labels, known)
        loss += losses.cross_entropy(logits, labels, tf.gather(others.weights, known[:, 0]))
    if others.base_logits is not None:
        loss += _ANCHOR * losses.anchor_loss(others.logits, others.base_logits)
    return loss


def others_one_sided(step: Step) -> tf.Tensor | float:
    """Returns the one-sided loss of written abuse that falls below another label's floor."""
    if step.others is None or (floors := step.others.group_floors) is None:
        return 0.0
    held = tf.cast(~tf.math.is_nan(floors), tf.float32)
    floors = tf.where(held > 0, floors, 0.0)
    weights = held * step.group_weights[..., None]
    return floors.shape[-1] * losses.one_sided_loss(step.others.groups, held, floors, weights)


def others_pairing(step: Step, huber: float) -> tf.Tensor | float:
    """Logit pairing on templates. Labels that the data lacks are only held, and not paired."""
    if step.others is None or (paired := step.others.paired) is None:
        return 0.0
    return losses.pairing_loss(paired["groups"][:, 0], paired["groups"][:, 1], huber=huber)


def others_swap_pairing(step: Step, huber: float, hold: float = 0.0) -> tf.Tensor | float:
    """Logit pairing on real rows and their swaps."""
    if step.others is None or (paired := step.others.paired) is None:
        return 0.0
    original = losses.held(paired["original"], hold)
    return losses.pairing_loss(original, paired["swapped"], huber=huber)
