import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from rdi_tf.evaluation import results
from rdi_tf.evaluation import tfma as tfma_run
from rdi_tf.evaluation.intervals import Resamples
from rdi_tf.evaluation.metrics import measure, measure_slices
from rdi_tf.evaluation.results import slices

N, THRESHOLD = 1500, 0.4321
RNG = np.random.default_rng(1)
TOXIC = RNG.random(N) < 0.4
MEMBERS = pd.DataFrame({"a": RNG.random(N) < 0.3, "b é": RNG.random(N) < 0.4})
MEMBERS["tiny"] = np.arange(N) < 10
MEMBERS["calm"] = ~TOXIC & (np.arange(N) > 1400)
SCORES = RNG.random(N) * 0.6 + TOXIC * 0.25 + MEMBERS["a"].to_numpy() * 0.15
SCORES[:40] = [0, 1, 0.5, THRESHOLD] * 10
INTENT = RNG.choice(np.array(["directed", "descriptive", ""], dtype=object), N)
WRONG = (SCORES > THRESHOLD) != TOXIC


def run_tfma(folder, **options):
    result = tfma_run.run_tfma(SCORES, TOXIC, MEMBERS, INTENT, THRESHOLD, folder, **options)
    return {
        (dict(key).get("identity", "all"), dict(key).get("intent", "all")): {
            name: float(value["doubleValue"]) for name, value in metrics[""][""].items()
        }
        for key, metrics in result.slicing_metrics
    }


@pytest.fixture(scope="module")
def rates(tmp_path_factory):
    return run_tfma(tmp_path_factory.mktemp("tfma"))


@pytest.fixture(scope="module")
def measured():
    parts = list(slices(MEMBERS, INTENT, ["directed", "descriptive"]))
    return measure(SCORES, TOXIC, THRESHOLD, parts, Resamples(np.arange(N), 0))


@pytest.fixture(scope="module")
def table(measured):
    return results.metrics_table({"m": measured}).set_index(["identity", "intent", "metric"])


def auc(rows):
    return roc_auc_score(TOXIC[rows], SCORES[rows])


def bias_aucs(name):
    group = MEMBERS[name].to_numpy()
    return auc(group), auc(group != TOXIC), auc(group == TOXIC)


def test_merged_rows_give_tfma_the_same_numbers(rates, tmp_path):
    plain = run_tfma(tmp_path, merge_rows=False)
    assert set(rates) == set(plain)
    for key, numbers in plain.items():
        for name, number in numbers.items():
            # TFMA's AUC goes through a histogram, which blurs scores that sit on a threshold.
            tolerance = 1e-3 if name == "auc" else 1e-12
            assert rates[key][name] == pytest.approx(number, abs=tolerance, nan_ok=True), key


def test_rates_on_a_crossed_slice(rates, table):
    rows = MEMBERS["b é"].to_numpy() & (INTENT == "descriptive")
    found = table.loc["b é", "descriptive", "false_positive_rate"]
    assert found["value"] == pytest.approx(WRONG[rows & ~TOXIC].mean())
    assert found["low"] < found["value"] < found["high"]
    assert found["n"] == (rows & ~TOXIC).sum()
    assert table["value"]["all", "all", "accuracy"] == pytest.approx(1 - WRONG.mean())
    assert rates["b é", "descriptive"]["example_count"] == rows.sum()


def test_our_own_figures_are_tfmas_on_every_slice(rates):
    parts = list(slices(MEMBERS, INTENT, ["directed", "descriptive"]))
    ours = measure_slices(SCORES, TOXIC, THRESHOLD, parts, Resamples(np.arange(N), 0, count=1))
    compared = [m for m in ours if m.known and m.metric.endswith(("accuracy", "rate"))]
    assert len(compared) > 27
    for m in compared:
        assert m.draws[0] == pytest.approx(rates[m.identity, m.intent][f"served_{m.metric}"])
    for m in (m for m in ours if m.known and m.metric == "auc"):
        assert m.draws[0] == pytest.approx(rates[m.identity, m.intent]["auc"], abs=0.005)


def test_the_official_metric_is_computed(rates):
    pytest.importorskip("fairness_indicators")
    official = rates["a", "all"]["fairness_indicators_metrics/false_negative_rate@0.5"]
    assert official == pytest.approx((SCORES[MEMBERS["a"] & TOXIC] <= 0.5).mean())


def test_bias_aucs_and_kaggles_score(table):
    found = [table["value"]["a", "all", metric] for metric in ("auc", "bpsn_auc", "bnsp_auc")]
    assert found == pytest.approx(bias_aucs("a"))
    means = np.mean(np.array([bias_aucs("a"), bias_aucs("b é")]) ** -5, axis=0) ** (-1 / 5)
    expected = (auc(slice(None)) + means.sum()) / 4
    assert table["value"]["all", "all", "kaggle_score"] == pytest.approx(expected)


def test_the_worst_group_is_an_identity_with_a_label(table):
    cells = [MEMBERS[name] & side for name in ("a", "b é") for side in (TOXIC, ~TOXIC)]
    expected = min(1 - WRONG[rows].mean() for rows in (*cells, MEMBERS["calm"]))
    assert table["value"]["all", "all", "worst_group_accuracy"] == pytest.approx(expected)


def test_a_slice_that_cannot_be_measured_says_why(table):
    value = table["value"]
    assert value["tiny", "all", "too_few_rows"] == value["calm", "all", "one_class"] == 1
    assert np.isnan([value["tiny", "all", "accuracy"], value["calm", "all", "auc"]]).all()
    assert value["calm", "all", "false_positive_rate"] == pytest.approx(
        WRONG[MEMBERS["calm"]].mean()
    )
    assert ("a", "all", "too_few_rows") not in table.index
