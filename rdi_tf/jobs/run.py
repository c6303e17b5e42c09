"""The main job's entry: everything that can be checked in a moment is checked first."""

import dataclasses
from pathlib import Path

import pandas as pd

from rdi_tf.counterfactuals.templates import load_templates
from rdi_tf.defaults import BACKBONE
from rdi_tf.errors import InputError
from rdi_tf.export.model_card import CARD, model_card
from rdi_tf.jobs import run_folder
from rdi_tf.jobs.inputs import read_splits, training_rows
from rdi_tf.jobs.settings import Settings
from rdi_tf.models.names import HUB, is_checkpoint


@dataclasses.dataclass(frozen=True)
class Outcome:
    """A finished run's tables, and where its export is."""

    metrics: pd.DataFrame
    changes: pd.DataFrame
    export: Path


def run(settings: Settings, *, synthetic: bool = False) -> Outcome:
    """Trains or loads a base model, applies the method, evaluates both and exports."""
    out = Path(settings.out)
    run_folder.check(out, settings.overwrite)
    base = settings.base
    if base is not None and not (Path(base).is_file() or is_checkpoint(base)):
        raise InputError(
            f"{base}: no such file. --base takes a .keras model, or a Hugging Face classifier as "
            "hf://OWNER/NAME or a folder."
        )
    templates = load_templates(settings.templates)
    splits = read_splits(settings, templates)
    splits = dataclasses.replace(splits, train=training_rows(settings, splits.train, templates))
    run_folder.create(out)

    from rdi_tf.jobs.stages import run_stages

    evaluation = run_stages(settings, splits, templates, synthetic)
    start = base or settings.backbone or BACKBONE
    training = [
        f"Started from {start if start.startswith(HUB) else Path(start).name}, whose own training "
        "data is not described here.",
        f"Trained with the method {settings.method} on {splits.train.summary}.",
    ]
    *_, threshold = evaluation.thresholds.values()
    card = model_card(threshold, evaluation, training)
    (run_folder.draft_export(out) / CARD).write_text(card, encoding="utf-8")
    return Outcome(evaluation.metrics, evaluation.changes, run_folder.finish(out))
