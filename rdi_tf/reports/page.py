"""Renders a report of any task: one page that needs no network."""

import dataclasses
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from rdi_tf.metrics.slices import ALL
from rdi_tf.reports import verdict
from rdi_tf.storage.atomic import staged

_GOOGLE_ASSET = re.compile(r"https://(fonts\.googleapis\.com|www\.gstatic\.com)/[^\"']*")


@dataclasses.dataclass(frozen=True)
class Widget:
    """The Fairness Indicators widget.

    Attributes:
        inputs: TFMA's results in the form that it reads, by model.
        script: Its code.
        official_metric: Whether the results include the Fairness Indicators metric.
    """

    inputs: Mapping[str, Any]
    script: str
    official_metric: bool


def save_page(path: Path, page: str) -> None:
    """Writes it whole or not at all."""
    with staged(path) as draft:
        draft.write_text(page, encoding="utf-8")


def comparison(
    metrics: pd.DataFrame,
    changes: pd.DataFrame,
    wording: verdict.Wording,
    widget: Widget | None,
) -> dict[str, Any]:
    """The parts of `page.html.jinja` that follow from the tables and the `widget`."""
    metrics, changes = verdict.main_label(metrics, changes)
    models = list(metrics["model"].unique())
    compared = list(dict.fromkeys([models[0], models[-1]]))
    found = verdict.findings(metrics, changes, wording)
    cut = metrics[metrics["metric"] == "threshold"]

    def against_first(model: str) -> list[verdict.Finding]:
        """The first alone has the intervals of its own values."""
        two = metrics[metrics["model"].isin([models[0], model])]
        both = verdict.findings(two, two if model == models[0] else changes, wording)
        return [finding for finding in both if finding.identity == ALL]

    if widget is not None:
        inputs = {name: widget.inputs[name] for name in compared}
        widget = Widget(inputs, _GOOGLE_ASSET.sub("data:,", widget.script), widget.official_metric)
    return {
        "models": compared,
        "rows": int(cut["n"].iloc[0]),
        "verdict": verdict.verdict(found, models[0], models[-1], wording),
        "findings": found,
        "meanings": wording.meanings,
        "headlines": {name: against_first(name) for name in models[:0:-1] or models},
        "thresholds": dict(zip(cut["model"], cut["value"], strict=True)),
        "widget": widget,
    }
