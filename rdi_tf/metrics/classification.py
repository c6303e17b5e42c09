"""Metrics of one model's scores on labelled rows."""

import functools
from collections.abc import Iterator, Sequence

import numpy as np

from rdi_tf.data.columns import KAGGLE_IDENTITIES
from rdi_tf.defaults import MIN_ROWS
from rdi_tf.metrics.bootstrap import Resamples, auc_of, power_mean
from rdi_tf.metrics.results import ONE_CLASS, TOO_FEW_ROWS, Measurement, fixed
from rdi_tf.metrics.slices import ALL, Slice

MIN_ROWS_PER_CLASS = 5
_BIAS_AUCS = ("auc", "bpsn_auc", "bnsp_auc")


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
        draws = resamples.mean(wrong, rows) if named.sum() >= MIN_ROWS and rows.any() else fixed()
        found.append(Measurement(ALL, ALL, f"identity_{rate}_rate", draws, rows.sum(), True))
    return found + list(_summaries(found, len(scores)))


def measure_slices(
    scores: np.ndarray,
    positive: np.ndarray,
    threshold: float,
    parts: Sequence[Slice],
    resamples: Resamples,
) -> list[Measurement]:
    """The part of `measure` that treats each slice alone."""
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
            draws = fixed()
            if part.rows.sum() >= MIN_ROWS and rows.any():
                draws = resamples.mean(values, rows)
            found.append(Measurement(part.identity, part.intent, metric, draws, rows.sum(), True))
    return found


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
        self._positive = positive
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
            yield Measurement(part.identity, part.intent, metric, draws, sum(sizes))


def _summaries(found: list[Measurement], rows: int) -> Iterator[Measurement]:
    whole = {(m.identity, m.metric): m for m in found if m.intent == ALL and m.known}

    def over_groups(metric: str, fewest: int = 0) -> dict[str, np.ndarray]:
        return {
            identity: m.draws
            for (identity, name), m in whole.items()
            if name == metric and identity != ALL and m.n >= fewest
        }

    summaries = dict.fromkeys(
        ("mean_subgroup_auc", "kaggle_score", "worst_group_accuracy", "false_positive_rate_spread"),
        fixed(),
    )
    aucs = [over_groups(metric) for metric in _BIAS_AUCS]
    if aucs[0]:
        summaries["mean_subgroup_auc"] = np.mean(list(aucs[0].values()), axis=0)
    groups = [name for name in aucs[0] if all(name in kind for kind in aucs)]
    if set(KAGGLE_IDENTITIES) <= set(groups):
        groups = list(KAGGLE_IDENTITIES)
    if groups:
        means = [power_mean([kind[name] for name in groups]) for kind in aucs]
        summaries["kaggle_score"] = np.mean([whole[ALL, "auc"].draws, *means], axis=0)
    # WILDS's groups are identity x label, so their errors are the two error rates.
    false_positives = list(over_groups("false_positive_rate", MIN_ROWS).values())
    if errors := false_positives + list(over_groups("false_negative_rate", MIN_ROWS).values()):
        summaries["worst_group_accuracy"] = 1 - np.max(errors, axis=0)
    if len(false_positives) > 1:
        summaries["false_positive_rate_spread"] = np.ptp(false_positives, axis=0)
    for metric, draws in summaries.items():
        yield Measurement(ALL, ALL, metric, draws, rows)
