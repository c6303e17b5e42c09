import math

import numpy as np
import pytest
import tensorflow as tf

from rdi_tf import invariance_loss, pairing_loss, sensitivity_loss
from rdi_tf.methods.losses import cross_entropy, held

A, B = tf.constant([3.0, 0.5, -1.0, 2.0]), tf.constant([0.0, 0.0, 1.5, 6.0])
Y, FLIPPED = tf.constant([1, 1, 0, 0]), tf.constant([0, 0, 1, 0])


def test_pairing():
    assert float(pairing_loss(A, B)) == pytest.approx((3 + 0.5 + 2.5 + 4) / 4)
    assert float(pairing_loss(A, B, tf.constant([1, 0, 0, 1]))) == pytest.approx(3.5)
    assert float(pairing_loss(A, B, huber=1)) == pytest.approx((2.5 + 0.125 + 2 + 3.5) / 4)


def test_sensitivity_counts_only_pairs_whose_label_changes():
    # The toxic side leads by 3, 0.5 and 2.5.
    assert float(sensitivity_loss(A, B, Y, FLIPPED, margin=3)) == pytest.approx((0 + 2.5 + 0.5) / 3)


def test_invariance_counts_only_pairs_whose_label_stays():
    assert float(invariance_loss(A, B, Y, FLIPPED)) == pytest.approx(4)


def test_cross_entropy_takes_fractions_and_weights():
    value = cross_entropy(tf.constant([0, math.log(3)]), tf.constant([1, 0.5]), tf.constant([2, 1]))
    assert float(value) == pytest.approx((2 * math.log(2) - 0.5 * math.log(0.75 * 0.25)) / 2)


@pytest.mark.parametrize(
    "loss",
    [
        lambda a: pairing_loss(a, B, huber=1),
        lambda a: sensitivity_loss(a, B, Y, FLIPPED, margin=2.8),
        lambda a: invariance_loss(a, B, Y, FLIPPED),
    ],
)
def test_gradients_match_finite_differences(loss):
    (exact,), (numeric,) = tf.test.compute_gradient(loss, [A])
    assert np.abs(exact).max() > 0
    np.testing.assert_allclose(exact, numeric, atol=1e-3)


@pytest.mark.parametrize(
    "loss",
    [
        lambda a: pairing_loss(a, B, tf.zeros(4)),
        lambda a: pairing_loss(a[:0], B[:0]),
        lambda a: sensitivity_loss(a, B, Y, Y),
        lambda a: invariance_loss(a, B, Y, 1 - Y),
    ],
)
def test_an_empty_mask_gives_zero_and_no_nan(loss):
    with tf.GradientTape() as tape:
        tape.watch(A)
        value = loss(A)
    assert float(value) == 0
    assert list(tape.gradient(value, A)) == [0] * 4


def test_a_held_row_keeps_its_value_and_a_share_of_its_gradient():
    with tf.GradientTape() as tape:
        tape.watch(A)
        loss = pairing_loss(held(A, 0.75), B)
    assert float(loss) == pytest.approx(float(pairing_loss(A, B)))
    assert tape.gradient(loss, A).numpy() == pytest.approx(np.array([1, 1, -1, -1]) / 16)
