import numpy as np
import pandas as pd
import pytest
import scipy.stats

from rdi_tf.papers.study.results import compare, summarise

SLICES = [(who, intent) for who in ("all", "x", "y", "z") for intent in ("all", "one", "two")]


def restarts(values, slices=SLICES):
    rows = [
        (method, restart, who, intent, "all", "auc", value, 50)
        for method, each in values.items()
        for restart, value in enumerate(each)
        for who, intent in slices
    ]
    columns = ["method", "restart", "identity", "intent", "functionality", "metric", "value", "n"]
    return pd.DataFrame(rows, columns=columns)


def test_by_hand():
    summary = summarise(restarts({"a": [1, 2, 3], "b": [3, 5, 7]}))
    assert list(summary.iloc[-1][["mean", "se", "restarts"]]) == pytest.approx([5, 2 / 3**0.5, 3])
    row = compare(summary, ["a"]).iloc[0]
    assert (row["method"], row["difference"], row["df"]) == ("b", 3, 4)
    assert row["t"] == pytest.approx(3 / (5 / 3) ** 0.5)


@pytest.mark.parametrize("count", [2, 5, 10])
def test_against_scipy(count):
    a, b = np.random.default_rng(count).normal([[0.8], [0.81]], [[0.01], [0.02]], (2, count))
    summary = summarise(restarts({"a": a, "b": b, "shared": [0.79]}))
    tests = (
        compare(summary, ["a", "shared"], fixed=["shared"]).groupby(["method", "baseline"]).first()
    )
    expected = {
        ("b", "a"): scipy.stats.ttest_ind(b, a),
        ("b", "shared"): scipy.stats.ttest_1samp(b, 0.79),
        ("shared", "a"): scipy.stats.ttest_1samp(0.79 - a, 0),
    }
    for pair, result in expected.items():
        assert list(tests.loc[pair, ["t", "p", "df"]]) == pytest.approx([*result, result.df])


def test_bonferroni_divides_by_the_slices_of_the_same_kind():
    tests = compare(summarise(restarts({"a": [1, 2, 3], "b": [5.5, 6.5, 7.5]})), ["a"])
    assert 0.05 / 12 < tests["p"][0] < 0.05 / 6
    by_intent = tests.groupby("intent")["threshold"].unique().map(list).to_dict()
    assert by_intent == {"all": [0.05 / 3], "one": [0.05 / 6], "two": [0.05 / 6]}
    weaker = compare(summarise(restarts({"a": [1, 2, 3], "b": [4.5, 5.5, 6.5]})), ["a"])
    assert list(weaker["significant"]) == list(weaker["intent"] == "all")


@pytest.mark.parametrize("values", [{"a": [1], "b": [2]}, {"a": [1, 1], "b": [2, 2]}])
def test_without_a_measure_of_noise_nothing_is_significant(values):
    tests = compare(summarise(restarts(values)), ["a"])
    assert set(tests["difference"]) == {1}
    assert tests["p"].isna().all()
    assert not tests["significant"].any()
