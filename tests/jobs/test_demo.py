import functools
import re

import pytest

import rdi_tf
from rdi_tf.cli.main import main
from rdi_tf.jobs import demo
from tests.conftest import LAX, SMALL_BACKBONE


def test_a_demo_that_passes_scores_through_both_saved_models(tmp_path, monkeypatch, capsys):
    short = functools.partial(demo.DebiasSettings, steps=5, config=LAX[1], no_tfma=True)
    monkeypatch.setattr(demo, "DebiasSettings", short)
    generate = demo.synthetic_comments
    monkeypatch.setattr(demo, "synthetic_comments", lambda n, seed: generate(min(n, 3000), seed))
    command = ["demo", "--backbone", SMALL_BACKBONE, "--out", str(tmp_path)]
    assert main(command) == 0
    said = capsys.readouterr().out.partition("Scored through the SavedModels:")[2]
    *scores, text = re.search(r"(\d\.\d\d)[* ]  (\d\.\d\d)[* ]  (.+)", said).groups()
    for shown, name in zip(scores, ("old.keras", "model.keras"), strict=True):
        own = rdi_tf.score(rdi_tf.load_model(tmp_path / name), [text])
        assert float(shown) == pytest.approx(own[0], abs=0.006)
    assert main(command) == 0
    assert "already finished" in capsys.readouterr().out
    assert [path.name for path in (tmp_path / "serving").iterdir()] == ["1"]
