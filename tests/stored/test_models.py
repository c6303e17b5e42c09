"""The release's `.keras` files open, score and train as they did."""

import json
import re
import zipfile
from pathlib import Path

import numpy as np
import pytest

import rdi_tf
from tests.stored.jobs import TEXTS

RELEASE = Path(__file__).with_name("0e547a6")
MODELS = json.loads((RELEASE / "expected.json").read_text())["models"]
TRAINED = [name for name, facts in MODELS.items() if facts["class"] == "RDIModel"]
WITH_KERAS_ALONE = """
import json, sys
import rdi_tf
import keras
texts = json.loads(sys.argv[1])
models = {path: keras.saving.load_model(path) for path in texts}
print(json.dumps([rdi_tf.score(models[path], texts[path]).tolist() for path in texts]))
"""


def texts_for(name, stored):
    return list(rdi_tf.read_pairs(stored / "pairs.csv").text[:4]) if name == "span_pair" else TEXTS


def test_the_files_hold_every_class_that_the_release_registered(stored):
    held = set()
    for name in MODELS:
        with zipfile.ZipFile(stored / f"models/{name}.keras") as archive:
            held |= set(re.findall(r'"rdi_tf>(\w+)"', archive.read("config.json").decode()))
    assert held == set(json.loads((RELEASE / "api.json").read_text())["registered"])


@pytest.mark.parametrize("name", MODELS)
def test_a_model_gives_its_scores(name, stored):
    model = rdi_tf.load_model(stored / f"models/{name}.keras", compile=False)
    assert type(model).__name__ == MODELS[name]["class"]
    scores = rdi_tf.score(model, texts_for(name, stored))
    np.testing.assert_allclose(scores, MODELS[name]["scores"], atol=1e-5)


def test_keras_opens_them_after_a_bare_import(stored, python):
    texts = {str(stored / f"models/{name}.keras"): texts_for(name, stored) for name in MODELS}
    scores = json.loads(python("-c", WITH_KERAS_ALONE, json.dumps(texts)).stdout)
    np.testing.assert_allclose(scores, [facts["scores"] for facts in MODELS.values()], atol=1e-5)


@pytest.mark.parametrize("name", TRAINED)
def test_training_goes_on_with_the_state_of_the_method_and_the_optimizer(name, stored, templates):
    model, facts = rdi_tf.load_model(stored / f"models/{name}.keras"), MODELS[name]
    assert model.method.strength == 0.5
    for method, (kind, config) in zip(model.method.methods, facts["methods"].items(), strict=True):
        assert type(method) is getattr(rdi_tf, kind)
        assert method.get_config().items() >= config.items()
    variables = [*model.method.weights, *model.optimizer.variables]
    norms = [np.linalg.norm(variable.numpy()) for variable in variables]
    np.testing.assert_allclose(norms, facts["norms"], rtol=1e-4)

    rows, as_then = rdi_tf.read_comments(stored / "train.csv"), templates.as_version_2()
    batch = next(iter(rdi_tf.rdi_dataset(rows, as_then)))
    logs = model.train_on_batch(*batch, return_dict=True)
    assert set(logs) >= set(model.method.coefficients)
    assert int(model.optimizer.iterations) == 4
    scores = rdi_tf.score(model, TEXTS)
    assert np.abs(scores - facts["scores"]).max() > 1e-3
    if name == "ctf_cda":  # A correction to RDI or GroupDRO may move the other's step.
        np.testing.assert_allclose(scores, facts["scores_a_step_later"], atol=1e-4)
