import functools
import http.server
import threading

import pytest

import rdi_tf
from rdi_tf.cli.main import main

ROWS = """\
,acl.id,X1,text,label,type,target,level,split,round.base,annotator,round,acl.id.matched
1,acl1,1,cyclists  are DIM,hate,notgiven,notgiven,original,train,1,x,1,NA
2,acl2,2,=alone,nothate,none,none,original,train,1,x,1,NA
3,acl3,3,edit,nothate,none,none,perturbation,test,2,x,2b,acl4
4,acl4,4,original,hate,derogation,old,original,train,2,x,2a,acl3
5,acl5,5,I like cyclists!,nothate,none,none,original,train,2,x,2a,acl6
6,acl6,6,widowed,hate,derogation,old,perturbation,train,2,x,2b,acl5
7,acl7,7,one way,hate,derogation,old,original,dev,3,x,3a,
8,acl8,8,link,nothate,none,none,perturbation,dev,3,x,3b,acl7
9,acl9,9,lost partner,hate,derogation,old,original,test,4,x,4a,acl99
"""
CASES = """,functionality,test_case,label_gold
0,insult_h,Cyclists are dim. ,hateful
1,ident_pos_nh,I like cyclists. ,non-hateful
"""


@pytest.fixture
def fetch(tmp_path, monkeypatch):
    monkeypatch.setenv("RDI_TF_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (tmp_path / "rows.csv").write_text(ROWS)
    (tmp_path / "cases.csv").write_text(CASES)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as running:
        threading.Thread(target=running.serve_forever, daemon=True).start()
        host = f"http://127.0.0.1:{running.server_port}"
        yield lambda rows, cases, name="dynahate": main(
            ["fetch", name, f"--url={host}/{rows}.csv", f"--hatecheck-url={host}/{cases}.csv"]
        )
        running.shutdown()


def test_hatecheck_is_dropped_and_pairs_stay_in_one_split(fetch, capsys):
    assert fetch("rows", "cases") == 0
    assert "Kept 7 rows, and dropped 2 that are in HateCheck. Moved 1 " in capsys.readouterr().err
    train = rdi_tf.read_contrast("dynahate")
    assert train.text.tolist() == ["=alone", "edit", "original", "widowed"]
    assert (train.label.tolist(), train.pairs.tolist()) == ([0, 0, 1, 1], [[1, 2]])
    assert rdi_tf.read_contrast("dynahate:validation").pairs.tolist() == [[0, 1]]
    splits = rdi_tf.read_comments("dynahate").split.tolist()
    assert splits == ["train"] * 4 + ["validation"] * 2 + ["test"]
    assert fetch("absent", "absent") == 0


def test_a_failed_fetch_leaves_nothing(fetch, tmp_path, capsys):
    assert [fetch("absent", "cases"), fetch("rows", "absent"), fetch("cases", "cases")] == [1, 1, 2]
    assert "Pass --hatecheck-url with a copy" in capsys.readouterr().err
    assert fetch("rows", "cases", "civil-comments") == 2
    assert list((tmp_path / "cache").iterdir()) == []
    with pytest.raises(rdi_tf.InputError, match="Run: rdi-tf fetch dynahate"):
        rdi_tf.read_contrast("dynahate")
