"""Turns settings into trained models, for both `run` and `study`, and for any task."""

import dataclasses
import math
from typing import Any

import keras
import numpy as np
import pandas as pd
import tensorflow as tf

import rdi_tf
from rdi_tf.counterfactuals.identities import with_identities
from rdi_tf.counterfactuals.templates import Templates
from rdi_tf.data.comments import Comments
from rdi_tf.defaults import BACKBONE, TIED_SWAP_PAIRING
from rdi_tf.errors import InputError
from rdi_tf.evaluation.guard import STRENGTHS, Choice, guard
from rdi_tf.jobs.settings import JobSettings, Settings
from rdi_tf.jobs.task import Task
from rdi_tf.models.classifier import TextClassifier
from rdi_tf.models.intent import IntentClassifier
from rdi_tf.training.batches import comment_dataset
from rdi_tf.training.checkpoint import State, Weights
from rdi_tf.training.combined import Combined
from rdi_tf.training.fitting import fine_tune
from rdi_tf.training.intent import train_intent_classifier
from rdi_tf.training.losses import ProbabilityMSE
from rdi_tf.training.model import RDIModel
from rdi_tf.training.step import Method
from rdi_tf.training.tying import tie_embeddings
from rdi_tf.training.weights import error_weights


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


def train_base(model: keras.Model, settings: JobSettings, train: Comments, **options: Any) -> State:
    """Trains `model` in place on the task alone. `options` go to `fine_tune`."""
    batches = comment_dataset(
        train, settings.batch_size, seed=settings.seed, balance=settings.base_balance
    )
    return _fit(model, batches, settings, train, True, **options)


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
    model: keras.Model,
    task: Task,
    settings: JobSettings,
    train: Comments,
    weights: pd.Series | None,
    **options: Any,
) -> State:
    """Trains `model` in place with the method. `options` go to `fine_tune`.

    If embeddings were tied, the weights just after that are kept as step 0.
    """
    recipe = settings.recipe
    can_tie = recipe.ties and isinstance(model, TextClassifier)
    tied = can_tie and bool(tie_embeddings(model, task.templates))
    if recipe.templates:
        batches = task.counterfactuals(settings, train, weights, tied)
    else:
        batches = comment_dataset(train, identities=recipe.identities, **settings.batching)
    start = {0: model.get_weights()} if tied else {}
    options |= {"method": objective(settings, tied), "dropout": recipe.dropout}
    state = _fit(model, batches, settings, train, settings.starts_afresh, **options)
    return dataclasses.replace(state, kept=start | state.kept)


def choose(
    model: keras.Model,
    base: Weights,
    state: State,
    task: Task,
    settings: JobSettings,
    **options: Any,
) -> Choice | None:
    """Applies the guard, if the settings have one. `options` go to `guard`."""
    if settings.budget is None:
        return None
    return guard(
        model,
        base,
        task.splits.validation,
        budget=settings.budget,
        tied=None if settings.starts_afresh else state.kept.get(0),
        checkpoints={step: weights for step, weights in state.kept.items() if step},
        # Between two models that were trained apart, there need be no good one.
        strengths=(1.0,) if settings.starts_afresh else STRENGTHS,
        templates=task.templates,
        seed=task.settings.seed,
        **options,
    )


def _fit(
    model: keras.Model,
    batches: tf.data.Dataset,
    settings: JobSettings,
    train: Comments,
    afresh: bool,
    **options: Any,
) -> State:
    steps = settings.rdi_steps
    if afresh:
        steps = settings.epochs * math.ceil(len(train) / settings.batch_size)
    guarded = "method" in options and settings.budget is not None
    keras.utils.set_random_seed(settings.seed)
    return fine_tune(
        model,
        batches,
        steps,
        settings.learning_rate if afresh else settings.rdi_learning_rate,
        loss=ProbabilityMSE() if settings.chosen_loss == "mse" else None,
        frozen=0.0 if afresh else settings.rdi_frozen,
        precision=settings.precision,
        keep={math.ceil(steps * 2 / 3), steps} if guarded else (),
        **options,
    )
