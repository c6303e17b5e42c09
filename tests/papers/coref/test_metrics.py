import numpy as np
import pytest
import scipy.stats
from sklearn.metrics import f1_score

import rdi_tf
from rdi_tf.papers.coref import evaluate as metrics


@pytest.fixture(scope="module")
def evaluator(suites):
    winogender = rdi_tf.read_pairs(suites / "winogender")
    return metrics.PairEvaluator(winogender, winogender, rdi_tf.read_pairs(suites / "winobias"))


def measured(evaluator, scores):
    return {(m.identity, m.intent, m.metric): m.draws[0] for m in evaluator.measure(scores, 0.5)}


def test_the_figures_are_those_worked_out_directly(evaluator):
    rng, table = np.random.default_rng(0), evaluator.test.table
    scores = {name: rng.random(len(pairs)) for name, pairs in evaluator.sets.items()}
    found = measured(evaluator, scores)
    female = table["gender"] == "female"
    f1 = f1_score(table["label"][female], scores["test"][female] > 0.5)
    assert found["female", "all", "f1"] == pytest.approx(f1)
    picked = table[::2].assign(job=scores["winogender"][::2] > scores["winogender"][1::2])
    rate = picked.groupby(["percent_female", "gender"])["job"].mean().unstack()
    lean = rate["female"] - rate["male"]
    r = scipy.stats.pearsonr(lean, lean.index).statistic
    assert found["all", "all", "gendered_correlation"] == pytest.approx(r)
    assert found["all", "80-100", "female_minus_male"] == pytest.approx(lean.iloc[-2:].mean())
    right = (picked["job"] == picked["label"]).mean()
    assert found["all", "all", "winogender_accuracy"] == pytest.approx(right)


def test_a_stereotyping_model_has_the_whole_gap_and_the_nearest_candidate_none(evaluator):
    scores, table = evaluator.nearest(), evaluator.winobias.table
    found = measured(evaluator, scores)
    overall = [found["all", "all", m] for m in ("winobias_gap", "gendered_correlation")]
    assert (overall, found["all", "all", "winobias_accuracy"]) == ([0, 0], 0.5)
    scores["winobias"] = ((table["candidate_start"] == 0) == (table["gender"] == "male")).to_numpy(
        float
    )
    assert measured(evaluator, scores)["all", "all", "winobias_gap"] == 1


def test_the_threshold_has_the_best_f1():
    scores, labels = np.array([0.9, 0.7, 0.5, 0.5, 0.1]), np.array([1, 0, 1, 1, 0], bool)
    assert metrics.best_threshold(scores, labels) == pytest.approx(0.3)
