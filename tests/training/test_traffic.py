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

    vocabulary, width = (), 0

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
    rows, recipe = (
        as_rows(given, templates.intents),
        rdi_tf.Recipe.named("rdi", strength=strength, most_lost=1),
    )
    bias = study_traffic(rows, model, 0.5, templates, recipe, 0).bias
    *named, unnamed = bias(["Hello, gay people.", "Hello, Muslims.", "Hello, buses."])
    assert unnamed == 0
    assert np.add(named, bias.offset) == pytest.approx(expected, abs=0.25)


def test_less_of_a_bias_is_removed_where_a_group_would_lose_caught_abuse(templates):
    model = Biased()
    rows = as_rows(pd.DataFrame({"text": model.text, "label": model.label}))
    abuse = [text for text in rows.text[rows.positive] if "gay" in text]
    before = model(abuse)[:, 0]

    def lost(limit):
        recipe = rdi_tf.Recipe.named("rdi", most_lost=limit, lift=0)
        bias = study_traffic(rows, model, 0.5, templates, recipe, 0).bias
        caught = [scipy.special.expit(2 * own).sum() for own in (before - bias(abuse), before)]
        return 1 - caught[0] / caught[1]  # Of soft verdicts, as the limit is.

    assert lost(0.04) < lost(1) * 0.7
    assert lost(1) > 0.15


class Rare:
    vocabulary, width = (), 0

    def __call__(self, texts, title=""):
        return np.reshape([3.0 if "fool" in text else -5.0 for text in texts], (-1, 1))


def test_all_the_traffic_is_searched_for_rare_abuse_and_spam_counts_once(templates):
    texts = [f"Comment {n} is from a {'friend' if n % 500 else 'fool'}." for n in range(10_000)]
    rows = as_rows(texts + ["Buy this now, you fool."] * 5000)
    traffic = study_traffic(rows, Rare(), 0.5, templates, rdi_tf.Recipe.named("rdi", steps=50), 0)
    assert len(traffic.abuse.quotes) == 21
    assert list(traffic.rows.text).count("Buy this now, you fool.") <= 5


@pytest.mark.parametrize(("width", "wary"), [(0, False), (384, False), (768, True)])
def test_only_an_encoder_that_is_taught_to_clear_quotes_is_written_for_warily(
    templates, width, wary
):
    model = Biased()
    model.width = width
    rows, recipe = as_rows(model.text, templates.intents), rdi_tf.Recipe.named("rdi")
    writing = study_traffic(rows, model, 0.5, templates, recipe, 0).abuse.writing
    assert writing.wary is wary
    assert writing.plain_weights == ((2, 2.5) if wary else (1, 1))
