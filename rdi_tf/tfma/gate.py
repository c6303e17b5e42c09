"""The gate in TFMA's terms: an `EvalConfig` in, and a `ValidationResult` out.

The figures are those of `metrics.csv`. TFMA's AUC is on a grid, and cannot see the ranking of
scores that are packed together.
"""

import math
from pathlib import Path
from typing import Any

import pandas as pd
import tensorflow as tf
from tensorflow_model_analysis.proto import config_pb2, validation_result_pb2

from rdi_tf.metrics.decision import Check, Decision, Limit
from rdi_tf.metrics.gating import decide
from rdi_tf.storage.atomic import staged
from rdi_tf.tfma.gate_config import rules_of


def validate(
    metrics: pd.DataFrame, baseline: str, candidate: str, config: Any
) -> tuple[list[Check], int]:
    """Every failure by the figures alone, and how many slices were checked."""
    values = metrics.drop(columns=["low", "high"], errors="ignore")
    decision = decide(values, None, baseline, candidate, rules_of(config))
    return decision.failures, decision.slices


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
