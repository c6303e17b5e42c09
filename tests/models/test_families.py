"""The contract that every encoder family meets."""

import keras
import keras_hub
import numpy as np
import pytest
import tensorflow as tf

import rdi_tf
from rdi_tf.export.transformers_folder import save_transformers
from rdi_tf.models.encoders.presets import FAMILIES, family_of
from rdi_tf.training.fitting import fine_tune
from tests.models.checkpoints import WIDTH, checkpoint

TEXT_OPS = {
    "FastWordpieceTokenizeWithOffsets",
    "NormalizeUTF8",
    "SentencepieceOp",
    "SentencepieceTokenizeOp",
}
TEXTS = tf.constant(["you are kind", "", "dim people said so . " * 14, "gay", "you are " * 90])


@pytest.fixture(params=FAMILIES)
def model(request, tmp_path):
    keras.utils.set_random_seed(0)
    model = rdi_tf.TextClassifier.from_preset(checkpoint(tmp_path / "in", request.param))
    model.head.set_weights([np.linspace(-1, 1, WIDTH)[:, None], np.full(1, 0.3)])
    assert model.family is FAMILIES[request.param]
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


def test_a_head_trained_here_goes_to_transformers_and_comes_back(model, tmp_path):
    save_transformers(model, tmp_path / "out")
    again = rdi_tf.load_model(tmp_path / "out")
    assert (again.max_length, again.truncate) == (model.max_length, True)
    again.truncate = model.truncate  # Transformers reads one window, and this model reads all.
    np.testing.assert_allclose(again(TEXTS), model(TEXTS), atol=1e-4)


def test_a_token_head_accounts_for_the_score(model):
    model = rdi_tf.TokenClassifier(model.backbone, model.tokenizer)
    (words,) = model.word_scores(["You are so dim"])
    expected = tf.sigmoid(model(tf.constant(["You are so dim"])))[0, 0]
    assert max(score for _, score in words) == pytest.approx(float(expected), abs=1e-6)


def test_its_tokenizer_needs_only_ops_that_the_server_links(model):
    tokenize = tf.function(model.tokenizer.tokenize, autograph=False)
    graph = tokenize.get_concrete_function(tf.TensorSpec([None], tf.string))
    assert {op.type for op in graph.graph.get_operations()} - set(dir(tf.raw_ops)) <= TEXT_OPS
    assert graph(tf.constant([], tf.string)).to_list() == []
    keras.utils.set_random_seed(0)  # It empties the cache that holds TF.Text's models.
    invalid, replaced = graph(tf.constant([b"so \xff so", "so \ufffd so"])).to_list()
    assert invalid == replaced


def test_the_tokenizer_finds_offsets_in_context(model):
    tokenizer = model.tokenizer
    ids = tokenizer.tokenize(tf.constant(["you are kind"])).to_list()[0]
    assert not {tokenizer.start_id, tokenizer.end_id} & set(ids)
    counts = tokenizer.tokens_before(tf.constant(["", "you ", "you are", "you are "]))
    assert counts.numpy().tolist() == [0, 1, 2, 2]


def test_it_trains_in_part_and_loads_again(model, comments, tmp_path):
    layers = [model.backbone.token_embedding, *model.backbone.transformer_layers]
    before = [layer.get_weights()[0] for layer in layers]
    fine_tune(
        model, rdi_tf.comment_dataset(comments), 1, 0.01, frozen=0.5, method=rdi_tf.Combined([])
    )
    moved = [(new.get_weights()[0] != old).any() for new, old in zip(layers, before, strict=True)]
    assert moved == [False, False, True]
    model.save(tmp_path / "m.keras")
    np.testing.assert_array_equal(rdi_tf.load_model(tmp_path / "m.keras")(TEXTS), model(TEXTS))


def test_a_sentencepiece_op_and_our_own_backbone_run_in_a_session_as_on_a_server(tmp_path):
    model = rdi_tf.load_model(checkpoint(tmp_path / "in", "modernbert"))
    export = rdi_tf.export_saved_model(model, tmp_path / "serving", threshold=0.5)
    texts, expected = TEXTS.numpy(), tf.sigmoid(model(TEXTS))[:, 0].numpy()
    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        graph = tf.compat.v1.saved_model.load(session, ["serve"], str(export))
        serve = graph.signature_def["serving_default"]
        found = session.run(serve.outputs["score"].name, {serve.inputs["text"].name: texts})
    np.testing.assert_allclose(found, expected, atol=1e-5)


def test_another_backbone_is_refused_by_name():
    with pytest.raises(rdi_tf.InputError, match="is a FNetBackbone; use a BERT or"):
        family_of(keras_hub.models.FNetBackbone(4, 1, 2, 2))
