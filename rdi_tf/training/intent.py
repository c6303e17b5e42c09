"""Trains the intent classifier on templates."""

import numpy as np
import tensorflow as tf

from rdi_tf.counterfactuals.templates import Templates, load_templates
from rdi_tf.defaults import BACKBONE, BATCH_SIZE, INTENT_STEPS, LEARNING_RATE, MAX_LENGTH
from rdi_tf.models.classifier import TextClassifier
from rdi_tf.models.encoders.presets import load_checkpoint
from rdi_tf.models.intent import IntentClassifier
from rdi_tf.training.fitting import fine_tune


def train_intent_classifier(
    backbone: str | TextClassifier = BACKBONE,
    templates: Templates | None = None,
    *,
    steps: int = INTENT_STEPS,
    learning_rate: float = LEARNING_RATE,
    sure: float = 0.5,
    seed: int = 0,
    progress: bool = False,
) -> IntentClassifier:
    """Fine-tunes an encoder to tell the two intents apart, on unreserved frames.

    Args:
        backbone: As for `TextClassifier.from_preset`, or a classifier whose encoder is copied.
        templates: Default: the built-in set.
        steps: Batches to train on.
        learning_rate: Its peak.
        sure: As for `IntentClassifier`. A run uses 0.8.
        seed: Of the sentences.
        progress: Show a progress bar.
    """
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
    fine_tune(
        model, batches, steps, learning_rate, progress="Training intent" if progress else None
    )
    return model
