"""Checks a candidate against a baseline: TFMA's validator, on the figures of `metrics.csv`.

Those figures, and not TFMA's own, because its AUC is on a grid and cannot see the ranking of scores
that are packed together.
"""

import dataclasses
import math
from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd
from tensorflow_model_analysis.evaluators import metrics_validator
from tensorflow_model_analysis.metrics import metric_types
from tensorflow_model_analysis.proto import config_pb2
from tensorflow_model_analysis.slicer import slicer_lib

from rdi_tf.defaults import MIN_ROWS
from rdi_tf.metrics.classification import MIN_ROWS_PER_CLASS
from rdi_tf.metrics.slices import ALL, is_intersection
from rdi_tf.tfma.gate_config import BASELINE, ROWS, rules

SliceKey = tuple[tuple[str, str], ...]
Figures = Mapping[tuple[str, str], tuple[float, int]]  # (model, metric): (value, n)


@dataclasses.dataclass(frozen=True)
class Failure:
    """A threshold that a slice breaks, or cannot be checked against.

    Attributes:
        where: The slice.
        cause: In words.
        skippable: Whether the slice is merely too small, and the config does not name it.
        measured: Whether a figure broke its limit, as against being missing or too small.
    """

    where: str
    cause: str
    skippable: bool = False
    measured: bool = False


def validate(
    metrics: pd.DataFrame, baseline: str, candidate: str, config: Any
) -> tuple[list[Failure], int]:
    """Returns every failure, and how many slices were checked."""
    thresholds = rules(config)
    per_slice = (spec for pairs in thresholds.values() for spec, _ in pairs if spec is not None)
    specs = [*config.slicing_specs, *per_slice]
    failures, checked, met = [], 0, set()
    for key, paired, figures in _slices(metrics):
        applicable = {
            number: spec
            for number, spec in enumerate(specs)
            if slicer_lib.SingleSliceSpec(spec=spec).is_slice_applicable(key)
            and (not paired or "identity" in spec.feature_values)
        }
        if not applicable:
            continue
        checked += 1
        met |= set(applicable)
        optional = all(spec.feature_keys for spec in applicable.values())
        values = {}
        for metric in thresholds:
            before, after = (_value(figures, model, metric.name) for model in (baseline, candidate))
            values[metric] = after - before if metric.is_diff else after
            values[metric.make_baseline_key(BASELINE)] = before
        result = metrics_validator.validate_metrics((key, values), config)
        for broken in (f for found in result.metric_validations_per_slice for f in found.failures):
            cause, small = _cause(broken, figures, baseline, candidate)
            measured = not math.isnan(values[metric_types.MetricKey.from_proto(broken.metric_key)])
            failures.append(Failure(_where(key), cause, small and optional, measured))
    for spec in (spec for number, spec in enumerate(specs) if number not in met):
        wanted = (*spec.feature_values.items(), *((name, "*") for name in spec.feature_keys))
        failures.append(Failure(_where(wanted), "missing: the data has no such slice"))
    return list(dict.fromkeys(failures)), checked


def _slices(metrics: pd.DataFrame) -> Iterator[tuple[SliceKey, bool, Figures]]:
    """Each slice of the real comments, whether it is an intersection, and its figures."""
    table = metrics.assign(paired=is_intersection(metrics["identity"]))
    for (identity, intent, paired), rows in table.groupby(
        ["identity", "intent", "paired"], sort=False
    ):
        figures = {(r["model"], r["metric"]): (r["value"], r["n"]) for r in rows.to_dict("records")}
        counts = {
            (model, ROWS): (n, n) for (model, m), (_, n) in figures.items() if m == "accuracy"
        }
        if counts:  # The templates have slices of their own.
            parts = (("identity", str(identity)), ("intent", str(intent)))
            yield tuple(p for p in parts if p[1] != ALL), bool(paired), figures | counts


def _value(figures: Figures, model: str, metric: str) -> float:
    """NaN, which no threshold admits, where there is too little to go by."""
    value, n = figures.get((model, metric), (math.nan, 0))
    return value if n >= MIN_ROWS or metric == ROWS else math.nan


def _cause(broken: Any, figures: Figures, baseline: str, candidate: str) -> tuple[str, bool]:
    name, is_change = broken.metric_key.name, broken.metric_key.is_diff
    for model in (candidate, baseline) if is_change else (candidate,):
        if (model, name) not in figures:
            return f"missing: {name} is not measured here for {model}", False
        if math.isnan(_value(figures, model, name)):
            need = f", {MIN_ROWS_PER_CLASS} of each class" if name.endswith("auc") else ""
            rows = figures[model, name][1]
            return f"too small: {name} has {rows} rows and needs {MIN_ROWS}{need}", True
    before, after = (_value(figures, model, name) for model in (baseline, candidate))
    if not is_change:
        bounds = broken.metric_threshold.value_threshold.ListFields()
        words = {"lower_bound": "at least", "upper_bound": "at most"}
        limit = " and ".join(f"{words[field.name]} {bound.value:g}" for field, bound in bounds)
        return f"{name} is {after:.4g}; it must be {limit}", False
    rule = broken.metric_threshold.change_threshold
    side = "at most" if rule.direction == config_pb2.LOWER_IS_BETTER else "at least"
    limits = []
    if rule.HasField("absolute"):
        limits.append(f"{rule.absolute.value:+g}")
    if rule.HasField("relative"):
        limits.append(f"{rule.relative.value:+.1%} of the baseline")
    return (
        f"{name} went from {before:.4f} to {after:.4f} ({after - before:+.4f}); the change must be "
        f"{side} {' and '.join(limits)}"
    ), False


def _where(key: SliceKey) -> str:
    return ", ".join(f"{name}={value}" for name, value in key) or "overall"
