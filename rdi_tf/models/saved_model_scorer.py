"""Scores text with a SavedModel, without a server."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf
import tensorflow_text  # noqa: F401  Registers the tokeniser's ops.

from rdi_tf.defaults import BATCH_SIZE
from rdi_tf.errors import InputError
from rdi_tf.scoring.batching import indexable, score_in_batches
from rdi_tf.scoring.function import FunctionScorer, probabilities
from rdi_tf.storage.documents import read_record
from rdi_tf.storage.versions import FACTS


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

    def label_scores(
        self, texts: Iterable[str], batch_size: int = BATCH_SIZE, progress: str | None = None
    ) -> np.ndarray:
        """Returns `[n, k]` probabilities, a column for each of `labels`, or else a single one."""
        names = [f"score_{label}" for label in self.labels]
        if not names:
            return super().label_scores(texts, batch_size, progress)

        def score(batch: list[str]) -> np.ndarray:
            outputs = self._predict(batch)
            return np.stack([probabilities(outputs[n], len(batch), self._name) for n in names], 1)

        scores = score_in_batches(score, indexable(texts), batch_size, progress)
        return scores.reshape(-1, len(names))

    def _predict(self, texts: list[str]) -> Any:
        try:
            return self._serve(**{self._input: tf.reshape(texts, self._shape)})
        except tf.errors.InvalidArgumentError as error:
            raise InputError(
                f"{self._name}: its serving_default does not take a batch of plain text: "
                f"{error.message[-200:]}"
            ) from error
