import keras
import numpy as np
import pytest
import tensorflow as tf
from keras import losses, metrics
from scipy.special import expit, logit
from sklearn.metrics import log_loss

import rdi_tf

LABELS = np.array([0.0, 0.2, 0.4, 0.5, 0.6, 1.0], "float32")
SCORES = np.array([0.1, 0.2, 0.4, 0.55, 0.6, 0.9], "float32")


def model_with(**options):
    dense = keras.layers.Dense(1, use_bias=False, kernel_initializer="ones")
    model = rdi_tf.RDIModel(keras.Sequential([keras.Input((1,)), dense]))
    model.compile(**options)
    return model


def test_a_perfect_model_has_perfect_metrics_on_fractional_labels(tmp_path):
    perfect = [
        metrics.AUC(from_logits=True, name="of_logits"),
        metrics.BinaryAccuracy(threshold=0, name="at_zero"),
        metrics.Precision(thresholds=0, name="precision"),
        metrics.F1Score(threshold=0.5),
        metrics.RecallAtPrecision(1.0),
        metrics.binary_accuracy,
        "AUC",
        "accuracy",
        "recall",
    ]
    model = model_with(metrics=perfect)
    model.evaluate(logit(SCORES)[:, None], LABELS, verbose=0)
    model.save(tmp_path / "m.keras")
    for each in (model, rdi_tf.load_model(tmp_path / "m.keras")):
        logs = each.evaluate(logit(SCORES)[:, None], LABELS, verbose=0, return_dict=True)
        del logs["loss"]
        assert [float(np.squeeze(v)) for v in logs.values()] == pytest.approx([1] * 9, abs=1e-5)


def test_other_metrics_keep_the_fractions_and_weights_reach_only_weighted_ones():
    def own(y_true, y_pred):
        return y_true + y_pred[:, 0]

    model = model_with(
        metrics=[
            "mse",
            metrics.BinaryCrossentropy(name="bce"),
            own,
            metrics.TruePositives(name="n"),
        ],
        weighted_metrics=[metrics.TruePositives(name="weighted")],
    )
    x, weights = logit(SCORES)[:, None], np.arange(6.0)
    logs = model.test_on_batch(x, LABELS, weights, return_dict=True)
    entropy = log_loss([1] * 6 + [0] * 6, [*SCORES] * 2, sample_weight=[*LABELS, *(1 - LABELS)])
    assert logs["mse"] == pytest.approx(np.mean((expit(x[:, 0]) - LABELS) ** 2), rel=1e-4)
    assert logs["bce"] == pytest.approx(entropy, rel=1e-4)
    assert logs["own"] == pytest.approx(np.mean(LABELS + x[:, 0]), rel=1e-4)
    assert (logs["n"], logs["weighted"]) == (3, 3 + 4 + 5)


@pytest.mark.parametrize(
    "loss",
    [
        "binary_crossentropy",
        "bce",
        "BCE",
        "crossentropy",
        "BinaryCrossentropy",
        "binary_focal_crossentropy",
        "kld",
        "dice",
        losses.binary_crossentropy,
        losses.BinaryCrossentropy(label_smoothing=0.1),
        losses.BinaryFocalCrossentropy(),
        [losses.BinaryCrossentropy()],
        {"output": "bce"},
        losses.serialize(losses.BinaryCrossentropy()),
        lambda y, p: -y * tf.math.log(p) - (1 - y) * tf.math.log(1 - p),
    ],
)
def test_a_loss_of_probabilities_is_refused(loss):
    with pytest.raises(rdi_tf.InputError, match="expects probabilities"):
        model_with(loss=loss)


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize(
    "loss",
    [
        losses.BinaryCrossentropy(from_logits=True, label_smoothing=0.2),
        losses.BinaryFocalCrossentropy(from_logits=True, gamma=5),
        rdi_tf.ProbabilityMSE(),
        "hinge",
        lambda y, x: tf.nn.weighted_cross_entropy_with_logits(y, x, 9.0),
        lambda y, x: tf.nn.relu(1 - x[1] + x[0]),
    ],
)
def test_a_loss_of_logits_is_not(loss):
    assert model_with(loss=loss).loss is loss


def test_a_regression_on_the_logit_warns():
    with pytest.warns(UserWarning, match="ProbabilityMSE"):
        model_with(loss="mse")


def test_a_model_stored_with_a_loss_of_probabilities_still_opens(tmp_path):
    model = model_with()
    keras.Model.compile(model, "adam", losses.BinaryCrossentropy())
    model.optimizer.build(model.trainable_variables)
    model.save(tmp_path / "m.keras")
    with pytest.warns(UserWarning, match="expects probabilities"):
        assert rdi_tf.load_model(tmp_path / "m.keras").compiled
