"""A small, fast part of benchmarks/calibration.py, and checks against SciPy."""

import numpy as np
import pandas as pd
import pytest
import scipy.stats

from benchmarks import calibration
from rdi_tf.data.write import write_table
from rdi_tf.evaluation.gate import Limit, Rules
from rdi_tf.evaluation.harms import Share, chance_of_more
from rdi_tf.evaluation.intervals import Resamples, exact_auc, proportion_interval
from rdi_tf.evaluation.metrics import left_out
from rdi_tf.evaluation.results import COLUMNS, by_label, read_results, stack_labels


@pytest.fixture(autouse=True)
def small_population(monkeypatch):
    monkeypatch.setattr(calibration, "POPULATION", 100_000)


@pytest.mark.parametrize(
    ("count", "rows", "method"), [(20, 100, "wilson"), (4, 20, "exact"), (0, 1, "exact")]
)
def test_a_rates_interval_is_scipys(count, rows, method):
    theirs = scipy.stats.binomtest(count, rows).proportion_ci(method=method)
    assert proportion_interval(count, rows) == pytest.approx(tuple(theirs))


def test_fishers_test_and_the_auc_are_scipys():
    for errors, n, total, rows in ((24, 28, 60, 400), (0, 5, 9, 10), (900, 9000, 9000, 99_000)):
        theirs = scipy.stats.hypergeom.sf(errors - 1, rows, total, n)
        ours = chance_of_more(Share(errors, n), Share(total - errors, rows - n))
        assert ours == pytest.approx(theirs, rel=1e-6)
    scores = np.random.default_rng(0).random(50).round(1)
    theirs = scipy.stats.mannwhitneyu(scores[:20], scores[20:]).statistic / 600
    assert exact_auc(scores, np.arange(50) < 20) == pytest.approx(theirs)
    assert np.isnan(exact_auc(np.array([0.1, np.nan]), np.array([True, False])))


def test_rates_are_covered_at_every_true_rate():
    assert min(calibration.coverage_of_rates([1, 4, 6, 15, 39]).values()) >= 0.92


def test_the_auc_of_five_toxic_rows_is_covered():
    found = calibration.coverage_in(calibration.World([(5, 25)] * 3, distance=3.0), 40)
    assert min(share for metric, share in found.items() if "auc" in metric) >= 0.92


def test_the_spread_and_the_worst_of_identical_groups_are_covered():
    found = calibration.coverage_in(calibration.World([(30, 30)] * 6), 25)
    for metric in ("false_positive_rate_spread", "worst_group_accuracy"):
        assert min(found[metric], found[f"change in {metric}"]) >= 0.92


def test_skewed_and_clustered_means_are_covered():
    assert min(calibration.coverage_of_probes(200).values()) >= 0.92


def test_a_real_spread_and_a_real_change_are_still_seen():
    world = calibration.World([(300, 300)] * 3, harm=(0, 1.5))
    metrics, changes = (
        t.query("model == 'new'").set_index("metric") for t in next(world.samples(1))
    )
    assert metrics["low"]["false_positive_rate_spread"] > 0.35
    assert changes["low"]["false_positive_rate_spread"] > 0.2
    assert changes["high"]["worst_group_accuracy"] < -0.2


def test_the_gate_seldom_fails_an_equal_model_or_passes_a_harm_of_twice_the_limit():
    rules = Rules([{"identity": None}], [Limit("false_positive_rate", "absolute", True, 0.02)])
    equal = calibration.World([(50, 400)] * 2)
    harmed = calibration.with_harm(equal, "false_positive_rate", 0.04)
    assert calibration.shares(calibration.decisions(equal, rules, 20))["fail"] <= 0.05
    assert calibration.shares(calibration.decisions(harmed, rules, 20))["pass"] <= 0.05


def test_unequal_units_count_for_less():
    resamples = Resamples(np.array([0, 0, 0, 1, 2]), seed=0)
    assert resamples.units(np.ones(5, bool)) == pytest.approx(25 / 11)
    assert resamples.units(np.zeros(5, bool)) == 0


def test_a_summary_names_the_groups_that_it_leaves_out():
    metrics, _ = next(calibration.World([(40, 40), (40, 28), (3, 40)]).samples(1))
    assert left_out(metrics) == (
        "For want of rows, mean_subgroup_auc and kaggle_score leave out all or part of: g2. "
        "For want of rows, worst_group_accuracy leaves out all or part of: g1, g2. "
        "For want of rows, false_positive_rate_spread leaves out all or part of: g1."
    )
    assert left_out(next(calibration.World([(40, 40)] * 2).samples(1))[0]) == ""


def test_labels_and_names_like_formulas_come_back_from_a_file(tmp_path):
    one = pd.DataFrame([("=new", "@a", "all", "auc", 0.1 + 0.2, 0.2, 0.4, 50)], columns=COLUMNS)
    other = one.assign(identity="'quoted'")
    assert stack_labels({"toxic": one}) is one
    write_table(stack_labels({"toxic": one, "+1 vote": other}), tmp_path / "metrics.csv")
    found = by_label(read_results(tmp_path / "metrics.csv"))
    assert list(found) == ["toxic", "+1 vote"]
    assert pd.concat(found.values()).values.tolist() == pd.concat([one, other]).values.tolist()
