import math

import pytest
import tensorflow as tf

import rdi_tf
from rdi_tf.methods.base import OtherLabels, Step


def group(abusive, harmless):
    """One group, whose two identities have the same values."""
    return tf.constant([[[abusive, harmless]] * 2], tf.float32)


def test_another_labels_floor_has_the_weight_of_its_text():
    floors = group([0, math.nan], [math.nan, math.nan])
    step = Step(
        replay_loss=tf.zeros([]),
        original=tf.zeros([0]),
        swapped=tf.zeros([0]),
        groups=group(3, -3),
        group_labels=group(1, 0),
        group_weights=group(3, 2),
        group_bounds=group(2.5, -2),
        others=OtherLabels(tf.zeros([0, 2]), group([-2, -9], [-9, -9]), *[None] * 4, floors),
    )
    # Half of the cells fall short by 2 on one label, whose Huber loss is 1.5, at a weight of 3.
    assert float(rdi_tf.RDI().terms(step)["template_loss"]) == pytest.approx(2.25)
