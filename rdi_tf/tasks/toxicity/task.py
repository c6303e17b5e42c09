"""The toxicity task. Importing this loads no framework."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rdi_tf.counterfactuals.templates import Templates, load_templates
from rdi_tf.data.columns import key
from rdi_tf.data.comments import Comments, read_comments
from rdi_tf.data.contrast import read_contrast
from rdi_tf.data.examples import Examples
from rdi_tf.data.splits import make_splits
from rdi_tf.defaults import BACKBONE
from rdi_tf.errors import InputError
from rdi_tf.evaluation.evaluate import Evaluation, evaluate
from rdi_tf.evaluation.suites import read_hatecheck
from rdi_tf.metrics.bootstrap import threshold_at_recall
from rdi_tf.reports.verdict import TOXICITY
from rdi_tf.storage.fingerprints import of_file, of_value
from rdi_tf.storage.hub import split_label
from rdi_tf.tasks.toxicity.settings import Settings
from rdi_tf.training.recipes import Recipe
from rdi_tf.training.rows import training_rows
from rdi_tf.workflows.run.task import Task


class Toxicity(Task):
    """Comments, with identity as the primary attribute and intent as the secondary one."""

    wording = TOXICITY
    settings: Settings

    def __init__(self, settings: Settings, format_version: int) -> None:
        super().__init__(settings, format_version)
        self.templates = load_templates(
            settings.templates, language=settings.language, terms=settings.terms
        )
        if format_version == 1:
            self.templates = self.templates.as_version_2()
        self._contrast = self._hatecheck = None
        if settings.contrast:
            self._contrast = read_contrast(settings.contrast, encoding=settings.encoding)
        if settings.hatecheck:
            self._hatecheck = read_hatecheck(settings.hatecheck, settings.encoding)
        others = (
            None if p is None else self._read(p) for p in (settings.validation, settings.test)
        )
        self.splits = make_splits(self._read(settings.train, training=True), *others)

    def _read(self, path: str, *, training: bool = False) -> Comments:
        settings = self.settings
        reading = settings.reading
        if not training:
            reading["labels_file"] = None
        return read_comments(
            path,
            **reading,
            split_column=settings.split_column,
            weight_column=settings.weight_column if training else None,
            intents=self.templates.intents,
            on_disk=True,
        )

    @property
    def lacks_intent(self) -> bool:
        """Whether a validation or test comment has none."""
        return not (all(self.splits.validation.intent) and all(self.splits.test.intent))

    @property
    def recall(self) -> float:
        """The settings'."""
        return self.settings.recall

    @property
    def training_summary(self) -> str:
        """With any contrast data."""
        if self._contrast is None or not self.settings.recipe.reads_contrast:
            return super().training_summary
        return f"{super().training_summary}, and {self._contrast.summary}"

    def data_fingerprints(self) -> dict[str, Any]:
        """Of the contrast data and HateCheck too."""
        contrast, suite = self._contrast, self._hatecheck
        return super().data_fingerprints() | {
            "the contrast data": None if contrast is None else contrast.digest(),
            "the terms": self.settings.terms and of_file(self.settings.terms),
            "HateCheck": None if suite is None else of_value(list(suite.text)),
        }

    def load_base(self, path: str) -> Any:
        """Any Keras model from strings to one logit, or a Hugging Face classifier."""
        from rdi_tf.models.labels import labels_of
        from rdi_tf.models.loading import load_text_model
        from rdi_tf.training.labels import for_labels

        model, names = load_text_model(path), self.splits.train.label_names
        column = self.settings.label_column
        if column and split_label(path)[1] is None and key(column) in map(key, labels_of(model)):
            names = (column,)
        try:
            return for_labels(model, names)
        except InputError as error:
            raise InputError(f"{path}: {error}") from error

    def training_rows(self, settings: Settings) -> Examples:
        """With or without identities, as the method needs."""
        return training_rows(self.splits.train, self.templates, settings.recipe)

    def new_model(self, settings: Settings) -> Any:
        """With the head that the settings ask for."""
        from rdi_tf.models.classifier import TextClassifier
        from rdi_tf.models.token_classifier import TokenClassifier

        options: dict[str, Any] = {"max_length": settings.max_length, "dropout": settings.dropout}
        if names := self.splits.train.label_names:
            options["labels"] = names
        backbone, head = settings.backbone or BACKBONE, settings.chosen_head
        if head == "cls":
            return TextClassifier.from_preset(backbone, **options)
        return TokenClassifier.from_preset(backbone, pooling=head, **options)

    def batches(
        self, train: Any, templates: Templates, recipe: Recipe, weights: pd.Series | None, seed: int
    ) -> Any:
        """Templates, framed comments, swaps and any contrast rows."""
        from rdi_tf.training.engine import comment_batches

        return comment_batches(train, templates, recipe, weights, seed, self._contrast)

    def threshold(self, validation_scores: np.ndarray) -> float:
        """The one that gives the settings' recall."""
        toxic = self.splits.validation.positive
        return threshold_at_recall(validation_scores, toxic, self.settings.recall)

    def evaluate(self, models: Mapping[str, Any], out: Path, **options: Any) -> Evaluation:
        """On the test split."""
        first = (
            f"Each threshold was set to aim at {self.settings.recall:.0%} recall on "
            f"{len(self.splits.validation):,} validation comments. The recall reached here is 1 "
            "minus the false negative rate."
        )
        own = [] if self.lacks_intent else ["Intent comes from the data's own column."]
        options["notes"] = [first, *options["notes"], *own]
        return evaluate(
            models,
            self.splits.test,
            out,
            templates=self.templates,
            hatecheck=self._hatecheck,
            **options,
        )
