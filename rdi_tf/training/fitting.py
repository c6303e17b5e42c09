"""Runs one stage of fine-tuning."""

import gc
import tempfile
from collections.abc import Collection

import keras
import tensorflow as tf
import tqdm

from rdi_tf.methods.base import Method
from rdi_tf.models.classifier import TextClassifier
from rdi_tf.training.checkpoint import (
    Checkpoint,
    RefuseNonFinite,
    SaveCheckpoint,
    ShowProgress,
    State,
    TrackState,
)
from rdi_tf.training.model import RDIModel
from rdi_tf.training.optimizer import fine_tuning_optimizer


def fine_tune(
    model: keras.Model,
    batches: tf.data.Dataset,
    steps: int,
    learning_rate: float,
    *,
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
        model: To one logit a row.
        batches: The same ones each time, if the stage is to be resumed.
        steps: Of the whole stage.
        learning_rate: Its peak.
        method: The objective.
        loss: The task's.
        frozen: The share of a `TextClassifier`'s encoder to leave fixed, for this call. Any
            share includes the token embeddings.
        precision: Of a `TextClassifier`, for this call.
        dropout: Of a `TextClassifier`, for this call. Default: its own.
        strategy: Default: one device.
        checkpoint: Where to go on from, and to save to.
        keep: The steps after which to copy the model's weights.
        progress: Labels a progress bar.
    """
    gc.collect()  # An earlier stage's optimizer, twice the size of its model, is held by cycles.
    with (strategy or tf.distribute.get_strategy()).scope():
        trained = model
        if isinstance(model, TextClassifier) and (frozen or precision != "float32" or dropout):
            trained = model.training_copy(frozen, precision, dropout)
        elif strategy is not None:
            trained = _copy(model)
        trainer = RDIModel(trained, method)
        trainer.compile(fine_tuning_optimizer(learning_rate, steps), loss)
        trainer.build_for(batches)
    state = checkpoint.load() if checkpoint else State()
    variables = [*trainer.variables, *trainer.optimizer.variables]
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
    """A copy in the current scope. A config alone would lose what `adapt` learnt."""
    with tempfile.TemporaryDirectory() as folder:
        model.save(path := f"{folder}/model.keras")
        return keras.saving.load_model(path, compile=False)
