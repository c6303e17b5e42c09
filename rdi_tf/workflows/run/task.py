"""What a run or a study needs from a task. Importing this loads no framework."""

import abc
import copy
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from rdi_tf.counterfactuals.templates import Templates
from rdi_tf.data.examples import Examples
from rdi_tf.data.splits import Splits
from rdi_tf.defaults import RECALL
from rdi_tf.evaluation.evaluate import Evaluation
from rdi_tf.reports.verdict import Wording
from rdi_tf.storage.fingerprints import of_file
from rdi_tf.training.recipes import Recipe


class Task(abc.ABC):
    """Making one reads and checks every file that the settings name.

    Attributes:
        wording: Of its metrics.
        settings: Those of a run, or the ones that a study's methods share.
        format_version: Of the run or study. One that is resumed goes on as it began.
        templates: Its counterfactuals.
        splits: Its rows. A row's `text` is whatever string the task's model reads.
    """

    wording: ClassVar[Wording]
    templates: Templates
    splits: Splits

    def __init__(self, settings: Any, format_version: int) -> None:
        self.settings, self.format_version = settings, format_version

    def with_splits(self, splits: Splits) -> Self:
        """The same task on other rows."""
        task = copy.copy(self)
        task.splits = splits
        return task

    @property
    def lacks_intent(self) -> bool:
        """Whether a model must supply the secondary attribute of real rows."""
        return False

    @property
    def recall(self) -> float:
        """At which a guard compares rates."""
        return RECALL

    @property
    def training_summary(self) -> str:
        """Words for the data that the method trains on."""
        return self.splits.train.summary

    def fingerprints(self) -> dict[str, Any]:
        """What each input holds, by the name that a message would give it."""
        base = self.settings.base
        return self.data_fingerprints() | {"the base model": base and of_file(base)}

    def data_fingerprints(self) -> dict[str, Any]:
        """Those of all inputs but the base model."""
        found = {f"the {name} data": rows.digest() for name, rows in vars(self.splits).items()}
        templates = self.settings.templates
        return found | {"the template file": templates and of_file(templates)}

    @abc.abstractmethod
    def load_base(self, path: str) -> Any:
        """The user's own base model. Refuses one that is for another task."""

    @abc.abstractmethod
    def training_rows(self, settings: Any) -> Examples:
        """The training split as `settings` need it. Refuses one that their method cannot use."""

    @abc.abstractmethod
    def new_model(self, settings: Any) -> Any:
        """A new head on the pretrained encoder."""

    @abc.abstractmethod
    def batches(
        self, train: Any, templates: Templates, recipe: Recipe, weights: pd.Series | None, seed: int
    ) -> Any:
        """The batches of a recipe that trains on templates."""

    @abc.abstractmethod
    def threshold(self, validation_scores: np.ndarray) -> float:
        """A model's operating point."""

    @abc.abstractmethod
    def evaluate(self, models: Mapping[str, Any], out: Path, **options: Any) -> Evaluation:
        """Writes a run's tables and report. `options` are those of `rdi_tf.evaluate`."""
