"""Runs one stage of fine-tuning."""

import math
from typing import Any

import keras
import tensorflow as tf
import tqdm

from rdi_tf.errors import InputError
from rdi_tf.training.model import RDIModel
from rdi_tf.training.optimizer import fine_tuning_optimizer
from rdi_tf.training.step import Method


def fine_tune(
    model: keras.Model,
    batches: tf.data.Dataset,
    steps: int,
    learning_rate: float,
    *,
    method: Method | None = None,
    progress: str | None = None,
) -> dict[str, float]:
    """Trains `model` in place and leaves it uncompiled. Returns the mean of each loss term."""
    trainer = RDIModel(model, method)
    trainer.compile(fine_tuning_optimizer(learning_rate, steps))
    with tqdm.tqdm(total=steps, desc=progress, disable=not progress, unit="step") as bar:

        def after_step(step: int, logs: dict[str, Any]) -> None:
            if not math.isfinite(logs["loss"]):
                raise InputError(
                    f"the loss is {logs['loss']} at step {step + 1}. Lower the learning rate, "
                    f"which is {learning_rate}."
                )
            bar.set_postfix(loss=f"{logs['loss']:.3f}", refresh=False)
            bar.update()

        history = trainer.fit(
            batches.repeat(),
            steps_per_epoch=steps,
            shuffle=False,
            verbose=0,
            callbacks=[keras.callbacks.LambdaCallback(on_train_batch_end=after_step)],
        )
    return {name: float(values[-1]) for name, values in history.history.items()}
