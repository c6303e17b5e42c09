"""Reads a gate's EvalConfig, and refuses one that would check less than it seems to.

The figures are those of `metrics.csv`. TFMA's AUC is on a grid, and cannot see the ranking of
scores that are packed together.
"""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tensorflow as tf
from google.protobuf import text_format
from tensorflow_model_analysis.metrics import metric_specs
from tensorflow_model_analysis.proto import config_pb2, validation_result_pb2

from rdi_tf.data.table import quoted
from rdi_tf.errors import InputError
from rdi_tf.evaluation.gate import ROWS, Decision, Limit, Rules, SliceSpec
from rdi_tf.evaluation.tfma import FOLDER, metric_options
from rdi_tf.storage.folders import staged

BASELINE, CANDIDATE = "baseline", "candidate"
_CLASSES = {
    "AUC": "auc",
    "BinaryAccuracy": "accuracy",
    "ExampleCount": ROWS,
    "FallOut": "false_positive_rate",
    "MissRate": "false_negative_rate",
}


def read_gate_config(path: Path | None) -> Any:
    """Returns the file's slices and thresholds, the latter keyed by the names in `metrics.csv`."""
    path = path or FOLDER / "gate.pbtxt"
    try:
        given = text_format.Parse(path.read_text(encoding="utf-8-sig"), config_pb2.EvalConfig())
        config = config_pb2.EvalConfig(slicing_specs=given.slicing_specs or [{}])
        config.model_specs.add(name=CANDIDATE)
        config.model_specs.add(name=BASELINE, is_baseline=True)
        for spec in given.metrics_specs:
            _add_thresholds(config, spec)
        _check(config)
    except (OSError, ValueError, text_format.ParseError) as error:
        raise InputError(f"{path}: cannot be used as a gate: {error}") from error
    return config


def rules_of(config: Any) -> Rules:
    """What `read_gate_config` returned, as plain data."""
    limits = [
        limit
        for key, thresholds in _thresholds(config).items()
        for spec, threshold in thresholds
        for limit in _limits(key.name, threshold, None if spec is None else _slice_spec(spec))
    ]
    return Rules([_slice_spec(spec) for spec in config.slicing_specs], limits)


def _slice_spec(spec: Any) -> SliceSpec:
    return dict(sorted(spec.feature_values.items())) | dict.fromkeys(spec.feature_keys)


def _limits(metric: str, threshold: Any, only: SliceSpec | None) -> Iterator[Limit]:
    for field, bound in threshold.ListFields():
        if field.name.endswith("_bound"):
            yield Limit(metric, "value", field.name == "upper_bound", bound.value, only)
        elif field.name != "direction":
            at_most = threshold.direction == config_pb2.LOWER_IS_BETTER
            yield Limit(metric, field.name, at_most, bound.value, only)


def _thresholds(config: Any) -> dict[Any, list[tuple[Any, Any]]]:
    """By TFMA's `MetricKey`, each threshold after its `SlicingSpec`, which is None for all."""
    return dict(metric_specs.metric_thresholds_from_metrics_specs(config.metrics_specs, config))


def _add_thresholds(config: Any, spec: Any) -> None:
    if any(part.cross_slice_thresholds for part in (spec, *spec.metrics)):
        raise ValueError("cross_slice_thresholds are not read. Bound false_positive_rate_spread.")
    config.metrics_specs.add(
        model_names=[CANDIDATE],
        thresholds=spec.thresholds,
        per_slice_thresholds=spec.per_slice_thresholds,
    )
    for metric in spec.metrics:
        if not metric.HasField("threshold") and not metric.per_slice_thresholds:
            continue
        if metric.class_name not in _CLASSES:
            raise ValueError(f"{metric.class_name} is not one of {quoted(_CLASSES)}.")
        if options := set(metric_options(metric)) - {"name", "num_thresholds"}:
            raise ValueError(
                f"{metric.class_name} sets {quoted(options)}. A rate is measured at each model's "
                "own --threshold, and AUC is exact."
            )
        name, own = _CLASSES[metric.class_name], config.metrics_specs.add(model_names=[CANDIDATE])
        own.per_slice_thresholds[name].thresholds.extend(metric.per_slice_thresholds)
        if metric.HasField("threshold"):
            own.thresholds[name].CopyFrom(metric.threshold)


def _check(config: Any) -> None:
    for spec in config.metrics_specs:
        for name, per_slice in spec.per_slice_thresholds.items():
            if not all(entry.slicing_specs for entry in per_slice.thresholds):
                raise ValueError(f"a per-slice threshold on {name} has no slicing_specs.")
    found = _thresholds(config)
    if not found:
        raise ValueError("it sets no threshold.")
    for key, thresholds in found.items():
        for _, threshold in thresholds:
            fields = {field.name for field, _ in threshold.ListFields()}
            if not fields - {"direction"}:
                raise ValueError(f"a threshold on {key.name} sets no limit.")
            if key.is_diff and "direction" not in fields:
                raise ValueError(f"a change_threshold on {key.name} needs a direction.")
            if any(math.isnan(limit.bound) for limit in _limits(key.name, threshold, None)):
                raise ValueError(f"a limit on {key.name} is not a number.")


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
            if not math.isnan(figure):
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
