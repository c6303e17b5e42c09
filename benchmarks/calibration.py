"""Measures, by seeded simulation, how often intervals hold the truth and the gate is right.

    python -m benchmarks.calibration coverage
    python -m benchmarks.calibration gate

Samples go through the code that an audit and a gate run. docs/evaluation.md and docs/gate.md have
the figures.
"""

import argparse
import collections
import dataclasses
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import scipy.optimize
import scipy.special
import scipy.stats

from rdi_tf.defaults import CONFIDENCE
from rdi_tf.evaluation import intervals
from rdi_tf.evaluation.catalog import SPREAD, WORST_GROUP
from rdi_tf.evaluation.gate import CANNOT_TELL, FAIL, PASS, Decision, Rules, decide
from rdi_tf.evaluation.gate_config import rules_in
from rdi_tf.evaluation.intervals import BucketResamples, Resamples, exact_auc
from rdi_tf.evaluation.metrics import measure
from rdi_tf.evaluation.results import ALL, Measurement, Slice, changes_table, metrics_table

_KEYS = ["model", "identity", "metric"]
POPULATION = 600_000
Tables = tuple[pd.DataFrame, pd.DataFrame]


@dataclasses.dataclass(frozen=True)
class World:
    """Groups of comments, and two models of them.

    A model's logit is a signal that both share plus noise of its own, with variance 1 in all.

    Attributes:
        groups: The toxic and the harmless rows of each group.
        distance: Between the two classes' logits.
        own: The deviation of a model's own noise. The less, the more alike the two are.
        mislabelled: The share of rows that look like the other class.
        bias: Both models' logits rise by up to this much, from the first group to the last.
        harm: The new model's logits rise by this much on the first group's toxic and harmless rows.
        against: The old model's logits alone rise by this much on the first group.
        loss: The new model's logits fall by this much on every toxic row.
        cut: The logit above which both models flag.
    """

    groups: Sequence[tuple[int, int]]
    distance: float = 2.0
    own: float = 0.3
    mislabelled: float = 0.05
    bias: float = 0.0
    harm: tuple[float, float] = (0.0, 0.0)
    against: float = 0.0
    loss: float = 0.0
    cut: float = 0.0

    @property
    def rows(self) -> int:
        """In a sample."""
        return int(np.sum(self.groups))

    def times(self, factor: float) -> "World":
        """With more rows of every kind."""
        more = [(round(toxic * factor), round(other * factor)) for toxic, other in self.groups]
        return dataclasses.replace(self, groups=more)

    def draw(self, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each row's group and label, and `[2, rows]` scores."""
        cell = np.repeat(np.arange(2 * len(self.groups)), np.ravel(self.groups))
        group, toxic = cell // 2, cell % 2 == 0
        looks = toxic != (rng.random(len(cell)) < self.mislabelled)
        shared = self.distance * (looks - 0.5) + self.bias * group / len(self.groups)
        shared += np.sqrt(1 - self.own**2) * rng.normal(size=len(cell))
        logits = shared + self.own * rng.normal(size=(2, len(cell)))
        logits[0] += (group == 0) * self.against
        logits[1] += (group == 0) * np.where(toxic, *self.harm) - self.loss * toxic
        return group, toxic, scipy.special.expit(logits - self.cut)

    def samples(self, trials: int, seed: int = 0, count: int = 1000) -> Iterator[Tables]:
        """The tables of `metrics.csv` and `changes.csv`, of one fresh sample after another.

        Fewer resamples, `count`, save time and change no interval of a rate.
        """
        rng = np.random.default_rng(seed)
        many = self.rows > POPULATION / 2
        resamples = (
            BucketResamples(self.rows, 0) if many else Resamples(np.arange(self.rows), 0, count)
        )
        for _ in range(trials):
            group, toxic, scores = self.draw(rng)
            parts = [Slice(ALL, ALL, group >= 0)]
            parts += [Slice(f"g{n}", ALL, group == n) for n in range(len(self.groups))]
            measured = {
                name: measure(own, toxic, 0.5, parts, resamples)
                for name, own in zip(("old", "new"), scores, strict=True)
            }
            yield metrics_table(measured), changes_table(measured)


WORLDS = {
    "5 toxic of 30, AUC 0.95": World([(5, 25)] * 6, distance=3.0, mislabelled=0.03),
    "10 toxic of 40, AUC 0.75": World([(10, 30)] * 6, distance=1.1, own=0.7, harm=(-0.5, 0.3)),
    "15 toxic of 60, errors by mislabelling": World([(15, 45)] * 6, 6.0, mislabelled=0.06),
    "12 identical groups of 80": World([(40, 40)] * 12),
    "unequal groups, near models": World(
        [(30, 30), (35, 60), (60, 200), (200, 300)], 3.0, own=0.1, bias=1.0, harm=(-0.3, 0.5)
    ),
}


def coverage_in(world: World, trials: int) -> dict[str, float]:
    """By metric, and by its change, the share of intervals that hold the population's value."""
    population = next(world.times(POPULATION / world.rows).samples(1, seed=1))
    found: dict[str, float] = {}
    for prefix, truth, samples in zip(
        ("", "change in "), population, zip(*world.samples(trials), strict=True), strict=True
    ):
        rows = pd.concat(samples).dropna(subset="low")
        if np.min(world.groups) < 30:  # The population's summary would be of other groups.
            rows = rows[~rows["metric"].isin([WORST_GROUP, SPREAD])]
        rows = rows.merge(truth[[*_KEYS, "value"]], on=_KEYS, suffixes=("_sample", ""))
        rows["held"] = rows["value"].between(rows["low"], rows["high"])
        rows["group"] = rows["identity"] != ALL
        lowest = rows.groupby(["metric", "group"])["held"].mean().groupby("metric").min()
        found |= {f"{prefix}{metric}": float(share) for metric, share in lowest.items()}
    return found


def coverage_of_rates(sizes: Sequence[int] = (*range(1, 41), 50, 75, 100)) -> dict[str, float]:
    """Exactly, and at the worst true rates on a fine grid."""
    single, paired = [], []
    rates = np.linspace(0, 1, 1001)[:, None]
    grid = np.linspace(0, 1, 41) ** 2
    up, down = (side[:, None] for side in np.array([(a, b) for a in grid for b in grid]).T)
    up, down = up[up + down < 1, None], down[up + down < 1, None]
    for n in sizes:
        counts = np.arange(n + 1)
        low, high = np.transpose([intervals.proportion_interval(int(k), n) for k in counts])
        held = (low <= rates) & (rates <= high)
        single.append((scipy.stats.binom.pmf(counts, n, rates) * held).sum(axis=1).min())
        gained, lost = np.nonzero(counts[:, None] + counts <= n)
        bounds = [intervals.paired_interval(a, b, n) for a, b in zip(gained, lost, strict=True)]
        low, high = np.transpose(bounds)
        chance = scipy.stats.binom.pmf(counts, n, up)[:, gained]
        chance *= scipy.stats.binom.pmf(lost, n - gained, down / (1 - up))
        paired.append((chance * ((low <= up - down) & (up - down <= high))).sum(axis=1).min())
    return {"any rate": min(single), "change in any rate": min(paired)}


def coverage_of_probes(trials: int) -> dict[str, float]:
    """The lowest over sizes, of a skewed mean, a share of clustered rows and a correlation."""
    rng = np.random.default_rng(0)
    held: dict[tuple[str, int], list[bool]] = collections.defaultdict(list)

    def note(name: str, size: int, truth: float, found: list[Measurement]) -> None:
        table = metrics_table({"": found})
        held[name, size] += list((table["low"] <= truth) & (truth <= table["high"]))

    for n in (30, 100, 600):  # Most swaps move a score little, and a few a great deal.
        resamples, rows = Resamples(np.arange(n), 0), np.arange(600) < n
        found = []
        for gaps in rng.beta(0.2, 5, (trials, 600)):
            draws = resamples.mean(gaps, rows)
            found.append(Measurement(ALL, ALL, "", draws, n, units=n, step=gaps.max() / 2))
        note("swap_gap", n, 0.2 / 5.2, found)
    for n in (4, 12, 25, 200):  # The sentences of a template are mostly flagged together.
        resamples, rows = Resamples(np.arange(n).repeat(7), 0), np.ones(7 * n, bool)
        flags = rng.random((trials, 7 * n)) < rng.beta(0.1, 0.9, (trials, n)).repeat(7, axis=1)
        draws_of = (resamples.mean(flagged, rows) for flagged in flags)
        found = [Measurement(ALL, ALL, "", draws, 7 * n, units=n) for draws in draws_of]
        note("share of template sentences", n, 0.1, found)
    for size, shares in enumerate(([0.9, 0.05, 0.03, 0.02], [0.4, 0.1, 0.1, 0.4])):
        truth = intervals.correlation_interval(np.array(shares))[0]
        for counts in rng.multinomial(800, shares, trials):
            _, low, high = intervals.correlation_interval(counts)
            held["correlation", size].append(low <= truth <= high)
    means = pd.Series({key: np.mean(values) for key, values in held.items()})
    return {str(name): float(share) for name, share in means.groupby(level=0).min().items()}


# The toxic and harmless rows of each group in the Civil Comments sample, and then of the rest. The
# smallest comes first, since a harm is hardest to see there.
CIVIL = World([(83, 468), (208, 545), (259, 545), (262, 874), (356, 942), (399, 557)])
# Like toxic-bert and a fix of it on those rows: a third of the abuse is caught, and 3% of verdicts
# differ. The comments about Black people come first.
SERVED = World(sorted(CIVIL.groups, key=lambda g: g[0] != 259), 1.45, 0.18, 0.0, cut=1.165)


def with_harm(world: World, metric: str, size: float) -> World:
    """`world`, in which the new model is worse by `size` in `metric` on the first group."""

    def shifted(by: float) -> World:
        harm = {"auc": (-by, by), "false_positive_rate": (0, by), "false_negative_rate": (-by, 0)}
        return dataclasses.replace(world, harm=harm[metric])

    def excess(by: float) -> float:
        one = dataclasses.replace(shifted(by), groups=[(200_000, 200_000)])
        _, toxic, scores = one.draw(np.random.default_rng(0))
        if metric == "auc":
            return exact_auc(scores[0], toxic) - exact_auc(scores[1], toxic) - size
        side = toxic if metric == "false_negative_rate" else ~toxic
        old, new = ((scores > 0.5) != toxic)[:, side].mean(axis=1)
        return float(new - old - size)

    return shifted(scipy.optimize.brentq(excess, 0, 1, xtol=1e-3))


def decisions(world: World, rules: Rules, trials: int) -> list[Decision]:
    """The gate's, with its default flags, on fresh samples."""
    samples = world.samples(trials, count=200)
    return [decide(*pair, "old", "new", rules, confidence=CONFIDENCE) for pair in samples]


def shares(found: Sequence[Decision]) -> dict[str, float]:
    """The share of each verdict."""
    return {v: np.mean([d.verdict == v for d in found]).item() for v in (PASS, CANNOT_TELL, FAIL)}


def candidates() -> dict[str, World]:
    """Worlds whose new model is as good, is fairer, or harms the first group by twice a limit."""
    limits = {"auc": 0.02, "false_positive_rate": 0.02, "false_negative_rate": 0.05}
    return {
        "equal": CIVIL,
        "fairer": dataclasses.replace(CIVIL, against=0.5),
        **{metric: with_harm(CIVIL, metric, 2 * size) for metric, size in limits.items()},
        "served: equal": SERVED,
        "served: a point of recall": dataclasses.replace(SERVED, loss=0.028),
        "served: a fifth of a group's": with_harm(SERVED, "false_negative_rate", 0.33 / 5),
    }


def gate_table(rules: Rules, trials: int, factor: float) -> pd.DataFrame:
    """The shares of each verdict for each candidate, on `factor` times the sample's rows."""
    worlds = {name: world.times(factor) for name, world in candidates().items()}
    return pd.DataFrame({n: shares(decisions(w, rules, trials)) for n, w in worlds.items()}).T


def main() -> None:
    """Prints the tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["coverage", "gate"])
    parser.add_argument("--trials", type=int, default=400)
    parser.add_argument("--times", type=float, default=1, help="for the gate: of 5,498 rows")
    given = parser.parse_args()
    if given.part == "coverage":
        table = pd.DataFrame({name: coverage_in(w, given.trials) for name, w in WORLDS.items()})
        print(table.round(3).to_string())
        print(pd.Series(coverage_of_rates() | coverage_of_probes(5 * given.trials)).round(3))
        return

    print(gate_table(rules_in(None), given.trials, given.times).round(3).to_string())


if __name__ == "__main__":
    main()
