"""Version 1 of runs, studies, audits and exports."""

import numpy as np
import pandas as pd
import pytest

import rdi_tf
from rdi_tf.cli.main import main
from tests.stored.figures import contents, plain_status

RELEASE = "0e547a6"
SMALL = "--backbone encoder --epochs 3 --base-learning-rate 0.02 --rdi-steps 6"
SMALL += " --rdi-learning-rate 0.01"
RUN = f"run --train train.csv --validation validation.csv --test test.csv {SMALL}"
COMMANDS = {
    "rdi": f"run --train comments.csv {SMALL} --intent-steps 4",
    "control": f"{RUN} --method control --seed 3",
    "from_start": f"{RUN} --method ctf+cda --from-start --templates templates_2.yaml",
    "coref": f"coref run --train pairs.csv {SMALL}",
    "guarded_study": "study configs/guarded_study.yaml",
    "audit": "audit scored.csv --score-column old new",
}


@pytest.fixture(autouse=True)
def in_a_copy(enter):
    enter(RELEASE)


def job(name, out=None):
    return main([*COMMANDS[name].split(), "--out", out or name])


@pytest.mark.parametrize("name", ["rdi", "control", "from_start", "coref", "guarded_study"])
def test_a_finished_job_is_read_and_left_as_it_is(name, capsys):
    before = contents(name)
    assert job(name) == 0
    assert "nothing was changed" in capsys.readouterr().out
    assert contents(name) == before


def test_a_run_still_refuses_other_data(capsys):
    pd.read_csv("comments.csv")[:-40].to_csv("comments.csv", index=False)
    assert job("rdi") == 2
    assert "is not what this run began with" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["rdi", "coref", "guarded_study"])
def test_an_unfinished_job_is_refused_and_kept(name, capsys):
    before = contents(out := f"{name}_killed")
    assert job(name, out) == 2
    assert "an earlier release began" in capsys.readouterr().err
    assert contents(out) == before


@pytest.mark.parametrize(("name", "weighed"), [("rdi", 1), ("control", 3), ("audit", 1)])
def test_the_gate_decides_a_folder_as_it_did(name, weighed, expected):
    assert plain_status(name) == expected[RELEASE]["jobs"][name]["gate"]
    assert main(["gate", name, "--skip-small"]) == weighed


@pytest.mark.parametrize(
    ("given", "model"),
    [("control", "model"), ("control/base.keras", "base"), ("control/serving", "model")],
)
def test_a_run_and_its_export_predict(given, model, expected):
    assert main(["predict", given, "test.csv", "--out", "predicted.csv"]) == 0
    scores = pd.read_csv("predicted.csv")["score"][:20]
    np.testing.assert_allclose(scores, expected[RELEASE]["jobs"]["control"][model], atol=1e-5)


def test_a_run_and_an_export_are_audited_at_their_own_thresholds():
    pd.read_csv("test.csv").drop(columns="intent").to_csv("no_intent.csv", index=False)
    models = ["--model", "control", "from_start/serving", "--intent-model", "rdi"]
    assert main(["audit", "no_intent.csv", *models, "--no-tfma", "--out", "audited"]) == 0
    query = "identity == 'all' and intent == 'all' and metric == @metric"
    for metric in ("threshold", "auc"):
        found, *runs = (
            pd.read_csv(f"{name}/metrics.csv").query(query, local_dict={"metric": metric})["value"]
            for name in ("audited", "control", "from_start")
        )
        released = [values.iloc[-1] for values in runs]
        assert list(found) == pytest.approx(released, abs=1e-3)


def test_a_new_export_goes_beside_the_old_one_and_its_card():
    before = contents("rdi/serving")
    model = rdi_tf.load_model("rdi/model.keras")
    assert rdi_tf.export_saved_model(model, "rdi/serving", threshold=0.5).name == "2"
    assert contents("rdi/serving/1") == before


def test_an_audit_of_stored_scores_gives_every_figure_again():
    released = {name: pd.read_csv(f"audit/{name}.csv") for name in ("metrics", "changes")}
    assert main([*COMMANDS["audit"].split(), "--out", "audit", "--no-tfma", "--overwrite"]) == 0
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
