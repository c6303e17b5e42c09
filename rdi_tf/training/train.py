"""Trains new classifiers: a base model on labelled rows, and the intent model on templates."""

import dataclasses
import math
import sys
from typing import Any

import keras
import numpy as np
import tensorflow as tf

from rdi_tf.counterfactuals.templates import Templates, load_templates
from rdi_tf.data.comments import as_rows
from rdi_tf.defaults import (
    BACKBONE,
    BATCH_SIZE,
    INTENT_STEPS,
    INTENT_SURE,
    LEARNING_RATE,
    MAX_LENGTH,
)
from rdi_tf.errors import InputError
from rdi_tf.methods.base import Combined
from rdi_tf.models.checkpoints import is_at_hand
from rdi_tf.models.classifier import TextClassifier
from rdi_tf.models.encoders.presets import load_checkpoint
from rdi_tf.models.intent import IntentClassifier
from rdi_tf.models.loading import load_intent_model
from rdi_tf.storage import presets
from rdi_tf.training.datasets import comment_dataset
from rdi_tf.training.fitting import Resumable, check_model, fine_tune, fit_recipe
from rdi_tf.training.recipes import Recipe


def train(
    model: keras.Model,
    comments: Any,
    *,
    epochs: int = 1,
    learning_rate: float = LEARNING_RATE,
    batch_size: int = BATCH_SIZE,
    recipe: Recipe | None = None,
    precision: str = "auto",
    strategy: tf.distribute.Strategy | None = None,
    checkpoint: Resumable = None,
    seed: int = 0,
    progress: bool = False,
) -> dict[str, float]:
    """Trains a base model in place, with no fix, and returns its mean loss.

    Args:
        model: Any Keras classifier of strings, such as a new `TextClassifier`.
        comments: Labelled comments, as a path, a DataFrame, a finite dataset or `Comments`.
        epochs: The number of passes over them.
        learning_rate: The peak learning rate.
        batch_size: Rows in each step.
        recipe: Replaces those three, and can also set the loss, balance and frozen layers.
        precision: The precision while training, as for `rdi-tf run --precision`.
        strategy: The distribution strategy. Default: one device.
        checkpoint: A file in which training is saved as it goes. The same call resumes from it.
        seed: The seed of the batches and of dropout.
        progress: Whether to show a progress bar.

    Example:
        >>> base = rdi_tf.TextClassifier.from_preset(backbone)
        >>> rdi_tf.train(base, train)["loss"] > 0
        True
    """
    rows = as_rows(comments)
    rows.check_both_classes()
    if recipe is None:
        recipe = Recipe(learning_rate=learning_rate, frozen=0.0, batch_size=batch_size)
        recipe = dataclasses.replace(recipe, steps=epochs * math.ceil(len(rows) / batch_size))
    check_model(model, recipe, precision)
    return fit_recipe(
        model,
        comment_dataset(rows, recipe.batch_size, seed=seed, balance=recipe.balance),
        rows,
        recipe,
        seed=seed,
        precision=precision,
        strategy=strategy,
        checkpoint=checkpoint,
        progress="Training base" if progress else None,
    ).losses


def default_intent_classifier(
    backbone: str | TextClassifier, templates: Templates, *, steps: int, **training: Any
) -> IntentClassifier:
    """Loads `intent_small` for the built-in English templates, and otherwise trains a classifier.

    One is also trained if `steps` is not the default, or if the preset's base cannot be had. The
    arguments are those of `train_intent_classifier`.
    """
    path, english = presets.shipped().get(presets.INTENT), load_templates()
    # Added terms and frames, and a policy, change neither the intents nor the fillers.
    suits = (templates.intents, templates.file.fillers) == (english.intents, english.file.fillers)
    if path and suits and steps == INTENT_STEPS:
        try:
            if not is_at_hand(base := presets.preset_record(path)["base"]):
                raise InputError(f"{path.stem}: its base, {base}, cannot be reached.")
            return load_intent_model(path, templates.intents)
        except InputError as error:
            print(f"{error} A weaker intent model is trained instead.", file=sys.stderr)
    return train_intent_classifier(backbone, templates, steps=steps, **training)


def train_intent_classifier(
    backbone: str | TextClassifier = BACKBONE,
    templates: Templates | None = None,
    *,
    steps: int = INTENT_STEPS,
    learning_rate: float = LEARNING_RATE,
    sure: float = INTENT_SURE,
    seed: int = 0,
    progress: bool = False,
) -> IntentClassifier:
    """Fine-tunes an encoder to tell the two intents apart, on unreserved frames.

    For English, `load_model("intent_small")` is better, and needs no training.

    Args:
        backbone: As for `TextClassifier.from_preset`, or a classifier whose encoder is copied.
        templates: Default: the built-in set.
        steps: Batches to train on.
        learning_rate: The peak learning rate.
        sure: As for `IntentClassifier`.
        seed: The seed of the sentences and the new head.
        progress: Show a progress bar.
    """
    keras.utils.set_random_seed(seed)
    templates = templates or load_templates()
    if isinstance(backbone, TextClassifier):
        copy = backbone.with_dtype("float32")
        copy.freeze(0)
        encoder, tokenizer = copy.backbone, copy.tokenizer
    else:
        encoder, tokenizer = load_checkpoint(str(backbone), dropout=0.0)
    model = IntentClassifier(
        encoder,
        tokenizer,
        max_length=min(MAX_LENGTH, encoder.max_sequence_length),
        truncate=True,
        intents=templates.intents,
        sure=sure,
    )
    # One term's two cells from each group: they differ in intent and in little else.
    rows = templates.sample(steps * BATCH_SIZE // 2, seed=seed).groupby("group").head(2)
    labels = (rows["intent"] == templates.intents[1]).to_numpy(np.float32)
    batches = tf.data.Dataset.from_tensor_slices((list(rows["text"]), labels)).batch(BATCH_SIZE)
    title = "Training intent" if progress else None
    fine_tune(model, batches, steps, learning_rate, method=Combined([]), progress=title)
    return model
