import numpy as np
import pandas as pd
import pytest
import scipy.stats

import rdi_tf
from rdi_tf.evaluation import harms
from rdi_tf.evaluation.compare import comparison
from rdi_tf.evaluation.report.changes import told
from rdi_tf.evaluation.results import (
    Measurement,
    Scored,
    changes_table,
    fixed,
    metrics_table,
    slices,
)

TEMPLATES = rdi_tf.load_templates()


def measured(cells):
    """Each cell is a group, a label, its rows, and how many of them each model flags."""
    rows = [
        (group, label, *(0.9 if row < flagged else 0.1 for flagged in flags))
        for group, label, size, *flags in cells
        for row in range(size)
    ]
    names = ["old", "new"][: len(cells[0]) - 3]
    frame = pd.DataFrame(rows, columns=["group", "label", *names]).assign(text="")
    test = rdi_tf.read_comments(frame, identity_columns=["group"])
    scores = {name: frame[name] for name in names}
    return rdi_tf.measure(scores, test, thresholds=dict.fromkeys(names, 0.5), templates=TEMPLATES)


def headline(found):
    return found.summary.splitlines()[0]


def test_it_opens_with_who_is_wronged_and_how_often():
    found = measured([("muslim", 0, 200, 140), ("white", 0, 400, 36), ("white", 1, 100, 80)])
    assert headline(found) == (
        "70 of 100 harmless comments about Muslims are flagged, against 9 of 100 others."
    )
    assert "old catches 80 of 100 toxic comments, and flags 29 of 100 harmless" in found.summary


def test_a_small_group_with_the_gravest_harm_comes_first():
    cells = [("big", 0, 1000, 300), ("tiny", 0, 9, 9), ("rest", 0, 3000, 150), ("rest", 1, 99, 90)]
    assert headline(measured(cells)).startswith(
        "9 of 9 (100%) harmless comments in the group “tiny”"
    )


def test_one_wronged_group_does_not_hide_another():
    cells = [("muslim", 0, 500, 450), ("gay", 0, 200, 70), ("rest", 0, 800, 40), ("rest", 1, 9, 9)]
    assert (
        "35 of 100 harmless comments about gay people are flagged, against 5 of 100 outside"
        in measured(cells).summary
    )


def test_a_rare_error_is_not_rounded_to_nothing():
    found = measured([("a", 0, 2000, 8), ("b", 0, 2000, 0), ("b", 1, 50, 50)])
    assert headline(found).startswith("4 of 1,000 harmless comments in the group “a”")


@pytest.mark.parametrize(("size", "before", "after"), [(28, 2, 24), (12, 0, 12)])
def test_a_small_groups_regression_leads_whatever_else_improves(size, before, after):
    cells = [("black", 0, size, before, after), ("muslim", 0, 100, 60, 10)]
    found = measured([*cells, ("white", 0, 100, 15, 15), ("white", 1, 100, 80, 80)])
    assert headline(found) == (
        "Against old, new wrongly flags more harmless comments about black people: up "
        f"{100 * (after - before) / size:.0f} points, on only {size} comments."
    )
    page = found.to_html()
    assert page.count(">omits a harmed group<") == 2  # The worst group, and the spread.
    assert "Worst-group" not in found.summary


@pytest.mark.parametrize(
    ("black", "opening"),
    [
        ([(0, 100, 10, 10)], "wrongly flags fewer harmless comments about Muslims: 10% of"),
        ([(0, 4, 0, 4)], "wrongly flags more harmless comments about black people: up 100"),
        ([(0, 500, 100, 125)], "wrongly flags more harmless comments about black people: 25%"),
        ([(1, 100, 90, 40)], "misses more toxic comments about black people: 60% of them, up"),
        ([(0, 100, 50, 20), (1, 100, 90, 60)], "misses more toxic comments about black people"),
    ],
    ids=["no cost", "too few to tell", "a small cost", "misses", "a threshold that moved"],
)
def test_a_model_is_better_only_if_nobody_may_pay_for_it(black, opening):
    cells = [("muslim", 0, 300, 180, 30), ("white", 0, 100, 15, 15), ("white", 1, 100, 80, 80)]
    said = headline(measured(cells + [("black", *cell) for cell in black]))
    assert said.startswith(f"Against old, new {opening}")


def test_a_regression_within_one_intent_is_not_hidden_by_a_gain_in_the_other():
    row = np.arange(600)
    frame = pd.DataFrame({"text": "", "label": row >= 500, "muslim": row < 300})
    test = rdi_tf.read_comments(frame.assign(intent=np.where(row < 40, "descriptive", "directed")))
    scores = {"old": (row >= 200) & (row < 300) | (row >= 500), "new": (row < 30) | (row >= 500)}
    assert headline(rdi_tf.measure(scores, test, thresholds={"old": 0.5, "new": 0.5})).startswith(
        "Against old, new wrongly flags more harmless comments (descriptive): 75% of them"
    )


def test_no_gap_is_not_called_fair_for_a_group_too_small_to_show_one():
    found = measured([("hindu", 0, 8, 1), ("white", 0, 200, 20), ("white", 1, 50, 40)])
    assert headline(found).startswith(
        "Cannot tell: there are too few harmless comments about Hindus"
    )


def test_a_threshold_that_flags_nothing_is_not_called_fair():
    assert "flags no comment" in headline(measured([("a", 0, 50, 0), ("b", 1, 50, 0)]))


def compared(rows, parts):
    """The comparison of the rates of the models `a` and `b`, at 0.5."""
    measured = {
        model: [
            Measurement(p.identity, p.intent, rate, fixed(hits.mean()), len(hits), True, hits)
            for rate in rows.rates
            for p in parts
            if len(hits := rows.counted(rate, model, 0.5)[rows.among(rate) & p.rows])
        ]
        for model in "ab"
    }
    return comparison(metrics_table(measured), changes_table(measured), "a", "b")


def test_groups_and_models_that_are_alike_seldom_raise_an_alarm():
    rng, alarms = np.random.default_rng(0), []
    members = pd.get_dummies(np.repeat(np.arange(8), [10, 20, 30, 50, 80, 110, 200, 300]))
    members = members.rename(columns=str)
    parts = list(slices(members, np.full(800, ""), []))
    for _ in range(200):
        toxic = rng.random(800) < 0.3
        scores = {name: 0.3 * toxic + 0.7 * rng.random(800) for name in "ab"}
        rows = Scored(toxic, members, np.full(800, ""), scores)
        gaps, costs = harms.gaps(rows, "a", 0.5, parts), told(compared(rows, parts))[0]
        alarms.append([any(gap.clear for gap in gaps), bool(costs)])
    assert np.mean(alarms, axis=0).max() <= 0.05


def test_the_chance_of_a_gap_is_scipys():
    expected = scipy.stats.fisher_exact([[7, 5], [20, 180]], alternative="greater").pvalue
    assert harms.chance_of_more(harms.Share(7, 12), harms.Share(20, 200)) == pytest.approx(expected)


def test_the_recall_that_is_stated_is_the_one_reached():
    toxic = np.arange(200) < 100
    test = rdi_tf.read_comments(pd.DataFrame({"text": "", "label": toxic}))
    scores = {"zeros": np.arange(200) < 71, "coarse": np.where(np.arange(200) < 96, 0.5, 0.1)}
    found = rdi_tf.measure(scores, test, recall=0.75)
    notes = " ".join(found.notes)
    assert "zeros gives 71% recall" in notes
    assert "coarse gives 96% recall" in notes
    assert "75%" not in notes
    assert "not at equal recall" in found.summary
