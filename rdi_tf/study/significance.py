"""Means over restarts, and the test of Section 5.3 in Balashankar et al. (2021)."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd
import scipy.stats

from rdi_tf.metrics.results import ONE_CLASS, TOO_FEW_ROWS
from rdi_tf.metrics.slices import ALL, SLICE

ALPHA = 0.05
_MEASURE = [*SLICE, "metric"]


def summarise(restarts: pd.DataFrame) -> pd.DataFrame:
    """The mean and its standard error, for each method, slice and metric."""
    groups = restarts.groupby(["method", *_MEASURE], sort=False)
    return groups.agg(
        mean=("value", "mean"), se=("value", "sem"), restarts=("value", "count"), n=("n", "first")
    ).reset_index()


def compare(
    summary: pd.DataFrame, baselines: Sequence[str], fixed: Collection[str] = ()
) -> pd.DataFrame:
    """Each method minus each baseline, with a two-sided t-test and Bonferroni's threshold.

    The test is Student's for two independent samples, with `2n - 2` degrees of freedom. A method in
    `fixed` is one model and not a sample, so against it the test is the one-sample one. The
    threshold is 0.05 over the number of slices of the same kind: identities, identity x intent, or
    functionalities. As in the paper, the unsliced figure gets its slices' threshold.
    """
    usable = summary[~summary["metric"].isin([ONE_CLASS, TOO_FEW_ROWS, "threshold"])].dropna(
        subset="mean"
    )
    against = usable[usable["method"].isin(baselines)].rename(columns={"method": "baseline"})
    pairs = usable.merge(against, on=_MEASURE, suffixes=("", "_b")).query("method != baseline")
    own, other = pairs["restarts"], pairs["restarts_b"]
    own_fixed, other_fixed = pairs["method"].isin(fixed), pairs["baseline"].isin(fixed)
    freedom = own + other - 2
    pooled = (
        pairs["se"] ** 2 * own * (own - 1) + pairs["se_b"] ** 2 * other * (other - 1)
    ) / freedom
    se = (pooled * (1 / own + 1 / other)) ** 0.5
    se = se.mask(other_fixed, pairs["se"]).mask(own_fixed, pairs["se_b"])
    difference = pairs["mean"] - pairs["mean_b"]
    # Restarts that all agree give no estimate of the noise, and so no test.
    t = difference / se.where(se > 1e-12)
    p = 2 * scipy.stats.t.sf(np.abs(t), freedom)

    sliced = (pairs["identity"] != ALL) | (pairs["functionality"] != ALL)
    kind = [pairs[name] for name in ("method", "baseline", "metric")]
    kind += [pairs[name] == ALL for name in ("intent", "functionality")]
    threshold = ALPHA / sliced.groupby(kind).transform("sum").clip(lower=1)
    table = pairs[["method", "baseline", *_MEASURE]].assign(
        difference=difference, se=se, t=t, df=freedom, p=p, threshold=threshold
    )
    return table.assign(significant=table["p"] < table["threshold"]).reset_index(drop=True)
