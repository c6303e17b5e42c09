import keras
import numpy as np
import pytest
import tensorflow as tf

from rdi_tf import fine_tuning_optimizer
from rdi_tf.training.optimizer import FusedAdam


@pytest.mark.parametrize("options", [{}, {"weight_decay": 0.1}])
def test_it_takes_the_steps_of_keras_adam(options):
    def train(optimizer):
        table = keras.Variable(np.linspace(-1, 1, 12, dtype="float32").reshape(6, 2))
        bias = keras.Variable(np.ones(2, "float32"))
        for rows in ([0, 1, 1], [2], [0, 5], [3, 3, 1]):
            with tf.GradientTape() as tape:
                loss = tf.reduce_sum((tf.gather(table.value, rows) + bias) ** 2)
            gradients = tape.gradient(loss, [table, bias])
            if type(optimizer) is keras.optimizers.Adam:
                # Given slices, Keras squares a repeated row's parts before it adds them.
                gradients = list(map(tf.convert_to_tensor, gradients))
            optimizer.apply(gradients, [table, bias])
        return np.append(table.numpy(), bias.numpy())

    plain = train(keras.optimizers.Adam(0.1, **options))
    np.testing.assert_allclose(train(FusedAdam(0.1, **options)), plain, atol=1e-5)


def test_the_rate_warms_up_and_decays():
    optimizer, rates = fine_tuning_optimizer(1.0, steps=100), []
    for step in (0, 10, 55, 100):
        optimizer.iterations.assign(step)
        rates.append(float(optimizer.learning_rate))
    assert rates == pytest.approx([0.1, 1, 0.5, 0], abs=1e-6)
