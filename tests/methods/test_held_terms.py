import dataclasses
import math

import pytest
import tensorflow as tf

import rdi_tf
from rdi_tf.methods.base import OtherLabels, Step

NAN = math.nan


def group(abusive, harmless):
    """One group, whose two identities have the same values."""
    return tf.constant([[[abusive, harmless]] * 2], tf.float32)


@pytest.fixture
def step():
    """The abuse is above its floor, and the harmless text is below its ceiling."""
    return Step(
        replay_loss=tf.zeros([]),
        original=tf.zeros([0]),
        swapped=tf.zeros([0]),
        groups=group(3, -2),
        group_labels=group(1, 0),
        group_weights=group(3, 2),
        group_bounds=group(2.5, 1),
        group_quoting=tf.ones([1]),
        group_probes=group([0], [0]),
    )


def test_a_held_quote_is_pulled_back_up_to_its_floor(step):
    assert rdi_tf.RDI().terms(step)["template_loss"] == 0
    held = dataclasses.replace(step, group_floors=group(NAN, 1))
    # Half of the cells fall short by 3, whose Huber loss is 2.5, at a weight of 2.
    assert float(rdi_tf.RDI().terms(held)["template_loss"]) == pytest.approx(2.5)


@pytest.mark.parametrize(("floor", "sensitivity", "probe"), [(NAN, 15, math.log(2)), (1, 0, 0)])
def test_nothing_else_teaches_a_held_quote_to_differ_from_its_twin(step, floor, sensitivity, probe):
    alike = dataclasses.replace(step, groups=group(1, 1), group_floors=group(NAN, floor))
    terms = rdi_tf.RDI().terms(alike)
    assert float(terms["sensitivity_loss"]) == pytest.approx(sensitivity)
    assert float(terms["probe_loss"]) == pytest.approx(probe)


def test_another_labels_floor_has_the_weight_of_its_text(step):
    others = OtherLabels(
        tf.zeros([0, 2]),
        group([-2, -9], [-9, -9]),
        *[None] * 4,
        group_floors=group([0, NAN], [NAN, NAN]),
    )
    # Half of the cells fall short by 2 on one label, whose Huber loss is 1.5, at a weight of 3.
    terms = rdi_tf.RDI().terms(dataclasses.replace(step, others=others))
    assert float(terms["template_loss"]) == pytest.approx(2.25)
