import json
import zipfile

import numpy as np
import pytest

import rdi_tf

TEXTS = ["you are kind", "Dim people", "so " * 40]
IN_A_FRESH_PROCESS = f"""
import json, sys
import rdi_tf
import keras
models = [keras.saving.load_model(path) for path in sys.argv[1:]]
print(json.dumps([rdi_tf.score(model, {TEXTS}).tolist() for model in models]))
"""


@pytest.fixture(scope="module")
def trained(make_classifier, comments):
    model = rdi_tf.RDIModel(make_classifier(), rdi_tf.RDI(alpha=0.5))
    model.compile(rdi_tf.fine_tuning_optimizer(0.01, 10))
    model.fit(rdi_tf.rdi_dataset(comments), steps_per_epoch=3, shuffle=False, verbose=0)
    return model


def test_every_model_loads_offline_in_a_fresh_process(make_classifier, trained, python, tmp_path):
    models = [
        make_classifier(max_length=16),
        make_classifier("DistilBert", truncate=True, max_length=16),
        make_classifier(cls=rdi_tf.IntentClassifier, intents=("now", "past")),
        trained,
    ]
    paths = [tmp_path / f"{number}.keras" for number in range(len(models))]
    for model, path in zip(models, paths, strict=True):
        model.save(path)
    loaded = json.loads(python("-c", IN_A_FRESH_PROCESS, *paths).stdout)
    np.testing.assert_allclose(loaded, [rdi_tf.score(model, TEXTS) for model in models], atol=1e-6)
    assert rdi_tf.load_model(paths[2]).intents == ("now", "past")


def test_keras_may_be_imported_first(trained, python, tmp_path):
    trained.save(tmp_path / "m.keras")
    code = "import keras, rdi_tf, sys; print(keras.saving.load_model(sys.argv[1]).method.alpha)"
    assert python("-c", code, tmp_path / "m.keras").stdout.strip() == "0.5"


def test_training_goes_on_from_where_it_was_saved(trained, comments, tmp_path):
    trained.save(tmp_path / "m.keras")
    loaded = rdi_tf.load_model(tmp_path / "m.keras")
    assert loaded.method == trained.method
    batch = next(iter(rdi_tf.rdi_dataset(comments)))
    for model in (trained, loaded):
        model.train_on_batch(*batch)
    np.testing.assert_allclose(rdi_tf.score(loaded, TEXTS), rdi_tf.score(trained, TEXTS), atol=1e-6)


def test_a_newer_format_asks_for_an_upgrade(make_classifier, tmp_path):
    make_classifier().save(tmp_path / "old.keras")
    with (
        zipfile.ZipFile(tmp_path / "old.keras") as old,
        zipfile.ZipFile(tmp_path / "new.keras", "w") as new,
    ):
        for name in old.namelist():
            new.writestr(
                name, old.read(name).replace(b'"format_version": 1', b'"format_version": 9')
            )
    with pytest.raises(rdi_tf.InputError, match=r"format_version 9.*upgrade"):
        rdi_tf.load_model(tmp_path / "new.keras")


def test_a_truncated_file_is_called_so(make_classifier, tmp_path):
    path = tmp_path / "m.keras"
    make_classifier().save(path)
    path.write_bytes(path.read_bytes()[:5000])
    with pytest.raises(rdi_tf.InputError, match=r"5,000 bytes .* It is truncated"):
        rdi_tf.load_model(path)
