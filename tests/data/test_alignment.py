import pandas as pd
import pytest

from rdi_tf import InputError, read_comments

SCORES = [0.5, 0.9, 0.1]


def frame(index):
    return pd.DataFrame({"text": list("abc"), "label": [0, 1, 0], "score": SCORES}, index)


@pytest.mark.parametrize(
    "index", [None, ["x", "y", "z"], [2, 0, 1], pd.MultiIndex.from_tuples(["ab", "ac", "bb"])]
)
def test_a_series_is_matched_by_its_index(index):
    scores, rows = frame(index)["score"].sort_values(), read_comments(frame(index))
    assert rows.align(scores, "m").tolist() == SCORES
    assert rows[1:].align(scores.drop(frame(index).index[0]), "m").tolist() == SCORES[1:]


def test_an_id_column_is_the_index_of_a_file(tmp_path):
    frame(pd.Index([7, 8, 9], name="id")).to_csv(path := tmp_path / "a.csv")
    scores = pd.read_csv(path, index_col="id")["score"].sort_values()
    assert read_comments(path, id_column="id").align(scores, "m").tolist() == SCORES
    with pytest.raises(InputError, match="by index or by position"):
        read_comments(path).align(pd.read_csv(path)["score"].sort_values(), "m")


@pytest.mark.parametrize("index", [["x", "y", "z"], [9, 1, 4], [1, 1, 0]])
def test_an_index_that_only_counts_keeps_its_order(index):
    assert read_comments(frame(index)).align(pd.Series(SCORES), "m").tolist() == SCORES


@pytest.mark.parametrize(
    ("index", "own", "message"),
    [
        ([2, 0, 1], None, "by index or by position"),
        (list("xyz"), list("xyw"), "one to one"),
        (list("xxy"), list("xyx"), "one to one"),
    ],
)
def test_a_doubtful_index_is_refused(index, own, message):
    with pytest.raises(InputError, match=message):
        read_comments(frame(index)).align(pd.Series(SCORES, own), "m")
