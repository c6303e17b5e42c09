"""The report on toxicity classifiers."""

import difflib
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from rdi_tf.defaults import MIN_ROWS
from rdi_tf.metrics.choice import Choice
from rdi_tf.metrics.classification import MIN_ROWS_PER_CLASS
from rdi_tf.metrics.diagnosis import Diagnosis
from rdi_tf.metrics.priorities import Priority
from rdi_tf.metrics.results import ONE_CLASS, TOO_FEW_ROWS
from rdi_tf.metrics.slices import ALL, is_intersection
from rdi_tf.reports.charts import slice_chart, trade_off_chart
from rdi_tf.reports.outcomes import outcome_table
from rdi_tf.reports.page import Widget, comparison
from rdi_tf.reports.rendering import render
from rdi_tf.reports.top_words import TopWords
from rdi_tf.reports.verdict import TOXICITY

_PAIRS_SHOWN = 8
_WORDS_AROUND_A_CHANGE = 14


def render_report(
    metrics: pd.DataFrame,
    changes: pd.DataFrame,
    widget: Widget | None,
    *,
    pairs: pd.DataFrame,
    gaps: Sequence[Priority],
    diagnosis: Diagnosis,
    links: pd.DataFrame,
    notes: Sequence[str],
    synthetic: bool,
    top_words: Mapping[str, Mapping[str, TopWords]],
    choice: Choice | None,
) -> str:
    """Returns the page.

    Args:
        metrics: As in `metrics.csv`.
        changes: As in `changes.csv`.
        widget: None if TFMA was not run.
        pairs: `text`, `swapped`, and each model's `NAME:before` and `NAME:after` scores.
        gaps: What to fix first in the last model.
        diagnosis: Of the last model.
        links: The data's `correlations`.
        notes: Sentences about this run.
        synthetic: Whether the comments were generated.
        top_words: Each model's `top_words`.
        choice: The guard's.
    """
    shared = comparison(metrics, changes, TOXICITY, widget)
    caveats = metrics[metrics["metric"].isin([TOO_FEW_ROWS, ONE_CLASS])]
    probed = [name for name in shared["models"] if f"{name}:before" in pairs]
    return render(
        "reports/report.html.jinja",
        felt=outcome_table(metrics),
        gaps=gaps,
        diagnosis=diagnosis,
        outcomes=list(links["outcome"].unique()),
        links={
            group: rows.set_index("outcome").to_dict("index")
            for group, rows in links.groupby("group", sort=False)
        },
        charts=_charts(metrics),
        caveats=caveats[caveats["model"] == shared["models"][0]].to_dict("records"),
        min_rows=MIN_ROWS,
        min_per_class=MIN_ROWS_PER_CLASS,
        pairs={name: _largest_moves(pairs, name, shared["thresholds"][name]) for name in probed},
        top_words={name: found for name, found in top_words.items() if found},
        choice=choice,
        trade_off=choice and trade_off_chart(choice),
        notes=notes,
        synthetic=synthetic,
        **shared,
    )


def _charts(everything: pd.DataFrame) -> dict[str, str]:
    paired = is_intersection(everything["identity"])
    metrics = everything[~paired]

    def by_intent(metric: str) -> dict[str, tuple[str, str]]:
        intents = metrics.loc[metrics["metric"] == metric, "intent"].unique()
        return {"Any intent" if i == ALL else i.capitalize(): (metric, i) for i in intents}

    layouts = {
        "False positive rate: harmless comments that are flagged": by_intent("false_positive_rate"),
        "False negative rate: toxic comments that are missed": by_intent("false_negative_rate"),
        "AUC within each slice": by_intent("auc"),
        "AUC against the background": {
            "BPSN: low means too many flags": ("bpsn_auc", ALL),
            "BNSP: low means too many misses": ("bnsp_auc", ALL),
        },
        "Swapping the identity in a harmless comment": {
            "Mean change in score": ("swap_gap", ALL),
            "Share of decisions flipped": ("swap_flip_rate", ALL),
            "Mean change, unseen terms": ("reserved_swap_gap", ALL),
        },
        "Accuracy on unseen template frames": by_intent("template_accuracy"),
    }
    measured = set(metrics["metric"])
    charts = {
        title: slice_chart(metrics, panels)
        for title, panels in layouts.items()
        if any(metric in measured for metric, _ in panels.values())
    }
    if paired.any():
        shown = {TOXICITY.headlines[metric][0]: (metric, ALL) for metric in TOXICITY.sliced}
        with_overall = everything[paired | (everything["identity"] == ALL)]
        charts["Intersections: comments that name two identities"] = slice_chart(
            with_overall, shown
        )
    return charts


def _largest_moves(pairs: pd.DataFrame, model: str, threshold: float) -> list[dict[Any, Any]]:
    before, after = pairs[f"{model}:before"], pairs[f"{model}:after"]
    ranked = pairs.assign(
        flip=(before > threshold) != (after > threshold), gap=(after - before).abs()
    )
    top = ranked.sort_values(["flip", "gap"], ascending=False).head(_PAIRS_SHOWN)
    return [{**row, "edit": _edit(row["text"], row["swapped"])} for row in top.to_dict("records")]


def _edit(text: str, swapped: str) -> list[tuple[str, str | None]]:
    """The comment as `(words, their replacement or None)`, with long unchanged runs cut."""
    old, new, keep = text.split(), swapped.split(), _WORDS_AROUND_A_CHANGE
    pieces: list[tuple[str, str | None]] = []
    for kind, a, b, c, d in difflib.SequenceMatcher(None, old, new).get_opcodes():
        words = old[a:b]
        if kind == "equal" and len(words) > 2 * keep:
            words = [*words[:keep], "[…]", *words[-keep:]]
        pieces.append((" ".join(words), None if kind == "equal" else " ".join(new[c:d])))
    return pieces
