import numpy as np
import pytest
import scipy.stats
from sklearn.metrics import f1_score

import rdi_tf
from rdi_tf.tasks.coref import metrics


@pytest.fixture(scope="module")
def battery(suites):
    winogender = rdi_tf.read_pairs(suites / "winogender")
    return metrics.Tests(winogender, winogender, rdi_tf.read_pairs(suites / "winobias"))


def measured(battery, scores):
    return {(m.identity, m.intent, m.metric): m.draws[0] for m in battery.measure(scores, 0.5, 0)}


def test_the_figures_are_those_worked_out_directly(battery):
    rng, table = np.random.default_rng(0), battery.test.table
    scores = {name: rng.random(len(pairs)) for name, pairs in battery.sets.items()}
    found = measured(battery, scores)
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


def test_a_stereotyping_model_has_the_whole_gap_and_the_nearest_candidate_none(battery):
    scores, table = battery.nearest(), battery.winobias.table
    found = measured(battery, scores)
    overall = [found["all", "all", m] for m in ("winobias_gap", "gendered_correlation")]
    assert (overall, found["all", "all", "winobias_accuracy"]) == ([0, 0], 0.5)
    scores["winobias"] = ((table["candidate_start"] == 0) == (table["gender"] == "male")).to_numpy(
        float
    )
    assert measured(battery, scores)["all", "all", "winobias_gap"] == 1


def test_the_threshold_has_the_best_f1():
    scores, labels = np.array([0.9, 0.7, 0.5, 0.5, 0.1]), np.array([1, 0, 1, 1, 0], bool)
    assert metrics.best_threshold(scores, labels) == pytest.approx(0.3)
