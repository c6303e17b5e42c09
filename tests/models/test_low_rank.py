import numpy as np
import pytest
import tensorflow as tf

import rdi_tf
from rdi_tf.models.low_rank import LowRank, in_precision

TEXTS = ["you are dim", "muslims are kind . " * 4, "so"]


def updated(classifier, **options):
    updates, rng = LowRank(classifier, 2, **options), np.random.default_rng(0)
    for up in updates.ups:
        up.assign(rng.normal(0, 0.3, up.shape))
    return updates


@pytest.mark.parametrize("fast", [True, False])
def test_merging_gives_the_classifier_the_scores_of_its_updates(make_classifier, fast):
    classifier = make_classifier(layers=2, fast=fast, max_length=8)
    before = rdi_tf.score(classifier, TEXTS)
    assert rdi_tf.score(LowRank(classifier, 2), TEXTS) == pytest.approx(before, abs=1e-6)
    updates = updated(classifier)
    wanted = rdi_tf.score(updates, TEXTS)
    assert np.abs(wanted - before).max() > 0.01
    assert list(rdi_tf.score(classifier, TEXTS)) == list(before)
    updates.merge()
    for model in (classifier, updates):
        assert rdi_tf.score(model, TEXTS) == pytest.approx(wanted, abs=1e-5)


def test_both_passes_give_every_layers_updates_the_same_gradient(make_classifier):
    def gradients(fast):
        updates = updated(make_classifier("DistilBert", layers=2, fast=fast))
        with tf.GradientTape() as tape:
            loss = tf.reduce_sum(updates(tf.constant(TEXTS), training=True))
        return tape.gradient(loss, updates.trainable_weights)

    packed, plain = gradients(True), gradients(False)
    assert len(packed) == 2 * 6 * 2
    for ours, theirs in zip(packed, plain, strict=True):
        assert np.abs(theirs).max() > 0
        np.testing.assert_allclose(ours, theirs, atol=1e-5)


def test_probes_teach_the_layers_below_them_and_change_no_score(make_classifier):
    updates = updated(make_classifier(layers=3), probed=True)
    wanted = updates(tf.constant(TEXTS))
    updates.probes.assign(np.random.default_rng(0).normal(size=updates.probes.shape))
    with tf.GradientTape() as tape:
        logits, _, probes = updates.probed(tf.constant(TEXTS))
    np.testing.assert_allclose(logits, wanted, atol=1e-5)
    np.testing.assert_allclose(updates.probed(tf.constant(TEXTS[2:]))[2], probes[2:], rtol=1e-3)
    taught = [gradient is not None for gradient in tape.gradient(probes, updates.ups)]
    assert taught == [True] * 12 + [False] * 6


def test_frozen_layers_get_no_update(make_classifier):
    classifier = make_classifier(layers=2)
    lower, upper = classifier.backbone.transformer_layers
    before = lower.get_weights(), upper.get_weights()
    updated(classifier, frozen=0.5).merge()
    assert all(map(np.array_equal, lower.get_weights(), before[0]))
    assert not all(map(np.array_equal, upper.get_weights(), before[1]))


def test_bfloat16_scores_are_near_those_of_float32(make_classifier):
    classifier = make_classifier("DistilBert", layers=2)
    rough = rdi_tf.score(in_precision(classifier, "mixed_bfloat16"), TEXTS)
    assert 0 < np.abs(rough - rdi_tf.score(classifier, TEXTS)).max() < 0.02
