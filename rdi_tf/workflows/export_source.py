"""Finds the model that is to be exported, and what was stored beside it."""

import dataclasses
from pathlib import Path
from typing import Any

import pandas as pd

from rdi_tf.errors import InputError
from rdi_tf.metrics.results import read_results
from rdi_tf.reports.model_card import CARD
from rdi_tf.scoring.onnx import export_facts, onnx_folder
from rdi_tf.storage import files
from rdi_tf.storage.documents import read_record
from rdi_tf.storage.hub import is_checkpoint
from rdi_tf.storage.versions import FACTS, versions

METRICS = "metrics.csv"
_PLACE_IN_A_RUN = {"base.keras": 0, "model.keras": -1}


@dataclasses.dataclass(frozen=True)
class Source:
    """A model that may not be loaded yet.

    Attributes:
        model: A Keras model, or what `load_model` takes.
        threshold: The one that was stored with it.
        metrics: Its own rows of `metrics.csv`, measured at that threshold.
        card: The file of its model card, at that threshold.
        text_feature: Its run's name for the text.
    """

    model: Any
    threshold: float | None = None
    metrics: pd.DataFrame | None = None
    card: Path | None = None
    text_feature: str | None = None


def find_source(given: files.Name) -> Source:
    """Takes a run's folder, a `.keras` file or a Hugging Face classifier."""
    name = files.local(given)
    path = Path(name)
    if (path / "model.keras").is_file():
        return _in_a_run(path / "model.keras")
    if onnx_folder(path) is None:
        if path.is_file():
            return _in_a_run(path)
        if facts := export_facts(path):
            card = path / "README.md"
            return Source(name, facts["threshold"], _metrics(path), card if card.exists() else None)
        if is_checkpoint(name):
            return Source(name)
    cause = "it holds no model that can be exported" if path.exists() else "no such file"
    raise InputError(
        f"{given}: {cause}. Give a run's folder, a .keras file or a Hugging Face classifier."
    )


def _in_a_run(model: Path) -> Source:
    record = read_record(model.with_name("run.json"))
    if model.name not in _PLACE_IN_A_RUN or not record.get("thresholds"):
        return Source(model)
    name, threshold = list(record["thresholds"].items())[_PLACE_IN_A_RUN[model.name]]
    metrics = _metrics(model.parent)
    # A run's serving folder may also hold the exports of earlier runs.
    cards = [
        version / CARD
        for _, version in sorted(versions(model.with_name("serving")).items())
        if read_record(version / FACTS).get("threshold") == threshold and (version / CARD).is_file()
    ]
    return Source(
        model,
        threshold,
        None if metrics is None else metrics[metrics["model"] == name],
        cards[-1] if cards else None,
        record.get("settings", {}).get("text_column"),
    )


def _metrics(folder: Path) -> pd.DataFrame | None:
    return read_results(folder / METRICS) if (folder / METRICS).is_file() else None
