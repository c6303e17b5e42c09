"""Opens saved Keras models."""

import copy
import os
import zipfile
from pathlib import Path

import keras
import tensorflow as tf

from rdi_tf.errors import InputError
from rdi_tf.models.imported import import_classifier
from rdi_tf.models.intent import IntentClassifier
from rdi_tf.models.scorer import text_logits
from rdi_tf.models.updates import load_preset
from rdi_tf.scoring.onnx import export_facts
from rdi_tf.storage import files
from rdi_tf.storage.documents import thresholds_in
from rdi_tf.storage.files import is_checkpoint
from rdi_tf.storage.presets import SUFFIX, about_presets


def load_model(path: str | os.PathLike[str], *, compile: bool = True) -> keras.Model:
    """Loads a `.keras` file offline, or imports a Hugging Face sequence classifier with its head.

    The latter is a BERT, DistilBERT, RoBERTa, XLM-RoBERTa or ModernBERT, as `hf://OWNER/NAME`,
    `hf://OWNER/NAME@REVISION` or a folder. If no label of it has a usual name such as `toxic`, end
    that with `#LABEL`. `LABEL_0` and `LABEL_1` are read as harmless and toxic.

    It also takes a name that `presets` lists, or a file that `save_preset` wrote.

    Thresholds that `rdi_tf` stored become its `stored_threshold` and `stored_label_thresholds`.
    """
    path = files.local(path)
    if is_checkpoint(path):  # With `#LABEL` it names no folder, and so has no stored threshold.
        model, facts = import_classifier(path), export_facts(Path(path))
    elif path.endswith(SUFFIX):
        model, facts = load_preset(Path(path)), thresholds_in(Path(path))
    else:
        model, facts = _load_keras_file(path, compile), thresholds_in(Path(path))
    if "threshold" in facts:
        model.stored_threshold = facts["threshold"]
        model.stored_label_thresholds = facts.get("label_thresholds", {})
    return model


def _load_keras_file(path: str, compile: bool) -> keras.Model:
    if not Path(path).is_file():
        raise InputError(f"{path}: no such file.{about_presets()}")
    if path.endswith(".keras") and not zipfile.is_zipfile(path):
        raise InputError(
            f"{path}: cannot be loaded as a .keras model: its {Path(path).stat().st_size:,} bytes "
            "are not a whole zip archive. It is truncated, or another kind of file."
        )
    try:
        return keras.saving.load_model(path, compile=compile)
    except (ValueError, TypeError, KeyError, OSError, zipfile.BadZipFile) as error:
        # Keras wraps the cause in a message that holds the model's whole config.
        cause: BaseException = error
        while cause.__context__ is not None and not isinstance(cause, InputError):
            cause = cause.__context__
        reason = " ".join(str(cause).split())[:300]
        raise InputError(f"{path}: cannot be loaded as a .keras model: {reason}") from error


def load_text_model(path: str | os.PathLike[str]) -> keras.Model:
    """Loads a classifier of strings, and checks that it runs. An `RDIModel` is unwrapped."""
    model = served_model(load_model(path, compile=False))
    try:
        text_logits(model, tf.constant(["a comment", "another"]))
    except (ValueError, TypeError, tf.errors.OpError) as error:
        reason = " ".join(str(error).split())[:200]
        raise InputError(f"{path}: not a binary classifier of strings: {reason}") from error
    return model


def served_model(model: keras.Model) -> keras.Model:
    """Returns the classifier inside an `RDIModel`, and any other model as it is."""
    return model.served_model() if hasattr(model, "served_model") else model


def load_intent_model(path: str | os.PathLike[str], intents: tuple[str, str]) -> IntentClassifier:
    """Loads a preset or a run's `intent.keras`, and checks that it tells these `intents` apart."""
    model = load_model(path, compile=False)
    if not isinstance(model, IntentClassifier) or model.intents != intents:
        raise InputError(
            f"{path}: not a model of the intents {' and '.join(intents)}. "
            "Give the intent.keras of a run with the same templates."
        )
    return model


def copy_of(model: keras.Model) -> keras.Model:
    """Copies a model by saving and loading it."""
    own_classes = {type(layer).__name__: type(layer) for layer in (model, *model.layers)}
    try:
        with keras.saving.custom_object_scope(own_classes):
            return copy.deepcopy(model)
    except (TypeError, ValueError, NotImplementedError) as error:
        raise InputError(
            "Keras cannot save and load this model, so it cannot be copied. `debias` can train it "
            "with `in_place=True`."
        ) from error
