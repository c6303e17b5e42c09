import json

import numpy as np
import pandas as pd
import pytest
import tensorflow as tf

import rdi_tf
from rdi_tf.cli.main import main
from rdi_tf.jobs.demo import synthetic_comments
from tests.conftest import LAX


@pytest.fixture(scope="module")
def train(tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "train.csv"
    rows = synthetic_comments(1200).assign(intent="directed")
    rows.assign(comment_text="<b> " + rows["comment_text"]).to_csv(path, index=False)
    return path


def run(train, preset, out, method):
    return main(
        [
            "run",
            *LAX,
            "--no-tfma",
            *map(str, ["--train", train, "--backbone", preset, "--out", out]),
            "--method",
            method,
        ]
    )


def test_the_second_papers_ensemble_exports_without_its_adversary(train, preset, tmp_path, capsys):
    assert run(train, preset, tmp_path, "adversarial+ensemble") == 0
    assert "adversarial+ensemble" in capsys.readouterr().out
    base, fixed = rdi_tf.load_model(tmp_path / "model.keras").members
    texts = ["you are dim", "so kind"]
    first, second = rdi_tf.score(base, texts), rdi_tf.score(fixed, texts)
    assert list(first) == list(rdi_tf.score(rdi_tf.load_model(tmp_path / "base.keras"), texts))
    assert list(first) != list(second)
    served = tf.saved_model.load(str(tmp_path / "serving/1"))
    scores = served.signatures["serving_default"](text=tf.constant(texts))["score"]
    np.testing.assert_allclose(scores, (first + second) / 2, atol=1e-6)
    assert not [weight for weight in served.weights if "adversary" in weight.name]
    losses = json.loads((tmp_path / "run.json").read_text())["losses"]
    assert losses["adversarial+ensemble"]["adversary_loss"] > 0
    page = (tmp_path / "report.html").read_text()
    drivers = page[page.index('id="drivers"') : page.index('id="indicators"')]
    assert "<mark title=" in drivers
    assert "&lt;b&gt;" in drivers


def test_vanilla_reports_on_and_exports_the_base(train, preset, tmp_path, capsys):
    assert run(train, preset, tmp_path, "vanilla") == 0
    assert "AUC" in capsys.readouterr().out
    assert set(pd.read_csv(tmp_path / "metrics.csv")["model"]) == {"base"}
    assert (tmp_path / "serving/1/saved_model.pb").is_file()


def test_a_method_that_needs_identities_says_so_before_training(preset, tmp_path, capsys):
    rows = pd.DataFrame({"text": [f"comment {i}" for i in range(400)], "label": [0, 1] * 200})
    rows.to_csv(tmp_path / "in.csv", index=False)
    assert run(tmp_path / "in.csv", preset, tmp_path / "out", "group-dro") == 2
    assert "needs comments that name an identity" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
