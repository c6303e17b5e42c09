import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.linear_model import Ridge
from sklearn.metrics import roc_auc_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import rdi_tf
from rdi_tf.cli.main import main
from rdi_tf.jobs.demo import synthetic_comments
from rdi_tf.papers.study.suites import PROBE, IdentityProbe


def test_it_finds_only_the_identity_that_the_features_hold():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.integers(0, 2, (1200, 3)), columns=["toxicity", "muslim", "black"])
    features = rng.normal(size=(1200, 5))
    features[:, 2] += 2 * rows["muslim"]
    rows = rows.assign(comment_text=[f"text {i}" for i in rows.index], white=0.0)
    rows["black"] = rows["black"].mask(rows.index % 3 == 0)
    probe = IdentityProbe(rdi_tf.read_comments(rows[:600]), rdi_tf.read_comments(rows[600:]))
    found = probe.table(probe.aucs(features)).set_index("identity")

    peer = make_pipeline(StandardScaler(), Ridge(60)).fit(features[:600], rows["muslim"][:600])
    expected = roc_auc_score(rows["muslim"][600:], peer.predict(features[600:]))
    assert found["value"]["muslim"] == pytest.approx(expected)
    assert expected > 0.85
    assert found["value"]["black"] == pytest.approx(0.5, abs=0.08)
    assert found["n"]["black"] == 400
    assert np.isnan(found["value"]["white"])
    assert found["value"]["all"] == pytest.approx(found["value"][["muslim", "black"]].mean())


def test_it_needs_identity_columns():
    rows = rdi_tf.read_comments(pd.DataFrame({"comment_text": ["a", "b"], "toxicity": [0, 1]}))
    with pytest.raises(rdi_tf.InputError, match="probe needs identity columns"):
        IdentityProbe(rows, rows)


def test_a_study_probes_each_single_model_and_cannot_stop_midway(tmp_path, preset, capsys):
    rows = synthetic_comments(600, 0).assign(intent=["directed", "descriptive"] * 300)
    rows.to_csv(tmp_path / "train.csv", index=False)
    config = {
        "format_version": 1,
        "settings": {"train": "train.csv", "backbone": preset, "rdi_steps": 2},
        "methods": ["vanilla", "adversary", "adversary+ensemble"],
        "restarts": 1,
        "sample": {"swaps": 20},
    }

    def study(**keys):
        (tmp_path / "study.yaml").write_text(yaml.safe_dump(config | keys))
        return main(["study", str(tmp_path / "study.yaml"), "--out", str(tmp_path / "out")])

    assert study(probe=True) == 0
    found = pd.read_csv(tmp_path / "out/summary.csv").query("identity == 'all'")
    found = found[found["metric"] == PROBE]
    assert list(found["method"]) == ["vanilla", "adversary"]
    assert (found["mean"] > 0.5).all()
    assert "linear probe" in (tmp_path / "out/report.html").read_text()
    assert study() == 2
    assert "probe" in capsys.readouterr().err
