import numpy as np
import pandas as pd
import pytest

import rdi_tf
from rdi_tf.training.guard import GroupCheck, harm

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
    check = GroupCheck(rows, recall=0.75, seed=0)

    def measure(logits):
        return check.measure(1 / (1 + np.exp(-logits[:, None])))

    return lambda logits: harm(measure(LOGITS), measure(logits), 0.002)


def test_noise_and_a_group_too_small_to_judge_are_no_harm(harm_of):
    assert harm_of(LOGITS + RNG.normal(scale=0.01, size=ROWS)) == ""


def test_worse_ranking_within_one_group_is_named(harm_of):
    blurred = np.where(BLACK, LOGITS + RNG.normal(scale=2, size=ROWS), LOGITS)
    assert harm_of(blurred).startswith("the AUC of black falls")


def test_missing_one_groups_abuse_is_harm_though_its_auc_is_the_same(harm_of):
    assert harm_of(LOGITS - BLACK).startswith("worst-group accuracy falls")


def test_the_default_gate_is_applied(harm_of):
    fault = harm_of(LOGITS + 0.4 * BLACK)
    assert fault.startswith("the default gate fails, at identity=black: false_positive_rate")


def test_a_label_after_the_main_one_is_protected_where_it_is_known():
    insult = np.where(GROUP == 9, np.nan, TOXIC)
    frame = pd.DataFrame({"text": "a", "toxic": TOXIC, "insult": insult})
    check = GroupCheck(rdi_tf.read_comments(frame, label_columns=["toxic", "insult"]), 0.75, 0)

    def harm_of_noise(where):
        noisy = LOGITS + where * RNG.normal(scale=3, size=ROWS)
        scores = (np.column_stack([LOGITS, own]) for own in (LOGITS, noisy))
        return harm(*(check.measure(1 / (1 + np.exp(-own))) for own in scores), 0.002)

    assert harm_of_noise(GROUP == 9) == ""
    assert harm_of_noise(GROUP < 5).startswith("for the label insult, AUC falls")
