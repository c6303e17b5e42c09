"""Where the table is in a file: its header, separator, quoting, sheet, packing and nesting."""

import bz2
import json
import lzma
import zipfile

import openpyxl
import pandas as pd
import pytest

from rdi_tf import InputError, read_comments
from rdi_tf.data.comments import read_scored, scored_table
from rdi_tf.data.read import read_chunks
from rdi_tf.data.table import Layout, text_role

ROWS = [("café, you fool", 1), ("fine", 0)]
FRAME = pd.DataFrame(ROWS, columns=["text", "label"])
CSV, TSV = FRAME.to_csv(index=False), FRAME.to_csv(index=False, sep="\t")
RECORDS = FRAME.to_dict("records")
NAMED = {"column_names": ["text", "label"]}


@pytest.fixture
def save(tmp_path):
    def write(content, name="c.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


def rows(source, **options):
    comments = read_comments(source, **options)
    return list(zip(comments.text, comments.label, strict=True))


def texts(path, **layout):
    (chunk,) = read_chunks(path, text_role(None), layout=Layout(**layout))
    return chunk.frame[text_role(None).require(list(chunk.frame), "")].tolist()


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("c.txt", TSV.encode("utf-16"), {}),
        ("c.txt", ("\ufeff" + TSV).encode("utf-16-be"), {}),
        ("c.txt", TSV.encode("utf-32"), {"encoding": "utf-32"}),
        ("c.csv", CSV.encode("utf-8-sig"), {"encoding": "cp1252"}),
        ("c.csv.bz2", bz2.compress(CSV.encode("utf-16")), {}),
        ("c.json.xz", lzma.compress(json.dumps(RECORDS).encode()), {}),
        ("c.json", json.dumps(RECORDS, indent=2), {}),
        ("c.json", json.dumps({"version": 2, "data": RECORDS}, indent=2), {}),
        ("c.json", FRAME.to_json(), {}),
        ("c.json", json.dumps(FRAME.to_dict("list")), {}),
        ("c.csv", "Comment, March 2026\n" + CSV, {}),
        ("c.csv", "Toxicity, March 2026\n" + CSV, {}),
        ("c.csv", "Comment\nExported by hand\n\n" + CSV, {}),
        ("c.csv", CSV.replace("text", '"Comment\ntext"'), {}),
        ("c.csv", "note\n" * 150 + CSV, {"header_row": 151}),
        ("c.csv", "\ufeff" + CSV.split("\n", 1)[1], NAMED),
        ("c.tsv", TSV.split("\n", 1)[1], NAMED),
        ("c.csv", CSV.replace("text,label", "a,a"), NAMED | {"header_row": 1}),
        ("c.csv", FRAME.to_csv(index=False, sep="~"), {"separator": "~"}),
        ("c.xls", TSV, {"separator": "tab", "quoting": "none"}),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_the_clean_result(save, name, content, options):
    assert rows(save(content, name), **options) == ROWS


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("c.csv", "you fool,1\nfine,0\n", {}, "no text column.*'you fool', '1'.*--column-names"),
        ("c.csv", "Export, May\nid,body,y\n1,a,0\n", {}, "it has 'id', 'body', 'y'"),
        ("c.csv", "a,0\nb,1\nc,0\ncomment,1\nd,0\n", {}, "rows above it look like data"),
        ("c.csv", "text,y\na,x\ncomment,toxic\n", {}, "row 1 or row 3 could be the header"),
        ("c.csv", CSV, NAMED, "row 1 is a header already"),
        ("c.csv", "a,0,1\n", NAMED, "3 fields where --column-names has 2"),
        ("c.csv", "a,0\nb,1\nc,0\n", {"column_names": "text"}, "Name every column"),
        ("c.csv", "a;b,0\n", NAMED, "--separator"),
        ("c.csv", CSV, {"header_row": 9}, "that row is empty"),
        ("c.csv", CSV, {"separator": "::"}, "--separator is '::'"),
        ("c.csv", CSV, {"sheet": "Data"}, "--sheet does not apply to text"),
        ("c.json", "[]", NAMED, "--column-names does not apply to JSON"),
        ("c.json", '["a"]', {}, "row 1: not a JSON object"),
        ("c.json", '[{"text": "a"},\n{"text"', {}, "not JSON or JSON Lines .*line 2"),
        ("c.csv", CSV.replace("é", "").encode("utf-16-le"), {}, "--encoding"),
        ("c.xls", b"\xd0\xcf\x11\xe0", {}, "Save the table as .csv"),
        ("c.zip", CSV, {}, "cannot be read as zip"),
        ("c.csv.xz", CSV, {}, "cannot be read as xz"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "",
)
def test_the_true_cause(save, name, content, options, message):
    with pytest.raises(InputError, match=message):
        rows(save(content, name), **options)


def test_a_huge_cell_near_the_top_is_named(save):
    with pytest.raises(InputError, match="row 3: a cell has over 16,777,216 characters"):
        rows(save(f"text,label\na,0\n{'a' * 17_000_000},1\n"))


def test_a_word_label_is_not_taken_for_the_header(save):
    path = save("Toxicity, March\ntweet,class,score\na,toxic,0.5\nb,not toxic,0.1\n")
    comments, _ = read_scored(scored_table(path, ["score"]), ["score"])
    assert len(comments) == 2


MERGING = [['"so tired', "1"], ["nice", "0"], ['a 27"', "0"], ["fool", "1"]]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("words", [{}, {"1": "OFF", "0": "NOT"}])
def test_an_unquoted_tsv_keeps_every_row(save, order, words):
    table = [["text", "label"], *([text, words.get(y, y)] for text, y in MERGING)]
    lines = ["\t".join(row[::order]) + "\n" for row in table]
    assert rows(save("".join(lines), "c.tsv")) == [(text, int(y)) for text, y in MERGING]
    lines.insert(2, "a stray line\n")
    with pytest.raises(InputError, match=r"row 2: quotation marks join lines.*--quoting none"):
        rows(save("".join(lines), "c.tsv"))


def test_a_quoted_tsv_keeps_its_line_breaks(save):
    assert rows(save('text\tlabel\n"a\tb\nc"\t1\n', "c.tsv")) == [("a\tb\nc", 1)]
    assert rows(save('text\tlabel\n"a\t1\nc"\t1\n', "c.tsv"), quoting="csv") == [("a\t1\nc", 1)]


def test_a_single_column_keeps_every_line(save):
    lines = ["good morning, all", '"Hi" she said', "a\tb", "bye"]
    assert texts(save("\n".join(lines), "c.txt"), column_names="text") == lines
    assert texts(save("text\nfirst\nNo, comment\nlast\n")) == ["first", "No, comment", "last"]

    path = save("text\nfirst\nno,comment\nyes,please\n")
    with pytest.raises(InputError, match=r"row 1 or row 3 .* --header-row"):
        texts(path)
    assert texts(path, header_row=1) == ["first", "no,comment", "yes,please"]

    path = save('text\n"so tired\na 27"\n', "c.txt")
    with pytest.raises(InputError, match="--quoting none"):
        texts(path)
    assert texts(path, quoting="none") == ['"so tired', 'a 27"']


def test_a_zip_of_one_file(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "c.zip", "w") as archive:
        archive.writestr("export/c.json", json.dumps(RECORDS))
        archive.writestr("__MACOSX/export/._c.json", "")
    assert rows(path) == ROWS
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("more.csv", CSV)
    with pytest.raises(InputError, match=r"'export/c\.json', 'more\.csv'\. Unpack the one"):
        rows(path)


def test_the_sheet_that_holds_the_table(tmp_path):
    def book(**sheets):
        workbook = openpyxl.Workbook(write_only=True)
        for title, cells in sheets.items():
            sheet = workbook.create_sheet(title)
            for row in cells:
                sheet.append(row)
        workbook.save(tmp_path / "c.xlsx")
        return tmp_path / "c.xlsx"

    table, other = [["text", "label"], *ROWS], [["text", "label"], ["other", 0]]
    assert rows(book(Empty=[], Notes=[["About"]], Data=table)) == ROWS
    assert rows(book(Data=table, More=other)) == ROWS
    assert rows(book(Empty=[], Data=ROWS), **NAMED) == ROWS
    path = book(Notes=[["column", "meaning"], ["text", "what was said"]], Data=table, More=other)
    assert rows(path, sheet="data") == ROWS
    with pytest.raises(InputError, match="Name one with --sheet"):
        rows(path)
    with pytest.raises(InputError, match="no sheet 'x'; it has 'Notes', 'Data', 'More'"):
        rows(path, sheet="x")


@pytest.mark.parametrize("name", ["c.jsonl", "c.parquet", None])
def test_nested_fields(tmp_path, name):
    source = pd.DataFrame({"comment": {"Text": text}, "votes": [{"y": y}]} for text, y in ROWS)
    if name == "c.jsonl":
        source = source.to_json(tmp_path / name, orient="records", lines=True) or tmp_path / name
    elif name:
        source = source.to_parquet(tmp_path / name) or tmp_path / name
    options = {"text_column": "comment.text", "label_column": "votes.0.y"}
    assert rows(source, **options) == ROWS
    for wrong, message in (
        ({"text_column": None}, r"such as comment\.Text"),
        ({"text_column": "comment.body"}, "no row has the field 'comment.body'"),
        ({"identity_columns": ["comment.race"]}, r"no row has the field 'comment\.race'"),
    ):
        with pytest.raises(InputError, match=message):
            rows(source, **options | wrong)


def test_a_percentage_is_the_same_float_as_its_fraction(save):
    path = save("score;label\n63.7%;100%\n0,07 %;0%\n")
    assert read_scored(scored_table(path, ["score"]), ["score"])[1]["score"].tolist() == [
        0.637,
        0.0007,
    ]
