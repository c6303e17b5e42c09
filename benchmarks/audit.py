"""Times whole audits of stored scores: python -m benchmarks.audit DATA/civil_comments."""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.special

from rdi_tf.data.columns import KNOWN_IDENTITIES

# Case: its flags after --score-column.
_CASES = {
    "5 identity columns": ["old"],
    "5 identity columns, two score columns": ["old", "new"],
    "24 identity columns, with intent": ["old"],
    "Identities found by their terms": ["old", "--identity-columns", ""],
}


def main() -> None:
    """Prints a row of a table for each case."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with train.csv in Jigsaw's layout")
    parser.add_argument("--rows", type=int, default=100_000)
    args = parser.parse_args()
    comments = pd.read_csv(args.data / "train.csv", keep_default_na=False)
    print(f"| Audit of {args.rows:,} rows | Seconds | CPU seconds |\n|---|---|---|")
    for case, flags in _CASES.items():
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "scored.csv")
            _scored(comments, args.rows, wide=case.startswith("24")).to_csv(source, index=False)
            command = ["audit", str(source), "--out", f"{folder}/out", "--score-column", *flags]
            start, used = time.perf_counter(), _cpu_seconds()
            subprocess.run(
                [sys.executable, "-m", "rdi_tf", *command], check=True, capture_output=True
            )
            seconds = time.perf_counter() - start
            print(f"| {case} | {seconds:.1f} | {_cpu_seconds() - used:.1f} |", flush=True)


def _scored(comments: pd.DataFrame, rows: int, wide: bool) -> pd.DataFrame:
    """Real comments, drawn with replacement and made distinct, with random scores."""
    rng = np.random.default_rng(0)
    table = comments.sample(rows, replace=True, random_state=0, ignore_index=True)
    table["comment_text"] += " " + table.index.astype(str)
    for name in ("old", "new"):
        table[name] = scipy.special.expit(rng.normal(3 * table["target"] - 2, 2))
    if not wide:
        return table
    shares = np.geomspace(0.12, 0.002, 24)
    identities = pd.DataFrame(rng.random((rows, 24)) < shares, columns=list(KNOWN_IDENTITIES[:24]))
    table = table[["comment_text", "target", "old"]].join(identities.astype(int))
    return table.assign(intent=rng.choice(["directed", "descriptive"], rows))


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    main()
