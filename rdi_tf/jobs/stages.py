"""The long part of the main job: train, fix, evaluate, export."""

import dataclasses
import importlib.metadata
import json
import math
import time
from pathlib import Path
from typing import Any

import keras
import numpy as np
import pandas as pd

import rdi_tf
from rdi_tf.counterfactuals.swaps import Swapper
from rdi_tf.counterfactuals.templates import Templates
from rdi_tf.data.comments import Comments
from rdi_tf.data.splits import Splits
from rdi_tf.data.writing import write_table
from rdi_tf.defaults import BACKBONE
from rdi_tf.errors import InputError
from rdi_tf.evaluation.evaluate import Evaluation, choose_threshold, evaluate
from rdi_tf.export.saved_model import export_saved_model
from rdi_tf.jobs import run_folder
from rdi_tf.jobs.settings import Settings
from rdi_tf.models.classifier import TextClassifier
from rdi_tf.models.intent import IntentClassifier
from rdi_tf.models.scoring import Scorer
from rdi_tf.training.batches import comment_dataset, rdi_dataset
from rdi_tf.training.fitting import fine_tune
from rdi_tf.training.intent import train_intent_classifier
from rdi_tf.training.rdi import RDI
from rdi_tf.training.saving import load_model, load_text_model
from rdi_tf.training.weights import error_weights

_FORMAT_VERSION = 1
_PACKAGES = ("tensorflow", "tensorflow-text", "keras", "keras-hub", "tensorflow-model-analysis")


def run_stages(
    settings: Settings, splits: Splits, templates: Templates, synthetic: bool
) -> Evaluation:
    """Writes a whole run into the output folder's working area."""
    started = time.monotonic()
    keras.utils.set_random_seed(settings.seed)
    model = _starting_model(settings)
    # The intent model comes first: it is short, and may need a download that could fail.
    intent_model = _intent_model(settings, splits, templates, model)
    out = run_folder.start(Path(settings.out))
    record: dict[str, Any] = {"intent_accuracy": None, "losses": {}}
    if intent_model is not None:
        intent_model.save(out / "intent.keras")
        if templates.has_reserved:
            record["intent_accuracy"] = intent_model.reserved_accuracy(
                templates, seed=settings.seed
            )

    if settings.base is None:
        steps = settings.epochs * math.ceil(len(splits.train) / settings.batch_size)
        batches = comment_dataset(splits.train, settings.batch_size, seed=settings.seed)
        record["losses"]["base"] = fine_tune(
            model,
            batches,
            steps,
            settings.learning_rate,
            precision=settings.precision,
            progress="Training base",
        )
    model.save(out / "base.keras")

    validation, scorer, method = splits.validation, Scorer(model), RDI()
    scores = scorer(validation.text, progress="Validating base")
    thresholds = {"base": choose_threshold(scores, validation, settings.recall)}
    weights = _weights(validation, scores > thresholds["base"], intent_model, templates)
    write_table(weights.reset_index(), out / "weights.csv")
    batches = rdi_dataset(
        splits.train,
        templates,
        weights=weights,
        batch_size=settings.batch_size,
        seed=settings.seed + 1,
    )
    record["losses"]["rdi"] = fine_tune(
        model,
        batches,
        settings.rdi_steps,
        settings.rdi_learning_rate,
        method=method,
        frozen=settings.rdi_frozen,
        precision=settings.precision,
        progress="Training RDI",
    )
    model.save(out / "model.keras")
    scores = scorer(validation.text, progress="Validating rdi")
    thresholds["rdi"] = choose_threshold(scores, validation, settings.recall)

    export_saved_model(
        model, out / "serving", threshold=thresholds["rdi"], text_feature=settings.text_column
    )
    evaluation = evaluate(
        {"base": load_model(out / "base.keras", compile=False), "rdi": model},
        splits.test,
        out,
        thresholds=thresholds,
        intent_classifier=intent_model,
        templates=templates,
        notes=_notes(settings, splits, intent_model is not None, record["intent_accuracy"]),
        synthetic=synthetic,
        seed=settings.seed,
        progress=True,
    )
    record = {
        "format_version": _FORMAT_VERSION,
        "settings": dataclasses.asdict(settings),
        "method": {"name": "rdi", **method.get_config()},
        "synthetic": synthetic,
        "rows": {name: len(part) for name, part in vars(splits).items()},
        "thresholds": thresholds,
        **record,
        "seconds": round(time.monotonic() - started),
        "versions": {"rdi_tf": rdi_tf.__version__}
        | {name: importlib.metadata.version(name) for name in _PACKAGES},
    }
    (out / "run.json").write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")
    return evaluation


def _starting_model(settings: Settings) -> keras.Model:
    if settings.base is None:
        backbone = settings.backbone or BACKBONE
        return TextClassifier.from_preset(backbone, max_length=settings.max_length)
    model = load_text_model(settings.base)
    if settings.precision != "float32" and not isinstance(model, TextClassifier):
        raise InputError(f"{settings.base}: --precision needs a TextClassifier as the base.")
    return model


def _intent_model(
    settings: Settings, splits: Splits, templates: Templates, start: keras.Model
) -> IntentClassifier | None:
    if all(splits.validation.intent) and all(splits.test.intent):
        return None
    reuse = isinstance(start, TextClassifier) and not (settings.base and settings.backbone)
    return train_intent_classifier(
        start if reuse else settings.backbone or BACKBONE,
        templates,
        steps=settings.intent_steps,
        learning_rate=settings.learning_rate,
        seed=settings.seed,
        progress=True,
    )


def _weights(
    validation: Comments,
    flagged: np.ndarray,
    intent_model: IntentClassifier | None,
    templates: Templates,
) -> pd.Series:
    if validation.identities.columns.empty:
        found = Swapper(templates.file.primary).identities(validation.text)
        validation = dataclasses.replace(validation, identities=found)
    wrong = flagged != validation.toxic
    errors = validation[wrong]
    intent = errors.intent if intent_model is None else intent_model.intent_of(errors)
    return error_weights(errors, flagged[wrong], intent, intents=templates.intents)


def _notes(
    settings: Settings, splits: Splits, predicted: bool, accuracy: float | None
) -> list[str]:
    notes = [
        f"Each threshold gives {settings.recall:.0%} recall on {len(splits.validation):,} "
        "validation comments.",
        f"rdi is base after {settings.rdi_steps} more steps, which also replay real comments. "
        "Some of any gain in accuracy comes from that extra training alone.",
    ]
    if not predicted:
        notes.append("Intent comes from the data's own column.")
    else:
        tested = (
            ""
            if accuracy is None
            else f", and right on {accuracy:.1%} of unseen template sentences"
        )
        notes.append(
            f"Where the data gives no intent, it comes from a model trained on templates{tested}. "
            "Its accuracy on real comments is not measured, so read the intent slices as rough."
        )
    seen = set(splits.train.text)
    if repeats := sum(text in seen for text in splits.test.text):
        notes.append(f"{repeats:,} test comments are also training comments: figures run high.")
    return notes
