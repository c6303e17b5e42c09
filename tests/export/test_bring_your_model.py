import json
import re
import shlex

import numpy as np
import pandas as pd
import pytest

import rdi_tf
from rdi_tf.cli.main import main
from rdi_tf.jobs.demo import synthetic_comments
from rdi_tf.models.scorer import Scorer
from tests.models.cases import SIGMOID
from tests.models.checkpoints import checkpoint

LABELS = ["threat", "toxic", "insult"]
# A few steps, all of which are kept, though a random model gains little from them.
BRIEFLY = ["--rdi-steps", "2", "--intent-steps", "2", "--no-guard"]


@pytest.fixture(scope="module")
def page(root):
    return re.findall(r"```(\w+)\n(.*?)```", (root / "docs/bring-your-model.md").read_text(), re.S)


@pytest.fixture(scope="module")
def folder(page, tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    checkpoint(folder / "my-roberta", "roberta", LABELS, **SIGMOID)
    for seed, name in enumerate(("train", "test")):
        rows = synthetic_comments(300, seed).rename(columns={"target": "toxic"})
        rows.assign(insult=rows["toxic"] * (rows.index % 2)).to_csv(folder / f"{name}.csv")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for _, *words in (shlex.split(code) for kind, code in page if kind == "bash"):
            assert main(words + BRIEFLY * (words[0] == "run")) == 0, words
    return folder


def test_the_fixed_model_comes_back_with_every_label(folder):
    config = json.loads((folder / "fixed-roberta/config.json").read_text())
    assert list(config["id2label"].values()) == LABELS
    scored = pd.read_csv(folder / "scored.csv").head(8)
    base, fixed = (
        Scorer(rdi_tf.load_model(folder / f"runs/roberta/{name}.keras"))
        for name in ("base", "model")
    )
    found = scored[[f"score_{label}" for label in fixed.labels]].to_numpy()
    np.testing.assert_allclose(found, fixed.label_scores(scored["comment_text"]), atol=1e-6)
    assert np.abs(found[:, 0] - base(scored["comment_text"])).max() > 1e-5
    card = (folder / "runs/roberta/serving/1/assets.extra/model_card.md").read_text()
    assert card.partition("# Model card")[2] in (folder / "fixed-roberta/README.md").read_text()


def test_transformers_gives_the_same_scores(page, folder, monkeypatch):
    pytest.importorskip("transformers")
    monkeypatch.chdir(folder)
    names, scorer = {}, Scorer(rdi_tf.load_model("runs/roberta/model.keras"))
    exec(dict(page)["python"], names)
    expected = dict(zip(scorer.labels, scorer.label_scores(["You are kind."])[0], strict=True))
    assert names["scores"] == pytest.approx(expected, abs=1e-4)
