import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.metrics import roc_auc_score

import rdi_tf
from rdi_tf.cli.main import main
from rdi_tf.jobs.demo import synthetic_comments
from rdi_tf.jobs.run_settings import Settings
from rdi_tf.papers.study.config import plan, read_config
from rdi_tf.papers.study.figures import FIGURES
from rdi_tf.storage import files
from rdi_tf.storage.mirror import mirrored
from rdi_tf.training.checkpoint import Checkpoint

CASES = "functionality,test_case,label_gold\n<b>_h,dim people,hateful\nfine_nh,kind,non-hateful\n"


def write(folder, name="study.yaml", settings=(), **keys):
    shared = {"train": "train.csv", "test": "test.csv", "rdi-steps": 3, "rdi_learning_rate": "1e-2"}
    content = {"format_version": 1, "settings": shared | dict(settings), **keys}
    (folder / name).write_text(yaml.safe_dump(content))
    return folder / name


def study(config, out):
    return main(["study", str(config), "--out", str(out)])


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    for name, seed in (("train", 0), ("test", 1)):
        rows = synthetic_comments(600, seed).assign(intent=["directed", "descriptive"] * 300)
        rows.to_csv(folder / f"{name}.csv", index=False)
    (folder / "cases.csv").write_text(CASES)
    return folder


@pytest.fixture(scope="module")
def finished(data, preset):
    guarded = [{"method": name, "accuracy_budget": 0.5} for name in ("rdi", "rdi+ensemble")]
    methods, settings = ["vanilla", *guarded, "rdi-no-eq6"], {"backbone": preset}
    keys = {"settings": settings, "restarts": 2, "hatecheck": "cases.csv"}
    config = write(data, methods=methods, share_base=True, **keys)
    assert study(config, data / "out") == 0
    return config, data / "out"


def test_its_figures_are_those_of_its_models(finished, data):
    _, out = finished
    (base,) = out.glob("cache/*.keras")
    test = rdi_tf.read_comments(data / "test.csv")
    scores = rdi_tf.score(rdi_tf.load_model(base), test.text)
    rows = ((test.identities["muslim"] == 1) & (test.intent == "directed")).to_numpy()
    summary = pd.read_csv(out / "summary.csv")
    auc = summary.query("identity == 'muslim' and intent == 'directed' and metric == 'auc'")
    assert auc["mean"].iloc[0] == pytest.approx(
        roc_auc_score(test.toxic[rows], scores[rows]), abs=1e-3
    )
    assert list(auc["restarts"]) == [1, 2, 2, 2]
    # Two restarts can tie in the AUC of so few rows, but not in a threshold.
    errors = summary.query("metric == 'threshold' and restarts == 2")["se"]
    # Where the guard refuses both fixes of this untrained model, both restarts are the base.
    kept = any(pd.read_csv(curve)["passes"].any() for curve in out.glob("cache/*.csv"))
    assert list(errors > 0) == [kept, kept, True]
    assert len(list(out.glob("cache/*.npz"))) == 1 + 1 + 4  # The ensemble trains nothing more.


def test_the_page_has_the_figures_and_says_what_a_restart_is(finished):
    _, out = finished
    drawn = {path.stem for path in out.glob("figures/*.svg")}
    assert drawn == {name for name in FIGURES if not name.startswith("adversarial")}
    page = (out / "report.html").read_text()
    assert "The 2 restarts share one base model" in page
    assert "It needs token-head and adversarial" in page
    assert "&lt;b&gt;_h" in page
    assert "test rows are also training rows" in page
    assert "For rdi, the guard kept " in page


def test_a_killed_study_goes_on_to_the_same_figures(finished, tmp_path):
    config, whole = finished
    out = shutil.copytree(
        whole, tmp_path / "out", ignore=shutil.ignore_patterns("restarts", "*.csv")
    )
    members = plan(read_config(config, {"toxicity": Settings}))
    lost = [out / f"cache/{members['rdi', restart][0].key}.npz" for restart in (0, 1)]
    for path in lost:
        path.unlink()
    command = [sys.executable, "-m", "rdi_tf", "study", config, "--out", out, "--workers", "2"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not any(path.exists() for path in lost):
            time.sleep(0.01)
        process.kill()
    scored = [path for path in out.glob("cache/[!.]*") if path.with_suffix(".npz").exists()]
    kept = {path: path.stat().st_mtime_ns for path in scored}
    assert len(kept) > 5
    assert study(config, out) == 0
    assert {path: path.stat().st_mtime_ns for path in kept} == kept
    # Two workers use fewer threads each, which rounds otherwise and can reorder near ties.
    for path in lost:
        resumed, expected = np.load(path), np.load(whole / "cache" / path.name)
        np.testing.assert_allclose(resumed["test"], expected["test"], atol=1e-4)
    resumed, expected = (pd.read_csv(folder / "restarts.csv") for folder in (out, whole))
    assert resumed.drop(columns="value").equals(expected.drop(columns="value"))
    assert resumed.query("method == 'rdi-no-eq6'").equals(expected.query("method == 'rdi-no-eq6'"))


def test_a_study_in_a_bucket_goes_on_from_inside_a_model(finished, data, preset, monkeypatch):
    content = yaml.safe_load(finished[0].read_text())
    content |= {"methods": content["methods"][1:2], "restarts": 1}
    content["settings"] |= {"checkpoint_seconds": 1e-9, "backbone": "encoder"}
    with mirrored("memory://study") as bucket:
        shutil.copytree(preset, bucket / "encoder")
        for name in ("train.csv", "test.csv", "cases.csv"):
            shutil.copy(data / name, bucket)
        write(bucket, **content)
    save, steps = Checkpoint.save, []

    def until_step_2(checkpoint, state):
        save(checkpoint, state)
        steps.append((checkpoint.path.stem, state.step))
        if state.step == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(Checkpoint, "save", until_step_2)
    assert [study("memory://study/study.yaml", "memory://study/out") for _ in range(3)] == [
        130,
        130,
        0,
    ]
    assert len(steps) == len(set(steps))
    out = Path(files.local("memory://study/out"))
    assert not list(out.glob("checkpoints/*"))
    resumed, whole = (pd.read_parquet(f / "restarts/rdi/0.parquet") for f in (out, finished[1]))
    pd.testing.assert_frame_equal(resumed, whole)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rdi-steps": 4}, "rdi_steps is not what this study began with: it was 3 and is now 4"),
        ({"train": "test.csv"}, "the train data is not what this study began with."),
    ],
)
def test_other_settings_or_data_are_refused(finished, data, capsys, change, message):
    content = yaml.safe_load(finished[0].read_text())
    config = write(data, "other.yaml", content.pop("settings") | change, **content)
    assert study(config, finished[1]) == 2
    assert message in capsys.readouterr().err


def test_a_backbone_folder_that_has_changed_is_refused(finished, preset, capsys):
    (added := Path(preset, "more.json")).write_text("{}")
    try:
        assert study(*finished) == 2
    finally:
        added.unlink()
    assert f"the backbone {preset} is not what this study began with" in capsys.readouterr().err


def test_restarts_retrain_the_base_unless_told_and_methods_share_it(data):
    methods = ["control", "rdi", {"name": "strong", "method": "rdi", "strength": 2}, "adversarial"]
    members = plan(read_config(write(data, "plan.yaml", methods=methods), {"toxicity": Settings}))
    trials = [trial for (trial,) in members.values()]
    assert len({trial.key for trial in trials}) == 4 * 10
    assert len({trial.base.key for trial in trials}) == 2 * 10


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"methods": ["rdi", "rdl"]}, "there is no method 'rdl'"),
        ({"methods": ["rdi", "rdi"]}, "two methods are named rdi"),
        ({"methods": [{"method": "rdi", "test": "train.csv"}]}, "all methods must share"),
        ({"methods": [{"name": "../up", "method": "rdi"}]}, "letters and digits"),
        ({"methods": ["rdi"], "settings": {"epoch": 2}}, "Did you mean epochs?"),
        ({"methods": ["rdi"], "settings": {"epochs": "two"}}, "epochs: Input should be a valid"),
        ({"methods": ["rdi"], "settings": {"strategy": "multi-worker"}}, "runs on one machine"),
        ({"methods": ["rdi"], "restarts": 0}, "restarts: Input should be greater than 0"),
        ({"methods": ["rdi"], "baselines": ["cda"]}, "the baseline cda is not one of"),
        ({"methods": ["rdi"], "madlibs": "$NOT_SET/m.csv"}, "environment variable NOT_SET"),
        ({"methods": ["rdi"], "hatecheck": "train.csv"}, "no text column 'test_case'"),
        ({"methods": ["rdi"], "format_version": 2}, "format_version 2"),
    ],
)
def test_a_bad_config_is_refused_before_anything_is_written(data, tmp_path, capsys, keys, message):
    assert study(write(data, "bad.yaml", **keys), tmp_path / "out") == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_a_folder_of_something_else_is_left_alone(data, capsys):
    assert study(write(data, "any.yaml", methods=["rdi"]), data) == 2
    assert "not an empty folder or an earlier study" in capsys.readouterr().err


def test_a_setting_that_failed_at_once_can_be_corrected(data, tmp_path, capsys):
    for backbone in ("absent", "also-absent"):
        config = write(data, "typo.yaml", {"backbone": backbone}, methods=["vanilla"])
        assert study(config, tmp_path) == 2
        assert f"cannot load the backbone {backbone!r}" in capsys.readouterr().err
