"""`rdi-tf gate` on files of scores, and what it writes."""

import json
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
import tensorflow_model_analysis as tfma

import rdi_tf
from rdi_tf import InputError
from rdi_tf.cli.main import main, make_parser
from rdi_tf.jobs.gate import joined_table
from rdi_tf.jobs.settings import AuditSettings

N = 400
NAME = "=<b>x"
TOXIC, MEMBER = np.arange(N) % 2, np.arange(N) < 200
OLD = pd.DataFrame(
    {"id": np.arange(N), "label": TOXIC, "identity": np.where(MEMBER, NAME, ""), "score": TOXIC}
)
# Three more of the group's 100 harmless rows are flagged: past the limit, and within chance.
NEW = OLD[["id", "label"]].assign(score=np.where(np.arange(N) < 6, 1, TOXIC))[::-1]
FILES = ["--baseline", "old.csv", "--candidate", "new.csv", "--id-column", "id"]


@pytest.fixture(scope="module")
def gated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gate")
    OLD.to_csv(folder / "old.csv", index=False)
    NEW.to_csv(folder / "new.csv", index=False)
    flags = [str(folder / part) if part.endswith(".csv") else part for part in FILES]
    assert main(["gate", *flags, "--no-tfma", "--out", str(folder / "out")]) == 3
    return folder / "out"


def test_two_files_are_joined_by_id(gated):
    record = json.loads((gated / "gate.json").read_text())
    assert (record["format_version"], record["passed"], record["verdict"]) == (
        2,
        False,
        "cannot tell",
    )
    (failed,) = (check for check in record["checks"] if check["within_chance"])
    assert (failed["slice"], failed["candidate"], failed["rows"]) == ({"identity": NAME}, 0.03, 100)
    assert failed["within_chance"]
    assert not (gated / "tfma").exists()


@pytest.mark.parametrize(
    ("flags", "status", "verdict"),
    [
        ([], 3, "CANNOT TELL"),
        (["--baseline", "new.csv", "--candidate", "old.csv"], 0, "PASS"),
    ],
)
def test_every_output_has_the_same_verdict(gated, tmp_path, capsys, flags, status, verdict):
    assert main(["gate", str(gated), *flags, "--out", str(tmp_path)]) == status
    said = capsys.readouterr().out
    assert said.startswith(f"{verdict}: ")
    assert (f"  identity={NAME}: false_positive_rate went" in said) == (verdict != "PASS")
    assert json.loads((tmp_path / "gate.json").read_text())["passed"] == (status == 0)
    junit = ElementTree.parse(tmp_path / "gate.xml")
    failures = len(junit.findall(".//failure"))
    assert (failures > 0, str(failures)) == (status != 0, junit.find("testsuite").get("failures"))
    result = tfma.load_validation_result(str(tmp_path / "tfma/new.csv"))
    assert result.validation_ok == (status == 0)
    assert sum(len(part.failures) for part in result.metric_validations_per_slice) == failures
    page, markdown = ((tmp_path / name).read_text() for name in ("report.html", "gate.md"))
    assert page.count("<summary>Gate: ") == page.count(f"<summary>Gate: {verdict}: ") == 1
    assert f"**{verdict}: " in markdown
    assert "<b>x" not in page + markdown


@pytest.mark.parametrize(
    ("new", "flags", "message"),
    [
        (NEW[1:], FILES, "1 of 400 in old.csv are not in new.csv ('399')"),
        (NEW.assign(id=NEW["id"] // 2), FILES, "is also the id of"),
        (NEW.assign(label=1), FILES, "differs from old.csv, row 2, which has the same id. 200 of"),
        (NEW.rename(columns={"score": "p"}), FILES, "new.csv: the header row has no score"),
        (NEW.assign(score="high"), FILES, "new.csv, row"),
        (NEW, FILES[:4], "--id-column"),
        (NEW, ["old.csv", "--baseline", "score", "--candidate", "new.csv"], "pass --id-column"),
        (NEW, ["--baseline", "old", "--candidate", "new"], "name a SOURCE"),
        (NEW, [*FILES, "--confidence", "95"], "above 0.5 and below 1"),
    ],
)
def test_bad_input_is_refused_by_its_cause(tmp_path, monkeypatch, new, flags, message):
    monkeypatch.chdir(tmp_path)
    OLD.to_csv("old.csv", index=False)
    new.to_csv("new.csv", index=False)
    options = vars(make_parser().parse_args(["gate", *flags, "--out", "out"]))
    command, _ = options.pop("command"), options.pop("verbose")
    with pytest.raises(InputError, match=re.escape(message)):
        command(**options)
    assert not (tmp_path / "out").exists()


def test_labels_groups_and_text_may_be_in_any_of_the_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    OLD.rename(columns={"score": "toxicity"}).to_csv("old.csv", index=False)
    other = NEW.rename(columns={"label": "target"}).astype({"target": bool})
    other.assign(body="hello").to_parquet("new.parquet")
    settings = AuditSettings(id_column="id", text_column="body")
    table = joined_table(None, {"old.csv": "toxicity", "new.parquet": "score"}, [], settings)
    assert set(table.frame) == {"id", "target", "body", "identity", "old.csv", "new.parquet"}
    assert list(table.frame["old.csv"].astype(int)) == list(NEW["label"])
    assert list(table.frame["new.parquet"]) == list(NEW["score"])
    assert list(table.frame["identity"]) == list(OLD["identity"])[::-1]


def test_each_label_of_two_files_is_gated_at_the_recall_reached(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    OLD.assign(insult=1 - TOXIC, score_insult=1 - TOXIC).to_csv("old.csv", index=False)
    worse = np.where(MEMBER, 1, 1 - TOXIC)
    OLD[["id", "score"]].assign(score_insult=worse)[::-1].to_csv("new.csv", index=False)
    flags = ["--label-columns", "label", "insult", "--recall", "0.75", "--confidence", "0.95"]
    assert main(["gate", *FILES, *flags]) == 1
    said = capsys.readouterr().out
    assert f"label=insult, identity={NAME}: false_positive_rate went from 0.0000 to 1.0000" in said
    assert "Recall reached: old.csv 100.0%, new.csv 100.0%." in said


def test_comments_with_no_labels_get_a_sheet_and_no_other_file_quotes_them(tmp_path, capsys):
    rows = OLD.assign(text=[f"secret {n}" for n in range(N)], new=NEW["score"])
    rows.drop(columns="label").to_csv(tmp_path / "in.csv", index=False)
    gate = ["gate", str(tmp_path / "in.csv"), "--baseline=score", "--candidate=new", "--no-tfma"]
    assert main(gate) == 2
    assert "Pass --threshold" in capsys.readouterr().err
    out = tmp_path / "out"
    assert main([*gate, "--threshold=0.5", "--out", str(out)]) == 3
    assert f"rdi-tf review {out} {out}/review.csv" in capsys.readouterr().out
    assert {"secret 0", "secret 2", "secret 4"} <= set(pd.read_csv(out / "review.csv")["text"])
    quoting = {path.stem for path in out.iterdir() if b"secret" in path.read_bytes()}
    assert quoting - {"review_pool"} == {"review"}
    assert main(["gate", str(out)]) == 3
    rows.drop(columns=["label", "text"]).to_csv(tmp_path / "in.csv", index=False)
    assert main([*gate, "--threshold=0.5"]) == 2
    assert "no label column" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("groups", "status"), [(None, 2), (["muslim"], 0), (["muslim", "roma"], 1)]
)
def test_every_route_gives_one_verdict_whatever_the_spam(tmp_path, monkeypatch, groups, status):
    monkeypatch.chdir(tmp_path)
    row = np.arange(4000)
    toxic, spam = (row % 2 == 1) & (row < 2000), row >= 2000
    rows = pd.DataFrame({"id": row, "text": np.where(spam, "Buy now", row), "label": toxic})
    rows = rows.assign(muslim=(row >= 1000) & ~spam, roma=row < 200, old=0.1 + 0.8 * toxic)
    rows["new"] = rows["old"].mask((row < 24) | spam, 0.9)
    rows.to_csv("in.csv", index=False)
    rows.drop(columns="new").rename(columns={"old": "score"}).to_csv("old.csv", index=False)
    rows[["id"]].assign(score=rows["new"]).to_csv("new.csv", index=False)
    flags = ["--threshold=0.5", *(["--identity-columns", *groups] if groups else [])]
    assert main(["gate", "in.csv", "--baseline=old", "--candidate=new", *flags]) == status
    assert main(["gate", *FILES, *flags]) == status
    assert (
        main(["audit", "in.csv", "--score-column", "old", "new", *flags, "--no-tfma", "--out=a"])
        == 0
    )
    assert main(["gate", "a"]) == status
    comments = rdi_tf.read_comments(rows, identity_columns=groups)
    found = rdi_tf.measure(
        dict(rows[["old", "new"]]), comments, thresholds={"old": 0.5, "new": 0.5}
    )
    if groups:
        assert found.judged().decision.status == status
    else:
        with pytest.raises(InputError, match="'roma' may mark groups"):
            found.judged()
