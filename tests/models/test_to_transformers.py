import json

import numpy as np
import pytest
import tensorflow as tf

import rdi_tf
from rdi_tf.export.transformers_folder import save_transformers
from rdi_tf.models.imported import ImportedClassifier

TEXTS = tf.constant(["You are kind", "", "Dim  cafés, [SEP] so"])


def test_a_bare_vocabulary_and_unnamed_classes_go_too(make_classifier, tmp_path):
    """Files of format 1 have both."""
    model = make_classifier(cls=ImportedClassifier, label="rude", classes=3, activation="relu")
    save_transformers(model, tmp_path)
    config = json.loads((tmp_path / "config.json").read_text())
    assert list(config["id2label"].values()) == ["other_1", "other_2", "rude"]
    np.testing.assert_allclose(rdi_tf.load_model(tmp_path)(TEXTS), model(TEXTS), atol=1e-5)


def test_what_has_no_class_there_is_refused_before_any_file(make_classifier, tmp_path):
    adapted = make_classifier()
    adapted.backbone.enable_lora(2)
    models = {
        "TokenClassifier": make_classifier(cls=rdi_tf.TokenClassifier),
        "Ensemble": rdi_tf.Ensemble([adapted]),
        "LoRA": adapted,
    }
    for name, model in models.items():
        with pytest.raises(rdi_tf.InputError, match=name):
            save_transformers(model, tmp_path / "out")
    assert not (tmp_path / "out").exists()
