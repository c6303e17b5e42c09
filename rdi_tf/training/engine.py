"""Carries out a recipe: tie, fit, guard. `debias`, a run and a study all train through here."""

import dataclasses
import math
from collections.abc import Callable
from typing import Any

import keras
import numpy as np
import pandas as pd
import tensorflow as tf

from rdi_tf._registration import registered_class
from rdi_tf.counterfactuals.templates import Templates
from rdi_tf.data.contrast import Contrast
from rdi_tf.data.examples import Examples
from rdi_tf.defaults import RECALL
from rdi_tf.errors import InputError
from rdi_tf.evaluation.choice import Choice
from rdi_tf.methods.base import Combined, Method
from rdi_tf.methods.losses import ProbabilityMSE
from rdi_tf.methods.tying import tie_embeddings
from rdi_tf.methods.weights import error_weights
from rdi_tf.models.classifier import TextClassifier
from rdi_tf.models.logits import labels_of
from rdi_tf.training.anchoring import anchored
from rdi_tf.training.checkpoint import Checkpoint, State, Weights
from rdi_tf.training.datasets import comment_dataset, rdi_dataset
from rdi_tf.training.fitting import fine_tune
from rdi_tf.training.guard import STRENGTHS, guard
from rdi_tf.training.model import RDIModel
from rdi_tf.training.recipes import Recipe, known


@dataclasses.dataclass(frozen=True)
class Runtime:
    """How and where a stage trains.

    Attributes:
        seed: Of everything random.
        precision: While training.
        strategy: Default: one device.
        checkpoint: Where to go on from, and to save to.
        progress: Labels a progress bar. None shows none.
    """

    seed: int = 0
    precision: str = "float32"
    strategy: tf.distribute.Strategy | None = None
    checkpoint: Checkpoint | None = None
    progress: str | None = None


@dataclasses.dataclass(frozen=True)
class Trained:
    """What applying a recipe left, beside the model's new weights.

    Attributes:
        method: The objective that it trained with.
        losses: The mean of each term.
        choice: The guard's, if there was one.
        strongest: The last step's weights, where a guard may have kept less.
    """

    method: Method
    losses: dict[str, float]
    choice: Choice | None = None
    strongest: Weights | None = None


# From the real rows, the templates, a recipe, any sample weights and a seed, to endless batches.
Batches = Callable[[Any, Templates, Recipe, pd.Series | None, int], tf.data.Dataset]


def comment_batches(
    train: Examples,
    templates: Templates,
    recipe: Recipe,
    weights: pd.Series | None,
    seed: int,
    contrast: Contrast | None = None,
) -> tf.data.Dataset:
    """The `Batches` of plain text: templates, framed comments, swaps and any contrast rows."""
    return rdi_dataset(
        train if recipe.replay else None,
        templates,
        weights=weights,
        batch_size=recipe.batch_size,
        groups=recipe.per_step(recipe.groups),
        framed=recipe.per_step(recipe.framed),
        seed=seed,
        balance=recipe.balance,
        swaps=recipe.swaps,
        contrast=contrast if recipe.reads_contrast else None,
        contrast_rows=recipe.per_step(recipe.contrast),
    )


def objective(recipe: Recipe) -> Method:
    """The recipe's loss."""
    parts = [registered_class(name)(**options) for name, options in recipe.objectives.items()]
    if len(parts) == 1 and recipe.strength == 1:
        alone: Method = parts[0]
        return alone
    return Combined(parts, recipe.strength)


def check_model(model: keras.Model, recipe: Recipe, precision: str) -> None:
    """Refuses a model that `recipe` cannot train."""
    if not isinstance(model, TextClassifier):
        if precision not in ("auto", "float32"):
            raise InputError(f"the precision {precision} needs a TextClassifier as the base.")
        if recipe.dropout:
            raise InputError("the method dropout needs a TextClassifier as the base.")
    RDIModel(model, objective(recipe))


def sample_weights(
    validation: Examples,
    flagged: np.ndarray,
    templates: Templates,
    intent_of: Callable[[Examples], np.ndarray] | None,
) -> pd.Series:
    """The templates' weights, from the base's decisions. Only its errors need `intent_of`."""
    validation, flagged = known(validation), flagged[validation.labelled]
    intent = validation.intent.copy()
    if intent_of is not None:
        wrong = flagged != validation.positive
        intent[wrong] = intent_of(validation[wrong])
    return error_weights(validation, flagged, intent, templates=templates)


def fit(
    model: keras.Model,
    batches: tf.data.Dataset,
    recipe: Recipe,
    runtime: Runtime,
    method: Method | None = None,
) -> State:
    """Trains `model` in place. With a guard, it keeps the steps that the guard chooses from."""
    keras.utils.set_random_seed(runtime.seed)
    return fine_tune(
        model,
        batches,
        recipe.steps,
        recipe.learning_rate,
        method=method,
        loss=ProbabilityMSE() if recipe.loss == "mse" else None,
        frozen=recipe.frozen,
        precision=runtime.precision,
        dropout=recipe.dropout,
        strategy=runtime.strategy,
        checkpoint=runtime.checkpoint,
        keep=_steps_to_keep(recipe),
        progress=runtime.progress,
    )


def apply_recipe(
    model: keras.Model,
    train: Examples,
    validation: Examples,
    templates: Templates,
    recipe: Recipe,
    runtime: Runtime,
    *,
    weights: pd.Series | None = None,
    batches: Batches = comment_batches,
    base: Weights | None = None,
    recall: float = RECALL,
    guard_seed: int | None = None,
    whole_curve: bool = True,
    base_scores: np.ndarray | None = None,
) -> Trained:
    """Trains `model` in place, and leaves it with the weights that the guard chose.

    Args:
        model: The base, or for a recipe that trains `from_start`, a new model.
        train: Real rows.
        validation: For the guard.
        templates: Supplies the counterfactuals.
        recipe: What to do.
        runtime: Where.
        weights: From `sample_weights`.
        batches: The task's own, if its rows are not plain text.
        base: The base's weights, if `model` is not the base.
        recall: At which the guard compares rates.
        guard_seed: Of the guard's samples. Default: the runtime's.
        whole_curve: As for `guard`.
        base_scores: Likewise.
    """
    base, tied = base or model.get_weights(), None
    if recipe.tie and isinstance(model, TextClassifier) and tie_embeddings(model, templates):
        recipe = recipe.after_tying()
        tied = None if recipe.from_start else model.get_weights()

    seed = runtime.seed + 1  # The base has had the order that the seed itself gives.
    if recipe.groups:
        dataset = batches(train, templates, recipe, weights, seed)
    else:
        dataset = comment_dataset(
            train,
            recipe.batch_size,
            seed=seed,
            balance=recipe.balance,
            identities=recipe.identities,
        )
    if recipe.anchored or len(labels_of(model)) > max(len(train.label_names), 1):
        dataset = anchored(
            dataset,
            model,
            recipe.steps,
            templates=recipe.anchors_templates,
            progress=runtime.progress is not None,
        )
    method = objective(recipe)
    state = fit(model, dataset, recipe, runtime, method)
    if recipe.budget is None:
        return Trained(method, state.losses)

    choice = guard(
        model,
        base,
        validation,
        budget=recipe.budget,
        tied=tied,
        checkpoints=state.kept,
        strengths=_strengths(recipe),
        templates=templates,
        protect_groups=recipe.protect_groups,
        recall=recall,
        whole_curve=whole_curve,
        base_scores=base_scores,
        seed=runtime.seed if guard_seed is None else guard_seed,
        progress=runtime.progress is not None,
    )
    return Trained(method, state.losses, choice, state.kept[state.step])


def _steps_to_keep(recipe: Recipe) -> set[int]:
    if recipe.budget is None:
        return set()
    if recipe.tie or recipe.from_start:
        return {math.ceil(recipe.steps * 2 / 3), recipe.steps}
    return {recipe.steps}  # A dial has one far end.


def _strengths(recipe: Recipe) -> tuple[float, ...]:
    if recipe.from_start:
        return (1.0,)  # Between two models that were trained apart, there need be no good one.
    return STRENGTHS if recipe.tie else (*STRENGTHS, 0.7, 0.2)
