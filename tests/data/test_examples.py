import dataclasses

import numpy as np
import pandas as pd
import pytest

from rdi_tf.data.examples import hash_draws
from rdi_tf.data.sampling import Splits


def test_further_labels_follow_their_rows_and_count_in_the_digest(comments):
    threat = np.where(np.arange(len(comments)) % 2, np.nan, 1.0)
    several = dataclasses.replace(comments, other_labels=pd.DataFrame({"threat": threat}))
    np.testing.assert_array_equal(
        several[np.array([3, 0])].labels, [[comments.label[3], np.nan], [comments.label[0], 1]]
    )
    assert several.digest() != comments.digest()


@pytest.mark.parametrize("length", range(4, 36))
def test_the_draws_of_two_splits_are_unrelated_for_names_of_any_length(length):
    names = [str(number).rjust(length, "d") for number in range(3000)]
    test, validation = (hash_draws(names, split) < 0.1 for split in ("test", "validation"))
    assert validation[~test].mean() == pytest.approx(0.1, abs=0.025)


def test_rows_that_two_splits_share_are_counted(comments):
    rows = dataclasses.replace(comments, text=np.array([str(n) for n in range(400)], object))
    assert Splits(rows[:100], rows[100:200], rows[200:]).overlaps() == []
    assert Splits(rows[:100], rows[97:200], rows[198:]).overlaps() == [
        "3 validation rows are also training rows: figures run high.",
        "2 test rows are also validation rows: figures run high.",
    ]
