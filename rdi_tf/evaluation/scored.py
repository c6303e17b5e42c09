"""Rows without their text, and what each model made of them."""

import dataclasses
from collections.abc import Mapping

import numpy as np
import pandas as pd

from rdi_tf.data.examples import UNCLEAR, Examples
from rdi_tf.evaluation.catalog import FALSE_FLAGS, FLAGS, MISSES
from rdi_tf.evaluation.slices import ALL


@dataclasses.dataclass(frozen=True)
class Scored:
    """Labels, both attributes, and each model's scores. Unless `labelled`, no row is positive."""

    positive: np.ndarray
    members: pd.DataFrame
    intent: np.ndarray
    scores: Mapping[str, np.ndarray]
    labelled: bool = True

    @classmethod
    def of(cls, rows: Examples, scores: Mapping[str, np.ndarray]) -> "Scored":
        """Takes the labels and both attributes of `rows`."""
        labelled = bool(rows.labelled.all())
        intent = np.where(rows.intent == UNCLEAR, "", rows.intent)
        return cls(rows.positive & labelled, rows.members, intent, scores, labelled)

    @property
    def groups(self) -> dict[str, np.ndarray]:
        """A mask of all rows, then one of each identity."""
        named = {str(name): rows.to_numpy() for name, rows in self.members.items()}
        return {ALL: np.ones(len(self.positive), bool)} | named

    @property
    def rates(self) -> tuple[str, ...]:
        """The rates that these rows are judged by: of both errors, or with no labels of flags."""
        return (FALSE_FLAGS, MISSES) if self.labelled else (FLAGS,)

    def among(self, rate: str) -> np.ndarray:
        """The rows that a rate is a share of."""
        if rate == FLAGS:
            return np.ones(len(self.positive), bool)
        return self.positive if rate == MISSES else ~self.positive

    def counted(self, rate: str, model: str, threshold: float) -> np.ndarray:
        """The rows that a model's rate counts."""
        return np.asarray(self.among(rate) & ((self.scores[model] > threshold) != (rate == MISSES)))
