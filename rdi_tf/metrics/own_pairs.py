"""Tests a model on a user's own pairs of sentences."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from rdi_tf.data.contrast import Contrast
from rdi_tf.data.examples import CUT
from rdi_tf.metrics.bootstrap import Resamples, resamples_of
from rdi_tf.metrics.results import Measurement
from rdi_tf.metrics.slices import ALL


class PairProbe:
    """Two sentences of one label should get one decision, and two of opposite labels each its own.

    Attributes:
        texts: What a model must score.
    """

    def __init__(self, contrast: Contrast, seed: int) -> None:
        self.texts = list(contrast.text)
        self._positive = contrast.label >= CUT
        self._first, self._second = contrast.pairs.T
        self._equal = self._positive[self._first] == self._positive[self._second]
        sets = np.arange(len(contrast))
        sets[self._second] = self._first
        self._independent = len(set(self._first)) == len(self._first)
        self._of_rows = _resamples(sets, seed)
        self._of_pairs = _resamples(self._first, seed)

    def measure(self, scores: np.ndarray, threshold: float) -> Iterator[Measurement]:
        """Measures the `scores` of `texts`. However few pairs were written, they get a value."""
        first, second, equal = self._first, self._second, self._equal
        flagged = scores > threshold
        right = flagged == self._positive
        for metric, values, rows, resamples, proportion in (
            ("accuracy", right, np.ones(len(right), bool), self._of_rows, not len(first)),
            ("gap", np.abs(scores[first] - scores[second]), equal, self._of_pairs, False),
            ("flip_rate", flagged[first] != flagged[second], equal, self._of_pairs, True),
            ("pair_accuracy", right[first] & right[second], ~equal, self._of_pairs, True),
        ):
            if count := int(rows.sum()):
                exact = proportion and self._independent
                yield Measurement(
                    ALL,
                    ALL,
                    f"contrast_{metric}",
                    resamples.mean(values, rows),
                    count,
                    proportion=exact,
                    hits=values[rows] if exact else None,
                    units=resamples.units(rows),
                )

    def table(self, scores: Mapping[str, np.ndarray]) -> pd.DataFrame:
        """One row a pair, with each model's score of both sentences."""
        text, sides = np.array(self.texts, object), (self._first, self._second)
        columns = {}
        for prefix, rows in zip(("", "counterfactual_"), sides, strict=True):
            columns[prefix[:-1] or "text"] = text[rows]
            columns[f"{prefix}label"] = self._positive[rows].astype(int)
        for name, own in scores.items():
            columns[f"{name}:before"], columns[f"{name}:after"] = (own[rows] for rows in sides)
        return pd.DataFrame(columns)


def _resamples(sets: np.ndarray, seed: int) -> Resamples:
    """The rows of a set are drawn together."""
    distinct, units = np.unique(sets, return_inverse=True)
    return resamples_of(len(sets), seed) if len(distinct) == len(sets) else Resamples(units, seed)
