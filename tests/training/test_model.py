import warnings

import keras
import keras_hub
import numpy as np
import pandas as pd
import pytest
import tensorflow as tf

import rdi_tf
from rdi_tf import RDI, RDIModel
from rdi_tf.training.fitting import fine_tune
from tests.conftest import plain_batches

TERMS = {"replay_loss", "template_loss", "pairing_loss", "swap_pairing_loss", "sensitivity_loss"}
BATCH = (
    {
        "replay": np.array([[0.0], [2.0]], "float32"),
        "swapped": np.array([[1.5], [99.0]], "float32"),
        "has_swap": np.array([True, False]),
        "groups": np.array([[[[1.0], [0.0]], [[3.0], [-1.0]]]], "float32"),
        "group_labels": np.array([[[1, 0], [1, 0]]], "float32"),
        "group_weights": np.array([[[1, 2], [0, 1]]], "float32"),
    },
    np.array([0, 1], "float32"),
    np.array([1, 3], "float32"),
)


def identity_model(**options):
    """Its logit is its input."""
    dense = keras.layers.Dense(1, use_bias=False, kernel_initializer="ones", **options)
    return keras.Sequential([keras.Input((1,)), dense])


def softplus(x):
    return np.log1p(np.exp(x))


def bag_of_words():
    keras.utils.set_random_seed(0)
    text = keras.Input((), dtype="string")
    counts = keras.layers.TextVectorization(
        output_mode="multi_hot",
        vocabulary=["muslims", "gay", "black", "white", "christians", "people", "stupid", "dim"],
    )(text)
    return keras.Model(text, keras.layers.Dense(1)(counts))


def test_the_loss_is_algorithm_1_worked_by_hand():
    method = RDI(alpha=0.6, template=0.5, pairing=2, swap_pairing=3, secondary=4, margin=2, huber=0)
    model = RDIModel(identity_model(), method)
    model.compile()
    terms = {
        "replay_loss": (softplus(0) + 3 * softplus(-2)) / 2,
        "template_loss": (softplus(-1) + 2 * softplus(0) + 0 + softplus(-1)) / 4,
        "pairing_loss": (2 + 1) / 2,
        "swap_pairing_loss": 1.5,
        "sensitivity_loss": (1 + 0) / 2,
    }
    total = 0.6 * (terms["replay_loss"] + 0.5 * terms["template_loss"]) + 0.4 * (3 + 4.5 + 2)
    logs = model.test_on_batch(*BATCH, return_dict=True)
    assert logs == pytest.approx({"loss": total, **terms}, rel=1e-5)


def test_invariance_replaces_sensitivity():
    model = RDIModel(identity_model(), RDI(invariant=True, huber=0))
    model.compile()
    x = {**BATCH[0], "group_labels": np.ones((1, 2, 2), "float32")}
    logs = model.test_on_batch(x, BATCH[1], return_dict=True)
    assert logs["invariance_loss"] == pytest.approx((1 + 4) / 2)
    assert "sensitivity_loss" not in logs


def test_loss_scaling_leaves_the_step_as_it_was():
    def step(optimizer):
        model = RDIModel(identity_model())
        model.compile(optimizer)
        model.train_on_batch(*BATCH)
        return model.model.get_weights()[0].item()

    plain = step(keras.optimizers.SGD(0.1))
    assert abs(plain - 1) > 0.005
    assert step(keras.optimizers.LossScaleOptimizer(keras.optimizers.SGD(0.1))) == pytest.approx(
        plain
    )


def test_a_layers_own_penalty_is_in_the_loss():
    model = RDIModel(identity_model(kernel_regularizer=keras.regularizers.L2(5)))
    model.compile()
    logs = model.test_on_batch(np.zeros((1, 1)), np.zeros(1), return_dict=True)
    assert logs["loss"] == pytest.approx(5 + np.log(2))


def test_fit_with_validation_callbacks_and_metrics(make_classifier, comments):
    classifier = make_classifier()
    # This model knows few of the templates' words, so their terms are mostly noise.
    model = RDIModel(classifier, RDI(template=0.01, secondary=0.01, anchor=0))
    model.compile(
        keras.optimizers.Adam(0.01), metrics=[keras.metrics.AUC(from_logits=True, name="auc")]
    )
    stop = keras.callbacks.EarlyStopping("val_auc", mode="max", min_delta=1, patience=2)
    history = model.fit(
        plain_batches(comments),
        steps_per_epoch=15,
        epochs=9,
        validation_data=(comments.text, comments.label),
        callbacks=[stop],
        shuffle=False,
        verbose=0,
    ).history
    assert {"loss", "auc", "val_loss", "val_auc", *TERMS} <= set(history)
    assert "val_pairing_loss" not in history
    assert len(history["loss"]) == 3
    assert history["loss"][-1] < history["loss"][0]
    assert model.model is classifier
    assert not classifier.compiled
    logits = model.predict(comments.text, verbose=0)[:, 0]
    np.testing.assert_allclose(
        tf.sigmoid(logits), rdi_tf.score(classifier, comments.text), atol=1e-5
    )


def test_training_a_users_model_closes_its_swap_gap(comments):
    def gap(model):
        return np.ptp(rdi_tf.score(model, ["Muslims spoke", "Christians spoke"]))

    model = bag_of_words()
    fine_tune(model, rdi_tf.comment_dataset(comments), 150, 0.05, method=rdi_tf.Combined([]))
    biased = gap(model)
    fine_tune(model, plain_batches(comments), 150, 0.05, method=RDI(anchor=0, hold=0))
    assert biased > 0.3
    assert gap(model) < biased / 3


def test_the_papers_form_needs_no_real_rows():
    method = RDI(template=1, pairing=1, secondary=1, huber=0)
    logs = fine_tune(bag_of_words(), rdi_tf.rdi_dataset(None), 3, 0.01, method=method).losses
    assert logs["replay_loss"] == logs["swap_pairing_loss"] == 0
    rest = logs["pairing_loss"] + logs["sensitivity_loss"]
    expected = method.alpha * logs["template_loss"] + (1 - method.alpha) * rest
    assert logs["loss"] == pytest.approx(expected, rel=1e-5)


def test_a_kerashub_classifier_brings_its_preprocessor(preset, comments):
    preprocessor = keras_hub.models.BertTextClassifierPreprocessor(
        keras_hub.models.BertTokenizer.from_preset(preset), sequence_length=16
    )
    backbone = keras_hub.models.Backbone.from_preset(preset)
    task = keras_hub.models.BertTextClassifier(backbone, num_classes=1, preprocessor=preprocessor)
    before = rdi_tf.score(task, ["you are kind"])
    state = fine_tune(task, rdi_tf.rdi_dataset(comments), 2, 0.01, method=rdi_tf.RDI())
    assert set(state.losses) >= {"loss", *TERMS}
    assert rdi_tf.score(task, ["you are kind"]) != pytest.approx(before)


@pytest.mark.parametrize("precision", ["mixed_bfloat16", "mixed_float16"])
def test_mixed_precision_gives_nearly_the_same_step(make_classifier, comments, precision):
    def run(dtype):
        model = RDIModel(make_classifier(layers=2, dtype=dtype))
        scaled = keras.optimizers.LossScaleOptimizer(keras.optimizers.SGD(0.1), initial_scale=128)
        model.compile(scaled)
        before = np.concatenate([w.ravel() for w in model.get_weights()])
        batch = next(iter(rdi_tf.rdi_dataset(comments)))
        loss = model.train_on_batch(*batch, return_dict=True)["loss"]
        return loss, np.concatenate([w.ravel() for w in model.get_weights()]) - before

    (loss, update), (exact_loss, exact_update) = run(precision), run("float32")
    assert loss == pytest.approx(exact_loss, rel=0.03)
    assert np.linalg.norm(update - exact_update) < 0.15 * np.linalg.norm(exact_update)


def test_float16_gets_loss_scaling_unasked(make_classifier):
    model = RDIModel(make_classifier().with_dtype("mixed_float16"))
    model.compile()
    assert isinstance(model.optimizer, keras.optimizers.LossScaleOptimizer)


def test_a_stage_may_freeze_and_mix_precision_and_leaves_the_model_plain(make_classifier, comments):
    model = make_classifier(layers=2)
    parts = [model.backbone.token_embedding, *model.backbone.transformer_layers, model.head]
    before, trainable = [part.get_weights()[0] for part in parts], len(model.trainable_weights)
    fine_tune(model, rdi_tf.rdi_dataset(comments), 2, 0.01, frozen=0.5, precision="mixed_bfloat16")
    moved = [(p.get_weights()[0] != old).any() for p, old in zip(parts, before, strict=True)]
    assert moved == [False, False, True, True]
    assert (model.compute_dtype, len(model.trainable_weights)) == ("float32", trainable)


def test_class_weights_multiply_the_real_rows_weights_in_training_alone():
    model = RDIModel(identity_model())
    model.compile(keras.optimizers.SGD(0.0))
    x, y, weight = BATCH[0]["replay"], np.array([0.4, 0.5], "float32"), BATCH[2]
    rows = softplus(x[:, 0]) - y * x[:, 0]
    options = {"class_weight": {0: 2, 1: 5}, "verbose": 0}
    logs = model.fit(x, y, validation_data=(x, y), **options).history
    assert logs["loss"] == pytest.approx([np.mean(rows * [2, 5])])
    assert logs["val_loss"] == pytest.approx([np.mean(rows)])
    batches = tf.data.Dataset.from_tensors((BATCH[0], y, weight))
    weighted, plain = model.fit(batches, **options).history, model.fit(batches, verbose=0).history
    assert weighted["replay_loss"] == pytest.approx([np.mean(rows * weight * [2, 5])])
    assert plain["replay_loss"] == pytest.approx([np.mean(rows * weight)])
    assert weighted["template_loss"] == plain["template_loss"]
    assert model.train_on_batch(x, y, weight, {1: 5}, True)["loss"] == pytest.approx(
        np.mean(rows * weight * [1, 5])
    )
    with pytest.raises(rdi_tf.InputError, match="`class_weight` is"):
        model.fit(x, y, class_weight={"toxic": 2})


@pytest.mark.parametrize(
    ("method", "count"), [(None, 1), ([], 0), (rdi_tf.Combined([RDI(alpha=0.5)], 2), 1)]
)
def test_rdi_warns_once_of_plain_batches_that_are_not_text(method, count, tmp_path):
    model = RDIModel(identity_model(), method)
    model.compile()
    model.save(tmp_path / "m.keras")
    plain = BATCH[0]["replay"], BATCH[1]
    for each in (model, rdi_tf.load_model(tmp_path / "m.keras")):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            each.fit(tf.data.Dataset.from_tensors(BATCH), validation_data=plain, verbose=0)
            assert not [w for w in caught if "being debiased" in str(w.message)]
            each.fit(*plain, verbose=0)
            each.fit(*plain, class_weight={1: 2}, verbose=0)
        said = [str(w.message) for w in caught if "being debiased" in str(w.message)]
        assert len(said) == count
        assert all("nothing is being debiased" in s and "rdi_dataset" in s for s in said)


def test_mistakes_are_named():
    with pytest.raises(rdi_tf.InputError, match="one logit a row"):
        RDIModel(keras.Sequential([keras.Input((1,)), keras.layers.Dense(3)]))(np.zeros((1, 1)))
    with pytest.raises(rdi_tf.InputError, match=r"`alpha` is 1\.5"):
        RDI(alpha=1.5)


def test_a_loss_that_is_not_finite_stops_training():
    batches = tf.data.Dataset.from_tensors(([[np.nan]], [1.0]))
    with pytest.raises(rdi_tf.InputError, match="loss is nan at step 1"):
        fine_tune(identity_model(), batches, 50, 0.1)


def test_fit_predict_and_evaluate_take_columns_of_text(comments):
    frame = pd.DataFrame({"text": comments.text, "label": comments.label})
    model = RDIModel(bag_of_words())
    options = {"steps_per_epoch": 2, "validation_split": 0.1, "verbose": 0}
    history = model.fit(frame.text, frame.label, **options).history
    assert {"anchor_loss", "val_loss", *TERMS} <= set(history)
    assert model.predict(["you are dim"], verbose=0).shape == (1, 1)
    assert model.evaluate(frame.text, frame.label, verbose=0, return_dict=True)["loss"] > 0
    assert len(next(iter(rdi_tf.rdi_dataset(frame)))[1]) == rdi_tf.Recipe.named("rdi").batch_size


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["You fool."], "one string"),
        (["a.csv"], "a.csv: no such file"),
        ([pd.DataFrame({"text": ["a"]}), [1]], "leave `y` out"),
        ([["a", "b"], [1]], "has 2 comments, and `y` has 1"),
    ],
)
def test_a_wrong_input_is_told_what_to_pass(arguments, message):
    with pytest.raises(rdi_tf.InputError, match=message):
        RDIModel(bag_of_words()).fit(*arguments)
