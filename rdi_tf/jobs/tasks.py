"""Gives runs and studies each task's data, models and tests. Importing this loads no framework."""

import abc
import copy
import dataclasses
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from rdi_tf.counterfactuals.templates import Templates
from rdi_tf.data.comments import read_comments
from rdi_tf.data.contrast import read_contrast
from rdi_tf.data.examples import Examples
from rdi_tf.data.sampling import Splits, make_splits
from rdi_tf.defaults import RECALL
from rdi_tf.errors import InputError
from rdi_tf.evaluation.catalog import TOXICITY, Wording
from rdi_tf.evaluation.evaluation import Evaluation
from rdi_tf.evaluation.intervals import threshold_at_recall
from rdi_tf.evaluation.measure import measure
from rdi_tf.evaluation.suites import read_hatecheck
from rdi_tf.jobs.run_settings import Settings
from rdi_tf.storage.files import split_label
from rdi_tf.storage.fingerprints import of_file, of_value
from rdi_tf.training.recipes import Recipe, training_rows

if TYPE_CHECKING:
    from rdi_tf.training.debiasing import Debiased

# In layers times width squared, this is a 12-layer MiniLM. BERT-base is four times as large.
_SMALL_ENCODER = 12 * 384**2


class Task(abc.ABC):
    """One task's data, models and tests. The constructor reads and checks every file.

    Attributes:
        wording: The metrics that its reports show.
        settings: A run's settings, or the ones that a study's methods share.
        base: The user's own model to start from, if there is one.
        templates: Its counterfactuals.
        splits: Its rows. A row's `text` is whatever string the task's model reads.
    """

    wording: ClassVar[Wording]
    templates: Templates
    splits: Splits

    def __init__(self, settings: Any, base: str | None = None) -> None:
        self.settings = settings
        self.base: Any = base or settings.base

    def with_splits(self, splits: Splits) -> Self:
        """Returns a copy of this task with other rows."""
        task = copy.copy(self)
        task.splits = splits
        return task

    @property
    def lacks_intent(self) -> bool:
        """Whether a model must supply the secondary attribute of real rows."""
        return False

    @property
    def recall(self) -> float:
        """Target recall at which the guard compares rates."""
        return RECALL

    @property
    def training_summary(self) -> str:
        """A description of the data that the method trains on."""
        return self.splits.train.summary

    def fingerprints(self) -> dict[str, Any]:
        """Fingerprints each input, under the name that a message would give it."""
        return self.data_fingerprints() | {"the base model": self.base and of_file(self.base)}

    def data_fingerprints(self) -> dict[str, Any]:
        """Fingerprints every input except the base model."""
        found = {f"the {name} data": rows.digest() for name, rows in self.splits.parts.items()}
        templates = self.settings.templates
        return found | {"the template file": templates and of_file(templates)}

    def starting_model(self, settings: Any) -> Any:
        """Loads the user's base model, or puts a new head on the pretrained encoder."""
        import keras

        from rdi_tf.training.fitting import check_model

        keras.utils.set_random_seed(settings.seed)
        if self.base is None:
            return self.new_model(settings)
        model = self.load_base(self.base)
        try:
            check_model(model, settings.recipe, settings.precision)
        except InputError as error:
            raise InputError(f"{self.base}: {error}") from error
        return model

    def intent_model(self, start: Any, progress: bool) -> Any:
        """Loads the intent preset, or else trains a classifier, on `start`'s encoder if small."""
        from rdi_tf.models.classifier import TextClassifier
        from rdi_tf.training.train import default_intent_classifier

        settings, encoder = self.settings, self.settings.small_encoder
        if self.base and settings.backbone:
            encoder = settings.backbone
        elif isinstance(start, TextClassifier):
            size = start.backbone.num_layers * start.backbone.hidden_dim**2
            encoder = start if size <= _SMALL_ENCODER else encoder
        return default_intent_classifier(
            encoder,
            self.templates,
            steps=settings.intent_steps,
            learning_rate=settings.learning_rate,
            seed=settings.seed,
            progress=progress,
        )

    def train_base(self, model: Any, settings: Any, rows: Examples, **options: Any) -> Any:
        """Calls `train` as `settings` say, with any of its other `options`."""
        from rdi_tf.training.train import train

        recipe = settings.base_recipe(len(rows))
        return train(model, rows, recipe=recipe, seed=settings.seed, **options)

    def fix(
        self, base: Any, settings: Any, rows: Examples, changes: Any = (), **options: Any
    ) -> "Debiased":
        """Calls `debias` as `settings` say, with `changes` to the recipe and other `options`."""
        from rdi_tf.training.debiasing import debias

        recipe = dataclasses.replace(settings.recipe, **dict(changes))
        if recipe.from_start and recipe.trains:
            like = settings.base_recipe(len(rows))
            as_base = {name: getattr(like, name) for name in ("steps", "learning_rate", "frozen")}
            recipe = dataclasses.replace(recipe.without_anchor(), **as_base)
            options["start"] = self.starting_model(settings)
        options |= self.fix_options(rows, recipe, settings.seed)
        options |= {"templates": self.templates, "recall": self.recall, "seed": settings.seed}
        return debias(base, rows, self.splits.validation, recipe=recipe, **options)

    @property
    @abc.abstractmethod
    def notes(self) -> list[str]:
        """What the report says of the thresholds and the data."""

    @abc.abstractmethod
    def fix_options(self, rows: Any, recipe: Recipe, seed: int) -> dict[str, Any]:
        """Returns the arguments of `debias` that are particular to this task."""

    @abc.abstractmethod
    def load_base(self, path: str) -> Any:
        """Loads the user's own base model, and refuses one that is for another task."""

    @abc.abstractmethod
    def training_rows(self, settings: Any) -> Examples:
        """Returns the training rows for `settings`, and refuses any that the method cannot use."""

    @abc.abstractmethod
    def new_model(self, settings: Any) -> Any:
        """Builds a new head on the pretrained encoder."""

    @abc.abstractmethod
    def threshold(self, validation_scores: np.ndarray) -> float:
        """Chooses a model's threshold from its scores on the validation rows."""

    @abc.abstractmethod
    def evaluate(self, models: Mapping[str, Any], out: Path, **options: Any) -> Evaluation:
        """Writes a run's tables, report and any verdict. `options` are as for `evaluate`."""


class Toxicity(Task):
    """Comments, with identity as the primary attribute and intent as the secondary one."""

    wording = TOXICITY

    def __init__(self, settings: Any, base: str | None = None) -> None:
        super().__init__(settings, base)
        self.templates = settings.load_templates()
        self._contrast = self._hatecheck = None
        if settings.contrast:
            self._contrast = read_contrast(settings.contrast, encoding=settings.encoding)
        if settings.hatecheck:
            self._hatecheck = read_hatecheck(settings.hatecheck, settings.encoding)
        self.splits = self._read_splits()

    def _read_splits(self) -> Splits:
        paths = self.settings.validation, self.settings.test
        others = (None if path is None else self._read(path) for path in paths)
        return make_splits(self._read(self.settings.train, training=True), *others)

    def _with_chosen_label(self, rows: Examples) -> Examples:
        """Lets the label in `MODEL#LABEL` pick the main output, in place of the column's name."""
        chosen = self.base and split_label(self.base)[1]
        return dataclasses.replace(rows, label_column="") if chosen else rows

    def _read(self, path: str, *, training: bool = False) -> Examples:
        settings = self.settings
        reading = settings.reading | ({} if training else {"labels_file": None})
        rows = read_comments(
            path,
            **reading,
            split_column=settings.split_column,
            weight_column=settings.weight_column if training else None,
            intents=self.templates.intents,
            on_disk=True,
        )
        return self._with_chosen_label(rows)

    @property
    def lacks_intent(self) -> bool:
        """Whether a validation or test comment has none."""
        return not (all(self.splits.validation.intent) and all(self.splits.test.intent))

    @property
    def recall(self) -> float:
        """Target recall for choosing thresholds."""
        return float(self.settings.recall)

    @property
    def training_summary(self) -> str:
        """A description of the training rows and any contrast data."""
        if self._contrast is None or not self.settings.recipe.reads_contrast:
            return super().training_summary
        return f"{super().training_summary}, and {self._contrast.summary}"

    def data_fingerprints(self) -> dict[str, Any]:
        """Adds fingerprints of the contrast data, terms, frames and HateCheck."""
        contrast, suite = self._contrast, self._hatecheck
        return super().data_fingerprints() | {
            "the contrast data": None if contrast is None else contrast.digest(),
            "the terms": self.settings.terms and of_file(self.settings.terms),
            "the frames": self.settings.frames and of_file(self.settings.frames),
            "HateCheck": None if suite is None else of_value(list(suite.text)),
        }

    def load_base(self, path: str) -> Any:
        """Loads a classifier of text, with its outputs in the order of the data's labels."""
        from rdi_tf.models.loading import load_text_model
        from rdi_tf.models.logits import for_labels, labels_of

        model = load_text_model(path)
        try:
            model = for_labels(model, self.splits.train.labels_among(labels_of(model)))
        except InputError as error:
            raise InputError(f"{path}: {error}") from error
        _refuse_logged_scores(model, self.splits.train)
        return model

    def training_rows(self, settings: Settings) -> Examples:
        """Returns the training rows, with identities if the method needs them."""
        return training_rows(self.splits.train, self.templates, settings.recipe)

    def new_model(self, settings: Settings) -> Any:
        """Builds a classifier with the head that the settings ask for."""
        from rdi_tf.models.classifier import TextClassifier
        from rdi_tf.models.token_classifier import TokenClassifier

        options: dict[str, Any] = {"max_length": settings.max_length, "dropout": settings.dropout}
        if names := self.splits.train.label_names:
            options["labels"] = names
        backbone, head = settings.encoder, settings.chosen_head
        if head == "cls":
            return TextClassifier.from_preset(backbone, **options)
        return TokenClassifier.from_preset(backbone, pooling=head, **options)

    def fix_options(self, rows: Any, recipe: Recipe, seed: int) -> dict[str, Any]:
        """Passes any contrast data to a method that learns from it."""
        return {"contrast": self._contrast} if recipe.reads_contrast else {}

    def threshold(self, validation_scores: np.ndarray) -> float:
        """Chooses the threshold that gives the target recall."""
        toxic = self.splits.validation.positive
        return threshold_at_recall(validation_scores, toxic, self.settings.recall)

    @property
    def notes(self) -> list[str]:
        """Says how the thresholds were set, and where intent comes from if not from a model."""
        return [
            f"Each threshold was set to aim at {self.recall:.0%} recall on "
            f"{len(self.splits.validation):,} validation comments. The recall reached here is 1 "
            "minus the false negative rate.",
            *([] if self.lacks_intent else ["Intent comes from the data's own column."]),
        ]

    def evaluate(self, models: Mapping[str, Any], out: Path, **options: Any) -> Evaluation:
        """Measures the models on the test split, and gates the last against the first."""
        saving = {name: options.pop(name) for name in ("tfma", "beam_options")}
        options |= {"templates": self.templates, "hatecheck": self._hatecheck}
        found = measure(models, self.splits.test, **options)
        if len(models) > 1:
            found = found.judged(self.settings.config)
        return found.save(out, **saving)


# Labels are taken for logged scores if most of at least so many different fractions are this close
# to an output. That allows for rounding to two places, and for a few comments that were cut short.
_FEWEST_FRACTIONS, _MOST_FRACTIONS, _CLOSE, _MOST = 10, 50, 0.011, 0.8


def _refuse_logged_scores(model: Any, rows: Examples) -> None:
    """Refuses labels that are the model's own scores, by which every change would be an error."""
    from rdi_tf.models.scorer import Scorer

    for labels in rows.labels.T:
        fractions = np.flatnonzero(np.abs(labels - 0.5) < 0.5 - 2 * _CLOSE)
        places = np.sort(fractions[np.unique(labels[fractions], return_index=True)[1]])
        if len(places := places[:_MOST_FRACTIONS]) < _FEWEST_FRACTIONS:
            continue
        close = np.abs(Scorer(model).label_scores(rows.text[places]).T - labels[places]) < _CLOSE
        if close.mean(axis=1).max() >= _MOST:
            raise InputError(
                f"{rows.source}: its labels are this model's own scores, so they cannot show its "
                "errors. Name a column of people's labels with --label-column. For none, give "
                "rdi-tf debias --label-column ''."
            )
