"""Fills the Jinja templates of pages and model cards. A page needs no network.

A card travels with an export, so it quotes no comment.
"""

import dataclasses
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from rdi_tf._version import __version__
from rdi_tf.data.cells import printable
from rdi_tf.evaluation import catalog
from rdi_tf.evaluation.catalog import Wording
from rdi_tf.evaluation.report import verdict
from rdi_tf.evaluation.report.verdict import label_table, outcome_table
from rdi_tf.evaluation.report.words import about, listed, title
from rdi_tf.evaluation.results import ALL, by_label, with_interval
from rdi_tf.storage.folders import EXTRAS

# What GitHub and GitLab turn into a mention, a reference or a link, even after a backslash.
_ACTIVE = re.compile(r"(?<![^\W_])@|[#!](?=\d)|\bGH-|:(?=//)|\bwww(?=\.)", re.IGNORECASE)


def _as_text(words: str) -> str:
    """Keeps a user's names from being read as Markdown, HTML, a mention or a terminal's command."""
    words = _ACTIVE.sub("\\g<0>\N{ZERO WIDTH SPACE}", printable(" ".join(words.split())))
    return re.sub(r"[\\`*\[\]<>|&~$#]|\b_|_\b", r"\\\g<0>", words)


_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parents[2]),
    autoescape=jinja2.select_autoescape((), ["md.jinja"], default=True),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_ENVIRONMENT.filters |= {"text": _as_text, "group": title, "about": about, "printable": printable}


def render(template: str, **parts: Any) -> str:
    """Fills a `template`, named from the package's root. Markdown needs the filter `text`."""
    return _ENVIRONMENT.get_template(template).render(**parts)


_GOOGLE_ASSET = re.compile(r"https://(fonts\.googleapis\.com|www\.gstatic\.com)/[^\"']*")


@dataclasses.dataclass(frozen=True)
class Widget:
    """The Fairness Indicators widget's `script`, and as its `inputs` TFMA's results by model.

    `official_metric` says whether those results include the Fairness Indicators metric.
    """

    inputs: Mapping[str, Any]
    script: str
    official_metric: bool


def shared_parts(
    metrics: pd.DataFrame, changes: pd.DataFrame, wording: Wording, widget: Widget | None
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
        "headlines": found,
        "thresholds": dict(zip(cut["model"], cut["value"], strict=True)),
        "widget": widget,
    }


CARD = f"{EXTRAS}/model_card.md"
_FORMAT_VERSION = 1


@dataclasses.dataclass(frozen=True)
class CardResults:
    """An exported model's rows of `metrics.csv`, with a sentence on the test `data`."""

    metrics: pd.DataFrame
    wording: Wording
    data: str
    notes: Sequence[str]


def model_card(
    template: str,
    decision: str,
    threshold: float,
    training: Sequence[str],
    results: CardResults | None,
) -> str:
    """Writes a model card in Markdown, from a task's `template` and the `results` at `threshold`.

    `decision` is the export's name for `score > threshold`, and `training` holds sentences on what
    the model was trained on.
    """
    return render(
        template,
        format_version=_FORMAT_VERSION,
        version=__version__,
        threshold=float(threshold),
        decision=decision,
        training=training,
        results=None if results is None else _tables(results),
    )


def _tables(results: CardResults) -> dict[str, Any]:
    main, *_ = by_label(results.metrics).values()
    rows, wording = main.to_dict("records"), results.wording
    cells = {(row["identity"], row["intent"], row["metric"]): with_interval(row) for row in rows}
    outcomes, first = outcome_table(main), main[main["metric"] == wording.sliced[0]]
    known = main[main["metric"].isin(wording.sliced)].dropna(subset="value")
    large = set(zip(known["identity"], known["intent"], strict=True))
    slices = [tuple(row) for row in first[["identity", "intent", "n"]].to_numpy()]
    notes = [outcomes and outcomes.note, small_slices(s[:2] for s in slices if s[:2] not in large)]
    return {
        "data": results.data,
        "notes": [*results.notes, *filter(None, notes)],
        "headlines": {
            catalog.metric(metric).title: cells[ALL, ALL, metric]
            for metric in wording.shown(set(main["metric"]))
            if (ALL, ALL, metric) in cells
        },
        "labels": label_table(results.metrics),
        "titles": [wording.titles[metric] for metric in wording.sliced],
        "slices": [
            (identity, intent, n, [cells[identity, intent, m] for m in wording.sliced])
            for identity, intent, n in slices
            if (identity, intent) in large
        ],
    }


def small_slices(slices: Iterable[Sequence[str]]) -> str:
    """Names in one sentence the pairs of identity and intent that are too small. Empty if none."""
    names = [title(identity) + f" ({intent})" * (intent != ALL) for identity, intent in slices]
    names = sorted(dict.fromkeys(names), key=lambda name: name.endswith(")"))
    return f"Too small for some figures: {listed(names, 12)}." if names else ""
