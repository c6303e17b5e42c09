"""Finds who is treated worse than others, or than before. Exact tests let any group be judged."""

import dataclasses
import math
from collections.abc import Mapping

import numpy as np
import scipy.special

from rdi_tf.metrics.intervals import Estimate, difference, proportion_interval
from rdi_tf.metrics.priorities import fisher_test
from rdi_tf.metrics.scored import Scored
from rdi_tf.metrics.slices import ALL

Masks = dict[str, np.ndarray]
_LEVEL = 0.05
_WORTH_TELLING = 1.2  # As a ratio of two rates.
# A rise of this much, in this many rows, is told even if the group is too small to prove it.
_ALARMING, _ALARMING_ROWS = 0.25, 3


@dataclasses.dataclass(frozen=True)
class Share:
    """`count` rows out of `n`."""

    count: int
    n: int

    @classmethod
    def of(cls, counted: np.ndarray, rows: np.ndarray) -> "Share":
        """Of the mask `rows`, those that are `counted`."""
        return cls(int(np.count_nonzero(counted & rows)), int(np.count_nonzero(rows)))

    @property
    def rate(self) -> float:
        """NaN if there are no rows."""
        return self.count / self.n if self.n else math.nan

    @property
    def interval(self) -> tuple[float, float]:
        """At 95%."""
        return proportion_interval(self.count, self.n)


@dataclasses.dataclass(frozen=True)
class Difference:
    """A group's rate, against that of other rows, of another model or of another period.

    Attributes:
        identity: The group, or `all`.
        metric: The rate's name.
        share: The group's.
        other: What it is set against.
        clear: Whether it is beyond chance, allowing for all the tests that were made with it.
        masked: Whether `other` leaves out the groups with larger gaps, which hid this one.
    """

    identity: str
    metric: str
    share: Share
    other: Share
    clear: bool
    masked: bool = False

    @property
    def size(self) -> float:
        """The group's rate minus the other."""
        return self.share.rate - self.other.rate

    @property
    def interval(self) -> tuple[float, float]:
        """Newcombe's 95% interval of `size`, which takes the two sets of rows as independent."""
        found = difference(
            *(Estimate(*np.array([s.rate, *s.interval])) for s in (self.share, self.other))
        )
        return float(found.low), float(found.high)


def gaps(rows: Scored, model: str, threshold: float, pairs: Masks) -> list[Difference]:
    """The groups with a higher rate than the other rows, the gravest first.

    The test is Fisher's. One badly treated group raises the rate of "the others", so the groups
    that are left are tested again without its rows. `pairs` are intersections of groups.
    """
    single = rows.groups
    del single[ALL]
    level = _LEVEL / max(len(single | pairs) * len(rows.rates), 1)
    found: dict[tuple[str, str], Difference] = {}
    for metric in rows.rates:
        counted, among = rows.counted(metric, model, threshold), rows.among(metric)
        rest = among.copy()
        for name, group in (single | pairs).items():
            share, other = Share.of(counted, among & group), Share.of(counted, among & ~group)
            if not _is_higher(share, other):
                continue
            chance = chance_of_more(share, other)
            if chance < _LEVEL / 2:
                found[name, metric] = Difference(name, metric, share, other, chance < level)
            if chance < level and name in single:
                rest &= ~group
        for name, group in single.items() if (rest != among).any() else ():
            alone, other = Share.of(counted, rest & group), Share.of(counted, rest & ~group)
            share = Share.of(counted, among & group)
            higher = _is_higher(alone, other) and _is_higher(share, other)
            if higher and chance_of_more(alone, other) < level:
                first = found.get((name, metric))
                if first is None or not first.clear:
                    found[name, metric] = Difference(name, metric, share, other, True, True)
    return _gravest_first(list(found.values()), pairs)


def changes(
    rows: Scored, old: str, new: str, thresholds: Mapping[str, float], pairs: Masks
) -> list[Difference]:
    """The rates that differ between two models on the same rows, the gravest first.

    The test is McNemar's, exact. A fall is listed only if it is clear. A rise is also listed if it
    would pass as a lone test, or is alarming.
    """
    groups = rows.groups | pairs
    level = _LEVEL / (len(groups) * len(rows.rates))
    found = []
    for metric in rows.rates:
        before, after = (rows.counted(metric, name, thresholds[name]) for name in (old, new))
        among = rows.among(metric)
        for name, group in groups.items():
            up, down = (int(np.count_nonzero(group & m)) for m in (after > before, after < before))
            if up == down:
                continue
            chance = 2 * scipy.special.bdtr(min(up, down), up + down, 0.5)
            shares = Share.of(after, among & group), Share.of(before, among & group)
            change = Difference(name, metric, *shares, chance < level)
            alarming = change.size >= _ALARMING and up - down >= _ALARMING_ROWS
            if change.clear or (up > down and (chance < _LEVEL or alarming)):
                found.append(change)
    return _gravest_first(found, pairs)


def _is_higher(share: Share, other: Share) -> bool:
    return share.count > 0 and share.rate >= _WORTH_TELLING * other.rate


def chance_of_more(share: Share, other: Share) -> float:
    """The chance of so many in `share`, or more, if both have the same rate."""
    return fisher_test(share.count, share.n, share.count + other.count, share.n + other.n)


def _gravest_first(found: list[Difference], pairs: Masks) -> list[Difference]:
    """Ranks by size, not by number of rows. A pair stays only if it says something new."""

    def repeats(pair: Difference) -> bool:
        return not pair.clear or any(
            part.clear
            and part.metric == pair.metric
            and part.size * pair.size > 0
            and f" & {part.identity} & " in f" & {pair.identity} & "
            for part in found
            if part.identity not in pairs
        )

    kept = [one for one in found if one.identity not in pairs or not repeats(one)]
    return sorted(kept, key=lambda one: (not one.clear, -abs(one.size)))
