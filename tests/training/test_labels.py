import keras
import numpy as np
import pandas as pd
import pytest
import scipy.special

import rdi_tf
from rdi_tf.models.scorer import Scorer
from tests.conftest import plain_batches

NAMES = ["toxic", "insult", "threat"]
FRAME = pd.DataFrame(
    {
        "text": ["you are dim", "muslims are kind people", "so hopeless", "gay people said so"],
        "toxic": [1, 0, np.nan, 0],
        "insult": [np.nan, 0, 1, 0],
        "threat": [0, np.nan, 1, 0],
    }
)


def logits(model, texts):
    return scipy.special.logit(Scorer(model).label_scores(list(texts)))


def evaluated(model, batches, method=None):
    trainer = rdi_tf.RDIModel(model, method)
    trainer.compile()
    return trainer.evaluate(batches, verbose=0, return_dict=True)


def test_a_blank_label_adds_nothing_to_the_loss(make_classifier):
    model, rows = make_classifier(labels=NAMES), rdi_tf.read_comments(FRAME, label_columns=NAMES)
    own = logits(model, FRAME["text"])
    cells = np.logaddexp(0, own) - FRAME[NAMES].to_numpy() * own
    expected = np.nansum(cells[:, 0]) / 4 + np.nanmean(cells[:, 1:])
    found = evaluated(model, rdi_tf.comment_dataset(rows), rdi_tf.Combined([]))
    assert found["loss"] == pytest.approx(expected, rel=1e-4)


def test_logit_pairing_covers_every_label_but_identities_and_those_with_no_column(make_classifier):
    model = make_classifier(labels=[*NAMES, "muslim", "obscene"])
    rows = rdi_tf.read_comments(FRAME.assign(muslim=[0, 1, 0, 0]), label_columns=model.labels[:4])
    batch = plain_batches(rows).take(1).cache()
    ((x, _, _),) = batch.as_numpy_iterator()
    assert x["has_swap"].any()
    gaps = np.abs(
        logits(model, x["replay"][x["has_swap"]]) - logits(model, x["swapped"][x["has_swap"]])
    )
    found = evaluated(model, batch, rdi_tf.RDI(huber=0))["swap_pairing_loss"]
    assert found == pytest.approx(gaps[:, 0].mean() + gaps[:, 1:3].mean(), rel=1e-3)


def test_labels_that_the_data_lacks_are_held_or_warned_of(make_classifier, comments):
    def drift(hold):
        model = make_classifier(labels=NAMES)
        before, batches = logits(model, comments.text), rdi_tf.comment_dataset(comments)
        trainer = rdi_tf.RDIModel(model)
        trainer.compile(keras.optimizers.Adam(0.03))
        batches = rdi_tf.anchored(batches, model, 60) if hold else batches.repeat()
        for batch in batches.take(60):
            trainer.train_on_batch(*batch)
        return np.abs(logits(model, comments.text) - before)[:, 1:].mean()

    with pytest.warns(UserWarning, match="no label for insult, threat"):
        loose = drift(hold=False)
    assert drift(hold=True) < loose / 3


def test_a_model_with_too_few_outputs_is_refused(make_classifier):
    rows = rdi_tf.read_comments(FRAME, label_columns=NAMES)
    with pytest.raises(rdi_tf.InputError, match="one label, so it cannot score"):
        rdi_tf.debias(make_classifier(), rows, rows)
    with pytest.raises(rdi_tf.InputError, match="the rows have 3 labels, and the model has 1"):
        evaluated(make_classifier(), rdi_tf.comment_dataset(rows))


def test_debias_orders_the_outputs_as_the_data_and_keeps_the_rest(make_classifier):
    frame = pd.concat([FRAME] * 5).assign(intent="directed")
    rows = rdi_tf.read_comments(frame, label_columns=["insult", "toxic"])
    fixed = rdi_tf.debias(make_classifier(labels=NAMES), rows, rows, steps=2, guard=False)
    assert fixed.model.labels == ("insult", "toxic", "threat")
    scores = Scorer(fixed.model).label_scores(["so hopeless", "you are dim"])
    assert fixed.label_thresholds["insult"] == fixed.threshold < scores[0, 0]
    assert fixed.label_thresholds["toxic"] == pytest.approx(scores[1, 1], abs=0.2)
