import keras
import numpy as np
import pytest
import tensorflow as tf

import rdi_tf

TEXTS = tf.constant(["you are kind", "", "dim people said so . " * 14, "gay", "you are " * 90])


def test_a_lora_backbone_keeps_its_adapters(make_classifier):
    model = make_classifier()
    before = model(TEXTS)
    model.backbone.enable_lora(2)
    for weight in model.backbone.trainable_weights:
        weight.assign(np.random.default_rng(0).normal(size=weight.shape))
    assert np.abs(model(TEXTS) - before).max() > 0.01


def test_dropout_acts_in_training_only(make_classifier):
    model = make_classifier(dropout=0.5)
    np.testing.assert_array_equal(model(TEXTS), model(TEXTS))
    assert np.abs(model(TEXTS, training=True) - model(TEXTS, training=True)).max() > 0.01


def test_a_long_text_scores_as_its_worst_window(make_classifier):
    model = make_classifier(max_length=5)
    parts = ["you are kind", "dim gay people", "muslims said so"]
    calm, *_, worst = np.array(parts)[np.argsort(rdi_tf.score(model, parts))]
    long = " ".join([calm] * 700 + [worst])
    assert rdi_tf.score(model, [long]) == pytest.approx(rdi_tf.score(model, [worst]), abs=1e-6)
    model.truncate = True
    assert rdi_tf.score(model, [long]) == pytest.approx(rdi_tf.score(model, [calm]), abs=1e-6)


def test_score_keeps_order_and_does_not_depend_on_the_batch(make_classifier):
    model = make_classifier(layers=2)
    texts = [text.decode() for text in TEXTS.numpy()] * 2
    alone = [float(tf.sigmoid(model(tf.constant([text])))[0, 0]) for text in texts]
    np.testing.assert_allclose(rdi_tf.score(model, texts, batch_size=3), alone, atol=1e-6)
    assert rdi_tf.score(model, []).shape == (0,)
    with pytest.raises(rdi_tf.InputError, match=r"texts\[1\]"):
        rdi_tf.score(model, ["a", None])


def test_it_is_an_ordinary_keras_model(make_classifier):
    model = make_classifier()
    model.compile("adam", keras.losses.BinaryCrossentropy(from_logits=True))
    history = model.fit(TEXTS, np.array([0, 0, 1, 0, 1]), epochs=3, verbose=0).history
    assert history["loss"][-1] < history["loss"][0]
    np.testing.assert_allclose(model.predict(TEXTS, verbose=0), model(TEXTS), atol=1e-6)


def test_a_window_longer_than_the_encoder_is_refused(make_classifier):
    with pytest.raises(rdi_tf.InputError, match="`max_length` is 129"):
        make_classifier(max_length=129)
