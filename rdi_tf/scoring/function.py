"""Scores text with a classifier that is not a Keras model."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from rdi_tf.defaults import BATCH_SIZE
from rdi_tf.errors import InputError
from rdi_tf.scoring.batching import BatchScorer, indexable, score_in_batches


class FunctionScorer(BatchScorer):
    """Calls a function on batches of distinct texts, and checks each answer.

    Args:
        function: From a list of strings to anything that `probabilities` takes.
        name: What messages call it.
        batch_size: Texts in one call.
    """

    def __init__(
        self, function: Callable[[list[str]], Any], name: str, batch_size: int = BATCH_SIZE
    ) -> None:
        self._function, self._name, self._batch_size = function, name, batch_size

    def __call__(self, texts: Iterable[str], *, progress: str | None = None) -> np.ndarray:
        """Returns probabilities. `progress` labels a progress bar; None shows none."""
        return score_in_batches(self._score_batch, indexable(texts), self._batch_size, progress)

    def _score_batch(self, batch: list[str]) -> np.ndarray:
        return probabilities(self._function(list(batch)), len(batch), self._name)


def probabilities(answer: Any, rows: int, name: str) -> np.ndarray:
    """Returns `[rows]` probabilities of being toxic.

    Args:
        answer: One probability a row, or two that add up to 1, of which the second is for toxic.
            Outputs may have names, by row or by column: then `score` or the only one is read.
        rows: How many there should be.
        name: What messages call their source.
    """
    answer = _score_of(answer, name)
    try:
        if isinstance(answer, list):
            answer = [_score_of(row, name) for row in answer]
        scores = np.asarray(answer, np.float64)
    except InputError:
        raise
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} gave {repr(answer)[:80]}, not numbers.") from error
    if scores.shape not in ((rows,), (rows, 1), (rows, 2)):
        raise InputError(
            f"{name} gave scores of shape {scores.shape} for {rows} comments; one each is needed."
        )
    if (outside := ~((scores >= 0) & (scores <= 1))).any():
        raise InputError(
            f"{name} gave the score {scores[outside][0]}, which is not a probability. "
            "If it is a logit, apply a sigmoid."
        )
    if scores.shape == (rows, 2) and not np.allclose(scores.sum(axis=1), 1, atol=0.01):
        raise InputError(f"{name} gave two scores a comment that do not add up to 1; return one.")
    return scores if scores.ndim == 1 else scores[:, -1]


def _score_of(outputs: Any, name: str) -> Any:
    if not isinstance(outputs, Mapping):
        return outputs
    if "label" in outputs:
        # As from a Transformers pipeline, where `score` belongs to whichever label won.
        raise InputError(f"{name} gave a label with its score; return the toxic label's alone.")
    if "score" not in outputs and len(outputs) != 1:
        raise InputError(f"{name} has the outputs {list(outputs)}, and none is called 'score'.")
    return outputs["score"] if "score" in outputs else next(iter(outputs.values()))
