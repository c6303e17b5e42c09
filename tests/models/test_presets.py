import shutil
import zipfile

import numpy as np
import pandas as pd
import pytest
import tensorflow as tf

import rdi_tf
from rdi_tf.cli.main import main
from rdi_tf.defaults import INTENT_STEPS
from rdi_tf.errors import InputWarning
from rdi_tf.jobs.resolve import could_be_model, resolve_model
from rdi_tf.models.loading import load_intent_model
from rdi_tf.models.low_rank import LowRank
from rdi_tf.storage import presets
from rdi_tf.training.train import default_intent_classifier
from tests.models.checkpoints import checkpoint

TEXTS = ["you are kind", "dim people said so", "gay muslims"]
LABELS = ["toxic", "threat"]


def logits(model):
    return model.label_logits_and_features(tf.constant(TEXTS))[0].numpy()


def train(model, rank=2):
    """Changes what a fix changes: each kernel by a low rank, and the head."""
    updates, random = LowRank(model, rank), np.random.default_rng(0)
    for weight in [*updates.ups, *model.head.weights]:
        weight.assign(random.normal(0, 0.4, weight.shape))
    updates.merge()
    return model


@pytest.fixture(scope="module")
def shipped(tmp_path_factory):
    """A package whose one preset is a student with two labels."""
    folder = tmp_path_factory.mktemp("trained")
    base = checkpoint(folder / "base", "bert")
    model = train(rdi_tf.TextClassifier.from_preset(base, labels=LABELS))
    cuts = {"threshold": 0.25, "label_thresholds": {"toxic": 0.25, "threat": 0.75}}
    rdi_tf.save_preset(model, base, folder / "tiny.preset", description="A test.", **cuts)
    (folder / "tiny.md").write_text("# Its own card\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(presets, "FOLDER", folder)
        yield model, base


@pytest.mark.parametrize("family", ["bert", "roberta", "modernbert"])
def test_a_fixed_classifier_comes_back(tmp_path, family):
    model = rdi_tf.load_model(base := checkpoint(tmp_path / "base", family))
    before, start = logits(model), model.get_weights()
    for weight in model.pooler.weights:
        weight.assign(weight + 0.1)
    rdi_tf.save_preset(train(model), base, path := tmp_path / "fixed.preset", threshold=0.5)
    loaded = rdi_tf.load_model(path)
    assert (type(loaded), loaded.truncate, loaded.stored_threshold) == (type(model), True, 0.5)
    moved = np.abs(logits(model) - before).max()
    np.testing.assert_allclose(logits(loaded), logits(model), atol=0.1 * moved)
    for own, trained, first in zip(loaded.weights, model.weights, start, strict=True):
        if "pooled_dense" not in own.path:  # It is unused, and starts at random.
            np.testing.assert_allclose(own, trained, atol=0.015 * np.abs(trained - first).max())
    with np.load(path) as stored:  # Only what changed is kept, at the rank that it has.
        assert max(stored[name].shape[1] for name in stored if name.endswith("/left")) == 2
        assert not any("embeddings" in name for name in stored)


def test_an_intent_model_comes_back(shipped, tmp_path):
    options = {"intents": ("a", "b"), "sure": 0.8, "max_length": 20}
    model = train(rdi_tf.IntentClassifier.from_preset(shipped[1], **options))
    rdi_tf.save_preset(model, shipped[1], tmp_path / "intent.preset")
    loaded = load_intent_model(tmp_path / "intent.preset", ("a", "b"))
    assert (loaded.sure, loaded.max_length) == (0.8, 20)
    np.testing.assert_allclose(logits(loaded), logits(model), atol=0.03)


def test_english_jobs_load_the_intent_preset_and_the_rest_train(shipped, tmp_path, monkeypatch):
    base = checkpoint(tmp_path / "base", "bert")
    model = rdi_tf.IntentClassifier.from_preset(base, sure=0.9)
    rdi_tf.save_preset(model, base, tmp_path / "intent_small.preset")
    monkeypatch.setattr(presets, "FOLDER", tmp_path)
    monkeypatch.setattr("rdi_tf.training.train.train_intent_classifier", lambda *_, **__: None)

    def is_loaded(steps=INTENT_STEPS, **options):
        found = default_intent_classifier(base, rdi_tf.load_templates(**options), steps=steps)
        return found is not None and found.sure == 0.9

    assert is_loaded(terms=["Yazidi"], keep_flagged=["quotes"])
    assert not is_loaded(language="de")
    assert not is_loaded(steps=5)
    shutil.rmtree(base)
    assert not is_loaded()


def test_a_name_works_as_a_model(shipped, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert (rdi_tf.presets(), could_be_model("tiny")) == ({"tiny": "A test."}, True)
    loaded = rdi_tf.load_model("tiny")
    assert (loaded.labels, loaded.stored_label_thresholds["threat"]) == (tuple(LABELS), 0.75)
    np.testing.assert_allclose(logits(loaded), logits(shipped[0]), atol=0.03)
    pd.DataFrame({"text": TEXTS}).to_csv("in.csv", index=False)
    assert main(["predict", "tiny", "in.csv", "--out", "out.csv"]) == 0
    expected = tf.sigmoid(logits(loaded)[:, 0])
    np.testing.assert_allclose(pd.read_csv("out.csv")["score"], expected, atol=1e-5)
    out = rdi_tf.export_model("tiny", "exported", format="onnx")
    assert (resolve_model("tiny").name, resolve_model("exported").threshold) == ("tiny", 0.25)
    assert "Its own card" in (out / "README.md").read_text()
    for open_it in (rdi_tf.load_model, resolve_model):
        with pytest.raises(rdi_tf.InputError, match=r"The presets are tiny\."):
            open_it("tinny")


def test_a_base_whose_weights_changed_is_refused(tmp_path):
    model = rdi_tf.load_model(base := checkpoint(tmp_path / "base", "bert"))
    rdi_tf.save_preset(model, base, tmp_path / "a.preset")
    weights = bytearray((file := tmp_path / "base/model.safetensors").read_bytes())
    weights[len(weights) // 2] ^= 1
    file.write_bytes(weights)
    with pytest.raises(rdi_tf.InputError, match="not those that the preset was trained on"):
        rdi_tf.load_model(tmp_path / "a.preset")


def test_what_cannot_be_kept_is_said(shipped, tmp_path):
    model, base = shipped
    with pytest.warns(InputWarning, match=r"`rank` of 1 leaves out \d+%"):
        rdi_tf.save_preset(model, base, tmp_path / "a.preset", rank=1)
    other = checkpoint(tmp_path / "other", "bert", hidden_act="relu")
    with pytest.raises(rdi_tf.InputError, match="differ in their layers"):
        rdi_tf.save_preset(model, other, tmp_path / "b.preset")
    with zipfile.ZipFile(tmp_path / "c.preset", "w") as archive:
        archive.writestr(presets.RECORD, '{"format_version": 2}')
    with pytest.raises(rdi_tf.InputError, match="format_version 2"):
        rdi_tf.load_model(tmp_path / "c.preset")


def test_the_shipped_presets_have_cards_and_fit_in_15_megabytes(root):
    for path in root.glob("rdi_tf/trained/*.preset"):
        assert f"# Model card: {path.stem}" in path.with_suffix(".md").read_text()
        assert path.stat().st_size <= (2_500_000 if path.stem == presets.INTENT else 6_000_000)
    assert sum(path.stat().st_size for path in root.glob("rdi_tf/trained/*")) <= 15_000_000
