"""Beam on a Dask cluster on loopback. `scripts/test-real-parts` runs this."""

import pandas as pd
import pytest

from rdi_tf.cli.main import main
from rdi_tf.jobs.demo import synthetic_comments
from tests.cli.test_beam import MODEL

distributed = pytest.importorskip("distributed")
RUNNER = "apache_beam.runners.dask.dask_runner.DaskRunner"  # Beam has no short name for it.


def test_a_cluster_gives_one_processs_scores(tmp_path):
    (tmp_path / "model.py").write_text(MODEL)
    rows = synthetic_comments(5000)
    rows.to_csv(tmp_path / "in.csv", index=False)
    predict = [
        "predict",
        f"{tmp_path}/model.py:score",
        f"{tmp_path}/in.csv",
        "--out",
        f"{tmp_path}/o.csv",
    ]
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        options = f"--runner={RUNNER} --dask_client_address={cluster.scheduler_address}"
        assert main([*predict, f"--beam-options={options} --temp_location={tmp_path}"]) == 0
        workers = {str(worker.pid) for worker in cluster.workers.values()}
    assert workers >= {path.stem for path in tmp_path.glob("*.pid")} != set()
    expected = [len(text) % 50 / 50 for text in rows["comment_text"]]
    assert list(pd.read_csv(tmp_path / "o.csv")["score"]) == pytest.approx(expected)
