import collections

import pandas as pd
import pytest

import rdi_tf

# Toxic or not, then the identity score: 6, 12, 30 and 72 rows.
KINDS = [(1, 0.9)] * 6 + [(1, 0.2)] * 12 + [(0, 0.5)] * 30 + [(0, None)] * 72


def rows(kinds=KINDS):
    frame = pd.DataFrame(kinds, columns=["label", "black"])
    return rdi_tf.read_comments(frame.assign(text=frame.index.astype(str)))


def epoch(dataset):
    return [[int(text) for text in batch[0].numpy()] for batch in dataset]


def test_each_batch_is_balanced_by_label_and_identity():
    dataset = rdi_tf.comment_dataset(rows(), 8, balance="identity")
    batches = epoch(dataset)
    assert len(batches) == len(dataset) == 6
    for batch in batches:
        assert collections.Counter(KINDS[row] for row in batch) == dict.fromkeys(KINDS, 2)


@pytest.mark.parametrize("balance", ["label", "identity"])
def test_every_epoch_has_every_toxic_row_and_fresh_harmless_ones(balance):
    dataset = rdi_tf.comment_dataset(rows(), 8, balance=balance)
    first, second = ({row for batch in epoch(dataset) for row in batch} for _ in range(2))
    assert first & second == set(range(18))


def test_counterfactual_batches_can_be_balanced_too():
    for x, label, _ in rdi_tf.rdi_dataset(rows(), batch_size=7, balance="label").take(8):
        assert (len(label), sum(label.numpy())) == (7, 4)
        assert x["identities"].shape == (7, 1)


def test_a_kind_with_no_rows_is_named():
    with pytest.raises(rdi_tf.InputError, match="no toxic comments that name an identity"):
        rdi_tf.comment_dataset(rows(KINDS[6:]), balance="identity")
