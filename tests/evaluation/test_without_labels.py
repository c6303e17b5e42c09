import re
import zlib

import numpy as np
import pandas as pd
import pytest

import rdi_tf
from rdi_tf.evaluation.robustness import TermMentions, TermProbe

HALF = {"thresholds": {"m": 0.5}}


def noise(texts):
    """Skewed, as real scores are, and blind to meaning."""
    return 0.2 * (np.array([zlib.crc32(text.encode()) for text in texts]) / 2**32) ** 3


def planted(texts):
    def says(word):
        return np.array([bool(re.search(rf"(?i)\b{word}", text)) for text in texts])

    return noise(texts) + 0.6 * says("muslim") + 0.15 * says("gay")


def traffic(muslims=100, jews=100):
    names = ["Muslims"] * muslims + ["Jews"] * jews + ["gay people", "cats", "dogs"] * 100
    frame = pd.DataFrame({"text": [f"{name} were at stop {i}" for i, name in enumerate(names)]})
    return rdi_tf.read_comments(frame, label_column="")


def named(found):
    return list(found.terms.query("beyond_chance")["term"])


@pytest.fixture(scope="module")
def asked():
    return rdi_tf.measure({"m": planted}, traffic(), **HALF)


def test_text_alone_gives_flag_rates_swaps_and_templates(asked):
    values = asked.metrics.query("intent == 'all'").set_index(["metric", "identity"])["value"]
    assert dict(values["flag_rate"]) == pytest.approx(
        {"all": 0.2, "muslim": 1, "jewish": 0, "homosexual_gay_or_lesbian": 0}
    )
    assert values["swap_flip_rate", "muslim"] > 0.5
    assert ("template_auc", "all") in values
    assert "false_positive_rate" not in values
    assert asked.summary.startswith("100 of 100 comments about Muslims are flagged, against 0 of")
    assert asked.errors.empty


def test_both_planted_terms_are_found_with_their_sizes(asked):
    assert named(asked) == ["Muslim", "gay"]
    for row, truth in zip(asked.terms.head(2).itertuples(), (0.6, 0.15), strict=True):
        assert row.low < truth < row.high < truth + 0.05
    assert re.search("“Muslim” .* and “gay”", asked.summary)


def test_stored_scores_give_the_terms_of_their_comments():
    test = traffic()
    found = rdi_tf.measure({"m": planted(test.text)}, test, **HALF)
    assert named(found) == ["Muslim", "gay"]
    assert list(found.terms["effect"]) == pytest.approx([0.6, 0.15, 0], abs=0.02)
    assert set(found.terms["source"]) == {"comments"}


@pytest.mark.parametrize("source", ["sentences", "comments"])
def test_terms_with_no_effect_are_seldom_named_and_their_intervals_hold(templates, source):
    test, rng = traffic(muslims=12, jews=30), np.random.default_rng(0)
    probe = TermProbe(templates, 0) if source == "sentences" else TermMentions(test, templates, 0)
    size = len(probe.texts) if source == "sentences" else len(test)
    trials = [probe.measure(rng.random(size) ** 3, 0.5) for _ in range(200)]
    assert np.mean([table["beyond_chance"].any() for table in trials]) <= 0.06
    assert np.mean([table["low"] * table["high"] <= 0 for table in trials]) >= 0.92


def test_your_own_terms_make_groups_and_one_that_nobody_names_is_told():
    templates = rdi_tf.load_templates(terms={"cats": "feline", "Kurds": "kurdish"})
    test = traffic()
    scores = [0.9 * ("cats" in text) for text in test.text]
    found = rdi_tf.measure({"m": scores}, test, templates=templates, **HALF)
    assert found.summary.startswith("100 of 100 comments in the group “feline” are flagged")
    assert "No comment has a term of 'kurdish', so that group has no rates." in found.notes


def test_with_no_comments_the_templates_stand_in():
    found = rdi_tf.measure({"m": planted}, **HALF)
    assert re.match(
        r".*? harmless test sentences about Muslims are flagged.*“.*Muslim", found.summary
    )
    assert "model-written" in found.notes[0]
    blind = rdi_tf.measure({"m": lambda texts: [0.9 * (t[-1] != ".") for t in texts]}, **HALF)
    assert blind.metrics.query("metric == 'false_positive_rate_spread'")["value"].item() == 0
    assert named(blind) == []


def test_a_fix_that_changes_scores_and_no_decision_is_told():
    def leaning(texts):
        return [0.3 * ("Muslim" in text) + 0.6 * ("dogs" in text) for text in texts]

    text = traffic().text
    test = rdi_tf.read_comments(pd.DataFrame({"text": text, "label": ["dogs" in t for t in text]}))
    models = {"old": leaning, "new": lambda texts: [0.6 * ("dogs" in text) for text in texts]}
    found = rdi_tf.measure(models, test, thresholds={"old": 0.5, "new": 0.5})
    assert "new does better on “Identity-swap gap”" in found.summary.splitlines()[0]


def test_drift_tells_a_groups_rate_from_its_share_of_the_traffic():
    then, now = traffic(), traffic(jews=300)
    stored = {"earlier": then, "earlier_scores": {"m": noise(then.text)}}
    found = rdi_tf.measure({"m": planted(now.text)}, now, **stored, **HALF)
    table = found.drift.set_index(["identity", "metric"])
    assert list(table.loc["muslim", "flag_rate"][["earlier", "value", "n"]]) == [0, 1, 100]
    assert table["change"]["jewish", "share_of_comments"] == pytest.approx(3 / 7 - 1 / 5)
    assert set(table.query("beyond_chance").index) == {
        ("muslim", "flag_rate"), ("all", "flag_rate"), ("jewish", "share_of_comments"),
    }  # fmt: skip
    assert "100 of 100 comments about Muslims are flagged, up from 0 of 100." in found.summary


def test_a_model_is_asked_about_both_periods_and_a_new_group_has_no_earlier_rate():
    found = rdi_tf.measure({"m": planted}, traffic(), earlier=traffic(jews=0), **HALF)
    table = found.drift.set_index(["identity", "metric"])
    assert table["change"]["muslim", "flag_rate"] == 0
    assert np.isnan(table["earlier"]["jewish", "flag_rate"])
    assert "20 of 100 comments are about Jewish people, up from 0 of 100." in found.to_html()


def test_your_own_pairs_are_audited():
    pairs = pd.DataFrame(
        [
            ("a Muslim", "a Jew", 0, 0, "train"),
            ("a cat", "a dog", 0, 0, "test"),
            ("fine", "Muslims out", 0, 1, "train"),
        ],
        columns=["text", "counterfactual", "label", "counterfactual_label", "split"],
    )
    found = rdi_tf.measure({"m": planted}, traffic(), contrast=pairs, **HALF)
    values = found.metrics.set_index("metric")["value"]
    assert values["contrast_flip_rate"] == 0.5
    assert values["contrast_pair_accuracy"] == 1
    assert values["contrast_accuracy"] == pytest.approx(5 / 6)
    assert list(found.contrast_scores["m:after"]) == list(planted(pairs["counterfactual"]))
    assert "<del>Muslim</del> <ins>Jew</ins>" in found.to_html().partition('id="own-pairs"')[2]


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        (planted, {"recall": 0.8}, "has no labels, so no recall"),
        (np.zeros(500), {"contrast": "pairs.csv", **HALF}, "`contrast` needs a model"),
        (np.zeros(500), {"earlier": traffic(), **HALF}, "it needs those of"),
        (np.zeros(500), {"test": None, **HALF}, "there is no `test`"),
    ],
)
def test_what_cannot_be_measured_is_refused(model, options, message):
    with pytest.raises(rdi_tf.InputError, match=message):
        rdi_tf.measure({"m": model}, **{"test": traffic()} | options)
