import os
import signal

import pytest

from rdi_tf.cli.main import main
from rdi_tf.storage import folders as atomic


def half(texts):
    return [0.5] * len(texts)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_while_writing_leaves_nothing(tmp_path, monkeypatch, capsys, request, number):
    usual = signal.signal(number, signal.SIG_DFL)  # `nohup` ignores one.
    request.addfinalizer(lambda: signal.signal(number, usual))
    (tmp_path / "a.csv").write_text("text\nhello\n")
    monkeypatch.setattr(atomic, "_flush", lambda path: os.kill(os.getpid(), number))
    status = main(["predict", f"{__file__}:half", f"{tmp_path}/a.csv", f"--out={tmp_path}/b.csv"])
    assert status == 128 + number
    assert f"stopped by {number.name}" in capsys.readouterr().err
    assert os.listdir(tmp_path) == ["a.csv"]
    assert signal.getsignal(number) == signal.SIG_DFL
