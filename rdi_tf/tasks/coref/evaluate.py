"""Evaluates pair classifiers side by side, and writes the evidence."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from rdi_tf.data.write import write_table
from rdi_tf.errors import InputError
from rdi_tf.evaluation.evaluate import Evaluation, folder_name
from rdi_tf.metrics import results
from rdi_tf.metrics.slices import ALL
from rdi_tf.models.scorer import Scorer
from rdi_tf.reports.charts import slice_chart
from rdi_tf.reports.page import comparison, write_page
from rdi_tf.scoring.batching import score_lists
from rdi_tf.storage.mirror import mirrored
from rdi_tf.tasks.coref.metrics import NEAREST, Tests
from rdi_tf.tasks.coref.pairs import Pairs
from rdi_tf.tasks.coref.readers.wino import QUINTILES
from rdi_tf.tasks.coref.wording import COREFERENCE
from rdi_tf.tfma import run as tfma_run
from rdi_tf.tfma.tensorboard import point_tensorboard_at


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
    beam_options: str | None = None,
    progress: bool = False,
) -> Evaluation:
    """Like `evaluate`, for `SpanPairClassifier`s. A threshold that is not given is 0.5.

    TFMA is run on `winogender`, which alone has quintiles, or without it on `test`. The trivial
    baseline's rows are in `nearest.csv`.
    """
    if not models:
        raise InputError("`models` is empty; pass {'base': model, ...}.")
    tests, measured, widget = Tests(test, winogender, winobias), {}, {}
    cuts = {name: float((thresholds or {}).get(name, 0.5)) for name in models}
    texts = {name: pairs.text for name, pairs in tests.sets.items()}
    sliced = "test" if winogender is None else "winogender"
    rows = tests.sets[sliced]
    with mirrored(out) as folder:
        for number, (name, model) in enumerate(models.items(), 1):
            scores = score_lists(Scorer(model), texts, name, progress)
            measured[name] = tests.measure(scores, cuts[name], seed)
            target = folder / "tfma" / folder_name(name, number)
            result = tfma_run.run_tfma(
                *(scores[sliced], rows.positive, rows.members, rows.intent, cuts[name]),
                out=target,
                config_name="coreference",
                features=("gender", "quintile"),
                beam_options=beam_options,
            )
            widget[name] = tfma_run.widget_input(result)
            point_tensorboard_at(target)
        metrics, changes = results.metrics_table(measured), results.changes_table(measured)
        nearest = results.metrics_table({NEAREST: tests.measure(tests.nearest(), 0.5, seed)})
        for name, table in (("metrics", metrics), ("changes", changes), ("nearest", nearest)):
            write_table(table, folder / f"{name}.csv")
        everyone = pd.concat([metrics, nearest])
        report = write_page(
            folder / "report.html",
            "tasks/coref/report.html.jinja",
            table=_table_two(everyone),
            charts=_charts(everyone),
            sliced=sliced,
            notes=notes,
            synthetic=synthetic,
            **comparison(metrics, changes, COREFERENCE, widget),
        )
    data = f"Tested on {test.summary}."
    return Evaluation(metrics, changes, cuts, data=data, notes=notes, report=report)


def _table_two(metrics: pd.DataFrame) -> dict[str, dict[str, str]]:
    """Each row's cell for each model."""
    titles = {(ALL, ALL, metric): title for metric, (title, _) in COREFERENCE.headlines.items()}
    titles |= {(gender, ALL, "f1"): f"F1, {gender}" for gender in ("male", "female")}
    titles |= {(ALL, q, "female_minus_male"): f"Female minus male, quintile {q}" for q in QUINTILES}
    table: dict[str, dict[str, str]] = {title: {} for title in titles.values()}
    for row in metrics.dropna(subset="value").to_dict("records"):
        if title := titles.get((row["identity"], row["intent"], row["metric"])):
            table[title][row["model"]] = results.with_interval(row)
    return {title: cells for title, cells in table.items() if cells}


def _charts(metrics: pd.DataFrame) -> dict[str, str]:
    charts = {"F1 on the test pairs": slice_chart(metrics, {"By gender": ("f1", ALL)})}
    if "resolution_rate" in set(metrics["metric"]):
        panels = {f"Quintile {name}": ("resolution_rate", name) for name in QUINTILES}
        charts["Winogender: pronouns resolved to the occupation"] = slice_chart(metrics, panels)
    return charts
