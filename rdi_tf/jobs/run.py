"""The main job's entry: everything that can be checked in a moment is checked first."""

import dataclasses
from pathlib import Path

import pandas as pd

from rdi_tf.counterfactuals.templates import load_templates
from rdi_tf.errors import InputError
from rdi_tf.jobs import run_folder
from rdi_tf.jobs.inputs import read_splits, training_rows
from rdi_tf.jobs.settings import Settings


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
    if settings.base is not None and not Path(settings.base).is_file():
        raise InputError(f"{settings.base}: no such file. --base takes a .keras model.")
    templates = load_templates(settings.templates)
    splits = read_splits(settings, templates)
    splits = dataclasses.replace(splits, train=training_rows(settings, splits.train, templates))
    run_folder.create(out)

    from rdi_tf.jobs.stages import run_stages

    evaluation = run_stages(settings, splits, templates, synthetic)
    return Outcome(evaluation.metrics, evaluation.changes, run_folder.finish(out))
