"""Renders a report of any task: one page that needs no network."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from rdi_tf.metrics.slices import ALL
from rdi_tf.reports import verdict
from rdi_tf.storage.atomic import staged

_GOOGLE_ASSET = re.compile(r"https://(fonts\.googleapis\.com|www\.gstatic\.com)/[^\"']*")


def write_page(path: Path, template: str, **parts: Any) -> str:
    """Fills a `template`, named from the package's root, writes the page and returns it."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parents[1]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    page = environment.get_template(template).render(**parts)
    with staged(path) as draft:
        draft.write_text(page, encoding="utf-8")
    return page


def comparison(
    metrics: pd.DataFrame,
    changes: pd.DataFrame,
    wording: verdict.Wording,
    widget: Mapping[str, Any],
) -> dict[str, Any]:
    """The parts of `page.html.jinja` that follow from the tables and each model's `widget`."""
    from rdi_tf.tfma.config import has_fairness_indicators
    from rdi_tf.tfma.run import widget_script

    models = list(metrics["model"].unique())
    compared = list(dict.fromkeys([models[0], models[-1]]))
    found = verdict.findings(metrics, changes, wording)
    cut = metrics[metrics["metric"] == "threshold"]

    def against_first(model: str) -> list[verdict.Finding]:
        """The first alone has the intervals of its own values."""
        two = metrics[metrics["model"].isin([models[0], model])]
        both = verdict.findings(two, two if model == models[0] else changes, wording)
        return [finding for finding in both if finding.identity == ALL]

    return {
        "models": compared,
        "rows": int(cut["n"].iloc[0]),
        "verdict": verdict.verdict(found, models[0], models[-1], wording),
        "findings": found,
        "headlines": {name: against_first(name) for name in models[:0:-1] or models},
        "thresholds": dict(zip(cut["model"], cut["value"], strict=True)),
        "widget": [widget[name] for name in compared],
        "widget_script": _GOOGLE_ASSET.sub("data:,", widget_script()),
        "official_metric": has_fairness_indicators(),
    }
