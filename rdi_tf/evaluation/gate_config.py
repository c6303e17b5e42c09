"""Reads a gate's EvalConfig, and refuses one that would check less than it seems to.

The figures are those of `metrics.csv`. TFMA's AUC is on a grid, and cannot see the ranking of
scores that are packed together.
"""

import dataclasses
import functools
import importlib.util
import json
import math
import runpy
import types
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from google.protobuf import text_format

from rdi_tf.counterfactuals.swaps import with_identities
from rdi_tf.counterfactuals.templates import Templates
from rdi_tf.data.examples import Examples
from rdi_tf.data.table import quoted
from rdi_tf.errors import InputError
from rdi_tf.evaluation.catalog import METRICS, NEED_LABELS
from rdi_tf.evaluation.gate import ROWS, Limit, Rules, SliceSpec, refuse_unread
from rdi_tf.storage import files

_DEFAULT = Path(__file__).with_name("configs") / "gate.pbtxt"
_CLASSES = {
    "AUC": "auc",
    "BinaryAccuracy": "accuracy",
    "ExampleCount": ROWS,
    "FallOut": "false_positive_rate",
    "MissRate": "false_negative_rate",
    "Recall": "recall",
}


@functools.cache
def _protos() -> Any:
    """Loads TFMA's `config_pb2` by its path, since importing its package imports TensorFlow."""
    importlib.import_module("google.protobuf.wrappers_pb2")  # It needs these, and imports none.
    package: Any = importlib.util.find_spec("tensorflow_model_analysis")
    path = Path(package.origin).with_name("proto") / "config_pb2.py"
    return types.SimpleNamespace(**runpy.run_path(str(path)))


def rules_in(config: files.Name | None) -> Rules:
    """Reads the limits of a gate's config, or the default ones."""
    usual = _read(_DEFAULT)
    if config is None:
        return usual
    given = _read(Path(files.local(config)))
    limits = [dataclasses.replace(one, own=not _implied(one, usual)) for one in given.limits]
    return Rules(given.slices, limits)


def check_gate(config: files.Name | None, test: Examples, templates: Templates) -> None:
    """Refuses, before any training, a gate that no model could pass on the rows `test`."""
    refuse_unread(test.unread)
    if config is None:
        return
    rules = rules_in(config)
    if unknown := {one.metric for one in rules.limits if one.base not in (*METRICS, ROWS)}:
        raise InputError(f"{config}: there is no metric {quoted(sorted(unknown))}.")
    waiting = [one for one in rules.limits if one.base in NEED_LABELS]
    needed = waiting if len(waiting) == len(rules.limits) else [one for one in waiting if one.own]
    if needed and not test.labelled.any():
        raise InputError(
            f"{config}: its limits on {quoted(sorted({one.metric for one in needed}))} need "
            "labels, and the comments have too few. Add labels, or keep the default limits there."
        )
    specs = [*rules.slices, *(one.only for one in rules.limits if one.only)]
    if named := {name for spec in specs if (name := spec.get("identity"))}:
        groups = with_identities(test, templates).identities.columns
        if absent := sorted(named - set(groups)):
            raise InputError(
                f"{config} requires {quoted(absent)}, and the test comments have only the groups "
                f"{quoted(groups)}."
            )


def _implied(limit: Limit, rules: Rules) -> bool:
    """Whether `rules` hold the same figure at least as tightly."""
    return any(
        (one.metric, one.kind, one.at_most) == (limit.metric, limit.kind, limit.at_most)
        and (one.bound <= limit.bound if one.at_most else one.bound >= limit.bound)
        and (one.only == limit.only or (one.only is None and limit.only in rules.slices))
        for one in rules.limits
    )


def _read(path: Path) -> Rules:
    try:
        config = text_format.Parse(path.read_text(encoding="utf-8-sig"), _protos().EvalConfig())
        limits = [limit for spec in config.metrics_specs for limit in _limits_of(spec)]
        if not limits:
            raise ValueError("it sets no threshold.")
    except (OSError, ValueError, text_format.ParseError) as error:
        raise InputError(f"{path}: cannot be used as a gate: {error}") from error
    return Rules([_slice_spec(spec) for spec in config.slicing_specs] or [{}], limits)


def _slice_spec(spec: Any) -> SliceSpec:
    return dict(sorted(spec.feature_values.items())) | dict.fromkeys(spec.feature_keys)


def _limits_of(spec: Any) -> Iterator[Limit]:
    """Reads the thresholds of one `MetricsSpec`, whether they are given by name or by class."""
    if any(part.cross_slice_thresholds for part in (spec, *spec.metrics)):
        raise ValueError("cross_slice_thresholds are not read. Bound false_positive_rate_spread.")
    per_slice = [(name, own.thresholds) for name, own in sorted(spec.per_slice_thresholds.items())]
    for name, threshold in sorted(spec.thresholds.items()):
        yield from _limits(name, threshold, None)
    for metric in spec.metrics:
        if metric.HasField("threshold"):
            yield from _limits(_name_of(metric), metric.threshold, None)
        if metric.per_slice_thresholds:
            per_slice.append((_name_of(metric), metric.per_slice_thresholds))
    for name, entries in per_slice:
        for entry in entries:
            if not entry.slicing_specs:
                raise ValueError(f"a per-slice threshold on {name} has no slicing_specs.")
            for only in entry.slicing_specs:
                yield from _limits(name, entry.threshold, _slice_spec(only))


def _name_of(metric: Any) -> str:
    if metric.class_name not in _CLASSES:
        raise ValueError(f"{metric.class_name} is not one of {quoted(_CLASSES)}.")
    if options := set(metric_options(metric)) - {"name", "num_thresholds"}:
        raise ValueError(
            f"{metric.class_name} sets {quoted(options)}. A rate is measured at each model's "
            "own threshold, and AUC is exact."
        )
    return _CLASSES[metric.class_name]


def metric_options(metric: Any) -> dict[str, Any]:
    """The JSON of a `MetricConfig`, in which TFMA lets the outer braces be left out."""
    text = metric.config.strip()
    return dict(json.loads(text if text.startswith("{") else "{" + text + "}"))


def _limits(metric: str, threshold: Any, only: SliceSpec | None) -> Iterator[Limit]:
    """Reads a `MetricThreshold`, which may bound a value on both sides, and a change."""
    for part in [part for _, part in threshold.ListFields()] or [threshold]:
        bounds = {f.name: bound.value for f, bound in part.ListFields() if f.name != "direction"}
        if not bounds:
            raise ValueError(f"a threshold on {metric} sets no limit.")
        for name, bound in bounds.items():
            if math.isnan(bound):
                raise ValueError(f"a limit on {metric} is not a number.")
            if name.endswith("_bound"):
                yield Limit(metric, "value", name == "upper_bound", bound, only)
            elif not part.direction:
                raise ValueError(f"a change_threshold on {metric} needs a direction.")
            else:
                yield Limit(metric, name, part.direction == _protos().LOWER_IS_BETTER, bound, only)
