import numpy as np
import pandas as pd
import pytest

from rdi_tf.evaluation.gate import CANNOT_TELL, FAIL, PASS, SKIPPED, Limit, Rules, decide
from rdi_tf.evaluation.gate_config import rules_in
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
        (2000, 40, PASS, PASS),
        (2000, 41, FAIL, CANNOT_TELL),
        (2000, 80, FAIL, FAIL),
    ],
)
def test_a_confidence_keeps_the_limit_and_weighs_the_rows(harmless, more, plain, weighed):
    pair = tables(harmless, old=10, new=10 + more)
    check = only_check(pair)
    assert (check.outcome, check.within_chance) == (plain, plain == FAIL != weighed)
    check = only_check(pair, confidence=0.95)
    assert check.outcome == weighed
    assert (check.rows_needed is not None) == (weighed == CANNOT_TELL and harmless < 2000)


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


def errors(toxic, harmless, caught, flagged, others=(0.8, 0.1)):
    """A group whose toxic and harmless rows are flagged by the old and the new model this often.

    Both flag the same shares, `others`, of 4,000 other rows of each class.
    """
    sizes = toxic, harmless, 4000, 4000
    positive, member = np.repeat([True, False] * 2, sizes), np.repeat([1, 1, 0, 0], sizes) > 0
    parts = list(slices(pd.DataFrame({"a": member}), np.full(len(member), ""), []))
    resamples, measured = Resamples(np.arange(len(member)), 0, count=2), {}
    for name, *shares in zip(("old", "new"), caught, flagged, strict=True):
        flags = [
            np.arange(n) < round(n * p) for n, p in zip(sizes, [*shares, *others], strict=True)
        ]
        measured[name] = measure(1.0 * np.concatenate(flags), positive, 0.5, parts, resamples)
    return metrics_table(measured), changes_table(measured)


ON_MISSES = Rules(
    EVERY_GROUP,
    [one for one in rules_in(None).limits if "negative" in one.row_metric and one.only is None],
)


def on_misses(pair, rules=ON_MISSES, **facts):
    return decide(*pair, "old", "new", rules, confidence=0.95, **facts)


@pytest.mark.parametrize(
    ("toxic", "caught", "points", "share"),
    [
        (259, (0.336, 0.274), CANNOT_TELL, CANNOT_TELL),
        (259, (0.336, 0.293), PASS, CANNOT_TELL),
        (259, (0.336, 0.324), PASS, PASS),
        (83, (0.336, 0.324), PASS, PASS),
        (83, (0, 0), PASS, PASS),
        (4000, (0.2, 0.16), PASS, FAIL),
        (4000, (0.2, 0.175), PASS, PASS),
        (4000, (0.8, 0.73), FAIL, PASS),
    ],
)
def test_misses_are_held_in_points_and_as_a_share_of_what_was_caught(toxic, caught, points, share):
    misses, recall = on_misses(errors(toxic, 500, caught, (0.1, 0.1))).checks
    assert (misses.outcome, recall.outcome) == (points, share)
    assert (recall.baseline, recall.candidate) == pytest.approx(caught, abs=0.005)


@pytest.mark.parametrize(
    ("caught", "flagged", "others", "passed"),
    [
        ((0.9, 0.81), (0.3, 0.1), (0.8, 0.1), True),
        ((0.9, 0.72), (0.3, 0.1), (0.8, 0.1), False),  # It ends far below everyone else.
        ((0.95, 0.75), (0.3, 0.1), (0.6, 0.1), False),  # Over the cap.
        ((0.4, 0.33), (0.3, 0.1), (0.2, 0.1), True),
        ((0.4, 0.305), (0.3, 0.1), (0.2, 0.1), False),  # Over the cap, as a share.
        ((0.9, 0.81), (0.05, 0.01), (0.8, 0.1), False),  # It was not over-flagged.
        ((0.9, 0.81), (0.11, 0.05), (0.8, 0.1), False),  # Not clearly.
        ((0.9, 0.81), (0.3, 0.299), (0.8, 0.1), False),  # No clear fall.
    ],
)
def test_only_an_over_flagged_group_may_lose_more_and_up_to_a_cap(caught, flagged, others, passed):
    decision = on_misses(errors(2000, 2000, caught, flagged, others))
    assert decision.passed == passed
    assert not passed or any(check.stated_cost for check in decision.checks)


def test_the_allowance_is_at_most_twice_a_strict_limit():
    strict = Rules(EVERY_GROUP, [Limit("false_negative_rate", "absolute", True, 0.01)])
    found = [on_misses(errors(2000, 2000, (0.9, new), (0.3, 0.1)), strict) for new in (0.875, 0.84)]
    assert [decision.verdict for decision in found] == [PASS, FAIL]


@pytest.mark.parametrize(("own", "verdict"), [(False, PASS), (True, CANNOT_TELL)])
def test_a_review_lists_what_it_cannot_measure_and_an_own_limit_there_blocks(own, verdict):
    pair = [t[t["metric"] != "auc"] for t in errors(500, 500, (0.8, 0.8), (0.1, 0.1))]
    limits = [*ON_MISSES.limits, Limit("auc", "absolute", False, -0.02, own=own)]
    decision = on_misses(pair, Rules(EVERY_GROUP, limits), reviewed=300)
    assert (decision.verdict, decision.unchecked, decision.labelled) == (verdict, ["auc"], True)
