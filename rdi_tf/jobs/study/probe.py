"""Measures how much of identity a model's features still hold."""

from typing import Any

import numpy as np
import pandas as pd
import scipy.linalg

from rdi_tf.data.examples import CUT, Examples
from rdi_tf.data.sampling import sample_rows
from rdi_tf.errors import InputError
from rdi_tf.evaluation.intervals import exact_auc
from rdi_tf.evaluation.slices import ALL, SLICE

PROBE = "identity_probe_auc"
_MOST_ROWS = 3000
_RIDGE = 0.1  # Against standardised features.


class IdentityProbe:
    """A new linear classifier of each identity, fitted to training rows and scored on test rows.

    An adversary's own loss cannot show that identity is gone: a model can fool the one classifier
    that it trains against, and keep identity in another direction.

    Attributes:
        texts: The texts whose features `aucs` needs.
    """

    def __init__(self, train: Examples, test: Examples) -> None:
        self._train, self._test = (
            rows[sample_rows(len(rows), _MOST_ROWS)] for rows in (train, test)
        )
        self._names = [name for name in train.identities if name in test.identities]
        if not self._names:
            raise InputError("probe needs identity columns in both the training and the test data.")
        self.texts = [*self._train.text, *self._test.text]

    def aucs(self, features: np.ndarray) -> np.ndarray:
        """One for each identity, by ridge regression. Cells of unknown identity are left out."""
        seen, unseen = np.split(features, [len(self._train)])
        mean, spread = seen.mean(axis=0), seen.std(axis=0) + 1e-9
        seen, unseen = (seen - mean) / spread, (unseen - mean) / spread
        found = []
        for name in self._names:
            taught, asked = self._train.identities[name], self._test.identities[name]
            rows, member = seen[taught.notna()], taught.dropna().to_numpy() >= CUT
            if member.all() or not member.any():
                found.append(np.nan)
                continue
            gram = rows.T @ rows + _RIDGE * len(rows) * np.eye(rows.shape[1])
            weights = scipy.linalg.solve(gram, rows.T @ (member - member.mean()), assume_a="pos")
            scores = unseen[asked.notna()] @ weights
            found.append(exact_auc(scores, asked.dropna().to_numpy() >= CUT))
        return np.array(found)

    def table(self, aucs: np.ndarray) -> pd.DataFrame:
        """`aucs` as a study's rows, after their mean."""
        known = self._test.identities.notna().sum().to_dict()
        rows: list[Any] = [(ALL, pd.Series(aucs).mean(), len(self._test))]
        rows += [(name, auc, known[name]) for name, auc in zip(self._names, aucs, strict=True)]
        return pd.DataFrame(
            [(name, ALL, ALL, PROBE, auc, n) for name, auc, n in rows],
            columns=[*SLICE, "metric", "value", "n"],
        )
