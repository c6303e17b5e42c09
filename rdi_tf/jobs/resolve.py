"""Resolves the MODEL that a command names. Only opening it imports a framework."""

import dataclasses
import importlib.util
import os
import pkgutil
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

from rdi_tf.defaults import BATCH_SIZE, TIMEOUT
from rdi_tf.errors import InputError
from rdi_tf.evaluation.report.page import CARD
from rdi_tf.evaluation.results import read_results
from rdi_tf.export.verdict import Verdict
from rdi_tf.jobs.clearance import verdict_on
from rdi_tf.jobs.run_folder import DEBIAS_RECORD, FIRST_WINDOW, RECORD, Run, record_of
from rdi_tf.scoring.http.classifier import HTTPClassifier, ServedModel
from rdi_tf.scoring.http.client import say
from rdi_tf.scoring.http.endpoint import is_description
from rdi_tf.scoring.onnx import OnnxScorer, export_facts, onnx_folder
from rdi_tf.scoring.scorer import BatchScorer, FunctionScorer
from rdi_tf.storage import files
from rdi_tf.storage.documents import read_record, thresholds_in
from rdi_tf.storage.files import is_checkpoint
from rdi_tf.storage.folders import FACTS, versions
from rdi_tf.storage.presets import SUFFIX, about_presets, preset_file

METRICS = "metrics.csv"
_NOT_ON_BEAM = "it is asked from this process, not on Beam"
_OF_A_JOB = ("base", "model", "rejected")
_FUNCTION = re.compile(r"(?P<home>.+\.py|[\w.]+):(?P<name>[^\W\d][\w.]*)")


@dataclasses.dataclass(frozen=True)
class Classifier:
    """A classifier that has been found and not yet loaded.

    Attributes:
        name: A short name for reports.
        open: Loads it.
        threshold: The threshold that was stored with it, if any.
        label_thresholds: The thresholds that its run chose for each of several labels.
        weights: What `load_model` takes, if the classifier can be trained and exported.
        metrics: Its own rows of `metrics.csv`, measured at that threshold.
        card: The file of its model card, at that threshold.
        text_feature: Its run's name for the text.
        source: The file, folder or Hub name that its scores come from, if it runs here.
        first_window: `metrics`, for a reader that cuts long comments, if its run measured that.
        verdict: What the gate last said of it.
    """

    name: str
    open: Callable[[], BatchScorer]
    threshold: float | None = None
    label_thresholds: dict[str, float] = dataclasses.field(default_factory=dict)
    weights: Any = None
    metrics: pd.DataFrame | None = None
    card: Path | None = None
    text_feature: str | None = None
    source: str | None = None
    first_window: pd.DataFrame | None = None
    verdict: Verdict = Verdict()


def could_be_model(given: str) -> bool:
    """Whether `given` has the form of a MODEL. An address or a function has a colon."""
    named = is_description(given) or is_checkpoint(given) or preset_file(given) is not None
    return named or ":" in given or Path(given).exists()


def resolve_model(
    given: str,
    batch_size: int = BATCH_SIZE,
    timeout: float = TIMEOUT,
    beam_options: str | None = None,
    *,
    or_rejected: bool = False,
) -> Classifier:
    """Takes any kind of MODEL that docs/audit.md lists. With `beam_options`, Beam runs it.

    The folder of a failed fix is refused, or with `or_rejected` stands for the rejected model.
    """
    if given.startswith(("http://", "https://")):
        served = ServedModel(given, batch_size, timeout)
        if beam_options is not None:
            say(f"{served.model_name}: {_NOT_ON_BEAM}, to keep one version and threshold.")
        return Classifier(served.model_name, lambda: served)
    if is_description(given):
        api = HTTPClassifier(given, timeout=timeout)
        if beam_options is not None:
            say(f"{given}: {_NOT_ON_BEAM}, to keep one rate and cache.")
        if batch_size != BATCH_SIZE:
            say(f"{given}: its own batch_size applies, and --batch-size does not.")
        return Classifier(Path(given).stem, lambda: api, api.threshold)
    if beam_options is not None:
        found_here = resolve_model(given, batch_size, timeout)

        from rdi_tf.scoring.beam import BeamScorer

        anywhere = os.path.abspath(given) if os.path.exists(given) else given
        scorer = BeamScorer(beam_options, _open_classifier, anywhere, batch_size, timeout)
        return dataclasses.replace(found_here, open=lambda: scorer)
    given = _local(given)
    path = Path(given)
    if not path.exists() and (parts := _FUNCTION.fullmatch(given)):
        function = _reporting_faults(_reporting_faults(_function, given)(*parts.groups()), given)
        name = f"{Path(parts['home']).name.removesuffix('.py')}.{parts['name']}"
        home = parts["home"] if parts["home"].endswith(".py") else given
        return Classifier(name, lambda: FunctionScorer(function, given, batch_size), source=home)
    record = record_of(path)
    if rejected := record.get("rejected"):  # An earlier model or export in it must not stand in.
        if or_rejected:
            return resolve_model(str(path / rejected))
        raise InputError(
            f"{path}: its fix failed the gate, so the folder holds no model from it to use. That "
            f"model is its {rejected}."
        )
    if record.get("model") == "model":
        return _checkpoint(path.resolve().name, str(path / "model"))
    if folder := onnx_folder(path):
        stored = _thresholds(export_facts(folder))
        stored["source"] = str(folder)
        return Classifier(folder.resolve().name, lambda: OnnxScorer(folder, batch_size), **stored)
    name, found = path.resolve().name.removesuffix(".keras").removesuffix(SUFFIX), _model_in(path)
    if found is None:
        if is_checkpoint(given):
            return _checkpoint(name, given)
        raise InputError(
            f"{path}: {'the folder holds no model' if path.exists() else 'no such file'}. Give a "
            ".keras file, a run's folder, a SavedModel, an ONNX export, a Hugging Face classifier, "
            "a TF Serving address, the YAML description of an HTTP API or FILE.py:FUNCTION."
            + about_presets()
        )
    if found.is_file():
        return _keras_file(name, found)

    def open_export() -> FunctionScorer:
        from rdi_tf.models.scorer import ExportScorer

        return ExportScorer(found, batch_size)

    name = "/".join(path.resolve().parts[-2:]) if name.isdecimal() else name
    return Classifier(
        name, open_export, source=str(found), **_thresholds(read_record(found / FACTS))
    )


def _thresholds(facts: dict[str, Any]) -> dict[str, Any]:
    return {name: facts[name] for name in ("threshold", "label_thresholds") if name in facts}


def _local(given: str) -> str:
    """Downloads a remote model. A job's model brings the files of its threshold and verdict."""
    copy = files.local(given)
    if files.is_remote(given) and Path(copy).name.removesuffix(".keras") in _OF_A_JOB:
        folder = given.rstrip("/").rpartition("/")[0]
        for name in (RECORD, DEBIAS_RECORD, "gate.json", "report.md"):
            files.download(f"{folder}/{name}", Path(copy).with_name(name))
    return copy


def _checkpoint(name: str, given: str) -> Classifier:
    found = Classifier(name, lambda: _keras_scorer(given), weights=given, source=given)
    name, label = files.split_label(given)
    if not (facts := export_facts(folder := Path(name))):
        return found
    found = dataclasses.replace(found, verdict=verdict_on(folder))
    if label:  # The stored threshold and results are those of the main label, which may be another.
        by_label = facts.get("label_thresholds", {})
        own = {"threshold": by_label.get(label), "label_thresholds": by_label}
        return dataclasses.replace(found, verdict=found.verdict.at_another_threshold(), **own)
    card = card if (card := folder / "README.md").exists() else None
    return dataclasses.replace(found, **_thresholds(facts), metrics=_metrics(folder), card=card)


def _keras_file(name: str, path: Path) -> Classifier:
    found = Classifier(name, lambda: _keras_scorer(path), weights=path, source=str(path))
    found, run = dataclasses.replace(found, verdict=verdict_on(path)), Run(path.parent)
    if (own := run.name_of(path.name)) is None:
        card = path.with_suffix(".md")
        has_card = path.suffix == SUFFIX and card.is_file()
        return dataclasses.replace(found, card=card if has_card else None, **thresholds_in(path))
    threshold, metrics = float(run.record["thresholds"][own]), _metrics(run.folder)
    cut = _metrics(run.folder, FIRST_WINDOW)
    # A run's serving folder may also hold the exports of earlier runs.
    cards = [
        version / CARD
        for _, version in sorted(versions(run.folder / "serving").items())
        if read_record(version / FACTS).get("threshold") == threshold and (version / CARD).is_file()
    ]
    return dataclasses.replace(
        found,
        threshold=threshold,
        label_thresholds=run.record.get("label_thresholds", {}).get(own, {}),
        metrics=None if metrics is None else metrics[metrics["model"] == own],
        card=cards[-1] if cards else None,
        first_window=None if cut is None else cut[cut["model"] == own],
        text_feature=run.record.get("settings", {}).get("text_column"),
    )


def _metrics(folder: Path, name: str = METRICS) -> pd.DataFrame | None:
    return read_results(folder / name) if (folder / name).is_file() else None


def _open_classifier(given: str, batch_size: int, timeout: float) -> BatchScorer:
    return resolve_model(given, batch_size, timeout).open()


def _model_in(path: Path) -> Path | None:
    """Takes a `.keras` file, a run's folder, a serving folder or one version of it."""
    if path.is_file() or (path / "saved_model.pb").is_file():
        return path
    if (path / "model.keras").is_file():
        return path / "model.keras"
    found = versions(path)
    return _model_in(found[max(found)]) if found else None


def _keras_scorer(path: str | Path) -> BatchScorer:
    from rdi_tf.models.loading import load_text_model
    from rdi_tf.models.scorer import Scorer

    return Scorer(load_text_model(path))


def _function(home: str, name: str) -> Any:
    """Imports as `python FILE.py` or `python -m MODULE` would."""
    is_file = home.endswith(".py")
    sys.path.insert(0, str(Path(home).resolve().parent if is_file else Path.cwd()))
    if is_file:
        # Under a name of its own, since two versions of a model may both be in a `model.py`.
        spec: Any = importlib.util.spec_from_file_location(f"_model_{len(sys.modules)}", home)
        sys.modules[home := spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[home])
    return pkgutil.resolve_name(f"{home}:{name}")


def _reporting_faults(function: Callable[..., Any], given: str) -> Callable[..., Any]:
    """Makes whatever the user's code raises a one-line message."""

    def call(*arguments: Any) -> Any:
        try:
            return function(*arguments)
        except Exception as error:
            raise InputError(f"{given}: {type(error).__name__}: {error}") from error

    return call
