"""The contract that every encoder family meets."""

import keras
import keras_hub
import numpy as np
import pytest
import tensorflow as tf

import rdi_tf
from rdi_tf.models.encoders.presets import FAMILIES, family_of
from rdi_tf.training.fitting import fine_tune

TEXTS = tf.constant(["you are kind", "", "dim people said so . " * 14, "gay", "you are " * 90])


@pytest.fixture(params=FAMILIES.values(), ids=list(FAMILIES))
def model(request, make_classifier):
    model = make_classifier(request.param.backbone.__name__.removesuffix("Backbone"), layers=3)
    assert model.family is request.param
    return model


def test_the_fast_pass_gives_the_backbones_own_logits_and_gradients(model):
    def run(fast):
        model.fast = fast
        assert model.is_fast == (fast and model.family.packed_embedding is not None)
        with tf.GradientTape() as tape:
            logits = model(TEXTS, training=True)
            loss = tf.reduce_sum(logits * tf.range(1.0, 6)[:, None])
        gradients = tape.gradient(loss, model.trainable_weights)
        return [model(TEXTS), logits, *map(tf.convert_to_tensor, gradients)]

    fast, plain = run(True), run(False)
    assert np.ptp(plain[0]) > 0.01
    for ours, theirs in zip(fast, plain, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=5e-5, rtol=1e-3)


def test_both_passes_take_up_another_activation(model):
    before = model(TEXTS)
    model.family.set_activation(model.backbone, keras.activations.tanh)
    after, model.fast = model(TEXTS), False
    assert np.abs(after - before).max() > 1e-3
    np.testing.assert_allclose(model(TEXTS), after, atol=5e-5)


def test_the_tokenizer_finds_words_and_offsets_in_context(model):
    tokenizer = model.tokenizer
    ids = tokenizer.tokenize(tf.constant(["you are kind"])).to_list()[0]
    assert ids[2] in tokenizer.ids_of_word("kind")
    assert not tokenizer.ids_of_word("you are")
    assert not {tokenizer.start_id, tokenizer.end_id} & set(ids)
    counts = tokenizer.tokens_before(tf.constant(["", "you ", "you are", "you are "]))
    assert counts.numpy().tolist() == [0, 1, 2, 2]


def test_it_trains_in_part_and_loads_again(model, comments, tmp_path):
    layers = [model.backbone.token_embedding, *model.backbone.transformer_layers]
    before = [layer.get_weights()[0] for layer in layers]
    fine_tune(model, rdi_tf.comment_dataset(comments), 1, 0.01, frozen=0.4)
    moved = [(new.get_weights()[0] != old).any() for new, old in zip(layers, before, strict=True)]
    assert moved == [False, False, True, True]
    model.save(tmp_path / "m.keras")
    np.testing.assert_array_equal(rdi_tf.load_model(tmp_path / "m.keras")(TEXTS), model(TEXTS))


def test_another_backbone_is_refused_by_name():
    with pytest.raises(rdi_tf.InputError, match="is a FNetBackbone; use a BERT or"):
        family_of(keras_hub.models.FNetBackbone(4, 1, 2, 2))
