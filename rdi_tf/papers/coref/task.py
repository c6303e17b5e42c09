"""Gives runs and studies the data, models and tests of coreference."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from rdi_tf.data.sampling import make_splits
from rdi_tf.errors import InputError
from rdi_tf.evaluation.catalog import COREFERENCE
from rdi_tf.evaluation.evaluation import Evaluation
from rdi_tf.jobs.tasks import Task
from rdi_tf.papers.coref.counterfactuals import load_pair_templates, pair_dataset
from rdi_tf.papers.coref.evaluate import PairEvaluator, best_threshold, evaluate_pairs
from rdi_tf.papers.coref.pairs import Pairs, read_pairs
from rdi_tf.papers.coref.settings import CorefSettings
from rdi_tf.training.recipes import Recipe


class Coreference(Task):
    """Pairs, with the pronoun's gender as the primary attribute and profession as the secondary."""

    wording = COREFERENCE
    settings: CorefSettings
    splits: Any

    def __init__(self, settings: CorefSettings) -> None:
        super().__init__(settings)
        self.templates = load_pair_templates(settings.templates)
        train = self._read_train(settings)
        validation, test, winogender, winobias = (
            read_pairs(path, encoding=settings.encoding) if path else None
            for path in (settings.validation, settings.test, settings.winogender, settings.winobias)
        )
        self.splits = make_splits(train, validation, test)
        self._suites = PairEvaluator(self.splits.test, winogender, winobias)

    def _read_train(self, settings: CorefSettings) -> Pairs:
        train = read_pairs(
            *settings.train,
            encoding=settings.encoding,
            document_pronouns=settings.document_pronouns,
        )
        if {"occupation", "stereotype"} & set(train.table):
            raise InputError("Winogender and WinoBias only report: leave them out of --train.")
        return train

    @property
    def tests(self) -> PairEvaluator:
        """The test split, as a study may have sampled it, and the two suites."""
        return PairEvaluator(self.splits.test, self._suites.winogender, self._suites.winobias)

    def data_fingerprints(self) -> dict[str, Any]:
        """Adds fingerprints of Winogender and WinoBias."""
        suites = {name: getattr(self._suites, name) for name in ("winogender", "winobias")}
        return super().data_fingerprints() | {
            n: pairs and pairs.digest() for n, pairs in suites.items()
        }

    def load_base(self, path: str) -> Any:
        """Loads an earlier run's `base.keras` or `model.keras`."""
        from rdi_tf.models.loading import load_model
        from rdi_tf.papers.coref.model import SpanPairClassifier

        model = load_model(path, compile=False)
        if not isinstance(model, SpanPairClassifier):
            raise InputError(f"{path}: --base must be a SpanPairClassifier.")
        return model

    def training_rows(self, settings: CorefSettings) -> Pairs:
        """Returns the training pairs, read again if `settings` take more or fewer pronouns."""
        train: Pairs = self.splits.train
        if settings.document_pronouns == self.settings.document_pronouns:
            return train
        others = self._read_train(settings)
        return others[others.table["document"].isin(train.table["document"]).to_numpy()]

    def new_model(self, settings: CorefSettings) -> Any:
        """Builds a pair classifier that reads attention, if the encoder shows it."""
        from rdi_tf.papers.coref.model import AttentionPairClassifier, SpanPairClassifier

        name, length = settings.encoder, settings.max_length
        model = SpanPairClassifier.from_preset(name, max_length=length, dropout=settings.dropout)
        if not model.is_fast:
            return model
        return AttentionPairClassifier(model.backbone, model.tokenizer, max_length=length)

    def fix_options(self, rows: Any, recipe: Recipe, seed: int) -> dict[str, Any]:
        """Passes batches of pairs, with templates and swaps if the recipe has them."""
        from rdi_tf.training.datasets import comment_dataset

        shared: dict[str, Any] = {"batch_size": recipe.batch_size, "seed": seed + 1}
        if not recipe.groups:
            return {"batches": comment_dataset(rows, **shared)}
        groups, swaps = recipe.per_step(recipe.groups), recipe.swaps > 0
        return {"batches": pair_dataset(rows, self.templates, groups=groups, swaps=swaps, **shared)}

    def threshold(self, validation_scores: np.ndarray) -> float:
        """Chooses the threshold with the best F1."""
        return best_threshold(validation_scores, self.splits.validation.positive)

    def evaluate(self, models: Mapping[str, Any], out: Path, **options: Any) -> Evaluation:
        """Evaluates the models on the test split, Winogender and WinoBias."""
        options.update(self.tests.sets)
        return evaluate_pairs(models, out=out, **options)

    @property
    def notes(self) -> list[str]:
        """The notes on thresholds and training data that runs and studies both show."""
        return [
            f"Each threshold gives the best F1 on {len(self.splits.validation):,} validation "
            "pairs. On Winogender and WinoBias a model picks the better of two candidates.",
            f"Training takes up to {self.settings.document_pronouns} pronouns from each CoNLL "
            "document, if it has any.",
        ]
