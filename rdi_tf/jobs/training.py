"""Turns settings into trained models, for both `run` and `study`."""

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
from rdi_tf.defaults import BACKBONE
from rdi_tf.errors import InputError
from rdi_tf.jobs.settings import Settings
from rdi_tf.models.classifier import TextClassifier
from rdi_tf.models.intent import IntentClassifier
from rdi_tf.models.token_classifier import TokenClassifier
from rdi_tf.training.batches import comment_dataset, rdi_dataset
from rdi_tf.training.combined import Combined
from rdi_tf.training.fitting import fine_tune
from rdi_tf.training.intent import train_intent_classifier
from rdi_tf.training.losses import ProbabilityMSE
from rdi_tf.training.model import RDIModel
from rdi_tf.training.saving import load_text_model
from rdi_tf.training.step import Method, needs
from rdi_tf.training.weights import error_weights


def starting_model(settings: Settings) -> keras.Model:
    """The user's base model, or a new head on the pretrained encoder."""
    keras.utils.set_random_seed(settings.seed)
    if settings.base is None:
        options: dict[str, Any] = {"max_length": settings.max_length, "dropout": settings.dropout}
        backbone, head = settings.backbone or BACKBONE, settings.chosen_head
        if head == "cls":
            return TextClassifier.from_preset(backbone, **options)
        return TokenClassifier.from_preset(backbone, pooling=head, **options)
    model = load_text_model(settings.base)
    if settings.precision != "float32" and not isinstance(model, TextClassifier):
        raise InputError(f"{settings.base}: --precision needs a TextClassifier as the base.")
    RDIModel(model, objective(settings))  # Refuses a model that the method cannot train.
    return model


def intent_model(
    settings: Settings, templates: Templates, start: keras.Model, progress: bool
) -> IntentClassifier:
    """Trained on a copy of `start`'s encoder where that is possible."""
    reuse = isinstance(start, TextClassifier) and not (settings.base and settings.backbone)
    return train_intent_classifier(
        start if reuse else settings.backbone or BACKBONE,
        templates,
        steps=settings.intent_steps,
        learning_rate=settings.learning_rate,
        seed=settings.seed,
        progress=progress,
    )


def train_base(
    model: keras.Model, settings: Settings, train: Comments, progress: bool
) -> dict[str, float]:
    """Trains `model` in place on the task alone. Returns the mean loss."""
    batches = comment_dataset(
        train, settings.batch_size, seed=settings.seed, balance=settings.base_balance
    )
    return _fit(
        model, batches, settings, train, True, progress="Training base" if progress else None
    )


def objective(settings: Settings) -> Method:
    """The method's loss."""
    parts = [getattr(rdi_tf, name)(**options) for name, options in settings.recipe.objectives]
    alone = len(parts) == 1 and settings.strength == 1
    return parts[0] if alone else Combined(parts, settings.strength)


def template_weights(
    validation: Comments, flagged: np.ndarray, intent: np.ndarray, templates: Templates
) -> pd.Series:
    """Eq. 8, from the base model's decisions and the intent of its wrong ones."""
    validation = with_identities(validation, templates)
    return error_weights(validation, flagged, intent, intents=templates.intents)


def apply_method(
    model: keras.Model,
    settings: Settings,
    train: Comments,
    templates: Templates,
    weights: pd.Series | None,
    progress: bool,
) -> dict[str, float]:
    """Trains `model` in place with the method. Returns the mean of each loss term."""
    recipe, method = settings.recipe, objective(settings)
    # Every method sees the same real comments in the same order, unless it balances them.
    shared: dict[str, Any] = {
        "batch_size": settings.batch_size,
        "seed": settings.seed + 1,
        "balance": recipe.balance,
    }
    if not recipe.templates:
        batches = comment_dataset(train, identities="identities" in needs(method), **shared)
    elif recipe.replay:
        batches = rdi_dataset(train, templates, weights=weights, swaps=recipe.swaps, **shared)
    else:
        groups = math.ceil(settings.batch_size / 4)
        batches = rdi_dataset(None, templates, weights=weights, groups=groups, **shared)
    title = "Training " + ("RDI" if settings.method == "rdi" else settings.method)
    options = {"method": method, "progress": title if progress else None}
    return _fit(model, batches, settings, train, settings.starts_afresh, **options)


def _fit(
    model: keras.Model,
    batches: tf.data.Dataset,
    settings: Settings,
    train: Comments,
    afresh: bool,
    **options: Any,
) -> dict[str, float]:
    steps = settings.epochs * math.ceil(len(train) / settings.batch_size)
    return fine_tune(
        model,
        batches,
        steps if afresh else settings.rdi_steps,
        settings.learning_rate if afresh else settings.rdi_learning_rate,
        loss=ProbabilityMSE() if settings.chosen_loss == "mse" else None,
        frozen=0.0 if afresh else settings.rdi_frozen,
        precision=settings.precision,
        **options,
    )
