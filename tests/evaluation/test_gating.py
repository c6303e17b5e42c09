import numpy as np
import pandas as pd
import pytest

import rdi_tf
from rdi_tf.evaluation.gate import CANNOT_TELL, FAIL, PASS, SKIPPED, Limit, Rules, decide
from rdi_tf.evaluation.intervals import Resamples
from rdi_tf.evaluation.metrics import measure
from rdi_tf.evaluation.results import changes_table, metrics_table, slices, stack_labels

RATE = "false_positive_rate"
EVERY_GROUP = [{"identity": None}]
RULES = Rules(EVERY_GROUP, [Limit(RATE, "absolute", True, 0.02)])


def tables(harmless, toxic=40, **flagged):
    """One group among 400 other rows. Each model flags that many of its harmless rows."""
    member = np.arange(harmless + toxic + 400) < harmless + toxic
    positive = np.r_[np.arange(harmless + toxic) >= harmless, np.arange(400) < 200]
    parts = list(slices(pd.DataFrame({"a": member}), np.full(len(member), ""), []))
    resamples = Resamples(np.arange(len(member)), 0, count=20)
    measured = {
        name: measure(
            1.0 * (positive | (np.arange(len(member)) < k)), positive, 0.5, parts, resamples
        )
        for name, k in flagged.items()
    }
    return metrics_table(measured), changes_table(measured)


def only_check(pair, rules=RULES, **policy):
    (check,) = decide(*pair, "old", "new", rules, **policy).checks
    return check


@pytest.mark.parametrize(
    ("harmless", "more", "plain", "weighed"),
    [
        (100, 2, PASS, CANNOT_TELL),
        (100, 3, FAIL, CANNOT_TELL),
        (100, 15, FAIL, FAIL),
        (2000, 0, PASS, PASS),
        (2000, 43, FAIL, PASS),
        (2000, 80, FAIL, FAIL),
    ],
)
def test_a_confidence_keeps_the_limit_and_weighs_the_rows(harmless, more, plain, weighed):
    pair = tables(harmless, old=10, new=10 + more)
    check = only_check(pair)
    assert (check.outcome, check.within_chance) == (plain, plain == FAIL != weighed)
    check = only_check(pair, confidence=0.95)
    assert check.outcome == weighed
    assert (check.rows_needed is not None) == (weighed == CANNOT_TELL)


def test_the_rows_asked_for_are_enough():
    needed = only_check(tables(100, old=0, new=4), confidence=0.95).rows_needed
    assert 1000 < needed < 2500
    enough = tables(needed, old=0, new=round(0.04 * needed))
    assert only_check(enough, confidence=0.95).outcome == FAIL


def test_what_cannot_be_told_is_never_passed():
    decision = decide(*tables(100, old=0, new=3), "old", "new", RULES, confidence=0.95)
    assert (decision.verdict, decision.status, decision.record()["passed"]) == (
        CANNOT_TELL,
        3,
        False,
    )


@pytest.mark.parametrize("toxic", [0, 60])
@pytest.mark.parametrize("policy", [{"skip_small": True}, {"confidence": 0.95}])
def test_a_small_slice_fails_where_harm_is_beyond_doubt(toxic, policy):
    assert only_check(tables(29, toxic, old=0, new=29), **policy).outcome == FAIL
    slight = only_check(tables(29, toxic, old=0, new=2), **policy)
    assert slight.outcome == (CANNOT_TELL if "confidence" in policy else SKIPPED)


def test_a_named_group_must_still_have_rows():
    named = Rules([{"identity": "a"}], RULES.limits)
    assert only_check(tables(20, old=0, new=0), named, confidence=0.95).outcome == FAIL


@pytest.mark.parametrize(
    ("limit", "old", "at", "past"),
    [
        (Limit(RATE, "absolute", True, 0.02), 7, 9, 10),
        (Limit(RATE, "absolute", False, -0.02), 9, 7, 6),
        (Limit(RATE, "relative", True, 0.1), 70, 77, 78),
        (Limit(RATE, "relative", True, -0.1), 30, 27, 28),
        (Limit(RATE, "relative", True, 0.1), 0, 0, 1),
        (Limit(RATE, "value", True, 0.07), 0, 7, 8),
    ],
)
def test_a_figure_exactly_at_its_limit_passes(limit, old, at, past):
    rules = Rules(EVERY_GROUP, [limit])
    found = [only_check(tables(100, old=old, new=new), rules).outcome for new in (at, past)]
    assert found == [PASS, FAIL]


def test_any_two_models_of_a_folder_can_be_weighed():
    pair = tables(2000, first=400, second=300, third=390)

    def weighed(baseline, candidate):
        return decide(*pair, baseline, candidate, RULES, confidence=0.95)

    paired, unpaired = weighed("second", "first"), weighed("second", "third")
    assert (paired.verdict, paired.notes) == (FAIL, [])
    assert "not compared with second row by row" in unpaired.notes[0]
    assert unpaired.checks[0].low < paired.checks[0].low - 0.01


def test_an_earlier_releases_empty_interval_proves_nothing():
    metrics, changes = tables(1, old=0, new=1)
    changes["low"] = changes["high"] = changes["value"]
    decision = decide(metrics, changes, "old", "new", RULES, confidence=0.95)
    assert decision.verdict == CANNOT_TELL
    assert decision.notes[0].startswith("An earlier release stored these intervals")


def test_every_label_is_checked_and_counts_against_the_confidence():
    harmed, same = tables(100, old=0, new=8), tables(100, old=0, new=0)
    assert only_check(harmed, confidence=0.95).outcome == FAIL
    labels = {"toxic": same, "insult": harmed, "threat": same, "obscene": same}
    pair = [stack_labels({name: own[i] for name, own in labels.items()}) for i in (0, 1)]
    (failure,) = decide(*pair, "old", "new", RULES).failures
    assert (failure.where, failure.within_chance) == ("label=insult, identity=a", True)


def test_a_limit_on_a_summary_names_the_groups_left_out():
    rules = Rules([{}], [Limit("worst_group_accuracy", "absolute", False, -0.02)])
    decision = decide(*tables(28, old=2, new=24), "old", "new", rules)
    assert decision.notes == [
        "For want of rows, worst_group_accuracy leaves out all or part of: a."
    ]


@pytest.mark.parametrize(("lowered_by", "fails"), [(1.0, False), (2.0, True)])
def test_removing_a_bias_is_a_stated_cost_and_overshooting_it_fails(lowered_by, fails):
    rng, rows = np.random.default_rng(0), 20_000
    toxic, named = rng.random(rows) < 0.3, rng.random(rows) < 0.15
    old = 2.0 * toxic + rng.normal(size=rows) + named - 1
    frame = pd.DataFrame({"text": "a", "label": toxic, "black": named})
    scores = {"old": 1 / (1 + np.exp(-old)), "new": 1 / (1 + np.exp(lowered_by * named - old))}
    found = rdi_tf.measure(
        scores, rdi_tf.read_comments(frame), thresholds=dict.fromkeys(scores, 0.5)
    )
    rules = Rules([{"identity": None}], [Limit("false_negative_rate", "absolute", True, 0.05)])
    (check,) = decide(found.metrics, found.changes, "old", "new", rules, confidence=0.95).checks
    assert (check.outcome == FAIL, check.stated_cost) == (fails, not fails)
