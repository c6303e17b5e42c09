"""Turns settings into trained models, for both `run` and `study`, and for any task."""

import dataclasses
import math
from pathlib import Path
from typing import Any

import keras
import numpy as np
import pandas as pd
import tensorflow as tf

import rdi_tf
from rdi_tf.counterfactuals.swaps import with_identities
from rdi_tf.counterfactuals.templates import Templates
from rdi_tf.data.examples import Examples
from rdi_tf.defaults import BACKBONE, TIED_SWAP_PAIRING
from rdi_tf.errors import InputError
from rdi_tf.methods.base import Method
from rdi_tf.methods.combined import Combined
from rdi_tf.methods.losses import ProbabilityMSE
from rdi_tf.methods.tying import tie_embeddings
from rdi_tf.methods.weights import error_weights
from rdi_tf.metrics.choice import Choice
from rdi_tf.models.classifier import TextClassifier
from rdi_tf.models.intent import IntentClassifier
from rdi_tf.tasks.toxicity.settings import Settings
from rdi_tf.training.checkpoint import Checkpoint, State, Weights
from rdi_tf.training.cluster import Cluster
from rdi_tf.training.datasets import comment_dataset
from rdi_tf.training.fitting import fine_tune
from rdi_tf.training.guard import STRENGTHS, guard
from rdi_tf.training.intent import train_intent_classifier
from rdi_tf.training.model import RDIModel
from rdi_tf.workflows.run.settings import JobSettings
from rdi_tf.workflows.run.task import Task


@dataclasses.dataclass(frozen=True)
class Trained:
    """A model just after its method's last step.

    Attributes:
        model: With the weights of that step.
        method: The objective that it trained with.
        state: Its losses, and the steps that the guard may choose from.
        base: The base model's weights.
        tied: Those just after its embeddings were tied, if they were.
    """

    model: keras.Model
    method: Method
    state: State
    base: Weights
    tied: Weights | None


def starting_model(task: Task, settings: JobSettings) -> keras.Model:
    """The user's base model, or a new head on the pretrained encoder."""
    keras.utils.set_random_seed(settings.seed)
    if settings.base is None:
        return task.new_model(settings)
    model = task.load_base(settings.base)
    needs_ours = {
        "--precision": settings.precision != "float32",
        "--method dropout": settings.recipe.dropout,
    }
    for flag, given in needs_ours.items():
        if given and not isinstance(model, TextClassifier):
            raise InputError(f"{settings.base}: {flag} needs a TextClassifier as the base.")
    RDIModel(model, objective(settings))  # Refuses a model that the method cannot train.
    return model


def intent_model(
    settings: Settings, templates: Templates, start: keras.Model, progress: bool
) -> IntentClassifier:
    """Trained on a copy of `start`'s encoder where that is possible."""
    reuse = isinstance(start, TextClassifier) and not (settings.base and settings.backbone)
    keras.utils.set_random_seed(settings.seed)
    return train_intent_classifier(
        start if reuse else settings.backbone or BACKBONE,
        templates,
        steps=settings.intent_steps,
        learning_rate=settings.learning_rate,
        seed=settings.seed,
        progress=progress,
    )


def train_base(model: keras.Model, settings: JobSettings, train: Examples, **options: Any) -> State:
    """Trains `model` in place on the task alone. `options` go to `fine_tune`."""
    batches = comment_dataset(
        train, settings.batch_size, seed=settings.seed, balance=settings.base_balance
    )
    return _fit(model, batches, settings, _steps(settings, train, True), True, **options)


def objective(settings: JobSettings, tied: bool = False) -> Method:
    """The method's loss. Once embeddings are `tied`, Eq. 6 has less left to do."""
    parts = []
    for name, options in settings.recipe.objectives:
        lighter = {"swap_pairing": TIED_SWAP_PAIRING} if tied and name == "RDI" else {}
        parts.append(
            getattr(rdi_tf, name)(**{**settings.WEIGHTS.get(name, {}), **lighter, **options})
        )
    alone = len(parts) == 1 and settings.strength == 1
    return parts[0] if alone else Combined(parts, settings.strength)


def template_weights(task: Task, flagged: np.ndarray, intent: np.ndarray) -> pd.Series:
    """Eq. 8, from the base model's validation decisions and the intent of its wrong ones."""
    validation = with_identities(task.splits.validation, task.templates)
    return error_weights(validation, flagged, intent, intents=task.templates.intents)


def apply_method(
    base: keras.Model,
    task: Task,
    settings: JobSettings,
    train: Examples,
    weights: pd.Series | None,
    **options: Any,
) -> Trained:
    """Trains `base` in place, or a new model if the method starts afresh.

    `options` go to `fine_tune`.
    """
    recipe, afresh, before = settings.recipe, settings.starts_afresh, base.get_weights()
    model = starting_model(task, settings) if afresh else base
    can_tie = recipe.ties and isinstance(model, TextClassifier)
    tied = can_tie and bool(tie_embeddings(model, task.templates))
    after_tying = model.get_weights() if tied and not afresh else None
    if recipe.templates:
        batches = task.counterfactuals(settings, train, weights, tied)
    else:
        batches = comment_dataset(train, identities=recipe.identities, **settings.batching)
    method, steps = objective(settings, tied), _steps(settings, train, afresh)
    keep = () if settings.budget is None else {math.ceil(steps * 2 / 3), steps}
    options |= {"method": method, "dropout": recipe.dropout, "keep": keep}
    state = _fit(model, batches, settings, steps, afresh, **options)
    return Trained(model, method, state, before, after_tying)


def choose(trained: Trained, task: Task, settings: JobSettings, **options: Any) -> Choice | None:
    """Applies the guard, if the settings have one. `options` go to `guard`."""
    if settings.budget is None:
        return None
    return guard(
        trained.model,
        trained.base,
        task.splits.validation,
        budget=settings.budget,
        tied=trained.tied,
        checkpoints=trained.state.kept,
        # Between two models that were trained apart, there need be no good one.
        strengths=(1.0,) if settings.starts_afresh else STRENGTHS,
        templates=task.templates,
        seed=task.settings.seed,
        **options,
    )


def running(settings: JobSettings, cluster: Cluster, checkpoint: Path) -> dict[str, Any]:
    """The `options` that say where a stage trains, and where it is saved as it goes."""
    seconds = settings.checkpoint_seconds if cluster.is_chief else None
    return {"checkpoint": Checkpoint(checkpoint, seconds), "strategy": cluster.strategy}


def _steps(settings: JobSettings, train: Examples, afresh: bool) -> int:
    an_epoch = math.ceil(len(train) / settings.batch_size)
    return settings.epochs * an_epoch if afresh else settings.rdi_steps


def _fit(
    model: keras.Model,
    batches: tf.data.Dataset,
    settings: JobSettings,
    steps: int,
    afresh: bool,
    **options: Any,
) -> State:
    keras.utils.set_random_seed(settings.seed)
    return fine_tune(
        model,
        batches,
        steps,
        settings.learning_rate if afresh else settings.rdi_learning_rate,
        loss=ProbabilityMSE() if settings.chosen_loss == "mse" else None,
        frozen=0.0 if afresh else settings.rdi_frozen,
        precision=settings.precision,
        **options,
    )
