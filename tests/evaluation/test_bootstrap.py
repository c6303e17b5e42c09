import numpy as np
import pytest
import scipy.stats
from sklearn.metrics import roc_auc_score

from rdi_tf.evaluation.intervals import (
    BucketResamples,
    Resamples,
    interval,
    threshold_at_recall,
    wilson_interval,
)

RNG = np.random.default_rng(0)
TOXIC = RNG.random(600) < 0.3
SCORES = RNG.random(600) * 0.7 + TOXIC * 0.3
RESAMPLES = Resamples(np.arange(600), seed=0)


@pytest.mark.parametrize("scores", [SCORES, SCORES.round(1), SCORES * 1e-9])
def test_auc_is_exact_with_ties_and_with_packed_scores(scores):
    assert RESAMPLES.auc(scores, TOXIC, ~TOXIC)[0] == pytest.approx(roc_auc_score(TOXIC, scores))


def test_the_interval_agrees_with_scipys_bootstrap():
    theirs = scipy.stats.bootstrap(
        (TOXIC, SCORES), roc_auc_score, paired=True, n_resamples=500, method="percentile", rng=0
    )
    ours = interval(RESAMPLES.auc(SCORES, TOXIC, ~TOXIC))
    assert ours == pytest.approx(tuple(theirs.confidence_interval), abs=0.008)


def test_copies_within_a_unit_do_not_narrow_the_interval():
    copied = Resamples(np.arange(600).repeat(10), seed=0).mean(
        SCORES.repeat(10), np.ones(6000, bool)
    )
    np.testing.assert_allclose(copied, RESAMPLES.mean(SCORES, np.ones(600, bool)))


def test_a_rate_of_zero_still_has_an_interval():
    assert wilson_interval(0, 40) == pytest.approx((0, 1.96**2 / (40 + 1.96**2)), abs=1e-4)


@pytest.mark.parametrize(("recall", "expected"), [(0.75, 0.45), (0.5, 0.65), (1, 0.05)])
def test_the_threshold_lies_between_scores(recall, expected):
    scores = np.array([0.9, 0.7, 0.6, 0.5, 0.4, 0.1])
    toxic = np.array([1, 1, 0, 1, 0, 1], bool)
    assert threshold_at_recall(scores, toxic, recall) == pytest.approx(expected)


def test_the_bootstrap_of_buckets_is_exact_in_value_and_as_wide_as_that_of_rows():
    rng = np.random.default_rng(0)
    toxic, rows = rng.random(6000) < 0.3, rng.random(6000) < 0.2
    scores = np.round(rng.normal(toxic, 1), 1)
    draws = [
        (r.auc(scores, toxic & rows, ~toxic & rows), r.mean(scores, rows))
        for r in (Resamples(np.arange(6000), 0), BucketResamples(6000, 0))
    ]
    for by_row, by_bucket in zip(*draws, strict=True):
        assert by_bucket[0] == pytest.approx(by_row[0], abs=1e-12)
        assert by_bucket.std() == pytest.approx(by_row.std(), rel=0.15)
