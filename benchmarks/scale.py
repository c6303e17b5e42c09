"""Time and memory as a file grows: python -m benchmarks.scale DATA/civil_comments."""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.special

from rdi_tf.data.table import KNOWN_IDENTITIES

_CHUNK = 18_000
_SUBTYPES = ("severe_toxicity", "obscene", "identity_attack", "insult", "threat")
_COUNTS = ("publication_id", "parent_id", "article_id", "rating", "funny", "wow", "sad", "likes")
_TRAINING_SECONDS = 15


def main() -> None:
    """Prints a row of a table for each size."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with train.csv in Jigsaw's layout")
    parser.add_argument("--rows", type=int, nargs="+", default=[18_000, 180_000, 1_800_000])
    args = parser.parse_args()
    comments = pd.read_csv(args.data / "train.csv", keep_default_na=False)
    print("| Rows | File | First step | Training memory | Audit memory |\n" + "|---" * 5 + "|")
    for rows in args.rows:
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "train.csv")
            generate(comments, rows, source)
            waited, training = _first_step(source, Path(folder, "run"))
            command = ["audit", source, "--score-column", "severe_toxicity", "--out", f"{folder}/a"]
            audit = _peak(_start(*command), 0)
            print(
                f"| {rows:,} | {source.stat().st_size / 1e6:,.0f} MB | {waited:.0f} s | "
                f"{training:.1f} GB | {audit:.1f} GB |",
                flush=True,
            )


def generate(comments: pd.DataFrame, rows: int, path: Path) -> None:
    """Real comments, made distinct, in Kaggle's 45 columns. `severe_toxicity` is a random score."""
    rng = np.random.default_rng(0)
    for start in range(0, rows, _CHUNK):
        size = min(_CHUNK, rows - start)
        drawn = comments.sample(size, replace=True, random_state=start, ignore_index=True)
        ids = pd.Series(np.arange(start, start + size))
        table = pd.DataFrame(
            {"id": ids, "target": 0.5 * drawn["target"] + rng.integers(0, 5, size) / 10}
        )
        table["comment_text"] = [
            f'{text}\n"{n}"' for text, n in zip(drawn["comment_text"], ids, strict=True)
        ]
        table[list(_SUBTYPES)] = "0.0"
        table[_SUBTYPES[0]] = scipy.special.expit(rng.normal(3 * drawn["target"] - 2, 2))
        named = np.where(rng.random((size, 24)) < np.geomspace(0.12, 0.002, 24), "1.0", "0.0")
        table[list(KNOWN_IDENTITIES[:24])] = np.where(rng.random((size, 1)) < 0.25, named, "")
        table["created_date"] = "2016-01-01 00:00:00.000000+00"
        table[[*_COUNTS, "disagree", "sexual_explicit"]] = "0"
        table[["identity_annotator_count", "toxicity_annotator_count"]] = "4"
        table.to_csv(path, mode="a", header=not start, index=False)


def _first_step(source: Path, out: Path) -> tuple[float, float]:
    """Seconds until the base model's first step is done, and the peak memory of its training."""
    began = time.perf_counter()
    job = _start("run", "--train", source, "--out", out, "--intent-steps", 1, stderr=True)
    shown = b""
    while b"loss=" not in shown.partition(b"Training base")[2]:
        if not (job.stderr and (more := os.read(job.stderr.fileno(), 4096))):
            raise RuntimeError(f"the run ended early: {shown[-500:]!r}")
        shown += more
    waited = time.perf_counter() - began
    time.sleep(_TRAINING_SECONDS)
    job.kill()
    return waited, _peak(job, -signal.SIGKILL)


def _start(*arguments: object, stderr: bool = False) -> subprocess.Popen[bytes]:
    command = [sys.executable, "-m", "rdi_tf", *map(str, arguments)]
    errors = subprocess.PIPE if stderr else None
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)


def _peak(job: subprocess.Popen[bytes], expected: int) -> float:
    """Waits for `job`, and returns the most GB that it held."""
    _, status, usage = os.wait4(job.pid, 0)
    if os.waitstatus_to_exitcode(status) != expected:
        raise RuntimeError(f"{job.args!r} failed")
    return usage.ru_maxrss * 1024 / 1e9


if __name__ == "__main__":
    main()
