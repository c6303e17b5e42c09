import random

import numpy as np
import pytest
import tensorflow as tf

import rdi_tf
from rdi_tf.papers.coref.marks import marked
from rdi_tf.papers.coref.readers import OFFSETS


@pytest.fixture(scope="module", params=["SpanPairClassifier", "AttentionPairClassifier"])
def model(make_classifier, request):
    model = make_classifier(cls=getattr(rdi_tf, request.param), layers=2, max_length=17)
    model.head.kernel.assign(model.head.kernel * 0.02)  # So that no score rounds to 0 or 1.
    return model


def read(model, pairs):
    ids, lengths, spans, _ = (part.numpy() for part in model.windows(pairs))
    assert (lengths <= model.max_length).all()
    return [(list(row[a:b]), list(row[c:d])) for row, (a, b, c, d) in zip(ids, spans, strict=True)]


def pieces(model, words):
    return list(model.tokenizer.tokenize(tf.constant([words])).flat_values.numpy())


def test_offsets_find_their_word_pieces_past_accents_and_in_any_long_text(model):
    rng, pairs, expected = random.Random(0), [], []
    for _ in range(300):
        words = rng.choices(
            ["Café", "cafe\u0301", "😀", "so", "kinds", "\u200bare"], k=rng.randint(2, 60)
        )
        first, second = rng.sample(range(len(words)), 2)
        words[first], words[second] = "you", "dim CAFÉS"
        starts = np.cumsum([0, *(len(word) + 1 for word in words)])
        spans = [(starts[i], starts[i + 1] - 1) for i in (first, second)]
        pairs.append((" ".join(words), *spans))
        expected.append((pieces(model, "you"), pieces(model, "dim cafes")))
    columns = zip(*((text, *a, *b) for text, a, b in pairs), strict=True)
    given = {n: tf.constant(c) for n, c in zip(("text", *OFFSETS), columns, strict=True)}
    assert read(model, given) == expected
    assert read(model, tf.constant([marked(*pair) for pair in pairs])) == expected


def test_a_score_hangs_on_the_candidate_and_not_on_the_rest_of_the_batch(model):
    pairs = ["⟦people⟧ said dim ⟪you⟫", "people said ⟦dim⟧ ⟪you⟫", "⟦⟪you⟫ are⟧ so kind", "⟦ ⟧⟪ ⟫"]
    together = rdi_tf.score(model, pairs)
    assert abs(together[0] - together[1]) > 1e-4
    np.testing.assert_allclose(together, rdi_tf.score(model, pairs, batch_size=1), atol=1e-5)


def test_the_head_alone_gives_the_same_scores_and_trains_the_classifier(model):
    pairs = ["⟦people⟧ said dim ⟪you⟫", "people said ⟦dim⟧ ⟪you⟫"]
    copy = model.with_dtype("float32")
    head = copy.head_only()
    np.testing.assert_allclose(rdi_tf.score(head, pairs), rdi_tf.score(model, pairs), atol=1e-6)
    trainer = rdi_tf.RDIModel(head, rdi_tf.RDI(invariant=True, stereotype=1, one_sided=False))
    trainer.fit(rdi_tf.pair_dataset(None, groups=2).take(2), epochs=2, verbose=0)
    assert list(rdi_tf.score(copy, pairs)) != list(rdi_tf.score(model, pairs))
    np.testing.assert_allclose(rdi_tf.score(head, pairs), rdi_tf.score(copy, pairs), atol=1e-6)


def test_training_pads_short_and_long_passages_apart_and_gives_the_same_features(make_classifier):
    model = make_classifier(cls=rdi_tf.AttentionPairClassifier, max_length=64)
    long = "⟦dim people⟧ said " + "so " * 50 + "⟪you⟫ are kind"
    pairs = tf.constant(
        [long, "⟦people⟧ said dim ⟪you⟫", long.replace("kind", "dim"), "⟦so⟧ ⟪you⟫"]
    )
    for some in (pairs, pairs[:1], pairs[1:2]):
        scoring, training = (model.logits_and_features(some, t)[1] for t in (False, True))
        np.testing.assert_allclose(training, scoring, rtol=1e-4, atol=1e-4)


def test_the_features_are_the_attention_between_the_spans(make_classifier):
    model = make_classifier(cls=rdi_tf.AttentionPairClassifier)
    pair = tf.constant(["⟦dim people⟧ said ⟪you⟫ are kind"])
    backbone, ids = model.backbone, model.windows(pair)[0]
    x = backbone.token_embedding(ids)
    x += backbone.position_embedding(x) + backbone.segment_embedding(ids * 0)
    x = backbone.embeddings_layer_norm(x)
    _, scores = backbone.transformer_layers[0](x, return_attention_scores=True)
    heads = np.asarray(scores)[0]  # The candidate is tokens 1 and 2, and the pronoun token 4.
    expected = np.concatenate([heads[:, 4, 1:3].sum(axis=1), heads[:, 1:3, 4].mean(axis=1)])
    features = model.logits_and_features(pair)[1].numpy()[0]
    np.testing.assert_allclose(features[:4], 15 * np.log1p(100 * expected), rtol=1e-4)


def test_an_encoder_that_hides_its_attention_is_refused(make_classifier):
    with pytest.raises(rdi_tf.InputError, match="Use a SpanPairClassifier"):
        make_classifier(cls=rdi_tf.AttentionPairClassifier, fast=False)


def test_it_saves_and_its_export_takes_text_and_offsets(model, tmp_path):
    expected = rdi_tf.score(model, ["⟦café⟧ said ⟪you⟫"])
    model.save(tmp_path / "m.keras")
    assert rdi_tf.score(rdi_tf.load_model(tmp_path / "m.keras"), ["⟦café⟧ said ⟪you⟫"]) == expected
    loaded = tf.saved_model.load(
        str(rdi_tf.export_saved_model(model, tmp_path / "serving", threshold=0.5))
    )
    offsets = dict(zip(OFFSETS, (10, 13, 0, 4), strict=True))
    given = {name: tf.constant([value]) for name, value in offsets.items()}
    served = loaded.signatures["serving_default"](text=tf.constant(["café said you"]), **given)
    assert served["score"].numpy() == pytest.approx(expected, abs=1e-6)
    assert served["coreferent"].numpy() == (expected > 0.5)
    example = tf.train.Example()
    example.features.feature["text"].bytes_list.value.append("café said you".encode())
    for name, value in offsets.items():
        example.features.feature[name].int64_list.value.append(value)
    served = loaded.signatures["serve_examples"](examples=[example.SerializeToString()])
    assert served["score"].numpy()[0] == pytest.approx(expected, abs=1e-6)
    with pytest.raises(tf.errors.InvalidArgumentError, match="each span needs"):
        loaded.signatures["serving_default"](text=tf.constant(["café"]), **given)
