"""The findings that a report opens with."""

import dataclasses
from collections.abc import Mapping, Sequence

import pandas as pd

from rdi_tf.metrics.harms import Difference, Share
from rdi_tf.metrics.scored import Scored
from rdi_tf.reports.verdict import Finding
from rdi_tf.reports.words import Words


@dataclasses.dataclass(frozen=True)
class Evidence:
    """What the lead is drawn from. It is about the last model, and any change is from the first.

    Attributes:
        rows: With the main label.
        thresholds: By model.
        words: For those rows.
        gaps: Between groups.
        changes: Of each later model, by the words for each label.
        drift: Of each model since an earlier period. Empty if none was given.
        findings: The headline metrics.
        terms: As in `terms.csv`.
    """

    rows: Scored
    thresholds: Mapping[str, float]
    words: Words
    gaps: Sequence[Difference]
    changes: Mapping[str, Sequence[tuple[Words, Difference]]]
    drift: Mapping[str, Sequence[Difference]]
    findings: Sequence[Finding]
    terms: pd.DataFrame

    def overall(self, metric: str, model: str) -> Share:
        """A rate on all rows."""
        counted = self.rows.counted(metric, model, self.thresholds[model])
        return Share.of(counted, self.rows.among(metric))
