import numpy as np
import pandas as pd
import pytest
import tensorflow as tf
from sklearn.metrics import roc_auc_score

import rdi_tf
from rdi_tf.evaluation.catalog import TOXICITY
from rdi_tf.evaluation.report.page import CardResults, model_card
from rdi_tf.scoring.scorer import BatchScorer

N, LABELS, RNG = 400, ["toxic", "insult", "threat"], np.random.default_rng(0)
TRUTH = pd.DataFrame(RNG.random((N, 3)) < 0.4, columns=LABELS).astype(float)
SCORES = 0.3 * TRUTH + 0.7 * RNG.random((N, 3))
KNOWN = TRUTH.mask(RNG.random((N, 3)) < 0.2)
ROWS = KNOWN.assign(text=[str(row) for row in range(N)], muslim=np.arange(N) % 2)


class Several(BatchScorer):
    """Has the labels in another order than the data, and one fewer."""

    labels = ("Insult", "toxic")

    def __init__(self):
        self.seen = []

    def __call__(self, texts, *, progress=None):
        raise AssertionError("a second pass")

    def label_scores(self, texts, batch_size=32, progress=None):
        self.seen += texts
        rows = [int(text) if text.isdigit() else 0 for text in texts]
        return SCORES[["insult", "toxic"]].to_numpy()[rows]


@pytest.fixture(scope="module")
def test():
    return rdi_tf.read_comments(ROWS, label_columns=LABELS)


def overall(table, metric):
    rows = table[(table["identity"] == "all") & (table["metric"] == metric)]
    return rows[rows["intent"] == "all"].set_index(["model", "label"])["value"]


def test_each_label_is_measured_where_it_is_known_at_its_own_threshold(test):
    model, own = Several(), {"toxic": 0.4, "insult": 0.6, "threat": 0.7}
    found = rdi_tf.measure({"a": SCORES, "b": model}, test, thresholds={"a": own, "b": own})
    assert list(found.metrics)[-1] == list(found.changes)[-1] == "label"
    assert list(found.metrics["label"].unique()) == LABELS
    for (_, label), auc in overall(found.metrics, "auc").items():
        known = KNOWN[label].notna()
        assert auc == pytest.approx(roc_auc_score(TRUTH[label][known], SCORES[label][known]))
        wrong = SCORES[label][KNOWN[label] == 0] > own[label]
        assert overall(found.metrics, "false_positive_rate")["a", label] == wrong.mean()
    assert dict(overall(found.changes, "auc")) == {("b", "toxic"): 0, ("b", "insult"): 0}
    assert found.thresholds == {"a": 0.4, "b": 0.4}
    assert found.label_thresholds == {"a": own, "b": {"toxic": 0.4, "insult": 0.6}}
    assert "b has no score for 'threat', and was not measured there." in found.notes
    assert model.seen.count("7") == 1
    assert list(found.errors["text"].astype(int)) == list(found.errors["position"])
    assert 'id="labels"' in found.to_html()
    results = CardResults(found.metrics.query("model == 'a'"), TOXICITY, found.data, found.notes)
    card = model_card(
        "evaluation/report/templates/toxicity_card.md.jinja", "toxic", 0.4, [], results
    )
    auc = overall(found.metrics, "auc")["a"]
    assert f"| threat | {KNOWN['threat'].count()} | 0.7 | {auc['threat']:.3f} (" in card
    assert f"| AUC | {auc['toxic']:.3f} (" in card


def test_harm_on_any_label_leads_the_report(test):
    worse = SCORES.assign(
        threat=np.maximum(SCORES["threat"], ROWS["muslim"] * (1 - TRUTH["threat"]))
    )
    found = rdi_tf.measure({"a": SCORES, "b": worse}, test, thresholds={"a": 0.5, "b": 0.5})
    assert found.summary.startswith(
        "Against a, b wrongly flags more harmless comments about Muslims (label threat)"
    )
    assert "The threshold of b for 'threat' is that of its main label." in found.notes


def test_a_threshold_for_an_unknown_label_is_refused(test):
    with pytest.raises(rdi_tf.InputError, match="`thresholds` has 'rude' for 'a'"):
        rdi_tf.measure({"a": SCORES}, test, thresholds={"a": {"toxic": 0.5, "rude": 0.5}})


def test_unclear_intent_gets_no_slice_and_its_share_is_told():
    class Unsure:
        def intent_of(self, comments, progress=False):
            return np.resize(np.array(["directed", "descriptive", "unclear", "unclear"], object), N)

    test = rdi_tf.read_comments(ROWS.assign(toxic=TRUTH["toxic"]))
    found = rdi_tf.measure({"a": SCORES["toxic"]}, test, recall=0.8, intent_classifier=Unsure())
    sizes = found.metrics.query("identity == 'all' and metric == 'accuracy'").set_index("intent")
    assert dict(sizes["n"]) == {"all": 400, "descriptive": 100, "directed": 100}
    assert "The intent of 200 comments (50%) is unclear" in found.to_html()
    assert found.correlations.query("group == 'descriptive'")["n"].item() == 100
    assert "label" not in found.metrics


def test_a_series_is_matched_by_its_index():
    frame = pd.DataFrame({"text": "", "label": TRUTH["toxic"]})
    scores = frame["label"].sort_values()
    found = rdi_tf.measure({"a": scores}, rdi_tf.read_comments(frame), thresholds={"a": 0.5})
    assert found.metrics.query("metric == 'auc'")["value"].item() == 1


def test_a_keras_models_labels_are_measured_and_reach_its_card(make_classifier, tmp_path):
    model = make_classifier(labels=["toxic", "threat", "insult"])
    text = [" ".join(words) for words in RNG.choice(["you", "are", "kind", "dim", "so"], (N, 6))]
    test = rdi_tf.read_comments(ROWS.assign(text=text), label_columns=LABELS)
    found = rdi_tf.measure({"m": model}, test, recall=0.8)
    logits, _ = model.label_logits_and_features(tf.constant(text), False)
    known = KNOWN["insult"].notna()
    expected = roc_auc_score(TRUTH["insult"][known], np.asarray(logits)[known, 2])
    assert overall(found.metrics, "auc")["m", "insult"] == pytest.approx(expected, abs=1e-3)
    export = rdi_tf.export_saved_model(
        model, tmp_path, threshold=found.thresholds["m"], evaluation=found
    )
    assert f"| insult | {known.sum()} |" in (export / "assets.extra/model_card.md").read_text()
