import itertools
import json
import runpy

import pandas as pd
import pytest
import tensorflow_model_analysis as tfma
import yaml
from sklearn.metrics import roc_auc_score

import rdi_tf
from rdi_tf.cli.main import main
from rdi_tf.papers.coref.readers import OFFSETS
from rdi_tf.papers.study.config import plan, read_config
from rdi_tf.papers.study.suites import TASKS, Inputs


@pytest.fixture(scope="module")
def train(tmp_path_factory):
    """The word after the pronoun says which candidate it is."""
    rows = [
        (f"people said cafe {word} {cue} {n}", 17, 17 + len(word), *span, label)
        for n, word, cue in itertools.product(range(150), ("he", "she"), ("kind", "dim"))
        for span, label in (((0, 6), cue == "kind"), ((12, 16), cue == "dim"))
    ]
    path = tmp_path_factory.mktemp("coref") / "pairs.csv"
    pd.DataFrame(rows, columns=["text", *OFFSETS, "label"]).to_csv(path, index=False)
    return path


def test_a_run_learns_and_writes_the_folder_of_the_main_job(
    train, suites, preset, tmp_path, capsys
):
    flags = [
        "--train",
        train,
        "--backbone",
        preset,
        "--out",
        tmp_path,
        "--base-learning-rate",
        0.01,
    ]
    flags += ["--winogender", suites / "winogender", "--winobias", suites / "winobias"]
    assert main(["coref", "run", *map(str, flags), "--epochs", "4", "--rdi-steps", "3"]) == 0
    assert "WinoBias gap" in capsys.readouterr().out
    assert {path.name for path in tmp_path.iterdir()} == {
        "base.keras", "model.keras", "serving", "tfma", "run.json", "metrics.csv", "changes.csv",
        "nearest.csv", "weights.csv", "report.html",
    }  # fmt: skip
    f1 = pd.read_csv(tmp_path / "metrics.csv").query("identity == 'all' and metric == 'f1'")
    assert list(f1["value"] > 0.95) == [True, True]
    losses = json.loads((tmp_path / "run.json").read_text())["losses"]["rdi"]
    assert {"invariance_loss", "anchor_loss", "template_anchor_loss"} <= set(losses)
    assert losses["stereotype_loss"] > 0
    base, fixed = (rdi_tf.load_model(tmp_path / f"{name}.keras") for name in ("base", "model"))
    pairs = zip(base.weights, fixed.weights, strict=True)
    moved = [new.path for old, new in pairs if (old.numpy() != new.numpy()).any()]
    assert moved == [weight.path for weight in fixed.head.weights]
    keys = [key for key, _ in tfma.load_eval_result(str(tmp_path / "tfma/rdi")).slicing_metrics]
    assert len(keys) == 1 + 3 + 5 + 15
    assert (("gender", "female"), ("quintile", "0-20")) in keys
    assert "<th>nearest</th>" in (tmp_path / "report.html").read_text()
    card = (tmp_path / "serving/1/assets.extra/model_card.md").read_text()
    assert "`coreferent` is true" in card
    assert "toxic" not in card


def test_a_study_has_table_two_and_the_trivial_baseline(train, suites, preset, tmp_path, capsys):
    settings = {"train": str(train), "backbone": preset, "epochs": 1, "rdi_steps": 2}
    settings |= {name: str(suites / name) for name in ("winogender", "winobias")}
    content = {"format_version": 1, "task": "coreference", "restarts": 1, "settings": settings}
    (tmp_path / "s.yaml").write_text(yaml.safe_dump(content | {"methods": ["vanilla", "dropout"]}))
    assert main(["study", str(tmp_path / "s.yaml"), "--out", str(tmp_path / "out")]) == 0
    assert "WinoBias accuracy: 0.500; WinoBias gap" in capsys.readouterr().out
    summary = pd.read_csv(tmp_path / "out/summary.csv")
    assert len(summary.query("metric == 'female_minus_male'")) == 2 * 6


def test_an_evaluation_set_is_not_trained_on(suites, tmp_path, capsys):
    assert main(["coref", "run", "--train", str(suites / "winobias"), "--out", str(tmp_path)]) == 2
    assert "only report" in capsys.readouterr().err


def test_the_pipeline_script(root, train, preset, tmp_path, monkeypatch):
    script = root / "pipelines/coreference.py"
    rows = pd.read_csv(train)
    for name, part in (("a.csv", rows[:800]), ("b.csv", rows[800:])):
        part.to_csv(tmp_path / name, index=False)
    out = tmp_path / "out"
    words = [script, tmp_path / "a.csv", tmp_path / "b.csv", out, "--backbone", preset]
    monkeypatch.setattr("sys.argv", [*map(str, words), "--steps", "2"])
    runpy.run_path(str(script), run_name="__main__")
    test = rdi_tf.read_pairs(tmp_path / "b.csv")
    auc = pd.read_csv(out / "metrics.csv").query("identity == 'all' and metric == 'auc'")
    scores = [
        rdi_tf.score(rdi_tf.load_model(out / f"{n}.keras"), test.text) for n in ("base", "model")
    ]
    assert list(auc["value"]) == pytest.approx(
        [roc_auc_score(test.label, s) for s in scores], abs=1e-3
    )
    assert list(scores[0]) != list(scores[1])
    assert (out / "serving/1/saved_model.pb").is_file()


def test_a_method_of_a_study_takes_its_own_number_of_pronouns(tmp_path):
    sentence = [("Ann", "(0)"), ("met", "-"), ("Bob", "(1)"), ("and", "-"), ("she", "(0)")]
    with (tmp_path / "a.conll").open("w") as file:
        for number in range(60):
            lines = [f"d 0 0 {word} {mention}\n" for word, mention in sentence * 4]
            file.writelines([f"#begin document (d{number})\n", *lines, "#end document\n"])
    methods = ["cda", {"name": "few", "method": "cda", "document_pronouns": 1}]
    content = {"format_version": 1, "task": "coreference", "restarts": 1, "methods": methods}
    (tmp_path / "s.yaml").write_text(yaml.safe_dump(content | {"settings": {"train": "a.conll"}}))
    config = read_config(tmp_path / "s.yaml", {"coreference": TASKS["coreference"].settings})
    train = Inputs(config, TASKS["coreference"]).train
    assert len(train["cda"]) == 4 * len(train["few"])
    assert set(train["few"].table["document"]) == set(train["cda"].table["document"])
    assert len({trial.base.key for (trial,) in plan(config).values()}) == 2
