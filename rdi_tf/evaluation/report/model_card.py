"""Writes the page that travels with an export. It has figures, and quotes no comment."""

import dataclasses
from collections.abc import Sequence
from typing import Any

import pandas as pd

from rdi_tf._version import __version__
from rdi_tf.evaluation.catalog import Wording
from rdi_tf.evaluation.report.page import render
from rdi_tf.evaluation.report.verdict import label_table, outcome_table
from rdi_tf.evaluation.results import by_label, with_interval
from rdi_tf.evaluation.slices import ALL
from rdi_tf.storage.versions import EXTRAS

CARD = f"{EXTRAS}/model_card.md"
_FORMAT_VERSION = 1


@dataclasses.dataclass(frozen=True)
class CardResults:
    """What was measured of the exported model.

    Attributes:
        metrics: Its rows of `metrics.csv`.
        wording: Of those metrics.
        data: A sentence on the test rows.
        notes: How to read the figures.
    """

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
    """Writes a model card in Markdown.

    Args:
        template: The task's, named from the package's root.
        decision: The export's name for `score > threshold`.
        threshold: The export's.
        training: Sentences on what the model was trained on.
        results: Measured at `threshold`.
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
    outcomes = outcome_table(main)
    return {
        "data": results.data,
        "notes": [*results.notes, outcomes.note] if outcomes else results.notes,
        "headlines": {
            wording.titles[metric]: cells[ALL, ALL, metric]
            for metric in wording.shown(set(main["metric"]))
            if (ALL, ALL, metric) in cells
        },
        "labels": label_table(results.metrics),
        "titles": [wording.titles[metric] for metric in wording.sliced],
        "slices": [
            (
                r["identity"],
                r["intent"],
                r["n"],
                [cells[r["identity"], r["intent"], m] for m in wording.sliced],
            )
            for r in rows
            if r["metric"] == wording.sliced[0]
        ],
    }
