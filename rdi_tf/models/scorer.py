"""Scores raw text with any Keras model that maps strings to one logit."""

from collections.abc import Callable, Iterable
from typing import Any

import keras
import numpy as np
import scipy.special
import tensorflow as tf

from rdi_tf.defaults import BATCH_SIZE
from rdi_tf.errors import InputError
from rdi_tf.models.labels import labels_of
from rdi_tf.models.logits import one_logit, refuse_probabilities
from rdi_tf.scoring.batching import BatchScorer, indexable, score_in_batches


def text_logits(model: keras.Model, text: tf.Tensor) -> tf.Tensor:
    """`[n]` logits of `[n]` strings, through a KerasHub task's preprocessor if it is one."""
    preprocessor = getattr(model, "preprocessor", None)
    return one_logit(model(text if preprocessor is None else preprocessor(text), training=False))


class Scorer(BatchScorer):
    """Traces a model once, then scores any number of lists with its current weights.

    Args:
        model: From strings to one logit.
        logits: A faster way to the same `[n]` logits of `[n]` strings.

    Attributes:
        labels: The model's, the main one first. Empty if it has one output with no name.
    """

    def __init__(
        self, model: keras.Model, logits: Callable[[tf.Tensor], tf.Tensor] | None = None
    ) -> None:
        refuse_probabilities(model)
        self.labels = labels_of(model)
        self._logits = logits or _traced(lambda text: text_logits(model, text))
        self._label_logits = _traced(lambda text: model.label_logits_and_features(text, False)[0])

    def __call__(
        self, texts: Iterable[str], batch_size: int = BATCH_SIZE, progress: str | None = None
    ) -> np.ndarray:
        """Returns probabilities. `progress` labels a progress bar; None shows none."""
        return score_in_batches(
            lambda batch: _probabilities(self._logits, batch),
            _checked(texts, batch_size),
            batch_size,
            progress,
        )

    def label_scores(
        self, texts: Iterable[str], batch_size: int = BATCH_SIZE, progress: str | None = None
    ) -> np.ndarray:
        """Returns `[n, k]` probabilities, a column for each of `labels`, or else a single one."""
        if len(self.labels) < 2:
            return self(texts, batch_size, progress)[:, None]
        found, count = [np.empty((0, len(self.labels)))], 0

        def row_numbers(batch: list[str]) -> np.ndarray:
            nonlocal count
            found.append(_probabilities(self._label_logits, batch))
            count += len(batch)
            return np.arange(count - len(batch), count)

        rows = score_in_batches(row_numbers, _checked(texts, batch_size), batch_size, progress)
        return np.asarray(np.concatenate(found)[rows.astype(int)])


def _traced(logits: Callable[[tf.Tensor], tf.Tensor]) -> Any:
    return tf.function(logits, input_signature=[tf.TensorSpec([None], tf.string)], autograph=False)


def _checked(texts: Iterable[str], batch_size: int) -> Any:
    if isinstance(texts, str):
        raise InputError("`texts` is one string; pass a list of them.")
    if batch_size < 1:
        raise InputError(f"`batch_size` is {batch_size}; at least 1 is needed.")
    texts = indexable(texts)
    for position, text in enumerate(texts if isinstance(texts, list) else ()):
        if not isinstance(text, str | bytes):
            raise InputError(f"`texts[{position}]` is {text!r}, which is not a string.")
    return texts


def _probabilities(logits: Callable[[tf.Tensor], tf.Tensor], batch: list[str]) -> np.ndarray:
    # In float64, since float32 would round every logit above 17 to a tie at 1.
    return np.asarray(scipy.special.expit(logits(tf.constant(batch)).numpy().astype(np.float64)))


def features_of(model: keras.Model, texts: Iterable[str]) -> np.ndarray:
    """The `[n, width]` summary of each text that an `Adversary` reads."""
    if not hasattr(model, "logits_and_features"):
        raise InputError(f"a {type(model).__name__} has no `logits_and_features` to probe.")
    features = _traced(lambda text: model.logits_and_features(text, False)[1])
    return score_in_batches(
        lambda batch: features(tf.constant(batch)).numpy(), indexable(texts), BATCH_SIZE, None
    )


def score(
    model: keras.Model,
    texts: Iterable[str],
    *,
    batch_size: int = BATCH_SIZE,
    progress: bool = False,
) -> np.ndarray:
    """Returns the probability of each text, in order.

    Texts are batched by length and each distinct one is run once, so this is faster than
    `model.predict`.
    """
    return Scorer(model)(texts, batch_size, "Scoring" if progress else None)
