"""Runs TFMA on stored scores, and reads its results."""

from pathlib import Path
from typing import Any

import apache_beam as beam
import numpy as np
import pandas as pd
import pyarrow as pa
import tensorflow_model_analysis as tfma

from rdi_tf.scoring.pipeline import copy_out, pipeline_options, shared_folder
from rdi_tf.tfma.config import cuts, set_threshold, tfma_config

_BATCH = 1000


def run_tfma(
    scores: np.ndarray,
    positive: np.ndarray,
    members: pd.DataFrame,
    intent: np.ndarray,
    threshold: float,
    out: Path,
    *,
    merge_rows: bool = True,
    config_name: str = "stored_scores",
    features: tuple[str, str] = ("identity", "intent"),
    beam_options: str | None = None,
) -> Any:
    """Writes TFMA's own output to `out`, and returns it as an `EvalResult`.

    Args:
        scores: `[n]` probabilities.
        positive: `[n]` booleans.
        members: One boolean column an identity.
        intent: `[n]` strings, empty where unknown.
        threshold: The model's operating point.
        out: A folder.
        merge_rows: TFMA's cost is per row. Rows that share their intent, their label and their side
            of every threshold add the same to every metric, so they go in as a few weighted rows.
        config_name: For `tfma_config`.
        features: What that config calls `members` and `intent`.
        beam_options: The user's.
    """
    config = tfma_config(config_name)
    set_threshold(config, threshold)
    rows, counts, named = np.arange(len(scores)), np.ones(len(scores), int), members.to_numpy(bool)
    if merge_rows and (thresholds := cuts(config)) is not None:
        keys = pd.DataFrame().assign(
            intent=intent,
            positive=positive,
            below=np.searchsorted(thresholds, scores, "left"),
            at=np.searchsorted(thresholds, scores, "right"),
        )
        kinds = keys.groupby(list(keys.columns)).indices.values()
        merged = [_merge(alike, named) for alike in kinds]
        rows, counts, named = (np.concatenate(part) for part in zip(*merged, strict=True))
    names = np.array([str(name).encode() for name in members], dtype=object)
    strings = pa.list_(pa.binary())
    table = pa.table(
        {
            "score": _lists(scores[rows]),
            "label": _lists(positive[rows]),
            "rows": _lists(counts),
            features[0]: pa.array([list(names[row]) for row in named], strings),
            features[1]: pa.array(
                [[value.encode()] if value else [] for value in intent[rows]], strings
            ),
        }
    )
    # `take` copies, so that a batch is pickled without the whole table behind it.
    batches = [batch.take(np.arange(len(batch))) for batch in table.to_batches(_BATCH)]
    out.mkdir(parents=True, exist_ok=True)
    with shared_folder(beam_options) as folder:
        with beam.Pipeline(options=pipeline_options(beam_options)) as pipeline:
            _ = (
                pipeline
                | beam.Create(batches, reshuffle=beam_options is not None)
                | tfma.ExtractEvaluateAndWriteResults(eval_config=config, output_path=folder)
            )
        for earlier in out.glob("*-of-*"):  # Another number of workers writes other shards.
            earlier.unlink()
        copy_out(folder, out)
    return tfma.load_eval_result(str(out))


def widget_input(result: Any) -> list[dict[str, Any]]:
    """An `EvalResult` in the form that the Fairness Indicators widget reads."""
    # The widget opens on the first slices by name. With crosses named `intent_X_identity`, those
    # are the plain identities.
    named = sorted((key[::-1], metrics) for key, metrics in result.slicing_metrics)
    return [
        {
            "slice": tfma.slicer.slicer_lib.stringify_slice_key(key),
            "sliceValue": "_X_".join(str(value) for _, value in key) or "Overall",
            "metrics": metrics[""][""],
        }
        for key, metrics in named
    ]


def widget_script() -> str:
    """The official widget's code, from the installed TFMA."""
    return (Path(tfma.__file__).parent / "static/vulcanized_tfma.js").read_text(encoding="utf-8")


def _merge(alike: Any, members: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Stands in for the rows `alike` with at most one row an identity, and one more.

    A slice has one identity, so only each identity's count matters, not which rows share two. The
    counts are laid end to end around a circle of all the rows, and each arc becomes a row.

    Returns:
        For each new row: an old row to copy, its weight, and its identities.
    """
    size, counts = len(alike), members[alike].sum(axis=0)
    ends = np.cumsum(counts)
    edges = np.union1d(ends % size, [0])
    covered = (edges[:, None] - (ends - counts)) % size < counts
    return alike[edges], np.diff(edges, append=size), covered


def _lists(values: np.ndarray) -> pa.Array:
    return pa.ListArray.from_arrays(
        np.arange(len(values) + 1, dtype=np.int32), values.astype(float)
    )
