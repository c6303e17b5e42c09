import pandas as pd
import pytest

from rdi_tf.data.read import read_table
from rdi_tf.data.table import text_role
from rdi_tf.data.write import text_key, write_table
from rdi_tf.storage.folders import staged

FRAME = pd.DataFrame(
    {"text": ["=1+1", "@you", "a\rb", ""], "id": ["007", "-1.5", "", "x"], "score": [1e-20] * 4}
)


def back(path):
    return read_table(path, text_role(None)).frame


@pytest.mark.parametrize("name", ["o.csv", "o.tsv", "o.csv.gz"])
def test_formulas_are_guarded_and_numbers_are_not(tmp_path, name):
    assert write_table(FRAME, tmp_path / name) == 2
    assert list(back(tmp_path / name)["text"]) == ["'=1+1", "'@you", "a\rb", ""]
    assert list(back(tmp_path / name)["id"]) == list(FRAME["id"])


@pytest.mark.parametrize(
    ("name", "verbatim"), [("o.csv", True), ("o.jsonl", False), ("o.parquet", False)]
)
def test_exact_formats_keep_text_and_tiny_scores(tmp_path, name, verbatim):
    assert write_table(FRAME, tmp_path / name, verbatim=verbatim) == 0
    assert list(back(tmp_path / name)["text"]) == list(FRAME["text"])
    assert float(back(tmp_path / name)["score"].iloc[0]) == 1e-20


def test_a_failed_write_keeps_what_was_there(tmp_path):
    target = tmp_path / "o.csv"
    target.write_text("old")

    def fail():
        with staged(target) as draft:
            draft.write_text("half")
            raise OSError("disk full")

    with pytest.raises(OSError, match="disk full"):
        fail()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_terminal_escape_is_inert_and_its_text_is_still_known(tmp_path):
    texts = ["\x1b[2Jgone\x07", "=a\r\nb\x9b", "'tis\tfine"]
    assert write_table(pd.DataFrame({"text": texts}), tmp_path / "o.csv") == 2
    written = list(back(tmp_path / "o.csv")["text"])
    assert written == ["\ufffd[2Jgone\ufffd", "'=a\r\nb\ufffd", "'tis\tfine"]
    assert [text_key(t.replace("\r", "")) for t in written] == list(map(text_key, texts))
