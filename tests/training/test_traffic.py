import numpy as np
import pandas as pd
import pytest
import scipy.special

import rdi_tf
from rdi_tf.data.comments import as_rows
from rdi_tf.training.traffic import study_traffic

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
