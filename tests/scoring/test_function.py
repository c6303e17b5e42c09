import numpy as np
import pytest
import tensorflow as tf

from rdi_tf import InputError
from rdi_tf.jobs.resolve import resolve_model


def test_functions_in_two_files_of_one_name(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    for value in (0.25, 0.75):
        (tmp_path / str(value)).mkdir()
        (tmp_path / f"{value}/model.py").write_text(f"f = lambda texts: [{value}] * len(texts)")
        assert list(resolve_model(f"{tmp_path}/{value}/model.py:f").open()(["a"])) == [value]


def test_a_function_in_a_module_and_its_faults(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path / "elsewhere")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my_scores.py").write_text("f = lambda texts: [1 / len(t) for t in texts]")
    scorer = resolve_model("my_scores:f").open()
    assert list(scorer(["abcd", "ab"])) == [0.25, 0.5]
    with pytest.raises(InputError, match="my_scores:f: ZeroDivisionError"):
        scorer([""])
    with pytest.raises(InputError, match="has no attribute 'g'"):
        resolve_model("my_scores:g")


def test_a_saved_model_with_names_of_its_own(tmp_path):
    @tf.function(input_signature=[tf.TensorSpec([None, 1], tf.string)], autograph=False)
    def serve(sentences):
        return {"probability": tf.strings.length(sentences) / 10}

    tf.saved_model.save(tf.Module(), str(tmp_path / "3"), serve)
    found = resolve_model(str(tmp_path))
    np.testing.assert_allclose(found.open()(["abc", ""]), [0.3, 0])
    assert found.threshold is None
