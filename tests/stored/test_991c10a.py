"""Version 2 of `debias` folders and HTTP descriptions, and the thresholds in a `.keras` file."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rdi_tf
from rdi_tf.cli.main import main
from rdi_tf.jobs.resolve import resolve_model
from tests.stored.figures import TEXTS, assert_close, contents, overall

FIX = "--steps 4 --precision float32 --config any_model.pbtxt"
RUN = "--backbone encoder --precision float32 --base-learning-rate 0.02 --config any_model.pbtxt"
COMMANDS = {
    "fixed_transformers": f"debias served traffic.csv {FIX}",
    "fixed_keras": f"debias served.keras labelled.csv {FIX}",
    "run": f"run --train labelled.csv {RUN} --intent-steps 4 --rdi-steps 4 --budget 0.5 --no-tfma",
    "study": "study configs/study.yaml",
}
FIXES = ["fixed_transformers", "fixed_keras"]


@pytest.fixture(autouse=True)
def released(enter, expected):
    enter("991c10a")
    return expected["991c10a"]


def job(name, out, *more):
    return main([*COMMANDS[name].split(), "--out", out, *more])


@pytest.mark.parametrize("name", [*FIXES, "run"])
def test_a_finished_job_is_left_as_it_is(name, released, capsys):
    before = contents(name)
    assert job(name, name) == released["jobs"][name]["status"]
    assert "already finished" in capsys.readouterr().out
    assert job(name, name, "--seed", "1") == 2
    assert contents(name) == before


def test_a_finished_study_is_reported_again_without_training(steps):
    before = pd.read_csv("study/summary.csv")
    assert (job("study", "study"), steps) == (0, [])
    pd.testing.assert_frame_equal(pd.read_csv("study/summary.csv")[before.columns], before)


def test_a_killed_fix_starts_again_with_the_present_recipe(steps):
    Path("fix_killed/unfinished/intent.keras").write_bytes(Path("run/intent.keras").read_bytes())
    assert job("fixed_transformers", "fix_killed", "--no-tfma") == 0
    assert len(steps) == 4
    assert resolve_model("fix_killed").label_thresholds == {"toxic": 0.5, "insult": 0.25}


@pytest.mark.parametrize("name", [*FIXES, "run", "onnx", "serving"])
def test_a_model_predicts_at_its_threshold(name, released):
    pd.DataFrame({"text": TEXTS}).to_json("in.jsonl", orient="records", lines=True)
    assert main(["predict", name, "in.jsonl", "--out", "out.csv"]) == 0
    facts = released["jobs"][name]
    np.testing.assert_allclose(pd.read_csv("out.csv")["score"], facts["scores"], atol=1e-5)
    assert resolve_model(name).threshold == facts["threshold"]


@pytest.mark.parametrize("name", FIXES)
def test_a_fix_is_exported(name, released):
    assert main(["export", name, "--format", "huggingface", "--out", "exported"]) == 0
    found = resolve_model("exported")
    assert found.threshold == 0.5
    np.testing.assert_allclose(found.open()(TEXTS[:3]), released["jobs"][name]["scores"][:3], 1e-3)


def test_an_audit_of_a_fix_gives_its_figures_again(released):
    models = ["--model", "served.keras", "fixed_keras"]
    assert main(["audit", "labelled.csv", *models, "--no-tfma", "--out", "again"]) == 0
    rates = ("threshold", "auc", "false_positive_rate", "false_negative_rate")
    figures = released["jobs"]["audit"]["metrics"]
    assert_close(
        overall("again/metrics.csv"), {n: {m: own[m] for m in rates} for n, own in figures.items()}
    )


@pytest.mark.parametrize("name", [*FIXES, "run"])
def test_the_gate_decides_a_folder_as_its_job_did(name, released):
    assert main(["gate", name]) == released["jobs"][name]["status"]


@pytest.mark.parametrize("name", [*FIXES, "run", "audit"])
def test_the_default_limits_decide_a_folder_as_they_did(name, released):
    config = Path(__file__).parents[2] / "tfma_configs/gate.pbtxt"
    status = main(["gate", name, "--skip-small", "--config", str(config)])
    assert status == released["jobs"][name]["gate"]


def test_a_stored_gate_is_replaced_by_one_with_all_of_its_keys():
    old = json.loads(Path("gate/gate.json").read_text())
    command = "gate audit --config any_model.pbtxt --no-tfma --out gate --overwrite"
    assert main(command.split()) == 0
    new = json.loads(Path("gate/gate.json").read_text())
    assert new.keys() >= old.keys()
    for now, then in zip(new["checks"], old["checks"], strict=True):
        assert now.items() >= then.items()


def test_a_run_that_was_written_over_a_fix_gives_its_own_model(released):
    shutil.copytree("run", "fixed_transformers", dirs_exist_ok=True)
    assert resolve_model("fixed_transformers").threshold == released["jobs"]["run"]["threshold"]


def test_a_keras_file_keeps_its_thresholds():
    found = resolve_model("served.keras")
    assert (found.threshold, found.label_thresholds) == (0.5, {"toxic": 0.5, "insult": 0.25})
    assert resolve_model("served#insult").threshold == 0.25


def test_a_chat_description_is_answered_from_its_cache(released, monkeypatch):
    monkeypatch.setenv("RDI_TF_CACHE", "cache")
    assert rdi_tf.HTTPClassifier("chat.yaml")(TEXTS).tolist() == released["chat"]
