import os
import shutil
import subprocess
import sys

import pytest

from rdi_tf.papers.study.study import pool

# A worker holds the pipe of its parent's output for as long as it lives.
BUSY = """import sys, time
from rdi_tf.papers.study.study import pool

def nap(seconds):
    print(flush=True)
    time.sleep(seconds)

with pool(2) as run:
    for _ in run({"long": (nap, 100), "other": (nap, 100 if sys.argv[1] == "kill" else 0)}):
        raise SystemExit(3)
"""


@pytest.mark.parametrize("workers", [1, 2])
def test_every_task_runs_with_the_shared_arguments_last(tmp_path, workers):
    (tmp_path / "out").mkdir()
    for name in "abc":
        (tmp_path / name).write_text(name)
    with pool(workers, tmp_path / "out") as run:
        for names in ("ab", "", "c"):
            done = run({name: (shutil.copy, tmp_path / name) for name in names})
            assert sorted(done) == list(names)
    assert sorted(os.listdir(tmp_path / "out")) == ["a", "b", "c"]


def test_a_worker_that_dies_is_one_line():
    with pytest.raises(ChildProcessError, match="a worker died"), pool(2) as run:
        list(run({"only": (os._exit, 1)}))


@pytest.mark.parametrize(("how", "status"), [("kill", -9), ("raise", 3)])
def test_workers_end_with_their_parent(how, status):
    with subprocess.Popen([sys.executable, "-c", BUSY, how], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        if how == "kill":
            parent.kill()
        parent.communicate(timeout=30)
    assert parent.returncode == status
