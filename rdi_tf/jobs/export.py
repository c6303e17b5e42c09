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
from rdi_tf.evaluation.report.model_card import CARD, CardResults, model_card
from rdi_tf.evaluation.scores import scorer_of
from rdi_tf.jobs.resolve import METRICS, Classifier, resolve_model
from rdi_tf.jobs.settings import ExportSettings
from rdi_tf.scoring import onnx
from rdi_tf.storage import files, folders
from rdi_tf.storage.mirror import mirrored
from rdi_tf.storage.versions import EXTRAS, names_in

_COMPARISON = "quantization.csv"
_OPTIONAL = ("model.safetensors", onnx.MODEL, f"{onnx.MODEL}_data", METRICS, _COMPARISON)
_UNCHECKED = "The quantised model was not compared with the full one. To do that, pass --test."


@dataclasses.dataclass(frozen=True)
class Exported:
    """What an export did.

    Attributes:
        path: Where it is. None if the quantised model failed its gate.
        threshold: The one that it records.
        notes: What was assumed or left out.
        report: The report of that gate, if there was one.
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
            `threshold`, `overwrite`, `quantize` (`int8`), and for that `test`, `config` and the
            names of columns.

    Raises:
        RuntimeError: If the quantised model fails its gate on `test`. Nothing is written then.
    """
    done = export(model, folder, ExportSettings(**settings))
    if done.path is None:
        raise RuntimeError(f"nothing was exported. {done.report}")
    for note in done.notes:
        warnings.warn(note, InputWarning, stacklevel=2)
    return done.path


def export(model: Any, out: str | os.PathLike[str], settings: ExportSettings) -> Exported:
    """Checks all that it can before it loads the model."""
    out = os.fspath(out).removeprefix("file://")
    source = Classifier("model", lambda: scorer_of(model, "model"), weights=model)
    if isinstance(model, str | os.PathLike):
        source = resolve_model(os.fspath(model))
    if source.weights is None:
        raise InputError(
            f"{model}: it holds no model that can be exported. Give a run's folder, a .keras file "
            "or a Hugging Face classifier."
        )
    if settings.format == "onnx":
        onnx.require_onnx("onnx", *(["onnxruntime", "tokenizers"] if settings.test else []))
    source, threshold, notes = _at_threshold(source, settings.threshold)
    _check_folder(out, settings)
    if settings.test is not None:
        from rdi_tf.jobs.quantization import check_inputs

        check_inputs(settings)
    source = dataclasses.replace(source, weights=_load(source.weights))
    if settings.format == "saved_model":
        version, needs = _saved_model(source, out, threshold)
        return Exported(version, threshold, notes + needs)
    with mirrored(out) as folder, _scratch_in(folder) as scratch:
        draft, report = _transformers_folder(source, scratch, threshold, settings)
        if draft is None:
            return Exported(None, threshold, notes, report)
        for name in (name for name in _OPTIONAL if not (draft / name).exists()):
            (folder / name).unlink(missing_ok=True)
        folders.move_in(draft, folder)
    notes += [_UNCHECKED] if settings.quantize and settings.test is None else []
    return Exported(str(out) if files.is_remote(out) else folder, threshold, notes, report)


def _at_threshold(source: Classifier, given: float | None) -> tuple[Classifier, float, list[str]]:
    """Results go only with the threshold that they were measured at."""
    if source.threshold is None:
        if given is None:
            raise InputError("the model has no stored threshold. Pass --threshold with your own.")
        return source, given, []
    if given is None or given == source.threshold:
        return source, source.threshold, []
    note = f"The stored results and model card are left out: they are at {source.threshold:.6g}."
    return dataclasses.replace(source, metrics=None, card=None), given, [note]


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
    from rdi_tf.models.loading import load_model, load_text_model
    from rdi_tf.models.logits import refuse_probabilities

    if not isinstance(model, str | os.PathLike):
        refuse_probabilities(model)
        return model
    loaded = load_model(model, compile=False)
    known = isinstance(loaded, TextClassifier) or hasattr(loaded, "interface")
    return loaded if known else load_text_model(model)


def _card(source: Classifier, threshold: float) -> str:
    from rdi_tf.export.saved_model import interface_of
    from rdi_tf.export.transformers_folder import without_folder

    if source.card is not None:
        return without_folder(source.card.read_text(encoding="utf-8"))
    interface, results = interface_of(source.weights), None
    if source.metrics is not None:
        data = "Tested on the test rows of its run."
        results = CardResults(source.metrics, interface.wording, data, ())
    return model_card(interface.card, interface.decision, threshold, (), results)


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
        path = write_saved_model(source.weights, folder, threshold, source.text_feature, documents)
    return path, [str(found.message) for found in caught if found.category is ServerWarning]


def _transformers_folder(
    source: Classifier, scratch: Path, threshold: float, settings: ExportSettings
) -> tuple[Path | None, str]:
    """The folder in `scratch` that holds the export, unless it fails its gate, and that report."""
    from rdi_tf.export.transformers_folder import convert_to_onnx, write_card, write_checkpoint

    draft, report = scratch / "checkpoint", ""
    write_checkpoint(source.weights, checkpoint := draft, threshold)
    if settings.format == "onnx":
        draft = scratch / (settings.quantize or "float")
        convert_to_onnx(checkpoint, draft, int8=bool(settings.quantize))
    if settings.test is not None:
        from rdi_tf.jobs.quantization import compare

        convert_to_onnx(checkpoint, scratch / "float", int8=False)
        comparison = compare(scratch / "float", draft, settings, scratch / "audit")
        if not comparison.passed:
            return None, comparison.report
        report = comparison.report
        write_table(comparison.metrics, draft / _COMPARISON)
    if source.metrics is not None:
        write_table(source.metrics, draft / METRICS)
    write_card(draft, _card(source, threshold), report if settings.quantize else None)
    return draft, report
