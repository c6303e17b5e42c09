"""Runs TFMA on stored scores, and writes what its loaders, its widget and TensorBoard read."""

import importlib.util
import json
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import apache_beam as beam
import numpy as np
import pandas as pd
import pyarrow as pa
import tensorflow as tf
import tensorflow_model_analysis as tfma
from google.protobuf import text_format
from tensorflow_model_analysis.proto import config_pb2, validation_result_pb2

from rdi_tf.data.table import quoted
from rdi_tf.defaults import EVENT_FILE
from rdi_tf.errors import InputError
from rdi_tf.evaluation.gate import Decision, Limit
from rdi_tf.evaluation.gate_config import metric_options
from rdi_tf.scoring.beam import copy_out, pipeline_options, shared_folder
from rdi_tf.storage.folders import staged
from rdi_tf.storage.mirror import lasting_name

FOLDER = Path(__file__).with_name("configs")
_CONFIGS = ("stored_scores", "flag_rates", "saved_model", "coreference")
_RATES = ("BinaryAccuracy", "FallOut", "MissRate", "Precision", "Recall", "Specificity")


def has_fairness_indicators() -> bool:
    """Whether the optional package with the official metric is installed."""
    return importlib.util.find_spec("fairness_indicators") is not None


def tfma_config(name: str) -> Any:
    """Returns the `EvalConfig` `stored_scores`, `flag_rates`, `saved_model` or `coreference`.

    Those that have labels include the Fairness Indicators metric, if that package is installed.
    """
    if name not in _CONFIGS:
        raise InputError(f"`name` is {name!r}; use one of {quoted(_CONFIGS)}.")
    config = config_pb2.EvalConfig()
    official = has_fairness_indicators() and name != "flag_rates"
    for part in (name, "fairness_indicators") if official else (name,):
        text_format.Merge((FOLDER / f"{part}.pbtxt").read_text(encoding="utf-8"), config)
    return config


def set_threshold(
    config: Any, threshold: float, further: Mapping[str, float] | None = None
) -> None:
    """Gives `threshold` to each rate in `config` that names none.

    Each such rate is repeated at the `further` thresholds, as `NAME_at_KEY`.
    """
    for metric, options in _metrics(config):
        if metric.class_name in _RATES and not {"threshold", "thresholds"} & set(options):
            field = "threshold" if metric.class_name == "BinaryAccuracy" else "thresholds"
            metric.config = json.dumps({**options, field: threshold})
            for key, cut in (further or {}).items():
                own = json.dumps({**options, field: cut, "name": f"{options['name']}_at_{key}"})
                config.metrics_specs[0].metrics.add(class_name=metric.class_name, config=own)


def cuts(config: Any) -> np.ndarray | None:
    """Every threshold that `config` compares a score with; None if a metric may need more."""
    found: list[float] = []
    for metric, options in _metrics(config):
        given = options.get("thresholds", options.get("threshold"))
        if metric.class_name in (*_RATES, "FairnessIndicators") and given is not None:
            found.extend(np.atleast_1d(given))
        elif metric.class_name == "AUC" and "num_thresholds" in options:
            found.extend(np.linspace(0, 1, options["num_thresholds"]))
        elif metric.class_name != "ExampleCount":
            return None
    return np.unique(found)


def _metrics(config: Any) -> list[tuple[Any, dict[str, Any]]]:
    return [(m, metric_options(m)) for spec in config.metrics_specs for m in spec.metrics]


_BATCH = 1000


def run_tfma(
    scores: np.ndarray,
    positive: np.ndarray,
    members: pd.DataFrame,
    intent: np.ndarray,
    threshold: float,
    out: Path,
    *,
    further: Mapping[str, float] | None = None,
    merge_rows: bool = True,
    config_name: str = "stored_scores",
    features: tuple[str, str] = ("identity", "intent"),
    beam_options: str | None = None,
) -> Any:
    """Writes TFMA's own output to `out`, and returns it as an `EvalResult`.

    `members` has one boolean column an identity, and `intent` is empty where it is unknown.
    `features` are the names of those two in the config `config_name`. `further` holds the model's
    other thresholds, by the names that the tables give them.

    TFMA's cost is per row. Rows that share their intent, their label and their side of every
    threshold add the same to every metric, so with `merge_rows` they go in as a few weighted rows.
    """
    config = tfma_config(config_name)
    set_threshold(config, threshold, further)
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


def write_validation(decision: Decision, folder: Path) -> None:
    """Stores the decision where `tfma.load_validation_result(folder)` reads it."""
    result = validation_result_pb2.ValidationResult(validation_ok=decision.passed)
    slices: dict[tuple[tuple[str, str], ...], Any] = {}
    for check in decision.failures:
        if (key := tuple(check.slice.items())) not in slices:
            slices[key] = result.metric_validations_per_slice.add()
            slices[key].slice_key.SetInParent()
            for name, value in key:
                slices[key].slice_key.single_slice_keys.add(column=name, bytes_value=value.encode())
        failure = slices[key].failures.add(message=check.cause)
        failure.metric_key.model_name = decision.candidate
        failure.metric_key.output_name = check.label
        if check.limit is not None:
            is_change = check.limit.kind != "value"
            failure.metric_key.name, failure.metric_key.is_diff = check.limit.metric, is_change
            _set_threshold(failure.metric_threshold, check.limit)
            figure = check.candidate - check.baseline if is_change else check.candidate
            if not np.isnan(figure):
                failure.metric_value.double_value.value = figure
    with (
        staged(folder / "validations.tfrecord") as draft,
        tf.io.TFRecordWriter(str(draft)) as writer,
    ):
        writer.write(result.SerializeToString())


def _set_threshold(threshold: Any, limit: Limit) -> None:
    if limit.kind == "value":
        side = "upper_bound" if limit.at_most else "lower_bound"
        getattr(threshold.value_threshold, side).value = limit.bound
        return
    change = threshold.change_threshold
    change.direction = config_pb2.LOWER_IS_BETTER if limit.at_most else config_pb2.HIGHER_IS_BETTER
    getattr(change, limit.kind).value = limit.bound


_PLUGIN = "fairness_indicators"


def point_tensorboard_at(results: Path) -> None:
    """Writes the one event that the plugin reads. It stores a path, so a move needs a new one."""
    event = tf.compat.v1.Event(wall_time=time.time())
    value = event.summary.value.add(tag=_PLUGIN)
    value.metadata.plugin_data.plugin_name = _PLUGIN
    value.tensor.CopyFrom(tf.make_tensor_proto(lasting_name(results)))
    with tf.io.TFRecordWriter(str(results / EVENT_FILE)) as writer:
        writer.write(event.SerializeToString())
