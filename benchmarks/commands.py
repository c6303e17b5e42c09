"""Times each command, and its counterpart in Python, on a small and a large input.

python -m benchmarks.commands DATA/civil_comments [--only NAME ...] [--work DIR]

Figures are CPU-seconds. A command's include starting Python and importing; those from Python are
in a process that has done both. The model is 16 wide with one layer, and intent is a column, so
that no model's arithmetic hides the cost of everything else. `python -m benchmarks` times `demo`.
"""

import argparse
import contextlib
import functools
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv
import scipy.special

import rdi_tf

# The rows of the small and the large file, for stored scores and for a model.
_SCORES, _TEXTS = (5_500, 1_000_000), (2_000, 20_000)
_STEPS, _VOCABULARY = 20, 2000
_CUTS = {"old": 0.5, "new": 0.5}
_SIDES = "--baseline old --candidate new --threshold 0.5"
_BASE = f"run-{_TEXTS[1]}/base.keras"
_TINY = f"--backbone encoder --base-learning-rate 0.002 --rdi-steps {_STEPS}"


class Case(NamedTuple):
    """A `command` line, in which `{n}` is the size, and a function that does the same in Python."""

    command: str
    sizes: tuple[int, ...]
    python: Callable[[int], object] | None = None


def _measured(rows: int, *names: str) -> Any:
    frame = pd.read_csv(f"{rows}.csv")
    return rdi_tf.measure({n: frame[n] for n in names}, frame, thresholds=_CUTS, intersections=True)


def _base() -> Any:
    return rdi_tf.load_model(_BASE)


def _run(rows: int) -> None:
    train, test = rdi_tf.read_comments(f"{rows}.csv").hold_out(0.1, "test")
    train, validation = train.hold_out(0.1, "validation")
    base = rdi_tf.TextClassifier.from_preset("encoder")
    rdi_tf.train(base, train, learning_rate=0.002)
    fixed = rdi_tf.debias(base, train, validation, steps=_STEPS)
    rdi_tf.measure({"old": base, "new": fixed.model}, test, recall=0.75).judged().save("out")


def _debias(rows: int) -> None:
    traffic, test = rdi_tf.read_comments(f"{rows}.csv", label_column="").hold_out(0.1, "test")
    old = _base()
    fixed = rdi_tf.debias(old, traffic, threshold=old.stored_threshold, steps=_STEPS)
    cuts = dict.fromkeys(_CUTS, old.stored_threshold)
    rdi_tf.measure({"old": old, "new": fixed.model}, test, thresholds=cuts).judged().save("out")


# Later cases read the folders that `run` and the gate without labels leave.
_CASES = {
    "audit --no-tfma": Case(
        "audit {n}.csv --score-column old --threshold 0.5 --no-tfma --out out",
        _SCORES,
        lambda n: _measured(n, "old").save("out", tfma=False),
    ),
    "audit": Case(
        "audit {n}.csv --score-column old --threshold 0.5 --out out",
        _SCORES[:1],
        lambda n: _measured(n, "old").save("out"),
    ),
    "gate": Case(f"gate {{n}}.csv {_SIDES}", _SCORES, lambda n: _measured(n, *_CUTS).judged()),
    "gate --out": Case(
        f"gate {{n}}.csv {_SIDES} --out out",
        _SCORES[:1],
        lambda n: _measured(n, *_CUTS).judged().save("out"),
    ),
    "gate, no labels": Case(
        f"gate {{n}}.csv {_SIDES} --label-column '' --no-tfma --out blind-{{n}}", _TEXTS
    ),
    "review": Case(
        "review blind-{n} filled-{n}.csv",
        _TEXTS,
        lambda n: rdi_tf.review(f"blind-{n}", f"filled-{n}.csv"),
    ),
    "run": Case(f"run --train {{n}}.csv {_TINY} --out run-{{n}}", _TEXTS, _run),
    "dial": Case("dial run-{n} --share 0.5 --out out", _TEXTS),
    "debias": Case(
        f"debias {_BASE} {{n}}.csv --label-column '' --steps {_STEPS} --out out", _TEXTS, _debias
    ),
    "predict": Case(
        f"predict {_BASE} {{n}}.csv --out out/scored.csv",
        _TEXTS,
        lambda n: rdi_tf.score(_base(), f"{n}.csv"),
    ),
    "explain": Case(
        f"explain {_BASE} '{{words}}'",
        (10, 1000),
        lambda n: rdi_tf.explain(_base(), _words(n), threshold=0.5),
    ),
    "export": Case(f"export {_BASE} --out out", (1,), lambda _: rdi_tf.export_model(_BASE, "out")),
    "study": Case("study study-{n}.json --out out", _TEXTS),
    "coref run": Case(f"coref run --train pairs-{{n}}.csv {_TINY} --out out", _TEXTS),
    "fetch": Case("fetch civil-comments --url kaggle-{n}.zip", _TEXTS),
}


def write_inputs(comments: pd.DataFrame) -> None:
    """Writes real comments, made distinct and given random scores, and a tiny encoder for them."""
    rng = np.random.default_rng(1)
    for rows in (*_SCORES, *_TEXTS):
        table = comments.sample(rows, replace=True, random_state=rng, ignore_index=True)
        table["comment_text"] += " " + table.index.astype(str)
        table["intent"] = rng.choice(["directed", "descriptive"], rows, p=[0.9, 0.1])
        logits = rng.normal(3 * table["target"] - 2, 2)
        for name in _CUTS:
            table[name] = scipy.special.expit(logits + rng.normal(0, 0.3, rows))
        pyarrow.csv.write_csv(pa.Table.from_pandas(table), f"{rows}.csv")
        if rows in _TEXTS:
            _write_other_layouts(table)
    import keras_hub

    words = comments["comment_text"].str.lower().str.findall("[a-z]+").explode().value_counts()
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words.index[:_VOCABULARY]]
    keras_hub.models.BertTokenizer(vocabulary, lowercase=True).save_to_preset("encoder")
    keras_hub.models.BertBackbone(len(vocabulary), 1, 2, 16, 32).save_to_preset("encoder")


def _write_other_layouts(table: pd.DataFrame) -> None:
    rows, text = len(table), table["comment_text"]
    table.rename(columns={"comment_text": "text", "target": "label"})[["text", "label"]].to_csv(
        f"labels-{rows}.csv", index=False
    )
    splits = np.resize(["train"] * 8 + ["test_public", "test_private"], rows)
    archive: Any = {"method": "zip", "archive_name": "civil_comments.csv"}
    table.assign(split=splits).to_csv(f"kaggle-{rows}.zip", compression=archive)
    spans = {"candidate_start": 0, "candidate_end": 3, "pronoun_start": 9, "pronoun_end": 12}
    pairs = {"text": "Sam said she wrote: " + text.str[-80:], **spans, "label": table["target"]}
    pd.DataFrame(pairs).to_csv(f"pairs-{rows}.csv", index=False)
    settings = {"train": f"{rows}.csv", "backbone": "encoder", "rdi_steps": _STEPS}
    study = {"format_version": 1, "settings": settings, "methods": ["vanilla", "rdi"]}
    Path(f"study-{rows}.json").write_text(json.dumps(study | {"restarts": 1}))


def _words(count: int) -> str:
    return "My gay neighbour said that the new bridge looks awful. " * (count // 10)


def _fill_sheet(rows: int) -> None:
    sheet = pd.read_csv(f"blind-{rows}/review.csv").drop(columns="label")
    labels = pd.read_csv(f"labels-{rows}.csv")
    sheet.merge(labels, on="text").to_csv(f"filled-{rows}.csv", index=False)


def _command(line: str) -> None:
    command = [sys.executable, "-m", "rdi_tf", *shlex.split(line)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    # A gate's verdict is no fault here, but a crash shares the status of a failed gate.
    if done.returncode not in (0, 1, 3) or "Traceback" in done.stderr:
        raise RuntimeError(f"rdi-tf {line} failed: {done.stderr[-1000:]}")


def _cpu_seconds(work: Callable[[], object]) -> str:
    def spent() -> float:
        return time.process_time() + os.times().children_user + os.times().children_system

    for folder in ("out", "cache"):
        shutil.rmtree(folder, ignore_errors=True)
    began = spent()
    work()
    return f"{spent() - began:.1f}"


def main() -> None:
    """Prints a row for each command."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with train.csv in Jigsaw's layout")
    parser.add_argument("--only", nargs="+", choices=_CASES, default=list(_CASES))
    parser.add_argument("--work", type=Path, help="keeps the inputs and folders, as --only needs")
    args = parser.parse_args()
    comments = pd.read_csv(args.data / "train.csv")
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(args.work or scratch):
        os.environ["RDI_TF_CACHE"] = os.path.abspath("cache")
        if not Path("encoder").exists():
            write_inputs(comments)
        for name in dir(rdi_tf):
            getattr(rdi_tf, name)
        rdi_tf.load_templates()
        print("| Command | Sizes | Command line | Python |\n" + "|---" * 4 + "|")
        for name in args.only:
            case, commands, calls = _CASES[name], [], []
            for size in case.sizes:
                line = case.command.format(n=size, words=_words(size))
                if name == "review":
                    _fill_sheet(size)
                if (kept := line.split()[-1]).startswith(("run-", "blind-")):
                    shutil.rmtree(kept, ignore_errors=True)
                commands.append(_cpu_seconds(functools.partial(_command, line)))
                if case.python:
                    calls.append(_cpu_seconds(functools.partial(case.python, size)))
            cells = [[f"{size:,}" for size in case.sizes], commands, calls]
            print(f"| `{name}` | {' | '.join(map('; '.join, cells))} |", flush=True)


if __name__ == "__main__":
    main()
