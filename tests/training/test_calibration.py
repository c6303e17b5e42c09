import keras
import numpy as np
import pytest
from scipy.special import expit, logit

import rdi_tf
from rdi_tf.training.calibration import keep_thresholds

OLD = np.random.default_rng(0).normal(0, 4, (4000, 1))
NEW = 0.8 * OLD - 1


def test_a_classifier_flags_the_same_share_at_each_of_two_thresholds(make_classifier):
    model = make_classifier()
    before = logit(rdi_tf.score(model, ["you are dim", "so kind"]))
    cuts, scores = keep_thresholds(model, OLD, NEW, [0.5, 0.9])
    assert cuts == (0.5, 0.9)
    for cut in cuts:
        assert np.mean(scores > cut) == pytest.approx(np.mean(expit(OLD) > cut), abs=0.01)
    after = logit(rdi_tf.score(model, ["you are dim", "so kind"]))
    assert after == pytest.approx((before + 1) / 0.8, abs=0.1)


def test_logits_that_training_moved_far_are_brought_back(make_classifier):
    _, scores = keep_thresholds(make_classifier(), OLD, OLD + 100, [0.5])
    assert np.mean(scores > 0.5) == pytest.approx(np.mean(OLD > 0), abs=0.01)


def test_another_label_gets_back_the_flags_that_it_lost_and_is_never_lowered(make_classifier):
    model, old = make_classifier(labels=["toxic", "threat", "insult"]), np.tile(OLD, 3)
    before = model.head.bias.numpy()
    _, scores = keep_thresholds(
        model, old, np.add(old, [0, -0.3, 0.3]), [0.5], slice(None), {"threat": 0.1}
    )
    assert model.head.bias.numpy() - before == pytest.approx([0, 0.3, 0], abs=1e-4)
    assert scores[:, 1] == pytest.approx(expit(OLD[:, 0]), abs=1e-4)


def test_another_label_keeps_most_of_its_flags_through_the_noise_of_training(make_classifier):
    model, old = make_classifier(labels=["toxic", "threat"]), np.tile(OLD / 4 - 1.5, 2)
    new = old + np.random.default_rng(1).normal(0, 0.3, old.shape)
    _, scores = keep_thresholds(model, old, new, [0.5])
    flagged = old[:, 1] > 0
    assert np.mean(new[flagged, 1] > 0) < 0.9
    assert np.mean(scores[flagged, 1] > 0.5) == pytest.approx(0.95, abs=0.005)


def test_any_other_model_gets_new_thresholds():
    cuts, _ = keep_thresholds(keras.Sequential(), OLD, NEW, [0.5, 0.9])
    assert logit(cuts) == pytest.approx(0.8 * logit([0.5, 0.9]) - 1, abs=0.1)


def test_copies_of_one_message_do_not_move_the_threshold(make_classifier):
    texts = [f"you are {'so ' * n}{word}" for n in range(40) for word in ("dim", "kind")]
    options = {"threshold": float(np.median(rdi_tf.score(make_classifier(), texts))), "steps": 2}
    clean, spammed = (
        rdi_tf.debias(make_classifier(), texts, held, learning_rate=0.01, **options).model
        for held in (texts, texts + texts[:1] * 500)
    )
    assert rdi_tf.score(spammed, texts) == pytest.approx(rdi_tf.score(clean, texts), abs=1e-5)
