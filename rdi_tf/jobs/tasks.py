"""What a run or a study needs from a task. Importing this loads no framework.

The toxicity task. Importing this loads no framework.
The coreference task. Importing this loads no framework.
"""

import abc
import copy
import dataclasses
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from rdi_tf.coref.counterfactuals import load_pair_templates, pair_dataset
from rdi_tf.coref.evaluate import COREFERENCE, PairEvaluator, best_threshold
from rdi_tf.coref.pairs import Pairs, read_pairs
from rdi_tf.counterfactuals.templates import Templates, load_templates
from rdi_tf.data.comments import Comments, read_comments
from rdi_tf.data.contrast import read_contrast
from rdi_tf.data.examples import Examples
from rdi_tf.data.sampling import Splits, make_splits
from rdi_tf.data.table import key
from rdi_tf.defaults import BACKBONE, RECALL
from rdi_tf.errors import InputError
from rdi_tf.evaluation.intervals import threshold_at_recall
from rdi_tf.evaluation.measure import Evaluation, evaluate
from rdi_tf.evaluation.report.verdict import TOXICITY, Wording
from rdi_tf.evaluation.suites import read_hatecheck
from rdi_tf.jobs.run_settings import ROBERTA, CorefSettings, Settings
from rdi_tf.storage.files import split_label
from rdi_tf.storage.fingerprints import of_file, of_value
from rdi_tf.training.recipes import Recipe, training_rows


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
        from rdi_tf.models.loading import load_text_model
        from rdi_tf.models.logits import labels_of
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
        from rdi_tf.coref.model import SpanPairClassifier
        from rdi_tf.models.loading import load_model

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
        from rdi_tf.coref.model import AttentionPairClassifier, SpanPairClassifier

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
        from rdi_tf.coref.evaluate import evaluate_pairs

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
