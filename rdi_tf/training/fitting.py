"""Runs one stage of fine-tuning."""

import math
from typing import Any

import keras
import tensorflow as tf
import tqdm

from rdi_tf.errors import InputError
from rdi_tf.models.classifier import TextClassifier
from rdi_tf.training.model import RDIModel
from rdi_tf.training.optimizer import fine_tuning_optimizer
from rdi_tf.training.step import Method, needs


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
    progress: str | None = None,
) -> dict[str, float]:
    """Trains `model` in place and leaves it uncompiled. Returns the mean of each loss term.

    `frozen`, the share of the encoder to leave fixed, and `precision` apply to a `TextClassifier`,
    and only for this call.
    """
    trained = model
    if isinstance(model, TextClassifier) and (frozen or precision != "float32"):
        trained = model.with_dtype(precision)
        trained.freeze(int(frozen * model.backbone.num_layers))
    trainer = RDIModel(trained, method)
    trainer.compile(fine_tuning_optimizer(learning_rate, steps), loss)
    if trainer.built and "features" not in needs(trainer.method):
        # A step that creates variables is traced twice. An adversary's are not known until then.
        trainer.optimizer.build(trainer.trainable_variables)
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
    if trained is not model:
        model.set_weights(trained.get_weights())
    return {name: float(values[-1]) for name, values in history.history.items()}
