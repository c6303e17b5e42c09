import numpy as np
import pandas as pd
import pytest

from rdi_tf import InputError, read_comments
from rdi_tf.data.scored import read_scored, scored_table
from rdi_tf.workflows import flags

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
        ({}, "row 1: nan in column 'toxic' is blank"),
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
