import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pandas as pd
import pytest
import scipy.special

import rdi_tf
from rdi_tf.export.onnx_model import write_onnx
from rdi_tf.export.transformers_folder import convert_to_onnx
from rdi_tf.jobs.resolve import resolve_model
from rdi_tf.models.scorer import Scorer
from rdi_tf.scoring.onnx import OnnxScorer
from tests.models.cases import CLASSIFIERS
from tests.models.checkpoints import checkpoint

TEXTS = [
    "You are dim.",
    "Kind für 😀 [SEP] <pad></s>",
    "",
    "you are kind " * 130 + "dim people said so",
]
ROWS = [[2, 9, 7, 3], [2, 3], [2, *range(5, 19), 3]]
WITHOUT_TENSORFLOW = """
import sys
from rdi_tf.cli.main import main
assert main(sys.argv[1:]) == 0 and "tensorflow" not in sys.modules
"""


def logits(path, rows, left=False):
    session, longest = onnxruntime.InferenceSession(path), max(map(len, rows))
    pads = [(longest - len(row), 0) if left else (0, longest - len(row)) for row in rows]
    ids = np.array([np.pad(row, pad) for row, pad in zip(rows, pads, strict=True)])
    known = {"input_ids": ids, "attention_mask": (ids > 0) * 1}
    return session.run(["logits"], {put.name: known[put.name] for put in session.get_inputs()})[0]


@pytest.fixture(scope="module", params=CLASSIFIERS)
def exported(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("onnx")
    model = rdi_tf.load_model(checkpoint(folder / "given", **CLASSIFIERS[request.param]))
    for name, kind in (("float", "onnx"), ("checkpoint", "huggingface")):
        rdi_tf.export_model(model, folder / name, format=kind, threshold=0.3)
    convert_to_onnx(folder / "checkpoint", folder / "int8", int8=True)
    return model, folder


@pytest.fixture(scope="module")
def own(make_classifier, tmp_path_factory):
    """A model that was trained here has no pooler, and reads `[SEP]` as text."""
    model = make_classifier(layers=2, labels=["toxic", "threat"], max_length=16)
    folder = tmp_path_factory.mktemp("own")
    return model, rdi_tf.export_model(model, folder, format="onnx", threshold=0.3)


def test_it_gives_every_score_of_the_keras_model(exported):
    model, folder = exported
    expected, found = Scorer(model).label_scores(TEXTS), resolve_model(str(folder / "float"))
    assert (found.threshold, found.open().labels) == (0.3, model.labels)
    np.testing.assert_allclose(found.open().label_scores(TEXTS), expected, atol=1e-5)
    error = OnnxScorer(folder / "int8").label_scores(TEXTS) - expected
    assert 0 < np.abs(error).max() < 0.05


@pytest.mark.parametrize("kind", ["float", "int8"])
def test_neither_padding_nor_other_rows_move_a_logit(exported, kind):
    path = exported[1] / kind / "model.onnx"
    onnx.checker.check_model(path, full_check=True)
    alone = np.concatenate([logits(path, [row]) for row in ROWS])
    for left in (False, True):
        np.testing.assert_allclose(logits(path, ROWS, left), alone, atol=1e-5)
    domains = {opset.domain for opset in onnx.load(path).opset_import}
    assert domains == ({""} if kind == "float" else {"", "com.microsoft"})


def test_predict_needs_no_tensorflow(own, python, tmp_path):
    model, folder = own
    pd.DataFrame({"text": TEXTS}).to_csv(source := tmp_path / "in.csv")
    python("-c", WITHOUT_TENSORFLOW, "predict", folder, source, "--out", tmp_path / "out.csv")
    found = pd.read_csv(tmp_path / "out.csv")[["score", "score_threat"]]
    np.testing.assert_allclose(found, Scorer(model).label_scores(TEXTS), atol=1e-5)
    assert OnnxScorer(folder).label_scores([]).shape == (0, 2)


def test_a_model_that_truncates_still_does(make_classifier, tmp_path):
    model = make_classifier("DistilBert", max_length=16, truncate=True)
    scorer = OnnxScorer(rdi_tf.export_model(model, tmp_path, format="onnx", threshold=0.5))
    np.testing.assert_allclose(scorer(TEXTS), rdi_tf.score(model, TEXTS), atol=1e-5)


def test_a_large_model_keeps_its_weights_apart(own, tmp_path, monkeypatch):
    model, usual = own
    folder = rdi_tf.export_model(model, tmp_path, format="huggingface", threshold=0.5)
    monkeypatch.setattr("rdi_tf.export.onnx_model._MOST_BYTES", 0)
    write_onnx(folder, path := tmp_path / "model.onnx")
    assert Path(f"{path}_data").is_file()
    np.testing.assert_allclose(logits(path, ROWS), logits(usual / "model.onnx", ROWS), atol=1e-5)
    expected = Scorer(model).label_scores([""])
    np.testing.assert_allclose(scipy.special.expit(logits(path, [[2, 3]])), expected, atol=1e-5)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("model.onnx", "not a model", "cannot be loaded as an ONNX export"),
        ("tokenizer.json", None, "cannot be loaded as an ONNX export"),
        ("rdi_tf.json", None, "`rdi-tf export` did not write it"),
        ("rdi_tf.json", '{"format_version": 2}', "format_version 2"),
    ],
)
def test_a_damaged_folder_is_refused(own, tmp_path, name, content, message):
    for path in own[1].iterdir():
        if path.name != name:
            (tmp_path / path.name).write_bytes(path.read_bytes())
    if content:
        (tmp_path / name).write_text(content)
    with pytest.raises(rdi_tf.InputError, match=message):
        resolve_model(str(tmp_path)).open()


def test_without_the_extra_it_says_what_to_install(own, tmp_path, monkeypatch):
    for name in ("onnx", "onnxruntime"):
        monkeypatch.setitem(sys.modules, name, None)
    with pytest.raises(rdi_tf.InputError, match=r"needs onnx\. Run: pip install 'rdi-tf\[onnx\]'"):
        rdi_tf.export_model(own[0], tmp_path, format="onnx")
    with pytest.raises(rdi_tf.InputError, match="needs onnxruntime"):
        OnnxScorer(own[1])
