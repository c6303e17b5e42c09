"""The contests of serving: our fixed model and its student, against the model that they replace."""

import dataclasses
import statistics
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy.stats

from benchmarks.workload import Work

# Each kind of text: its fewest and most characters, and how many of it a timed round has.
KINDS = {"Short": (1, 100, 64), "Long": (500, 1000, 24)}
# Each row's work, the figure compared, and each side's name and contender.
_INT8 = "The student's int8 export", "ours.int8", "ONNX Runtime, int8", "onnx_peer.int8"
_ROWS = [
    ("One comment", "one", *_INT8),
    ("Batches", "batch", *_INT8),
    (
        "One comment",
        "one",
        *("The student's SavedModel", "ours.saved_model"),
        *("ONNX Runtime, float", "onnx_peer.float32"),
    ),
    (
        "Batches",
        "batch",
        "The fixed model's `predict`",
        "ours.predict",
        "PyTorch",
        "torch_peer.score",
    ),
]
CONTENDERS = list(dict.fromkeys(name for row in _ROWS for name in (row[3], row[5])))

# From texts to the main label's scores, or to anything in the same order.
Score = Callable[[list[str]], Any]


@dataclasses.dataclass(frozen=True)
class Serving:
    """The models, a scratch `folder` that contenders share, and each kind's labelled comments."""

    student: str
    fixed: str
    peer: str
    folder: Path
    comments: Mapping[str, pd.DataFrame]


def read_comments(path: Path, count: int) -> dict[str, pd.DataFrame]:
    """Draws `count` comments of each kind."""
    rows = pd.read_csv(path, keep_default_na=False).sample(frac=1, random_state=0)
    sizes = rows["comment_text"].str.len()
    return {kind: rows[sizes.between(*own[:2])].head(count) for kind, own in KINDS.items()}


def served(load: Serving, **ways: Mapping[str, Score]) -> Work:
    """Times the fastest of a contender's settings, which are given by name for `one` and `batch`.

    The figures are seconds a comment: the median for `one`. They include the `setting` chosen for
    each way, and the `auc` of the last way on all of a kind's comments.
    """
    chosen, facts = {}, dict[str, Any]()
    for kind, rows in load.comments.items():
        texts = list(rows["comment_text"])
        timed = texts[: KINDS[kind][2]]
        for way, settings in ways.items():
            name = _fastest(settings, way, timed)
            chosen[way, kind], facts[f"setting {way} {kind}"] = (settings[name], timed), name
        score = chosen[way, kind][0]
        scores = score(texts) if way == "batch" else [score([text])[0] for text in texts]
        scores, toxic = np.array(scores, float), rows["target"].to_numpy() >= 0.5
        wins = scipy.stats.mannwhitneyu(scores[toxic], scores[~toxic]).statistic
        facts[f"auc {kind}"] = wins / toxic.sum() / (~toxic).sum()
    return lambda: (
        facts | {f"{way} {kind}": _seconds(way, *own) for (way, kind), own in chosen.items()}
    )


def _fastest(settings: Mapping[str, Score], way: str, texts: list[str]) -> str:
    """Tries each setting twice, since the first pass warms it up."""
    texts = texts if way == "batch" else texts[:8]
    return min(settings, key=lambda n: min(_seconds(way, settings[n], texts) for _ in range(2)))


def _seconds(way: str, score: Score, texts: list[str]) -> float:
    found = []
    for part in [texts] if way == "batch" else [[text] for text in texts]:
        start = time.perf_counter()
        score(part)
        found.append((time.perf_counter() - start) / len(part))
    return statistics.median(found)


def in_batches(score: Callable[[list[Any]], Any], rows: list[Any], size: int) -> np.ndarray:
    """Scores tokenised `rows` in batches of like length, and returns the scores in order."""
    order = sorted(range(len(rows)), key=lambda row: len(rows[row]))
    batches = [[rows[row] for row in order[at : at + size]] for at in range(0, len(rows), size)]
    return np.asarray(np.concatenate([score(batch) for batch in batches])[np.argsort(order)])


def table(figures: Mapping[str, list[dict[str, Any]]]) -> str:
    """Tabulates each contender's figures by round, in Markdown."""
    lines = ["| Work | Text | Ours | Peer | Ratio | AUC, ours and the peer's |", "|---" * 6 + "|"]
    for work, way, ours, us, peer, them in _ROWS:
        for kind in KINDS:
            own, other = ([one[f"{way} {kind}"] for one in figures[name]] for name in (us, them))
            ratios = np.divide(other, own)
            speeds = [
                f"{1000 * seconds:.3g} ms" if way == "one" else f"{1 / seconds:,.0f}/s"
                for seconds in np.median([own, other], axis=1)
            ]
            ratio = f"{np.median(ratios):.2f} ({ratios.min():.2f}, {ratios.max():.2f})"
            aucs = ", ".join(f"{figures[name][0][f'auc {kind}']:.3f}" for name in (us, them))
            setting = figures[them][0][f"setting {way} {kind}"]
            sides = f"{ours}: {speeds[0]} | {peer}, {setting}: {speeds[1]}"
            lines.append(f"| {work} | {kind} | {sides} | {ratio} | {aucs} |")
    return "\n".join(lines)
