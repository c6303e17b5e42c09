import functools
import pickle

import numpy as np
import pandas as pd
import pytest

import rdi_tf
from rdi_tf.cli.main import main
from rdi_tf.data import delimited
from rdi_tf.data import read as chunks
from rdi_tf.data.write import write_table
from rdi_tf.jobs.demo import synthetic_comments
from rdi_tf.storage import files
from rdi_tf.storage.mirror import mirrored

ROWS = synthetic_comments(95)


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    for module in (chunks, delimited):
        monkeypatch.setattr(module, "CHUNK_ROWS", 7)


def length(texts):
    return [len(text) / 1000 for text in texts]


@pytest.mark.parametrize("kind", ["csv", "tsv.gz", "jsonl", "parquet"])
@pytest.mark.parametrize("scheme", ["", "file://", "memory://", "ram://"])
def test_a_glob_of_shards_reads_as_the_whole(tmp_path, kind, scheme):
    folder = scheme + (str(tmp_path) if scheme in ("", "file://") else tmp_path.name)
    for number in range(11):
        shard = ROWS[9 * number : 9 * number + 9]
        with mirrored(f"{folder}/p-{number}.{kind}") as path:
            write_table(shard.iloc[:, :: 1 if number % 2 == 0 else -1], path)
    found = rdi_tf.read_comments(f"{folder}/p-*.{kind}", on_disk=True)
    assert found.digest() == rdi_tf.read_comments(ROWS).digest()


def test_a_fault_names_its_own_shard_and_row(tmp_path):
    ROWS.to_csv(tmp_path / "a.csv", index=False)
    ROWS.assign(target=[0] * 20 + [3] * 75).to_csv(tmp_path / "b.csv", index=False)
    with pytest.raises(rdi_tf.InputError, match=r"b\.csv, row 22: '3' in column 'target'"):
        rdi_tf.read_comments(tmp_path / "*.csv")
    ROWS.drop(columns="muslim").to_csv(tmp_path / "b.csv", index=False)
    with pytest.raises(rdi_tf.InputError, match=r"b\.csv: its columns differ .* in 'muslim'"):
        rdi_tf.read_comments(tmp_path / "*.csv")


def test_a_cell_that_quotes_a_full_disk_is_still_a_bad_cell(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("text,label,score\na,No space left on device,1\n")
    assert main(["audit", str(tmp_path / "a.csv"), "--out", str(tmp_path / "out")]) == 2
    assert "in column 'label' is not a number" in capsys.readouterr().err


def test_text_on_disk_is_indexed_like_an_array():
    words = np.array(["", "café", "a\nb", "😀"], object)
    text = rdi_tf.read_comments(pd.DataFrame({"text": words, "label": 0}), on_disk=True).text
    for rows in (np.array([3, 1, 1]), words != "", slice(1, 3)):
        assert list(text[rows]) == list(pickle.loads(pickle.dumps(text))[rows]) == list(words[rows])
    assert text[3] == "😀"


def test_a_file_sorted_by_label_gives_mixed_batches(tmp_path):
    synthetic_comments(6000).sort_values("target").to_csv(tmp_path / "a.csv", index=False)
    comments = rdi_tf.read_comments(tmp_path / "a.csv", on_disk=True)
    first = np.concatenate([y for _, y, _ in rdi_tf.comment_dataset(comments).take(50)])
    assert first.mean() == pytest.approx(comments.label.mean(), abs=0.05)


@pytest.mark.parametrize("kind", ["csv", "jsonl", "parquet"])
def test_predict_streams_to_an_address_and_keeps_a_field_that_comes_late(tmp_path, kind):
    lines = [
        f'{{"text": "{"x" * n}"' + (', "note": "late"}' if n == 19 else "}") for n in range(20)
    ]
    (tmp_path / "in.jsonl").write_text("\n".join(lines))
    out = f"memory://{tmp_path.name}/new/out.{kind}"
    assert main(["predict", f"{__file__}:length", f"{tmp_path}/in.jsonl", "--out", out]) == 0
    read = {"csv": pd.read_csv, "jsonl": functools.partial(pd.read_json, lines=True)}
    rows = read.get(kind, pd.read_parquet)(files.local(out))
    assert list(rows["score"]) == pytest.approx([n / 1000 for n in range(20)])
    assert list(rows["note"].dropna().items()) == [(19, "late")]
