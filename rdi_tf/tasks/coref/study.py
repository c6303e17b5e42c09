"""What a study of coreference tests each model with, and how it shows the results."""

from typing import Any

import numpy as np
import pandas as pd

from rdi_tf.evaluation.evaluator import Scores
from rdi_tf.metrics.slices import ALL, SLICE
from rdi_tf.study.config import Config
from rdi_tf.study.layout import Layout, StudyTests, as_table
from rdi_tf.tasks.coref.task import Coreference
from rdi_tf.tasks.coref.wording import COREFERENCE

_TITLES = {metric: title for metric, (title, _) in COREFERENCE.headlines.items()}
_LAYOUT = Layout(
    wording=COREFERENCE,
    judged=("f1", "gendered_correlation", "winobias_gap"),
    terminal=_TITLES | {"winobias_gap": "WinoBias gap"},
    tables={"Accuracy and gender bias": _TITLES},
    details={
        "Female minus male resolution to the occupation, by quintile": "female_minus_male",
        "F1 by gender": "f1",
        "Winogender accuracy by gender and quintile": "winogender_accuracy",
    },
    figures={},
)


class CorefStudy(StudyTests):
    """The test pairs, Winogender and WinoBias."""

    layout = _LAYOUT

    def __init__(self, task: Coreference, config: Config) -> None:
        self._evaluator = task.tests
        self.texts = self._evaluator.texts
        self.fingerprints: dict[str, Any] = {}
        trivial = self.measure(self._evaluator.nearest(), 0.5, np.array([]))
        value = trivial[(trivial[SLICE] == ALL).all(axis=1)].set_index("metric")["value"]
        figures = "; ".join(f"{_TITLES[m]}: {value[m]:.3f}" for m in _TITLES if m in value)
        self.notes = list(task.notes)
        self.baseline = (
            f"A model that guesses has no bias either. The nearest candidate gets {figures}."
        )

    def measure(self, scores: Scores, threshold: float, intent: np.ndarray) -> pd.DataFrame:
        """The metrics of a run."""
        return as_table(self._evaluator.measure(scores, threshold))
