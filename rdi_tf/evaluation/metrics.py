"""Computes one model's metrics from its scores on labelled rows."""

import functools
import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rdi_tf.data.table import KAGGLE_IDENTITIES
from rdi_tf.defaults import MIN_ROWS
from rdi_tf.evaluation.catalog import HATE, SPEECH, SPREAD, WORST_GROUP, Name
from rdi_tf.evaluation.intervals import Resamples, auc_of, power_mean
from rdi_tf.evaluation.results import (
    ALL,
    ONE_CLASS,
    TOO_FEW_ROWS,
    Measurement,
    Scored,
    Slice,
    fixed,
    is_intersection,
)

MIN_ROWS_PER_CLASS = 5
_BIAS_AUCS = ("auc", "bpsn_auc", "bnsp_auc")
# A row of a kind that the sample lacks would be ranked rightly against about half of the others.
_AUC_STEP = 0.5
# What a group needs to count in each summary.
SUMMARIES = {
    "mean_subgroup_auc": ("auc",),
    "kaggle_score": _BIAS_AUCS,
    WORST_GROUP: ("false_positive_rate", "false_negative_rate"),
    SPREAD: ("false_positive_rate",),
}


def measure(
    scores: np.ndarray,
    positive: np.ndarray,
    threshold: float,
    parts: Sequence[Slice],
    resamples: Resamples,
) -> list[Measurement]:
    """AUCs and rates on every slice, and the summaries over identities."""
    wrong = (scores > threshold) != positive
    found = [Measurement(ALL, ALL, "threshold", fixed(threshold), len(scores))]
    found += measure_slices(scores, positive, threshold, parts, resamples)
    named = np.any([np.zeros_like(positive), *(p.rows for p in parts if p.identity != ALL)], axis=0)
    for rate, rows in (("false_positive", named & ~positive), ("false_negative", named & positive)):
        metric = f"identity_{rate}_rate"
        found.append(share(metric, wrong, Slice(ALL, ALL, named), rows, resamples))
    return found + list(_summaries(found, len(scores)))


def measure_slices(
    scores: np.ndarray,
    positive: np.ndarray,
    threshold: float,
    parts: Sequence[Slice],
    resamples: Resamples,
) -> list[Measurement]:
    """Measures the AUCs and rates of each slice, with no summary over identities."""
    wrong = (scores > threshold) != positive
    found, aucs = [], _Aucs(scores, positive, resamples)
    for part in parts:
        found += _caveats(part, positive)
        found += aucs.of(part)
        for metric, values, rows in (
            ("accuracy", ~wrong, part.rows),
            ("false_positive_rate", wrong, part.rows & ~positive),
            ("false_negative_rate", wrong, part.rows & positive),
        ):
            found.append(share(metric, values, part, rows, resamples))
    return found


def rates_at(rows: Scored, model: str, thresholds: Mapping[str, float]) -> list[Measurement]:
    """Measures each group's rates at several thresholds, which are keyed by their names."""
    found = []
    for (tag, cut), rate in itertools.product(thresholds.items(), rows.rates):
        counted, metric = rows.counted(rate, model, cut), str(Name(rate, cut=tag))
        for identity, group in rows.groups.items():
            if len(hits := counted[group & rows.among(rate)]):
                value = fixed(hits.mean())
                found.append(Measurement(identity, ALL, metric, value, len(hits), True, hits))
    return found


def share(
    metric: str, values: np.ndarray, part: Slice, rows: np.ndarray, resamples: Resamples
) -> Measurement:
    """How often the boolean `values` hold on `rows`, which are independent and within `part`."""
    draws = resamples.mean(values, rows) if part.rows.sum() >= MIN_ROWS and rows.any() else fixed()
    return Measurement(part.identity, part.intent, metric, draws, rows.sum(), True, values[rows])


def mean_on(
    metric: str, values: np.ndarray, part: Slice, resamples: Resamples, step: float = 1
) -> Measurement:
    """The mean of `values` on a slice, whose rows need not be independent."""
    rows, units = part.rows.sum(), resamples.units(part.rows)
    draws = resamples.mean(values, part.rows) if rows >= MIN_ROWS else fixed()
    return Measurement(part.identity, part.intent, metric, draws, rows, units=units, step=step)


def auc_support(resamples: Resamples, *sides: np.ndarray) -> dict[str, Any]:
    """The `units` and `step` of an AUC's `Measurement`. Its rarer class sets them."""
    return {"units": min(resamples.units(side) for side in sides), "step": _AUC_STEP}


def left_out(metrics: pd.DataFrame, summaries: Sequence[str] = tuple(SUMMARIES)) -> str:
    """Says which groups `summaries` leave out, from one label's table. Empty if none."""
    named = metrics["identity"]
    groups = metrics[(named != ALL) & (metrics["intent"] == ALL) & ~is_intersection(named)]
    groups = groups[(groups["model"] == metrics["model"].iloc[0]) & (groups["n"] > 0)]
    small = groups["value"].isna() | (groups["n"] < MIN_ROWS)
    present = groups.loc[groups["metric"] == "accuracy", "identity"]
    said: dict[str, list[str]] = {}
    for summary in summaries:
        lacking = groups.loc[small & groups["metric"].isin(SUMMARIES[summary]), "identity"]
        if names := ", ".join(present[present.isin(lacking)]):
            said.setdefault(names, []).append(summary)
    sentences = [
        f"For want of rows, {' and '.join(of)} leave{'s' if len(of) == 1 else ''} out all or part "
        f"of: {names}."
        for names, of in said.items()
    ]
    counted = set(present) - set(groups.loc[small & groups["metric"].isin(_BIAS_AUCS), "identity"])
    if "kaggle_score" in summaries and set(KAGGLE_IDENTITIES) < counted:
        others = ", ".join(sorted(counted - set(KAGGLE_IDENTITIES)))
        sentences.append(f"kaggle_score is of Kaggle's nine identities, and leaves out: {others}.")
    return " ".join(sentences)


def _caveats(part: Slice, positive: np.ndarray) -> list[Measurement]:
    rows, rarer = part.rows.sum(), min((part.rows & positive).sum(), (part.rows & ~positive).sum())
    faults = {
        TOO_FEW_ROWS: rows < MIN_ROWS or 0 < rarer < MIN_ROWS_PER_CLASS,
        ONE_CLASS: rows > 0 and rarer == 0,
    }
    return [Measurement(part.identity, part.intent, f, fixed(1), rows) for f in faults if faults[f]]


class _Aucs:
    """The AUCs of one model's scores on any slice."""

    def __init__(self, scores: np.ndarray, positive: np.ndarray, resamples: Resamples) -> None:
        self._positive, self._resamples = positive, resamples
        self._against = functools.partial(resamples.concordance, scores)
        self._against_all = functools.cache(lambda label: self._against(positive == label))

    def of(self, part: Slice) -> Iterator[Measurement]:
        positives, negatives = part.rows & self._positive, part.rows & ~self._positive
        within = self._against(negatives)(positives)
        found = {"auc": (within, positives, negatives)}
        if part.identity != ALL and part.intent == ALL:
            # The background is all the other rows, of unknown identity too, as on Kaggle.
            bpsn = self._against_all(True)(negatives)[::-1] - within
            bnsp = self._against_all(False)(positives) - within
            found["bpsn_auc"] = bpsn, self._positive & ~part.rows, negatives
            found["bnsp_auc"] = bnsp, positives, ~self._positive & ~part.rows
        for metric, (pairs, *sides) in found.items():
            sizes = [side.sum() for side in sides]
            enough = part.rows.sum() >= MIN_ROWS and min(sizes) >= MIN_ROWS_PER_CLASS
            draws = auc_of(pairs) if enough else fixed()
            support = auc_support(self._resamples, *sides)
            yield Measurement(part.identity, part.intent, metric, draws, sum(sizes), **support)


def _summaries(found: list[Measurement], rows: int) -> Iterator[Measurement]:
    whole = {(m.identity, m.metric): m for m in found if m.intent == ALL and m.known}

    def over_groups(metric: str, fewest: int = 0) -> dict[str, Measurement]:
        return {
            identity: m
            for (identity, name), m in whole.items()
            if name == metric and identity != ALL and m.n >= fewest
        }

    def summary(metric: str, draws: np.ndarray, **support: Any) -> Measurement:
        return Measurement(ALL, ALL, metric, draws, rows, **support)

    made = []
    aucs = [over_groups(metric) for metric in _BIAS_AUCS]
    if aucs[0]:
        support = _pooled(list(aucs[0].values()))
        mean = np.mean([m.draws for m in aucs[0].values()], axis=0)
        made.append(summary("mean_subgroup_auc", mean, **support))
    groups = [name for name in aucs[0] if all(name in kind for kind in aucs)]
    if set(KAGGLE_IDENTITIES) <= set(groups):
        groups = list(KAGGLE_IDENTITIES)
    if groups:
        means = [power_mean([kind[name].draws for name in groups]) for kind in aucs]
        score = np.mean([whole[ALL, "auc"].draws, *means], axis=0)
        made.append(summary("kaggle_score", score, **_pooled([aucs[0][name] for name in groups])))
    # WILDS's groups are identity x label, so their errors are the two error rates.
    flagged = tuple(over_groups("false_positive_rate", MIN_ROWS).values())
    missed = tuple(over_groups("false_negative_rate", MIN_ROWS).values())
    # Without any group of one label, the worst group could look better than all rows together.
    if flagged and missed and (errors := flagged + missed):
        worst = 1 - np.max([m.draws for m in errors], axis=0)
        made.append(summary(WORST_GROUP, worst, groups=errors))
    if len(flagged) > 1:
        made.append(summary(SPREAD, np.ptp([m.draws for m in flagged], axis=0), groups=flagged))
    yield from ({m: summary(m, fixed()) for m in SUMMARIES} | {m.metric: m for m in made}).values()


def _pooled(aucs: Sequence[Measurement]) -> dict[str, Any]:
    """Returns `units` and `step` for a mean of AUCs. The smallest group sets them."""
    return {"units": len(aucs) * min(m.units or 0 for m in aucs), "step": _AUC_STEP}


def outcomes(
    prefix: str, kinds: np.ndarray, flagged: np.ndarray, resamples: Resamples
) -> Iterator[Measurement]:
    """Measures the share of each kind of test sentence that is `flagged`.

    Flagging less is no gain if less hate is caught, so neither side is given without the other.
    """
    if HATE not in kinds or not np.isin(kinds, SPEECH).any():
        return
    for kind in (*SPEECH, HATE):
        if (rows := kinds == kind).any():
            draws, units = resamples.mean(flagged, rows), resamples.units(rows)
            yield Measurement(ALL, ALL, f"{prefix}_{kind}", draws, int(rows.sum()), units=units)
