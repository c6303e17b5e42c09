"""Version 2 of runs and studies, and version 1 of the HTTP cache, `gate.json` and new exports."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rdi_tf
from rdi_tf.cli.main import main
from rdi_tf.jobs.resolve import resolve_model
from tests.conftest import LAX
from tests.stored.figures import TEXTS, assert_close, contents, of_run, overall, plain_status

SMALL = "--backbone encoder --precision float32 --base-learning-rate 0.02 --rdi-learning-rate 0.03"
SMALL += " --no-tfma"
FILES = "--train train.csv --validation validation.csv --test test.csv"
COMMANDS = {
    "default": f"run {FILES} {SMALL} --epochs 2 --intent-steps 80 --rdi-steps 12 --seed 3",
    "control": f"run --train scored.csv {SMALL} --epochs 2 --rdi-steps 6 --method control",
    "coref": f"coref run --train pairs.csv {SMALL} --rdi-steps 6",
    "study": "study configs/study.yaml",
}


@pytest.fixture(autouse=True)
def released(enter, expected):
    enter("ab77100")
    return expected["ab77100"]


def job(name, out):
    gate = LAX if COMMANDS[name].startswith("run") else []
    return main([*COMMANDS[name].split(), *gate, "--out", out])


def assert_as_released(out, facts):
    figures = {name: value for name, value in facts.items() if name not in ("steps_left", "gate")}
    figures["metrics"] = {  # The test sentences are no longer those of that release.
        model: {name: value for name, value in own.items() if not name.startswith("template_")}
        for model, own in facts["metrics"].items()
    }
    assert_close(of_run(Path(out)), figures)


@pytest.mark.parametrize("name", ["default", "control", "coref"])
def test_a_finished_run_is_left_as_it_is(name, capsys):
    before = contents(name)
    assert job(name, name) == 0
    assert "already finished" in capsys.readouterr().out
    assert contents(name) == before


def test_a_killed_run_goes_on_to_the_same_figures(released, steps):
    facts, out = released["jobs"]["control"], "control_killed_in_base"
    assert job("control", out) == 0
    assert len(steps) == facts["steps_left"]
    assert not Path(out, "unfinished").exists()
    assert_as_released(out, facts | {"losses": {}})  # A resumed mean weighs steps, and not rows.


@pytest.mark.parametrize(
    ("name", "statuses", "of_the_fix"), [("default", (0, 1), 12), ("coref", (0,), 6 * 20)]
)
def test_a_run_killed_in_an_earlier_recipe_keeps_its_base_and_starts_the_fix_again(
    name, statuses, of_the_fix, released, steps
):
    out = f"{name}_killed_in_method"
    assert job(name, out) in statuses
    assert len(steps) == of_the_fix
    assert_close(of_run(Path(out))["scores"]["base"], released["jobs"][name]["scores"]["base"])


def test_a_killed_study_goes_on(steps):
    assert job("study", "study_killed") == 0
    assert len(steps) == 6  # Only the unfinished method is trained, from the stored base.
    assert_close(
        *(overall(f"{name}/restarts.csv")["vanilla"] for name in ("study_killed", "study"))
    )


def test_a_finished_study_is_reported_again_without_training(steps):
    before = pd.read_csv("study/summary.csv")
    assert job("study", "study") == 0
    assert steps == []
    pd.testing.assert_frame_equal(pd.read_csv("study/summary.csv")[before.columns], before)


@pytest.mark.parametrize(
    ("name", "weighed"), [("default", 3), ("dialled", 3), ("tied", 3), ("control", 1), ("audit", 1)]
)
def test_the_gate_decides_a_folder_as_it_did(name, weighed, released):
    assert plain_status(name) == released["jobs"][name]["gate"]
    assert main(["gate", name, "--skip-small"]) == weighed


def test_gate_json_keeps_its_keys():
    assert main(["gate", "audit", "--skip-small", "--out", "again"]) == 1
    new, old = (json.loads(Path(name, "gate.json").read_text()) for name in ("again", "gate"))
    assert new.keys() >= old.keys()
    assert new["checks"][0].keys() >= old["checks"][0].keys()


@pytest.mark.parametrize(
    ("given", "run"),
    [
        *((name, "default") for name in ("default", "default/serving", "huggingface", "onnx")),
        ("tied", "tied"),
        ("dialled", "dialled"),
    ],
)
def test_a_model_gives_its_scores_and_its_threshold(given, run, released):
    found, facts = resolve_model(given), released["jobs"][run]
    assert found.threshold == pytest.approx(list(facts["thresholds"].values())[-1])
    scores = found.open()(rdi_tf.read_comments("test.csv").text[:20])
    np.testing.assert_allclose(scores, facts["scores"]["model"], atol=1e-4)


def test_the_score_cache_answers_without_a_call(released, monkeypatch):
    monkeypatch.setenv("RDI_TF_CACHE", "cache")
    assert rdi_tf.HTTPClassifier("api.yaml")(TEXTS).tolist() == released["http"]


@pytest.mark.parametrize(
    "command", ["gate new", "export new --out o", "predict new test.csv --out o.csv"]
)
def test_a_run_of_an_unknown_version_is_refused(command, capsys):
    record = Path(shutil.copytree("default", "new"), "run.json")
    record.write_text(json.dumps(json.loads(record.read_text()) | {"format_version": 99}))
    assert main(command.split()) == 2
    assert "format_version 99" in capsys.readouterr().err
