import keras
import numpy as np
import pandas as pd
import pytest

import rdi_tf

ROWS = pd.DataFrame(
    [
        ("you are dim", 1, "opposite"),
        ("you are kind", 0, "opposite"),
        ("gay people said so", 0, "equal"),
        ("muslims said so", 0, "equal"),
        ("hopeless cafe", 1, None),
    ],
    columns=["text", "label", "pair"],
)


def test_contrast_rows_add_to_the_templates_terms_and_not_to_the_tasks(comments, make_classifier):
    classifier = make_classifier()
    scores = rdi_tf.score(classifier, ROWS["text"])
    logits, labels = np.log(scores / (1 - scores)), ROWS["label"].to_numpy()
    model = rdi_tf.RDIModel(classifier, rdi_tf.RDI(huber=0, contrast=1, margin=2))
    model.compile(keras.optimizers.SGD(0.1))
    plain, more = (rdi_tf.rdi_dataset(comments, contrast=given) for given in (None, ROWS))
    before, after = (
        model.evaluate(batches, steps=1, return_dict=True, verbose=0) for batches in (plain, more)
    )
    added = {name: after[name] - before[name] for name in before if name != "loss"}
    assert added == pytest.approx(
        {
            "replay_loss": 0,
            "swap_pairing_loss": 0,
            "template_loss": np.mean(np.logaddexp(0, logits) - labels * logits),
            "pairing_loss": abs(logits[2] - logits[3]),
            "sensitivity_loss": max(2 - (logits[0] - logits[1]), 0),
        },
        abs=1e-4,
    )


def test_debias_learns_a_word_that_only_the_contrast_data_labels(comments, make_classifier):
    rows = pd.DataFrame({"text": ["cafe", "said"] * 8, "label": [1, 0] * 8})
    options = {"method": "cda", "steps": 30, "learning_rate": 0.02, "strength": 8, "frozen": 0}
    fixed = rdi_tf.debias(make_classifier(), comments, comments, contrast=rows, **options)
    cafe, said = rdi_tf.score(fixed.model, ["cafe", "said"])
    assert cafe > 0.7 > 0.3 > said


def test_anchored_contrast_rows_are_judged_by_their_change_alone(comments, make_classifier):
    classifier = make_classifier()
    batches = [
        rdi_tf.anchored(rdi_tf.rdi_dataset(comments, contrast=given), classifier, steps=1)
        for given in (None, ROWS)
    ]
    classifier.head.bias.assign_add(np.array([1.0], np.float32))
    model = rdi_tf.RDIModel(classifier, rdi_tf.RDI(anchor=1, contrast=2))
    model.compile()
    before, after = (
        model.evaluate(own, steps=1, return_dict=True, verbose=0)["template_loss"]
        for own in batches
    )
    assert after - before == pytest.approx(2 * (np.logaddexp(0, 1) - 2 / 5), abs=1e-4)
