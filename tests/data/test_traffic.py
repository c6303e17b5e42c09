import numpy as np
import pandas as pd
import pytest
import tensorflow as tf

from rdi_tf import InputError, read_comments
from rdi_tf.data import tensors
from rdi_tf.data.comments import as_rows, read_scored, scored_table

TEXT, LABEL, WEIGHT, NAN = ["a", "b", "é"], [0.0, 1.0, 0.25], [1.0, 2.0, 3.0], np.nan
readers = pytest.mark.parametrize("read", [read_comments, as_rows])


def dataset(parts):
    return tf.data.Dataset.from_tensor_slices(parts)


def of_unknown_shape(rows):
    return rows.map(lambda text: tf.numpy_function(lambda own: own, [text], tf.string))


@readers
def test_texts_alone_are_read_alike_from_every_source(read, tmp_path):
    (path := tmp_path / "t.csv").write_text("text\na\nb\né\n")
    (fenced := tmp_path / "f.csv").write_text(f"```csv\n{path.read_text()}```\n")
    batches = dataset(TEXT).batch(2)
    sources = [path, fenced, TEXT, np.array(TEXT), pd.Series(TEXT), pd.DataFrame({"text": TEXT})]
    for source in [*sources, dataset(TEXT), batches, of_unknown_shape(batches)]:
        rows = read(source)
        assert (list(rows.text), rows.labelled.any()) == (TEXT, False)


@readers
@pytest.mark.parametrize(
    ("parts", "weight"),
    [
        ((TEXT, LABEL), [1, 1, 1]),
        ((TEXT, LABEL, WEIGHT), WEIGHT),
        (({"comment_text": TEXT}, [[own] for own in LABEL]), [1, 1, 1]),
        ({"text": TEXT, "toxicity": LABEL}, [1, 1, 1]),
    ],
)
def test_a_dataset_gives_its_labels_and_weights(read, parts, weight):
    for source in (dataset(parts), dataset(parts).batch(2)):
        rows = read(source)
        assert (list(rows.text), list(rows.label), list(rows.weight)) == (TEXT, LABEL, weight)


def test_a_dataset_that_cannot_be_comments_is_refused(monkeypatch):
    monkeypatch.setattr(tensors, "_MOST_ROWS", 10)
    for source, message in (
        (dataset(TEXT).repeat(), "never ends"),
        (dataset(TEXT).batch(2).repeat().unbatch(), "may never end|never ends"),
        (dataset(TEXT).repeat().filter(lambda _: True), "may never end"),
        (dataset(([[1, 2]] * 3, LABEL)), "must yield strings"),
        (dataset((TEXT, [[0, 1]] * 3)), "has 2 numbers"),
    ):
        with pytest.raises(InputError, match=message):
            as_rows(source)


@pytest.mark.parametrize(
    ("labels", "toxic"),
    [
        (["1", "", "0"], None),
        (["toxic", None, "not toxic"], None),
        ([[1, 1], None, [0, 0]], None),
        (["hate", "", "none"], ["hate"]),
        (["1", "\\N", "0"], [1]),
        ([["hate"], None, []], ["hate"]),
        (["['hate']", "", "[]"], ["hate"]),
    ],
)
def test_a_blank_label_is_unknown(labels, toxic):
    rows = read_comments(pd.DataFrame({"text": TEXT, "label": labels}), toxic_labels=toxic)
    np.testing.assert_array_equal(rows.label, [1, NAN, 0])


@pytest.mark.parametrize(
    ("labels", "message"),
    [(["1", "", "maybe"], "'maybe' in column 'label'"), (["hate", "", "none"], "--toxic-labels")],
)
def test_a_label_that_is_not_understood_is_refused(labels, message):
    with pytest.raises(InputError, match=message):
        as_rows(pd.DataFrame({"text": TEXT, "label": labels}))


def test_a_file_of_labels_may_cover_some_rows(tmp_path):
    traffic = pd.DataFrame({"id": [1, 2, 3], "text": TEXT})
    (path := tmp_path / "labels.csv").write_text("id,label,about\n3,1,muslim\n1,0,\n")
    rows = as_rows(traffic, labels_file=path, id_column="id", identity_columns=["about"])
    np.testing.assert_array_equal(rows.label, [0, NAN, 1])
    np.testing.assert_array_equal(rows.identities["muslim"], [0, NAN, 1])
    for labels in ([1, 0], [True, False]):
        frame = pd.DataFrame({"id": [3, 1], "label": labels})
        rows = as_rows(traffic, labels_file=frame, id_column="id")
        np.testing.assert_array_equal(rows.label, [0, NAN, 1])
    with pytest.raises(InputError, match=r"1 of 2 in the DataFrame are not in .* \('7'\)"):
        as_rows(traffic, labels_file=frame.assign(id=[3, 7]), id_column="id")


def test_every_reader_merges_the_rows_of_raters():
    frame = pd.DataFrame(
        {"text": ["b", "a", "b ", "a", "b", "a"], "annotator_id": [1, 1, 2, 2, 3, 3]}
    )
    frame = frame.assign(label=[1, 0, 1, 0, None, 0.75], score=[0.9, 0.1] * 3)
    table = scored_table(frame, ["score"])
    scored, scores = read_scored(table, ["score"])
    for rows in (read_comments(frame), as_rows(frame), scored):
        assert (list(rows.text), list(rows.label)) == (["b", "a"], [1, 0.25])
    assert list(scores["score"]) == [0.9, 0.1]
    scored, scores = read_scored(table, ["score"], kept=np.arange(6) > 4)
    assert (list(scored.label), list(scores["score"])) == ([0.75], [0.1])


@readers
def test_copies_of_a_message_count_once(read):
    text = ["Buy now", "hello", " buy  NOW\n", "BUY NOW"]
    rows = read(pd.DataFrame({"text": text, "label": [1, None, 0, None], "male": [0, 1, 1, 1]}))
    assert list(rows.message_numbers()) == [0, 1, 0, 0]
    distinct = rows.distinct()
    assert list(distinct.text) == ["Buy now", "hello"]
    np.testing.assert_array_equal(distinct.label, [0.5, NAN])
    np.testing.assert_allclose(distinct.identities["male"], [2 / 3, 1])
    assert as_rows(text).distinct().identities.shape == (2, 0)


def test_holding_out_never_parts_copies():
    texts = [f"message {number}" for number in range(200)]
    rest, held = as_rows(texts + [f" {text.upper()}" for text in texts]).hold_out(0.3, "test")
    assert len(held) == 2 * len(held.distinct())
    assert list(held.distinct().text) == list(as_rows(texts).hold_out(0.3, "test")[1].text)
    assert len(rest) == pytest.approx(280, abs=40)
