"""Runs one stage of fine-tuning."""

import dataclasses
import gc
import hashlib
import math
import os
import tempfile
from collections.abc import Collection, Sequence
from pathlib import Path

import keras
import tensorflow as tf
import tqdm

from rdi_tf._registration import registered_class
from rdi_tf.data.examples import Examples
from rdi_tf.data.table import quoted
from rdi_tf.defaults import PRECISIONS
from rdi_tf.errors import InputError
from rdi_tf.methods.base import Combined, Method
from rdi_tf.methods.losses import ProbabilityMSE
from rdi_tf.models.classifier import TextClassifier
from rdi_tf.models.logits import labels_of, names_identity
from rdi_tf.models.low_rank import LowRank, whole_model
from rdi_tf.storage.fingerprints import of_value
from rdi_tf.training.anchoring import with_anchors
from rdi_tf.training.checkpoint import (
    Checkpoint,
    RefuseNonFinite,
    SaveCheckpoint,
    ShowProgress,
    State,
    TrackState,
)
from rdi_tf.training.devices import chosen_precision
from rdi_tf.training.model import RDIModel
from rdi_tf.training.optimizer import fine_tuning_optimizer
from rdi_tf.training.recipes import Recipe
from rdi_tf.training.redrawing import Redrawing

# The path of a checkpoint, or one with settings of its own.
Resumable = str | os.PathLike[str] | Checkpoint | None


def objective(recipe: Recipe) -> Method:
    """Builds the loss of a recipe."""
    parts = [registered_class(name)(**options) for name, options in recipe.objectives.items()]
    if len(parts) == 1 and recipe.strength == 1:
        alone: Method = parts[0]
        return alone
    return Combined(parts, recipe.strength)


def check_model(model: keras.Model, recipe: Recipe, precision: str) -> None:
    """Refuses a model that `recipe` cannot train in that precision."""
    if not isinstance(model, keras.Model):
        raise InputError(
            f"`model` is a {type(model).__name__}; pass a Keras model, as `load_model` returns. "
            "To fix a model that can only be asked for scores, give `debias` a `student`."
        )
    if getattr(model, "regression", False):
        raise InputError(
            "a regression head has no logits to train. Give `rdi-tf debias` a --student, or train "
            "a new head for the checkpoint with `rdi-tf run --backbone`."
        )
    if any(map(names_identity, main := labels_of(model)[:1])):
        raise InputError(f"the label {main[0]!r} names an identity, so a swap should change it.")
    if precision not in PRECISIONS:
        raise InputError(f"`precision` is {precision!r}; it must be one of {quoted(PRECISIONS)}.")
    if not isinstance(model, TextClassifier):
        if precision not in ("auto", "float32"):
            raise InputError(f"the precision {precision} needs a TextClassifier as the base.")
        if recipe.dropout:
            raise InputError("the method dropout needs a TextClassifier as the base.")
        if recipe.frozen not in (0, Recipe.frozen):
            raise InputError("`frozen` needs a TextClassifier. Set `trainable` on your own layers.")
    RDIModel(model, objective(recipe))


def fit_recipe(
    model: keras.Model,
    batches: tf.data.Dataset,
    rows: Examples,
    recipe: Recipe,
    *,
    seed: int,
    precision: str,
    strategy: tf.distribute.Strategy | None,
    checkpoint: Resumable,
    progress: str | None,
    inputs: Sequence[object] = (),
) -> State:
    """Trains `model` in place as `recipe` says, on `batches` that were made from `rows`.

    `inputs` are whatever else shaped the batches. A checkpoint of other ones is refused.
    """
    precision, method = chosen_precision(precision, whole_model(model)), objective(recipe)
    if checkpoint is not None:
        if not isinstance(checkpoint, Checkpoint):
            checkpoint = Checkpoint(Path(checkpoint))
        training = dataclasses.replace(recipe, budget=None, whole_curve=True)
        facts = [dataclasses.asdict(training), seed, precision, rows.digest(), _digest_of(model)]
        checkpoint = dataclasses.replace(checkpoint, fingerprint=of_value([*facts, *inputs]))
    keras.utils.set_random_seed(seed)
    if recipe.passes > 1:
        batches = with_anchors(batches, model, method, recipe.steps, progress=bool(progress))
        batches = batches.repeat().take(recipe.steps)
    return fine_tune(
        model,
        batches,
        recipe.steps * recipe.passes,
        recipe.rate_for(model),
        clip=recipe.clip,
        redrawn=recipe.redrawn,
        method=method,
        loss=ProbabilityMSE() if recipe.loss == "mse" else None,
        frozen=recipe.frozen,
        precision=precision,
        dropout=recipe.dropout,
        strategy=strategy,
        checkpoint=checkpoint,
        # A model trained from the start has no line to the base, so an earlier step is kept.
        keep=[math.ceil(recipe.steps * 2 / 3)] if recipe.from_start else [],
        progress=progress,
    )


def _digest_of(model: keras.Model) -> str:
    """Fingerprints the weights that training starts from.

    It leaves out unused layers, which each import draws anew, and a student's head, whose fit may
    round differently on other cores.
    """
    whole, digest = whole_model(model), hashlib.sha256()
    layers = whole.family.unused_layers(whole.backbone) if isinstance(whole, TextClassifier) else ()
    unused = {id(weight) for layer in layers for weight in layer.weights}
    unused |= set() if whole is model else set(map(id, model.weights))
    for weight in whole.weights:
        if id(weight) not in unused:
            digest.update(weight.numpy().tobytes())
    return digest.hexdigest()


def fine_tune(
    model: keras.Model,
    batches: tf.data.Dataset,
    steps: int,
    learning_rate: float,
    *,
    clip: float | None = None,
    redrawn: float = 0.0,
    method: Method | None = None,
    loss: keras.losses.Loss | None = None,
    frozen: float = 0.0,
    precision: str = "float32",
    dropout: float | None = None,
    strategy: tf.distribute.Strategy | None = None,
    checkpoint: Checkpoint | None = None,
    keep: Collection[int] = (),
    progress: str | None = None,
) -> State:
    """Trains `model` in place and leaves it uncompiled.

    Args:
        model: A classifier, or low-rank updates to one.
        batches: The data. It must be the same each time if the stage is to be resumed.
        steps: The steps of the whole stage.
        learning_rate: The peak learning rate.
        clip: The norm to which the gradient is clipped, if any.
        redrawn: As in `Recipe`.
        method: The objective. Default: the task's loss alone.
        loss: The task's loss.
        frozen: The share of a `TextClassifier`'s encoder to leave fixed, for this call. Any
            share includes the token embeddings.
        precision: A `TextClassifier`'s precision, for this call.
        dropout: A `TextClassifier`'s dropout rate, for this call. Default: its own.
        strategy: The distribution strategy. Default: one device.
        checkpoint: Where to resume from and save to.
        keep: The steps after which to copy the model's weights.
        progress: The title of a progress bar.
    """
    method = Combined([]) if method is None else method
    batches = with_anchors(batches, model, method, steps, progress=bool(progress))
    gc.collect()  # An earlier stage's optimizer, twice the size of its model, is held by cycles.
    with (strategy or tf.distribute.get_strategy()).scope():
        trained = model
        if isinstance(model, LowRank):
            trained = model if strategy is None else model.moved_to(_copy(model.classifier))
        elif isinstance(model, TextClassifier) and (frozen or precision != "float32" or dropout):
            trained = model.training_copy(frozen, precision, dropout)
        elif strategy is not None:
            trained = _copy(model)
        trainer = RDIModel(trained, method)
        trainer.compile(fine_tuning_optimizer(learning_rate, steps, clip), loss)
        trainer.build_for(batches)
    state = checkpoint.load() if checkpoint else State()
    variables = [*trainer.variables, *trainer.optimizer.variables]
    if isinstance(trained, LowRank):
        variables += trained.random_states
    if redrawn:
        trainer.redrawing = Redrawing(redrawn)
        batches = trainer.redrawing.mixed_into(batches.repeat())
        variables.append(trainer.redrawing)
    for variable, value in zip(variables, state.variables, strict=bool(state.step)):
        variable.assign(value)
    advice = f"Lower the learning rate, which is {learning_rate}."
    if checkpoint:
        advice += " The last good checkpoint is kept."
    callbacks = [TrackState(state, keep), RefuseNonFinite(state, advice)]
    if checkpoint:
        callbacks.append(SaveCheckpoint(state, checkpoint, variables, steps))
    with tqdm.tqdm(
        initial=state.step, total=steps, desc=progress, disable=not progress, unit="step"
    ) as bar:
        if state.step < steps:
            trainer.fit(
                batches.repeat().skip(state.step),
                steps_per_epoch=steps - state.step,
                verbose=0,
                callbacks=[*callbacks, ShowProgress(state, bar)],
            )
    if trained is not model:
        model.set_weights(trained.get_weights())
    return state


def _copy(model: keras.Model) -> keras.Model:
    """Copies a model into the current scope. A config alone would lose what `adapt` learnt."""
    with tempfile.TemporaryDirectory() as folder:
        model.save(path := f"{folder}/model.keras")
        return keras.saving.load_model(path, compile=False)
