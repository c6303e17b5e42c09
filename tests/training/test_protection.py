import numpy as np
import pandas as pd
import pytest

import rdi_tf
from rdi_tf.training.guard import harm, measure_labels

ROWS = 3000
GROUP = np.arange(ROWS) % 10
TOXIC = np.arange(ROWS) // 10 % 3 == 0
RNG = np.random.default_rng(0)
LOGITS = 2.0 * TOXIC + RNG.normal(size=ROWS)
BLACK = GROUP == 0


@pytest.fixture(scope="module")
def harm_of():
    columns = {"black": BLACK, "white": GROUP == 1, "hindu": np.arange(ROWS) < 8}
    rows = rdi_tf.read_comments(pd.DataFrame({"text": "a", "label": TOXIC, **columns}))

    def measure(logits):
        return measure_labels(rows, 1 / (1 + np.exp(-logits[:, None])), 0.75, 0)

    return lambda logits: harm(measure(LOGITS), measure(logits), 0.002)


def test_noise_and_a_group_too_small_to_judge_are_no_harm(harm_of):
    assert harm_of(LOGITS + RNG.normal(scale=0.01, size=ROWS)) == ""


def test_worse_ranking_within_one_group_is_harm(harm_of):
    blurred = np.where(BLACK, LOGITS + RNG.normal(scale=2, size=ROWS), LOGITS)
    assert "auc went" in harm_of(blurred)


def test_missing_one_groups_abuse_is_harm_though_its_auc_is_the_same(harm_of):
    assert harm_of(LOGITS - BLACK).startswith("overall: worst_group_accuracy went")


def test_the_default_gate_is_applied(harm_of):
    fault = harm_of(LOGITS + 0.4 * BLACK)
    assert fault.startswith("identity=black: false_positive_rate")


def test_a_label_after_the_main_one_is_protected_where_it_is_known():
    insult = np.where(GROUP == 9, np.nan, TOXIC)
    frame = pd.DataFrame({"text": "a", "toxic": TOXIC, "insult": insult})
    rows = rdi_tf.read_comments(frame, label_columns=["toxic", "insult"])

    def harm_of_noise(where):
        noisy = LOGITS + where * RNG.normal(scale=3, size=ROWS)
        scores = (np.column_stack([LOGITS, own]) for own in (LOGITS, noisy))
        return harm(
            *(measure_labels(rows, 1 / (1 + np.exp(-own)), 0.75, 0) for own in scores), 0.002
        )

    assert harm_of_noise(GROUP == 9) == ""
    assert harm_of_noise(GROUP < 5).startswith("for the label insult, overall: auc went")
