import keras
import numpy as np
import pytest
import tensorflow as tf
from keras import layers, ops

import rdi_tf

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


def uses(folder):
    return (
        rdi_tf.RDIModel,
        lambda model: rdi_tf.score(model, []),
        lambda model: rdi_tf.Ensemble([model]),
        lambda model: rdi_tf.export_saved_model(model, folder),
    )


@pytest.mark.parametrize("name", PROBABILITIES)
def test_a_probability_is_refused_everywhere(name, tmp_path):
    model = ending_in(PROBABILITIES[name])
    for use in uses(tmp_path):
        with pytest.raises(rdi_tf.InputError, match="yields a probability"):
            use(model)


@pytest.mark.parametrize("name", LOGITS)
def test_a_logit_is_not(name):
    model = ending_in(LOGITS[name])
    expected = tf.sigmoid(model(tf.constant(["kind"])))[0]
    np.testing.assert_allclose(rdi_tf.score(model, ["kind"]), expected, atol=1e-6)


def test_a_subclass_is_judged_by_its_call_and_not_by_its_last_layer(tmp_path):
    assert rdi_tf.score(Subclassed(lambda x: x), ["a"]).shape == (1,)
    model = Subclassed(tf.sigmoid)
    trainer = rdi_tf.RDIModel(model)
    trainer.compile()
    with pytest.raises(rdi_tf.InputError, match="yields a probability"):
        trainer.fit(tf.constant(["a"]), np.ones(1), verbose=0)
    for use in uses(tmp_path):
        with pytest.raises(rdi_tf.InputError, match="yields a probability"):
            use(model)


@pytest.mark.parametrize("start", [[], [keras.Input((1,))]])
def test_a_sequential_is_refused_whether_or_not_it_is_built(start):
    with pytest.raises(rdi_tf.InputError, match="yields a probability"):
        rdi_tf.RDIModel(keras.Sequential([*start, keras.Sequential([layers.Dense(1, "sigmoid")])]))
