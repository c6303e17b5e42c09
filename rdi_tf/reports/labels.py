"""The table by label, for pages and model cards."""

import dataclasses

import pandas as pd

from rdi_tf.metrics.results import by_label, with_interval
from rdi_tf.metrics.slices import ALL
from rdi_tf.reports.verdict import BETTER, TOXICITY, WORSE, findings

_SHOWN = ("auc", "false_positive_rate", "false_negative_rate", "identity_false_positive_rate")


@dataclasses.dataclass(frozen=True)
class LabelTable:
    """Rows of a label, a model, the comments measured, and a cell for each of `titles`."""

    titles: list[str]
    rows: list[tuple[str, str, int, list[str]]]


def label_table(metrics: pd.DataFrame, changes: pd.DataFrame | None = None) -> LabelTable | None:
    """None if there is one label. With `changes`, a cell says if it is better or worse."""
    labels = by_label(metrics)
    if len(labels) < 2:
        return None
    changed, rows = {} if changes is None else by_label(changes), []
    for label, table in labels.items():
        overall = table[(table["identity"] == ALL) & (table["intent"] == ALL)]
        first = overall["model"].iloc[0]
        for model, own in overall.groupby("model", sort=False):
            by_metric = {row["metric"]: row for row in own.to_dict("records")}
            cells = {m: with_interval(by_metric[m]) if m in by_metric else "" for m in _SHOWN}
            if label in changed and model != first:
                two = overall[overall["model"].isin([first, model])]
                for found in findings(two, changed[label], TOXICITY):
                    if found.metric in cells and found.outcome in (BETTER, WORSE):
                        cells[found.metric] += f", {found.outcome}"
            cut = by_metric["threshold"]
            rows.append((label, str(model), cut["n"], [f"{cut['value']:.6g}", *cells.values()]))
    return LabelTable(["Threshold", *(TOXICITY.headlines[metric][0] for metric in _SHOWN)], rows)
