"""What a run or a study needs from a task. Importing this loads no framework."""

import abc
import pkgutil
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
import pandas as pd

from rdi_tf.counterfactuals.templates import Templates
from rdi_tf.data.examples import Examples
from rdi_tf.data.splits import Splits
from rdi_tf.reports.verdict import Wording
from rdi_tf.storage.fingerprints import of_file
from rdi_tf.workflows.run.settings import JobSettings

if TYPE_CHECKING:
    from rdi_tf.evaluation.evaluate import Evaluation
    from rdi_tf.study.config import Config
    from rdi_tf.study.layout import StudyTests


class Task(abc.ABC):
    """Making one reads and checks every file that the settings name.

    Attributes:
        wording: Of its metrics.
        settings: Those of a run, or the ones that a study's methods share.
        templates: Its counterfactuals.
        splits: Its rows. A row's `text` is whatever string the task's model reads.
    """

    wording: ClassVar[Wording]
    settings: Any
    templates: Templates
    splits: Splits

    @staticmethod
    def of(settings: JobSettings) -> "Task":
        """The task that `settings` are for."""
        task: Task = pkgutil.resolve_name(settings.TASK)(settings)
        return task

    @property
    def lacks_intent(self) -> bool:
        """Whether a model must supply the secondary attribute of real rows."""
        return False

    def fingerprints(self) -> dict[str, Any]:
        """What each input holds, by the name that a message would give it."""
        found = {f"the {name} data": rows.digest() for name, rows in vars(self.splits).items()}
        given = {"the base model": self.settings.base, "the template file": self.settings.templates}
        return found | {name: path and of_file(path) for name, path in given.items()}

    @abc.abstractmethod
    def load_base(self, path: str) -> Any:
        """The user's own base model. Refuses one that is for another task."""

    @abc.abstractmethod
    def training_rows(self, settings: Any) -> Examples:
        """The training split as the method of `settings` needs it. Refuses one that it cannot."""

    @abc.abstractmethod
    def new_model(self, settings: Any) -> Any:
        """A new head on the pretrained encoder."""

    @abc.abstractmethod
    def counterfactuals(
        self, settings: Any, train: Examples, weights: pd.Series | None, tied: bool
    ) -> Any:
        """The batches of a method that trains on templates, after embeddings were `tied` or not."""

    @abc.abstractmethod
    def threshold(self, validation_scores: np.ndarray) -> float:
        """A model's operating point."""

    @abc.abstractmethod
    def evaluate(self, models: Mapping[str, Any], out: Path, **options: Any) -> "Evaluation":
        """Writes a run's tables and report. `options` are those of `rdi_tf.evaluate`."""

    @abc.abstractmethod
    def battery(self, config: "Config") -> "StudyTests":
        """What a study tests each model with."""
