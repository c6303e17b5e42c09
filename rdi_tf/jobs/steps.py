"""Turns settings into trained models, for both `run` and `study`, and for any task."""

import dataclasses
from pathlib import Path

import keras
import numpy as np
import pandas as pd

from rdi_tf.data.examples import Examples
from rdi_tf.defaults import BACKBONE, INTENT_SURE
from rdi_tf.errors import InputError
from rdi_tf.jobs.run_settings import JobSettings
from rdi_tf.jobs.tasks import Task
from rdi_tf.models.classifier import TextClassifier
from rdi_tf.models.intent import IntentClassifier
from rdi_tf.training import engine
from rdi_tf.training.checkpoint import Checkpoint
from rdi_tf.training.cluster import Cluster
from rdi_tf.training.datasets import comment_dataset
from rdi_tf.training.intent import train_intent_classifier


def runtime(
    settings: JobSettings,
    precision: str,
    cluster: Cluster,
    checkpoint: Path,
    progress: str | None = None,
) -> engine.Runtime:
    """Where a stage trains, and where it is saved as it goes."""
    seconds = settings.checkpoint_seconds if cluster.is_chief else None
    saved = Checkpoint(checkpoint, seconds)
    return engine.Runtime(settings.seed, precision, cluster.strategy, saved, progress)


def starting_model(task: Task, settings: JobSettings) -> keras.Model:
    """The user's base model, or a new head on the pretrained encoder."""
    keras.utils.set_random_seed(settings.seed)
    if settings.base is None:
        return task.new_model(settings)
    model = task.load_base(settings.base)
    try:
        engine.check_model(model, settings.recipe, settings.precision)
    except InputError as error:
        raise InputError(f"{settings.base}: {error}") from error
    return model


def intent_model(task: Task, start: keras.Model, progress: bool) -> IntentClassifier:
    """Trained on a copy of `start`'s encoder where that is possible."""
    settings = task.settings
    reuse = isinstance(start, TextClassifier) and not (settings.base and settings.backbone)
    keras.utils.set_random_seed(settings.seed)
    return train_intent_classifier(
        start if reuse else settings.backbone or BACKBONE,
        task.templates,
        steps=settings.intent_steps,
        learning_rate=settings.learning_rate,
        sure=INTENT_SURE if task.format_version > 1 else 0.5,
        seed=settings.seed,
        progress=progress,
    )


def train_base(
    model: keras.Model, settings: JobSettings, train: Examples, where: engine.Runtime
) -> dict[str, float]:
    """Trains `model` in place on the task alone, and returns its mean loss."""
    recipe = settings.base_recipe(len(train))
    batches = comment_dataset(train, recipe.batch_size, seed=settings.seed, balance=recipe.balance)
    return engine.fit(model, batches, recipe, where).losses


def apply_method(
    base: keras.Model,
    task: Task,
    settings: JobSettings,
    train: Examples,
    weights: pd.Series | None,
    where: engine.Runtime,
    *,
    guarded: bool = True,
    whole_curve: bool = True,
    base_scores: np.ndarray | None = None,
) -> tuple[keras.Model, engine.Trained]:
    """Trains `base` in place, or a new model if the method starts afresh, and returns it."""
    recipe, model = settings.recipe, base
    if not guarded:
        recipe = dataclasses.replace(recipe, budget=None)
    if recipe.from_start:
        like = settings.base_recipe(len(train))
        recipe = dataclasses.replace(
            recipe.without_anchor(),
            steps=like.steps,
            learning_rate=like.learning_rate,
            frozen=like.frozen,
        )
        model = starting_model(task, settings)
    trained = engine.apply_recipe(
        model,
        train,
        task.splits.validation,
        task.templates,
        recipe,
        where,
        weights=weights,
        batches=task.batches,
        base=base.get_weights(),
        recall=task.recall,
        guard_seed=task.settings.seed,  # The restarts of a study are judged on one sample.
        whole_curve=whole_curve,
        base_scores=base_scores,
    )
    return model, trained
