"""Means over restarts, and the test of Section 5.3 in Balashankar et al. (2021)."""

import dataclasses
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, Protocol

import numpy as np
import pandas as pd
import scipy.stats

from rdi_tf.evaluation.results import ALL, ONE_CLASS, SLICE, TOO_FEW_ROWS, Measurement
from rdi_tf.evaluation.scores import Scores
from rdi_tf.papers.study.config import Config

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


@dataclasses.dataclass(frozen=True)
class Results:
    """The tables of `summary.csv` and `comparisons.csv`."""

    config: Config
    summary: pd.DataFrame
    comparisons: pd.DataFrame

    @property
    def reference(self) -> str:
        """The baseline that an asterisk marks a significant difference from."""
        return self.baseline("control")

    def baseline(self, method: str) -> str:
        """The name of `method` if it is a baseline, and otherwise of the first that is."""
        name, baselines = self.named(method), self.config.baselines
        return name if name and name in baselines else baselines[0]

    def named(self, method: str) -> str | None:
        """The name under which the study ran `method`, if it did."""
        wanted = set(method.split("+"))
        names = [n for n, s in self.config.methods.items() if set(s.method.split("+")) == wanted]
        return method if method in names else next(iter(names), None)

    def of(self, metric: str, baseline: str | None = None) -> pd.DataFrame:
        """Every slice's figures for `metric`, with any test against `baseline`."""
        keys = ["method", *SLICE, "metric"]
        tests = self.comparisons[self.comparisons["baseline"] == baseline]
        rows = self.summary[self.summary["metric"] == metric].dropna(subset="mean")
        rows = rows.merge(tests, "left", keys, suffixes=("", "_difference"))
        return rows.assign(significant=rows["significant"].eq(True))

    def overall(self, metric: str, baseline: str | None = None) -> pd.DataFrame:
        """The unsliced rows of `of`, indexed by method."""
        rows = self.of(metric, baseline)
        return rows[(rows[SLICE] == ALL).all(axis=1)].set_index("method")

    def headlines(self, titles: Mapping[str, str]) -> pd.DataFrame:
        """A row a method, and a column of text for each metric that was measured."""
        columns = {title: cells(self.overall(m, self.reference)) for m, title in titles.items()}
        table = pd.DataFrame(columns).reindex(list(self.config.methods)).rename_axis(None)
        return table.dropna(axis=1, how="all").fillna("")


def cells(rows: pd.DataFrame) -> pd.Series:
    """Each row as `0.871 ± 0.002*`."""
    spread = rows["se"].map(lambda se: "" if pd.isna(se) else f" ± {se:.3f}")
    stars = rows["significant"].map(lambda significant: "*" if significant else "")
    parts = zip(rows["mean"], spread, stars, strict=True)
    return pd.Series([f"{m:.3f}{se}{star}" for m, se, star in parts], rows.index, dtype=object)


@dataclasses.dataclass(frozen=True)
class Layout:
    """How a task's study is shown. Metrics map to their titles.

    Attributes:
        judged: The metrics that get a sentence in the verdict. The first is accuracy.
        terminal: The columns of the table that the command prints.
        tables: The columns of each table on the page.
        details: The metric of each table that lists every slice, by its heading.
        figures: By file name: what draws it, its heading, and what it needs if it is not drawn.
    """

    judged: Sequence[str]
    terminal: Mapping[str, str]
    tables: Mapping[str, Mapping[str, str]]
    details: Mapping[str, str]
    figures: Mapping[str, tuple[Callable[[Results], Any], str, str]]


class StudyTests(Protocol):
    """A task's tests in a study. They are drawn once, so that all models get the same.

    Attributes:
        layout: The layout of the report.
        texts: What each model scores, besides the validation split.
        fingerprints: The fingerprints of the files that only the study reads.
        notes: How to read the figures.
        baseline: A sentence on what a trivial model gets, or empty.
    """

    layout: Layout
    texts: dict[str, Any]
    fingerprints: dict[str, Any]
    notes: list[str]
    baseline: str

    def measure(self, scores: Scores, threshold: float, intent: np.ndarray) -> pd.DataFrame:
        """One model's `SLICE`, `metric`, `value` and `n`, given the `intent` of the test rows."""


def as_table(found: Iterable[Measurement], more: Iterable[Sequence[Any]] = ()) -> pd.DataFrame:
    """What `StudyTests.measure` returns, from a run's measurements and any `more` rows."""
    rows = [(m.identity, m.intent, ALL, m.metric, m.draws[0], m.n) for m in found]
    return pd.DataFrame([*rows, *more], columns=[*SLICE, "metric", "value", "n"])
