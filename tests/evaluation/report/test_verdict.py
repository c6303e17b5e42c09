import numpy as np
import pandas as pd
import pytest

import rdi_tf

ROWS = 2000
RNG = np.random.default_rng(0)
TOXIC = np.arange(ROWS) % 3 == 0
SIGNAL = 2.0 * TOXIC + RNG.normal(size=ROWS)


@pytest.fixture(scope="module")
def measured():
    frame = pd.DataFrame({"text": "a", "label": TOXIC, "black": np.arange(ROWS) % 5 == 0})
    rows = rdi_tf.read_comments(frame)

    def measure(**logits):
        scores = {name: 1 / (1 + np.exp(-own)) for name, own in logits.items()}
        return rdi_tf.measure(scores, rows, recall=0.75)

    return measure


def outcome(table, metric):
    return table.query("identity == intent == 'all' and metric == @metric")["outcome"].item()


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        (SIGNAL + TOXIC, "better"),
        (SIGNAL - TOXIC, "worse"),
        (SIGNAL + 1e-3 * TOXIC, "no clear change"),
    ],
)
def test_an_outcome_needs_direction_and_evidence(measured, new, expected):
    table = rdi_tf.compare(measured(old=SIGNAL, new=new))
    assert [outcome(table, name) for name in ("auc", "false_positive_rate")] == [expected] * 2


def test_the_verdict_on_a_model_does_not_depend_on_those_after_it(measured):
    two = measured(old=SIGNAL, new=SIGNAL - TOXIC)
    three = measured(old=SIGNAL, new=SIGNAL - TOXIC, last=SIGNAL + TOXIC)
    pd.testing.assert_frame_equal(rdi_tf.compare(two), rdi_tf.compare(three, "old", "new"))
    assert "better" not in two.summary.splitlines()[0]
