import pandas as pd
import pytest

from rdi_tf import InputError, read_comments
from rdi_tf.data.sampling import make_splits


def marked(*names):
    rows = [(f"{name} {label}", label, name) for name in names for label in (0, 1)]
    return read_comments(pd.DataFrame(rows, columns=["comment_text", "toxicity", "split"]))


@pytest.mark.parametrize(
    "names", [("train", "val", "test"), ("train", "test_public", "test_private")]
)
def test_a_split_column_is_obeyed_even_if_the_file_is_given_three_times(names):
    data = marked(*names)
    for splits in (make_splits(data, None, None), make_splits(data, data, data)):
        assert [part.text[0] for part in splits.parts.values()] == [f"{n} 0" for n in names]
        assert [len(part) for part in splits.parts.values()] == [2, 2, 2]


def test_holding_out_loses_no_row_and_keeps_copies_together():
    frame = pd.DataFrame({"text": [f"c{i % 1000}" for i in range(2000)], "label": [0, 1] * 1000})
    parts = list(make_splits(read_comments(frame), None, None).parts.values())
    assert sum(map(len, parts)) == 2000
    assert sum(len(set(part.text)) for part in parts) == 1000
    assert all(120 < len(part) < 280 for part in parts[1:])


def test_one_class_is_refused():
    data = read_comments(pd.DataFrame({"text": ["a", "b"], "label": [0, 0.4]}))
    with pytest.raises(InputError, match=r"one class only: the label is below 0\.5 in all 2 rows"):
        make_splits(data, None, None)


def test_a_text_column_with_nothing_in_it_is_refused():
    with pytest.raises(InputError, match="empty in every row"):
        make_splits(read_comments(pd.DataFrame({"text": "", "label": [0, 1]})), None, None)


def test_rows_marked_as_test_are_never_trained_on():
    with pytest.raises(InputError, match="marks no row as train"):
        make_splits(marked("test"), None, None)


def test_a_test_row_that_was_trained_on_is_left_out_and_counted():
    train, validation, test = (
        read_comments(pd.DataFrame({"text": list(texts), "label": [0, 1] * 2}))
        for texts in ("abcd", "efgh", "aijk")
    )
    splits = make_splits(train, validation, test).without_repeats()
    assert list(splits.test.text) == list("ijk")
    assert splits.overlaps() == ["1 test rows were left out, as training rows."]
