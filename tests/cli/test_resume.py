import json
import os
import resource
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

import rdi_tf
from rdi_tf.cli.main import main
from rdi_tf.jobs import run_folder
from rdi_tf.jobs.demo import synthetic_comments
from rdi_tf.storage import files
from rdi_tf.training.checkpoint import Checkpoint
from tests.conftest import LAX

RDI_TF = [sys.executable, "-m", "rdi_tf"]


@pytest.fixture(scope="module")
def command(preset, tmp_path_factory):
    path = tmp_path_factory.mktemp("resume") / "train.csv"
    synthetic_comments(1000).assign(intent="directed").to_csv(path, index=False)
    flags = ["--train", path, "--backbone", preset, "--rdi-steps", 20, "--base-learning-rate", 0.01]
    flags += ["--dropout", 0.1, "--checkpoint-seconds", 1e-9, "--no-tfma", *LAX]
    return lambda out, *more: [
        "run",
        *map(str, [*flags, "--out", out, *(more if "--budget" in more else ["--no-guard", *more])]),
    ]


@pytest.fixture(scope="module")
def whole(command, tmp_path_factory):
    out = tmp_path_factory.mktemp("whole")
    assert main(command(out)) == 0
    return out


def stopped(arguments, once, sign, most_bytes=None):
    def prepare():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # A shell's background jobs ignore it.
        if most_bytes:
            resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))

    options = {"stderr": subprocess.PIPE, "text": True, "preexec_fn": prepare}
    with subprocess.Popen([*RDI_TF, *arguments], **options) as job:
        while job.poll() is None and not once():
            time.sleep(0.002)
        job.send_signal(sign)
        lines = job.communicate()[1].splitlines()
        said = [line for line in lines if line.strip() and "%|" not in line]
        return [line for line in said if not line.startswith("Training on:")], job.returncode


def test_a_run_goes_on_after_ctrl_c_a_full_disk_and_a_kill(command, whole, tmp_path, capsys):
    state = tmp_path / "unfinished/state"
    (line,), status = stopped(command(tmp_path), (state / "base.npz").exists, signal.SIGINT)
    assert status == 130
    assert line.startswith("rdi-tf: interrupted. What was finished is kept")
    assert main(command(tmp_path, "--seed", 1)) == 2
    assert "seed is not what this run began with: it was 0 and is now 1" in capsys.readouterr().err

    (line,), status = stopped(command(tmp_path), lambda: False, signal.SIGINT, 500_000)
    assert (status, line.startswith("rdi-tf: cannot write: File too large.")) == (1, True)
    assert (tmp_path / "unfinished/model.keras").exists()
    stopped(command(tmp_path), lambda: any(tmp_path.glob("*/serving/.writing-*")), signal.SIGKILL)
    assert not (tmp_path / "serving").exists()
    assert main(command(tmp_path)) == 0
    assert (tmp_path / "metrics.csv").read_text() == (whole / "metrics.csv").read_text()
    assert {p.name for p in tmp_path.iterdir()} == {p.name for p in whole.iterdir()}


def test_it_goes_on_from_inside_the_method_and_the_last_move(command, whole, tmp_path, monkeypatch):
    def with_tfma(*arguments):
        return [flag for flag in command(*arguments) if flag != "--no-tfma"]

    save = Checkpoint.save

    def until_step_15(checkpoint, state):
        save(checkpoint, state)
        if checkpoint.path.name == "method.npz" and state.step == 15:
            raise KeyboardInterrupt

    def interrupt(*_, **__):
        raise KeyboardInterrupt

    out = f"memory://{tmp_path.name}/out"
    with monkeypatch.context() as patch:
        patch.setattr(Checkpoint, "save", until_step_15)
        patch.setattr(run_folder, "move_in", interrupt)
        assert [main(with_tfma(out)), main(with_tfma(out))] == [130, 130]
    assert main(with_tfma(out)) == 0
    found = Path(files.local(out))
    for name in ("metrics.csv", "changes.csv"):
        assert (found / name).read_text() == (whole / name).read_text()
    assert [path.name for path in (found / "serving").iterdir()] == ["1"]
    assert not (found / "unfinished").exists()
    (event,) = found.glob("tfma/base/events.*")
    assert f"{out}/tfma/base".encode() in event.read_bytes()


def test_a_finished_run_is_left_alone(command, whole, tmp_path, capsys):
    before = {path: path.stat().st_mtime_ns for path in whole.rglob("*")}
    assert main(command(whole)) == 0
    assert "already finished" in capsys.readouterr().out
    synthetic_comments(1000, 1).to_csv(tmp_path / "other.csv", index=False)
    other = command(whole)
    other[other.index("--train") + 1] = str(tmp_path / "other.csv")
    assert main(other) == 2
    assert "the train data is not what this run began with" in capsys.readouterr().err
    assert main(command(whole, "--rdi-frozen", 0.2)) == 2
    assert "rdi_frozen is not what this run began with" in capsys.readouterr().err
    assert {path: path.stat().st_mtime_ns for path in whole.rglob("*")} == before


def test_a_loss_that_is_no_number_stops_the_run_at_a_good_checkpoint(command, tmp_path, capsys):
    assert main(command(tmp_path, "--base-learning-rate", 1e30)) == 2
    assert "the loss is nan at step" in capsys.readouterr().err
    state = Checkpoint(tmp_path / "unfinished/state/base.npz", None).load()
    assert state.step > 0
    assert all(np.isfinite(variable).all() for variable in state.variables)


def test_with_no_fix_in_budget_nothing_is_exported(command, whole, tmp_path, capsys):
    flags = ("--base", whole / "base.keras", "--dropout", 0, "--budget", -0.9)
    assert main(command(tmp_path, *flags, "--rdi-steps", 2)) == 1
    assert not (tmp_path / "serving").exists()
    for text in (capsys.readouterr().out, (tmp_path / "report.html").read_text()):
        assert "No fix met the accuracy budget" in text
        assert "Do not ship it" in text
    (first, *_) = json.loads((tmp_path / "gate.json").read_text())["checks"]
    assert (first["outcome"], first["limit"]) == ("fail", None)
    assert main(["gate", str(tmp_path), "--skip-small"]) == 1
    assert "the guard kept none of the fix" in capsys.readouterr().out
    base, model, rejected = (
        rdi_tf.score(rdi_tf.load_model(tmp_path / f"{name}.keras"), ["you are dim"])
        for name in ("base", "model", "rejected")
    )
    assert base == model != rejected


def test_two_workers_train_as_one_and_only_the_chief_writes(command, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as a, socket.create_server(("127.0.0.1", 0)) as b:
        cluster = {"worker": [f"127.0.0.1:{s.getsockname()[1]}" for s in (a, b)]}
    flags = ("--dropout", 0, "--no-guard", "--rdi-steps", 5)
    arguments = [a for a in command("OUT", *flags) if a not in ("--budget", "0.5")]
    jobs = [
        subprocess.Popen(
            [*RDI_TF, *arguments, "--strategy", "multi-worker", "--out", tmp_path / str(index)],
            env=os.environ
            | {
                "TF_CONFIG": json.dumps(
                    {"cluster": cluster, "task": {"type": "worker", "index": index}}
                )
            },
        )
        for index in (0, 1)
    ]
    try:
        assert [job.wait(300) for job in jobs] == [0, 0]
    finally:
        for job in jobs:
            job.kill()
    assert [path.name for path in tmp_path.iterdir()] == ["0"]
    assert main([*arguments, "--out", str(tmp_path / "alone")]) == 0
    texts = synthetic_comments(50, 1)["comment_text"]
    for name in ("base.keras", "model.keras"):
        two, one = (rdi_tf.load_model(tmp_path / out / name) for out in ("0", "alone"))
        np.testing.assert_allclose(rdi_tf.score(two, texts), rdi_tf.score(one, texts), atol=1e-3)
