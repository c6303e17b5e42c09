import numpy as np
import pandas as pd
import pytest

from rdi_tf import InputError, read_comments
from rdi_tf.data.comments import read_scored, scored_table
from rdi_tf.jobs import flags

NAN = np.nan
SEVERAL = pd.DataFrame(
    {"text": list("abcd"), "toxic": [1, None, 0, 0], "Insult": ["", "1", "1", "NA"]}
)


def test_a_blank_among_several_labels_is_unknown():
    rows = read_comments(SEVERAL, **flags.Columns(label_columns=["toxic", "insult"]).reading)
    np.testing.assert_array_equal(rows.labels, [[1, NAN], [NAN, 1], [0, 1], [0, NAN]])
    assert rows[1:].label_names == ("toxic", "insult")
    assert rows.labelled.tolist() == [True, False, True, True]
    assert rows.summary.endswith("33.3% of the 3 with a label 'toxic'")
    rows.check_both_classes()

    insult = rows.for_label("insult")
    np.testing.assert_array_equal(insult.labels, [[NAN], [1], [1], [NAN]])
    with pytest.raises(InputError, match=r"'insult' is 0\.5 or more in all 2 rows that have it"):
        insult.check_both_classes()
    with pytest.raises(InputError, match="no label 'threat'; it has 'toxic', 'insult'"):
        rows.for_label("threat")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"label_column": "toxic", "label_columns": ["insult"]}, "not both"),
        ({"label_columns": ["toxic", "Toxic"]}, "each once"),
        ({"label_columns": ["toxic", "threat"]}, "no label column 'threat'.*--label-columns"),
    ],
)
def test_labels_that_cannot_be_read(options, message):
    with pytest.raises(InputError, match=message):
        read_comments(SEVERAL, **options)


@pytest.mark.parametrize(
    ("content", "columns"),
    [("text\nhello, you\nbye\n", []), ("toxicity,muslim\n0.9,1\n0.2,0\n", ["toxicity"])],
)
def test_an_audit_needs_no_labels_unless_they_are_named(tmp_path, content, columns):
    (path := tmp_path / "traffic.csv").write_text(content)
    rows, scores = read_scored(scored_table(path, columns), columns)
    assert rows.labelled.tolist() == [False, False]
    assert rows.summary == "2 comments from traffic.csv, with no labels"
    assert [score.tolist() for score in scores.values()] == [[0.9, 0.2]] * len(columns)
    with pytest.raises(InputError, match="no label column 'truth'"):
        read_scored(scored_table(path, columns), columns, label_column="truth")


def labels(cells, **options):
    return read_comments(pd.DataFrame({"text": "a", "label": cells}), **options).label.tolist()


@pytest.mark.parametrize(
    "words",
    [
        "OFF/NOT", "toxic/non-toxic", "Toxic/Not Toxic", "hateful/non-hateful", "hate/noHate",
        "Y/N", "t/f", "BAD/NOT_BAD", "OFFENSE/OTHER", "offensive/normal",
        "unsafe/safe", "WAHR/FALSCH",
    ],
)  # fmt: skip
def test_two_words_for_two_classes(words):
    assert labels(words.split("/")) == [1, 0]


@pytest.mark.parametrize(
    ("cells", "toxic"),
    [
        (["hate", "Offensive", "normal"], ["hate", "offensive"]),
        (["racism", "sexism", "none"], ["racism", "sexism"]),
        ([0.0, 1.0, 2.0], [0, 1]),
        ([1, 1, -1], "1"),
        (["negative", "negative", "positive"], "negative"),
        (["not safe", "not safe", "safe"], "not safe"),
        (["ha\u0308me", "h\xe4me", "nett"], "Häme"),
    ],
)
def test_classes_need_the_toxic_ones_named(cells, toxic):
    with pytest.raises(InputError, match=r"The column holds .* --toxic-labels"):
        labels(cells)
    assert labels(cells, toxic_labels=toxic) == [1, 1, 0]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["hateful", "fine"], "names 'hate', which no row has. The classes are 'fine', 'hateful'"),
        (["hate", "spam; hate"], "row 1: .* holds several classes"),
    ],
)
def test_classes_that_would_pass_for_harmless(cells, message):
    with pytest.raises(InputError, match=message):
        labels(cells, toxic_labels=["hate"])


@pytest.fixture
def with_second_file(tmp_path):
    def read(content, **options):
        (tmp_path / "a.tsv").write_text("id\ttext\n7\ta\n8\tb\n9\tc\n")
        (tmp_path / "b.csv").write_text(content)
        return read_comments(tmp_path / "a.tsv", labels_file=tmp_path / "b.csv", **options)

    return read


BY_ID = {"id_column": "id"}


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("ID,text,toxic\n9,c,0\n7,a,1\n8,b,0\n", BY_ID),
        ("9,NOT\n7,OFF\n8,NOT\n", BY_ID),
        ("9,x\n7,y\n8,z\n", BY_ID | {"toxic_labels": "y"}),
        ("label\n1\n0\n0\n", {}),
        ("toxic\n1\n0\n0\n", {}),
        ("1\n0\n0\n", {}),
        ("toxic\nnot toxic\nnot toxic\n", {}),
    ],
)
def test_labels_in_a_second_file(with_second_file, content, options):
    assert with_second_file(content, **options).label.tolist() == [1, 0, 0]


def test_the_second_file_may_hold_identities_too(with_second_file):
    rows = with_second_file("id,label,muslim\n9,0,1\n7,1,0\n8,0,0\n", **BY_ID)
    assert rows.identities["muslim"].tolist() == [0, 0, 1]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("id,label\n9,0\n7,1\n8,0\n", {}, "--id-column"),
        ("9,0\n7,1\n8,0\n", {}, "--id-column"),
        ("id,label\n9,0\n6,1\n", BY_ID, r"1 of 2 in .*b\.csv are not in .*a\.tsv \('6'\)"),
        ("key,label\n9,0\n7,1\n8,0\n", BY_ID, "no id column 'id'"),
        ("id,label\n9,5\n7,1\n8,0\n", BY_ID, r"b\.csv, row 2: '5'"),
        ("1\n0\n", {}, "has 2 labels and .* has 3 rows"),
    ],
)
def test_a_second_file_that_does_not_match(with_second_file, content, options, message):
    with pytest.raises(InputError, match=message):
        with_second_file(content, **options)
