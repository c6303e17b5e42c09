"""Writes what was measured: tables, TFMA's output and the page."""

import dataclasses
import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from rdi_tf.data.write import write_table
from rdi_tf.errors import InputError
from rdi_tf.evaluation.evaluation import Evaluation
from rdi_tf.metrics.scored import Scored
from rdi_tf.reports.page import Widget, save_page
from rdi_tf.storage.mirror import mirrored
from rdi_tf.tfma import EVENT_FILE

SUMMARY = "summary.txt"


def check_beam_options(beam_options: str | None, tfma: bool) -> None:
    """Refuses, before any model is scored, options that could not be honoured."""
    if beam_options is None:
        return
    if not tfma:
        raise InputError("`beam_options` are for TFMA, and `tfma` is False; pass only one of them.")
    from rdi_tf.scoring.pipeline import pipeline_options

    pipeline_options(beam_options)


def write_evaluation(
    evaluation: Evaluation,
    out: str | os.PathLike[str],
    *,
    tfma: bool,
    tables: Mapping[str, pd.DataFrame] | None = None,
    **tfma_options: Any,
) -> Evaluation:
    """Writes `metrics.csv`, `changes.csv`, `report.html`, and `NAME.csv` for any other `tables`.

    With `tfma` and labels, it also writes `tfma/`, for which `tfma_options` go to `run_tfma`. Any
    summary goes in `summary.txt`.

    Returns:
        The evaluation, with the page as its `report`.
    """
    assert evaluation.scored is not None
    assert evaluation.render is not None
    tables = {"metrics": evaluation.metrics, "changes": evaluation.changes, **(tables or {})}
    with mirrored(out) as folder:
        if tfma and evaluation.scored.labelled:
            widget = _write_tfma(folder, evaluation.scored, evaluation.thresholds, tfma_options)
        else:
            widget = None
            remove_tfma_output(folder)
        for name, table in tables.items():
            write_table(table, folder / f"{name}.csv")
        if evaluation.summary:
            save_page(folder / SUMMARY, f"{evaluation.summary}\n")
        page = evaluation.render(widget)
        save_page(folder / "report.html", page)
    return dataclasses.replace(evaluation, report=page)


def further_tables(evaluation: Evaluation) -> dict[str, pd.DataFrame]:
    """Those that `measure` filled, by the names of their files."""
    assert evaluation.scored is not None
    tables = {"terms": evaluation.terms}
    if evaluation.scored.labelled:
        tables["errors"] = evaluation.errors
    if not evaluation.contrast_scores.empty:
        tables["contrast_scores"] = evaluation.contrast_scores
    if not evaluation.drift.empty:
        tables["drift"] = evaluation.drift
    return tables


def remove_tfma_output(folder: Path) -> None:
    """Removes what an earlier evaluation left in `tfma/`, which would pass for this one's."""
    for event in list(folder.glob(f"tfma/*/{EVENT_FILE}")):
        shutil.rmtree(event.parent)
        if not any((folder / "tfma").iterdir()):
            (folder / "tfma").rmdir()


def _write_tfma(
    folder: Path, rows: Scored, thresholds: Mapping[str, float], options: Mapping[str, Any]
) -> Widget:
    from rdi_tf.tfma import config, run, tensorboard

    inputs = {}
    for number, (name, scores) in enumerate(rows.scores.items(), 1):
        target = folder / "tfma" / folder_name(name, number)
        result = run.run_tfma(
            scores, rows.positive, rows.members, rows.intent, thresholds[name], target, **options
        )
        inputs[name] = run.widget_input(result)
        tensorboard.point_tensorboard_at(target)
    return Widget(inputs, run.widget_script(), config.has_fairness_indicators())


def folder_name(name: str, number: int) -> str:
    """A model's own name, unless a path could not hold it."""
    if re.fullmatch(r"\w[\w.+ -]{0,99}", name):
        return name
    return "_".join([*re.findall(r"\w+", name[:60]), f"({number})"])
