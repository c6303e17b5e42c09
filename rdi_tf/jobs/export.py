"""Gives a model back in the form that its user serves."""

import contextlib
import dataclasses
import os
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rdi_tf.data.write import write_table
from rdi_tf.errors import InputError, InputWarning
from rdi_tf.evaluation.report.page import CARD, CardResults, model_card
from rdi_tf.evaluation.scores import scorer_of
from rdi_tf.jobs.clearance import stamp
from rdi_tf.jobs.quantizing import QuantizationGate
from rdi_tf.jobs.resolve import METRICS, Classifier, resolve_model
from rdi_tf.jobs.settings import ExportSettings
from rdi_tf.scoring import onnx
from rdi_tf.storage import files, folders
from rdi_tf.storage.folders import EXTRAS, names_in
from rdi_tf.storage.mirror import mirrored

_COMPARISON = "quantization.csv"
_OF_THE_RUN = "Tested on the test rows of its run."
_OPTIONAL = ("model.safetensors", onnx.MODEL, f"{onnx.MODEL}_data", METRICS, _COMPARISON)


@dataclasses.dataclass(frozen=True)
class Exported:
    """An export's `path` and `threshold`, with `notes` on what was assumed or left out.

    A quantised model also has the `report` of its gate, and no `path` if it failed.
    """

    path: Any
    threshold: float
    notes: list[str]
    report: str = ""


def export_model(model: Any, folder: str | os.PathLike[str], **settings: Any) -> Any:
    """Exports `model` to `folder`, as `rdi-tf export` does, and returns the export's path.

    Args:
        model: A Keras model, or the name of a run's folder, a `.keras` file or a Hugging Face
            classifier. A run's threshold, metrics and model card come along.
        folder: For a SavedModel, TF Serving's `--model_base_path`.
        **settings: The command's flags: `format` (`saved_model`, `huggingface` or `onnx`),
            `threshold`, `overwrite`, `force`, `quantize` (`int8`), and for that `test`, `config`
            and the names of columns.

    Raises:
        InputError: If the named model failed its gate or was not cleared, unless `force` is set.
        RuntimeError: If the quantised model fails its gate on `test`. Nothing is written then.
    """
    done = export(model, folder, ExportSettings(**settings))
    if done.path is None:
        raise RuntimeError(f"nothing was exported. {done.report}")
    for note in done.notes:
        warnings.warn(note, InputWarning, stacklevel=2)
    return done.path


def export(model: Any, out: str | os.PathLike[str], settings: ExportSettings) -> Exported:
    """Exports a name, a Keras model or a `Classifier`. It checks all it can before loading one."""
    out, source = os.fspath(out).removeprefix("file://"), _found(model)
    if source.weights is None:
        raise InputError(
            f"{model}: it holds no model that can be exported. Give a run's folder, a .keras file "
            "or a Hugging Face classifier."
        )
    if not (settings.force or source is model):  # A job that hands over its model has judged it.
        source.verdict.check(model, "--force")
    if settings.format == "onnx":
        onnx.require_onnx("onnx", *(["onnxruntime", "tokenizers"] if settings.test else []))
    source, threshold, notes = _at_threshold(source, settings.threshold)
    _check_folder(out, settings)
    gate = QuantizationGate(settings) if settings.quantize else None
    origin = source.source
    origin = files.split_label(origin)[0] if origin and files.is_checkpoint(origin) else None
    source = dataclasses.replace(source, weights=_load(source.weights), source=origin)
    if settings.format == "saved_model":
        version, needs = _saved_model(source, out, threshold)
        return Exported(version, threshold, notes + needs)
    with mirrored(out) as folder, _scratch_in(folder) as scratch:
        draft, report = _transformers_folder(source, scratch, threshold, settings.format, gate)
        if draft is None:
            return Exported(None, threshold, notes, report)
        for name in (name for name in _OPTIONAL if not (draft / name).exists()):
            (folder / name).unlink(missing_ok=True)
        folders.move_in(draft, folder)
        threshold = onnx.export_facts(folder)["threshold"]
    return Exported(str(out) if files.is_remote(out) else folder, threshold, notes, report)


def _found(model: Any) -> Classifier:
    if isinstance(model, Classifier):
        return model
    if isinstance(model, str | os.PathLike):
        return resolve_model(os.fspath(model), or_rejected=True)
    from rdi_tf.models.logits import label_thresholds_of

    threshold = getattr(model, "stored_threshold", None)
    by_label = label_thresholds_of(model, threshold)
    return Classifier("model", lambda: scorer_of(model, "model"), threshold, by_label, model)


def _at_threshold(source: Classifier, given: float | None) -> tuple[Classifier, float, list[str]]:
    """Results go only with the threshold that they were measured at."""
    if source.threshold is None:
        if given is None:
            raise InputError("the model has no stored threshold. Pass --threshold with your own.")
        return source, given, []
    if given is None or given == source.threshold:
        return source, source.threshold, []
    note = f"The stored results and model card are left out: they are at {source.threshold:.6g}."
    source = dataclasses.replace(source, metrics=None, card=None, first_window=None)
    return dataclasses.replace(source, verdict=source.verdict.at_another_threshold()), given, [note]


def _check_folder(out: files.Name, settings: ExportSettings) -> None:
    """An export may join or replace others of its kind, and nothing else."""
    if not files.is_remote(out):
        folders.check(Path(out), overwrite=True)
    names, adds = names_in(out), settings.format == "saved_model"
    if names and not (any(map(str.isdecimal, names)) if adds else onnx.FACTS in names):
        raise InputError(f"{out}: the folder holds other files. Choose another --out.")
    if names and not adds and not settings.overwrite:
        raise InputError(f"{out}: the folder holds an export. Choose another, or pass --overwrite.")


@contextlib.contextmanager
def _scratch_in(folder: Path) -> Iterator[Path]:
    """Yields a place from which files can be renamed into `folder`. Leaves no empty new folder."""
    is_new = not folder.exists()
    folders.create(folder)
    try:
        with tempfile.TemporaryDirectory(prefix=".writing-", dir=folder) as scratch:
            yield Path(scratch)
    finally:
        if is_new and not any(folder.iterdir()):
            folder.rmdir()


def _load(model: Any) -> Any:
    from rdi_tf.models.classifier import TextClassifier
    from rdi_tf.models.loading import load_model, load_text_model, served_model

    if not isinstance(model, str | os.PathLike):
        return served_model(model)
    loaded = load_model(model, compile=False)
    known = isinstance(loaded, TextClassifier) or hasattr(loaded, "interface")
    return loaded if known else load_text_model(model)


def _card(source: Classifier, threshold: float, data: str = _OF_THE_RUN) -> str:
    from rdi_tf.export.saved_model import interface_of
    from rdi_tf.export.transformers_folder import without_folder

    if source.card is not None:
        return source.verdict.in_card(without_folder(source.card.read_text(encoding="utf-8")))
    interface, results = interface_of(source.weights), None
    if source.metrics is not None:
        results = CardResults(source.metrics, interface.wording, data, ())
    card = model_card(interface.card, interface.decision, threshold, (), results)
    return source.verdict.in_card(card)


def _saved_model(source: Classifier, folder: files.Name, threshold: float) -> tuple[Any, list[str]]:
    from rdi_tf.export.saved_model import ServerWarning, write_saved_model

    if not files.is_remote(folder):
        folders.create(Path(folder))
    documents = {CARD: _card(source, threshold)}
    if source.metrics is not None:
        with tempfile.TemporaryDirectory() as scratch:
            write_table(source.metrics, table := Path(scratch, METRICS))
            documents[f"{EXTRAS}/{METRICS}"] = table.read_text(encoding="utf-8")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ServerWarning)
        model, feature, cuts = source.weights, source.text_feature, source.label_thresholds
        path = write_saved_model(model, folder, threshold, feature, documents, cuts)
    return path, [str(found.message) for found in caught if found.category is ServerWarning]


def _transformers_folder(
    source: Classifier, scratch: Path, threshold: float, kind: str, gate: QuantizationGate | None
) -> tuple[Path | None, str]:
    """The folder in `scratch` that holds the export, unless it fails its gate, and that report."""
    from rdi_tf.export import transformers_folder as writing

    checkpoint = draft = scratch / "checkpoint"
    report, data = "", _OF_THE_RUN
    is_onnx = kind == "onnx"
    writing.write_checkpoint(
        source.weights, checkpoint, threshold, source.label_thresholds, is_onnx
    )
    if is_onnx:
        writing.convert_to_onnx(checkpoint, draft := scratch / "float", int8=False)
    elif source.source is not None:
        writing.keep_origin(source.source, draft)
    elif source.first_window is not None:
        source = dataclasses.replace(source, metrics=source.first_window, card=None)
        data += " Only the start of a long comment was read, as Transformers reads it."
    if gate is not None:
        writing.convert_to_onnx(checkpoint, draft := scratch / "int8", int8=True)
        compared = gate.compare(scratch / "float", draft)
        report, metrics = compared.report, compared.metrics
        if not compared.passed:
            return None, report
        write_table(metrics, draft / _COMPARISON)
        threshold, data = onnx.export_facts(draft)["threshold"], "Tested on the rows of its gate."
        own = metrics[metrics["model"] == draft.name] if gate.labelled else None
        source = dataclasses.replace(source, metrics=own, card=None)
    if source.metrics is not None:
        write_table(source.metrics, draft / METRICS)
    if source.verdict.outcome:
        stamp(draft, source.verdict)
    writing.write_card(draft, _card(source, threshold, data), report, source.source)
    return draft, report
