"""What `evaluate`, `evaluate_pairs` and a study all measure through."""

import sys
from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np

from rdi_tf.metrics.results import Measurement
from rdi_tf.scoring.batching import BatchScorer, score_lists
from rdi_tf.scoring.function import FunctionScorer

# One model's probabilities, by the keys of `Evaluator.texts`.
Scores = Mapping[str, np.ndarray]


class Evaluator(Protocol):
    """A task's tests. They and their resamples are drawn once, so that models are paired."""

    @property
    def texts(self) -> Mapping[str, Any]:
        """The lists of strings that a model must score, by name. The first is `test`."""

    def measure(self, scores: Scores, threshold: float) -> list[Measurement]:
        """One model's metrics on every slice."""


def score_texts(evaluator: Evaluator, name: str, model: Any, progress: bool) -> Scores:
    """Scores the evaluator's texts with a Keras model, or a function from strings to scores."""
    return score_lists(scorer_of(model, name), evaluator.texts, name, progress)


def scorer_of(model: Any, name: str) -> BatchScorer:
    """Takes a Keras model, a function from strings to scores, or a scorer."""
    if is_keras_model(model):
        from rdi_tf.models.scorer import Scorer

        return Scorer(model)
    return model if isinstance(model, BatchScorer) else FunctionScorer(model, name)


def is_keras_model(model: Any) -> bool:
    """Answers without importing Keras: whoever has such a model has imported it."""
    return "keras" in sys.modules and isinstance(model, sys.modules["keras"].Model)
