import numpy as np
import pandas as pd
import pytest

import rdi_tf
from rdi_tf.cli.main import main
from rdi_tf.models.scorer import Scorer

TEXTS = ["you are dim", "so kind", "", "you are dim"]


@pytest.fixture(scope="module")
def two_labels(make_classifier, tmp_path_factory):
    path = tmp_path_factory.mktemp("two_labels") / "model.keras"
    make_classifier(labels=["toxic", "insult"]).save(path)
    return str(path), Scorer(rdi_tf.load_model(path)).label_scores(TEXTS)


@pytest.fixture(autouse=True)
def source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame({"text": TEXTS, "old_insult": 1}).to_csv("in.csv", index=False)


@pytest.mark.parametrize("flags", [[], ["--beam-options=--direct_num_workers=1"]])
def test_each_of_several_labels_gets_a_column_beside_the_main_score(two_labels, flags):
    model, expected = two_labels
    assert main(["predict", model, "in.csv", "--out", "out.parquet", *flags]) == 0
    found = pd.read_parquet("out.parquet")
    assert list(found) == ["text", "old_insult", "score", "score_toxic", "score_insult"]
    assert np.abs(expected[:, 0] - expected[:, 1]).min() > 1e-3
    np.testing.assert_allclose(found.iloc[:, 2:], expected[:, [0, 0, 1]], atol=1e-6)


def test_a_labels_column_replaces_none_of_the_users(two_labels, capsys):
    assert main(["predict", two_labels[0], "in.csv", "--out", "o.csv", "--score-column=old"]) == 2
    assert "already has a column 'old_insult'" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("paths", "columns"),
    [("{hate: h, threat: t}", {"score_hate": 0.25, "score_threat": 0.5}), ("{hate: h}", {})],
)
def test_the_labels_of_an_http_classifier(api, tmp_path, paths, columns):
    api.reply = lambda _: (200, {"t": 0.5, "h": 0.25})
    (tmp_path / "api.yaml").write_text(
        f"format_version: 1\nurl: {api.address}\nscore: {paths}\ncache: false\n"
        """request: '["{{text}}"]'"""
    )
    assert main(["predict", "api.yaml", "in.csv", "--out", "out.csv"]) == 0
    assert pd.read_csv("out.csv").iloc[0, 2:].to_dict() == {"score": 0.25} | columns
