"""Records what a model says of real rows, so that fine-tuning can be held to it."""

from collections.abc import Iterator
from typing import Any

import keras
import tensorflow as tf
import tqdm

from rdi_tf.errors import InputError
from rdi_tf.methods import base as parts
from rdi_tf.methods.base import REPLAY
from rdi_tf.models.classifier import TextClassifier
from rdi_tf.models.labels import labels_of
from rdi_tf.models.scorer import text_logits


def anchored(
    batches: tf.data.Dataset, model: keras.Model, steps: int, *, progress: bool = False
) -> tf.data.Dataset:
    """The first `steps` of `batches`, repeated, with `model`'s present logits for `RDI(anchor=)`.

    They are scored now and kept in memory, so `model` itself can then be trained on them. Of a
    model with several labels, those after the main one are then held whatever the method.

    Args:
        batches: From `rdi_dataset` or `comment_dataset`.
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
    if not isinstance(batches.element_spec[0], dict):
        batches = batches.map(lambda text, *rest: ({REPLAY: text}, *rest))
    x_spec, *rest_spec = batches.element_spec
    if REPLAY not in x_spec or x_spec[REPLAY].dtype != tf.string:
        raise InputError("`batches` must come from `rdi_dataset` or `comment_dataset`.")
    if steps < 1:
        raise InputError(f"`steps` is {steps}; at least 1 is needed.")
    logits_of, others = _as_in_training(model), max(len(labels_of(model)) - 1, 0)
    added = {parts.BASE_LOGITS: tf.TensorSpec([None], tf.float32)}
    if others:
        added[parts.OTHER_BASE_LOGITS] = tf.TensorSpec([None, others], tf.float32)
    if parts.CONTRAST in x_spec:
        added[parts.CONTRAST_BASE_LOGITS] = tf.TensorSpec([None, 2], tf.float32)

    def with_logits(x: dict[str, Any]) -> dict[str, Any]:
        real = logits_of(tf.constant(x[REPLAY], tf.string)).numpy()
        found = {parts.BASE_LOGITS: real[:, 0], parts.OTHER_BASE_LOGITS: real[:, 1:]}
        if parts.CONTRAST in x:
            own = logits_of(tf.constant(x[parts.CONTRAST].ravel(), tf.string)).numpy()
            found[parts.CONTRAST_BASE_LOGITS] = own[:, 0].reshape(-1, 2)
        return x | {name: found[name] for name in added}

    first = batches.repeat().take(steps).as_numpy_iterator()
    scored = [
        (with_logits(x), *rest)
        for x, *rest in tqdm.tqdm(first, "Anchoring", steps, disable=not progress, unit="step")
    ]

    def again() -> Iterator[tuple[Any, ...]]:
        yield from scored

    signature = (x_spec | added, *rest_spec)
    endless = tf.data.Dataset.from_generator(again, output_signature=signature).repeat()
    return endless.with_options(batches.options())


def _as_in_training(model: keras.Model) -> Any:
    """Without dropout, but on the first window alone, which is all that training reads."""

    @tf.function(autograph=False)
    def logits(text: tf.Tensor) -> tf.Tensor:
        if len(labels_of(model)) > 1:
            return model.label_logits_and_features(text, False)[0]
        return text_logits(model, text)[:, None]

    spec = tf.TensorSpec([None], tf.string)
    if not isinstance(model, TextClassifier):
        return logits.get_concrete_function(spec)
    truncate, model.truncate = model.truncate, True
    try:
        return logits.get_concrete_function(spec)
    finally:
        model.truncate = truncate
