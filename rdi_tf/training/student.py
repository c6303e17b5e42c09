"""Starts a new model that learns from the scores of another, its teacher."""

import dataclasses
import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from rdi_tf.counterfactuals.templates import Templates
from rdi_tf.data.examples import Examples
from rdi_tf.data.table import quoted
from rdi_tf.defaults import BATCH_SIZE
from rdi_tf.errors import InputError
from rdi_tf.evaluation.intervals import logit
from rdi_tf.evaluation.scores import scorer_of
from rdi_tf.methods import base as parts
from rdi_tf.models.classifier import TextClassifier
from rdi_tf.models.encoders.presets import load_checkpoint
from rdi_tf.models.loading import copy_of, served_model
from rdi_tf.models.logits import order_starting_with
from rdi_tf.models.low_rank import LowRank, in_precision
from rdi_tf.models.scorer import RememberingScorer, StoredScores, features_of
from rdi_tf.models.tokenizers.layer import whole_words
from rdi_tf.scoring.scorer import BatchScorer, FunctionScorer, score_in_batches
from rdi_tf.training.devices import chosen_precision
from rdi_tf.training.fitting import objective
from rdi_tf.training.recipes import Recipe

_LONGEST_WINDOW = 512
_STORED_TOGETHER = 8 * BATCH_SIZE
_REACH = (4.0, 8.0)  # The least and the most logits between a threshold and the furthest anchor.
_HEAD_ROWS, _RIDGE = 2000, 0.3
_ROUNDS = 10  # Validation, the searches for abusive sentences and words, and the batches.


class Teacher(BatchScorer):
    """Asks a Keras model, a function or a scorer for the scores of each text once.

    Args:
        model: The classifier. It is never trained.
        rows: Comments, whose labels become the first of its `labels`.
        precision: The precision in which a `TextClassifier` scores.

    Attributes:
        truncate: Whether it is known to read only the start of a long text.
    """

    def __init__(self, model: Any, rows: Examples, precision: str = "auto") -> None:
        self._scorer: BatchScorer
        if isinstance(model, keras.Model):
            model = served_model(model)
            self._scorer = RememberingScorer(
                in_precision(model, chosen_precision(precision, model))
            )
        elif callable(model):
            self._scorer = scorer_of(model, "the teacher")
        else:
            raise InputError(
                f"`model` is a {type(model).__name__}; pass a Keras model, a function from texts "
                "to scores, or an HTTPClassifier."
            )
        own = self._scorer.labels if len(self._scorer.labels) > 1 else ()
        self._order = order_starting_with(rows.labels_among(own), own) or [0]
        self.labels = tuple(own[place] for place in self._order if own)
        self.truncate = bool(getattr(model, "truncate", False))
        self._known: dict[str, np.ndarray] = {}
        self._announced = False

    @property
    def refused(self) -> set[str] | None:  # type: ignore[override]
        """The texts that the model has refused to judge."""
        return self._scorer.refused

    def announce(self, texts: int, rounds: int) -> None:
        """Has the model say what a whole job may cost. Later parts of that job say nothing."""
        if not self._announced:
            self._scorer.announce(texts, rounds)
        self._announced = True

    def store_in(self, folder: Path) -> None:
        """Keeps the scores in `folder`, with any that it holds. A service has its own cache."""
        if not self._scorer.metered:
            self._known = StoredScores(folder, self._known)

    def label_scores(
        self, texts: Iterable[str], batch_size: int = BATCH_SIZE, progress: str | None = None
    ) -> np.ndarray:
        """Returns `[n, labels]` probabilities."""

        def ask(batch: list[str], title: str | None = None) -> np.ndarray:
            found = self._scorer.label_scores(batch, progress=title)[:, self._order]
            self._known.update(zip(batch, found, strict=True))
            return found

        texts = list(texts)
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            if self._scorer.metered:
                ask(new, progress)
            else:
                # A function may pay for each batch, so none of its answers waits to be stored.
                size = BATCH_SIZE if isinstance(self._scorer, FunctionScorer) else _STORED_TOGETHER
                score_in_batches(ask, new, size, progress)
        return np.reshape([self._known[text] for text in texts], (-1, len(self._order)))


@dataclasses.dataclass(frozen=True)
class Anchors:
    """Turns a teacher's scores into logits from `low` to `high`, which a student can be held to."""

    teacher: Teacher
    low: float
    high: float

    @classmethod
    def of(cls, teacher: Teacher, logits: np.ndarray, thresholds: Sequence[float]) -> "Anchors":
        """Sets the range by the `logits` of some comments.

        A score of exactly 0 or 1 has no logit, and is put as far from the thresholds as the
        furthest other score. A teacher that gives nothing but verdicts gets the least reach.
        """
        cuts = logit(np.array(thresholds))
        graded = logits[(logit(0.0) < logits) & (logits < logit(1.0))]
        reach = np.clip(np.abs(graded - cuts[0]).max(initial=0), *_REACH)
        return cls(teacher, cuts.min() - reach, cuts.max() + reach)

    def __call__(self, texts: Iterable[bytes], progress: str | None = None) -> np.ndarray:
        """Returns the `[n, labels]` logits of the texts of some batches."""
        decoded = [text.decode(errors="replace") for text in texts]
        return logit(self.teacher.label_scores(decoded, progress=progress)).clip(
            self.low, self.high
        )


def check_recipe(recipe: Recipe, has_batches: bool) -> None:
    """Refuses what cannot go with a student."""
    if has_batches or recipe.ensemble or not (recipe.trains and recipe.reads_traffic):
        raise InputError("a `student` needs the method `rdi`, which makes its own batches.")
    if parts.BASE_LOGITS not in parts.needs(objective(recipe)):
        raise InputError("a `student` learns from its anchors, and this method has none.")
    if recipe.budget is not None:
        raise InputError("a `student` has no guard, so it takes no `budget`.")


def new_student(student: str | TextClassifier, teacher: Teacher, in_place: bool) -> TextClassifier:
    """Puts a head with the teacher's labels on a pretrained encoder, or takes a classifier."""
    if not isinstance(student, keras.Model):
        backbone, tokenizer = load_checkpoint(str(student), dropout=0.0)
        window = min(backbone.max_sequence_length, _LONGEST_WINDOW)
        return TextClassifier(
            backbone, tokenizer, max_length=window, truncate=teacher.truncate, labels=teacher.labels
        )
    if type(student) is not TextClassifier or student.labels != teacher.labels:
        raise InputError(
            "`student` must be the name of an encoder, or a `TextClassifier.from_preset` with the "
            f"model's labels, which are {quoted(teacher.labels) or 'one, with no name'}."
        )
    return student if in_place else copy_of(student)


class LowRankWithHead(LowRank):
    """Low-rank updates that train the classifier's head too, in place."""

    def __init__(self, classifier: TextClassifier, *options: Any) -> None:
        super().__init__(classifier, *options)
        self.head = classifier.head


def start_head(student: TextClassifier, batches: tf.data.Dataset, recipe: Recipe) -> None:
    """Fits the head to the first anchors of `batches`, by ridge regression on the features."""
    steps = min(math.ceil(_HEAD_ROWS / recipe.batch_size), recipe.steps)
    first = [x for x, *_ in batches.take(steps).as_numpy_iterator()]
    names = [name for name in (parts.BASE_LOGITS, parts.OTHER_BASE_LOGITS) if name in first[0]]
    anchors = np.concatenate([np.column_stack([x[name] for name in names]) for x in first])
    features = features_of(student, [text for x in first for text in x[parts.REPLAY]])
    centred = features - features.mean(axis=0)
    scatter = centred.T @ centred
    ridge = _RIDGE * scatter.diagonal().mean() * np.eye(len(scatter))
    kernel = np.linalg.solve(scatter + ridge, centred.T @ anchors)
    student.head.set_weights([kernel, (anchors - features @ kernel).mean(axis=0)])


def most_asked(
    student: TextClassifier, rows: int, recipe: Recipe, templates: Templates, thresholds: int
) -> tuple[int, int]:
    """Bounds what training on so many comments asks of a teacher that has so many thresholds.

    Returns:
        The most texts, and the most rounds in which they are asked for.
    """
    writing, total = recipe.writing, recipe.steps * recipe.batch_size
    real = math.ceil(total * (1 - recipe.mixed))
    searched = 2 * writing.sentences + writing.words + writing.statements
    searched += math.ceil(len(whole_words(student.tokenizer)) / 12) + 12 * writing.dozens
    searched += len(templates.file.primary.terms)
    everyday = recipe.per_step(recipe.everyday)
    groups = recipe.per_step(recipe.groups) + recipe.per_step(recipe.framed) + everyday
    if parts.GROUP_BASE_LOGITS in parts.needs(objective(recipe)):
        written = 4 * groups
    else:
        # Everyday groups come last, and two of their four texts are abuse.
        read = groups if thresholds > 1 else min(groups, recipe.read_groups)
        written = 4 * read - 2 * max(read - (groups - everyday), 0) * bool(templates.everyday.kinds)
        written += 2 * everyday * (not recipe.clears_quotes(student.backbone.hidden_dim))
    # Where abuse is rare, the search for it reads every comment.
    return rows + total - real + searched + recipe.steps * written, rows // real + _ROUNDS
