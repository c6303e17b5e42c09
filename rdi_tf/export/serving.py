"""Scores text with an export, without a server."""

from pathlib import Path

import numpy as np
import tensorflow as tf
import tensorflow_text  # noqa: F401  Registers the tokeniser's ops.

from rdi_tf.errors import InputError
from rdi_tf.models.scoring import Scorer


class ExportScorer(Scorer):
    """A `Scorer` over one version folder."""

    def __init__(self, path: Path) -> None:
        try:
            self._loaded = tf.saved_model.load(str(path))
        except (OSError, tf.errors.OpError) as error:
            raise InputError(f"{path}: cannot be loaded as a SavedModel: {error}") from error
        self._serve = self._loaded.signatures.get("serving_default")
        if (
            self._serve is None
            or list(self._serve.structured_input_signature[1]) != ["text"]
            or "score" not in self._serve.structured_outputs
        ):
            raise InputError(f"{path}: its serving_default does not map `text` to `score`.")

    def _score_batch(self, text: tf.Tensor) -> np.ndarray:
        return np.asarray(self._serve(text=text)["score"]).reshape(-1)
