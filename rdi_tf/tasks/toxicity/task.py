"""The toxicity task. Importing this loads no framework."""

import dataclasses
import math
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

import rdi_tf
from rdi_tf.counterfactuals.swaps import with_identities
from rdi_tf.counterfactuals.templates import load_templates
from rdi_tf.data.comments import Comments, read_comments
from rdi_tf.data.examples import Examples
from rdi_tf.data.sampling import Sampler
from rdi_tf.data.splits import make_splits
from rdi_tf.defaults import BACKBONE, FRAMED, GROUPS, TIED_SWAPS
from rdi_tf.errors import InputError
from rdi_tf.metrics.bootstrap import threshold_at_recall
from rdi_tf.reports.verdict import TOXICITY
from rdi_tf.tasks.toxicity.settings import Settings
from rdi_tf.workflows.run.task import Task

if TYPE_CHECKING:
    from rdi_tf.study.config import Config
    from rdi_tf.study.layout import StudyTests


class Toxicity(Task):
    """Comments, with identity as the primary attribute and intent as the secondary one."""

    wording = TOXICITY
    settings: Settings

    def __init__(self, settings: Settings) -> None:
        self.settings, self.templates = settings, load_templates(settings.templates)
        others = (
            None if p is None else self._read(p) for p in (settings.validation, settings.test)
        )
        self.splits = make_splits(self._read(settings.train, settings.weight_column), *others)

    def _read(self, path: str, weight_column: str | None = None) -> Comments:
        settings = self.settings
        return read_comments(
            path,
            text_column=settings.text_column,
            label_column=settings.label_column,
            identity_columns=settings.identity_columns,
            intent_column=settings.intent_column,
            split_column=settings.split_column,
            weight_column=weight_column,
            intents=self.templates.intents,
            encoding=settings.encoding,
            on_disk=True,
        )

    @property
    def lacks_intent(self) -> bool:
        """Whether a validation or test comment has none."""
        return not (all(self.splits.validation.intent) and all(self.splits.test.intent))

    def load_base(self, path: str) -> Any:
        """Any Keras model from strings to one logit, or a Hugging Face classifier."""
        from rdi_tf.models.loading import load_text_model

        return load_text_model(path)

    def training_rows(self, settings: Settings) -> Examples:
        """With identities if the method needs them, and otherwise without, to save memory."""
        recipe, train = settings.recipe, self.splits.train
        if recipe.identities:
            train = with_identities(train, self.templates)
            if not train.members.any(axis=None):
                raise InputError(
                    f"{train.source}: the method {settings.method} needs comments that name an "
                    "identity, and none does. Name their columns with --identity-columns."
                )
        else:
            train = dataclasses.replace(train, identities=train.identities.iloc[:, :0].copy())
        Sampler(train, settings.batch_size, recipe.balance)
        return train

    def new_model(self, settings: Settings) -> Any:
        """With the head that the settings ask for."""
        options: dict[str, Any] = {"max_length": settings.max_length, "dropout": settings.dropout}
        backbone, head = settings.backbone or BACKBONE, settings.chosen_head
        if head == "cls":
            return rdi_tf.TextClassifier.from_preset(backbone, **options)
        return rdi_tf.TokenClassifier.from_preset(backbone, pooling=head, **options)

    def counterfactuals(
        self, settings: Settings, train: Examples, weights: pd.Series | None, tied: bool
    ) -> Any:
        """Templates, framed comments and swaps, as the recipe has them."""
        recipe = settings.recipe
        return rdi_tf.rdi_dataset(
            train if recipe.replay else None,
            self.templates,
            weights=weights,
            groups=math.ceil(settings.batch_size * GROUPS / 32),
            framed=math.ceil(settings.batch_size * FRAMED / 32) * recipe.framed,
            swaps=recipe.swaps * (TIED_SWAPS if tied else 1),
            **settings.batching,
        )

    def threshold(self, validation_scores: np.ndarray) -> float:
        """The one that gives the settings' recall."""
        toxic = self.splits.validation.positive
        return threshold_at_recall(validation_scores, toxic, self.settings.recall)

    def evaluate(self, models: Mapping[str, Any], out: Path, **options: Any) -> "rdi_tf.Evaluation":
        """On the test split."""
        first = (
            f"Each threshold gives {self.settings.recall:.0%} recall on "
            f"{len(self.splits.validation):,} validation comments."
        )
        own = [] if self.lacks_intent else ["Intent comes from the data's own column."]
        options["notes"] = [first, *options["notes"], *own]
        return rdi_tf.evaluate(models, self.splits.test, out, templates=self.templates, **options)

    def battery(self, config: "Config") -> "StudyTests":
        """The test split, counterfactuals of it, and any public suites."""
        from rdi_tf.tasks.toxicity.study import ToxicityStudy

        return ToxicityStudy(self, config)
