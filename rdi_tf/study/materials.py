"""The data that every model of a study trains on and is tested with."""

import numpy as np
import pandas as pd

from rdi_tf.data.examples import Examples
from rdi_tf.data.sampling import sample_rows
from rdi_tf.data.splits import Splits
from rdi_tf.evaluation.evaluator import Scores
from rdi_tf.study.config import Config
from rdi_tf.workflows.run.task import Task


class Materials:
    """Reads and checks all of a study's files."""

    def __init__(self, config: Config) -> None:
        self.task = task = Task.of(config.settings)
        whole = vars(task.splits)
        self.available = {name: len(rows) for name, rows in whole.items()}
        task.splits = Splits(
            **{n: _sampled(rows, config.sample.get(n)) for n, rows in whole.items()}
        )
        for rows in vars(task.splits).values():
            rows.check_both_classes()
        self.train = {name: task.training_rows(own) for name, own in config.methods.items()}
        self.battery = task.battery(config)
        self.texts = {"validation": task.splits.validation.text, **self.battery.texts}

    def measure(self, scores: Scores, intent: np.ndarray) -> pd.DataFrame:
        """One model's metrics, at its own threshold."""
        return self.battery.measure(scores, self.task.threshold(scores["validation"]), intent)


def _sampled(rows: Examples, most: int | None) -> Examples:
    """Rows that belong together, as the candidates of one pronoun do, are taken together."""
    if rows.unit is None or most is None:
        return rows[sample_rows(len(rows), most)]
    rank = np.random.default_rng(0).permutation(rows.unit.max() + 1)[rows.unit]
    return rows[np.sort(np.argsort(rank, kind="stable")[:most])]
