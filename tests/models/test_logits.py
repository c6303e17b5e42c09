import keras
import keras_hub
import numpy as np
import pytest
import tensorflow as tf
from keras import layers, ops

import rdi_tf
from rdi_tf.models.scorer import ExportScorer

PROBABILITIES = {
    "activation": lambda x: layers.Dense(1, "sigmoid")(x),
    "op": ops.sigmoid,
    "layer, then dropout": lambda x: layers.Dropout(0.1)(layers.Activation("sigmoid")(x)),
    "lambda": lambda x: layers.Lambda(tf.sigmoid, output_shape=(1,))(x),
    "function": lambda x: layers.Lambda(tf.function(lambda y: tf.sigmoid(y)), (1,))(x),
    "nested": lambda x: keras.Sequential([layers.Dense(2), layers.Dense(1, "sigmoid")])(x),
    "softmax": lambda x: layers.Softmax()(layers.Dense(2)(x))[:, 1],
    "by hand": lambda x: 1 / (1 + ops.exp(-x)),
    "tanh": lambda x: (ops.tanh(x) + 1) / 2,
    "hard": ops.hard_sigmoid,
    "mean": lambda x: layers.Average()([ops.sigmoid(x), 1 - ops.sigmoid(2 * x)]),
}
LOGITS = {
    "always 0.5": lambda x: layers.Dense(1, None, True, "zeros", keras.initializers.Constant(0.5))(
        x
    ),
    "hidden sigmoid": lambda x: layers.Dense(1)(ops.sigmoid(x)),
    "gated": lambda x: x * layers.Dense(1, "sigmoid")(x),
    "capped": lambda x: 10 * ops.tanh(x),
    "log odds": lambda x: ops.log(ops.sigmoid(x) / (1 - ops.sigmoid(x))),
}


def ending_in(head):
    text = keras.Input((), dtype="string")
    words = layers.TextVectorization(vocabulary=["kind", "dim"], output_mode="multi_hot")(text)
    return keras.Model(text, head(layers.Dense(1)(words)))


class Subclassed(keras.Model):
    def __init__(self, end):
        super().__init__()
        self.dense, self.gate, self.end = layers.Dense(1), layers.Dense(1, "sigmoid"), end

    def call(self, text):
        size = tf.cast(tf.strings.length(text), tf.float32)[:, None]
        return self.end(self.dense(size) * self.gate(size))


TEXTS = ["kind", "dim", "so dim and kind"]


@pytest.mark.parametrize("name", PROBABILITIES)
def test_a_probability_is_scored_as_it_is(name):
    model = ending_in(PROBABILITIES[name])
    expected = np.ravel(model(tf.constant(TEXTS)))
    np.testing.assert_allclose(rdi_tf.score(model, TEXTS), expected, atol=1e-6)
    eager = rdi_tf.Ensemble([model])(tf.constant(TEXTS))
    np.testing.assert_allclose(tf.sigmoid(eager)[:, 0], expected, atol=1e-6)


@pytest.mark.parametrize("activation", [None, "softmax", "log_softmax"])
def test_two_classes_give_the_seconds_probability(activation):
    model = ending_in(layers.Dense(2, activation))
    output = model(tf.constant(TEXTS))
    expected = output if activation == "softmax" else tf.nn.softmax(output)
    np.testing.assert_allclose(rdi_tf.score(model, TEXTS), expected[:, 1], atol=1e-6)
    np.testing.assert_allclose(rdi_tf.RDIModel(model).predict(TEXTS, verbose=0), output, atol=1e-6)


@pytest.mark.parametrize("eager", [False, True])
@pytest.mark.parametrize(
    "end",
    [ops.sigmoid, lambda x: ops.softmax(ops.concatenate([0 * x, x], 1))],
    ids=["sigmoid", "softmax"],
)
def test_a_saturated_output_keeps_its_gradient(end, eager):
    x = keras.Input((1,))
    dense = layers.Dense(1, use_bias=False, kernel_initializer="ones")
    model = rdi_tf.RDIModel(keras.Model(x, end(dense(x))), [])
    model.compile(keras.optimizers.SGD(0.001), run_eagerly=eager)
    assert model.train_on_batch(np.array([[200.0]]), np.zeros(1), return_dict=True)["loss"] == 200
    assert dense.get_weights()[0].item() == pytest.approx(1 - 0.001 * 200)


def test_a_picked_column_keeps_its_precision():
    model = ending_in(lambda x: ops.softmax(ops.concatenate([0 * x, 0 * x - 50], 1))[:, 1])
    assert np.log(rdi_tf.score(model, ["kind"])) == pytest.approx(-50)


@pytest.mark.parametrize(
    ("head", "message"),
    [(layers.Dense(3), r"shape \(None, 3\)"), (layers.Dense(2, "sigmoid"), "two sigmoids")],
)
def test_an_output_that_may_be_several_labels_is_refused(head, message):
    model = ending_in(head)
    for use in (rdi_tf.RDIModel, lambda model: rdi_tf.score(model, TEXTS)):
        with pytest.raises(rdi_tf.InputError, match=message):
            use(model)


@pytest.mark.parametrize("name", LOGITS)
def test_a_logit_is_not_taken_for_a_probability(name):
    model = ending_in(LOGITS[name])
    expected = tf.sigmoid(model(tf.constant(["kind"])))[0]
    np.testing.assert_allclose(rdi_tf.score(model, ["kind"]), expected, atol=1e-6)


@pytest.mark.parametrize("end", [lambda x: x, tf.sigmoid])
def test_an_unbuilt_subclass_is_judged_by_its_call_and_not_by_its_last_layer(end):
    model = Subclassed(end)
    loss = rdi_tf.RDIModel(model, []).evaluate(["a"], [1], verbose=0, return_dict=True)["loss"]
    output = model(tf.constant(["a"]))[0]
    expected = output if end is tf.sigmoid else tf.sigmoid(output)
    np.testing.assert_allclose([np.exp([-loss]), rdi_tf.score(model, ["a"])], [expected] * 2, 1e-5)


@pytest.mark.filterwarnings("ignore:This export needs")
@pytest.mark.parametrize("kind", ["sigmoid", "KerasHub"])
def test_a_users_model_is_fixed_saved_and_exported_with_its_own_output(
    kind, preset, comments, tmp_path
):
    model = ending_in(PROBABILITIES["activation"])
    if kind == "KerasHub":
        model = keras_hub.models.TextClassifier.from_preset(preset, num_classes=2)
        model.preprocessor.sequence_length = 16
    before = rdi_tf.score(model, TEXTS)
    options = {"steps": 2, "learning_rate": 0.01, "guard": False}
    copy = rdi_tf.debias(model, list(comments.text), threshold=1e-3, **options).model
    trainer = rdi_tf.RDIModel(copy)
    trainer.fit(comments, steps_per_epoch=2, verbose=0)
    trainer.save(tmp_path / "m.keras")
    scores = rdi_tf.score(rdi_tf.load_model(tmp_path / "m.keras").model, TEXTS)
    assert type(copy) is type(model)
    assert np.abs(scores - before).max() > 1e-4
    output = copy.predict(tf.constant(TEXTS), verbose=0)
    own = tf.nn.softmax(output)[:, 1] if kind == "KerasHub" else output[:, 0]
    np.testing.assert_allclose(scores, own, atol=1e-5)
    served = ExportScorer(rdi_tf.export_saved_model(trainer, tmp_path / "serving"))
    np.testing.assert_allclose(served(TEXTS), scores, atol=1e-5)
