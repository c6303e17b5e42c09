import json
import sys

import ml_dtypes
import numpy as np
import pytest
import safetensors.numpy
import tensorflow as tf

import rdi_tf
from rdi_tf.data.annotations import toxic_label
from rdi_tf.export.transformers_folder import save_transformers
from rdi_tf.jobs.resolve import resolve_model
from rdi_tf.models.imported import round_as_stored
from rdi_tf.models.loading import copy_of
from rdi_tf.models.rounding import rounded
from rdi_tf.training.fitting import fine_tune
from tests.models.cases import CLASSIFIERS, TEXTS
from tests.models.checkpoints import checkpoint


def scores(model):
    logits, _ = model.label_logits_and_features(tf.constant(TEXTS))
    return dict(zip(model.labels or [model.label], tf.sigmoid(logits).numpy().T, strict=True))


def assert_agree(found, expected):
    for label, values in found.items():
        np.testing.assert_allclose(values, expected[label], atol=1e-5)


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_it_gives_the_checkpoints_own_scores_and_goes_back(name, answers, tmp_path):
    expected = answers["scores"][name]
    model = rdi_tf.load_model(checkpoint(tmp_path / "in", **CLASSIFIERS[name]))
    assert len(model.labels) == (len(expected) if len(expected) > 2 else 0)
    assert_agree(scores(model), expected)

    copy = model.with_labels(model.labels[::-1]) if model.labels else model.with_dtype("float32")
    save_transformers(copy, tmp_path / "out")
    before, after = (json.loads((tmp_path / f"{f}/config.json").read_text()) for f in ("in", "out"))
    for key in before.keys() - {"rope_parameters"}:
        assert after[key] == before[key]
    again = rdi_tf.load_model(tmp_path / "out")
    assert (again.label, again.max_length) == (copy.label, model.max_length)
    assert_agree(scores(again), expected)


def test_its_head_is_trained_saved_and_loaded(tmp_path, comments):
    model = rdi_tf.load_model(checkpoint(tmp_path, "bert", hidden_act="silu"))
    pooler = model.pooler.kernel.numpy()
    fine_tune(
        model, rdi_tf.comment_dataset(comments[:8]), 2, 0.01, frozen=0.5, method=rdi_tf.Combined([])
    )
    assert (model.pooler.kernel.numpy() != pooler).any()
    model.save(tmp_path / "m.keras")
    loaded = rdi_tf.load_model(tmp_path / "m.keras")
    np.testing.assert_array_equal(loaded(tf.constant(TEXTS)), model(tf.constant(TEXTS)))


def test_shards_old_names_and_bfloat16_are_read(answers, tmp_path):
    checkpoint(tmp_path, "bert")
    weights = safetensors.numpy.load_file(tmp_path / "model.safetensors")
    (tmp_path / "model.safetensors").unlink()
    places = {}
    for number, (name, weight) in enumerate(weights.items()):
        old = name.replace("Norm.weight", "Norm.gamma").replace("Norm.bias", "Norm.beta")
        places[old] = f"{number}.safetensors"
        safetensors.numpy.save_file(
            {old: weight.astype(ml_dtypes.bfloat16)}, tmp_path / places[old]
        )
    (tmp_path / "model.safetensors.index.json").write_text(json.dumps({"weight_map": places}))
    found = scores(rdi_tf.load_model(tmp_path))["toxic"]
    np.testing.assert_allclose(found, answers["scores"]["bert"]["toxic"], atol=3e-3)
    (tmp_path / "3.safetensors").write_bytes(b"\x50\0\0\0\0\0\0\0{")
    with pytest.raises(rdi_tf.InputError, match=r"3\.safetensors cannot be read"):
        rdi_tf.load_model(tmp_path)


def test_a_folder_reads_only_the_start_of_a_long_comment_on_every_route(tmp_path):
    start = "you are kind " * 60  # More than its 162 positions.
    texts = [start, start + "dim people said so " * 30, start + "gay muslims " * 70]
    folder = checkpoint(tmp_path / "in", "bert")
    onnx = rdi_tf.export_model(folder, tmp_path / "onnx", format="onnx", threshold=0.5)
    for name in (folder, str(onnx)):
        assert np.ptp(resolve_model(name).open()(texts)) < 1e-6


@pytest.mark.parametrize(
    ("dtype", "config"),
    [("float16", {}), ("bfloat16", {"torch_dtype": "bfloat16"}), ("float32", {"dtype": "float16"})],
)
def test_a_checkpoint_goes_back_in_the_precision_that_transformers_loads(tmp_path, dtype, config):
    folder, loaded = checkpoint(tmp_path / "in", "bert", **config), config.get("dtype", dtype)
    weights = safetensors.numpy.load_file(file := tmp_path / "in/model.safetensors")
    safetensors.numpy.save_file({name: own.astype(dtype) for name, own in weights.items()}, file)
    out = rdi_tf.export_model(folder, tmp_path / "out", format="huggingface", threshold=0.5)
    for name, tensor in safetensors.numpy.load_file(out / "model.safetensors").items():
        assert tensor.tobytes() == weights[name].astype(loaded).tobytes()
    written = json.loads((out / "config.json").read_text())
    assert {written[key] for key in ("dtype", *config)} == {loaded}


@pytest.mark.parametrize("family", ["roberta", "modernbert"])
def test_a_trained_half_precision_model_scores_as_its_export_does(tmp_path, family):
    model = copy_of(rdi_tf.load_model(checkpoint(tmp_path / "in", family, dtype="bfloat16")))
    model.set_weights([weight + 3e-4 for weight in model.get_weights()])
    round_as_stored(model)
    save_transformers(model, tmp_path / "out")
    again = rdi_tf.load_model(tmp_path / "out")
    assert again.stored_dtype == "bfloat16"
    np.testing.assert_array_equal(scores(again)["toxic"], scores(model)["toxic"])


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_an_update_of_a_tenth_of_a_step_survives_rounding(dtype):
    weights = np.random.default_rng(0).uniform(1.1, 1.9, (300, 300)).astype(dtype).astype("f")
    update = np.float32(ml_dtypes.finfo(dtype).eps) / -10
    assert ((weights + update).astype(dtype) == weights).all()  # The nearest would undo it.
    moved = rounded(weights + update, dtype, seed=0).astype("f") - weights
    assert moved.mean() == pytest.approx(update, rel=0.05)


def test_a_pickle_asks_for_the_extra(tmp_path, monkeypatch):
    checkpoint(tmp_path, "bert")
    (tmp_path / "model.safetensors").rename(tmp_path / "pytorch_model.bin")
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(rdi_tf.InputError, match=r"pip install 'rdi-tf\[pytorch\]'"):
        rdi_tf.load_model(tmp_path)


def test_a_backbone_needs_no_pooler_and_no_prefix(tmp_path):
    checkpoint(tmp_path, "bert", architectures=["BertModel"])
    weights = safetensors.numpy.load_file(tmp_path / "model.safetensors")
    kept = {n.removeprefix("bert."): w for n, w in weights.items() if "embed" in n or "layer" in n}
    safetensors.numpy.save_file(kept, tmp_path / "model.safetensors")
    table = rdi_tf.TextClassifier.from_preset(tmp_path).backbone.token_embedding.embeddings
    np.testing.assert_array_equal(table, kept["embeddings.word_embeddings.weight"])


@pytest.mark.parametrize(
    ("labels", "chosen", "expected"),
    [
        (["hate-speech", "no-hate-speech"], None, 0),
        (["rude", "not rude"], None, 0),
        (["nothate", "nasty"], None, 1),
        (["LABEL_0", "LABEL_1"], None, 1),
        (["toxic", "Identity-Attack"], "identity attack", 1),
    ],
)
def test_the_main_label_is_told_by_its_name(labels, chosen, expected):
    assert toxic_label(labels, chosen) == expected


@pytest.mark.parametrize(
    ("family", "config", "suffix", "message"),
    [
        ("bert", {}, "", "its labels are 'a', 'b', 'c'. End its name with #"),
        ("bert", {}, "#d", "its labels are"),
        ("bert", {"architectures": ["BertForMaskedLM"]}, "", "--backbone"),
        ("bert", {"model_type": "deberta"}, "", "'deberta', not bert or distilbert or roberta"),
        ("bert", {"problem_type": "ranking"}, "", "problem_type is 'ranking'"),
        ("bert", {"function_to_apply": "sigmoid"}, "", "function_to_apply"),
        ("bert", {"id2label": {"0": "a", "1": "b"}}, "", "id2label"),
        ("bert", {"hidden_act": "mish"}, "", "activation is 'mish'"),
        ("bert", {"intermediate_size": 5}, "", r"dense\.weight has shape \(12, 8\)"),
        ("roberta", {"position_embedding_type": "relative_key"}, "", "position_embedding_type"),
        ("roberta", {"pad_token_id": 0}, "", "pad_token_id is 0, but its tokenizer's is 1"),
        ("distilbert", {"quantization_config": {"bits": 8}}, "", "quantization_config"),
        ("modernbert", {"rope_scaling": {"rope_type": "yarn"}}, "", "rope_scaling"),
    ],
)
def test_what_would_give_other_scores_is_refused(tmp_path, family, config, suffix, message):
    with pytest.raises(rdi_tf.InputError, match=message):
        rdi_tf.load_model(checkpoint(tmp_path, family, "abc", **config) + suffix)


def test_checkpoints_and_data_share_one_list_of_class_names():
    assert toxic_label(["uncivil", "civil"], None) == 0


def test_a_regression_head_gives_its_output_as_the_score(tmp_path):
    folder = checkpoint(tmp_path / "in", "bert", id2label={"0": "toxic"}, problem_type="regression")
    weights = safetensors.numpy.load_file(file := tmp_path / "in/model.safetensors")
    weights["classifier.weight"] = weights["classifier.weight"][:1] * 0
    safetensors.numpy.save_file(weights | {"classifier.bias": np.float32([0.3])}, file)
    rdi_tf.load_model(folder).save(tmp_path / "m.keras")
    model = rdi_tf.load_model(tmp_path / "m.keras")
    np.testing.assert_allclose(rdi_tf.score(model, TEXTS), 0.3, atol=1e-5)
    with pytest.raises(rdi_tf.InputError, match="regression head has no logits"):
        rdi_tf.debias(model, list(TEXTS) * 50, threshold=0.5)
