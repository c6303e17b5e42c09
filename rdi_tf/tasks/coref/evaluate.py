"""Evaluates pair classifiers side by side, and writes the evidence."""

import functools
import os
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from rdi_tf.errors import InputError
from rdi_tf.evaluation.evaluation import Evaluation, KerasModels
from rdi_tf.evaluation.evaluator import score_texts
from rdi_tf.evaluation.writing import check_beam_options, write_evaluation
from rdi_tf.metrics import results
from rdi_tf.metrics.scored import Scored
from rdi_tf.metrics.slices import ALL
from rdi_tf.reports.page import Widget, comparison
from rdi_tf.reports.plots import Plot, slice_plot
from rdi_tf.reports.rendering import render
from rdi_tf.tasks.coref.metrics import NEAREST, PairEvaluator
from rdi_tf.tasks.coref.pairs import Pairs
from rdi_tf.tasks.coref.readers.wino import QUINTILES
from rdi_tf.tasks.coref.wording import COREFERENCE


def evaluate_pairs(
    models: Mapping[str, Any],
    test: Pairs,
    out: str | os.PathLike[str],
    *,
    winogender: Pairs | None = None,
    winobias: Pairs | None = None,
    thresholds: Mapping[str, float] | None = None,
    notes: Sequence[str] = (),
    synthetic: bool = False,
    seed: int = 0,
    tfma: bool = True,
    beam_options: str | None = None,
    progress: bool = False,
) -> Evaluation:
    """Like `evaluate`, for `SpanPairClassifier`s. A threshold that is not given is 0.5.

    TFMA is run on `winogender`, which alone has quintiles, or without it on `test`. The trivial
    baseline's rows are in `nearest.csv`.
    """
    if not models:
        raise InputError("`models` is empty; pass {'base': model, ...}.")
    check_beam_options(beam_options, tfma)
    evaluator = PairEvaluator(test, winogender, winobias, seed)
    cuts = {name: float((thresholds or {}).get(name, 0.5)) for name in models}
    scores = {name: score_texts(evaluator, name, model, progress) for name, model in models.items()}
    measured = {name: evaluator.measure(scores[name], cuts[name]) for name in models}
    metrics, changes = results.metrics_table(measured), results.changes_table(measured)
    nearest = results.metrics_table({NEAREST: evaluator.measure(evaluator.nearest(), 0.5)})
    sliced = "test" if winogender is None else "winogender"
    found = Evaluation(
        metrics,
        changes,
        cuts,
        data=f"Tested on {test.summary}.",
        notes=notes,
        scored=Scored.of(evaluator.sets[sliced], {name: scores[name][sliced] for name in models}),
        models=KerasModels.among(models),
        render=functools.partial(
            _render, metrics, changes, nearest, sliced=sliced, notes=notes, synthetic=synthetic
        ),
    )
    return write_evaluation(
        found,
        out,
        tfma=tfma,
        tables={"nearest": nearest},
        config_name="coreference",
        features=("gender", "quintile"),
        beam_options=beam_options,
    )


def _render(
    metrics: pd.DataFrame,
    changes: pd.DataFrame,
    nearest: pd.DataFrame,
    widget: Widget | None,
    **parts: Any,
) -> str:
    everyone = pd.concat([metrics, nearest])
    return render(
        "tasks/coref/report.html.jinja",
        table=_headline_table(everyone),
        charts=_charts(everyone),
        **parts,
        **comparison(metrics, changes, COREFERENCE, widget),
    )


def _headline_table(metrics: pd.DataFrame) -> dict[str, dict[str, str]]:
    """Each row's cell for each model."""
    titles = {(ALL, ALL, metric): title for metric, (title, _) in COREFERENCE.headlines.items()}
    titles |= {(gender, ALL, "f1"): f"F1, {gender}" for gender in ("male", "female")}
    titles |= {(ALL, q, "female_minus_male"): f"Female minus male, quintile {q}" for q in QUINTILES}
    table: dict[str, dict[str, str]] = {title: {} for title in titles.values()}
    for row in metrics.dropna(subset="value").to_dict("records"):
        if title := titles.get((row["identity"], row["intent"], row["metric"])):
            table[title][row["model"]] = results.with_interval(row)
    return {title: cells for title, cells in table.items() if cells}


def _charts(metrics: pd.DataFrame) -> dict[str, Plot]:
    charts = {"F1 on the test pairs": slice_plot(metrics, {"By gender": ("f1", ALL)})}
    if "resolution_rate" in set(metrics["metric"]):
        panels = {f"Quintile {name}": ("resolution_rate", name) for name in QUINTILES}
        charts["Winogender: pronouns resolved to the occupation"] = slice_plot(metrics, panels)
    return charts
