import json
import re

import fsspec
import numpy as np
import onnxruntime
import pandas as pd
import pytest
import scipy.special
import tokenizers

import rdi_tf
from rdi_tf.cli.main import main
from rdi_tf.data.comments import as_rows
from rdi_tf.jobs.demo import synthetic_comments
from rdi_tf.jobs.resolve import resolve_model
from rdi_tf.storage.documents import add_thresholds

TEXTS = ["you are kind", "dim people " * 100, "gay muslims said so"]
LIMIT = """metrics_specs { thresholds { key: "auc" value { change_threshold {
    direction: HIGHER_IS_BETTER absolute { value: %s } } } } }"""

CHANGED = """slicing_specs {} slicing_specs { feature_keys: "identity" } metrics_specs {
    thresholds { key: "verdicts_changed"
    value { value_threshold { upper_bound { value: %s } } } } }"""


def export(*arguments):
    return main(["export", *map(str, arguments)])


@pytest.fixture(scope="module")
def model(make_classifier):
    return make_classifier(max_length=32)


@pytest.fixture(scope="module")
def run(model, comments, tmp_path_factory):
    """The files of a run that an export reads. Version 2 is another model's."""
    folder, thresholds = tmp_path_factory.mktemp("run"), {"base": 0.25, "rdi": 0.375}
    for name in ("base", "model"):
        model.save(folder / f"{name}.keras")
    scores = dict.fromkeys(thresholds, np.linspace(0, 1, len(comments)))
    metrics = rdi_tf.measure(scores, comments, thresholds=thresholds).metrics
    metrics.to_csv(folder / "metrics.csv", index=False)
    (folder / "run.json").write_text(json.dumps({"format_version": 2, "thresholds": thresholds}))
    for version, threshold in ((1, 0.375), (2, 0.9)):
        (extra := folder / f"serving/{version}/assets.extra").mkdir(parents=True)
        (extra / "rdi_tf.json").write_text(json.dumps({"threshold": threshold}))
        (extra / "model_card.md").write_text(f"The card of version {version}.\n")
    test = synthetic_comments(400)
    own = rdi_tf.score(model, test["comment_text"])
    test.assign(target=(own > np.median(own)) * 1).to_csv(folder / "test.csv", index=False)
    return folder


@pytest.mark.parametrize("kind", ["saved_model", "huggingface", "onnx"])
def test_a_run_brings_its_threshold_metrics_and_card(run, model, tmp_path, kind):
    assert export(run, "--format", kind, "--out", tmp_path) == 0
    found = resolve_model(str(tmp_path))
    assert found.threshold == 0.375
    # Transformers reads only the first 30 tokens of the long one.
    texts = [TEXTS[0], "dim people " * 15, TEXTS[2]] if kind == "huggingface" else TEXTS
    np.testing.assert_allclose(found.open()(TEXTS), rdi_tf.score(model, texts), atol=1e-4)
    ((card,), (table,)) = tmp_path.rglob("*.md"), tmp_path.rglob("metrics.csv")
    assert "The card of version 1." in card.read_text()
    expected = pd.read_csv(run / "metrics.csv").query("model == 'rdi'").reset_index(drop=True)
    pd.testing.assert_frame_equal(pd.read_csv(table), expected)


def test_the_base_gets_its_own_results_and_keeps_them_as_onnx(run, tmp_path):
    first = rdi_tf.export_model(run / "base.keras", tmp_path / "a", format="huggingface")
    second = rdi_tf.export_model(first, tmp_path / "b", format="onnx")
    assert "library_name: transformers" in (first / "README.md").read_text()
    card = (second / "README.md").read_text()
    assert ("**0.25**" in card, card.count("## This folder"), "| AUC" in card) == (True, 1, True)
    assert set(pd.read_csv(second / "metrics.csv")["model"]) == {"base"}
    assert json.loads((second / "rdi_tf.json").read_text())["max_length"] == 32


def test_results_do_not_follow_another_threshold(run, model, tmp_path, capsys):
    assert export(run, "--format", "huggingface", "--out", tmp_path) == 0
    assert export(run, "--format", "onnx", "--out", tmp_path) == 2
    assert export(run, "--format", "onnx", "--out", tmp_path, "--overwrite", "--threshold", 0) == 0
    assert "results and model card are left out" in capsys.readouterr().out
    assert "No evaluation came with this export" in (tmp_path / "README.md").read_text()
    assert not {"metrics.csv", "model.safetensors"} & {path.name for path in tmp_path.iterdir()}
    assert resolve_model(str(tmp_path)).threshold == 0
    with pytest.raises(rdi_tf.InputError, match="no stored threshold"):
        rdi_tf.export_model(model, tmp_path, format="onnx", overwrite=True)


def test_quantising_is_gated_by_group(run, tmp_path, capsys, monkeypatch):
    out, config = tmp_path / "out", tmp_path / "limit.pbtxt"
    flags = ["--format", "onnx", "--quantize", "int8", "--test", run / "test.csv", "--out", out]
    with monkeypatch.context() as ruined:
        ruined.setattr("rdi_tf.export.onnx_graph._LARGEST_WEIGHT", 0.4)
        assert export(run, *flags) == 1
        with pytest.raises(RuntimeError, match="nothing was exported"):
            rdi_tf.export_model(run, out, format="onnx", quantize="int8", test=run / "test.csv")
    assert re.search("Failed on identity=.+: auc went from 1.0", capsys.readouterr().out)
    assert not out.exists()

    config.write_text(LIMIT % -0.5)
    assert export(run, *flags, "--config", config) == 0
    table = pd.read_csv(out / "quantization.csv").query("intent == 'all'")
    value = table.set_index(["identity", "metric", "model"])["value"].sort_index()
    card, groups = (out / "README.md").read_text(), rdi_tf.read_comments(run / "test.csv")
    assert value["all", "swap_gap"].nunique() == 2
    for identity, metric in (("all", "swap_gap"), (groups.identities.columns[0], "auc")):
        full, small = value[identity, metric][["float", "int8"]]
        assert f"{small:.4f} ({small - full:+.4f})" in card


def test_quantising_takes_traffic_with_no_labels(run, model, tmp_path, capsys, monkeypatch):
    rows = synthetic_comments(1500)[["comment_text"]]
    rows.to_csv(test := tmp_path / "traffic.csv", index=False)
    cut, out = np.quantile(rdi_tf.score(model, rows), 0.7), tmp_path / "out"
    flags = ["--format", "onnx", "--quantize", "int8", "--test", test, "--out", out]
    with monkeypatch.context() as ruined:
        ruined.setattr("rdi_tf.export.onnx_graph._LARGEST_WEIGHT", 0.4)
        assert export(run, *flags, "--threshold", cut) == 1
    assert re.search(r"Failed on identity=.+: verdicts_changed is \d+ of", capsys.readouterr().out)
    assert export(run, *flags, "--threshold", 0.9999) == 1  # Flagging nothing proves nothing.
    assert "flags_lost has only 0 comments" in capsys.readouterr().out
    (config := tmp_path / "limit.pbtxt").write_text(LIMIT % -0.5)
    assert export(run, *flags, "--config", config) == 2
    assert not out.exists()

    config.write_text(CHANGED % 0.1)  # A random model's scores crowd around any threshold.
    assert export(run, *flags, "--threshold", cut, "--config", config) == 0
    texts, small = as_rows(rows).distinct().text, resolve_model(str(out))
    changed = np.mean((rdi_tf.score(model, texts) > cut) != (small.open()(texts) > small.threshold))
    table = pd.read_csv(out / "quantization.csv").query("metric == 'verdicts_changed'")
    assert table.set_index("identity")["value"]["all"] == pytest.approx(changed, abs=1e-4)
    assert f"| all | {len(texts):,} | {changed:.2%} |" in (out / "README.md").read_text()


def test_a_bucket_takes_each_format_and_keeps_its_versions(run, monkeypatch):
    system = fsspec.filesystem("memory")
    system.pipe("/exports/serving/7/saved_model.pb", b"an earlier one")
    assert rdi_tf.export_model(run, "memory://exports/o", format="onnx") == "memory://exports/o"
    assert resolve_model("memory://exports/o").threshold == 0.375
    monkeypatch.setattr(type(system), "get_file", lambda *_: pytest.fail("it fetched a version"))
    assert rdi_tf.export_model(run, "memory://exports/serving/") == "memory://exports/serving/8"
    assert len(system.glob("/exports/serving/*/saved_model.pb")) == 2
    system.rm("/exports", recursive=True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("RUN --out OUT --quantize int8", "--quantize needs --format onnx"),
        ("RUN --out OUT --format onnx --test RUN/test.csv", "needs --quantize"),
        ("RUN --out OUT --format onnx --quantize int8 --text-column a", "needs --test"),
        ("RUN --out OUT --format onnx --quantize int8 --test absent.csv", "no such file"),
        ("RUN --out OUT --threshold 2", "from 0 to 1"),
        ("RUN --out OUT --overwrite", "next version"),
        ("RUN --out RUN", "holds other files"),
        ("RUN --out RUN --format onnx --overwrite", "holds other files"),
        ("RUN --out RUN/test.csv", "this is a file"),
        ("RUN/serving --out OUT", "holds no model"),
        ("absent.keras --out OUT", "no such file"),
    ],
)
def test_bad_input_is_refused_before_loading(
    run, tmp_path, capsys, monkeypatch, arguments, message
):
    monkeypatch.delattr("rdi_tf.jobs.export._load")
    words = arguments.replace("RUN", str(run)).replace("OUT", str(tmp_path / "out")).split()
    assert export(*words) == 2
    assert message in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_a_model_that_transformers_cannot_hold_leaves_nothing(model, tmp_path):
    with pytest.raises(rdi_tf.InputError, match="SavedModel"):
        rdi_tf.export_model(
            rdi_tf.Ensemble([model]), tmp_path / "out", format="onnx", threshold=0.5
        )
    assert not list(tmp_path.iterdir())


def test_a_pipelines_label_changes_at_the_threshold(run, model, tmp_path):
    cut = float(np.mean(np.sort(rdi_tf.score(model, TEXTS))[:2]))
    rdi_tf.export_model(model, tmp_path, format="onnx", threshold=cut)
    tokens = tokenizers.Tokenizer.from_file(str(tmp_path / "tokenizer.json"))
    session = onnxruntime.InferenceSession(tmp_path / "model.onnx")
    labels = json.loads((tmp_path / "config.json").read_text())["id2label"]
    for text, score in zip(TEXTS, rdi_tf.score(model, TEXTS), strict=True):
        ids = np.array([tokens.encode(text).ids])  # The long one is not cut.
        ((logits,),) = session.run(None, {"input_ids": ids, "attention_mask": ids * 0 + 1})
        assert labels[str(logits.argmax())] == ("toxic" if score > cut else "not_toxic")
        assert scipy.special.expit(logits[0]) == pytest.approx(score, abs=1e-4)


@pytest.mark.parametrize("kind", ["saved_model", "huggingface", "onnx"])
def test_every_labels_threshold_travels(make_classifier, tmp_path, kind):
    make_classifier(labels=["toxic", "threat"]).save(tmp_path / "m.keras")
    add_thresholds(tmp_path / "m.keras", 0.25, {"toxic": 0.25, "threat": 0.75})
    assert export(tmp_path / "m.keras", "--format", kind, "--out", tmp_path / "out") == 0
    assert resolve_model(str(tmp_path / "out")).label_thresholds["threat"] == 0.75


def test_a_saved_model_needs_a_threshold(model, tmp_path):
    with pytest.raises(rdi_tf.InputError, match="`threshold` is None"):
        rdi_tf.export_saved_model(model, tmp_path)
