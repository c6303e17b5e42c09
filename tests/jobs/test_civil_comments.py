import functools
import hashlib
import http.server
import threading
import zipfile

import pandas as pd
import pytest

import rdi_tf
from rdi_tf.cli.main import main
from rdi_tf.jobs import fetch as public
from rdi_tf.jobs.demo import synthetic_comments

ROWS = synthetic_comments(95)


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("RDI_TF_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    rows = ROWS.assign(split=["train"] * 60 + ["test_public"] * 20 + ["test_private"] * 15)
    rows.loc[0, "comment_text"] = 'two\r\nlines, "quoted"'
    with zipfile.ZipFile(tmp_path / "good.zip", "w") as archive:
        archive.writestr("civil_comments.csv", rows.to_csv(index=False))
    (tmp_path / "cut.zip").write_bytes((tmp_path / "good.zip").read_bytes()[:500])
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as running:
        threading.Thread(target=running.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}"
        running.shutdown()


def test_fetch_caches_the_splits_and_a_failed_one_leaves_nothing(server, tmp_path, capsys):
    fetch = ["fetch", "civil-comments", "--url"]
    assert [main([*fetch, f"{server}/{name}.zip"]) for name in ("absent", "cut")] == [1, 2]
    assert list((tmp_path / "cache").iterdir()) == []
    with pytest.raises(rdi_tf.InputError, match="Run: rdi-tf fetch civil-comments"):
        rdi_tf.read_comments("civil-comments")
    assert main([*fetch, f"{server}/good.zip"]) == 0
    assert "Downloading: 100%" in capsys.readouterr().err
    assert main([*fetch, f"{server}/absent.zip"]) == 0
    whole = rdi_tf.read_comments("civil-comments")
    assert pd.Series(whole.split).value_counts().to_dict() == {
        "train": 60,
        "validation": 20,
        "test": 15,
    }
    assert rdi_tf.read_comments("civil-comments:train").text[0] == 'two\r\nlines, "quoted"'


def test_a_download_that_breaks_off_is_started_again(server, monkeypatch):
    sent = []

    def half_at_first(_, source, target):
        sent.append(whole := source.read())
        target.write(whole if len(sent) > 1 else whole[:500])

    monkeypatch.setattr(http.server.SimpleHTTPRequestHandler, "copyfile", half_at_first)
    assert (
        len(rdi_tf.read_comments(public.fetch_civil_comments(f"{server}/good.zip") / "test.csv"))
        == 15
    )
    assert len(sent) == 2


def test_an_address_with_a_checksum_must_match_it(server, tmp_path, monkeypatch):
    url = f"{server}/good.zip"
    monkeypatch.setitem(public._SHA256, url, "0" * 64)
    with pytest.raises(OSError, match=r"SHA256 .* does not match.*Kaggle.*--train"):
        public.fetch_civil_comments(url)
    assert list((tmp_path / "cache").iterdir()) == []
    digest = hashlib.sha256((tmp_path / "good.zip").read_bytes()).hexdigest()
    monkeypatch.setitem(public._SHA256, url, digest)
    assert len(rdi_tf.read_comments(public.fetch_civil_comments(url) / "test.csv")) == 15


def test_rows_with_no_split_or_label_are_set_aside_and_counted(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("RDI_TF_CACHE", str(tmp_path))
    with zipfile.ZipFile(tmp_path / "local.zip", "w") as archive:
        rows = "comment_text,toxicity,split\na,0,train\nb,1,\nc,,train\nd,1,train\n"
        archive.writestr("civil_comments.csv", rows)
    folder = public.fetch_civil_comments(str(tmp_path / "local.zip"))
    assert "2 rows have no split or no label" in capsys.readouterr().err
    assert list(rdi_tf.read_comments("civil-comments").text) == ["a", "d"]
    assert list(pd.read_csv(folder / "left_out.csv")["comment_text"]) == ["b", "c"]
