import pickle
import re
import shutil

import keras
import pandas as pd
import pytest
import tensorflow as tf
import tensorflow_model_analysis as tfma
from playwright.sync_api import expect, sync_playwright

import rdi_tf

MARKUP = "</script><script>window.ran=1</script><img src=x onerror=window.ran=1>"
GROUP = "</script>$x^$ <b>"


class Rule(keras.Model):
    """Adds up the logits of the words that a text holds."""

    def __init__(self, **logits):
        super().__init__()
        self.logits = logits

    def call(self, text):
        hits = {word: tf.strings.regex_full_match(text, f".*{word}.*") for word in self.logits}
        return sum(tf.cast(hits[word], "float32") * self.logits[word] for word in hits) - 2


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    rows = [
        (
            f"Hindus are {word} {i} {MARKUP}" if named else f"{word} {i}",
            word == "daft",
            named,
            intent,
        )
        for i in range(20)
        for word in ("daft", "here")
        for named in (True, False)
        for intent in ("directed", "descriptive")
    ]
    frame = pd.DataFrame(rows, columns=["text", "label", GROUP, "intent"])
    out = tmp_path_factory.mktemp("evaluation")
    result = rdi_tf.evaluate(
        {"base": Rule(daft=4.0, Hindu=4.0), "rdi": Rule(daft=4.0)},
        rdi_tf.read_comments(frame, identity_columns=[GROUP]),
        out,
        thresholds={"base": 0.5, "rdi": 0.5},
        synthetic=True,
    )
    return out, result


def test_metrics_of_models_whose_bias_is_known(run):
    table = pd.read_csv(run[0] / "metrics.csv")
    assert ",".join(table) == "model,identity,intent,metric,value,low,high,n"
    value = table.set_index(["model", "identity", "intent", "metric"])["value"]
    assert value["base", GROUP, "descriptive", "false_positive_rate"] == 1
    assert value["rdi", GROUP, "descriptive", "false_positive_rate"] == 0
    assert value["base", GROUP, "all", "bpsn_auc"] == 0.5
    assert value["base", "all", "all", "swap_gap"] == pytest.approx(0.880797 - 0.119203, abs=1e-5)
    assert value["base", "all", "all", "swap_flip_rate"] == 1
    assert value["rdi", "all", "all", "swap_gap"] == 0
    assert value["rdi", "all", "descriptive", "template_accuracy"] == 1


def test_an_exports_card_holds_the_results_at_its_threshold(run, tmp_path):
    export = rdi_tf.export_saved_model(Rule(daft=4.0), tmp_path, evaluation=run[1], name="rdi")
    card = (export / "assets.extra/model_card.md").read_text()
    row = r"| \</script\>\$x^\$ \<b\> | descriptive | 40 | "
    assert re.match(r"1\.000 \(.*?\) \| 0\.000 \(0\.000 to", card.partition(row)[2])
    assert "160 comments from the DataFrame, 50.0% of them toxic, which were generated" in card
    with pytest.raises(rdi_tf.InputError, match="measured no model at it"):
        rdi_tf.export_saved_model(Rule(), tmp_path, threshold=0.3, evaluation=run[1])


def test_a_card_shows_the_model_that_was_exported(tmp_path):
    frame = pd.DataFrame(
        {"text": [f"{w} {i}" for i in range(20) for w in ("daft", "fine")], "label": [1, 0] * 20}
    )
    test, models = rdi_tf.read_comments(frame), {"bad": Rule(fine=4.0), "good": Rule(daft=4.0)}
    tied = rdi_tf.measure(models, test, thresholds={"bad": 0.5, "good": 0.5})
    apart = rdi_tf.measure(models, test, thresholds={"bad": 0.5, "good": 0.6})

    def auc_on_card(model, evaluation, **options):
        export = rdi_tf.export_saved_model(
            model, tmp_path, threshold=0.5, evaluation=evaluation, **options
        )
        card = (export / "assets.extra/model_card.md").read_text()
        return float(re.search(r"\n\| AUC \| ([\d.]+)", card)[1])

    copy = Rule(fine=4.0)
    assert [auc_on_card(model, tied) for model in models.values()] == [0, 1]
    assert auc_on_card(copy, tied, name="bad") == auc_on_card(copy, apart) == 0
    for model, evaluation, options, message in (
        (copy, tied, {}, "Pass `name`"),
        (copy, pickle.loads(pickle.dumps(tied)), {}, "Pass `name`"),
        (copy, tied, {"name": "other"}, "`name` is 'other'"),
        (copy, None, {"name": "bad"}, "no `evaluation`"),
        (models["good"], apart, {}, "measured 'good' at another"),
    ):
        with pytest.raises(rdi_tf.InputError, match=message):
            auc_on_card(model, evaluation, **options)
    assert len(list(tmp_path.iterdir())) == 4


def test_tfma_can_open_its_output(run):
    keys = [key for key, _ in tfma.load_eval_result(str(run[0] / "tfma/rdi")).slicing_metrics]
    assert (("identity", GROUP), ("intent", "directed")) in keys
    assert len(keys) == 6


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")
def test_the_report_works_offline_in_chromium(run):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto((run[0] / "report.html").as_uri())
        expect(page.locator("#summary")).to_contain_text("0% of them, down from 100%")
        expect(page.locator("#headlines tr", has_text="Swap gap on")).to_contain_text("better")
        expect(page.locator("#synthetic")).to_be_visible()
        expect(page.locator("#verdict")).to_contain_text(f"Who gains: the group “{GROUP}”")
        expect(page.locator("#pairs")).to_contain_text(MARKUP)
        expect(
            page.locator("#widget fairness-bounded-value-bar-chart svg rect").first
        ).to_be_attached()
        expect(page.locator("#slices > h3")).to_have_count(6)
        expect(page.locator("#groups")).to_contain_text(GROUP)
        assert page.evaluate("window.ran") is None
        assert [url for url in requests if not url.startswith(("file:", "data:"))] == []
        assert errors == []


def test_one_model_on_a_few_comments_that_name_nobody(tmp_path):
    frame = pd.DataFrame({"text": ["daft", "fine"] * 5, "label": [1, 0] * 5})
    result = rdi_tf.evaluate(
        {"mine": Rule(daft=4.0)}, rdi_tf.read_comments(frame), tmp_path, thresholds={"mine": 0.5}
    )
    assert result.changes.empty
    assert result.metrics.query("metric == 'auc'")["value"].isna().all()
    assert "too few" in (tmp_path / "report.html").read_text()


def test_a_missing_threshold_is_refused_before_any_work(comments, tmp_path):
    with pytest.raises(rdi_tf.InputError, match="`thresholds` needs a probability for 'base'"):
        rdi_tf.evaluate({"base": Rule()}, comments, tmp_path, thresholds={})
