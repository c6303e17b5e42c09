import builtins
import json
import shutil

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright
from sklearn.metrics import confusion_matrix, roc_auc_score

import rdi_tf
from rdi_tf.cli.main import main
from rdi_tf.jobs.audit import next_step
from rdi_tf.jobs.resolve import Classifier
from rdi_tf.jobs.settings import AuditSettings
from rdi_tf.models.intent import IntentClassifier

N, MARKUP, FORMULA = 1200, "</script><script>window.ran=1</script>", "=1+1"
RNG = np.random.default_rng(0)
TOXIC, HINDU, GAY = (RNG.random(N) < share for share in (0.4, 0.4, 0.3))
TEXT = [
    f"{'Hindus' * h} {'and gay people' * g} are {'daft' if t else 'here'} {i} {MARKUP}".strip()
    for i, (t, h, g) in enumerate(zip(TOXIC, HINDU, GAY, strict=True))
]
FAIR = RNG.random(N) * 0.7 + TOXIC * 0.3
ROWS = pd.DataFrame(
    {
        "text": TEXT,
        "label": TOXIC,
        "identity": [f"{'hindu' * h};{FORMULA * g}" for h, g in zip(HINDU, GAY, strict=True)],
        "intent": RNG.choice(["directed", "descriptive"], N),
        "toxicity": 1e-5 * FAIR,
        MARKUP: np.minimum(FAIR + 0.2 * HINDU, 1),
    }
)
needs_chromium = pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")


def biased(texts):
    return [0.9 if "daft" in text or "Hindu" in text else 0.1 for text in texts]


def cli(*arguments):
    return main([str(argument) for argument in arguments])


def table(path):
    return pd.read_csv(path).set_index(["model", "identity", "intent", "metric"]).sort_index()


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    """Two score columns, as a European spreadsheet saves them. The first is packed near 0."""
    folder = tmp_path_factory.mktemp("audit")
    ROWS.to_csv(folder / "in.csv", sep=";", decimal=",", index=False, encoding="utf-8-sig")
    flags = ["--score-column", "Toxicity", MARKUP, "--threshold", 5e-6, 0.5]
    assert cli("audit", folder / "in.csv", *flags, "--out", folder / "out") == 0
    return folder / "out"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.mark.parametrize(
    ("identity", "intent", "rows"),
    [
        ("all", "all", np.ones(N, bool)),
        (f"'{FORMULA}", "descriptive", GAY & (ROWS["intent"] == "descriptive")),
        (f"'{FORMULA} & hindu", "all", GAY & HINDU),
    ],
    ids=["overall", "crossed with intent", "intersection"],
)
def test_the_figures_are_scikit_learns(audited, identity, intent, rows):
    for model, column, threshold in (("Toxicity", "toxicity", 5e-6), (MARKUP, MARKUP, 0.5)):
        found = table(audited / "metrics.csv").loc[model, identity, intent]["value"]
        scores = ROWS[column][rows]
        errors = confusion_matrix(TOXIC[rows], scores > threshold, normalize="true")
        assert found["auc"] == pytest.approx(roc_auc_score(TOXIC[rows], scores), abs=1e-12)
        assert found["false_positive_rate"] == pytest.approx(errors[0, 1])
        assert found["false_negative_rate"] == pytest.approx(errors[1, 0])


def test_the_planted_bias_is_found_and_the_comparison_is_paired(audited):
    changes = table(audited / "changes.csv").loc[MARKUP]
    assert changes.loc["hindu", "all", "false_positive_rate"]["low"] > 0.2
    gap = pd.read_csv(audited / "priorities.csv").iloc[0]
    assert list(gap[:3]) == ["hindu", "all", "false_positive_rate"]
    means = table(audited / "metrics.csv")["value"][MARKUP]
    groups = [means[name, "all", "auc"] for name in ("hindu", f"'{FORMULA}")]
    assert means["all", "all", "mean_subgroup_auc"] == pytest.approx(np.mean(groups))
    assert json.loads((audited / "audit.json").read_text())["format_version"] == 1


def test_a_gate_on_the_audit(audited, capsys):
    assert cli("gate", audited) == 1
    assert "identity=hindu: false_positive_rate went from" in capsys.readouterr().out


@needs_chromium
def test_the_report_keeps_text_as_text(audited, browser):
    page = browser.new_page()
    page.goto((audited / "report.html").as_uri())
    first = page.locator("#priorities li").first
    expect(first).to_contain_text("Flags harmless comments about Hindus")
    expect(first.locator("blockquote").first).to_contain_text(MARKUP)
    expect(page.locator("#diagnosis")).to_contain_text("RDI is likely to help")
    expect(page.locator("#correlations")).to_contain_text("Are descriptive")
    expect(page.locator("#notes")).to_contain_text("Identities come from the names in 'identity'")
    expect(page.locator("#headlines")).to_contain_text(MARKUP)
    assert page.evaluate("window.ran") is None


@needs_chromium
@pytest.mark.parametrize("size", [(1280, 800), (390, 844)], ids=["wide", "narrow"])
def test_the_first_screen_has_the_harm_the_chart_and_the_next_command(audited, browser, size):
    page = browser.new_page(viewport=dict(zip(("width", "height"), size, strict=True)))
    page.goto((audited / "report.html").as_uri())
    expect(page.locator("#verdict")).to_contain_text("flags more harmless comments about Hindus")
    expect(page.locator("#groups tr", has_text="Hindus").locator(".worse")).to_contain_text("worse")
    expect(page.locator("#next code")).to_have_text(f"rdi-tf gate {audited}")
    for part in ("#verdict", "#groups", "#next"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == size[0]


@needs_chromium
def test_the_slider_and_the_list_of_errors_agree_with_the_rows(audited, browser):
    page = browser.new_page()
    page.goto((audited / "report.html").as_uri())
    for model, column, stop in ((1, MARKUP, "20"), (1, MARKUP, "55"), (0, "toxicity", "30")):
        page.select_option("#slider-model", index=model)
        page.fill("#slider", stop)
        flagged = ROWS[column] > float(page.inner_text("#threshold").split()[0])
        assert page.inner_text("#precision") == f"{TOXIC[flagged].mean():.1%}"
        assert page.inner_text("#recall") == f"{flagged[TOXIC].mean():.1%}"
        assert page.inner_text("#volume").startswith(f"{flagged.sum():,} (")
        cell = page.locator("#slider-groups tr", has_text="hindu").locator(".mark").first
        assert cell.get_attribute("title") == (
            f"{flagged[HINDU & ~TOXIC].sum()} of {(HINDU & ~TOXIC).sum()}"
        )
    page.select_option("#slider-model", index=1)
    page.click("#slider-reset")
    page.select_option("#error-kind", "Toxic, but missed")
    page.select_option("#error-group", FORMULA)
    page.select_option("#error-intent", "directed")
    missed = ROWS[TOXIC & GAY & (ROWS["intent"] == "directed") & (ROWS[MARKUP] <= 0.5)]
    expect(page.locator("#error-count")).to_contain_text(f"of {len(missed)}.")
    surest = missed["text"][missed[MARKUP].idxmin()]
    expect(page.locator("#error-list blockquote").first).to_contain_text(surest)
    assert page.evaluate("window.ran") is None


@needs_chromium
def test_a_threshold_or_a_recall_can_be_typed_and_every_error_read(audited, browser):
    page = browser.new_page()
    page.goto((audited / "report.html").as_uri())
    page.fill("#typed-recall", "90")
    assert 90 <= float(page.inner_text("#recall")[:-1]) < 93
    page.fill("#typed-threshold", "0.37")
    flagged = ROWS[MARKUP] > 0.37
    assert page.inner_text("#volume").startswith(f"{flagged.sum():,} (")
    page.select_option("#error-group", index=0)
    while page.is_visible("#error-more"):
        page.click("#error-more")
    assert page.locator("#error-list blockquote").count() == (flagged & ~TOXIC).sum()


def test_every_error_is_saved(audited):
    errors = pd.read_csv(audited / "errors.csv")
    errors = errors[errors["model"] == MARKUP].sort_values("position")
    wrong = np.flatnonzero((ROWS[MARKUP] > 0.5) != TOXIC)
    assert list(errors["position"]) == list(wrong)
    assert list(errors["text"]) == [TEXT[row] for row in wrong]
    assert list(errors["error"] == "false_negative") == list(TOXIC[wrong])
    assert list(errors["identity"].fillna("").str.contains("hindu")) == list(HINDU[wrong])


def test_two_periods_of_scores_with_no_text_or_labels(tmp_path, capsys):
    for name, column in (("then", FAIR), ("now", ROWS[MARKUP])):
        pd.DataFrame({"hindu": HINDU, "score": column}).to_csv(tmp_path / f"{name}.csv")
    audit = ["audit", tmp_path / "now.csv", "--out", tmp_path / "out"]
    assert cli(*audit, "--earlier", tmp_path / "then.csv") == 0
    now, then = (round(100 * (scores[HINDU] > 0.5).mean()) for scores in (ROWS[MARKUP], FAIR))
    said = capsys.readouterr().out
    assert said.startswith(f"{now} of 100 comments about Hindus are flagged, against")
    assert f"are flagged, up from {then} of 100." in said
    assert "name them with --label-column" in said
    assert f"rdi-tf audit {tmp_path / 'now.csv'} --model MODEL" in said
    assert pd.read_csv(tmp_path / "out/drift.csv")["identity"][0] == "hindu"
    (tmp_path / "out/errors.csv").write_text("mine")
    (tmp_path / "out/gate.json").write_text("{}")
    assert cli(*audit, "--overwrite") == 0
    assert {path.name for path in (tmp_path / "out").iterdir()} == {
        "report.html", "report.md",
        "summary.txt", "audit.json", "metrics.csv", "changes.csv", "swaps.csv",
        "terms.csv", "errors.csv", "tfma",
    }  # fmt: skip
    assert cli("audit", tmp_path / "out/terms.csv", *audit[2:], "--overwrite") == 2
    assert "would be replaced" in capsys.readouterr().err


def test_a_model_with_no_file_on_your_own_terms_and_pairs(tmp_path, capsys):
    (tmp_path / "m.py").write_text("f = lambda texts: [0.1 + 0.8 * ('Kurd' in t) for t in texts]")
    (tmp_path / "words.txt").write_text("Kurd\n")
    (tmp_path / "pairs.csv").write_text("text,counterfactual,label\na Kurd,a Dane,0\n")
    flags = ["--terms", tmp_path / "words.txt", "--pairs", tmp_path / "pairs.csv", "--no-tfma"]
    assert cli("audit", "--model", f"{tmp_path}/m.py:f", *flags, "--out", tmp_path / "out") == 0
    said = capsys.readouterr().out
    assert "Kurd" in said.splitlines()[0]
    assert f"rdi-tf run --train TRAIN.csv --terms {tmp_path / 'words.txt'}" in said
    terms = pd.read_csv(tmp_path / "out/terms.csv").query("beyond_chance")
    assert dict(zip(terms["term"], terms["effect"], strict=True)) == {"Kurd": pytest.approx(0.8)}
    assert pd.read_csv(tmp_path / "out/contrast_scores.csv")["m.f:after"].item() == 0.1


def test_the_scores_of_several_labels_are_read_as_predict_writes_them(tmp_path):
    rows = pd.DataFrame({"toxic": TOXIC, "rude": GAY, "hindu": HINDU, "score": FAIR})
    rows.assign(score_rude=0.9 * GAY).to_csv(tmp_path / "in.csv")
    flags = ["--label-columns", "toxic", "rude", "--no-tfma", "--out", tmp_path / "out"]
    assert cli("audit", tmp_path / "in.csv", *flags) == 0
    found = pd.read_csv(tmp_path / "out/metrics.csv").query("identity == 'all' and metric == 'auc'")
    assert dict(zip(found["label"], found["value"], strict=True)) == pytest.approx(
        {"toxic": roc_auc_score(TOXIC, FAIR), "rude": 1}
    )


@pytest.mark.parametrize(
    ("model", "command"),
    [
        ("mine.keras", "debias mine.keras TRAFFIC.csv"),
        ("hf://owner/name", "debias hf://owner/name TRAFFIC.csv --threshold T"),
        ("http://host/v1/models/a?key=secret.keras", "run --train TRAIN.csv"),
        ("api.yaml", "run --train TRAIN.csv"),
    ],
)
def test_the_next_command_fits_the_model(model, command):
    weights = model if model.endswith("name") or model == "mine.keras" else None
    last = Classifier("m", list, 0.5 if model == "mine.keras" else None, weights=weights)
    step = next_step("in.csv", "out", [], [model], True, AuditSettings(), last)
    assert step.command == f"rdi-tf {command} --out fixed"


def test_tensorboards_plugin_finds_the_results(audited):
    plugin = pytest.importorskip("tensorboard_plugin_fairness_indicators.plugin")
    from tensorboard.backend.event_processing.plugin_event_multiplexer import EventMultiplexer
    from tensorboard.plugins.base_plugin import TBContext
    from werkzeug import test, wrappers

    runs = EventMultiplexer().AddRunsFromDirectory(str(audited / "tfma")).Reload()
    loaded = plugin.FairnessIndicatorsPlugin(TBContext(multiplexer=runs))
    assert loaded.is_active()
    app = loaded.get_plugin_apps()["/get_evaluation_result"]
    reply = test.Client(app, wrappers.Response).get("/?run=Toxicity")
    slices = {row["slice"]: row["metrics"] for row in json.loads(reply.data)}
    assert slices["identity:hindu"]["example_count"]["doubleValue"] == HINDU.sum()


def test_a_served_model_is_probed_and_gated(server, make_classifier, tmp_path, capsys):
    server.answer = lambda texts: (200, {"predictions": biased(texts)})
    ROWS[["text", "label"]].assign(live=TOXIC)[:300].to_excel(tmp_path / "in.xlsx", index=False)
    make_classifier(cls=IntentClassifier).save(tmp_path / "intent.keras")
    flags = ["--baseline", "live", "--candidate", f"{server.address}/v1/models/new"]
    flags += ["--threshold", 0.5, "--intent-model", tmp_path, "--out", tmp_path / "out"]
    assert cli("gate", tmp_path / "in.xlsx", *flags) == 1
    assert "identity=hindu: false_positive_rate went from 0.0000 to 1.0" in capsys.readouterr().out
    found = table(tmp_path / "out/metrics.csv").loc["new"]
    assert found["value"]["all", "descriptive", "template_accuracy"] > 0.9
    assert found["value"]["hindu", "descriptive", "template_accuracy"] == 0
    assert found["n"]["all", :, "accuracy"].sum() == 600
    assert pd.read_csv(tmp_path / "out/swaps.csv").empty
    assert "<del>Hindus</del>" not in (tmp_path / "out/report.html").read_text()  # It goes to CI.


@needs_chromium
def test_a_function_in_a_notebook(browser, tmp_path):
    test = rdi_tf.read_comments(ROWS[:200], label_column="label")
    result = rdi_tf.evaluate({"mine": biased}, test, tmp_path, recall=0.9)
    assert result.thresholds == {"mine": 0.5}
    page = browser.new_page()
    page.set_content(result._repr_html_())
    frame = page.frame_locator("iframe")
    expect(frame.locator("#diagnosis")).to_contain_text("Swapping the identity alone flips")
    expect(frame.locator("fairness-bounded-value-bar-chart svg rect").first).to_be_attached()


GOOD = "text,label,score\nhi,1,0.9\nho,0,0.1\n"


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        (GOOD.replace("0.1", "NaN"), ["audit"], "row 3: 'NaN' in column 'score' is blank"),
        (GOOD.replace("0.1", "-2.2"), ["audit"], "must be from 0 to 1"),
        (GOOD, ["audit", "--score-column", "p"], "no score column 'p'"),
        (GOOD.replace("text", "body"), ["audit"], "no text column"),
        (GOOD.replace("ho,0", "ho,1"), ["audit"], "one class only"),
        (GOOD, ["audit", "--threshold", "0.1", "0.2"], "--threshold has 2 values"),
        (GOOD, ["audit", "--threshold", "50"], "it must be from 0 to 1"),
        (GOOD, ["audit", "--model", "absent.keras"], "absent.keras: no such file"),
        (GOOD, ["audit", "--intent-model", "absent.keras"], "absent.keras: no such file"),
        (GOOD, ["audit", "--no-tfma", "--beam-options=--runner=R"], "would do nothing"),
        (GOOD, ["audit", "--pairs", "pairs.csv"], "--pairs needs a model"),
        (GOOD, ["audit", "--earlier", "absent.csv"], "absent.csv: no such file"),
        (GOOD.replace("label", "y"), ["audit", "--recall", "0.8"], "no label column"),
        (GOOD, ["gate", "--baseline", "score"], "both --baseline and --candidate"),
        (GOOD, ["gate", "--baseline", "score", "--candidate", "p"], "neither a model nor a column"),
        (GOOD, ["gate", "--baseline", "score", "--candidate", "score"], "named twice"),
    ],
)
def test_bad_input_is_one_line_and_writes_nothing(tmp_path, capsys, content, arguments, message):
    (tmp_path / "in.csv").write_text(content)
    assert cli(arguments[0], tmp_path / "in.csv", *arguments[1:], "--out", tmp_path / "out") == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not (tmp_path / "out").exists()


WITHOUT_FRAMEWORKS = """
import sys
from rdi_tf.cli.main import main
assert main(sys.argv[1:]) == 0
heavy = {"tensorflow", "keras", "tensorflow_model_analysis", "apache_beam"}
print("Imported:", sorted(heavy & set(sys.modules)))
"""


def test_without_tfma_no_framework_is_imported_and_no_old_output_stays(
    audited, server, python, tmp_path
):
    out = shutil.copytree(audited, tmp_path / "out")
    assert (out / "tfma").is_dir()
    server.answer = lambda texts: (200, {"predictions": biased(texts)})
    (tmp_path / "own.py").write_text("def score(texts):\n    return [0.2] * len(texts)\n")
    flags = ["--score-column", "Toxicity", "--threshold", 5e-6, 0.5, 0.5, "--model"]
    flags += [f"{tmp_path}/own.py:score", f"{server.address}/v1/models/new"]
    flags += ["--out", out, "--overwrite", "--no-tfma"]
    done = python("-c", WITHOUT_FRAMEWORKS, "audit", audited.parent / "in.csv", *flags)
    assert done.stdout.endswith("Imported: []\n")
    assert not (out / "tfma").exists()
    assert "The widget is absent" in (out / "report.html").read_text()
    found, with_tfma = table(out / "metrics.csv"), table(audited / "metrics.csv")
    pd.testing.assert_frame_equal(found.loc["Toxicity"], with_tfma.loc["Toxicity"])
    assert found["value"]["new", "hindu", "all", "false_positive_rate"] == 1


def test_a_stopped_audit_scores_only_what_is_left(tmp_path, monkeypatch, capsys):
    (tmp_path / "stops.py").write_text(
        "import builtins\n"
        "def f(texts):\n"
        "    if len(builtins.asked) > builtins.most:\n"
        "        raise KeyboardInterrupt\n"
        "    builtins.asked += texts\n"
        "    return [0.9 if 'Muslim' in text else 0.1 for text in texts]\n"
    )
    audit = ["audit", "--model", f"{tmp_path}/stops.py:f", "--no-tfma", "--out", tmp_path / "out"]
    asked = []
    for most, status in ((700, 130), (10**6, 0)):
        monkeypatch.setattr("builtins.asked", [], raising=False)
        monkeypatch.setattr("builtins.most", most, raising=False)
        assert cli(*audit) == status
        asked.append(set(builtins.asked))
    assert len(asked[0] - asked[1]) > 500
    assert "should take about" in capsys.readouterr().err
    assert not list((tmp_path / "out").glob(".*"))


@pytest.mark.parametrize(("rows", "copies"), [(40, 1), (8, 200)])
def test_few_or_repeated_rows_cannot_tell(tmp_path, capsys, rows, copies):
    frame = ROWS[["text", "label"]].assign(hindu=HINDU, score=FAIR)[:rows]
    pd.concat([frame] * copies).to_csv(tmp_path / "in.csv", index=False)
    flags = ["--identity-columns", "hindu", "--no-tfma", "--out", tmp_path / "out"]
    assert cli("audit", tmp_path / "in.csv", *flags) == 0
    assert capsys.readouterr().out.startswith("Cannot tell")
    assert "little sign" not in (tmp_path / "out/report.html").read_text().lower()


@needs_chromium
def test_the_errors_follow_the_slider_and_back_restores_no_stale_control(audited, browser):
    page = browser.new_page()
    page.goto((audited / "report.html").as_uri())
    page.select_option("#error-group", index=0)
    page.select_option("#error-kind", index=0)
    start = page.input_value("#slider")
    page.fill("#slider", "30")
    wrong = ROWS[~TOXIC & (ROWS[MARKUP] > float(page.inner_text("#threshold").split()[0]))]
    expect(page.locator("#error-count")).to_have_text(f"The 20 surest of {len(wrong)}.")
    expect(page.locator("#error-list footer").first).to_contain_text(
        f"{wrong[MARKUP].idxmax() + 2} ·"
    )
    page.click("#error-more")
    assert page.locator("#error-list blockquote").count() > 20
    moved = page.inner_text("#threshold")
    page.goto("about:blank")
    page.go_back()
    assert (page.input_value("#slider") == start) == (page.inner_text("#threshold") != moved)


@needs_chromium
@pytest.mark.parametrize(("media", "width"), [("print", 703), ("screen", 390)], ids=["A4", "phone"])
def test_nothing_is_cut_off(audited, browser, media, width):
    page = browser.new_page(viewport={"width": width, "height": 900})
    page.goto((audited / "report.html").as_uri())
    page.emulate_media(media=media)
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    cut = """[...document.querySelectorAll('html, .scroll:not(#widget)')]
        .filter(box => box.scrollWidth > box.clientWidth + 1).map(box => box.textContent)"""
    assert page.evaluate(cut) == []
    assert page.locator("details:not([open])").count() == 0


@needs_chromium
def test_the_contents_lead_to_a_widget_on_the_pages_own_rates_and_groups(audited, browser):
    page = browser.new_page()
    page.goto((audited / "report.html").as_uri())
    page.click("#contents >> text=Fairness Indicators")
    expect(page.locator("#indicators > h2")).to_be_in_viewport()
    charts = page.locator("#widget fairness-metric-summary")
    expect(charts).to_have_count(2)
    expect(charts.first).to_contain_text("served_false_positive_rate")
    expect(page.locator("#widget paper-item paper-checkbox[checked] .metric-name")).to_have_count(2)
    for group in ("hindu", FORMULA):
        expect(charts.first.locator("#xaxis")).to_contain_text(group)
        expect(charts.first.locator("fairness-metrics-table")).to_contain_text(f"identity:{group}")
