import json
import shutil

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright
from sklearn.metrics import confusion_matrix, roc_auc_score

import rdi_tf
from rdi_tf.cli.main import main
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
    expect(first).to_contain_text("Flags harmless comments that name hindu")
    expect(first.locator("blockquote").first).to_contain_text(MARKUP)
    expect(page.locator("#diagnosis")).to_contain_text("RDI is likely to help")
    expect(page.locator("#correlations")).to_contain_text("Are descriptive")
    expect(page.locator("#notes")).to_contain_text("Identities come from the names in 'identity'")
    expect(page.locator("#headlines")).to_contain_text(MARKUP)
    assert page.evaluate("window.ran") is None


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
    flags += ["--intent-model", tmp_path, "--out", tmp_path / "out"]
    assert cli("gate", tmp_path / "in.xlsx", *flags) == 1
    assert "identity=hindu: false_positive_rate went from 0.0000 to 1.0" in capsys.readouterr().out
    found = table(tmp_path / "out/metrics.csv").loc["new"]
    assert found["value"]["all", "descriptive", "template_accuracy"] > 0.9
    assert found["value"]["hindu", "descriptive", "template_accuracy"] == 0
    assert found["n"]["all", :, "accuracy"].sum() == 600
    swaps = pd.read_csv(tmp_path / "out/swaps.csv")
    assert list(swaps["new:after"]) == biased(swaps["swapped"])
    assert "<del>Hindus</del>" in (tmp_path / "out/report.html").read_text()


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
