import gzip
import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import rdi_tf
from rdi_tf.cli.main import main
from rdi_tf.data.comments import read_scored, scored_table


def labels(cells, **options):
    frame = pd.DataFrame({"text": "a", "label": np.fromiter(cells, object)})
    return rdi_tf.read_comments(frame, **options).label.tolist()


@pytest.mark.parametrize(
    ("cells", "toxic", "expected"),
    [
        (["1,1,1,0", "0,1"], None, [0.75, 0.5]),
        (["['hateful', 'non-hateful']", "['non-hateful']"], None, [0.5, 0]),
        ([["Toxic", "spam"], []], ["toxic"], [1, 0]),
        ([["rude", "rude", "fine", "fine"], ["fine"]], ["rude"], [0.5, 0]),
    ],
)
def test_votes_and_lists_of_classes(cells, toxic, expected):
    assert labels(cells, toxic_labels=toxic) == expected


@pytest.mark.parametrize("cell", ["spam#1", '{"choices": ["1"]}', "0.67", "-1"])
def test_a_class_that_is_not_understood_is_never_harmless(cell):
    with pytest.raises(rdi_tf.InputError, match="in column 'label'"):
        labels([cell, "0", "1"], toxic_labels=[1])


def test_a_question_is_not_a_label():
    with pytest.raises(rdi_tf.InputError, match="is a question"):
        rdi_tf.read_comments(
            pd.DataFrame({"text": "a", "label": "TOXIC", "answer": ["accept", "reject"]})
        )


def test_parquet_keeps_its_class_names_and_its_short_floats(tmp_path):
    features = {"label": {"_type": "ClassLabel", "names": ["hate", "nothate"]}}
    table = pa.table({"text": ["a", "b"], "label": [0, 1], "score": np.float32([0.8, 0.1])})
    metadata = {"huggingface": json.dumps({"info": {"features": features}})}
    pq.write_table(table.replace_schema_metadata(metadata), path := tmp_path / "t.parquet")
    rows, scores = read_scored(scored_table(path, ["score"]), ["score"])
    assert (rows.label.tolist(), scores["score"].tolist()) == ([1, 0], [0.8, 0.1])


def test_a_line_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("rdi_tf.data.opening.MOST_LINE", 50)
    (tmp_path / "t.csv").write_text(f"text,label\n{'a' * 60},1\n")
    with pytest.raises(rdi_tf.InputError, match="a line has over 50"):
        rdi_tf.read_comments(tmp_path / "t.csv")


def test_an_audit_counts_each_comment_once_and_no_training_row(tmp_path):
    frame = pd.DataFrame({"text": [f"c{n}" for n in range(80)], "label": [0, 1] * 40})
    frame = frame.assign(score=frame["label"], split=["train"] * 20 + ["test"] * 60)
    pd.concat([frame.assign(rater=n) for n in range(3)]).to_csv(tmp_path / "t.csv", index=False)
    assert main(["audit", str(tmp_path / "t.csv"), "--no-tfma", "--out", str(tmp_path / "o")]) == 0
    assert json.loads((tmp_path / "o/audit.json").read_text())["rows"] == 60


@pytest.mark.parametrize(
    ("command", "columns", "message"),
    [
        (
            "gate --baseline score --candidate new",
            {"label": [0, 1], "roma": [1, 0]},
            "'roma' may mark",
        ),
        ("audit", {"is_toxic": [0, 1]}, "'is_toxic' may hold labels"),
    ],
)
def test_a_column_whose_role_is_unknown_is_asked_about(tmp_path, capsys, command, columns, message):
    pd.DataFrame({"text": "a", "score": 0.2, "new": 0.3, **columns}).to_csv(
        tmp_path / "t.csv", index=False
    )
    name, *flags = command.split()
    assert main([name, str(tmp_path / "t.csv"), *flags, "--out", str(tmp_path / "o")]) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.csv", 'label, text\n1, "you, fool"\n0, hello\n'),
        (
            "c.json",
            '{"a7": {"text": "you, fool", "label": 1}, "b2": {"text": "hello", "label": 0}}',
        ),
    ],
    ids=["a space after each comma", "keyed by id"],
)
def test_other_shapes_give_the_clean_rows(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    rows = rdi_tf.read_comments(tmp_path / name)
    assert (list(rows.text), list(rows.label)) == (["you, fool", "hello"], [1, 0])


def test_a_file_that_unpacks_to_gigabytes_is_refused_in_little_memory(tmp_path, python):
    member = gzip.compress(b"hello,0\n" * 2**20)
    (tmp_path / "c.csv.gz").write_bytes(gzip.compress(b"text,label\n") + member * 250)
    capped = (
        "import resource as r, sys; from rdi_tf.cli.main import main; "
        "r.setrlimit(r.RLIMIT_DATA, (2**30, 2**30)); r.setrlimit(r.RLIMIT_CPU, (60, 60)); "
        "sys.exit(main(sys.argv[1:]))"
    )
    done = python("-c", capped, "audit", tmp_path / "c.csv.gz", "--out", tmp_path / "o", status=2)
    assert "unpacks to over 200 times its size" in done.stderr


@pytest.mark.parametrize("mark", [*"/+&,;|:\n\t _-·、", " and ", " - "])
@pytest.mark.parametrize("other", ["threat", "spam"])
def test_a_toxic_class_joined_to_another_is_never_harmless(mark, other):
    cells, toxic = ["hate", "threat", "spam", joined := f"Hate{mark}{other}"], ["hate", "threat"]
    with pytest.raises(rdi_tf.InputError, match=r"row 3: .* holds several classes"):
        labels(cells, toxic_labels=toxic)
    assert labels(cells, toxic_labels=[*toxic, joined]) == [1, 1, 0, 1]


def test_a_class_that_only_speaks_of_a_toxic_one_is_harmless():
    cells = ["hate", "threat", "not_hate", "counter-hate", "neither hate nor threat", "whatever"]
    assert labels(cells, toxic_labels=["hate", "threat"]) == [1, 1, 0, 0, 0, 0]
    assert labels([1, -1], toxic_labels=[1]) == [1, 0]


def test_scores_and_labels_may_have_one_name_in_two_files():
    scores = pd.DataFrame({"id": ["a", "b"], "text": "c", "toxicity": [0.2, 0.9]})
    options = {
        "labels_file": pd.DataFrame({"id": ["b", "a"], "toxicity": [0, 1]}),
        "id_column": "id",
    }
    rows, found = read_scored(
        scored_table(scores, ["toxicity"], **options), ["toxicity"], **options
    )
    assert (rows.label.tolist(), found["toxicity"].tolist()) == ([1, 0], [0.2, 0.9])


def test_unread_columns_of_flags_are_noticed_in_any_chunk_and_in_a_file_of_labels(
    tmp_path, monkeypatch
):
    monkeypatch.setattr("rdi_tf.data.delimited.CHUNK_ROWS", 2)
    (path := tmp_path / "c.csv").write_text(
        "id,text,roma,votes,isPinned\na,a,0,0,0\nb,b,,1,1\nc,c,1.0,2,0\n"
    )
    sheet = pd.DataFrame({"id": ["a", "b"], "label": [0, 1], "dalit": [True, False]})
    options = {"labels_file": sheet, "id_column": "id"}
    assert rdi_tf.read_comments(path, **options)[:1].unread == ("roma", "dalit")
    assert rdi_tf.read_comments(path, identity_columns=["roma"], **options).unread == ()
