"""Records what a model says of real rows, so that fine-tuning can be held to it."""

from collections.abc import Iterator
from typing import Any

import keras
import tensorflow as tf
import tqdm

from rdi_tf.errors import InputError
from rdi_tf.methods.base import BASE_LOGITS, REPLAY
from rdi_tf.models.classifier import TextClassifier
from rdi_tf.models.scorer import text_logits


def anchored(
    batches: tf.data.Dataset, model: keras.Model, steps: int, *, progress: bool = False
) -> tf.data.Dataset:
    """The first `steps` of `batches`, repeated, with `model`'s present logits for `RDI(anchor=)`.

    They are scored now and kept in memory, so `model` itself can then be trained on them.

    Args:
        batches: From `rdi_dataset`.
        model: From strings to one logit.
        steps: As many as will be trained.
        progress: Show a progress bar.

    Example:
        >>> base = rdi_tf.TextClassifier.from_preset(backbone)
        >>> batches = rdi_tf.anchored(rdi_tf.rdi_dataset(train), base, steps=2)
        >>> model = rdi_tf.RDIModel(base, rdi_tf.RDI(anchor=0.8))
        >>> model.compile(keras.optimizers.Adam(1e-4))
        >>> "anchor_loss" in model.fit(batches, steps_per_epoch=2, verbose=0).history
        True
    """
    x_spec, *rest_spec = batches.element_spec
    if not isinstance(x_spec, dict) or REPLAY not in x_spec:
        raise InputError("`batches` must come from `rdi_dataset`.")
    if steps < 1:
        raise InputError(f"`steps` is {steps}; at least 1 is needed.")
    logits_of = _as_in_training(model)
    first = batches.take(steps).as_numpy_iterator()
    scored = [
        (x | {BASE_LOGITS: logits_of(tf.constant(x[REPLAY], tf.string)).numpy()}, *rest)
        for x, *rest in tqdm.tqdm(first, "Anchoring", steps, disable=not progress, unit="step")
    ]

    def again() -> Iterator[tuple[Any, ...]]:
        yield from scored

    signature = (x_spec | {BASE_LOGITS: tf.TensorSpec([None], tf.float32)}, *rest_spec)
    endless = tf.data.Dataset.from_generator(again, output_signature=signature).repeat()
    return endless.with_options(batches.options())


def _as_in_training(model: keras.Model) -> Any:
    """Without dropout, but on the first window alone, which is all that training reads."""
    logits = tf.function(lambda text: text_logits(model, text), autograph=False)
    spec = tf.TensorSpec([None], tf.string)
    if not isinstance(model, TextClassifier):
        return logits.get_concrete_function(spec)
    truncate, model.truncate = model.truncate, True
    try:
        return logits.get_concrete_function(spec)
    finally:
        model.truncate = truncate
