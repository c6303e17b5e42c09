"""The bucket paths, against SeaweedFS on loopback. `scripts/test-real-parts` runs these."""

import json
import shutil
import socket
import subprocess
import time

import fsspec
import pandas as pd
import pytest

from rdi_tf.cli.main import main
from rdi_tf.jobs.demo import synthetic_comments
from rdi_tf.jobs.resolve import resolve_model
from rdi_tf.training.checkpoint import Checkpoint
from tests.conftest import LAX

pytest.importorskip("s3fs")
pytestmark = pytest.mark.skipif(not shutil.which("weed"), reason="weed is not on PATH")
KEYS = {"accessKey": "test", "secretKey": "test-secret"}
ROWS = synthetic_comments(600).assign(intent="directed")


def free_ports(count):
    held = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [one.getsockname()[1] for one in held]
    for one in held:
        one.close()
    return ports


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    folder = tmp_path_factory.mktemp("weed")
    user = {"name": "test", "credentials": [KEYS], "actions": ["Admin", "Read", "List", "Write"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [user]}))
    names = [
        f"{part}.port{kind}"
        for part in ("s3", "master", "volume", "filer")
        for kind in ("", ".grpc")
    ]
    ports = free_ports(len(names))
    flags = [f"-{name}={port}" for name, port in zip(names, ports, strict=True)]
    flags += [
        "-ip=127.0.0.1",
        "-ip.bind=127.0.0.1",
        "-master.telemetry=false",
        "-s3.port.iceberg=0",
    ]
    flags += ["-master.volumeSizeLimitMB=64", "-volume.max=0", "-s3.config=s3.json", "-dir=."]
    with (
        pytest.MonkeyPatch.context() as patch,
        subprocess.Popen(
            ["weed", "server", "-s3", *flags], cwd=folder, stderr=subprocess.DEVNULL
        ) as server,
    ):
        patch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{ports[0]}")
        patch.setenv("AWS_ACCESS_KEY_ID", KEYS["accessKey"])
        patch.setenv("AWS_SECRET_ACCESS_KEY", KEYS["secretKey"])
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        try:
            for _ in range(240):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", ports[0])) == 0:
                        break
                time.sleep(0.5)
            system = fsspec.filesystem("s3")
            system.mkdir("team")
            system.pipe("team/in.csv", ROWS.to_csv(index=False).encode())
            yield system
        finally:
            server.kill()


def test_a_stopped_run_resumes_and_serves_from_the_bucket(s3, preset, monkeypatch):
    run = ["run", "--train", "s3://team/in.csv", "--backbone", preset, "--out", "s3://team/run"]
    run += ["--rdi-steps", "4", "--no-guard", "--no-tfma", "--checkpoint-seconds", "1e-9", *LAX]
    save, steps = Checkpoint.save, []

    def until_step_2(checkpoint, state):
        save(checkpoint, state)
        if checkpoint.path.name == "method.npz":
            steps.append(state.step)
            if steps == [1, 2]:
                raise KeyboardInterrupt

    monkeypatch.setattr(Checkpoint, "save", until_step_2)
    assert ([main(run), main(run)], steps) == ([130, 0], [1, 2, 3, 4])
    assert not [file for file in s3.find("team/run") if "/unfinished/" in file]
    assert main(["export", "s3://team/run", "--out", "s3://team/run/serving"]) == 0
    assert len(s3.glob("team/run/serving/*/saved_model.pb")) == 2
    assert (
        main(["predict", "s3://team/run/serving", "s3://team/in.csv", "--out", "s3://team/o.csv"])
        == 0
    )
    model = resolve_model("s3://team/run/model.keras")
    assert model.threshold == json.loads(s3.cat("team/run/run.json"))["thresholds"]["rdi"]
    expected = model.open()(ROWS["comment_text"])
    assert list(pd.read_csv("s3://team/o.csv")["score"]) == pytest.approx(expected, abs=1e-5)


def test_shards_are_audited_and_other_files_are_left_alone(s3, capsys):
    for number in range(2):
        shard = ROWS[number::2].assign(score=ROWS["target"])
        s3.pipe(f"team/shards/part-{number}.csv", shard.to_csv(index=False).encode())
    audit = ["audit", "s3://team/shards/part-*.csv", "--no-tfma", "--out"]
    assert main([*audit, "s3://team/audit"]) == 0
    assert pd.read_csv("s3://team/audit/metrics.csv")["n"].max() == len(ROWS)
    assert main([*audit, "s3://team/shards"]) == 2
    assert "not empty" in capsys.readouterr().err
    assert len(s3.find("team/shards")) == 2


def test_a_mistyped_bucket_is_refused_and_not_made(s3, capsys):
    s3.pipe("team/scored.csv", ROWS.assign(score=ROWS["target"]).to_csv(index=False).encode())
    assert main(["audit", "s3://team/scored.csv", "--no-tfma", "--out", "s3://taem/audit"]) == 2
    assert "taem" in capsys.readouterr().err
    assert s3.ls("", refresh=True) == ["team"]
