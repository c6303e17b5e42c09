"""The coreference task. Importing this loads no framework."""

import dataclasses
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rdi_tf.counterfactuals.templates import Templates
from rdi_tf.data.splits import make_splits
from rdi_tf.defaults import BACKBONE
from rdi_tf.errors import InputError
from rdi_tf.evaluation.evaluate import Evaluation
from rdi_tf.tasks.coref.counterfactuals import load_pair_templates, pair_dataset
from rdi_tf.tasks.coref.metrics import PairEvaluator, best_threshold
from rdi_tf.tasks.coref.pairs import Pairs, read_pairs
from rdi_tf.tasks.coref.settings import ROBERTA, CorefSettings
from rdi_tf.tasks.coref.wording import COREFERENCE
from rdi_tf.training.recipes import Recipe
from rdi_tf.workflows.run.task import Task


@dataclasses.dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class _Version1Pairs(Pairs):
    """Held out as format version 1 did it, so that a stored run or study keeps its splits."""

    def _draws(self, split: str) -> np.ndarray:
        names = (f"{split}{document}".encode() for document in self.table["document"])
        return np.array([zlib.crc32(name) / 2**32 for name in names])


class Coreference(Task):
    """Pairs, with the pronoun's gender as the primary attribute and profession as the secondary."""

    wording = COREFERENCE
    settings: CorefSettings
    splits: Any

    def __init__(self, settings: CorefSettings, format_version: int) -> None:
        super().__init__(settings, format_version)
        self.templates = load_pair_templates(settings.templates)
        options: dict[str, Any] = {"encoding": settings.encoding}
        train = self._read_train(settings)
        held = (
            read_pairs(path, **options) if path else None
            for path in (settings.validation, settings.test)
        )
        self.splits = make_splits(train, *held)
        self._suites = PairEvaluator.read(
            self.splits.test, settings.winogender, settings.winobias, **options
        )

    def _read_train(self, settings: CorefSettings) -> Pairs:
        train = read_pairs(
            *settings.train,
            encoding=settings.encoding,
            document_pronouns=settings.document_pronouns,
        )
        if {"occupation", "stereotype"} & set(train.table):
            raise InputError("Winogender and WinoBias only report: leave them out of --train.")
        return _Version1Pairs(**vars(train)) if self.format_version == 1 else train

    @property
    def tests(self) -> PairEvaluator:
        """The test split, as a study may have sampled it, and the two suites."""
        return PairEvaluator(self.splits.test, self._suites.winogender, self._suites.winobias)

    def data_fingerprints(self) -> dict[str, Any]:
        """The suites' too."""
        suites = {name: getattr(self._suites, name) for name in ("winogender", "winobias")}
        return super().data_fingerprints() | {
            n: pairs and pairs.digest() for n, pairs in suites.items()
        }

    def load_base(self, path: str) -> Any:
        """An earlier run's `base.keras` or `model.keras`."""
        from rdi_tf.models.loading import load_model
        from rdi_tf.tasks.coref.model import SpanPairClassifier

        model = load_model(path, compile=False)
        if not isinstance(model, SpanPairClassifier):
            raise InputError(f"{path}: --base must be a SpanPairClassifier.")
        return model

    def training_rows(self, settings: CorefSettings) -> Pairs:
        """Read again if `settings` take another number of pronouns from a document."""
        train: Pairs = self.splits.train
        if settings.document_pronouns == self.settings.document_pronouns:
            return train
        others = self._read_train(settings)
        return others[others.table["document"].isin(train.table["document"]).to_numpy()]

    def new_model(self, settings: CorefSettings) -> Any:
        """One that reads attention, if the encoder shows it. Format version 1 had none such."""
        from rdi_tf.tasks.coref.attention import AttentionPairClassifier
        from rdi_tf.tasks.coref.model import SpanPairClassifier

        first, length = self.format_version == 1, settings.max_length
        name = settings.backbone or (BACKBONE if first else ROBERTA)
        model = SpanPairClassifier.from_preset(name, max_length=length, dropout=settings.dropout)
        if first or not model.is_fast:
            return model
        return AttentionPairClassifier(model.backbone, model.tokenizer, max_length=length)

    def batches(
        self, train: Any, templates: Templates, recipe: Recipe, weights: pd.Series | None, seed: int
    ) -> Any:
        """Templates, and swaps of real pairs if the recipe has them."""
        return pair_dataset(
            train,
            templates,
            batch_size=recipe.batch_size,
            groups=recipe.per_step(recipe.groups),
            seed=seed,
            balance=recipe.balance,
            swaps=recipe.swaps > 0,
        )

    def threshold(self, validation_scores: np.ndarray) -> float:
        """The one with the best F1."""
        return best_threshold(validation_scores, self.splits.validation.positive)

    def evaluate(self, models: Mapping[str, Any], out: Path, **options: Any) -> Evaluation:
        """On the test split and the suites."""
        from rdi_tf.tasks.coref.evaluate import evaluate_pairs

        options["notes"] = [*self.notes, *options["notes"]]
        options.update(self.tests.sets)
        return evaluate_pairs(models, out=out, **options)

    @property
    def notes(self) -> list[str]:
        """What a run and a study both say of their figures."""
        return [
            f"Each threshold gives the best F1 on {len(self.splits.validation):,} validation "
            "pairs. On Winogender and WinoBias a model picks the better of two candidates.",
            f"Training takes up to {self.settings.document_pronouns} pronouns from each CoNLL "
            "document, if it has any.",
        ]
