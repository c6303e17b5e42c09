import keras
import numpy as np
import pytest
import tensorflow as tf
from scipy.special import expit

import rdi_tf

TEXTS = ["you are kind", "Dim  cafés, so\tridiculous.", "so " * 20 + "hopeless", "people"]


@pytest.fixture(scope="module")
def model(make_classifier):
    return make_classifier(layers=3, cls=rdi_tf.TokenClassifier, head_layers=2, max_length=12)


@pytest.mark.parametrize(("kind", "pooling"), [("Bert", "max"), ("DistilBert", "first")])
def test_the_fast_pass_gives_the_backbones_logits_and_gradients(make_classifier, kind, pooling):
    model = make_classifier(kind, 3, cls=rdi_tf.TokenClassifier, head_layers=2, pooling=pooling)
    results = []
    for model.fast in (True, False):
        with tf.GradientTape() as tape:
            logits = model(tf.constant([*TEXTS, "", "so " * 60]), training=True)
        gradients = tape.gradient(logits, model.trainable_weights)
        results.append([logits, *map(tf.convert_to_tensor, gradients)])
    for fast, plain in zip(*results, strict=True):
        np.testing.assert_allclose(fast, plain, atol=1e-4)


def test_the_head_reads_the_last_layers_and_leaves_out_cls_and_sep(model):
    backbone, ids = model.backbone, tf.constant([[2, 5, 6, 7, 3]])
    x = backbone.token_embedding(ids)
    x += backbone.position_embedding(x) + backbone.segment_embedding(ids * 0)
    states = [backbone.embeddings_layer_norm(x)]
    for layer in backbone.transformer_layers:
        states.append(layer(states[-1]))
    expected = expit(model.head(tf.concat(states[-2:], -1))[0, 1:-1, 0])
    (words,) = model.word_scores(["you are kind"])
    assert dict(words) == pytest.approx(
        dict(zip(["you", "are", "kind"], expected, strict=True)), abs=1e-5
    )


def test_the_highest_word_is_the_comments_score_even_past_the_first_window(model):
    scored = model.word_scores([*TEXTS, ""])
    assert [[word for word, _ in words] for words in scored] == [t.split() for t in [*TEXTS, ""]]
    highest = [max(score for _, score in words) for words in scored[:-1]]
    np.testing.assert_allclose(highest, rdi_tf.score(model, TEXTS), atol=1e-5)
    assert 0 < rdi_tf.score(model, [""])[0] < 1


def test_an_ensemble_saves_and_exports_as_the_mean_of_its_members(model, make_classifier, tmp_path):
    members = [model, make_classifier()]
    expected = np.mean([rdi_tf.score(member, TEXTS) for member in members], axis=0)
    rdi_tf.Ensemble(members).save(tmp_path / "m.keras")
    loaded = rdi_tf.load_model(tmp_path / "m.keras")
    served = tf.saved_model.load(
        str(rdi_tf.export_saved_model(loaded, tmp_path / "serving", threshold=0.5))
    )
    scores = served.signatures["serving_default"](text=tf.constant(TEXTS))["score"]
    np.testing.assert_allclose(scores, expected, atol=1e-5)


def test_an_ensemble_keeps_the_order_of_scores_near_zero_and_one():
    def constant(value):
        text = keras.Input((), dtype="string")
        fill = keras.layers.Lambda(lambda t: tf.fill([tf.size(t), 1], value), output_shape=(1,))
        return keras.Model(text, fill(text))

    for value in (-60.0, 60.0):
        logits = rdi_tf.Ensemble([constant(value), constant(2 * value)])(tf.constant(["a"]))
        assert float(logits[0, 0]) == pytest.approx(value + np.sign(value) * np.log(2))
