import functools
import json
import shutil

import keras
import numpy as np
import pandas as pd
import pytest
import tensorflow_model_analysis as tfma
from safetensors.numpy import load_file

import rdi_tf
from rdi_tf.cli.main import main
from rdi_tf.defaults import BACKBONE
from rdi_tf.evaluation.intervals import same_share_shift
from rdi_tf.evaluation.review import Review
from rdi_tf.jobs.demo import synthetic_comments
from rdi_tf.jobs.resolve import resolve_model
from rdi_tf.jobs.run_settings import Settings
from rdi_tf.jobs.tasks import Toxicity
from rdi_tf.models.scorer import RememberingScorer, Scorer
from rdi_tf.storage.documents import add_thresholds
from rdi_tf.training.calibration import keep_thresholds
from rdi_tf.training.checkpoint import Checkpoint
from tests.conftest import LAX
from tests.models.checkpoints import checkpoint
from tests.test_docs import python_of

CUTS = {"toxic": 0.5, "insult": 0.25}


@pytest.fixture(scope="module")
def served(make_classifier, tmp_path_factory):
    """A model of two labels, as a .keras file and as a Transformers folder, and its traffic."""
    folder = tmp_path_factory.mktemp("served")
    model = make_classifier(layers=2, labels=list(CUTS))
    texts = synthetic_comments(6000)["comment_text"].drop_duplicates()[:900]
    texts.to_frame().to_csv(folder / "traffic.csv", index=False)
    model.head.kernel.assign(model.head.kernel * 5 / Scorer(model).logits(texts)[:, 0].std())
    model.shift(-np.median(Scorer(model).logits(texts)[:, 0]))
    model.save(folder / "model.keras")
    add_thresholds(folder / "model.keras", 0.5, CUTS)
    rdi_tf.export_model(folder / "model.keras", folder / "model", format="huggingface")
    make_classifier(cls=rdi_tf.IntentClassifier).save(folder / "intent.keras")
    return folder


def command(served, out, *more, model="model", traffic="traffic.csv"):
    files = [served / model, served / traffic, "--out", out]
    return main(["debias", *map(str, [*files, "--steps", 4, "--checkpoint-seconds", 1e-9, *more])])


@pytest.fixture(scope="module")
def fixed(served):
    """A fix at two thresholds, which was stopped while it trained and again while it wrote."""
    save, saved, flags = Checkpoint.save, [], ["--threshold", 0.5, "--threshold", 0.9]
    flags += ["--intent-model", served / "intent.keras"]  # So small a model would learn no intent.

    def until_step_2(self, state):
        save(self, state)
        saved.append(state.step)
        if saved == [1, 2]:
            raise KeyboardInterrupt

    def stop(*_):
        raise KeyboardInterrupt

    def only_what_is_known(self, texts, *more, **options):
        assert all(isinstance(t, bytes) or t in self.known for t in texts)  # Training's are bytes.
        return logits(self, texts, *more, **options)

    with pytest.MonkeyPatch.context() as patch:
        # At the usual rate, so small a model loses abuse, and the default gate rightly fails it.
        patch.setattr(rdi_tf.Recipe, "rate_for", lambda *_: 2e-5)
        patch.setattr(Checkpoint, "save", until_step_2)
        patch.setattr("rdi_tf.jobs.served.stamp", stop)
        assert [command(served, served / "fixed", *flags) for _ in range(2)] == [130, 130]
    assert saved == [1, 2, 3, 4]
    with pytest.MonkeyPatch.context() as patch:
        logits = RememberingScorer.logits
        patch.setattr(RememberingScorer, "logits", only_what_is_known)
        assert command(served, served / "fixed", *flags) == 0
    return served / "fixed"


def test_the_default_gate_passes_it_on_the_tests_that_need_no_labels(fixed):
    gate = json.loads((fixed / "gate.json").read_text())
    assert (gate["verdict"], gate["labelled"]) == ("pass", False)
    limited = {check["limit"]["metric"] for check in gate["checks"]}
    assert {"flag_rate", "flag_rate@0.9", "abuse_caught", "disguise_caught:endorsed"} <= limited
    assert (fixed / "summary.txt").read_text().startswith("Not confirmed")


def test_the_result_is_a_drop_in_at_every_threshold(served, fixed):
    old, new = resolve_model(str(served / "model")), resolve_model(str(fixed))
    configs = [json.loads((own / "model/config.json").read_text()) for own in (served, fixed)]
    assert (new.threshold, new.label_thresholds, configs[1]) == (0.5, CUTS, configs[0])
    texts = pd.read_csv(served / "traffic.csv")["comment_text"]
    before, after = old.open()(texts), new.open()(texts)
    assert np.abs(after - before).max() > 1e-3
    for cut in (0.5, 0.9):
        assert (after > cut).mean() == pytest.approx((before > cut).mean(), abs=0.05)
    changed = pd.read_csv(fixed / "changed.csv")
    np.testing.assert_allclose(new.open()(changed["text"]), changed["new"].astype(float), atol=0.02)
    metrics = pd.read_csv(fixed / "metrics.csv").query("identity == intent == 'all'")
    assert list(metrics.query("metric == 'threshold@0.9'")["value"]) == [0.9, 0.9]
    assert "No evaluation came" not in (fixed / "model/README.md").read_text()


def test_a_review_rests_on_the_scores_of_the_models_as_they_are_served(served, fixed, tmp_path):
    out = shutil.copytree(fixed, tmp_path / "fixed")
    compared, sheet = Review.load(out).comments, pd.read_csv(out / "review.csv")
    assert (len(sheet), len(compared) > 400) == (300, True)
    for name, model in (("old", served / "model"), ("new", out)):
        scores = resolve_model(str(model)).open()(compared["text"])
        np.testing.assert_allclose(scores, compared[name], atol=0.03)
    found = rdi_tf.review(out, sheet.assign(label=[0, 1] * 150))
    assert "from 300 labels" in (out / "model/README.md").read_text()
    assert found.model == str(out / "model")


@pytest.mark.parametrize("name", ["old", "new"])
def test_tfma_reads_results_by_identity_and_intent_with_no_labels(fixed, name):
    result = tfma.load_eval_result(str(fixed / "tfma" / name))
    slicings = {frozenset(key for key, _ in own) for own in result.get_slice_names()}
    assert slicings >= set(map(frozenset, ([], ["identity"], ["intent"], ["identity", "intent"])))
    assert tfma.load_validation_result(str(fixed / "tfma/new")).validation_ok


def test_a_failed_fix_leaves_the_earlier_model_and_serves_none(served, fixed, tmp_path, capsys):
    out = shutil.copytree(fixed, tmp_path / "fixed")
    bound = "value { value_threshold { lower_bound { value: 2 } } }"
    strict = f'thresholds {{ key: "disguise_caught" {bound} }}'
    (tmp_path / "g.pbtxt").write_text(f"metrics_specs {{ {strict} }}")
    flags = ["--config", tmp_path / "g.pbtxt", "--intent-model", fixed / "intent.keras"]
    assert command(served, out, *flags, "--no-tfma", "--overwrite") == 1
    assert "Do not ship" in capsys.readouterr().out
    assert not (out / "tfma").exists()
    assert (out / "model/README.md").read_text() == (fixed / "model/README.md").read_text()
    assert resolve_model(str(out / "rejected")).threshold == 0.5
    with pytest.raises(rdi_tf.InputError, match="holds no model"):
        resolve_model(str(out))


def test_limits_that_all_need_labels_are_refused_before_training(served, tmp_path, capsys):
    rule = 'thresholds { key: "auc" value { value_threshold { lower_bound { value: 0.5 } } } }'
    (tmp_path / "g.pbtxt").write_text(f"metrics_specs {{ {rule} }}")
    assert command(served, tmp_path / "out", "--config", tmp_path / "g.pbtxt") == 2
    assert "its limits on 'auc' need labels" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_a_keras_model_is_fixed_on_short_chat_with_a_few_labels(served, tmp_path, capsys):
    texts = pd.read_csv(served / "traffic.csv")["comment_text"].str.lower()
    texts = texts.str.replace(r"\b(the|and|this|is|are|of|to|with|for) ", "", regex=True)
    rows = pd.DataFrame({"text": texts, "label": pd.Series([0, 1] * 50)})
    rows.to_csv(served / "chat.csv", index=False)
    flags = [*LAX, "--no-tfma", "--keep-flagged", "quotes"]
    assert command(served, tmp_path, *flags, model="model.keras", traffic="chat.csv") == 0
    assert "too few to judge by" in capsys.readouterr().out
    metrics = set(pd.read_csv(tmp_path / "metrics.csv")["metric"])
    assert ("auc" in metrics, "disguise_caught:quotes" in metrics) == (False, True)
    assert isinstance(rdi_tf.load_model(tmp_path / "intent.keras"), rdi_tf.IntentClassifier)
    copy = shutil.copy(tmp_path / "model.keras", served / "copy.keras")
    assert resolve_model(str(copy)).label_thresholds == CUTS


def test_a_run_cannot_replace_a_fix(served, fixed, capsys):
    flags = ["--train", served / "traffic.csv", "--out", fixed, "--overwrite"]
    assert main(["run", *map(str, flags)]) == 2
    assert "holds the results of rdi-tf debias" in capsys.readouterr().err


@pytest.mark.parametrize("kind", ["scores", "verdicts"])
def test_logged_scores_are_not_taken_for_labels(served, tmp_path, capsys, kind):
    rows = pd.read_csv(served / "traffic.csv")
    scores = resolve_model(str(served / "model")).open()(rows["comment_text"])
    logged = scores.round(2) if kind == "scores" else scores > 0.5
    rows.assign(toxicity=logged).to_csv(served / "logged.csv", index=False)
    assert command(served, tmp_path / "out", traffic="logged.csv") == 2
    assert f"this model's own {kind}" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_the_intent_model_never_copies_a_large_encoder(make_classifier, tmp_path, monkeypatch):
    synthetic_comments(400).to_csv(tmp_path / "in.csv", index=False)
    task, model = Toxicity(Settings(train=str(tmp_path / "in.csv"), out="")), make_classifier()
    monkeypatch.setattr(
        "rdi_tf.training.train.train_intent_classifier", lambda start, *_, **__: start
    )
    assert task.intent_model(model, progress=False) is model
    monkeypatch.setattr(model.backbone, "num_layers", 6)
    monkeypatch.setattr(model.backbone, "hidden_dim", 768)
    assert task.intent_model(model, progress=False) == BACKBONE


@pytest.mark.parametrize("family", ["roberta", "modernbert"])
def test_other_families_keep_their_tensors_and_their_share_flagged(served, tmp_path, family):
    model = rdi_tf.load_model(checkpoint(tmp_path / "old", family))
    texts = list(pd.read_csv(served / "traffic.csv")["comment_text"])
    threshold = float(np.median(rdi_tf.score(model, texts)))
    fixed = rdi_tf.debias(model, texts, texts, threshold=threshold, steps=2)
    rdi_tf.export_model(fixed.model, tmp_path / "new", format="huggingface", threshold=threshold)

    old, new = (load_file(tmp_path / name / "model.safetensors") for name in ("old", "new"))
    assert new.keys() == old.keys()
    assert any(".1." in name and not np.array_equal(old[name], new[name]) for name in old)
    after = rdi_tf.score(rdi_tf.load_model(tmp_path / "new"), texts)
    assert (after > threshold).mean() == pytest.approx(0.5, abs=0.04)


def test_a_model_that_flags_nothing_is_refused(make_classifier, comments):
    with pytest.raises(rdi_tf.InputError, match="flags 0 of"):
        rdi_tf.debias(make_classifier(), list(comments.text), threshold=0.999999, steps=2)


def test_the_shift_undoes_a_change_of_level():
    old = np.random.default_rng(0).normal(size=500)
    assert same_share_shift(old, old - 1.5, 1.0) == pytest.approx(1.5)


def test_the_share_is_kept_when_scores_are_drawn_towards_the_threshold():
    old = np.random.default_rng(0).normal(-3, 2.5, size=(100_000, 1))
    (threshold,), scores = keep_thresholds(keras.Sequential(), old, 0.8 * old, [0.5])
    assert (scores > threshold).mean() == pytest.approx((old > 0).mean(), abs=0.001)


def test_the_manuals_example_runs(served, root, tmp_path, monkeypatch):
    code = python_of(root / "docs/debias.md").replace(
        "hf://unitary/toxic-bert", str(served / "model")
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(rdi_tf, "debias", functools.partial(rdi_tf.debias, steps=2))
    exec(code.replace("traffic.csv", str(served / "traffic.csv")), {"rdi_tf": rdi_tf})
    assert resolve_model("fixed").threshold == 0.5
