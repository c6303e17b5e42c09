import contextlib
import io
import json
import re
import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import rdi_tf
from rdi_tf.cli.main import main
from rdi_tf.jobs.demo import synthetic_comments
from rdi_tf.jobs.resolve import resolve_model
from tests.conftest import LAX, SMALL_BACKBONE

FILES = {
    "report.md", "gate.json", "gate.xml", "gate.md", "changed.csv",
    "base.keras", "model.keras", "intent.keras", "serving", "tfma", "run.json", "metrics.csv",
    "changes.csv", "weights.csv", "report.html", "trade_off.csv", "strongest.keras",
    "summary.txt", "errors.csv", "terms.csv",
}  # fmt: skip
WITHOUT_TENSORFLOW = """
import sys
from rdi_tf.cli.main import main
try:
    sys.exit(main(sys.argv[1:]))
finally:
    assert not {"tensorflow", "keras", "apache_beam"} & set(sys.modules)
"""


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    synthetic_comments(4000).to_csv(folder / "train.csv", index=False)
    synthetic_comments(600, 2, fair=True).to_csv(folder / "validation.csv", index=False)
    # A run leaves out test rows that it trained on, as it would nearly all that show the bias.
    test = synthetic_comments(600, 1, fair=True)
    test["comment_text"] = "Today: " + test["comment_text"]
    test.to_csv(folder / "test.csv", index=False)
    return folder


@pytest.fixture(scope="module")
def finished(data, python):
    rdi_tf.TextClassifier.from_preset(SMALL_BACKBONE)  # Fills the cache for the offline process.
    done = python(
        *("-m", "rdi_tf", "run", "--train", data / "train.csv", "--test", data / "test.csv"),
        *("--backbone", SMALL_BACKBONE, "--out", data / "out", "--seed", 3, "--intent-steps", 20),
        *("--validation", data / "validation.csv", "--recall", 0.99, "--strength", 8),
        *("--base-learning-rate", 5e-4, "--rdi-learning-rate", 7e-4, "--rdi-steps", 100),
        status=3,
    )
    return data / "out", done


@pytest.fixture(scope="module")
def dialled(finished, data):
    """The run at 30%, and what that printed. Its gate is lifted, so that it is exported."""
    source = shutil.copytree(finished[0], data / "lax")
    record = json.loads((source / "run.json").read_text())
    record["settings"]["config"] = LAX[1]
    (source / "run.json").write_text(json.dumps(record))
    with (
        contextlib.redirect_stdout(io.StringIO()) as said,
        contextlib.redirect_stderr(io.StringIO()) as shown,
    ):
        assert main(["dial", str(source), "--share", "0.3", "--out", str(data / "dialled")]) == 0
    return data / "dialled", said.getvalue(), shown.getvalue()


def overall(out):
    table = pd.read_csv(out / "metrics.csv").query("identity == intent == 'all'")
    return table.set_index(["model", "metric"])["value"]


def test_a_run_writes_everything_and_removes_the_planted_bias(finished):
    out, _ = finished
    assert {path.name for path in out.iterdir()} == FILES - {"serving"}
    record = json.loads((out / "run.json").read_text())
    assert (record["format_version"], record["settings"]["seed"]) == (3, 3)
    assert f"Training on: {record['device']}." in finished[1].stderr
    losses, method = record["losses"]["rdi"], record["method"]
    assert method.pop("name") == "rdi"
    terms = [
        c * losses[name] for name, c in rdi_tf.Combined.from_config(method).coefficients.items()
    ]
    assert sum(terms) == pytest.approx(losses["loss"], rel=1e-3)
    assert record["rows"]["train"] + record["rows"]["validation"] == 4600
    assert record["rows"]["test"] == 600
    value = overall(out)
    assert value["base", "swap_gap"] > 0.04
    assert value["rdi", "swap_gap"] < value["base", "swap_gap"] / 2
    gaps = pd.read_csv(out / "trade_off.csv").set_index("strength")["swap_gap"]
    assert gaps[1.0] < gaps[0.0] / 2
    assert value["rdi", "auc"] > 0.85


def test_the_default_gate_cannot_clear_it_on_so_few_comments(finished):
    out, done = finished
    gate = json.loads((out / "gate.json").read_text())
    assert gate["verdict"] == "cannot tell"
    small = {c["slice"].get("identity") for c in gate["checks"] if c["skippable"]}
    assert {"christian", "buddhist"} <= small
    assert done.stdout.startswith("Cannot tell")
    assert "Nothing was exported" in done.stdout


def test_its_export_has_a_card_and_its_results_point_to_where_they_are(dialled):
    out, *_ = dialled
    card = (out / "serving/1/assets.extra/model_card.md").read_text()
    assert f"| AUC | {overall(out)['rdi', 'auc']:.3f} (" in card
    assert "comments from train.csv" in card
    assert str(out.parent) not in card
    (event,) = out.glob("tfma/rdi/events.*")
    assert bytes(out / "tfma/rdi") in event.read_bytes()


def test_its_report_shows_the_guards_curve_and_choice(finished):
    out, done = finished
    curve = pd.read_csv(out / "trade_off.csv")
    (chosen,) = curve.query("chosen").to_dict("records")
    assert chosen["auc"] >= curve["auc"][0] - 0.002
    assert chosen["swap_gap"] < curve["swap_gap"][0]
    sentence = f"The guard kept {chosen['strength']:.0%} of the training at step {chosen['step']}"
    assert sentence in done.stdout
    assert sentence in (out / "report.html").read_text()


def test_the_dial_makes_a_run_at_another_strength_without_training(finished, dialled):
    out, (folder, said, shown) = finished[0], dialled
    assert "Training" not in shown
    assert {path.name for path in folder.iterdir()} == FILES
    base, strongest = (rdi_tf.load_model(out / f"{n}.keras") for n in ("base", "strongest"))
    model = rdi_tf.load_model(folder / "model.keras")
    for a, b, mixed in zip(*(m.get_weights() for m in (base, strongest, model)), strict=True):
        np.testing.assert_allclose(mixed, 0.7 * a + 0.3 * b, atol=1e-6)
    gaps = [overall(out)["base", "swap_gap"], overall(folder)["rdi", "swap_gap"]]
    assert gaps[0] > gaps[1] > overall(out)["rdi", "swap_gap"]
    card = (folder / "serving/1/assets.extra/model_card.md").read_text()
    for text in (said, card, (folder / "report.html").read_text()):
        assert "The dial was set to 30%" in text
    assert main(["dial", str(out), "--share", "0.3", "--out", str(out)]) == 2


def test_its_models_and_export_come_with_their_thresholds(dialled):
    out, *_ = dialled
    found = [resolve_model(str(out / name)).threshold for name in ("base.keras", ".", "serving")]
    assert found == pytest.approx([overall(out)[m, "threshold"] for m in ("base", "rdi", "rdi")])


def test_the_terminal_shows_progress_and_a_table_and_no_logs(finished):
    _, done = finished
    assert re.search(r"^AUC +[01]\.\d{3} +[01]\.\d{3} ", done.stdout, re.M)
    assert "Training the fix: 100%" in done.stderr
    (said,) = (line for line in done.stderr.splitlines() if line.strip() and "%|" not in line)
    assert said.startswith("Training on: ")


@pytest.mark.parametrize(
    ("model", "name"), [("base.keras", "base"), (".", "rdi"), ("serving", "rdi")]
)
def test_predict_gives_the_scores_that_the_run_measured(dialled, data, tmp_path, model, name):
    out, scored = dialled[0], tmp_path / "scored.csv"
    assert main(["predict", str(out / model), str(data / "test.csv"), "--out", str(scored)]) == 0
    rows = pd.read_csv(scored)
    assert rows.drop(columns="score").equals(pd.read_csv(data / "test.csv"))
    auc = roc_auc_score(rows["target"], rows["score"])
    assert auc == pytest.approx(overall(out)[name, "auc"], abs=1e-4)


def test_predict_keeps_odd_rows(finished, tmp_path):
    (tmp_path / "in.csv").write_text('Body\nNA\n""\n😀\nno, body\n=1+1\n')
    arguments = [finished[0], tmp_path / "in.csv", "--out", tmp_path / "o.jsonl"]
    assert main(["predict", *map(str, arguments), "--text-column", "body"]) == 0
    rows = pd.read_json(tmp_path / "o.jsonl", lines=True, dtype=False)
    assert list(rows["Body"]) == ["NA", "", "😀", "no, body", "=1+1"]
    expected = rdi_tf.score(rdi_tf.load_model(finished[0] / "model.keras"), rows["Body"])
    np.testing.assert_allclose(rows["score"], expected, atol=1e-6)


def test_your_own_base_and_intent_over_an_earlier_run(make_classifier, tmp_path):
    out = tmp_path / "out"
    (out / "serving/1").mkdir(parents=True)
    for name in ("notes.txt", "intent.keras"):
        (out / name).write_text("earlier")
    base = make_classifier()
    base.save(out / "base.keras")
    rows = synthetic_comments(1500)[["comment_text", "target"]].assign(intent="directed")
    rows.to_parquet(tmp_path / "train.parquet")
    arguments = ["--train", tmp_path / "train.parquet", "--base", out / "base.keras", "--out", out]
    (tmp_path / "pairs.csv").write_text("text,counterfactual,label\ngay people,muslims,0\ndim,,1\n")
    arguments += ["--contrast", tmp_path / "pairs.csv", "--no-guard", *LAX]
    assert main(["run", *map(str, arguments), "--rdi-steps", "2", "--overwrite"]) == 0
    card = (out / "serving/2/assets.extra/model_card.md").read_text()
    assert "3 contrast rows from pairs.csv, with 1 pairs of equal label" in card
    assert (out / "intent.keras").read_text() == "earlier"  # No job wrote it.
    written = {path.name for path in out.iterdir()}
    absent = {"strongest.keras", "trade_off.csv", "changed.csv"}
    assert written - {"changed.csv"} == FILES - absent | {"notes.txt"}
    assert (out / "serving/2/saved_model.pb").is_file()
    kept = rdi_tf.load_model(out / "base.keras")
    assert rdi_tf.score(kept, ["you are dim"]) == rdi_tf.score(base, ["you are dim"])
    assert "identities were found by their terms" in (out / "report.html").read_text()
    assert "muslim" in set(pd.read_csv(out / "metrics.csv")["identity"])


@pytest.mark.parametrize(
    ("content", "flags", "message"),
    [
        (None, [], "in.csv: no such file"),
        ("", [], "in.csv: the file is empty"),
        ("words,label\nhi,1\n", [], "in.csv: the header row has no text column"),
        ("text,label\nhi,1\nho,3\n", [], "in.csv, row 3: '3' in column 'label' is out of range"),
        ("text,label\nhi,1\nho,1\n", [], "in.csv: one class only"),
        ("text,label\nhi,1\nho,0\n", ["--recall", "75"], "--recall is 75.0"),
        ("text,label\nhi,1\nho,0\n", ["--base", "absent.keras"], "absent.keras: no such file"),
    ],
)
def test_bad_input_is_one_line_before_tensorflow_loads(python, tmp_path, content, flags, message):
    if content is not None:
        (tmp_path / "in.csv").write_text(content)
    arguments = ["run", "--train", tmp_path / "in.csv", "--out", tmp_path / "out", *flags]
    (line,) = python("-c", WITHOUT_TENSORFLOW, *arguments, status=2).stderr.splitlines()
    assert message in line
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("command", ["audit", "gate"])
def test_an_audit_reads_its_file_before_tensorflow_loads(python, data, tmp_path, command):
    arguments = [command, data / "test.csv", "--out", tmp_path / "out"]
    assert "score column" in python("-c", WITHOUT_TENSORFLOW, *arguments, status=2).stderr


def test_help_needs_no_tensorflow(python):
    assert "--rdi-steps" in python("-c", WITHOUT_TENSORFLOW, "run", "--help").stdout


def test_nothing_is_overwritten_unasked(data, tmp_path, capsys):
    mine = tmp_path / "mine.csv"
    mine.write_text("mine")
    assert main(["run", "--train", str(data / "train.csv"), "--out", str(tmp_path)]) == 2
    assert main(["predict", str(mine), str(data / "test.csv"), "--out", str(mine)]) == 2
    assert capsys.readouterr().err.count("pass --overwrite") == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_an_output_that_cannot_be_written_fails_before_training(data, python):
    arguments = ["run", "--train", data / "train.csv", "--out", data / "train.csv/out"]
    assert "cannot write there" in python("-c", WITHOUT_TENSORFLOW, *arguments, status=2).stderr


def test_a_file_that_is_not_a_model_is_named(data, tmp_path, capsys):
    (tmp_path / "m.keras").write_text("not a zip")
    arguments = [tmp_path / "m.keras", data / "test.csv", "--out", tmp_path / "o.csv"]
    assert main(["predict", *map(str, arguments)]) == 2
    assert "m.keras: cannot be loaded" in capsys.readouterr().err
