import keras
import numpy as np
import tensorflow as tf

import rdi_tf
from rdi_tf.training.fitting import fine_tune


def test_a_model_keeps_its_adapted_vocabulary_under_a_strategy(comments):
    def trained(strategy):
        keras.utils.set_random_seed(0)
        words = keras.layers.TextVectorization(output_mode="multi_hot")
        words.adapt(list(comments.text))
        text = keras.Input((), dtype="string")
        model = keras.Model(text, keras.layers.Dense(1, kernel_initializer="zeros")(words(text)))
        fine_tune(model, rdi_tf.comment_dataset(comments), 3, 0.1, strategy=strategy)
        return rdi_tf.score(model, comments.text[:20])

    alone = trained(None)
    assert np.ptp(alone) > 0.01
    np.testing.assert_allclose(trained(tf.distribute.OneDeviceStrategy("CPU:0")), alone, atol=1e-5)
