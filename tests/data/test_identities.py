import numpy as np
import pandas as pd
import pytest

from rdi_tf import InputError, read_comments

EXPECTED = {"Irish": [1, 1, 0], "muslim": [0, 1, 0]}


def frame(**columns):
    return pd.DataFrame({"text": ["a", "b", "c"], "label": [0, 1, 0], **columns})


@pytest.mark.parametrize(
    "cells",
    [
        ["Irish", "irish; Muslim", ""],
        ["Irish", "Muslim|Irish", "none"],
        [" Irish ", "Irish, muslim", None],
        ["['Irish']", '["Irish", "muslim"]', "[]"],
        ["['Irish']", "['Irish' 'muslim']", "NA"],
        ["('Irish',)", "('Irish', 'muslim')", "()"],
        ["{'Irish'}", "{'muslim', 'Irish'}", "set()"],
        ["{Irish}", '{"Irish",muslim}', "{}"],
        ["Irish", 'c("Irish", "muslim")', "NA"],
        ["[np.str_('Irish')]", "array(['Irish', 'muslim'], dtype=object)", "[None]"],
        ['["\\u0049rish"]', "['\\x49rish', b'muslim']", "[null]"],
        [("Irish",), np.array(["Irish", "muslim"]), frozenset()],
        [["Irish"], [b"Irish", b"muslim"], []],
    ],
)
def test_one_column_of_names_or_lists(cells):
    found = read_comments(frame(Identity=cells), identity_columns=["identity"])
    assert found.identities.to_dict("list") == EXPECTED
    assert found[:2].identity_source == "the names in 'Identity'"


@pytest.mark.parametrize("name", ["c.jsonl", "c.parquet"])
def test_lists_in_a_file(tmp_path, name):
    rows = frame(who=[["Irish"], ["Irish", "muslim"], None])
    if name == "c.parquet":
        rows.to_parquet(tmp_path / name)
    else:
        rows.to_json(tmp_path / name, orient="records", lines=True)
    found = read_comments(tmp_path / name, identity_columns=["who"])
    assert found.identities.to_dict("list") == EXPECTED


def test_several_columns_keep_a_shared_name_apart():
    rows = frame(race=["other", "black", ""], faith=["", "other", "other"], old=["yes", "no", ""])
    found = read_comments(rows, identity_columns=["race", "faith", "old"])
    assert found.identities.fillna(-1).to_dict("list") == {
        "black": [0, 1, 0],
        "race: other": [1, 0, 0],
        "faith: other": [0, 1, 1],
        "old": [1, 0, -1],
    }
    assert found.identity_source == "the names in 'race', 'faith' and the numbers in 'old'"


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["1", "0", "maybe"], "'maybe' in column 'who' is not a number"),
        (["All"] * 3, "'all'"),
        (["Y", "N", "U"], "'U' in column 'who' is not a number"),
        (["0.5", "1", "2"], "'2' in column 'who' is out of range"),
        (["[0, 1, 0]", "[1, 0, 0]", "[]"], "is a vector"),
        (['{"muslim": 1}', "", ""], "holds fields"),
    ],
)
def test_an_ambiguous_column_is_refused(cells, message):
    with pytest.raises(InputError, match=message):
        read_comments(frame(who=cells), identity_columns=["who"])


def test_a_column_of_user_names_is_read_only_when_asked_and_then_refused():
    rows = pd.DataFrame({"text": "a", "label": 0, "identity": [f"user{i}" for i in range(300)]})
    with pytest.raises(InputError, match="over 200 identities"):
        read_comments(rows, identity_columns=["identity"])
    assert read_comments(rows).identities.columns.empty
    assert read_comments(rows, identity_columns=[""]).identities.columns.empty


def groups(cells):
    found = read_comments(frame(who=cells), identity_columns=["who"]).identities
    return found.fillna(-1).to_dict("list")


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["Y", "n", ""], {"who": [1, 0, -1]}),
        (["t", "f", "f"], {"who": [1, 0, 0]}),
        (["N", "N", "N"], {"who": [0, 0, 0]}),
        (["x", "", "X"], {"who": [1, 0, 1]}),
        (["0,5", "100 %", "0"], {"who": [0.5, 1, 0]}),
        (["F", "M", "X"], {"F": [1, 0, 0], "M": [0, 1, 0], "X": [0, 0, 1]}),
        (["F", "F", ""], {"F": [1, 1, 0]}),
        ([0, 1, 2], {"who: 0": [1, 0, 0], "who: 1": [0, 1, 0], "who: 2": [0, 0, 1]}),
        ([1, None, 2], {"who: 1": [1, -1, 0], "who: 2": [0, -1, 1]}),
        (["[1, 4]", "[1 4]", "[4]"], {"who: 1": [1, 1, 0], "who: 4": [1, 1, 1]}),
        ([[1, 4], [], [4]], {"who: 1": [1, 0, 0], "who: 4": [1, 0, 1]}),
        (["0", "1-4", "5+"], {"who: 0": [1, 0, 0], "who: 1-4": [0, 1, 0], "who: 5+": [0, 0, 1]}),
        (["18-24", "18-24", ">1,000"], {"18-24": [1, 1, 0], ">1,000": [0, 0, 1]}),
        (["[0,18]", "(18,65]", "(18,65]"], {"[0,18]": [1, 0, 0], "(18,65]": [0, 1, 1]}),
        (pd.cut([5, 30, 40], [0, 18, 65]), {"(0, 18]": [1, 0, 0], "(18, 65]": [0, 1, 1]}),
        (["m\xe9tis", "me\u0301tis", '["M\\u00e9tis"]'], {"métis": [1, 1, 1]}),
        (['["a \\"b\\", c"]', "", ""], {'a "b", c': [1, 0, 0]}),
    ],
)
def test_groups_as_flags_codes_and_bins(cells, expected):
    assert groups(cells) == expected
