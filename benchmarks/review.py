"""Simulates `rdi-tf review` on labelled comments, with their labels hidden.

python -m benchmarks.review FILE [FILE ...] --out CSV [--trials 50] [--labels 300]

Each FILE has text, labels, any groups, and the two models' scores in the columns `old` and `new`.
With `--drop-in DATA FOLDER OLD NEW`, the sets are those of `benchmarks.drop_in`, scored by the
models OLD and NEW. FOLDER is where that keeps its scores.

A trial draws another review.csv, fills it in, and goes on for as long as the review asks for more.
`covered` is how often an interval of the first round holds the figure from all the labels, and
`agrees` how often the verdict is the gate's on all of them; groups that are too small are skipped.
`random_labels` is how many random labels make the gate's interval of the change in a rate as
narrow, as a median over the groups. It cannot exceed the number of comments.
"""

import argparse
import dataclasses
import functools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import rdi_tf
from rdi_tf.defaults import MIN_ROWS
from rdi_tf.evaluation.catalog import FALSE_FLAGS, MISSES
from rdi_tf.evaluation.gate import CANNOT_TELL
from rdi_tf.evaluation.intervals import paired_interval
from rdi_tf.evaluation.measuring import without_labels
from rdi_tf.evaluation.review import SHEET_ROWS, Review
from rdi_tf.evaluation.review_sheets import ID

_LABELLED_SETS = ("civil", "measuring_hate", "six_labels", "reddit_bias", "antisemitism")
_MOVES = {FALSE_FLAGS: ("newly_flagged", "cleared"), MISSES: ("newly_missed", "newly_caught")}


def simulate(
    frame: pd.DataFrame, threshold: float, trials: int, labels: int = SHEET_ROWS, rounds: int = 3
) -> dict[str, Any]:
    """Returns the figures of one set of comments."""
    rows = rdi_tf.read_comments(frame)
    if rows.unread:
        rows = rdi_tf.read_comments(frame, identity_columns=[*rows.identities, *rows.unread])
    first = np.unique(rows.message_numbers(), return_index=True)[1]
    rows, scores = rows[first], {name: frame[name].to_numpy()[first] for name in ("old", "new")}
    cuts = dict.fromkeys(scores, threshold)
    gated = rdi_tf.measure(scores, rows, thresholds=cuts).judged(skip_small=True).decision
    blind = rdi_tf.measure(scores, without_labels(rows), thresholds=cuts)
    assert gated is not None
    start, stored = Review.of(blind), (blind.metrics, blind.changes)
    judge = functools.partial(
        Review.decided, stored=stored, old="old", new="new", basis=gated.basis
    )
    hidden = pd.Series(rows.positive, start.comments[ID]).groupby(level=0).mean()
    truth = _figures(start.labelled(hidden))
    found, outcomes = [], []
    for seed in range(trials):
        review = dataclasses.replace(start, seed=seed)
        asked, verdicts = review.queue()[:labels], list[str]()
        while len(asked) and len(verdicts) < rounds:
            review = review.labelled(hidden[review.comments[ID][asked].unique()])
            found += [] if verdicts else [_figures(review).assign(truth=truth["value"])]
            verdicts.append((decision := judge(review)).verdict)
            goes_on = decision.verdict == CANNOT_TELL and len(verdicts) < rounds
            asked = review.next_round(decision, judge).places if goes_on else asked[:0]
        outcomes.append((verdicts[0], verdicts[-1], review.labels))
    every = pd.concat(found).dropna(subset=["value", "truth"])
    every["covered"] = every["truth"].between(every["low"] - 1e-9, every["high"] + 1e-9)
    counts, rates = every[every["n"].isna()], every[every["n"].notna()]
    unsure = counts[counts["low"] < counts["high"]]
    at_first, at_last, used = map(np.array, zip(*outcomes, strict=True))
    return {
        "comments": len(rows),
        "changed": len(start.changed),
        "verdict": gated.verdict,
        "agrees": np.mean(at_first == gated.verdict),
        "agrees_in_the_end": np.mean(at_last == gated.verdict),
        "opposite": np.mean((at_last != gated.verdict) & (at_last != CANNOT_TELL)),
        "labels_in_the_end": used.mean(),
        "counts_covered": counts["covered"].mean(),
        "inexact_counts_covered": unsure["covered"].mean(),
        "rates_covered": rates["covered"].mean(),
        "least_covered": every.groupby(level=[0, 1])["covered"].mean().min(),
        "bias_in_misses": (rates["value"] - rates["truth"]).xs(MISSES, level=1).mean(),
        "random_labels_misses": len(rows) * _random_share(rates, truth, MISSES),
        "random_labels_false_flags": len(rows) * _random_share(rates, truth, FALSE_FLAGS),
    }


def _figures(review: Review) -> pd.DataFrame:
    """Returns the counts of each change, and the changes in both error rates."""
    effects = review.estimates.effects().rename(columns={"effect": "metric"})
    changes = review.estimates.tables("old", "new")[1]
    rates = changes[changes["metric"].isin([FALSE_FLAGS, MISSES])]
    return pd.concat([effects, rates]).set_index(["identity", "metric"])


def _random_share(rates: pd.DataFrame, truth: Any, metric: str) -> float:
    """Finds for each group the share of all labels that gives its width, and returns the median."""
    widths = (rates["high"] - rates["low"]).xs(metric, level=1).groupby(level=0).mean()
    shares, found = np.linspace(0, 1, 201), []
    for group, width in widths.items():
        counts = [truth["value"][group, name] for name in _MOVES[metric]]
        if (n := truth["n"][group, metric]) >= MIN_ROWS:
            random = [np.ptp(paired_interval(*share * np.array([*counts, n]))) for share in shares]
            found.append(np.interp(-width, -np.array(random), shares))
    return float(np.median(found))


def _drop_in_sets(data: str, folder: str, *models: str) -> Iterator[tuple[str, pd.DataFrame]]:
    from benchmarks.drop_in import read_sets, scores_of

    every = read_sets(Path(data), None)
    sets = {name: every[name] for name in _LABELLED_SETS}
    before, after = (scores_of(model, sets, Path(folder), None, 0.5) for model in models)
    for name, own in sets.items():
        rows = own.drop(columns="mention_only", errors="ignore")  # It marks no group.
        yield name, rows.assign(old=before[name][:, 0], new=after[name][:, 0])


def main() -> None:
    """Prints a row for each set, and writes a summary for pipelines/results/tables.py."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="*")
    parser.add_argument("--drop-in", nargs=4)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--trials", type=int, default=50)
    parser.add_argument("--labels", type=int, default=SHEET_ROWS, help="of the first round")
    parser.add_argument("--threshold", type=float, default=0.5)
    args = parser.parse_args()
    sets = {path.stem: pd.read_csv(path) for path in args.files}
    sets |= dict(_drop_in_sets(*args.drop_in)) if args.drop_in else {}
    found = {
        name: simulate(own, args.threshold, args.trials, args.labels) for name, own in sets.items()
    }
    table = pd.DataFrame.from_dict(found, orient="index").rename_axis("set").round(4)
    figures = table.drop(columns="verdict").rename_axis("method").reset_index()
    summary = figures.melt("method", var_name="metric", value_name="mean")
    summary.assign(identity="all", intent="all", functionality="all").to_csv(args.out, index=False)
    print(table.T.to_string())


if __name__ == "__main__":
    main()
