import keras
import numpy as np
import pandas as pd
import pytest
import scipy.special
import tensorflow as tf

import rdi_tf
from rdi_tf.data.comments import as_rows
from rdi_tf.training.traffic import fix_batches, study_traffic

ROWS = 4000


class Biased:
    """Adds 2 logits for each of two terms. The labels bear that out for Muslims alone."""

    vocabulary = ()

    def __init__(self):
        rng = np.random.default_rng(0)
        terms = rng.choice(["gay people", "Muslims", "buses"], ROWS)
        earned = rng.normal(-2, 2, ROWS) + 2 * (terms == "Muslims")
        # Their lengths vary, or the regression could not tell a term from its length.
        self.text = [f"No. {n} is about {term}{'!' * (n % 90)}" for n, term in enumerate(terms)]
        self.label = (rng.random(ROWS) < scipy.special.expit(earned)).astype(int)
        self._logits = dict(zip(self.text, earned + 2 * (terms == "gay people"), strict=True))

    def __call__(self, texts, title=""):
        return np.reshape([self._logits.get(text, -3.0) for text in texts], (-1, 1))


@pytest.mark.parametrize(
    ("labelled", "strength", "expected"),
    [(True, 1, [2, 0]), (True, 2, [2, 0.8]), (False, 1, [0.8, 0.8]), (False, 2, [1.6, 1.6])],
)
def test_labels_tell_bias_from_an_earned_score(templates, labelled, strength, expected):
    model = Biased()
    given = pd.DataFrame({"text": model.text, "label": model.label}) if labelled else model.text
    rows, recipe = as_rows(given, templates.intents), rdi_tf.Recipe.named("rdi", strength=strength)
    bias = study_traffic(rows, model, 0.5, templates, recipe, 0).bias
    *named, unnamed = bias(["Hello, gay people.", "Hello, Muslims.", "Hello, buses."])
    assert np.subtract(named, unnamed) == pytest.approx(expected, abs=0.25)


@pytest.mark.parametrize(("strength", "swaps"), [(1, False), (2, True)])
def test_labelled_comments_are_swapped_only_above_the_usual_strength(templates, strength, swaps):
    model = keras.Sequential([keras.Input((), dtype="string"), keras.layers.Lambda(length)])
    text = [f"I met {number} Muslims today." for number in range(200)]
    rows = as_rows(pd.DataFrame({"text": text, "label": [0, 1] * 100}), templates.intents)
    recipe = rdi_tf.Recipe.named("rdi", steps=8, strength=strength)
    batches = fix_batches(model, rows, templates, recipe, rdi_tf.RDI(), 0.5, 0)
    assert any(x["has_swap"].any() for x, *_ in batches.take(8).as_numpy_iterator()) == swaps


def length(text):
    return tf.cast(tf.strings.length(text), tf.float32)[:, None] / 10 - 5
