import pandas as pd

from rdi_tf.cli.main import main
from rdi_tf.jobs.demo import synthetic_comments

MODEL = """
import os, pathlib

def score(texts):
    pathlib.Path(__file__).with_name(f"{os.getpid()}.pid").touch()
    return [len(text) % 50 / 50 for text in texts]
"""
TWO_PROCESSES = "--beam-options=--direct_running_mode=multi_processing --direct_num_workers=2"


def test_two_worker_processes_give_one_processs_metrics(tmp_path):
    (tmp_path / "model.py").write_text(MODEL)
    synthetic_comments(5000).to_csv(tmp_path / "in.csv", index=False)
    audit = ["audit", str(tmp_path / "in.csv"), "--model", f"{tmp_path}/model.py:score"]
    assert main([*audit, "--out", str(tmp_path / "two"), TWO_PROCESSES]) == 0
    assert len(list(tmp_path.glob("*.pid"))) == 2
    assert main([*audit, "--out", str(tmp_path / "one"), "--no-tfma"]) == 0
    two, one = (pd.read_csv(tmp_path / name / "metrics.csv") for name in ("two", "one"))
    pd.testing.assert_frame_equal(two, one)


def test_a_runner_that_does_not_exist_is_named(tmp_path, capsys):
    (tmp_path / "model.py").write_text(MODEL)
    arguments = [f"{tmp_path}/model.py:score", "in.csv", "--out", "o.csv"]
    assert main(["predict", *arguments, "--beam-options=--runner=Abacus"]) == 2
    assert "--beam-options '--runner=Abacus' cannot be used" in capsys.readouterr().err
