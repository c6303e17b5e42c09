"""What a user would do with each file and folder that the release wrote.

Figures are held to the release's only where no correction was due: not those of the reserved
frames, nor of models that RDI, GroupDRO or a coreference split decide.
"""

import json
from pathlib import Path

import keras
import numpy as np
import pandas as pd
import pytest
import yaml

import rdi_tf
from rdi_tf.cli.main import main
from tests.stored.jobs import COMMANDS

pytestmark = pytest.mark.usefixtures("in_a_copy")

# Other processors and thread counts round otherwise. A rate jumps when a score crosses the
# threshold, so trained models are compared on these, and an AUC may have a few pairs reordered.
TOLERANCES = {"threshold": 1e-4, "swap_gap": 1e-4, "reserved_swap_gap": 1e-4, "auc": 1e-3}


def job(name, out=None):
    return main([*COMMANDS[name].split(), "--out", out or name])


def contents(folder, pattern="**/*"):
    return {path: path.read_bytes() for path in Path(folder).glob(pattern) if path.is_file()}


def scores_of(model, source="test.csv"):
    read = rdi_tf.read_pairs if source == "pairs.csv" else rdi_tf.read_comments
    return rdi_tf.score(rdi_tf.load_model(model), read(source).text[:20])


def assert_same_figures(found, released, models):
    """Of two `metrics.csv`, or of the first restart in two `restarts.csv`."""

    def figures(path):
        table = pd.read_csv(path).rename(columns={"method": "model"})
        table = table[table["restart"] == 0] if "restart" in table else table
        table = table[(table["identity"] == "all") & (table["intent"] == "all")]
        return table.set_index(["model", "metric"])["value"].to_dict()

    new, old = figures(found), figures(released)
    for metric, tolerance in TOLERANCES.items():
        wanted = {model: old[model, metric] for model in models}
        assert {m: new[m, metric] for m in models} == pytest.approx(wanted, abs=tolerance), metric


@pytest.fixture
def steps(monkeypatch):
    """Grows by one with each step of any `fit`, to tell resuming from starting again."""
    taken, notify = [], keras.callbacks.CallbackList.on_train_batch_end

    def count(callbacks, batch, logs=None):
        taken.append(batch)
        notify(callbacks, batch, logs)

    monkeypatch.setattr(keras.callbacks.CallbackList, "on_train_batch_end", count)
    return taken


@pytest.mark.parametrize("version", ["1", "2"])
def test_a_template_file_gives_the_same_sentences(version, expected):
    path, released = Path(f"templates_{version}.yaml"), expected["templates"][version]
    assert f"\nformat_version: {version}\n" in "\n" + path.read_text(encoding="utf-8")
    templates = rdi_tf.load_templates(path)
    assert templates.sample(5, seed=1)[["text", "label"]].to_dict("list") == released["sample"]
    assert set(templates.sample(20, reserved=True)["frame"]) <= set(released["reserved"])


@pytest.mark.parametrize("name", ["rdi", "control", "from_start", "coref"])
def test_a_finished_run_is_left_as_it_is(name, capsys):
    before = contents(name)
    assert job(name) == 0
    assert "already finished" in capsys.readouterr().out
    assert contents(name) == before


@pytest.mark.parametrize("name", ["rdi", "rdi_killed", "coref", "coref_killed"])
def test_a_run_still_refuses_other_data(name, capsys):
    source = "comments.csv" if name.startswith("rdi") else "pairs.csv"
    pd.read_csv(source)[:-40].to_csv(source, index=False)
    assert job(name.removesuffix("_killed"), name) == 2
    assert "is not what this run began with" in capsys.readouterr().err


def resume(name, expected, steps):
    out = Path(f"{name}_killed")
    assert any(out.glob("**/.writing-*/*.npz"))
    assert job(name, str(out)) == 0
    assert len(steps) == expected["jobs"][name]["steps_left"]
    assert not any(out.glob("**/.writing-*"))
    assert not (out / "unfinished").exists()
    assert (out / "report.html").is_file()
    return out


def test_a_run_killed_in_the_base_goes_on_to_the_same_figures(expected, steps):
    out = resume("from_start", expected, steps)
    assert_same_figures(out / "metrics.csv", "from_start/metrics.csv", ["base", "ctf+cda"])
    released = expected["jobs"]["from_start"]["model"]
    np.testing.assert_allclose(scores_of(out / "model.keras"), released, atol=1e-4)


def test_a_default_run_killed_in_the_method_goes_on(expected, steps):
    out = resume("rdi", expected, steps)
    assert_same_figures(out / "metrics.csv", "rdi/metrics.csv", ["base"])
    assert set(pd.read_csv(out / "metrics.csv")["model"]) == {"base", "rdi"}
    # Step 4 was kept for the guard before the kill, so only the checkpoint can supply it.
    assert {4, 6} <= set(pd.read_csv(out / "trade_off.csv")["step"])
    assert (out / "serving/1/saved_model.pb").is_file()


def test_a_coreference_run_killed_in_the_method_goes_on_with_its_own_splits(expected, steps):
    out = resume("coref", expected, steps)
    new, old = (json.loads(Path(run, "run.json").read_text()) for run in (out, "coref"))
    assert new["rows"] == old["rows"]  # Other splits would test the base on what it trained on.
    assert new["thresholds"].keys() == {"base", "rdi"}
    released = expected["jobs"]["coref"]["base"]
    np.testing.assert_allclose(scores_of(out / "base.keras", "pairs.csv"), released, atol=1e-5)


@pytest.fixture
def released_swaps(monkeypatch):
    """A new job swaps only within an axis, which changes the swap gap on purpose."""
    templates = rdi_tf.load_templates().as_version_2()
    monkeypatch.setattr("rdi_tf.jobs.tasks.load_templates", lambda *_, **__: templates)


@pytest.mark.usefixtures("released_swaps")
def test_the_same_seed_gives_the_same_run_and_card(expected):
    assert job("control", "again") == 0
    assert_same_figures("again/metrics.csv", "control/metrics.csv", ["base", "control"])
    released = expected["jobs"]["control"]["model"]
    np.testing.assert_allclose(scores_of("again/model.keras"), released, atol=1e-4)
    for table in ("metrics.csv", "changes.csv"):
        assert set(pd.read_csv(f"again/{table}")) >= set(pd.read_csv(f"control/{table}"))

    cards = (Path(run, "serving/1/assets.extra/model_card.md") for run in ("again", "control"))
    new, old = (yaml.safe_load(card.read_text("utf-8").split("---\n")[1]) for card in cards)
    assert new.keys() >= old.keys()
    assert new["format_version"] >= old["format_version"] == 1
    assert new["library_name"] == old["library_name"]


@pytest.mark.parametrize("name", ["rdi", "control", "audit"])
def test_the_gate_decides_a_folder_as_it_did(name, expected):
    assert main(["gate", name, "--skip-small"]) == expected["jobs"][name]["gate"]


@pytest.mark.parametrize(
    ("given", "model"),
    [("control", "model"), ("control/base.keras", "base"), ("control/serving", "model")],
)
def test_a_run_and_its_export_predict(given, model, expected):
    assert main(["predict", given, "test.csv", "--out", "predicted.csv"]) == 0
    scores = pd.read_csv("predicted.csv")["score"][:20]
    np.testing.assert_allclose(scores, expected["jobs"]["control"][model], atol=1e-5)


def test_a_run_and_an_export_are_audited_at_their_own_thresholds():
    pd.read_csv("test.csv").drop(columns="intent").to_csv("no_intent.csv", index=False)
    models = ["--model", "control", "from_start/serving", "--intent-model", "rdi"]
    assert main(["audit", "no_intent.csv", *models, "--out", "audited"]) == 0
    query = "identity == 'all' and intent == 'all' and metric == @metric"
    for metric in ("threshold", "auc"):
        found, *runs = (
            pd.read_csv(f"{name}/metrics.csv").query(query, local_dict={"metric": metric})["value"]
            for name in ("audited", "control", "from_start")
        )
        released = [values.iloc[-1] for values in runs]
        assert list(found) == pytest.approx(released, abs=TOLERANCES[metric])


def test_a_new_export_goes_beside_the_old_one_and_its_card():
    before = contents("rdi/serving")
    model = rdi_tf.load_model("rdi/model.keras")
    assert rdi_tf.export_saved_model(model, "rdi/serving").name == "2"
    assert contents("rdi/serving/1") == before


def test_an_audit_of_stored_scores_gives_every_figure_again():
    released = {name: pd.read_csv(f"audit/{name}.csv") for name in ("metrics", "changes")}
    assert main([*COMMANDS["audit"].split(), "--out", "audit", "--overwrite"]) == 0
    keys = ["model", "identity", "intent", "metric"]
    for name, table in released.items():
        old = table.set_index(keys)
        new = pd.read_csv(f"audit/{name}.csv").set_index(keys).loc[old.index]
        np.testing.assert_allclose(new[["value", "n"]], old[["value", "n"]], atol=1e-6)
        # The release's intervals covered too seldom on small groups, so they may have widened.
        # A range's or a minimum's were invalid.
        sound = ~old.index.get_level_values("metric").str.contains("spread|worst")
        old, new = (t[sound].dropna(subset="low") for t in (old, new))
        width = (new["high"] - new["low"]) / (old["high"] - old["low"])
        assert (width > 0.8).all()
        overall = width.sort_index()["new", "all", "all"][
            ["auc", "accuracy", "false_positive_rate"]
        ]
        np.testing.assert_allclose(overall, 1, rtol=0.15)


@pytest.mark.usefixtures("released_swaps")
def test_a_study_config_gives_the_same_figures():
    assert job("study", "again") == 0
    methods = ["vanilla", "control", "ctf+cda"]
    assert_same_figures("again/restarts.csv", "study/restarts.csv", methods)


def test_a_finished_study_is_reported_again_without_training(steps):
    work = contents("guarded_study", "*/**/*")
    released = pd.read_csv("guarded_study/summary.csv")
    assert job("guarded_study") == 0
    assert steps == []
    assert contents("guarded_study", "*/**/*").items() >= work.items()
    summary = pd.read_csv("guarded_study/summary.csv")
    pd.testing.assert_frame_equal(summary[released.columns], released)


def test_a_study_takes_another_restart_from_its_cached_base(steps):
    config, work = Path("configs/study.yaml"), contents("study", "*/**/*")
    config.write_text(config.read_text().replace("restarts: 1", "restarts: 2"))
    assert job("study") == 0
    assert len(steps) == 2 * 6
    assert contents("study", "*/**/*").items() >= work.items()
    auc = pd.read_csv("study/summary.csv").query("identity == intent == 'all' and metric == 'auc'")
    restarts = auc.set_index("method")["restarts"].to_dict()
    assert restarts == {"vanilla": 1, "control": 2, "ctf+cda": 2}


def test_a_killed_study_goes_on_from_its_checkpoint(expected, steps):
    out = resume("guarded_study", expected, steps)
    assert not any(out.glob("checkpoints/*"))
    # These two were finished before the kill.
    assert_same_figures(out / "restarts.csv", "guarded_study/restarts.csv", ["vanilla", "rdi"])
    auc = pd.read_csv(out / "summary.csv").query("identity == intent == 'all' and metric == 'auc'")
    assert list(auc.dropna(subset="mean")["method"]) == ["vanilla", "rdi", "afresh"]
