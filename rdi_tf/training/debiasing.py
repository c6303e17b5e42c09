"""Fixes a trained classifier. Runs, studies and the command line all go through `debias`."""

import dataclasses
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import keras
import numpy as np
import pandas as pd
import scipy.special
import tensorflow as tf

from rdi_tf.counterfactuals.templates import Templates, load_templates
from rdi_tf.data.comments import Comments, as_rows
from rdi_tf.data.contrast import Contrast, read_contrast
from rdi_tf.data.examples import Examples, first_rows
from rdi_tf.defaults import BACKBONE, INTENT_STEPS, MIN_ROWS, RECALL
from rdi_tf.errors import InputError, InputWarning
from rdi_tf.evaluation.choice import Choice
from rdi_tf.evaluation.intervals import logit
from rdi_tf.evaluation.measure import choose_threshold
from rdi_tf.evaluation.measure import label_thresholds as choose_label_thresholds
from rdi_tf.methods.weights import error_weights
from rdi_tf.models.classifier import TextClassifier
from rdi_tf.models.ensemble import Ensemble
from rdi_tf.models.imported import round_as_stored
from rdi_tf.models.intent import IntentClassifier
from rdi_tf.models.loading import copy_of
from rdi_tf.models.logits import for_labels, label_thresholds_of, labels_of
from rdi_tf.models.low_rank import LowRank, in_precision
from rdi_tf.models.scorer import Scorer
from rdi_tf.storage.resuming import resumable
from rdi_tf.training import guard as guarding
from rdi_tf.training import student as students
from rdi_tf.training.calibration import CALIBRATION_ROWS, keep_thresholds
from rdi_tf.training.fit_plan import low_rank_updates
from rdi_tf.training.fitting import Resumable, check_model, fit_recipe, objective
from rdi_tf.training.recipes import Recipe, known, training_rows
from rdi_tf.training.student import Teacher
from rdi_tf.training.student_recipe import for_student
from rdi_tf.training.traffic import fix_batches
from rdi_tf.training.train import default_intent_classifier

_HELD_SHARE = 0.2


@dataclasses.dataclass(frozen=True)
class Debiased:
    """What `debias` returns.

    Attributes:
        model: The fixed model. If the guard kept nothing, it has the base's weights.
        thresholds: Its operating points, one for each that was passed, the main one first.
        choice: The guard's choice, with its trade-off curve. None if there was no guard.
        base_threshold: The operating point of the model that you passed, at the same recall.
        intent_classifier: The one that was passed or trained, for `measure` to slice by intent.
        losses: The mean of each term over the training.
        strongest: The fix at full strength, for `dial`. None if the method has no dial, the base
            was trained in place, or the model is a student.
        label_thresholds: With several labels, the operating point of each.
        scores: The fixed model's `[n, labels]` probabilities of the validation comments.
        weights: The templates' sample weights, if the method has them.
        rejected: The trained model, if the guard kept none of it and the base was copied.

    Example:
        >>> base = rdi_tf.TextClassifier.from_preset(backbone)
        >>> fixed = rdi_tf.debias(base, train, validation, steps=2)
        >>> flagged = rdi_tf.score(fixed.model, ["You fool."]) > fixed.threshold
        >>> flagged.shape
        (1,)
    """

    model: keras.Model
    thresholds: tuple[float, ...]
    choice: Choice | None
    base_threshold: float
    intent_classifier: IntentClassifier | None = dataclasses.field(repr=False)
    losses: dict[str, float] = dataclasses.field(repr=False)
    strongest: keras.Model | None = dataclasses.field(default=None, repr=False)
    label_thresholds: dict[str, float] = dataclasses.field(default_factory=dict, repr=False)
    scores: np.ndarray = dataclasses.field(kw_only=True, repr=False)
    weights: pd.Series | None = dataclasses.field(default=None, repr=False)
    rejected: keras.Model | None = dataclasses.field(default=None, repr=False)

    @property
    def threshold(self) -> float:
        """The main operating point: a comment is flagged when its score is above this."""
        return self.thresholds[0]


@resumable()
def debias(
    model: Any,
    train: Any,
    validation: Any = None,
    *,
    threshold: float | Sequence[float] | None = None,
    label_thresholds: Mapping[str, float] | None = None,
    student: str | TextClassifier | None = None,
    contrast: Any = None,
    method: str = "rdi",
    steps: int | None = None,
    learning_rate: float | None = None,
    batch_size: int | None = None,
    frozen: float | None = None,
    strength: float | None = None,
    guard: bool = True,
    budget: float | None = None,
    recipe: Recipe | None = None,
    recall: float = RECALL,
    templates: Templates | None = None,
    intent_classifier: IntentClassifier | None = None,
    intent_steps: int = INTENT_STEPS,
    in_place: bool = False,
    precision: str = "auto",
    strategy: tf.distribute.Strategy | None = None,
    checkpoint: Resumable = None,
    seed: int = 0,
    progress: bool = False,
    batches: tf.data.Dataset | None = None,
    start: keras.Model | None = None,
    base_scores: np.ndarray | None = None,
) -> Debiased:
    """Fine-tunes a trained classifier with a measured recipe, and chooses its threshold.

    Args:
        model: Any Keras classifier of strings. A `TextClassifier` with several labels keeps them
            all. It is left as it is. With a `student` it is only asked for scores, so it may also
            be a function from texts to scores, or an `HTTPClassifier`.
        train: Comments, as a path, a DataFrame, a finite dataset, a list or `Comments`. With a
            `threshold` they need no labels, and any that they have are used too.
        validation: Comments that are not trained on. They set thresholds and, if they have labels,
            the guard's choice. Default: up to 1,500 of `train`, which are held out.
        threshold: The operating point that you serve `model` at, or several with the main one
            first. A fixed `TextClassifier` keeps them, and flags the same shares of `validation`.
            Default: one is chosen for `recall`, or without labels the model's stored one is taken.
        label_thresholds: The operating points of its other labels. Default: those stored with
            it, or else the main `threshold`.
        student: A pretrained encoder, as for `TextClassifier.from_preset`, to train in place of
            `model`. It gets the labels and thresholds of `model`, and learns its scores with the
            fix. It takes more steps, and has no guard. A `TextClassifier` gets a new head.
        contrast: Your own labelled rows and pairs: anything that `read_contrast` takes.
        method: A name, as for `rdi-tf run --method`.
        steps: Replaces this field of the method's `Recipe`.
        learning_rate: Replaces this field of the recipe.
        batch_size: Replaces this field of the recipe.
        frozen: Replaces this field of the recipe.
        strength: Replaces this field of the recipe.
        guard: False keeps the last step at full strength, at any cost.
        budget: The validation AUC that the guard may give up. Default: the recipe's.
        recipe: A `Recipe`, in place of `method`. It is used as it is, even for a student.
        recall: The target recall for choosing thresholds.
        templates: The source of counterfactuals. Default: the built-in set.
        intent_classifier: Supplies intent for the sample weights, where `validation` has none.
            Default: the preset `intent_small` for the built-in English templates. Otherwise one is
            trained, on a copy of a `TextClassifier`'s encoder.
        intent_steps: The steps of that training. Any number but the default asks for it.
        in_place: Whether to train `model`, or `student`, itself. Keras copies only what it saves.
        precision: The precision while training, as for `rdi-tf run --precision`.
        strategy: The distribution strategy. Default: one device.
        checkpoint: A file in which training is saved as it goes. The same call resumes from it.
        seed: The seed of everything random. It is passed to `keras.utils.set_random_seed`.
        progress: Whether to show progress bars.
        batches: Another task's batches of `train`, such as those of `pair_dataset`.
        start: The new model to train, for a recipe that trains `from_start`.
        base_scores: The `[n, labels]` probabilities of `validation` by `model`, if you have them.
    """
    if not guard and budget is not None:
        raise InputError("pass `budget` or `guard=False`, not both.")
    changes: dict[str, Any] = {"steps": steps, "learning_rate": learning_rate, "frozen": frozen}
    changes |= {"batch_size": batch_size, "strength": strength, "budget": budget}
    changes = {name: value for name, value in changes.items() if value is not None}
    changes |= {} if guard else {"budget": None}
    if recipe is None:
        recipe = Recipe.named(method) if student is None else for_student(Recipe.named(method))
    recipe = dataclasses.replace(recipe, **changes)
    if student is None:
        check_model(model, recipe, precision)
    else:
        students.check_recipe(recipe, batches is not None)
    _check_recipe(recipe, in_place, start is not None, contrast is not None)

    # The rows.
    templates = templates or load_templates()
    train = as_rows(train, templates.intents)
    if threshold is None and not train.labelled.any():
        threshold = getattr(model, "stored_threshold", None)
    served = () if threshold is None else tuple(map(float, np.ravel(threshold)))
    train, validation = _rows(train, validation, templates, recipe, served, batches is None)
    contrast = None if contrast is None else read_contrast(contrast)
    train = training_rows(train, templates, recipe)
    # Where labels are optional, a handful of them must not decide how much of the fix is kept.
    labelled = _has_labels(validation, MIN_ROWS if served and recipe.reads_traffic else 1)
    allowed, title = recipe.budget if labelled else None, "Validating" if progress else None

    # The old model, the new one, and the part of that which is trained.
    old: Any
    if student is None:
        old = for_labels(model, train.labels_among(labels_of(model)))
        if in_place and old is not model:
            raise InputError("with `in_place=True`, first order the labels with `with_labels`.")
        fixed = start or (old if in_place else copy_of(old))
    else:
        old = model if isinstance(model, Teacher) else Teacher(model, train, precision)
        fixed = students.new_student(student, old, in_place)
        check_model(fixed, recipe, precision)
        rows = len(train) + len(validation) + (0 if contrast is None else len(contrast))
        old.announce(*students.most_asked(fixed, rows, recipe, templates, len(served)))
    part = _trained_part(fixed, recipe, precision, seed, student is not None)
    if part is not fixed and not isinstance(part, LowRank):
        strategy = None  # Training a head alone is too little work to share out.
    base = old if start else part
    base_weights = [] if allowed is None else base.get_weights()

    # What the old model says, and its thresholds.
    if base_scores is None:
        scorer = Scorer(_to_score(base)) if student is None else old
        base_scores = scorer.label_scores(validation.text, progress=title)
    base_cuts = served or (_at_recall(base_scores, validation, recall),)
    other_cuts = label_thresholds_of(model, base_cuts[0]) | dict(label_thresholds or {})
    if not served:
        other_cuts = choose_label_thresholds(base_scores, validation, recall)
    before, flagged, anchors = logit(base_scores), base_scores[:, 0] > base_cuts[0], None
    inputs = [served, label_thresholds, recall, *_digests(templates, validation, contrast)]
    if student is not None:
        anchors = students.Anchors.of(old, before, [*base_cuts, *other_cuts.values()])
        before, inputs = before.clip(anchors.low, anchors.high), [*inputs, flagged.tolist()]
    weights = None
    if recipe.sample_weights and labelled:
        if intent_classifier is None and not all(validation.intent):
            own = old if student is None else fixed
            encoder = own if isinstance(own, TextClassifier) else BACKBONE
            intent_classifier = default_intent_classifier(
                encoder, templates, steps=intent_steps, seed=seed, progress=progress
            )
        weights = _sample_weights(validation, flagged, templates, intent_classifier)

    # Training, and the guard's choice of how much of it to keep.
    after, losses, choice, strongest = before, {}, None, None
    if recipe.trains:
        if batches is None:  # The base was trained on the order of rows that `seed` itself gives.
            batches = fix_batches(
                _to_score(part),
                train,
                templates,
                recipe,
                objective(recipe),
                base_cuts,
                seed + 1,
                label_thresholds=other_cuts,
                weights=weights,
                contrast=contrast,
                teacher=anchors,
                progress=progress,
            )
        if student is not None:
            students.start_head(fixed, batches, recipe)
        state = fit_recipe(
            part,
            batches,
            train,
            recipe,
            seed=seed,
            precision=precision,
            strategy=strategy,
            checkpoint=checkpoint,
            progress="Training the fix" if progress else None,
            inputs=inputs,
        )
        losses = state.losses
        if not in_place and student is None and (recipe.has_dial or allowed is not None):
            strongest = copy_of(fixed)
            if isinstance(part, LowRank):
                part.moved_to(strongest).merge()
        if allowed is not None:
            trained = state.kept | {state.step: part.get_weights()}
            caught = flagged[validation.positive]
            if isinstance(part, LowRank):  # With one factor fixed, the guard's line is `dial`'s.
                part.reset()
                base_weights = part.get_weights()
            choice = guarding.guard(
                part,
                base_weights,
                validation,
                budget=allowed,
                checkpoints=trained,
                # Between two models that were trained apart, there need be no good one.
                strengths=(1.0,) if recipe.from_start else guarding.STRENGTHS,
                templates=templates,
                recall=max(caught.mean(), 1 / len(caught)) if served else recall,
                whole_curve=recipe.whole_curve,
                base_scores=base_scores,
                seed=seed,
                progress=progress,
            )
        if isinstance(part, LowRank):
            part.merge()
        round_as_stored(fixed)  # Before it is scored, and below for the head's shift.
        if choice is not None and not choice.met:
            warnings.warn(choice.summary, InputWarning, stacklevel=3)
        elif choice is not None and choice.scores is not None and not recipe.ensemble:
            after = logit(choice.scores)
        else:
            if recipe.ensemble:
                fixed = part = Ensemble([old, fixed])
            after = Scorer(_to_score(part)).logits(validation.text, progress=title)

    # The new model's thresholds.
    if served:
        first = first_rows(validation.message_numbers())
        cuts, scores = keep_thresholds(fixed, before, after, served, first, other_cuts)
    else:
        scores = base_scores if after is before else scipy.special.expit(after)
        cuts = (_at_recall(scores, validation, recall),)
        other_cuts = choose_label_thresholds(scores, validation, recall)
    round_as_stored(fixed)
    if student is not None or hasattr(model, "stored_threshold"):
        fixed.stored_threshold, fixed.stored_label_thresholds = cuts[0], other_cuts
    return Debiased(
        fixed,
        cuts,
        choice,
        base_cuts[0],
        intent_classifier,
        losses,
        strongest if recipe.has_dial else None,
        other_cuts,
        scores=scores,
        weights=weights,
        rejected=strongest if choice is not None and not choice.met else None,
    )


def _trained_part(
    model: keras.Model, recipe: Recipe, precision: str, seed: int, is_student: bool
) -> keras.Model:
    """Returns what `recipe` trains: low-rank updates to `model`, its head, or `model` itself."""
    kind = students.LowRankWithHead if is_student else LowRank
    updates = low_rank_updates(model, recipe, objective(recipe), precision, seed, kind)
    if updates is not None:
        return updates
    if recipe.frozen == 1 and not recipe.dropout and hasattr(model, "head_only"):
        return model.head_only()
    return model


def _to_score(part: keras.Model) -> keras.Model:
    """Returns a model that scores as `part` does while any updates are zero, and skips them."""
    if isinstance(part, LowRank):
        return in_precision(part.classifier, part.dtype_policy.name)
    return part


def _digests(templates: Templates, validation: Examples, contrast: Contrast | None) -> list[str]:
    """Fingerprints what a fix learns from, other than its training rows."""
    written = [part.model_dump_json() for part in (templates.file, templates.everyday)]
    return [*written, validation.digest(), "" if contrast is None else contrast.digest()]


def _at_recall(scores: np.ndarray, validation: Examples, recall: float) -> float:
    return choose_threshold(scores[validation.labelled, 0], known(validation), recall)


def _has_labels(rows: Examples, fewest: int) -> bool:
    """Whether at least `fewest` rows are labelled with each class."""
    return bool(min(rows.positive.sum(), (rows.labelled & ~rows.positive).sum()) >= fewest)


def _check_recipe(recipe: Recipe, in_place: bool, has_start: bool, has_contrast: bool) -> None:
    if (recipe.from_start and recipe.trains) != has_start:
        raise InputError(
            "a method that builds a new model needs it as `start`, and no other takes one. "
            "`rdi-tf run --method` builds it for you."
        )
    if recipe.ensemble and in_place:
        raise InputError("an ensemble keeps the base, so it cannot go with `in_place=True`.")
    if has_contrast and not recipe.reads_contrast:
        raise InputError("this method has no term that learns from `contrast`.")
    if recipe.ignores_strength:
        message = "`strength` has no effect: this method adds no term to the loss."
        warnings.warn(message, InputWarning, stacklevel=4)


def _rows(
    rows: Examples,
    validation: Any,
    templates: Templates,
    recipe: Recipe,
    thresholds: tuple[float, ...],
    must_be_comments: bool,
) -> tuple[Examples, Examples]:
    """Returns the training and validation rows, or refuses rows that the recipe cannot use."""
    if validation is None:
        rows = rows.distinct() if thresholds else rows
        rows, held = rows.hold_out(
            min(_HELD_SHARE, CALIBRATION_ROWS / max(len(rows), 1)), "validation"
        )
    else:
        held = as_rows(validation, templates.intents)
    if must_be_comments and Comments.NOUN != rows.NOUN:
        raise InputError(f"`debias` takes comments. For {rows.NOUN}, pass their `batches` too.")
    if held.label_names != rows.label_names:
        raise InputError("read `train` and `validation` with the same `label_columns`.")
    if not thresholds and not rows.labelled.any():
        raise InputError(f"{rows.source} has no labels, so pass the model's `threshold`.")
    for threshold in thresholds:
        if not 0 < threshold < 1:
            raise InputError(f"`threshold` is {threshold}; it must be above 0 and below 1.")
    for part in (rows, held):
        if not thresholds or not recipe.reads_traffic or not len(part):
            part.check_both_classes()
    return rows, held


def _sample_weights(
    validation: Examples, flagged: np.ndarray, templates: Templates, model: IntentClassifier | None
) -> pd.Series:
    """Weighs the templates by the base's errors, which are the only rows that need an intent."""
    validation, flagged = known(validation), flagged[validation.labelled]
    intent = validation.intent.copy()
    if model is not None:
        wrong = flagged != validation.positive
        intent[wrong] = model.intent_of(validation[wrong])
    return error_weights(validation, flagged, intent, templates=templates)
