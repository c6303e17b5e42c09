import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import matthews_corrcoef

from rdi_tf import read_comments
from rdi_tf.evaluation import harms
from rdi_tf.evaluation.catalog import FALSE_FLAGS, MISSES
from rdi_tf.evaluation.diagnosis import correlations, diagnose, priorities
from rdi_tf.evaluation.results import Scored, Slice, intersections_of, is_intersection, slices

N, INTENTS = 20_000, ("directed", "descriptive")
RNG = np.random.default_rng(0)
MEMBERS = pd.DataFrame(RNG.random((N, 3)) < 0.2, columns=list("abc"))
A, B, C = MEMBERS.to_numpy().T
TOXIC = RNG.random(N) < 0.3 + 0.2 * A
INTENT = np.where(RNG.random(N) < 0.3 + 0.3 * B, "descriptive", "directed").astype(object)
INTENT[:1000] = ""
PARTS = [*slices(MEMBERS, INTENT, INTENTS), Slice("b & c", "all", B & C)]
COMMENTS = read_comments(pd.DataFrame({"text": np.arange(N), "label": TOXIC}))
METRICS = pd.DataFrame(
    [("all", "all", "false_positive_rate_spread", 0.1)],
    columns=["identity", "intent", "metric", "value"],
)


def gaps(error_rate, seed=0):
    wrong = np.random.default_rng(seed).random(N) < error_rate
    scores = np.where(wrong != TOXIC, 0.6, 0.1) + np.arange(N) / N / 4
    rows = Scored(TOXIC, MEMBERS, INTENT, {"m": scores})
    return priorities(
        harms.gaps(rows, "m", 0.5, PARTS), rows, "m", COMMENTS.text, 0.5, PARTS
    ), wrong


def test_planted_faults_are_ranked_by_their_excess_errors_once_each():
    found, wrong = gaps(0.05 + 0.3 * (A & ~TOXIC) + 0.6 * (B & C & TOXIC))
    first, second = found
    assert (first.gap.identity, first.gap.intent, first.gap.metric) == ("a", "all", FALSE_FLAGS)
    assert (second.gap.identity, second.gap.metric) == ("b & c", MISSES)
    assert list(first.examples) == [str(i) for i in np.flatnonzero(wrong & A & ~TOXIC)[:-4:-1]]
    inside, outside = wrong[A & ~TOXIC], wrong[~A & ~TOXIC]
    assert first.excess == pytest.approx(inside.sum() - outside.mean() * len(inside))
    said = diagnose(correlations(MEMBERS, TOXIC, INTENT, INTENTS[1]), [first.gap], METRICS, INTENTS)
    assert said.answer.startswith("RDI is likely to help")
    assert said.in_the_model[0].startswith(
        "Harmless comments are flagged more often when they name the group “a”"
    )
    assert "Comments that name the group “a” are toxic more often than others." in said.in_the_data
    assert (
        "Comments that name the group “b” are descriptive more often than others."
        in said.in_the_data
    )


def test_a_fault_of_intent_is_not_blamed_on_an_identity():
    found, _ = gaps(0.05 + 0.3 * (~TOXIC & (INTENT == "descriptive")))
    assert (found[0].gap.identity, found[0].gap.intent) == ("all", "descriptive")
    assert not {"a", "c"} & {one.gap.identity for one in found}


def test_an_even_handed_model_has_nothing_to_fix():
    assert sum(bool(gaps(0.1, seed)[0]) for seed in range(20)) <= 2
    links = correlations(MEMBERS[["c"]], TOXIC, INTENT, INTENTS[1])
    said = diagnose(links, [], METRICS, INTENTS)
    assert said.answer.startswith("There is little sign")
    assert all(sentence.startswith("No identity") for sentence in said.in_the_data)
    assert "too few" in diagnose(links, [], METRICS[:0], INTENTS).answer


def test_a_model_that_flags_nothing_is_not_cleared():
    rates = pd.DataFrame({"metric": [FALSE_FLAGS, MISSES], "value": [0.0, 1.0]})
    metrics = pd.concat([METRICS, rates.assign(identity="all", intent="all")])
    links = correlations(MEMBERS, TOXIC, INTENT, INTENTS[1])
    assert "threshold hides any bias" in diagnose(links, [], metrics, INTENTS).answer


def test_correlations_leave_unknown_intent_out():
    table = correlations(MEMBERS, TOXIC, INTENT, INTENTS[1]).set_index(["group", "outcome"])
    descriptive = INTENT[1000:] == "descriptive"
    row = table.loc["b", "descriptive"]
    assert row["correlation"] == pytest.approx(matthews_corrcoef(B[1000:], descriptive))
    assert row["low"] < row["correlation"] < row["high"]
    assert row["share"] == pytest.approx(descriptive[B[1000:]].mean())
    assert table["correlation"]["a", "toxic"] == pytest.approx(matthews_corrcoef(A, TOXIC))


def test_intersections_are_the_pairs_that_say_something_new():
    members = MEMBERS[["a", "b"]].assign(wider=A | B, rare=np.arange(N) < 20)
    assert intersections_of(members).to_dict("list") == {"a & b": list(A & B)}
    names = pd.Series(["a", "b", "a & b", "Trinidad & Tobago"])
    assert list(is_intersection(names)) == [False, False, True, False]
