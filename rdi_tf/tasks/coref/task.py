"""The coreference task. Importing this loads no framework."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

import rdi_tf
from rdi_tf.data.splits import make_splits
from rdi_tf.defaults import BACKBONE
from rdi_tf.errors import InputError
from rdi_tf.tasks.coref.counterfactuals import load_pair_templates, pair_dataset
from rdi_tf.tasks.coref.metrics import PairEvaluator, best_threshold
from rdi_tf.tasks.coref.pairs import Pairs, read_pairs
from rdi_tf.tasks.coref.settings import CorefSettings
from rdi_tf.tasks.coref.wording import COREFERENCE
from rdi_tf.workflows.run.task import Task

if TYPE_CHECKING:
    from rdi_tf.study.config import Config
    from rdi_tf.study.layout import StudyTests


class Coreference(Task):
    """Pairs, with the pronoun's gender as the primary attribute and profession as the secondary."""

    wording = COREFERENCE
    settings: CorefSettings
    splits: Any

    def __init__(self, settings: CorefSettings) -> None:
        self.settings, self.templates = settings, load_pair_templates(settings.templates)
        options: dict[str, Any] = {"encoding": settings.encoding}
        train = read_pairs(*settings.train, document_pronouns=settings.document_pronouns, **options)
        if {"occupation", "stereotype"} & set(train.table):
            raise InputError("Winogender and WinoBias only report: leave them out of --train.")
        held = (
            read_pairs(path, **options) if path else None
            for path in (settings.validation, settings.test)
        )
        self.splits = make_splits(train, *held)
        self._suites = PairEvaluator.read(
            self.splits.test, settings.winogender, settings.winobias, **options
        )

    @property
    def tests(self) -> PairEvaluator:
        """The test split, as a study may have sampled it, and the two suites."""
        return PairEvaluator(self.splits.test, self._suites.winogender, self._suites.winobias)

    def fingerprints(self) -> dict[str, Any]:
        """The suites' too."""
        suites = {name: getattr(self._suites, name) for name in ("winogender", "winobias")}
        return super().fingerprints() | {n: pairs and pairs.digest() for n, pairs in suites.items()}

    def load_base(self, path: str) -> Any:
        """An earlier run's `base.keras` or `model.keras`."""
        model = rdi_tf.load_model(path, compile=False)
        if not isinstance(model, rdi_tf.SpanPairClassifier):
            raise InputError(f"{path}: --base must be a SpanPairClassifier.")
        return model

    def training_rows(self, settings: CorefSettings) -> Pairs:
        """Every method takes them as they are."""
        train: Pairs = self.splits.train
        return train

    def new_model(self, settings: CorefSettings) -> Any:
        """A pair classifier."""
        return rdi_tf.SpanPairClassifier.from_preset(
            settings.backbone or BACKBONE, max_length=settings.max_length, dropout=settings.dropout
        )

    def counterfactuals(
        self, settings: CorefSettings, train: Any, weights: pd.Series | None, tied: bool
    ) -> Any:
        """Templates, and swaps of real pairs if the recipe has them."""
        groups, swaps = math.ceil(settings.batch_size / 4), settings.recipe.swaps
        return pair_dataset(train, self.templates, groups=groups, swaps=swaps, **settings.batching)

    def threshold(self, validation_scores: np.ndarray) -> float:
        """The one with the best F1."""
        return best_threshold(validation_scores, self.splits.validation.positive)

    def evaluate(self, models: Mapping[str, Any], out: Path, **options: Any) -> "rdi_tf.Evaluation":
        """On the test split and the suites."""
        options["notes"] = [*self.notes, *options["notes"]]
        return rdi_tf.evaluate_pairs(models, out=out, **self.tests.sets, **options)

    @property
    def notes(self) -> list[str]:
        """What a run and a study both say of their figures."""
        return [
            f"Each threshold gives the best F1 on {len(self.splits.validation):,} validation "
            "pairs. On Winogender and WinoBias a model picks the better of two candidates.",
            f"Training takes up to {self.settings.document_pronouns} pronouns from each CoNLL "
            "document, if it has any.",
        ]

    def battery(self, config: "Config") -> "StudyTests":
        """The same tests as a run's."""
        from rdi_tf.tasks.coref.study import CorefStudy

        return CorefStudy(self, config)
