import keras
import numpy as np
import pandas as pd
import pytest

import rdi_tf


def test_the_anchor_is_the_squared_move_from_the_first_windows_logit(make_classifier):
    long = "you are kind " * 5 + "so dim hopeless muslims " * 10
    rows = rdi_tf.read_comments(pd.DataFrame({"text": [long, "dim", "kind"], "label": [1, 1, 0]}))
    classifier = make_classifier(max_length=8)
    batches = rdi_tf.anchored(rdi_tf.rdi_dataset(rows), classifier, steps=1)
    assert not classifier.truncate
    classifier.head.bias.assign_add(np.array([0.5], np.float32))
    model = rdi_tf.RDIModel(classifier, rdi_tf.RDI(anchor=1))
    model.compile(keras.optimizers.SGD(0.1))
    history = model.fit(batches, steps_per_epoch=1, verbose=0).history
    assert history["anchor_loss"] == pytest.approx([0.25], abs=1e-5)


def test_an_anchor_without_its_batches_is_refused(comments, make_classifier):
    model = rdi_tf.RDIModel(make_classifier(), rdi_tf.RDI(anchor=1))
    model.compile()
    with pytest.raises(rdi_tf.InputError, match="needs the batches of `anchored"):
        model.fit(rdi_tf.rdi_dataset(comments), steps_per_epoch=1, verbose=0)


def test_strength_scales_the_fix_against_the_anchor():
    method = rdi_tf.RDI(alpha=0.5, template=1, anchor=1)
    weights = rdi_tf.Combined([method], strength=3).coefficients
    assert (weights["template_loss"], weights["anchor_loss"]) == (1.5, 0.5)
