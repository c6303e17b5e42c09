"""Finds groups that are treated worse than others, or than in an earlier period."""

import dataclasses
import math
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from rdi_tf.evaluation.catalog import FLAGS
from rdi_tf.evaluation.compare import LEVEL
from rdi_tf.evaluation.intervals import Figure, proportion_interval
from rdi_tf.evaluation.results import ALL, Scored, Slice, contains

_WORTH_TELLING = 1.2  # As a ratio of two rates.
_LARGE_GAP = 0.1


@dataclasses.dataclass(frozen=True)
class Share:
    """`count` rows out of `n`."""

    count: int
    n: int

    @classmethod
    def of(cls, counted: np.ndarray, rows: np.ndarray) -> "Share":
        """Counts how many of the mask `rows` are `counted`."""
        return cls(int(np.count_nonzero(counted & rows)), int(np.count_nonzero(rows)))

    @property
    def rate(self) -> float:
        """NaN if there are no rows."""
        return self.count / self.n if self.n else math.nan

    @property
    def interval(self) -> tuple[float, float]:
        """The rate's 95% interval."""
        return proportion_interval(self.count, self.n)


@dataclasses.dataclass(frozen=True)
class Difference:
    """A group's `share` on one `metric`, against that of `other` rows or of another period.

    It is `clear` if it is beyond chance, allowing for all the tests that were made with it. It is
    `masked` if `other` leaves out the groups with larger gaps, which hid this one.
    """

    identity: str
    metric: str
    share: Share
    other: Share
    clear: bool
    masked: bool = False
    intent: str = ALL

    @property
    def size(self) -> float:
        """The group's rate minus the other."""
        return self.share.rate - self.other.rate

    @property
    def interval(self) -> tuple[float, float]:
        """Newcombe's 95% interval of `size`, which takes the two sets of rows as independent."""
        own, other = (Figure(share.rate, *share.interval) for share in (self.share, self.other))
        found = own - other
        return float(found.low), float(found.high)


def gaps(rows: Scored, model: str, threshold: float, parts: Sequence[Slice]) -> list[Difference]:
    """The identities and intents among `parts` with a higher rate than the rest, in that order.

    The test is Fisher's. One badly treated group raises the rate of "the others", so the groups
    that are left are tested again without its rows.
    """
    parts = [part for part in parts if (part.identity == ALL) != (part.intent == ALL)]
    groups = [part for part in parts if part.identity in rows.members]
    level = LEVEL / max(len(parts) * len(rows.rates), 1)
    found: list[Difference] = []
    for metric in rows.rates:
        counted, among = rows.counted(metric, model, threshold), rows.among(metric)
        rest, own = among.copy(), {}
        for part in parts:
            share, other = _sides(counted, among, part.rows)
            chance = chance_of_more(*_sides(counted, among & rows.distinct, part.rows))
            if _is_higher(share, other) and chance < LEVEL / 2:
                gap = Difference(part.identity, metric, share, other, chance < level)
                own[part.identity, part.intent] = dataclasses.replace(gap, intent=part.intent)
                if gap.clear and part.identity in rows.members:
                    rest &= ~part.rows
        for part in groups if (rest != among).any() else ():
            alone, other = _sides(counted, rest, part.rows)
            share, first = Share.of(counted, among & part.rows), own.get((part.identity, ALL))
            higher = _is_higher(alone, other) and _is_higher(share, other)
            chance = chance_of_more(*_sides(counted, rest & rows.distinct, part.rows))
            if higher and not (first and first.clear) and chance < level:
                own[part.identity, ALL] = Difference(
                    part.identity, metric, share, other, True, True
                )
        found += own.values()
    return sorted(_gravest_first(found, rows), key=lambda gap: (not gap.clear, gap.intent != ALL))


def _sides(counted: np.ndarray, among: np.ndarray, group: np.ndarray) -> tuple[Share, Share]:
    return Share.of(counted, among & group), Share.of(counted, among & ~group)


def unsettled(rows: Scored, model: str, threshold: float) -> list[str]:
    """Names the groups with too few distinct rows to rule out a large gap in flags."""
    rate, found = rows.rates[0], []
    counted, among = rows.counted(rate, model, threshold), rows.among(rate) & rows.distinct
    for name, group in rows.groups.items():
        if name != ALL and group.any():
            gap = Difference(name, rate, *_sides(counted, among, group), False)
            if not (gap.share.n and gap.other.n) or gap.interval[1] >= _LARGE_GAP:
                found.append(name)
    return found


def _is_higher(share: Share, other: Share) -> bool:
    return share.count > 0 and share.rate >= _WORTH_TELLING * other.rate


def chance_of_more(share: Share, other: Share) -> float:
    """Fisher's test: the chance of so many in `share`, or more, if both have the same rate."""
    import scipy.stats  # It is slow to import, and only needed once there are rates to compare.

    rows, total = share.n + other.n, share.count + other.count
    return float(scipy.stats.hypergeom.sf(share.count - 1, rows, total, share.n))


def _gravest_first(found: list[Difference], rows: Scored) -> list[Difference]:
    """Ranks differences by their size, and not by their number of rows.

    A slice by intent or by two identities stays only if it is clear, and at least twice as large as
    the difference on any slice that contains it.
    """

    def is_news(one: Difference) -> bool:
        if one.intent == ALL and (one.identity == ALL or one.identity in rows.members):
            return True
        wider = (w for w in found if w.clear and w.metric == one.metric and contains(w, one))
        return one.clear and all(whole.size / one.size <= 0.5 for whole in wider)

    return sorted(filter(is_news, found), key=lambda one: (not one.clear, -abs(one.size)))


TRAFFIC = "share_of_comments"
_DRIFT_COLUMNS = [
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
    return pd.DataFrame(rows, columns=_DRIFT_COLUMNS)


def _chance(first: Share, second: Share) -> float:
    return 2 * min(chance_of_more(first, second), chance_of_more(second, first))
