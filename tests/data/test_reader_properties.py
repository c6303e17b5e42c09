"""Any table, saved in any mixture of the ways that people save one, reads back exactly."""

import csv
import gzip
import io
import random

import numpy as np
import openpyxl
import pytest

from rdi_tf import InputError
from rdi_tf.data.comments import read_scored
from rdi_tf.data.read import read_table
from rdi_tf.data.table import label_role, text_role
from rdi_tf.data.write import write_table

PIECES = [
    "NA", "null", "None", "#N/A", "😀", "naïve", "中文", '"', "'", ",", ";", "\t", "|", "\n", " ",
    "</script>", "=1+1", "label", "text", "0,5", "\\", "\u2028", "word",
]  # fmt: skip
LABELS = [("0", "1"), ("FALSE", "TRUE"), ("no", "Yes"), ("0.0", "1.0")]


def table(rng, pieces=PIECES):
    return [
        ("".join(rng.choices(pieces, k=rng.randrange(5))), rng.randrange(2), rng.random() ** 30)
        for _ in range(rng.randrange(1, 12))
    ]


def cells(rng, rows, decimal="."):
    spelling = rng.choice(LABELS)
    header = [rng.choice([str, str.upper, " {} ".format])(n) for n in ("text", "label", "score")]
    body = [[text, spelling[y], repr(score).replace(".", decimal)] for text, y, score in rows]
    for _ in range(rng.randrange(3)):
        body.insert(rng.randrange(len(body) + 1), rng.choice([[], ["", "", ""]]))
    order = rng.sample(range(3), 3)
    titles = rng.choice([[], [["Export of the queue"], []]])
    return titles + [[row[i] for i in order] if row else row for row in (header, *body)]


def save_as_text(rng, rows, folder):
    separator, text = rng.choice(",;\t|"), io.StringIO(newline="")
    ending = rng.choice(["\n", "\r\n"])
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    writer = csv.writer(text, delimiter=separator, lineterminator=ending, quoting=quoting)
    writer.writerows(cells(rng, rows, rng.choice(".,")))
    data = text.getvalue().encode(rng.choice(["utf-8", "utf-8-sig"]))
    name, pack = rng.choice([("c.csv", bytes), ("c.csv.gz", gzip.compress)])
    (folder / name).write_bytes(pack(data))
    return folder / name


def save_as_workbook(rng, rows, folder):
    book = openpyxl.Workbook()
    for row in cells(rng, rows):
        book.active.append(row)
    book.save(folder / "c.xlsx")
    return folder / "c.xlsx"


def read(path):
    comments, scores = read_scored(read_table(path, label_role(None)), ["score"], text_column=None)
    return list(zip(comments.text, comments.label, scores["score"], strict=True))


@pytest.mark.parametrize(("save", "cases"), [(save_as_text, 200), (save_as_workbook, 30)])
def test_a_saved_table_reads_back_exactly(tmp_path, save, cases):
    for seed in range(cases):
        rng = random.Random(seed)
        rows = table(rng, [*PIECES, "\r\n"] if save is save_as_text else PIECES)
        assert read(save(rng, rows, tmp_path)) == rows, seed


def test_a_tsv_that_quotes_nothing_keeps_every_row_and_label(tmp_path):
    for seed in range(100):
        rng = random.Random(seed)
        rows = table(rng, ['"', '"', "word", ",", " "])
        lines = ("\t".join(row) + "\n" for row in cells(rng, rows))
        (tmp_path / "c.tsv").write_text("".join(lines))
        assert [row[1:] for row in read(tmp_path / "c.tsv")] == [row[1:] for row in rows], seed


def test_a_damaged_file_is_read_or_refused_and_never_crashes(tmp_path):
    refused = 0
    for seed in range(200):
        rng = random.Random(seed)
        path = rng.choice([save_as_text] * 5 + [save_as_workbook])(rng, table(rng), tmp_path)
        data = bytearray(path.read_bytes())
        at = rng.randrange(len(data))
        data[at : at + rng.choice([0, 1, 10_000])] = rng.choice([b"", b'"', b"\xff", b"\0", b"\n"])
        path.write_bytes(data)
        try:
            scores = np.array([score for _, _, score in read(path)])
        except InputError as error:
            refused += str(error).startswith(str(path))
        else:
            assert ((scores >= 0) & (scores <= 1)).all(), seed
    assert refused > 100


@pytest.mark.parametrize("name", ["o.csv", "o.tsv", "o.jsonl", "o.parquet"])
def test_what_we_write_reads_back_exactly(tmp_path, name):
    for seed in range(15):
        rng = random.Random(seed)
        rows = table(rng, [*PIECES, "\r"[: seed % 2] + "\n"])
        frame = read_table(save_as_text(rng, rows, tmp_path), text_role(None)).frame
        write_table(frame, tmp_path / name, verbatim=True)
        assert read(tmp_path / name) == rows, seed
