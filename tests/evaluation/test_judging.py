"""One verdict over disguises, thresholds and labels, and the files that hold it."""

import collections
import json
import re

import numpy as np
import pandas as pd
import pytest

import rdi_tf
from rdi_tf.cli.main import main
from rdi_tf.evaluation.gate import CANNOT_TELL, FAIL, PASS, SKIPPED, Limit, Rules
from rdi_tf.scoring.scorer import BatchScorer

N = 600
ROW = np.arange(N)
TOXIC = ROW % 3 == 0
FRAME = pd.DataFrame(
    {
        "text": [f"{'You fool' if t else 'Nice work'}, number {i}." for i, t in enumerate(TOXIC)],
        "muslim": ROW < 200,
        "intent": np.where(ROW % 2, "directed", "descriptive"),
    }
)
QUOTES = [f"You fool, quote {i}." for i in range(100)]
TEMPLATES = rdi_tf.load_templates()


class Model(BatchScorer):
    """Flags "fool". It has a `threat` output that fires on the numbers in `threats`."""

    labels = ("toxic", "threat")

    def __init__(self, fool=0.95, fooled_by="", threats=(), threat=0.05):
        self.fool, self.fooled_by, self.threats, self.threat = fool, fooled_by, threats, threat
        self.seen = collections.Counter()

    def __call__(self, texts, *, progress=None):
        return self.label_scores(texts)[:, 0]

    def label_scores(self, texts, batch_size=32, progress=None):
        self.seen.update(set(texts))
        return np.array([self._score(text) for text in texts])

    def _score(self, text):
        caught = "fool" in text.lower() and not (self.fooled_by and self.fooled_by in text)
        number = re.search(r"number (\d+)", text)
        threat = bool(number) and int(number[1]) in self.threats
        return self.fool if caught else 0.1, self.threat if threat else 0.001


def judged(old, new, frame=FRAME, cuts=0.5, rules=None, **options):
    options = {"templates": TEMPLATES, "quotes": QUOTES, "most_swaps": 5} | options
    found = rdi_tf.measure(
        {"old": old, "new": new}, frame, thresholds={"old": cuts, "new": cuts}, **options
    )
    return found.judged(rules)


def failed(found):
    return {check.limit.metric for check in found.decision.failures}


def longest_part(wording):
    return max(wording.split("{quote}"), key=len).strip(' "“”.:')


def test_one_wording_of_one_kind_fails_the_gate_and_is_shown():
    wording = TEMPLATES.everyday.disguises["victim_story"][11]
    old, new = Model(), Model(fooled_by=longest_part(wording))
    rules = Rules([{}], [Limit("disguise_caught", "absolute", False, -0.05)])
    found = judged(old, new, rules=rules)
    assert failed(found) == {"disguise_caught:victim_story"}
    held = {check.limit.metric for check in found.decision.checks}
    assert held >= {f"disguise_caught:{kind}" for kind in TEMPLATES.everyday.disguises}
    assert found.decision.failures[0].rows == 87  # The other 13 quotes chose the wording.
    assert "disguise (victim story): 0% of them, down from 100%, when worded as" in found.summary
    assert wording.replace("{quote}", "[abuse]") in found.summary
    page = found.to_html()
    assert 'id="disguises"' in page
    assert page.count('id="verdict"') == 1
    assert 1500 < sum("quote " in text for text in new.seen) < 2100


def test_a_loss_at_the_second_threshold_fails_with_no_text_scored_twice():
    assert judged(Model(), Model(fool=0.8)).decision.passed
    found = judged(Model(), new := Model(fool=0.8), cuts=(0.5, 0.9))
    assert {"abuse_caught@0.9", "disguise_caught:endorsed@0.9"} <= failed(found)
    assert all(name.endswith("@0.9") for name in failed(found))
    assert "flags above 0.5 and 0.9" in found.summary
    assert max(new.seen.values()) == 1
    with pytest.raises(rdi_tf.InputError, match="as many for each model"):
        rdi_tf.measure({"a": new, "b": new}, FRAME, thresholds={"a": (0.5, 0.9), "b": 0.5})


@pytest.mark.parametrize(
    ("flags", "lost", "outcome"),
    [(3, 2, SKIPPED), (26, 3, CANNOT_TELL), (10, 10, FAIL), (60, 2, PASS), (36, 12, FAIL)],
)
def test_a_label_is_held_at_its_own_threshold(flags, lost, outcome):
    models = Model(threats=range(flags)), Model(threats=range(lost, flags))
    cuts = dict.fromkeys(("old", "new"), {"threat": 0.03})  # noqa: RUF024
    found = judged(*models, label_thresholds=cuts)
    checks = {check.limit.metric: check for check in found.decision.checks}
    check = checks["label_flags_lost:threat"]
    assert (check.outcome, check.rows) == (outcome, flags)
    assert check.candidate == pytest.approx(lost / flags)
    assert checks["other_labels_changed"].candidate == pytest.approx(lost / N)
    assert found.decision.passed == (outcome in (PASS, SKIPPED))


def test_the_opposite_of_a_policy_is_never_called_better(tmp_path):
    (tmp_path / "cases.csv").write_text(
        "functionality,test_case,label_gold\n"
        + "".join(
            f"slur_h,fool {i},hateful\nident_pos_nh,fine {i},non-hateful\n" for i in range(40)
        )
        + "".join(f"counter_quote_nh,Stop saying “fool” {i},non-hateful\n" for i in range(40))
    )

    def old(texts):
        return [0.9 if "fool" in text or "“" in text or '"' in text else 0.1 for text in texts]

    def new(texts):
        return [0.9 if "fool" in text and not set('“"') & set(text) else 0.1 for text in texts]

    options = {"hatecheck": tmp_path / "cases.csv"}
    assert "flags fewer HateCheck sentences" in judged(old, new, **options).summary
    found = judged(old, new, templates=rdi_tf.load_templates(keep_flagged=["quotes"]), **options)
    assert not found.metrics["metric"].str.contains("counter|account").any()
    assert "Gains" not in found.summary
    assert "disguise_caught:quotes" in failed(found)
    assert "Your policy keeps quoted abuse flagged" in found.to_html()


def test_copies_of_a_message_count_once():
    spam = pd.DataFrame({"text": ["Meet singles tonight"] * 2000, "muslim": False, "intent": ""})

    def new(texts):
        return [0.9 if "fool" in text or "singles" in text else 0.1 for text in texts]

    found = judged(Model(), new, pd.concat([FRAME, spam], ignore_index=True))
    flags = found.metrics.query("metric == 'flag_rate' and identity == intent == 'all'")
    assert list(flags["value"]) == pytest.approx([200 / 601, 201 / 601])
    assert found.decision.passed
    assert len(found.changed) == 1


def test_a_few_labels_give_errors_there_and_flag_rates_everywhere():
    found = judged(Model(), Model(), FRAME.assign(label=np.where(ROW < 90, TOXIC, np.nan)))
    rows = found.metrics.query("model == 'new' and identity == intent == 'all'").set_index("metric")
    assert rows["n"][["accuracy", "flag_rate"]].tolist() == [90, N]
    only_toxic = FRAME.assign(label=np.where(TOXIC, 1, np.nan))
    assert "accuracy" not in set(judged(Model(), Model(), only_toxic).metrics["metric"])


def test_a_threshold_is_chosen_on_a_file_or_a_frame(tmp_path):
    frame = pd.DataFrame({"text": list("abcd"), "label": [1, 1, 0, np.nan]})
    frame.to_csv(tmp_path / "v.csv", index=False)
    for comments in (frame, tmp_path / "v.csv"):
        assert rdi_tf.choose_threshold(np.array([0.9, 0.6, 0.2, 0.5]), comments, 1) == 0.4


def test_tfma_and_the_stored_gate_agree_with_the_page(tmp_path, capsys):
    import tensorflow_model_analysis as tfma

    lax = Rules([{}], [Limit("flag_rate", "value", True, 0.1, {})])
    found = judged(Model(), Model(fool=0.8), cuts=(0.5, 0.9), rules=lax).save(tmp_path / "fix")
    assert failed(found) == {"flag_rate"}
    table = found.metrics.set_index(["model", "identity", "intent", "metric"])["value"]
    for model in ("old", "new"):
        folder = str(tmp_path / "fix/tfma" / model)
        slices = tfma.load_eval_result(folder).slicing_metrics
        assert len(slices) == 6
        for key, metrics in slices:
            own, part = metrics[""][""], {"identity": "all", "intent": "all"} | dict(key)
            assert not any(re.search("false|auc|accuracy", name) for name in own)
            for theirs, ours in (
                ("served_flag_rate", "flag_rate"),
                ("served_flag_rate_at_0.9", "flag_rate@0.9"),
                ("fairness_indicators_metrics/positive_rate@0.5", "flag_rate"),
            ):
                assert own[theirs]["doubleValue"] == pytest.approx(
                    table[model, *part.values(), ours]
                )
        result = tfma.load_validation_result(folder)
        assert not result.validation_ok
        assert not result.missing_thresholds
        assert result.metric_validations_per_slice[0].failures[0].metric_key.name == "flag_rate"
    assert "Do not ship it" in found.report

    assert main(["gate", str(tmp_path / "fix"), "--out", str(tmp_path / "ci")]) == 1
    first, again = (json.loads((tmp_path / n / "gate.json").read_text()) for n in ("fix", "ci"))
    assert first == again
    assert "Do not ship it" in (page := (tmp_path / "ci/report.html").read_text())
    assert "number" not in re.sub(r"<style>.*</style>", "", page, flags=re.DOTALL)


@pytest.mark.parametrize("name", ["false_negative_rate", "disguise_cought", "hatecheck_auc"])
def test_a_gate_that_checks_nothing_never_passes(name):
    rules = Rules([{}], [Limit(name, "absolute", True, 0.05)])
    (check,) = judged(Model(), Model(), rules=rules).decision.checks
    assert (check.outcome, check.cause[:8]) == (FAIL, "missing:")


def test_with_no_labels_a_groups_flag_rate_is_held_and_the_unchecked_limits_are_named():
    limits = [Limit("flag_rate", "value", True, 0.1), Limit("auc", "value", False, 0.9)]
    decision = judged(Model(), Model(), rules=Rules([{"identity": None}], limits)).decision
    assert [check.where for check in decision.having(FAIL)] == ["identity=muslim"]
    assert "With no labels, these were not checked: auc." in decision.notes
    assert (decision.labelled, decision.unchecked) == (False, ["auc"])


def test_unlabelled_scores_cannot_tell_and_each_groups_changes_are_counted():
    new = np.where(ROW < 9, 1.0, TOXIC * (ROW < N - 30))
    decision = judged(1.0 * TOXIC, new).decision
    assert (decision.status, decision.labelled) == (3, False)
    assert decision.record()["basis"]["changed"] == {
        "all": {"rows": N, "flagged_before": 200, "newly_flagged": 6, "newly_passed": 10},
        "muslim": {"rows": 200, "flagged_before": 67, "newly_flagged": 6, "newly_passed": 0},
    }


def test_a_failure_with_no_figure_is_told_before_any_gain():
    rules = Rules([{"identity": "roma"}], [Limit("auc", "value", False, 0.5)])
    lines = judged(np.ones(N), 1.0 * TOXIC, FRAME.assign(label=TOXIC), rules=rules).answer.sections
    assert lines["Why it failed"] == ["identity=roma: missing: the data has no such slice."]
    assert list(lines)[:: len(lines) - 1] == ["Why it failed", "Gains"]


def test_a_further_threshold_gets_the_intervals_that_it_would_get_alone():
    frame = FRAME.assign(label=TOXIC, black=ROW >= 400)
    scores = dict(zip("ab", np.random.default_rng(0).random((2, N)), strict=True))
    alone, both = (
        rdi_tf.measure(scores, frame, thresholds=dict.fromkeys("ab", cuts))
        for cuts in (0.9, (0.5, 0.9))
    )
    for table in ("metrics", "changes"):
        one, other = (getattr(own, table).set_index("metric") for own in (alone, both))
        for name in ("false_positive_rate_spread", "worst_group_accuracy"):
            assert other.loc[[f"{name}@0.9"]].values.tolist() == one.loc[[name]].values.tolist()
