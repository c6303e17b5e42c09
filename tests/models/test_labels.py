import numpy as np
import pytest
import tensorflow as tf

import rdi_tf
from rdi_tf.models.imported import ImportedClassifier
from rdi_tf.models.scorer import Scorer

TEXTS = ["you are kind", "dim people said so . " * 40, "gay", "you are kind", ""]
LABELS = ("toxic", "Identity Attack", "threat")


@pytest.fixture(scope="module")
def model(make_classifier):
    return make_classifier(labels=LABELS)


@pytest.fixture(scope="module")
def scores(model):
    return Scorer(model).label_scores(TEXTS, batch_size=2)


def test_the_first_label_is_the_score(model, scores):
    logits, _ = model.label_logits_and_features(tf.constant(TEXTS))
    np.testing.assert_allclose(scores, tf.sigmoid(logits), atol=1e-6)
    np.testing.assert_array_equal(model(tf.constant(TEXTS)), logits[:, :1])
    assert Scorer(model).labels == LABELS
    assert Scorer(model).label_scores([]).shape == (0, 3)


def test_labels_move_with_their_weights_and_are_saved(model, scores, tmp_path):
    model.with_labels(["THREAT", "identity_attack"]).save(tmp_path / "m.keras")
    loaded = rdi_tf.load_model(tmp_path / "m.keras")
    assert loaded.labels == LABELS[::-1]
    np.testing.assert_allclose(Scorer(loaded).label_scores(TEXTS), scores[:, ::-1], atol=1e-6)
    with pytest.raises(rdi_tf.InputError, match="no label 'spam'; its labels are 'toxic', 'Id"):
        model.with_labels(["spam"])


@pytest.mark.parametrize(
    ("cls", "options"),
    [
        (rdi_tf.TextClassifier, {"labels": LABELS}),
        (rdi_tf.TokenClassifier, {"labels": LABELS}),
        (ImportedClassifier, {"label": "toxic", "classes": 1, "labels": LABELS}),
        (ImportedClassifier, {"label": "toxic", "classes": 2}),
    ],
)
def test_a_shift_with_a_scale_changes_the_main_label_alone(make_classifier, cls, options):
    model = make_classifier(cls=cls, **options)
    scorer = Scorer(model)
    expected = scorer.logits(TEXTS)
    expected[:, 0] = 1.5 * expected[:, 0] - 2
    model.shift(-2, 1.5)
    np.testing.assert_allclose(scorer.logits(TEXTS), expected, atol=1e-5)


def test_a_softmax_of_three_cannot_be_scaled(make_classifier):
    model = make_classifier(cls=ImportedClassifier, label="toxic", classes=3, labels=LABELS)
    assert not model.is_scalable
    with pytest.raises(rdi_tf.InputError, match="cannot be multiplied by 2"):
        model.shift(0, 2)


def test_a_plain_model_has_no_labels_and_keeps_the_first_format(make_classifier):
    model = make_classifier()
    assert model.labels == ()
    assert model.get_config()["format_version"] == 1
    assert "labels" not in model.get_config()
    with pytest.raises(rdi_tf.InputError, match="has one label"):
        model.with_labels(LABELS)


def test_an_ensemble_averages_every_label(model, scores, make_classifier):
    other = make_classifier(cls=rdi_tf.TokenClassifier, labels=LABELS)
    text = tf.constant(TEXTS)
    expected = (scores + tf.sigmoid(other.label_logits_and_features(text)[0]).numpy()) / 2
    logits, _ = rdi_tf.Ensemble([model, other]).label_logits_and_features(text)
    np.testing.assert_allclose(tf.sigmoid(logits), expected, atol=1e-6)


@pytest.mark.parametrize("labels", ["toxic", ["a", "A"], [""]])
def test_labels_must_be_distinct_names(make_classifier, labels):
    with pytest.raises(rdi_tf.InputError, match="the labels"):
        make_classifier(labels=labels)
