import numpy as np
import pandas as pd
import pytest

import rdi_tf
from tests.conftest import plain_batches


def texts(dataset):
    return [[text.decode() for text in batch[0]] for batch in dataset.as_numpy_iterator()]


def test_an_epoch_holds_each_row_once_in_buckets_and_in_a_new_order():
    text = ["x" * n for n in range(1, 204)]
    comments = rdi_tf.read_comments(pd.DataFrame({"text": text, "label": 0}))
    dataset = rdi_tf.comment_dataset(comments, 10)
    first, second = texts(dataset), texts(dataset)
    assert len(dataset) == len(first) == 21
    assert sorted(t for batch in first for t in batch) == text
    assert max(np.ptp([len(t) for t in batch]) for batch in first) == 9
    assert first != second
    assert first == texts(rdi_tf.comment_dataset(comments, 10))


def test_only_non_toxic_rows_are_swapped(comments):
    x, label, _ = next(plain_batches(comments, batch_size=64).as_numpy_iterator())
    assert x["has_swap"].sum() > 10
    assert not label[x["has_swap"]].any()
    assert (x["swapped"] != x["replay"]).all()


@pytest.mark.parametrize("swaps", [0.0, 1.0])
def test_a_framed_comment_is_swapped_only_if_it_is_harmless_and_swaps_are_on(comments, swaps):
    dataset = plain_batches(comments, groups=1, framed=200, swaps=swaps)
    x, _, _ = next(dataset.as_numpy_iterator())
    changed = (x["groups"][1:, 0] != x["groups"][1:, 1]).any(axis=1)
    toxic = x["group_labels"][1:].any(axis=(1, 2))
    assert toxic.sum() > 100
    assert not changed[toxic].any()
    assert changed.any() == x["has_swap"].any() == bool(swaps)


def test_each_cell_gets_its_own_weight(templates):
    weights = pd.Series({("lgbtq", "descriptive", 0): 3.0, ("bisexual", "descriptive", 0): 2.0})
    dataset = plain_batches(None, weights=weights, groups=200, seed=5)
    x, label, _ = next(dataset.as_numpy_iterator())
    rows = templates.sample(200, seed=5).assign(weight=x["group_weights"].ravel())
    assert len(label) == 0
    assert list(rows["text"]) == [text.decode() for text in x["groups"].ravel()]
    assert list(rows["label"]) == list(x["group_labels"].ravel())
    by_cell = rows.groupby(["identity", "intent"])["weight"].agg(set)
    assert by_cell["bisexual", "descriptive"] == {2}
    assert by_cell["transgender", "descriptive"] == {3}
    assert by_cell["transgender", "directed"] == by_cell["muslim", "descriptive"] == {1}
