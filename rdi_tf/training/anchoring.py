"""Records what a model says of its batches, so that fine-tuning can be held to it."""

from collections.abc import Iterator
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from rdi_tf.defaults import BATCH_SIZE
from rdi_tf.errors import InputError
from rdi_tf.methods import base as parts
from rdi_tf.methods.base import ANCHORS, REPLAY, Method, needs
from rdi_tf.models.classifier import TextClassifier
from rdi_tf.models.logits import labels_of
from rdi_tf.models.scorer import text_logits
from rdi_tf.scoring.scorer import score_in_batches

# Each part that is held for its main label alone, and the part that its logits go in.
_LOGITS_OF = {parts.CONTRAST: parts.CONTRAST_BASE_LOGITS, parts.GROUPS: parts.GROUP_BASE_LOGITS}


def anchored(
    batches: tf.data.Dataset,
    model: keras.Model,
    steps: int,
    *,
    templates: bool = False,
    progress: bool = False,
) -> tf.data.Dataset:
    """Adds `model`'s present logits to the first `steps` of `batches`, and repeats those.

    `RDIModel.fit` calls this itself. Call it to anchor to another model. The rows are
    scored now and kept in memory, so any model can be trained on them.
    Labels after a model's main one are then held, whatever the method.

    Args:
        batches: From `rdi_dataset`, `pair_dataset` or `comment_dataset`.
        model: From strings to one logit.
        steps: As many as will be trained.
        templates: Score the templates too, for `RDI(template_anchor=)`.
        progress: Show a progress bar.

    Example:
        >>> base = rdi_tf.TextClassifier.from_preset(backbone)
        >>> batches = rdi_tf.anchored(rdi_tf.rdi_dataset(train), base, steps=2)
        >>> model = rdi_tf.RDIModel(base, rdi_tf.RDI())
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
    if templates and parts.GROUPS not in x_spec:
        raise InputError("`templates=True` needs the batches of `rdi_dataset` or `pair_dataset`.")
    held = [parts.CONTRAST] if parts.CONTRAST in x_spec else []
    if templates:
        held.append(parts.GROUPS)
    logits_of, others = _as_in_training(model), max(len(labels_of(model)) - 1, 0)
    added = {parts.BASE_LOGITS: tf.TensorSpec([None], tf.float32)}
    if others:
        added[parts.OTHER_BASE_LOGITS] = tf.TensorSpec([None, others], tf.float32)
    for part in held:
        added[_LOGITS_OF[part]] = tf.TensorSpec(x_spec[part].shape, tf.float32)

    first = list(batches.repeat().take(steps).as_numpy_iterator())
    texts = [text for x, *_ in first for part in (REPLAY, *held) for text in x[part].ravel()]
    logits = score_in_batches(
        lambda batch: logits_of(tf.constant(batch, tf.string)).numpy(),
        texts,
        BATCH_SIZE,
        "Anchoring" if progress else None,
    )
    place = {text: row for row, text in enumerate(texts)}

    def of(part: np.ndarray) -> np.ndarray:
        return logits.reshape(-1, others + 1)[[place[text] for text in part.ravel()]]

    def with_logits(x: dict[str, Any]) -> dict[str, Any]:
        real = of(x[REPLAY])
        found = {parts.BASE_LOGITS: real[:, 0], parts.OTHER_BASE_LOGITS: real[:, 1:]}
        for part in held:
            found[_LOGITS_OF[part]] = of(x[part])[:, 0].reshape(x[part].shape)
        return x | {name: found[name] for name in added}

    scored = [(with_logits(x), *rest) for x, *rest in first]

    def again() -> Iterator[tuple[Any, ...]]:
        yield from scored

    signature = (x_spec | added, *rest_spec)
    endless = tf.data.Dataset.from_generator(again, output_signature=signature).repeat()
    return endless.with_options(batches.options())


def with_anchors(
    batches: tf.data.Dataset, model: keras.Model, method: Method, steps: int, progress: bool = False
) -> tf.data.Dataset:
    """Applies `anchored` if `method` or the model's other labels need it, and it can be done."""
    x = batches.element_spec[0] if isinstance(batches.element_spec, tuple) else None
    given: dict[str, Any] = x if isinstance(x, dict) else {REPLAY: x}
    if parts.BASE_LOGITS in given or getattr(given.get(REPLAY), "dtype", None) != tf.string:
        return batches
    wanted = needs(method) if parts.GROUPS in given else frozenset()
    labelled = 1 + (given[parts.OTHER_LABELS].shape[1] if parts.OTHER_LABELS in given else 0)
    if not wanted & ANCHORS and len(labels_of(model)) <= labelled:
        return batches
    templates = parts.GROUP_BASE_LOGITS in wanted
    return anchored(batches, model, steps, templates=templates, progress=progress)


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
