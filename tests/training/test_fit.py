"""`RDIModel.fit` keeps Keras's habits, and applies the fix to comments in any form."""

import itertools
import json
from unittest import mock

import keras
import numpy as np
import pandas as pd
import pytest
import tensorflow as tf
from keras import losses
from scipy.special import expit

import rdi_tf
from rdi_tf import RDIModel
from rdi_tf.data import tensors
from rdi_tf.jobs.resolve import resolve_model
from rdi_tf.models.scorer import ExportScorer, Scorer
from rdi_tf.storage.documents import add_thresholds
from rdi_tf.training import arguments, fit_plan

TEXT = [f"{who} {what} {n}" for n in range(20) for who in ("you", "muslims") for what in "ab"]
TEXT = np.array([t.replace(" a ", " fool ").replace(" b ", " nice ") for t in TEXT], object)
LABEL = np.array(["fool" in text for text in TEXT], "float32")
FRAME = pd.DataFrame({"text": TEXT, "label": LABEL})
QUICK = {"steps_per_epoch": 3, "verbose": 0}
slices = tf.data.Dataset.from_tensor_slices


def words(units=1, activation=None):
    vocabulary = [
        "fool",
        "nice",
        "you",
        "muslims",
        "people",
    ]  # Many identity terms end in the last.
    counts = keras.layers.TextVectorization(vocabulary=vocabulary, output_mode="multi_hot")
    head = keras.layers.Dense(units, activation)
    model = keras.Sequential([keras.Input((), dtype="string"), counts, head])
    kernel = np.array([[0.0], [3.0], [-1.0], [0.5], [1.0], [1.0]]) * ([0, 1] if units == 2 else 1)
    head.set_weights([kernel, np.array([0, -1.0][-units:])])
    return model


def flat(model):
    return np.concatenate([weight.ravel() for weight in model.get_weights()])


def move_of(model, *given, **options):
    before = flat(model)
    model.fit(*given, **QUICK | options)
    return np.abs(flat(model) - before).max()


@pytest.mark.parametrize(
    ("head", "loss", "metric", "label"),
    [
        ((1, None), losses.BinaryCrossentropy(from_logits=True), "hinge", LABEL),
        ((1, "sigmoid"), "binary_crossentropy", "accuracy", LABEL),
        (
            (2, None),
            losses.SparseCategoricalCrossentropy(True),
            "sparse_categorical_accuracy",
            LABEL,
        ),
        (
            (2, "softmax"),
            "categorical_crossentropy",
            "categorical_accuracy",
            np.eye(2)[1 * (LABEL > 0)],
        ),
    ],
)
def test_no_fix_trains_as_plain_keras_does(head, loss, metric, label):
    plain, ours = words(*head), RDIModel(words(*head), [])
    options = {"sample_weight": 1 + 4 * LABEL, "validation_split": 0.25, "shuffle": False}
    logs = []
    for model in (plain, ours):
        model.compile(keras.optimizers.Adam(0.05), loss, metrics=[metric])
        model.fit(TEXT, label, 7, verbose=0, **options)
        logs.append(model.fit(TEXT, label, 7, epochs=2, verbose=0, **options).history)
    assert logs[1] == {name: pytest.approx(values, rel=1e-4) for name, values in logs[0].items()}
    np.testing.assert_allclose(flat(ours), flat(plain), atol=1e-5)
    np.testing.assert_allclose(*(m.predict(TEXT, verbose=0) for m in (ours, plain)), atol=1e-5)


def test_a_second_fit_goes_on_and_neither_evaluate_nor_saving_changes_that(tmp_path):
    model, measured = RDIModel(words()), RDIModel(words())
    measured.evaluate(FRAME, verbose=0)
    first = move_of(model, TEXT, LABEL)
    assert move_of(measured, TEXT, LABEL) == first > 0
    model.save(tmp_path / "m.keras")
    for each in (model, rdi_tf.load_model(tmp_path / "m.keras")):
        assert move_of(each, TEXT, LABEL) == pytest.approx(first, rel=0.5)


def test_a_stream_of_unknown_length_never_meets_a_rate_of_zero():
    rates, model = [], RDIModel(words(), [])
    note = keras.callbacks.LambdaCallback(
        on_epoch_end=lambda *_: rates.append(float(model.optimizer.learning_rate))
    )
    with pytest.warns(UserWarning, match="ran out of data"):
        model.fit(
            slices((TEXT, LABEL)).repeat(5).batch(1).filter(lambda *_: True),
            callbacks=[note],
            verbose=0,
        )
    assert rates == pytest.approx([1e-4])


def test_a_users_spent_schedule_is_pointed_out():
    model = RDIModel(words(), [])
    model.compile(rdi_tf.fine_tuning_optimizer(0.1, 3))
    model.fit(TEXT, LABEL, verbose=0)
    with pytest.warns(UserWarning, match="decayed to 0"):
        model.fit(TEXT, LABEL, verbose=0)


def test_every_form_of_comments_gives_the_same_fix_and_scores(tmp_path):
    FRAME.to_csv(path := tmp_path / "comments.csv", index=False)
    columns = slices({"text": TEXT, "label": LABEL})
    found = []
    for given in (path, FRAME, slices((TEXT, LABEL)), slices((TEXT, LABEL)).batch(7), columns):
        model = RDIModel(words())
        np.testing.assert_allclose(rdi_tf.score(model, given)[:2], expit([2.5, -1.5]))
        np.testing.assert_allclose(model.predict(given, verbose=0)[:2, 0], [2.5, -1.5])
        history = model.fit(given, validation_data=given, **QUICK).history
        assert history["pairing_loss"][0] > 0
        found.append([*flat(model), model.threshold, *history["val_loss"]])
    np.testing.assert_allclose(found[1:], found[:-1], rtol=1e-5)


def test_a_dataset_of_columns_and_labels_is_fixed():
    stream = slices(({"id": np.arange(len(TEXT)), "comment_text": TEXT}, LABEL)).batch(16)
    model = RDIModel(words())
    history = model.fit(stream, validation_data=stream, **QUICK).history
    assert {"pairing_loss", "val_loss"} <= set(history)
    assert model.evaluate(stream, verbose=0) == pytest.approx(history["val_loss"][0])
    np.testing.assert_allclose(*(model.predict(x, verbose=0) for x in (stream, TEXT)))


def test_an_endless_stream_of_text_alone_is_fixed():
    text = tf.data.Dataset.counter().map(lambda n: tf.gather(TEXT, n % len(TEXT))).batch(64)
    assert move_of(RDIModel(words(), threshold=0.7), text) > 0


@pytest.mark.parametrize("known_length", [True, False])
def test_a_sorted_stream_is_sampled_evenly(known_length):
    stream = tf.data.Dataset.range(60_000).batch(500)
    stream = stream if known_length else stream.filter(lambda _: True)
    stream = stream.map(lambda n: (tf.strings.as_string(n), n >= 45_000, n))
    rows = arguments.take_rows({"x": stream}, 2000)
    assert len(set(rows.text)) == 2000
    assert rows.label.mean() == pytest.approx(0.25, abs=0.03)
    assert list(rows.weight) == list(map(float, rows.text))


def test_a_stream_of_one_hot_labels_gives_the_second_class():
    rows = arguments.take_rows({"x": slices((TEXT, np.eye(2)[1 * (LABEL > 0)])).batch(7)}, 100)
    assert (list(rows.text), list(rows.label)) == (list(TEXT), list(LABEL))


def test_a_generator_that_may_never_end_is_cut_short_with_a_warning(monkeypatch):
    monkeypatch.setattr(tensors, "_MOST_SAMPLED", 2000)
    stream = tf.data.Dataset.from_generator(
        lambda: map(str, itertools.count()), output_signature=tf.TensorSpec((), tf.string)
    )
    with pytest.warns(UserWarning, match="first 2,048 comments"):
        assert len(arguments.take_rows({"x": stream}, 100)) == 100


@pytest.mark.parametrize(
    ("given", "options", "message"),
    [
        (TEXT, {}, "needs the model's threshold"),
        (slices(TEXT), {}, "needs the model's threshold"),
        (rdi_tf.rdi_dataset(None), {}, "needs the model's threshold"),
        (TEXT, {"validation_split": 0.2}, "`validation_split` gives no comment with a label"),
        (FRAME, {"validation_data": slices(TEXT)}, "`validation_data` has no labels"),
        (slices((TEXT, LABEL)), {"validation_split": 0.2}, "cannot split a dataset"),
        (slices((TEXT, LABEL)).take(0), {}, "is empty"),
        (slices((TEXT, LABEL * 7)), {}, "7"),
    ],
)
def test_a_mistake_is_named_before_training(given, options, message):
    with pytest.raises(rdi_tf.InputError, match=message):
        RDIModel(words()).fit(given, **QUICK | options)


@pytest.mark.parametrize("given", [FRAME, rdi_tf.rdi_dataset(FRAME)])
def test_labels_give_a_threshold_that_suits_the_model(given):
    low = words()
    low.layers[-1].bias.assign([-7.0])  # Toxic rows score 0.03 or 0.05, and the rest 0.001 at most.
    model = RDIModel(low)
    model.fit(given, **QUICK)
    assert 0.001 < model.base_threshold < 0.03
    assert list(rdi_tf.score(model, TEXT) > model.threshold) == list(LABEL > 0)


def test_callbacks_hold_a_finished_model_and_its_threshold(tmp_path):
    model, seen = RDIModel(words(activation="sigmoid"), threshold=0.7), []
    model.compile(keras.optimizers.Adam(0.2))
    callbacks = [
        keras.callbacks.LambdaCallback(on_epoch_end=lambda *_: seen.append(model.threshold)),
        keras.callbacks.ModelCheckpoint(tmp_path / "{epoch}.keras"),
        keras.callbacks.ModelCheckpoint(tmp_path / "{epoch}.weights.h5", save_weights_only=True),
        keras.callbacks.EarlyStopping(min_delta=99, patience=1, restore_best_weights=True),
    ]
    model.fit(TEXT, validation_data=(TEXT, LABEL), epochs=5, callbacks=callbacks, **QUICK)
    assert len({0.7, *seen}) == 3
    first = rdi_tf.load_model(tmp_path / "1.keras")
    assert model.threshold == first.threshold == seen[0]
    np.testing.assert_array_equal(flat(model), flat(first))
    assert resolve_model(str(tmp_path / "2.keras")).threshold == seen[1]
    model.load_weights(tmp_path / "2.weights.h5")
    facts = rdi_tf.export_model(model, tmp_path / "serving") / "assets.extra/rdi_tf.json"
    assert json.loads(facts.read_text())["threshold"] == seen[1]
    assert RDIModel(first).threshold == seen[0]


@pytest.mark.filterwarnings("error:Skipping variable loading")
def test_a_classifier_trains_every_layer_at_low_rank_and_is_shifted_before_validation(
    make_classifier, comments, tmp_path
):
    classifier = make_classifier(layers=2)
    threshold = float(np.median(rdi_tf.score(classifier, comments)))
    before = {id(weight): weight.numpy() for weight in classifier.weights}
    model = RDIModel(classifier, threshold=threshold)
    model.compile(metrics=["AUC"])
    saving = keras.callbacks.ModelCheckpoint(tmp_path / "m.keras")
    options = {"validation_data": comments, "epochs": 2, "callbacks": [saving]}
    history = model.fit(list(comments.text), **QUICK | options).history

    def moved(layer):
        return {w.name for w in layer.weights if (w.numpy() != before[id(w)]).any()}

    assert [*map(moved, classifier.backbone.transformer_layers)] == [{"kernel"}] * 2
    assert (moved(classifier.backbone.token_embedding), moved(classifier.head)) == (set(), {"bias"})
    saved = rdi_tf.load_model(tmp_path / "m.keras")
    np.testing.assert_array_equal(flat(saved), flat(classifier))
    assert saved.threshold == threshold
    logs = saved.evaluate(comments, verbose=0, return_dict=True)
    assert logs["loss"] == pytest.approx(history["val_loss"][-1], rel=1e-5)

    model.compile(keras.optimizers.Adam(2e-5))
    model.fit(comments, **QUICK)
    assert moved(classifier.backbone.token_embedding) == {"embeddings"}


def test_the_thresholds_of_other_labels_guide_the_fix_and_are_saved(
    make_classifier, tmp_path, monkeypatch
):
    make_classifier(labels=["toxic", "threat"]).save(path := tmp_path / "m.keras")
    add_thresholds(path, 0.25, {"toxic": 0.25, "threat": 0.75})
    model, expected = (
        RDIModel(rdi_tf.load_model(path), threshold=0.5),
        {"toxic": 0.5, "threat": 0.75},
    )
    monkeypatch.setattr(fit_plan, "fix_batches", spy := mock.Mock(side_effect=InterruptedError))
    with pytest.raises(InterruptedError):
        model.fit(TEXT, **QUICK)
    assert spy.call_args.kwargs["label_thresholds"] == expected
    model.save(path := tmp_path / "fixed.keras")
    assert rdi_tf.load_model(path).stored_label_thresholds == expected
    version = rdi_tf.export_saved_model(model, tmp_path / "serving")
    facts = json.loads((version / "assets.extra/rdi_tf.json").read_text())
    assert facts["label_thresholds"] == expected
    served, own = ExportScorer(version), Scorer(model)
    np.testing.assert_allclose(served.label_scores(TEXT), own.label_scores(TEXT), atol=1e-5)
