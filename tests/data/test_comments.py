import csv
import gzip
import json

import fsspec
import numpy as np
import pandas as pd
import pytest
import tensorflow as tf

from rdi_tf import InputError, read_comments

TEXT = ['He said "no", twice', "NA", "two\nlines; naïve 😀", ""]
LABEL = [0.0, 0.25, 1.0, 0.5]
MUSLIM = [1.0, np.nan, 0.0, 0.5]
FRAME = pd.DataFrame({"comment_text": TEXT, "target": LABEL, "muslim": MUSLIM})
CSV = FRAME.to_csv(index=False)
BODY = CSV.split("\n", 1)[1]


def assert_clean(comments):
    assert list(comments.text) == TEXT
    assert list(comments.label) == LABEL
    assert list(comments.toxic) == [False, False, True, True]
    assert list(comments.identities) == ["muslim"]
    np.testing.assert_array_equal(comments.identities["muslim"], MUSLIM)


def write(tmp_path, content, name="c.csv"):
    path = tmp_path / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


SAVED_AS = {
    "clean": CSV,
    "byte-order mark": "\ufeff" + CSV,
    "crlf": FRAME.to_csv(index=False, lineterminator="\r\n"),
    "semicolons and decimal commas": FRAME.to_csv(index=False, sep=";", decimal=","),
    "tabs": FRAME.to_csv(index=False, sep="\t"),
    "loose header": " Comment Text ,TARGET, Muslim\n" + BODY,
    "titles": "Comment,,\nExported for review, by hand\n\n" + CSV,
    "empty rows": "comment_text,target,muslim\n\n,,\n" + BODY + ",,\n \n",
    "index column": FRAME.to_csv(),
    "padding columns": FRAME.assign(a="", b="").to_csv(index=False).replace(",a,b", ",,"),
    "words": CSV.replace(",1.0,0.0", ",TRUE,no"),
    "NA for unknown": FRAME.to_csv(index=False, na_rep="NA"),
}


@pytest.mark.parametrize("how", SAVED_AS)
def test_a_file_as_people_save_it_gives_the_clean_result(tmp_path, how):
    assert_clean(read_comments(write(tmp_path, SAVED_AS[how])))


def write_examples(path):
    with tf.io.TFRecordWriter(str(path)) as writer:
        for text, label, muslim in zip(TEXT, LABEL, MUSLIM, strict=True):
            example = tf.train.Example()
            example.features.feature["text"].bytes_list.value.append(text.encode())
            example.features.feature["toxicity"].float_list.value.append(label)
            if not np.isnan(muslim):
                example.features.feature["muslim"].float_list.value.append(muslim)
            writer.write(example.SerializeToString())


WRITERS = {
    "c.csv.gz": lambda path: path.write_bytes(gzip.compress(CSV.encode())),
    "c.JSONL": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "c.parquet": FRAME.to_parquet,
    "c.xlsx": lambda path: FRAME.to_excel(path, index=False, startrow=2),
    "c.tfrecord-00000-of-00001": write_examples,
}


@pytest.mark.parametrize("name", WRITERS)
def test_every_file_format(tmp_path, name):
    WRITERS[name](tmp_path / name)
    assert_clean(read_comments(tmp_path / name))
    fsspec.filesystem("memory").put_file(tmp_path / name, address := f"memory://formats/{name}")
    assert_clean(read_comments(address))


def test_dataframes_and_datasets():
    dataset = tf.data.Dataset.from_tensor_slices({"text": TEXT, "label": LABEL, "muslim": MUSLIM})
    for source in (FRAME, FRAME.set_axis([7, 7, 3, 1]), dataset, dataset.batch(3)):
        assert_clean(read_comments(source))
    pairs = read_comments(tf.data.Dataset.from_tensor_slices((TEXT, LABEL)).batch(2))
    assert (list(pairs.text), list(pairs.label)) == (TEXT, LABEL)
    with pytest.raises(InputError, match="never ends"):
        read_comments(dataset.repeat())


def test_tsv_that_quotes_nothing(tmp_path):
    path = write(tmp_path, 'text\tlabel\n"Hi" she said\t0\n"unclosed\t1\n', "c.tsv")
    assert list(read_comments(path).text) == ['"Hi" she said', '"unclosed']


def test_named_columns(tmp_path):
    path = write(tmp_path, "body,y,text,Irish,kind,w\nhello,1,x,1,Directed,2.5\nbye,0,x,,,0\n")
    comments = read_comments(
        path,
        text_column="body",
        label_column="Y",
        identity_columns=["irish"],
        intent_column="kind",
        weight_column="w",
    )
    assert list(comments.text) == ["hello", "bye"]
    assert list(comments.intent) == ["directed", ""]
    assert list(comments.weight) == [2.5, 0]
    np.testing.assert_array_equal(comments.identities["irish"], [1, np.nan])


def test_another_encoding_is_named_and_then_read(tmp_path):
    path = write(tmp_path, "text,label\ncafé,0\n".encode("cp1252"))
    with pytest.raises(InputError, match="--encoding"):
        read_comments(path)
    assert read_comments(path, encoding="cp1252").text[0] == "café"


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf_8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(
    ("name", "content"),
    [("c.csv", '"text",label\ncafé,0\n'), ("c.jsonl", '{"text": "café", "label": 0}\n')],
)
def test_a_byte_order_mark_changes_nothing_in_any_encoding(tmp_path, name, content, encoding, mark):
    (tmp_path / name).write_text(mark + content, encoding)
    assert list(read_comments(tmp_path / name, encoding=encoding).text) == ["café"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("c.csv", "", "empty"),
        ("c.csv", "text,label\n\n", "no rows"),
        ("c.csv", "body,label\nhi,0\n", "no text column .* 'body', 'label'.*--text-column"),
        ("c.csv", "text,y\nhi,0\n", "no label column"),
        ("c.csv", "text,target,toxicity\nhi,0,1\n", "could each be the label"),
        ("c.csv", "text,label,Label\nhi,0,1\n", "Rename one"),
        ("c.csv", 'Title\ntext,label\n"a\nb",0\n\nc,2\n', "row 5: '2' in column 'label' is out of"),
        ("c.csv", "text,label\nhi,-1\n", "row 2: .* out of range"),
        ("c.csv", "text,label\nhi,maybe\n", "row 2: 'maybe' .* not a number"),
        ("c.csv", "text,label,black\nhi,0,7\n", "row 2: '7' in column 'black'"),
        ("c.csv", "text,label,intent\nhi,0,rude\n", "not one of directed, descriptive"),
        ("c.csv", "text,label\nhi,0\nwell, no,1\n", "row 3: 3 fields where the header has 2"),
        ("c.csv", "text,label\nhi,0\ncut off\n", "row 3: 1 fields"),
        ("c.csv", 'text,label\nhi,0\n"open,1\nnext,0\n', "row 3: a quotation mark"),
        ("c.jsonl", '{"text": "a", "label": 0}\n{"text":\n', "row 2: not one JSON object"),
        ("c.jsonl", json.dumps([{"text": ["a"], "label": 0}]), "row 1: .* not one piece of text"),
        ("c.jsonl", '{"body": "a", "label": 0}\n{"label": 1}', "no row has .*-column body"),
        ("c.parquet", "text,label\n", "cannot be read as parquet"),
        ("c.xlsx", "text,label\n", "cannot be read as xlsx"),
        ("c.csv.gz", gzip.compress(CSV.encode())[:-12], "cannot be read"),
        ("c.tfrecord", "not records, whatever the name says", "not a whole TFRecord"),
    ],
)
def test_bad_input_names_the_file_row_and_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message) as caught:
        read_comments(write(tmp_path, content, name))
    assert name in str(caught.value)
    assert "\n" not in str(caught.value)


def test_a_long_field_is_read_and_the_limit_of_csv_stays_as_it_was(tmp_path):
    usual = csv.field_size_limit()
    path = write(tmp_path, f"text,label,page\nhi,0,{'a' * (usual + 1)}\n")
    assert list(read_comments(path).text) == ["hi"]
    assert csv.field_size_limit() == usual


def test_the_limit_on_a_comment(tmp_path):
    path = write(tmp_path, f"text,label\n{'a' * 100_000},0\n")
    assert len(read_comments(path).text[0]) == 100_000
    with pytest.raises(InputError, match=r"row 2: .* 100,001 characters, and the limit is 100,000"):
        read_comments(write(tmp_path, f"text,label\n{'a' * 100_001},0\n"))


def test_the_real_sample(civil_comments):
    comments = read_comments(civil_comments / "test.csv")
    assert len(comments) == 5498
    assert (comments.identities["muslim"] == 1).sum() == 1136
    assert comments.identities["LGBTQ"].isna().any()
