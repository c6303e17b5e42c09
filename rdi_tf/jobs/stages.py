"""The long part of the main job: train, fix, evaluate, export."""

import dataclasses
import importlib.metadata
import json
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import rdi_tf
from rdi_tf.counterfactuals.templates import Templates
from rdi_tf.data.comments import Comments
from rdi_tf.data.splits import Splits
from rdi_tf.data.writing import write_table
from rdi_tf.evaluation.evaluate import Evaluation, choose_threshold, evaluate
from rdi_tf.export.saved_model import export_saved_model
from rdi_tf.jobs import run_folder, training
from rdi_tf.jobs.settings import Settings
from rdi_tf.models.ensemble import Ensemble
from rdi_tf.models.intent import IntentClassifier
from rdi_tf.models.scoring import Scorer
from rdi_tf.training.saving import load_model

_FORMAT_VERSION = 1
_PACKAGES = ("tensorflow", "tensorflow-text", "keras", "keras-hub", "tensorflow-model-analysis")


def run_stages(
    settings: Settings, splits: Splits, templates: Templates, synthetic: bool
) -> Evaluation:
    """Writes a whole run into the output folder's working area."""
    started = time.monotonic()
    recipe, validation = settings.recipe, splits.validation
    model, intent_model = training.starting_model(settings), None
    # The intent model comes first: it is short, and may need a download that could fail.
    if not (all(validation.intent) and all(splits.test.intent)):
        intent_model = training.intent_model(settings, templates, model, progress=True)
    out = run_folder.start(Path(settings.out))
    record: dict[str, Any] = {"intent_accuracy": None, "losses": {}}
    if intent_model is not None:
        intent_model.save(out / "intent.keras")
        if templates.has_reserved:
            record["intent_accuracy"] = intent_model.reserved_accuracy(
                templates, seed=settings.seed
            )

    if settings.base is None:
        record["losses"]["base"] = training.train_base(model, settings, splits.train, progress=True)
    model.save(out / "base.keras")
    models = {"base": model}
    scores = Scorer(model)(validation.text, progress="Validating base")
    thresholds = {"base": choose_threshold(scores, validation, settings.recall)}

    weights, name = None, "base"
    if recipe.reweight:
        weights = _weights(validation, scores > thresholds["base"], intent_model, templates)
    unweighted = pd.DataFrame(columns=["identity", "intent", "label", "weight"])
    write_table(unweighted if weights is None else weights.reset_index(), out / "weights.csv")
    if recipe.trains:
        name = settings.method
        if settings.starts_afresh:
            model = training.starting_model(settings)
        else:
            models["base"] = load_model(out / "base.keras", compile=False)
        record["losses"][name] = training.apply_method(
            model, settings, splits.train, templates, weights, progress=True
        )
        models[name] = Ensemble([models["base"], model]) if recipe.ensemble else model
        scores = Scorer(models[name])(validation.text, progress=f"Validating {name}")
        thresholds[name] = choose_threshold(scores, validation, settings.recall)
    models[name].save(out / "model.keras")

    export_saved_model(
        models[name], out / "serving", threshold=thresholds[name], text_feature=settings.text_column
    )
    evaluation = evaluate(
        models,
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
        "method": {"name": settings.method, **training.objective(settings).get_config()},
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


def _weights(
    validation: Comments,
    flagged: np.ndarray,
    intent_model: IntentClassifier | None,
    templates: Templates,
) -> pd.Series:
    wrong, intent = flagged != validation.toxic, validation.intent.copy()
    if intent_model is not None:
        intent[wrong] = intent_model.intent_of(validation[wrong])
    return training.template_weights(validation, flagged, intent, templates)


def _notes(
    settings: Settings, splits: Splits, predicted: bool, accuracy: float | None
) -> list[str]:
    notes = [
        f"Each threshold gives {settings.recall:.0%} recall on {len(splits.validation):,} "
        "validation comments.",
    ]
    recipe = settings.recipe
    if recipe.trains:
        trained = f"base after {settings.rdi_steps} more steps"
        if settings.starts_afresh:
            trained = "a model trained from the same start as base, and for as long"
        notes.append(f"{settings.method} is {'the mean of base and ' * recipe.ensemble}{trained}.")
    if recipe.objectives and recipe.replay and not settings.starts_afresh:
        notes.append(
            "Those steps also replay real comments, which alone can raise accuracy. "
            "--method control shows by how much."
        )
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
