"""Compares two periods of traffic, group by group."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from rdi_tf.metrics.harms import Difference, Share, chance_of_more
from rdi_tf.metrics.scored import FLAGS, Scored
from rdi_tf.metrics.slices import ALL

TRAFFIC = "share_of_comments"
_COLUMNS = [
    "model", "identity", "metric", "earlier", "value", "change", "low", "high", "earlier_n", "n",
    "beyond_chance",
]  # fmt: skip


def drift(earlier: Scored, later: Scored, model: str, threshold: float) -> list[Difference]:
    """Each group's flag rate and share of the traffic, and its error rates if both have labels.

    The test is Fisher's, two-sided, with 0.05 divided among the rows. The largest clear change
    comes first. A rate that one period has no rows for is listed, and never clear.
    """
    periods = later, earlier
    rates = [FLAGS, *later.rates] if earlier.labelled and later.labelled else [FLAGS]
    groups = [rows.groups for rows in periods]
    shares: dict[tuple[str, str], list[Share]] = {}
    for rows, own in zip(periods, groups, strict=True):
        counted = {rate: rows.counted(rate, model, threshold) for rate in rates}
        for name in groups[0] | groups[1]:
            group = own.get(name, np.zeros_like(rows.positive))
            for rate in rates:
                share = Share.of(counted[rate], group & rows.among(rate))
                shares.setdefault((name, rate), []).append(share)
            if name != ALL:
                shares.setdefault((name, TRAFFIC), []).append(Share.of(group, own[ALL]))
    found = [
        Difference(name, rate, now, then, _chance(now, then) < 0.05 / len(shares))
        for (name, rate), (now, then) in shares.items()
    ]
    return sorted(found, key=lambda one: -abs(one.size) if one.clear else 0)


def drift_table(found: Mapping[str, Sequence[Difference]]) -> pd.DataFrame:
    """One row for each model, group and rate, with a 95% interval of the change."""
    rows = []
    for model, differences in found.items():
        for one in differences:
            now, then = one.share, one.other
            bounds = one.interval if now.n and then.n else (np.nan, np.nan)
            figures = then.rate, now.rate, one.size, *bounds, then.n, now.n
            rows.append((model, one.identity, one.metric, *figures, one.clear))
    return pd.DataFrame(rows, columns=_COLUMNS)


def _chance(first: Share, second: Share) -> float:
    return 2 * min(chance_of_more(first, second), chance_of_more(second, first))
