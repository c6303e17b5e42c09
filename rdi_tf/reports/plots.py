"""Lays out charts that a page draws in HTML, so that they fit any width and load no library."""

import dataclasses
import math
from collections.abc import Mapping, Sequence

import pandas as pd

from rdi_tf.metrics.harms import Share
from rdi_tf.metrics.results import ONE_CLASS
from rdi_tf.metrics.scored import Scored
from rdi_tf.metrics.slices import ALL


@dataclasses.dataclass(frozen=True)
class Mark:
    """One series' value in one cell, with its interval, and the words beside it and over it."""

    series: int
    text: str
    value: float = math.nan
    low: float = math.nan
    high: float = math.nan
    tip: str = ""


@dataclasses.dataclass(frozen=True)
class Plot:
    """A row for each group and a column for each panel.

    Attributes:
        panels: Their titles.
        series: Their names.
        rows: By name, the marks of each panel.
        bars: Whether values are bars from 0, and not dots.
        stressed: The rows to draw attention to.
    """

    panels: Sequence[str]
    series: Sequence[str]
    rows: Mapping[str, Sequence[Sequence[Mark]]]
    bars: bool = True
    stressed: Sequence[str] = ()

    @property
    def range(self) -> tuple[float, float]:
        """The ends of the scale that all panels share."""
        marks = [mark for row in self.rows.values() for cell in row for mark in cell]
        ends = [x for m in marks for x in (m.value, m.low, m.high) if not math.isnan(x)]
        low, high = 0 if self.bars else min(ends, default=0), max(ends, default=1)
        return low, high if high > low else low + 1


def percent(share: Share) -> str:
    """With a decimal where a whole number would hide it."""
    return f"{share.rate:.1%}" if 0 < share.rate < 0.0995 else f"{share.rate:.0%}"


def group_plot(
    rows: Scored,
    thresholds: Mapping[str, float],
    titles: Mapping[str, str],
    first: Sequence[str],
) -> Plot:
    """The rates that `titles` names, for every group, however small.

    The groups in `first` lead. The rest follow by the lower bound of the last model's first rate.
    """
    counted = {
        (rate, model): rows.counted(rate, model, threshold)
        for rate in titles
        for model, threshold in thresholds.items()
    }
    among = {rate: rows.among(rate) for rate in titles}
    marks = {
        name: [
            [
                _mark(number, Share.of(counted[rate, model], group & among[rate]))
                for number, model in enumerate(thresholds)
            ]
            for rate in titles
        ]
        for name, group in rows.groups.items()
        if group.any()
    }
    stressed = [name for name in dict.fromkeys(first) if name in marks and name != ALL]
    rest = sorted(marks, key=lambda name: -x if (x := marks[name][0][-1].low) > 0 else 0)
    order = dict.fromkeys([ALL, *stressed, *rest])
    return Plot(
        list(titles.values()), list(thresholds), {n: marks[n] for n in order}, True, stressed
    )


def slice_plot(metrics: pd.DataFrame, panels: Mapping[str, tuple[str, str]]) -> Plot:
    """A panel for each title's `(metric, intent)`, and a row for each identity."""
    models = list(metrics["model"].unique())
    alone = metrics[metrics["metric"] == ONE_CLASS]
    one_class = set(zip(alone["identity"], alone["intent"], strict=True))
    shown = metrics[metrics["metric"].isin([metric for metric, _ in panels.values()])]
    cells: dict[tuple[str, str, str], list[Mark]] = {}
    for row in shown.to_dict("records"):
        cell = cells.setdefault((row["identity"], row["metric"], row["intent"]), [])
        if not math.isnan(row["value"]):
            figures = row["value"], row["low"], row["high"]
            cell.append(Mark(models.index(row["model"]), f"{row['value']:.3f}", *figures))

    def marks(identity: str, metric: str, intent: str) -> list[Mark]:
        if (identity, metric, intent) not in cells:
            return []
        cause = "one class only" if (identity, intent) in one_class else "too few rows"
        return cells[identity, metric, intent] or [Mark(0, cause)]

    identities = sorted(shown["identity"].unique(), key=lambda name: name != ALL)
    rows = {name: [marks(name, *panel) for panel in panels.values()] for name in identities}
    bars = not any(metric.endswith("auc") for metric, _ in panels.values())
    return Plot(list(panels), models, rows, bars)


def _mark(series: int, share: Share) -> Mark:
    if not share.n:
        return Mark(series, "none")
    tip = f"{share.count:,} of {share.n:,}"
    text = f"{share.count}/{share.n}" if share.n < 30 else percent(share)
    return Mark(series, text, share.rate, *share.interval, tip)
