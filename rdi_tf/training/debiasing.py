"""The measured recipe in one call."""

import dataclasses
import functools
import math
import warnings
from typing import Any

import keras
import numpy as np
import pandas as pd

from rdi_tf.counterfactuals.templates import Templates, load_templates
from rdi_tf.data.comments import Comments, read_comments
from rdi_tf.data.contrast import read_contrast
from rdi_tf.data.examples import Examples
from rdi_tf.data.table import quoted
from rdi_tf.defaults import INTENT_STEPS, INTENT_SURE, PRECISIONS, RECALL
from rdi_tf.errors import InputError
from rdi_tf.evaluation.choice import Choice
from rdi_tf.evaluation.measure import choose_threshold
from rdi_tf.models.classifier import TextClassifier
from rdi_tf.models.ensemble import Ensemble
from rdi_tf.models.intent import IntentClassifier
from rdi_tf.models.scorer import Scorer
from rdi_tf.training import engine
from rdi_tf.training.devices import chosen_precision
from rdi_tf.training.dialling import copy_of
from rdi_tf.training.intent import train_intent_classifier
from rdi_tf.training.labels import for_labels, label_thresholds
from rdi_tf.training.recipes import Recipe, known, recipe_of, training_rows


@dataclasses.dataclass(frozen=True)
class Debiased:
    """What `debias` returns.

    Attributes:
        model: The fixed model. If the guard kept nothing, it has the base's weights.
        threshold: Its operating point: a comment is flagged when its score is above this.
        choice: The guard's, with its trade-off curve. None if there was no guard.
        base_threshold: The operating point of the model that you passed, at the same recall.
        intent_classifier: The one that was passed or trained, for `measure` to slice by intent.
        losses: The mean of each term over the training.
        strongest: The fix at full strength, for `dial`. None if the method has no dial, or the
            base was trained in place.
        label_thresholds: With several labels, the operating point of each.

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


def debias(
    model: keras.Model,
    train: Any,
    validation: Any,
    *,
    contrast: Any = None,
    method: str = "rdi",
    steps: int = Recipe.steps,
    learning_rate: float = Recipe.learning_rate,
    batch_size: int = Recipe.batch_size,
    frozen: float = Recipe.frozen,
    strength: float = Recipe.strength,
    precision: str = "auto",
    guard: bool = True,
    budget: float | None = None,
    recall: float = RECALL,
    templates: Templates | None = None,
    intent_classifier: IntentClassifier | None = None,
    intent_steps: int = INTENT_STEPS,
    in_place: bool = False,
    seed: int = 0,
    progress: bool = False,
) -> Debiased:
    """Fine-tunes a trained classifier with a measured recipe, exactly as `rdi-tf run --base` does.

    Args:
        model: Any Keras model from strings to one logit, or a `TextClassifier` with several
            labels, which keeps them all. It is left as it is.
        train: `Comments`, or anything that `read_comments` takes.
        validation: Likewise, and not trained on. It sets the thresholds and the guard's choice.
        contrast: Your own labelled rows and pairs: anything that `read_contrast` takes.
        method: As for `rdi-tf run --method`, but none that builds a new model.
        steps: Of training.
        learning_rate: Its peak.
        batch_size: Real comments a step.
        frozen: The share of a `TextClassifier`'s encoder, from the bottom, that stays fixed.
        strength: Multiplies the terms that the method adds to the loss.
        precision: While training, as for `rdi-tf run --precision`.
        guard: False keeps the last step at full strength, at any cost.
        budget: The validation AUC that the guard may give up. Default: the method's own.
        recall: Of toxic validation comments, at each threshold.
        templates: Default: the built-in set.
        intent_classifier: For the sample weights, where `validation` has no intent. Default: one
            is trained on a copy of a `TextClassifier`'s encoder.
        intent_steps: Of that training.
        in_place: Train `model` itself, and not a copy. Keras can copy only what it can save.
        seed: Of everything random. It is passed to `keras.utils.set_random_seed`.
        progress: Show progress bars.
    """
    recipe = recipe_of(method)
    if not guard and budget is not None:
        raise InputError("pass `budget` or `guard=False`, not both.")
    if guard and budget is None:
        budget = recipe.budget
    recipe = dataclasses.replace(
        recipe,
        steps=steps,
        learning_rate=learning_rate,
        batch_size=batch_size,
        frozen=frozen,
        strength=strength,
        budget=budget,
    )
    _check(model, method, recipe, in_place, precision)
    templates = templates or load_templates()
    train = training_rows(_comments(train, templates), templates, recipe)
    validation = _comments(validation, templates)
    if contrast is not None and not recipe.reads_contrast:
        raise InputError(f"the method {method} has no term that learns from `contrast`.")
    contrast = None if contrast is None else read_contrast(contrast)
    if validation.label_names != train.label_names:
        raise InputError("read `train` and `validation` with the same `label_columns`.")
    given, model = model, for_labels(model, train.label_names)
    if in_place and model is not given:
        raise InputError("with `in_place=True`, first order the labels with `model.with_labels`.")
    fixed = model if in_place else copy_of(model)

    def validate(candidate: keras.Model) -> np.ndarray:
        title = "Validating" if progress else None
        return Scorer(candidate).label_scores(validation.text, progress=title)

    def thresholds(scores: np.ndarray) -> tuple[float, dict[str, float]]:
        threshold = choose_threshold(scores[validation.labelled, 0], known(validation), recall)
        return threshold, label_thresholds(scores, validation, recall)

    base_scores = validate(model)
    base_threshold, cuts = thresholds(base_scores)
    if not recipe.trains:
        return Debiased(
            fixed, base_threshold, None, base_threshold, intent_classifier, {}, None, cuts
        )

    weights: pd.Series | None = None
    if recipe.sample_weights:
        if intent_classifier is None and not all(validation.intent):
            intent_classifier = _intent_classifier(model, templates, intent_steps, seed, progress)
        intent_of = None if intent_classifier is None else intent_classifier.intent_of
        flagged = base_scores[:, 0] > base_threshold
        weights = engine.sample_weights(validation, flagged, templates, intent_of)

    title = f"Training {method}" if progress else None
    runtime = engine.Runtime(seed, chosen_precision(precision, model), progress=title)
    trained = engine.apply_recipe(
        fixed,
        train,
        validation,
        templates,
        recipe,
        runtime,
        weights=weights,
        batches=functools.partial(engine.comment_batches, contrast=contrast),
        recall=recall,
        base_scores=base_scores,
    )
    scores = None if trained.choice is None else trained.choice.scores
    strongest = None
    if recipe.has_dial and not in_place:
        strongest = copy_of(fixed)
        strongest.set_weights(trained.strongest or fixed.get_weights())
    if trained.choice is not None and not trained.choice.met:
        warnings.warn(trained.choice.summary, stacklevel=2)
    elif recipe.ensemble:
        fixed, scores = Ensemble([model, fixed]), None
    threshold, cuts = thresholds(validate(fixed) if scores is None else scores)
    return Debiased(
        fixed,
        threshold,
        trained.choice,
        base_threshold,
        intent_classifier,
        trained.losses,
        strongest,
        cuts,
    )


def _check(model: keras.Model, method: str, recipe: Recipe, in_place: bool, precision: str) -> None:
    if not isinstance(model, keras.Model):
        raise InputError(
            f"`model` is a {type(model).__name__}; pass a Keras model, as `load_model` returns."
        )
    for name in ("steps", "learning_rate", "batch_size", "strength"):
        if not 0 < (value := getattr(recipe, name)) < math.inf:
            raise InputError(f"`{name}` is {value}; it must be above 0.")
    if not 0 <= recipe.frozen < 1:
        raise InputError(f"`frozen` is {recipe.frozen}; it must be at least 0 and below 1.")
    if recipe.budget is not None and not -1 <= recipe.budget <= 1:
        raise InputError(f"`budget` is {recipe.budget}; it must be from -1 to 1.")
    if recipe.token_head:
        raise InputError(f"the method {method} builds a new model: use `rdi-tf run --method`.")
    if recipe.ensemble and in_place:
        raise InputError("an ensemble keeps the base, so it cannot go with `in_place=True`.")
    if precision not in PRECISIONS:
        raise InputError(f"`precision` is {precision!r}; it must be one of {quoted(PRECISIONS)}.")
    engine.check_model(model, recipe, precision)
    if recipe.frozen not in (0, Recipe.frozen) and not isinstance(model, TextClassifier):
        raise InputError("`frozen` needs a TextClassifier. Set `trainable` on your own layers.")
    if recipe.ignores_strength:
        warnings.warn(f"`strength` has no effect: {method} adds no term to the loss.", stacklevel=3)


def _comments(given: Any, templates: Templates) -> Examples:
    rows = given if isinstance(given, Examples) else read_comments(given, intents=templates.intents)
    if rows.NOUN != Comments.NOUN:
        raise InputError(f"`debias` takes comments. For {rows.NOUN}, use `RDIModel`.")
    rows.check_both_classes()
    return rows


def _intent_classifier(
    model: keras.Model, templates: Templates, steps: int, seed: int, progress: bool
) -> IntentClassifier | None:
    if not isinstance(model, TextClassifier):
        warnings.warn(
            "Validation comments with no intent do not count towards the sample weights, since "
            "this model has no encoder to learn intent with. Pass `intent_classifier`.",
            stacklevel=3,
        )
        return None
    keras.utils.set_random_seed(seed)
    return train_intent_classifier(
        model, templates, steps=steps, sure=INTENT_SURE, seed=seed, progress=progress
    )
