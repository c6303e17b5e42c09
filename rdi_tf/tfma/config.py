"""Loads the EvalConfigs of `tfma_configs/`."""

import importlib.util
import json
from pathlib import Path
from typing import Any

import numpy as np
from google.protobuf import text_format
from tensorflow_model_analysis.proto import config_pb2

from rdi_tf.errors import InputError

FOLDER = Path(__file__).with_name("configs")
_RATES = ("BinaryAccuracy", "FallOut", "MissRate", "Precision", "Recall", "Specificity")


def has_fairness_indicators() -> bool:
    """Whether the optional package with the official metric is installed."""
    return importlib.util.find_spec("fairness_indicators") is not None


def tfma_config(name: str) -> Any:
    """Returns the `EvalConfig` called `stored_scores`, `saved_model` or `coreference`.

    It includes the Fairness Indicators metric where that package is installed.
    """
    if name not in ("stored_scores", "saved_model", "coreference"):
        raise InputError(
            f"`name` is {name!r}; use 'stored_scores', 'saved_model' or 'coreference'."
        )
    config = config_pb2.EvalConfig()
    for part in (name, "fairness_indicators") if has_fairness_indicators() else (name,):
        text_format.Merge((FOLDER / f"{part}.pbtxt").read_text(encoding="utf-8"), config)
    return config


def set_threshold(config: Any, threshold: float) -> None:
    """Gives `threshold` to each rate in `config` that names none."""
    for metric, options in _metrics(config):
        if metric.class_name in _RATES and not {"threshold", "thresholds"} & set(options):
            name = "threshold" if metric.class_name == "BinaryAccuracy" else "thresholds"
            metric.config = json.dumps({**options, name: threshold})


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


def metric_options(metric: Any) -> dict[str, Any]:
    """The JSON of a `MetricConfig`, in which TFMA lets the outer braces be left out."""
    text = metric.config.strip()
    return dict(json.loads(text if text.startswith("{") else "{" + text + "}"))


def _metrics(config: Any) -> list[tuple[Any, dict[str, Any]]]:
    return [(m, metric_options(m)) for spec in config.metrics_specs for m in spec.metrics]
