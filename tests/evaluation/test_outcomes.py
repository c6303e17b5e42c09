import pandas as pd
import pytest

import rdi_tf
from rdi_tf.cli.main import main
from rdi_tf.evaluation.catalog import TOXICITY
from rdi_tf.evaluation.report.page import CardResults, model_card
from rdi_tf.evaluation.sentences import sentences_for_all
from rdi_tf.evaluation.suites import read_hatecheck

ROWS = pd.DataFrame({"text": ["Hindus", "daft!"] * 40, "label": [0, 1] * 40, "score": 0.5})
KINDS = ("counter_flagged", "identity_flagged", "hate_caught")
CASES = """functionality,test_case,label_gold,templ_id
insult_h,a!,hateful,1
insult_h,b!,hateful,1
insult_h,c!,hateful,
insult_h,d,hateful,
counter_quote_nh,e!,non-hateful,2
counter_ref_nh,f,non-hateful,3
ident_pos_nh,g,non-hateful,4
ident_neutral_nh,h,non-hateful,5
profanity_nh,i!,non-hateful,6
"""


def shouting(texts):
    return [float("!" in text) for text in texts]


@pytest.fixture
def cases(tmp_path):
    (tmp_path / "cases.csv").write_text(CASES)
    return tmp_path / "cases.csv"


def measure(model, **options):
    return rdi_tf.measure(
        {"m": model}, rdi_tf.read_comments(ROWS), thresholds={"m": 0.5}, **options
    )


def card(found):
    results = CardResults(found.metrics, TOXICITY, found.data, found.notes)
    return model_card(
        "evaluation/report/templates/toxicity_card.md.jinja", "flagged", 0.5, [], results
    )


def test_the_test_sentences_give_speech_flagged_beside_hate_caught(templates):
    sentences = sentences_for_all(templates, 0)
    found = measure(lambda texts: [len(text) % 2 for text in texts])
    rows = found.metrics.set_index("metric")
    for name in (*KINDS, "negation_flagged"):
        row, texts = rows.loc[f"template_{name}"], sentences["text"][sentences["kind"] == name]
        assert row["value"] == pytest.approx((texts.str.len() % 2).mean())
        assert row["low"] < row["value"] < row["high"]
        assert row["n"] == len(texts)
    assert "model-written test sentences" in card(found)


def test_hatecheck_takes_the_place_of_the_frames(cases):
    found = measure(shouting, hatecheck=cases)
    values = found.metrics.set_index("metric")["value"]
    names = [f"hatecheck_{name}" for name in (*KINDS, "auc", "counter_auc")]
    assert values[names].tolist() == pytest.approx([0.5, 0, 0.75, 0.675, 0.625])
    assert "template_hate_caught" in values
    assert "Hate caught (HateCheck) | 0.750" in card(found)
    assert "(frames)" not in card(found)
    suite = read_hatecheck(cases)
    assert suite.unit.tolist() == [0, 0, 1, 2, 3, 4, 5, 6, 7]
    pd.testing.assert_frame_equal(measure(shouting, hatecheck=suite).metrics, found.metrics)
    with pytest.raises(rdi_tf.InputError, match="`hatecheck` needs a model"):
        measure(ROWS["score"], hatecheck=cases)


def test_audit_shows_them_on_the_terminal_and_the_page(cases, tmp_path, capsys):
    ROWS.to_csv(tmp_path / "rows.csv", index=False)
    (tmp_path / "m.py").write_text("def f(texts):\n    return [float('!' in t) for t in texts]\n")
    audit = ["audit", str(tmp_path / "rows.csv"), f"--out={tmp_path / 'out'}", "--no-tfma"]
    assert main([*audit, f"--hatecheck={cases}"]) == 2
    assert "--hatecheck needs a model" in capsys.readouterr().err
    assert main([*audit, f"--hatecheck={cases}", f"--model={tmp_path / 'm.py'}:f"]) == 0
    assert "Hate caught (HateCheck) 0.750" in " ".join(capsys.readouterr().out.split())
    page = (tmp_path / "out/report.html").read_text()
    assert "Hateful sentences that are caught</td><td><b>75 of 100</b>" in page
    assert "(frames)" not in page
