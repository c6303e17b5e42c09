"""Fixes a trained classifier. Runs, studies and the command line all go through `debias`."""

import dataclasses
import os
import warnings
from typing import Any

import keras
import numpy as np
import pandas as pd
import tensorflow as tf

from rdi_tf.counterfactuals.templates import Templates, load_templates
from rdi_tf.data.comments import Comments, as_rows
from rdi_tf.data.contrast import read_contrast
from rdi_tf.data.examples import Examples
from rdi_tf.defaults import BACKBONE, INTENT_STEPS, RECALL
from rdi_tf.errors import InputError, InputWarning
from rdi_tf.evaluation.choice import Choice
from rdi_tf.evaluation.measure import choose_threshold, label_thresholds
from rdi_tf.methods.weights import error_weights
from rdi_tf.models.classifier import TextClassifier
from rdi_tf.models.ensemble import Ensemble
from rdi_tf.models.intent import IntentClassifier
from rdi_tf.models.loading import copy_of
from rdi_tf.models.logits import for_labels, labels_of
from rdi_tf.models.scorer import Scorer
from rdi_tf.models.upper import trained_part
from rdi_tf.training import guard as guarding
from rdi_tf.training.fitting import Resumable, check_model, fit_recipe, objective
from rdi_tf.training.recipes import Recipe, known, training_rows
from rdi_tf.training.traffic import CALIBRATION_ROWS, fix_batches, keep_threshold
from rdi_tf.training.train import train_intent_classifier

_HELD_SHARE = 0.2


@dataclasses.dataclass(frozen=True)
class Debiased:
    """What `debias` returns.

    Attributes:
        model: The fixed model. If the guard kept nothing, it has the base's weights.
        threshold: Its operating point: a comment is flagged when its score is above this.
        choice: The guard's choice, with its trade-off curve. None if there was no guard.
        base_threshold: The operating point of the model that you passed, at the same recall.
        intent_classifier: The one that was passed or trained, for `measure` to slice by intent.
        losses: The mean of each term over the training.
        strongest: The fix at full strength, for `dial`. None if the method has no dial, or the
            base was trained in place.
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
    threshold: float
    choice: Choice | None
    base_threshold: float
    intent_classifier: IntentClassifier | None = dataclasses.field(repr=False)
    losses: dict[str, float] = dataclasses.field(repr=False)
    strongest: keras.Model | None = dataclasses.field(default=None, repr=False)
    label_thresholds: dict[str, float] = dataclasses.field(default_factory=dict, repr=False)
    scores: np.ndarray = dataclasses.field(kw_only=True, repr=False)
    weights: pd.Series | None = dataclasses.field(default=None, repr=False)
    rejected: keras.Model | None = dataclasses.field(default=None, repr=False)


def debias(
    model: keras.Model,
    train: Any,
    validation: Any = None,
    *,
    threshold: float | None = None,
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
    states: str | os.PathLike[str] | None = None,
) -> Debiased:
    """Fine-tunes a trained classifier with a measured recipe, and chooses its threshold.

    Args:
        model: Any Keras model from strings to one logit, or a `TextClassifier` with several
            labels, which keeps them all. It is left as it is.
        train: `Comments`, a list of strings, or anything that `read_comments` takes. With a
            `threshold` they need no labels, and any that they have are used too.
        validation: Comments that are not trained on. They set thresholds and, if they have labels,
            the guard's choice. Default: up to 1,500 of `train`, which are held out.
        threshold: The operating point that you serve `model` at. A fixed `TextClassifier` keeps
            it, and flags the same share of `validation`. Default: one is chosen for `recall`.
        contrast: Your own labelled rows and pairs: anything that `read_contrast` takes.
        method: A name, as for `rdi-tf run --method`.
        steps: Replaces this field of the method's `Recipe`.
        learning_rate: Replaces this field of the recipe.
        batch_size: Replaces this field of the recipe.
        frozen: Replaces this field of the recipe.
        strength: Replaces this field of the recipe.
        guard: False keeps the last step at full strength, at any cost.
        budget: The validation AUC that the guard may give up. Default: the recipe's.
        recipe: A `Recipe`, in place of `method`.
        recall: The target recall for choosing thresholds.
        templates: The source of counterfactuals. Default: the built-in set.
        intent_classifier: Supplies intent for the sample weights, where `validation` has none.
            Default: one is trained, on a copy of a `TextClassifier`'s encoder.
        intent_steps: The number of steps of that training.
        in_place: Whether to train `model` itself. Keras can copy only what it can save.
        precision: The precision while training, as for `rdi-tf run --precision`.
        strategy: The distribution strategy. Default: one device.
        checkpoint: A file in which training is saved as it goes. The same call resumes from it.
        seed: The seed of everything random. It is passed to `keras.utils.set_random_seed`.
        progress: Whether to show progress bars.
        batches: Another task's batches of `train`, such as those of `pair_dataset`.
        start: The new model to train, for a recipe that trains `from_start`.
        base_scores: The `[n, labels]` probabilities of `validation` by `model`, if you have them.
        states: A file for what the frozen layers make of each text, so that a resumed call need
            not read them again. Default: a temporary one.
    """
    if not guard and budget is not None:
        raise InputError("pass `budget` or `guard=False`, not both.")
    changes: dict[str, Any] = {"steps": steps, "learning_rate": learning_rate, "frozen": frozen}
    changes |= {"batch_size": batch_size, "strength": strength, "budget": budget}
    changes = {name: value for name, value in changes.items() if value is not None}
    changes |= {} if guard else {"budget": None}
    recipe = dataclasses.replace(recipe or Recipe.named(method), **changes)
    check_model(model, recipe, precision)
    _check_recipe(recipe, in_place, start is not None, contrast is not None)
    templates = templates or load_templates()
    train, validation = _rows(train, validation, templates, recipe, threshold, batches is None)
    contrast = None if contrast is None else read_contrast(contrast)
    train = training_rows(train, templates, recipe)
    given, model = model, for_labels(model, train.labels_among(labels_of(model)))
    if in_place and model is not given:
        raise InputError("with `in_place=True`, first order the labels with `model.with_labels`.")

    fixed = part = start or (model if in_place else copy_of(model))
    if recipe.reads_traffic and strategy is None and not recipe.dropout:
        part = trained_part(fixed, recipe.frozen, states)
    elif recipe.frozen == 1 and not recipe.dropout and hasattr(fixed, "head_only"):
        part, strategy = fixed.head_only(), None  # So little work is not worth sharing out.
    base, labelled = model if start else part, _has_labels(validation)
    title = "Validating" if progress else None
    if base_scores is None:
        base_scores = Scorer(base).label_scores(validation.text, progress=title)
    allowed = recipe.budget if labelled else None
    scores, base_weights = base_scores, [] if allowed is None else base.get_weights()
    base_threshold = _at_recall(scores, validation, recall) if threshold is None else threshold
    weights = choice = strongest = None
    losses: dict[str, float] = {}
    if recipe.sample_weights and labelled:
        if intent_classifier is None and not all(validation.intent):
            encoder = model if isinstance(model, TextClassifier) else BACKBONE
            intent_classifier = train_intent_classifier(
                encoder, templates, steps=intent_steps, seed=seed, progress=progress
            )
        flagged = base_scores[:, 0] > base_threshold
        weights = _sample_weights(validation, flagged, templates, intent_classifier)
    if recipe.trains:
        if batches is None:  # The base has had the order of rows that the seed itself gives.
            own: dict[str, Any] = {"weights": weights, "contrast": contrast, "progress": progress}
            batches = fix_batches(
                part, train, templates, recipe, objective(recipe), base_threshold, seed + 1, **own
            )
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
        )
        losses, strongest = state.losses, None if in_place else copy_of(fixed)
        if allowed is not None:
            caught = base_scores[validation.positive, 0] > base_threshold
            choice = guarding.guard(
                part,
                base_weights,
                validation,
                budget=allowed,
                checkpoints=state.kept | {state.step: part.get_weights()},
                # Between two models that were trained apart, there need be no good one.
                strengths=(1.0,) if recipe.from_start else guarding.STRENGTHS,
                templates=templates,
                recall=recall if threshold is None else max(caught.mean(), 1 / len(caught)),
                whole_curve=recipe.whole_curve,
                base_scores=base_scores,
                seed=seed,
                progress=progress,
            )
        if choice is not None and not choice.met:
            warnings.warn(choice.summary, InputWarning, stacklevel=2)
        elif choice is not None and choice.scores is not None and not recipe.ensemble:
            scores = choice.scores
        else:
            if recipe.ensemble:
                fixed = part = Ensemble([model, fixed])
            scores = Scorer(part).label_scores(validation.text, progress=title)
    if threshold is None:
        threshold, cuts = (
            _at_recall(scores, validation, recall),
            label_thresholds(scores, validation, recall),
        )
    else:
        threshold, scores = keep_threshold(fixed, base_scores, scores, threshold)
        cuts = {}
    return Debiased(
        fixed,
        threshold,
        choice,
        base_threshold,
        intent_classifier,
        losses,
        strongest if recipe.has_dial else None,
        cuts,
        scores=scores,
        weights=weights,
        rejected=strongest if choice is not None and not choice.met else None,
    )


def _at_recall(scores: np.ndarray, validation: Examples, recall: float) -> float:
    return choose_threshold(scores[validation.labelled, 0], known(validation), recall)


def _has_labels(rows: Examples) -> bool:
    """Whether there are enough labels of both classes to judge by."""
    return bool(rows.positive.any() and (rows.labelled & ~rows.positive).any())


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
        warnings.warn(message, InputWarning, stacklevel=3)


def _rows(
    train: Any,
    validation: Any,
    templates: Templates,
    recipe: Recipe,
    threshold: float | None,
    must_be_comments: bool,
) -> tuple[Examples, Examples]:
    """Reads both sets of rows, and refuses any that this recipe cannot learn from."""
    rows = as_rows(train, templates.intents)
    if validation is None:
        rows, held = rows.hold_out(
            min(_HELD_SHARE, CALIBRATION_ROWS / max(len(rows), 1)), "validation"
        )
    else:
        held = as_rows(validation, templates.intents)
    if must_be_comments and Comments.NOUN != rows.NOUN:
        raise InputError(f"`debias` takes comments. For {rows.NOUN}, pass their `batches` too.")
    if held.label_names != rows.label_names:
        raise InputError("read `train` and `validation` with the same `label_columns`.")
    if threshold is None and not rows.labelled.any():
        raise InputError(f"{rows.source} has no labels, so pass the model's `threshold`.")
    if threshold is not None and not 0 < threshold < 1:
        raise InputError(f"`threshold` is {threshold}; it must be above 0 and below 1.")
    for part in (rows, held):
        if threshold is None or not recipe.reads_traffic or not len(part):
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
