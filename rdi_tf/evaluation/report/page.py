"""Fills the Jinja templates of pages and model cards. A page needs no network."""

import dataclasses
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from rdi_tf.evaluation.catalog import Wording
from rdi_tf.evaluation.report import verdict
from rdi_tf.evaluation.slices import ALL
from rdi_tf.storage.folders import staged


def _as_text(words: str) -> str:
    """Keeps a user's names from being read as Markdown or HTML."""
    return re.sub(r"[\\`*\[\]<>|&~$]|\b_|_\b", r"\\\g<0>", " ".join(words.split()))


_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parents[2]),
    autoescape=jinja2.select_autoescape((), ["md.jinja"], default=True),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_ENVIRONMENT.filters["text"] = _as_text


def render(template: str, **parts: Any) -> str:
    """Fills a `template`, named from the package's root. Markdown needs the filter `text`."""
    return _ENVIRONMENT.get_template(template).render(**parts)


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


def shared_parts(
    metrics: pd.DataFrame,
    changes: pd.DataFrame,
    wording: Wording,
    widget: Widget | None,
) -> dict[str, Any]:
    """The parts of `page.html.jinja` that follow from the tables and the `widget`."""
    metrics, changes = verdict.main_label(metrics, changes)
    models = list(metrics["model"].unique())
    compared = list(dict.fromkeys([models[0], models[-1]]))
    found = {
        name: verdict.findings(metrics, changes, wording, name) for name in models[:0:-1] or models
    }
    cut = metrics[metrics["metric"] == "threshold"]

    if widget is not None:
        inputs = {name: widget.inputs[name] for name in compared}
        widget = Widget(inputs, _GOOGLE_ASSET.sub("data:,", widget.script), widget.official_metric)
    return {
        "models": compared,
        "rows": int(cut["n"].iloc[0]),
        "findings": found[models[-1]],
        "headlines": {name: [f for f in own if f.identity == ALL] for name, own in found.items()},
        "thresholds": dict(zip(cut["model"], cut["value"], strict=True)),
        "widget": widget,
    }
