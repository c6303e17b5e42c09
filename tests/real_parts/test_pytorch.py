"""PyTorch's files, Transformers and Detoxify themselves. `scripts/test-real-parts` runs this."""

import json
import os

import numpy as np
import pytest

import rdi_tf
from rdi_tf.models.scorer import Scorer
from tests.models.checkpoints import checkpoint
from tests.test_docs import CODE

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

TEXTS = ["you are kind", "dim people said so", "you are kind " * 60 + "gay muslims " * 70]
LABELS = ["toxic", "insult", "muslim"]


def served(folder, family="bert", **config):
    files = {"tokenizer_config.json": {"model_max_length": 160}}
    return checkpoint(folder, family, LABELS, files, **config)


def scores(folder):
    return Scorer(rdi_tf.load_model(folder)).label_scores(TEXTS)


def pickled(folder, dtype=torch.float32, shards=1, **options):
    """Replaces a folder's weights with what Transformers 4 wrote."""
    model = transformers.AutoModelForSequenceClassification.from_pretrained(folder, dtype=dtype)
    state = {name: tensor.clone() for name, tensor in model.state_dict().items()}
    state["bert.embeddings.position_ids"] = torch.arange(162)[None]
    (folder / "model.safetensors").unlink()
    if shards == 1:
        torch.save(state, folder / "pytorch_model.bin", **options)
        return
    places = {name: f"pytorch_model-{n % shards}.bin" for n, name in enumerate(state)}
    for file in set(places.values()):
        torch.save({name: state[name] for name in state if places[name] == file}, folder / file)
    (folder / "pytorch_model.bin.index.json").write_text(json.dumps({"weight_map": places}))


@pytest.mark.parametrize(
    "options",
    [{}, {"shards": 3}, {"_use_new_zipfile_serialization": False}, {"dtype": torch.bfloat16}],
)
def test_pickled_weights_give_the_same_scores(tmp_path, options):
    served(tmp_path, dtype="bfloat16" if "dtype" in options else "float32")
    expected = scores(tmp_path)
    pickled(tmp_path, **options)
    np.testing.assert_array_equal(scores(tmp_path), expected)


def test_a_pickles_code_is_not_run(tmp_path, monkeypatch):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    served(tmp_path)
    (tmp_path / "model.safetensors").unlink()
    torch.save({"classifier.weight": MakesAFolder()}, tmp_path / "pytorch_model.bin")
    monkeypatch.setenv("TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD", "1")
    with pytest.raises(rdi_tf.InputError, match="holds more than weights"):
        rdi_tf.load_model(tmp_path)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(("dtype", "error"), [("float32", 1e-5), ("float16", 3e-3)])
def test_a_pipeline_gives_our_scores_in_the_origins_precision(tmp_path, dtype, error):
    given = served(tmp_path / "in", "roberta", dtype=dtype)
    out = rdi_tf.export_model(given, tmp_path / "out", format="huggingface", threshold=0.5)
    pipeline = transformers.pipeline("text-classification", str(out), top_k=None)
    assert pipeline.model.dtype == getattr(torch, dtype)
    replies = pipeline(TEXTS, truncation=True)
    found = [[{one["label"]: one["score"] for one in r}[name] for name in LABELS] for r in replies]
    np.testing.assert_allclose(found, scores(given), atol=error)


@pytest.mark.parametrize("family", ["bert", "roberta"])
def test_the_manual_takes_a_model_from_detoxify_and_back(root, tmp_path, monkeypatch, family):
    pytest.importorskip("detoxify")
    monkeypatch.chdir(tmp_path)
    blocks, manual = CODE.findall((root / "docs/serving.md").read_text()), {}
    exec(next(code for _, code in blocks if "Detoxify" in code), manual)
    # As in Detoxify's unbiased model, only the first outputs have names.
    unnamed = {number: f"LABEL_{number}" for number in range(3)}
    old = manual["load_fixed"](served("given", family, id2label=unnamed), LABELS[:2], "old.ckpt")
    manual["save_for_debias"](old, "served")
    model = rdi_tf.load_model("served")

    def agree(detoxify):
        found = detoxify.predict(TEXTS)
        assert list(found) == ["toxicity", "insult"]
        ours = Scorer(model).label_scores(TEXTS)[:, :2]
        np.testing.assert_allclose(np.transpose(list(found.values())), ours, atol=1e-5)

    agree(old)
    model.set_weights([weight * 1.1 for weight in model.get_weights()])
    rdi_tf.export_model(model, "fixed", format="huggingface", threshold=0.5)
    agree(manual["load_fixed"]("fixed", old.class_names))
