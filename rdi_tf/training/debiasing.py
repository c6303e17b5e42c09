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
from rdi_tf.models import low_rank
from rdi_tf.models.classifier import TextClassifier
from rdi_tf.models.ensemble import Ensemble
from rdi_tf.models.imported import round_as_stored
from rdi_tf.models.intent import IntentClassifier
from rdi_tf.models.loading import copy_of
from rdi_tf.models.logits import for_labels, label_thresholds_of, labels_of
from rdi_tf.models.scorer import Scorer
from rdi_tf.training import guard as guarding
from rdi_tf.training.calibration import CALIBRATION_ROWS, keep_thresholds
from rdi_tf.training.devices import chosen_precision
from rdi_tf.training.fitting import Resumable, check_model, fit_recipe, objective
from rdi_tf.training.recipes import Recipe, known, training_rows
from rdi_tf.training.traffic import fix_batches
from rdi_tf.training.train import train_intent_classifier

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


def debias(
    model: keras.Model,
    train: Any,
    validation: Any = None,
    *,
    threshold: float | Sequence[float] | None = None,
    label_thresholds: Mapping[str, float] | None = None,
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
            all. It is left as it is.
        train: Comments, as a path, a DataFrame, a finite dataset, a list or `Comments`. With a
            `threshold` they need no labels, and any that they have are used too.
        validation: Comments that are not trained on. They set thresholds and, if they have labels,
            the guard's choice. Default: up to 1,500 of `train`, which are held out.
        threshold: The operating point that you serve `model` at, or several with the main one
            first. A fixed `TextClassifier` keeps them, and flags the same shares of `validation`.
            Default: one is chosen for `recall`, or without labels the model's stored one is taken.
        label_thresholds: The operating points of its other labels. Default: those stored with
            it, or else the main `threshold`.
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
    train = as_rows(train, templates.intents)
    if threshold is None and not train.labelled.any():
        threshold = getattr(model, "stored_threshold", None)
    served = () if threshold is None else tuple(map(float, np.ravel(threshold)))
    train, validation = _rows(train, validation, templates, recipe, served, batches is None)
    contrast = None if contrast is None else read_contrast(contrast)
    train = training_rows(train, templates, recipe)
    given, model = model, for_labels(model, train.labels_among(labels_of(model)))
    if in_place and model is not given:
        raise InputError("with `in_place=True`, first order the labels with `model.with_labels`.")

    fixed = start or (model if in_place else copy_of(model))
    part = _trained_part(fixed, recipe, precision, seed)
    if part is not fixed and not isinstance(part, low_rank.LowRank):
        strategy = None  # Training a head alone is too little work to share out.
    base, title = model if start else part, "Validating" if progress else None
    # Where labels are optional, a handful of them must not decide how much of the fix is kept.
    labelled = _has_labels(validation, MIN_ROWS if served and recipe.reads_traffic else 1)
    if base_scores is None:
        scored = base
        if isinstance(part, low_rank.LowRank):  # Its updates are still zero.
            scored = low_rank.in_precision(model, part.dtype_policy.name)
        base_scores = Scorer(scored).label_scores(validation.text, progress=title)
    allowed = recipe.budget if labelled else None
    scores, base_weights = base_scores, [] if allowed is None else base.get_weights()
    logits = base_logits = logit(base_scores)
    base_cuts = served or (_at_recall(scores, validation, recall),)
    other_cuts = label_thresholds_of(given, base_cuts[0]) | dict(label_thresholds or {})
    if not served:
        other_cuts = choose_label_thresholds(scores, validation, recall)
    weights = choice = strongest = None
    losses: dict[str, float] = {}
    if recipe.sample_weights and labelled:
        if intent_classifier is None and not all(validation.intent):
            encoder = model if isinstance(model, TextClassifier) else BACKBONE
            intent_classifier = train_intent_classifier(
                encoder, templates, steps=intent_steps, seed=seed, progress=progress
            )
        flagged = base_scores[:, 0] > base_cuts[0]
        weights = _sample_weights(validation, flagged, templates, intent_classifier)
    if recipe.trains:
        if batches is None:  # The base was trained on the order of rows that `seed` itself gives.
            own: dict[str, Any] = {"weights": weights, "contrast": contrast, "progress": progress}
            own["label_thresholds"] = other_cuts
            batches = fix_batches(
                part, train, templates, recipe, objective(recipe), base_cuts, seed + 1, **own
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
            inputs=[served, label_thresholds, recall, *_digests(templates, validation, contrast)],
        )
        losses, strongest = state.losses, None if in_place else copy_of(fixed)
        trained = state.kept | {state.step: part.get_weights()} if allowed is not None else {}
        if isinstance(part, low_rank.LowRank):
            if strongest is not None:
                part.moved_to(strongest).merge()
            if allowed is not None:  # With one factor fixed, the guard's line is that of `dial`.
                part.reset()
                base_weights = part.get_weights()
        if allowed is not None:
            caught = base_scores[validation.positive, 0] > base_cuts[0]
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
        if isinstance(part, low_rank.LowRank):
            part.merge()
        round_as_stored(fixed)  # Before it is scored, and below for the head's shift.
        if choice is not None and not choice.met:
            warnings.warn(choice.summary, InputWarning, stacklevel=2)
        elif choice is not None and choice.scores is not None and not recipe.ensemble:
            scores, logits = choice.scores, logit(choice.scores)
        else:
            if recipe.ensemble:
                fixed = part = Ensemble([model, fixed])
            logits = Scorer(part).logits(validation.text, progress=title)
            scores = scipy.special.expit(logits)
    if served:
        first = first_rows(validation.message_numbers())
        cuts, scores = keep_thresholds(fixed, base_logits, logits, served, first, other_cuts)
    else:
        cuts = (_at_recall(scores, validation, recall),)
        other_cuts = choose_label_thresholds(scores, validation, recall)
    round_as_stored(fixed)
    if hasattr(given, "stored_threshold"):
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


def _trained_part(model: keras.Model, recipe: Recipe, precision: str, seed: int) -> keras.Model:
    """Returns what `recipe` trains: low-rank updates to `model`, its head, or `model` itself."""
    if recipe.is_low_rank and recipe.trains and low_rank.supports(model):
        precision = chosen_precision(precision, model)
        probed = "probe_loss" in objective(recipe).coefficients
        updates = low_rank.LowRank(model, recipe.rank, precision, seed, recipe.frozen, probed)
        return updates if updates.weights else model
    if recipe.frozen == 1 and not recipe.dropout and hasattr(model, "head_only"):
        return model.head_only()
    return model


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
        warnings.warn(message, InputWarning, stacklevel=3)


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
