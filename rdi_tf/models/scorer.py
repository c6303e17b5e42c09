"""Scores raw text with a Keras model or a SavedModel."""

import glob
import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import keras
import numpy as np
import pandas as pd
import scipy.special
import tensorflow as tf
import tensorflow_text  # noqa: F401  Registers the tokeniser's ops.

from rdi_tf.data.comments import as_rows
from rdi_tf.data.examples import Examples
from rdi_tf.defaults import BATCH_SIZE
from rdi_tf.errors import InputError
from rdi_tf.models.logits import labels_of, one_logit
from rdi_tf.scoring.scorer import (
    MOST_CHARACTERS,
    BatchScorer,
    FunctionScorer,
    checked_texts,
    indexable,
    score_in_batches,
)
from rdi_tf.storage.documents import read_record
from rdi_tf.storage.folders import FACTS, staged


def text_logits(model: keras.Model, text: tf.Tensor) -> tf.Tensor:
    """Returns the `[n]` logits of `[n]` strings. A KerasHub task's preprocessor is applied."""
    preprocessor = getattr(model, "preprocessor", None)
    inputs = text if preprocessor is None else preprocessor(text)
    return one_logit(model(inputs, training=False), model)


class Scorer(BatchScorer):
    """Traces a Keras classifier once, then scores any number of lists with its current weights.

    Attributes:
        labels: The model's labels, the main one first. Empty if it has one output with no name.
    """

    _characters = MOST_CHARACTERS

    def __init__(self, model: keras.Model) -> None:
        # TF32 rounds products to 10 bits, so a threshold set on a GPU would not hold on a CPU.
        tf.config.experimental.enable_tensor_float_32_execution(False)
        self.labels = labels_of(model)
        self._read = getattr(model, "read", lambda batch: None)
        if len(self.labels) > 1:
            self._logits = _traced(lambda text: model.label_logits_and_features(text, False)[0])
        else:
            self._logits = _traced(lambda text: text_logits(model, text))

    def label_scores(
        self, texts: Iterable[str], batch_size: int = BATCH_SIZE, progress: str | None = None
    ) -> np.ndarray:
        """Returns `[n, k]` probabilities, a column for each of `labels`, or else a single one."""
        # In float64, since float32 would round every logit above 17 to a tie at 1.
        return np.asarray(scipy.special.expit(self.logits(texts, batch_size, progress)))

    def logits(
        self, texts: Iterable[str], batch_size: int = BATCH_SIZE, progress: str | None = None
    ) -> np.ndarray:
        """Returns the `[n, k]` logits behind `label_scores`."""

        def of_batch(batch: list[str]) -> np.ndarray:
            self._read(batch)
            return np.asarray(self._logits(tf.constant(batch)), np.float64)

        if batch_size < 1:
            raise InputError(f"`batch_size` is {batch_size}; at least 1 is needed.")
        texts = checked_texts(texts, str | bytes)
        found = score_in_batches(of_batch, texts, batch_size, progress, self._characters)
        return found.reshape(-1, max(len(self.labels), 1))


class RememberingScorer(Scorer):
    """Scores each text once, and gives the same logits again even if the weights have changed.

    Attributes:
        known: The logits of each text that has been scored, starting from any that were passed.
    """

    # A fix scores anything from single words to long comments, so batches go by their length.
    _characters = 6000

    def __init__(self, model: keras.Model, known: dict[str, np.ndarray] | None = None) -> None:
        super().__init__(model)
        self.known = {} if known is None else known

    def logits(
        self, texts: Iterable[str], batch_size: int = BATCH_SIZE, progress: str | None = None
    ) -> np.ndarray:
        """Returns `[n, k]` logits. There is no progress bar if no text is new."""
        texts = list(texts)
        new = [text for text in dict.fromkeys(texts) if text not in self.known]
        found = super().logits(new, 16 * batch_size, progress if new else None)
        self.known.update(zip(new, found, strict=True))
        return np.reshape([self.known[text] for text in texts], (-1, found.shape[1]))


class StoredScores(dict[str, np.ndarray]):
    """Scores or logits by text, kept in `folder` so that a stopped job need not redo them.

    It starts with those that the folder holds, and any that are `known`.
    """

    def __init__(self, folder: Path, known: Mapping[str, np.ndarray] | None = None) -> None:
        for part in folder.glob("*.parquet"):
            super().update(pd.read_parquet(part).to_numpy())
        self._folder = folder
        self.update((known or {}).items())

    def update(self, found: Any) -> None:  # type: ignore[override]
        """Adds pairs of a text and its numbers, and writes the new ones as one more file."""
        if new := [pair for pair in found if pair[0] not in self]:
            with staged(self._folder / f"{len(self)}.parquet") as draft:
                pd.DataFrame(new, columns=["text", "numbers"]).to_parquet(draft)
            super().update(new)


def _traced(logits: Callable[[tf.Tensor], tf.Tensor]) -> Any:
    return tf.function(logits, input_signature=[tf.TensorSpec([None], tf.string)], autograph=False)


def features_of(model: keras.Model, texts: Iterable[str]) -> np.ndarray:
    """Returns the `[n, width]` summary of each text that an `Adversary` reads."""
    if not hasattr(model, "logits_and_features"):
        raise InputError(f"a {type(model).__name__} has no `logits_and_features` to probe.")
    features = _traced(lambda text: model.logits_and_features(text, False)[1])
    return score_in_batches(
        lambda batch: features(tf.constant(batch)).numpy(), indexable(texts), BATCH_SIZE, None
    )


def score(
    model: keras.Model, texts: Any, *, batch_size: int = BATCH_SIZE, progress: bool = False
) -> np.ndarray:
    """Returns the probability of each text, in order.

    `texts` is a list of strings, or comments as a path, a DataFrame or a dataset. They are batched
    by length and each distinct one is run once, so this is faster than `model.predict`.
    """
    is_path = isinstance(texts, os.PathLike) or (isinstance(texts, str) and is_file_name(texts))
    if is_path or isinstance(texts, pd.DataFrame | tf.data.Dataset | Examples):
        texts = as_rows(texts).text
    return Scorer(model)(texts, batch_size, "Scoring" if progress else None)


def is_file_name(given: str) -> bool:
    """Whether a string that was passed as comments names files, and is not itself a comment."""
    return bool(
        glob.glob(given) or os.path.exists(given) or re.fullmatch(r"\S+[./]\S*[\w/*]", given)
    )


class ExportScorer(FunctionScorer):
    """Runs the default signature of one version folder, which must take text alone."""

    def __init__(self, path: Path, batch_size: int = BATCH_SIZE) -> None:
        super().__init__(self._predict, str(path), batch_size)
        try:
            self._loaded = tf.saved_model.load(str(path))
        except (OSError, tf.errors.OpError) as error:
            raise InputError(f"{path}: cannot be loaded as a SavedModel: {error}") from error
        self._serve = self._loaded.signatures.get("serving_default")
        inputs = {} if self._serve is None else self._serve.structured_input_signature[1]
        if [spec.dtype for spec in inputs.values()] != [tf.string]:
            raise InputError(f"{path}: it needs a serving_default whose one input is text.")
        ((self._input, spec),) = inputs.items()
        self._shape = [-1, 1] if spec.shape.rank == 2 else [-1]
        self.labels = tuple(read_record(path / FACTS).get("labels", ()))

    def _predict(self, texts: list[str]) -> Any:
        try:
            return self._serve(**{self._input: tf.reshape(texts, self._shape)})
        except tf.errors.InvalidArgumentError as error:
            raise InputError(
                f"{self._name}: its serving_default does not take a batch of plain text: "
                f"{error.message[-200:]}"
            ) from error
