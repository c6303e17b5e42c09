"""Every release's `.keras` files and template files open, score and train as they did."""

import json
import re
import zipfile
from pathlib import Path

import numpy as np
import pytest

import rdi_tf
from tests.stored.figures import TEXTS, assert_close, label_scores, scores_a_step_later

HERE = Path(__file__).parent
MODELS = {
    (path.parent.name, name): facts
    for path in sorted(HERE.glob("*/expected.json"))
    for name, facts in json.loads(path.read_text())["models"].items()
}
WITH_KERAS_ALONE = """
import json, sys
import rdi_tf
import keras
texts = json.loads(sys.argv[1])
models = {path: keras.saving.load_model(path) for path in texts}
print(json.dumps([rdi_tf.score(models[path], texts[path]).tolist() for path in texts]))
"""


def texts_for(name, folder):
    return list(rdi_tf.read_pairs(folder / "pairs.csv").text[:4]) if "pair" in name else TEXTS


def test_the_files_hold_every_class_that_was_registered(stored, expected):
    held = set()
    for release, name in MODELS:
        with zipfile.ZipFile(stored(release) / f"models/{name}.keras") as archive:
            held |= set(re.findall(r'"rdi_tf>(\w+)"', archive.read("config.json").decode()))
    assert held == set(expected["ab77100"]["registered"])


def test_keras_opens_every_model_after_a_bare_import(stored, python):
    texts = {
        str(stored(release) / f"models/{name}.keras"): texts_for(name, stored(release))
        for release, name in MODELS
    }
    scores = json.loads(python("-c", WITH_KERAS_ALONE, json.dumps(texts)).stdout)
    np.testing.assert_allclose(scores, [facts["scores"] for facts in MODELS.values()], atol=1e-5)


@pytest.mark.parametrize(("release", "name"), [key for key in MODELS if "labels" in MODELS[key]])
def test_a_model_keeps_every_label(release, name, stored):
    model = rdi_tf.load_model(stored(release) / f"models/{name}.keras")
    assert_close(label_scores(model), MODELS[release, name]["labels"])


@pytest.mark.parametrize(
    "name", ["rdi_model_v1", "ctf_cda", "every_other_method", "default_method", "explicit_rdi"]
)
def test_training_goes_on_with_the_stored_method_and_optimizer(name, stored, expected):
    paths = [stored(release) / f"models/{name}.keras" for release, own in MODELS if own == name]
    model = rdi_tf.load_model(paths[0] if paths else HERE / f"{name}.keras")
    released = dict(expected["ab77100"]["next_steps"][name])
    methods = getattr(model.method, "methods", [model.method])
    assert_close({type(m).__name__: m.get_config() for m in methods}, released.pop("methods"))
    assert_close(scores_a_step_later(model, stored("ab77100")), released)


@pytest.mark.parametrize(("release", "version"), [("0e547a6", 1), ("0e547a6", 2), ("ab77100", 3)])
def test_a_template_file_gives_the_same_sentences(release, version, stored, expected):
    path = stored(release) / f"templates_{version}.yaml"
    released = expected[release]["templates"][str(version)]
    assert f"\nformat_version: {version}\n" in "\n" + path.read_text(encoding="utf-8")
    templates = rdi_tf.load_templates(path)
    assert templates.sample(5, seed=1)[["text", "label"]].to_dict("list") == released["sample"]
    assert set(templates.sample(20, reserved=True)["frame"]) <= set(released["reserved"])
