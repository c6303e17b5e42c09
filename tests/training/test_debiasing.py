import json

import keras
import numpy as np
import pandas as pd
import pytest

import rdi_tf
from rdi_tf.cli.main import main
from rdi_tf.jobs.demo import synthetic_comments
from tests.conftest import LAX

TEXTS = ["you are dim", "muslims are kind", "gay people said so"]


@pytest.fixture(scope="module")
def frames():
    train, validation, test = (synthetic_comments(400, seed) for seed in range(3))
    test = test.drop_duplicates("comment_text")
    return [train, validation, test[~test["comment_text"].isin(train["comment_text"])]]


def own_model():
    keras.utils.set_random_seed(0)
    words = keras.layers.TextVectorization(output_mode="multi_hot")
    words.adapt(synthetic_comments(200)["comment_text"].tolist())
    return keras.Sequential([keras.Input((), dtype="string"), words, keras.layers.Dense(1)])


def test_debias_a_run_and_a_study_give_one_model(frames, preset, tmp_path):
    files = [tmp_path / f"{name}.csv" for name in ("train", "validation", "test")]
    for frame, path in zip(frames, files, strict=True):
        frame.to_csv(path, index=False)
    steps = 5  # On so small a model, the guard keeps a fix at only some numbers of steps.
    keras.utils.set_random_seed(0)
    rdi_tf.train(base := rdi_tf.TextClassifier.from_preset(preset), files[0])
    base.save(tmp_path / "base.keras")

    settings = {path.stem: str(path) for path in files}
    settings["base"] = str(tmp_path / "base.keras")
    settings |= {"rdi-steps": steps, "intent-steps": steps}
    flags = [f"--{name}={value}" for name, value in settings.items()]
    assert main(["run", *flags, *LAX, "--no-tfma", "--out", str(tmp_path / "run")]) == 0
    strongest = rdi_tf.load_model(tmp_path / "run/strongest.keras")
    base = rdi_tf.load_model(settings["base"])
    fixed = rdi_tf.debias(base, *files[:2], steps=steps, intent_steps=steps)
    assert list(rdi_tf.score(fixed.strongest, TEXTS)) == list(rdi_tf.score(strongest, TEXTS))
    assert list(rdi_tf.score(base, TEXTS)) != list(rdi_tf.score(strongest, TEXTS))

    config = {"format_version": 1, "settings": settings, "methods": ["rdi"], "restarts": 1}
    (tmp_path / "study.yaml").write_text(json.dumps(config))
    assert main(["study", str(tmp_path / "study.yaml"), "--out", str(tmp_path / "study")]) == 0
    study = pd.read_csv(tmp_path / "study/summary.csv").set_index(["identity", "intent", "metric"])
    run = pd.read_csv(tmp_path / "run/metrics.csv").query("model == 'rdi'")
    run = run.set_index(["identity", "intent", "metric"])
    for metric in ("threshold", "swap_gap", "reserved_swap_gap"):
        key = ("all", "all", metric)
        assert study["mean"][key] == pytest.approx(run["value"][key], rel=1e-3)


def test_the_model_passed_is_left_alone_and_the_threshold_gives_the_recall(frames, make_classifier):
    base = make_classifier()
    before = rdi_tf.score(base, TEXTS)
    fixed = rdi_tf.debias(base, *frames[:2], method="cda", steps=3, learning_rate=0.01, recall=0.6)
    assert list(rdi_tf.score(base, TEXTS)) == list(before)
    assert np.abs(rdi_tf.score(fixed.model, TEXTS) - before).max() > 1e-4
    assert (fixed.choice, set(fixed.losses)) == (None, {"loss", "replay_loss", "template_loss"})
    toxic = frames[1].query("target == 1")["comment_text"]
    for model, threshold in ((base, fixed.base_threshold), (fixed.model, fixed.threshold)):
        assert 0.6 <= (rdi_tf.score(model, toxic) > threshold).mean() < 0.7


def test_a_model_of_your_own_that_no_fix_suits_comes_back_as_it_was(frames, preset, monkeypatch):
    base = own_model()
    monkeypatch.setattr("rdi_tf.training.debiasing.BACKBONE", preset)
    with pytest.warns(UserWarning, match="No fix met"):
        fixed = rdi_tf.debias(base, *frames[:2], steps=2, intent_steps=2, budget=-1)
    assert isinstance(fixed.intent_classifier, rdi_tf.IntentClassifier)  # As in a run.
    assert fixed.model is not base
    assert list(rdi_tf.score(fixed.model, TEXTS)) == list(rdi_tf.score(base, TEXTS))


def test_one_named_label_column_trains_and_measures_that_output(make_classifier, frames):
    base = make_classifier(labels=["toxic", "insult"])
    frame = frames[0].rename(columns={"target": "insult"})
    one, several = (
        rdi_tf.read_comments(frame, **named)
        for named in ({"label_column": "insult"}, {"label_columns": ["insult"]})
    )
    assert rdi_tf.debias(base, one, one, method="vanilla").model.labels == ("insult", "toxic")
    tables = [rdi_tf.measure({"m": base}, rows, recall=0.5).metrics for rows in (one, several)]
    pd.testing.assert_frame_equal(*tables)


def test_a_checkpoint_of_other_settings_is_refused(frames, tmp_path):
    rdi_tf.train(own_model(), frames[0], checkpoint=tmp_path / "c.npz")
    with pytest.raises(rdi_tf.InputError, match="other settings"):
        rdi_tf.train(own_model(), frames[0], checkpoint=tmp_path / "c.npz", learning_rate=0.1)


@pytest.mark.parametrize("other", ["threshold", "templates", "contrast"])
def test_the_checkpoint_of_another_fix_is_refused(frames, tmp_path, other):
    options = {"threshold": 0.5, "steps": 1, "guard": False, "checkpoint": tmp_path / "c.npz"}
    options["recipe"] = rdi_tf.Recipe.named("rdi-no-weights")
    changes = {
        "threshold": 0.8,
        "templates": rdi_tf.load_templates(keep_flagged=["quotes"]),
        "contrast": frames[2],
    }
    rdi_tf.debias(own_model(), *frames[:2], **options)
    with pytest.raises(rdi_tf.InputError, match="other settings"):
        rdi_tf.debias(own_model(), *frames[:2], **options | {other: changes[other]})


def test_the_checkpoint_of_other_frozen_weights_is_refused(frames, make_classifier, tmp_path):
    def train(scale):
        model = make_classifier()
        model.freeze(1)
        table = model.backbone.token_embedding.embeddings
        table.assign(scale * table)
        rdi_tf.train(model, frames[0], checkpoint=tmp_path / "c.npz")

    train(1)
    with pytest.raises(rdi_tf.InputError, match="another model"):
        train(2)


def test_a_strength_with_nothing_to_multiply_is_called_out(frames):
    with pytest.warns(UserWarning, match="`strength` has no effect"):
        rdi_tf.debias(own_model(), *frames[:2], method="vanilla", strength=2)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"steps": 0}, "`steps` is 0"),
        ({"frozen": 2}, "`frozen` is 2"),
        ({"recall": 75}, "`recall` is 75"),
        ({"guard": False, "budget": 0.1}, "not both"),
        ({"method": "adversarial"}, "builds a new model"),
        ({"method": "control", "contrast": "c.csv"}, "no term that learns from `contrast`"),
        ({"method": "dropout"}, "needs a TextClassifier"),
    ],
)
def test_what_it_cannot_do_is_refused(frames, options, message):
    with pytest.raises(rdi_tf.InputError, match=message):
        rdi_tf.debias(own_model(), *frames[:2], **options)
