import os
import signal
from pathlib import Path

import pytest

from rdi_tf.cli import commands as command
from rdi_tf.cli.main import main

FUNCTIONS = """import os, resource

resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

def noisy(texts):
    os.write(2, b"Check failed: the native words\\n")
    return [0.5] * len(texts)

def aborts(texts):
    noisy(texts)
    os.abort()
"""


@pytest.fixture
def predict(python, tmp_path, monkeypatch):
    """Scores a file in a new process. Returns its standard error and the files that it left."""
    (tmp_path / "functions.py").write_text(FUNCTIONS)
    (tmp_path / "in.csv").write_text("text\nhello\n")
    (tmp_path / "temporary").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "temporary"))

    def run(function, status):
        arguments = [f"{tmp_path}/functions.py:{function}", tmp_path / "in.csv"]
        done = python(
            "-m", "rdi_tf", "predict", *arguments, "--out", tmp_path / "o.csv", status=status
        )
        return done.stderr, list((tmp_path / "temporary").iterdir())

    return run


def test_a_native_crash_names_a_log_with_its_message_and_place(predict):
    said, left = predict("aborts", -signal.SIGABRT)
    log = Path(said.split("it crashed or was killed. Its log is ")[1].strip())
    assert [path for path in left if path.is_file()] == [log]
    assert "Check failed: the native words" in log.read_text()
    assert "in aborts" in log.read_text()


def test_a_clean_job_shows_no_native_output_and_leaves_no_log(predict):
    said, left = predict("noisy", 0)
    assert ("native words" in said, "crashed" in said, left) == (False, False, [])


def test_the_log_is_kept_and_named_when_a_worker_dies(monkeypatch, capsys):
    def study(**_):
        os.write(2, b"its last words")
        raise ChildProcessError("a worker died.")

    monkeypatch.setitem(command.COMMANDS, "study", (study, *command.COMMANDS["study"][1:]))
    assert main(["study", "study.yaml", "--out", "out"]) == 1
    log = Path(capsys.readouterr().err.removeprefix("rdi-tf: a worker died. Its log is ").strip())
    assert log.read_text() == "its last words"
    log.unlink()
