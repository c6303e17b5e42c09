"""Runs one stage of fine-tuning."""

import gc
import math
import tempfile
import time
from collections.abc import Collection
from typing import Any

import keras
import tensorflow as tf
import tqdm

from rdi_tf.errors import InputError
from rdi_tf.methods.base import Method
from rdi_tf.models.classifier import TextClassifier
from rdi_tf.training.checkpoint import Checkpoint, State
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
            trained = model.with_dtype(precision, dropout=dropout)
            trained.freeze(int(frozen * model.backbone.num_layers))
            trained.backbone.token_embedding.trainable = not frozen
        elif strategy is not None:
            trained = _copy(model)
        trainer = RDIModel(trained, method)
        trainer.compile(fine_tuning_optimizer(learning_rate, steps), loss)
        trainer.build_for(batches)
    state = checkpoint.load() if checkpoint else State()
    variables = [*trainer.variables, *trainer.optimizer.variables]
    for variable, value in zip(variables, state.variables, strict=bool(state.step)):
        variable.assign(value)
    start, earlier, saved_at = state.step, dict(state.losses), time.monotonic()

    def after_step(index: int, logs: dict[str, Any]) -> None:
        nonlocal saved_at
        state.step = start + index + 1
        if not math.isfinite(logs["loss"]):
            kept = " The last good checkpoint is kept." if checkpoint else ""
            raise InputError(
                f"the loss is {logs['loss']} at step {state.step}. Lower the learning rate, "
                f"which is {learning_rate}.{kept}"
            )
        for name, mean in logs.items():
            total = earlier.get(name, 0) * start + float(mean) * (index + 1)
            state.losses[name] = total / state.step
        if state.step in keep:
            state.kept[state.step] = trained.get_weights()
        waited = math.inf if state.step == steps else time.monotonic() - saved_at
        if checkpoint and checkpoint.seconds is not None and waited >= checkpoint.seconds:
            state.variables = [variable.numpy() for variable in variables]
            checkpoint.save(state)
            state.variables, saved_at = [], time.monotonic()
        bar.set_postfix(loss=f"{state.losses['loss']:.3f}", refresh=False)
        bar.update()

    with tqdm.tqdm(
        initial=start, total=steps, desc=progress, disable=not progress, unit="step"
    ) as bar:
        if start < steps:
            trainer.fit(
                batches.repeat().skip(start),
                steps_per_epoch=steps - start,
                shuffle=False,
                verbose=0,
                callbacks=[keras.callbacks.LambdaCallback(on_train_batch_end=after_step)],
            )
    if trained is not model:
        model.set_weights(trained.get_weights())
    return state


def _copy(model: keras.Model) -> keras.Model:
    """A copy in the current scope. A config alone would lose what `adapt` learnt."""
    with tempfile.TemporaryDirectory() as folder:
        model.save(path := f"{folder}/model.keras")
        return keras.saving.load_model(path, compile=False)
