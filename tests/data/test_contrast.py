import itertools

import numpy as np
import pandas as pd
import pytest

import rdi_tf


def read(tmp_path, content):
    (tmp_path / "rows.csv").write_text(content)
    return rdi_tf.read_contrast(tmp_path / "rows.csv")


def numbered(ids):
    rows = {"text": map(str, range(len(ids))), "label": np.arange(len(ids)) % 2, "pair": ids}
    return rdi_tf.read_contrast(pd.DataFrame(rows))


def test_rows_that_share_an_id_are_paired(tmp_path):
    found = read(tmp_path, "text,label,Pair\na,1,7\nb,0,\nc,0,7.0\nd,1,\ne,0.8, 7\nf,0,70\n")
    assert found.pairs.tolist() == [[0, 2], [0, 4]]
    assert found.summary == (
        "6 contrast rows from rows.csv, with 1 pairs of equal label and 1 of opposite label"
    )
    assert (found.text.dtype, found.label.dtype) == (object, np.float32)
    assert rdi_tf.read_contrast(found) is found
    rows = {"text": list("abcdef"), "label": found.label, "pair": [1, None, 1, None, 1, 2]}
    assert rdi_tf.read_contrast(pd.DataFrame(rows)).digest() == found.digest()
    unpaired = rdi_tf.read_contrast(pd.DataFrame(rows).drop(columns="pair"))
    assert unpaired.pairs.shape == (0, 2)
    assert unpaired.digest() != found.digest()


def test_a_counterfactual_has_its_rows_label_unless_it_is_given_one(tmp_path):
    found = read(tmp_path, "text,label,counterfactual,counterfactual_label\na,1,A,\nb,0,,\nc,1,C,0")
    assert found.text.tolist() == ["a", "A", "b", "c", "C"]
    assert found.label.tolist() == [1, 1, 0, 1, 0]
    assert found.pairs.tolist() == [[0, 1], [3, 4]]


def test_rows_of_other_splits_are_left_out_and_counted(tmp_path):
    found = read(tmp_path, "text,label,pair,split\na,1,1,test\nb,0,1,train\nc,1,1,train\n")
    assert (found.text.tolist(), found.pairs.tolist()) == (["b", "c"], [[0, 1]])
    assert "1 rows of its validation and test splits were left out" in found.summary


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,label,pair,counterfactual\na,1,1,b\n", "both a 'pair' and a 'counterfactual'"),
        ("text,label,counterfactual_label\na,1,0\n", "no 'counterfactual'"),
        ("text,label,counterfactual,counterfactual_label\na,1,,0\n", "row 2.*labels nothing"),
        ("text,label\na,1\nb,\n", "row 3.*blank"),
        ("text,label\n,1\n,0\n", "empty in every row"),
    ],
)
def test_bad_input_is_named(tmp_path, content, message):
    with pytest.raises(rdi_tf.InputError, match=message):
        read(tmp_path, content)


def test_a_pass_holds_each_row_and_pair_once_and_the_next_is_in_another_order():
    rows = numbered([*range(30), *range(30), *range(10), *[None] * 30])
    first = list(itertools.islice(rows.batches(10, seed=1), 20))
    for batches in (first[:10], first[10:]):
        assert sorted(int(text) for b in batches for text in b.text) == list(range(100))
        pairs = [pair for b in batches for pair in b.text[b.pairs].astype(int).tolist()]
        assert sorted(pairs) == sorted(rows.pairs.tolist())
    assert all(8 <= len(b) <= 12 and (b.text.astype(int) % 2 == b.label).all() for b in first)
    assert first[0].digest() != first[10].digest()
    assert [next(rows.batches(10, s)).digest() == first[0].digest() for s in (1, 2)] == [1, 0]


def test_a_huge_set_keeps_its_pairs_in_batches_of_bounded_size():
    batches = list(itertools.islice(numbered([1] * 701).batches(8, seed=0), 100))
    assert {len(b) for b in batches} == {8}
    pairs = sorted(pair for b in batches for pair in b.text[b.pairs].astype(int).tolist())
    assert pairs == [[0, other] for other in range(1, 701)]


def test_a_row_may_name_its_partner():
    rows = [("a", 1, "1", "3"), ("b", 0, "2", ""), ("c", 0, "3", "1"), ("d", 1, "4", "absent")]
    frame = pd.DataFrame(rows, columns=["text", "label", "id", "contrastive_id"])
    contrast = rdi_tf.read_contrast(frame)
    assert contrast.text[contrast.pairs].tolist() == [["a", "c"]]
    assert len(contrast) == 4
