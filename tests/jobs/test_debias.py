import functools
import json

import numpy as np
import pandas as pd
import pytest
from safetensors.numpy import load_file

import rdi_tf
from rdi_tf.cli.main import main
from rdi_tf.evaluation.intervals import same_share_shift
from rdi_tf.jobs.demo import synthetic_comments
from rdi_tf.jobs.resolve import resolve_model
from rdi_tf.models.scorer import Scorer
from rdi_tf.models.upper import trained_part
from rdi_tf.training.checkpoint import Checkpoint
from tests.conftest import LAX
from tests.models.checkpoints import checkpoint
from tests.test_docs import python_of


@pytest.fixture(scope="module")
def served(make_classifier, tmp_path_factory):
    """A Transformers folder of five layers and two labels, its traffic, and a threshold."""
    folder = tmp_path_factory.mktemp("served")
    model = make_classifier(layers=5, labels=["toxic", "insult"])
    texts = synthetic_comments(6000)["comment_text"].drop_duplicates()[:900]
    texts.to_frame().to_csv(folder / "traffic.csv", index=False)
    model.head.kernel.assign(model.head.kernel * 5 / Scorer(model).logits(texts)[:, 0].std())
    model.shift(-np.median(Scorer(model).logits(texts)[:, 0]))
    rdi_tf.export_model(model, folder / "model", format="huggingface", threshold=0.5)
    return folder


def command(served, out, *more):
    files = [served / "model", served / "traffic.csv", "--out", out]
    return main(["debias", *map(str, [*files, "--steps", 4, "--checkpoint-seconds", 1e-9, *more])])


def test_a_killed_fix_resumes_to_a_drop_in_and_a_failed_one_leaves_none(
    served, tmp_path, monkeypatch, capsys
):
    save, saved = Checkpoint.save, []

    def until_step_2(self, state):
        save(self, state)
        saved.append(state.step)
        if saved == [1, 2]:
            raise KeyboardInterrupt

    monkeypatch.setattr(Checkpoint, "save", until_step_2)
    out = tmp_path / "fixed"
    assert command(served, out, *LAX) == 130
    assert command(served, out, *LAX) == 0
    assert saved == [1, 2, 3, 4]
    assert "should take about" in capsys.readouterr().err

    old, new = resolve_model(str(served / "model")), resolve_model(str(out))
    configs = [json.loads((folder / "model/config.json").read_text()) for folder in (served, out)]
    assert (new.threshold, configs[1]) == (0.5, configs[0])
    texts = pd.read_csv(served / "traffic.csv")["comment_text"]
    before, after = old.open()(texts), new.open()(texts)
    assert np.abs(after - before).max() > 1e-3
    assert (after > 0.5).mean() == pytest.approx((before > 0.5).mean(), abs=0.05)
    changed = pd.read_csv(out / "changed.csv")
    np.testing.assert_allclose(new.open()(changed["text"]), changed["new"].astype(float), atol=0.02)
    assert "no labels" in (out / "report.md").read_text()

    bound = "value { value_threshold { lower_bound { value: 2 } } }"
    strict = f'thresholds {{ key: "disguise_caught" {bound} }}'
    (tmp_path / "g.pbtxt").write_text(f"metrics_specs {{ {strict} }}")
    assert command(served, out, "--config", tmp_path / "g.pbtxt", "--overwrite") == 1
    assert "Do not ship" in capsys.readouterr().out
    assert not (out / "model").exists()


@pytest.mark.parametrize("family", ["roberta", "modernbert"])
def test_other_families_are_fixed_in_their_upper_layers(served, tmp_path, family):
    model = rdi_tf.load_model(checkpoint(tmp_path / "old", family))
    texts = list(pd.read_csv(served / "traffic.csv")["comment_text"])
    before = rdi_tf.score(model, texts)
    threshold = float(np.median(before))
    fixed = rdi_tf.debias(model, texts, threshold=threshold, steps=2, frozen=0.5)
    rdi_tf.export_model(fixed.model, tmp_path / "new", format="huggingface", threshold=threshold)

    old, new = (load_file(tmp_path / name / "model.safetensors") for name in ("old", "new"))
    assert new.keys() == old.keys()
    moved = " ".join(name for name in old if not np.array_equal(old[name], new[name]))
    assert (".1." in moved, ".0." in moved) == (True, False)
    after = rdi_tf.score(rdi_tf.load_model(tmp_path / "new"), texts)
    assert (after > threshold).mean() == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ([f"you are {n}" for n in range(100)], "has 100 distinct comments"),
        ([f"Das ist Kommentar {n}" for n in range(600)], "0% of the comments look English"),
    ],
)
def test_unfit_traffic_is_refused(served, tmp_path, capsys, texts, message):
    pd.DataFrame({"text": texts}).to_csv(tmp_path / "t.csv", index=False)
    assert (
        main(
            ["debias", str(served / "model"), str(tmp_path / "t.csv"), "--out", str(tmp_path / "o")]
        )
        == 2
    )
    assert message in capsys.readouterr().err


def test_a_model_that_flags_nothing_is_refused(make_classifier, comments):
    with pytest.raises(rdi_tf.InputError, match="flags 0 of"):
        rdi_tf.debias(make_classifier(), list(comments.text), threshold=0.999999, steps=2)


def test_the_upper_layers_score_as_the_whole_model_does(make_classifier):
    model = make_classifier(layers=3, max_length=8)
    part, texts = trained_part(model, 0.4), ["you are kind", "", "so " * 30 + "dim"]
    assert len(part.weights) == 2 * 16 + 2
    np.testing.assert_allclose(Scorer(part)(texts), rdi_tf.score(model, texts), atol=1e-3)


def test_the_shift_undoes_a_change_of_level():
    old = np.random.default_rng(0).normal(size=500)
    assert same_share_shift(old, old - 1.5, 1.0) == pytest.approx(1.5)


def test_the_manuals_example_runs(served, root, tmp_path, monkeypatch):
    code = python_of(root / "docs/debias.md").replace(
        "hf://unitary/toxic-bert", str(served / "model")
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(rdi_tf, "debias", functools.partial(rdi_tf.debias, steps=2))
    exec(code.replace("traffic.csv", str(served / "traffic.csv")), {"rdi_tf": rdi_tf})
    assert resolve_model("fixed").threshold == 0.5
