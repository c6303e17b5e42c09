"""Looks things up in a finished study."""

import dataclasses
from collections.abc import Mapping

import pandas as pd

from rdi_tf.metrics.slices import ALL, SLICE
from rdi_tf.study.config import Config
from rdi_tf.training.recipes import parts_of


@dataclasses.dataclass(frozen=True)
class Results:
    """The tables of `summary.csv` and `comparisons.csv`."""

    config: Config
    summary: pd.DataFrame
    comparisons: pd.DataFrame

    @property
    def reference(self) -> str:
        """What asterisks compare with, unless a figure says otherwise."""
        return self.baseline("control")

    def baseline(self, method: str) -> str:
        """The name of `method` if it is a baseline, and otherwise of the first that is."""
        name, baselines = self.named(method), self.config.baselines
        return name if name and name in baselines else baselines[0]

    def named(self, method: str) -> str | None:
        """The name under which the study ran `method`, if it did."""
        wanted = set(parts_of(method))
        names = [n for n, s in self.config.methods.items() if set(parts_of(s.method)) == wanted]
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
