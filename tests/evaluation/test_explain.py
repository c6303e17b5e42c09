import json

import pytest

import rdi_tf
from rdi_tf.cli.main import main


def insults(texts):
    return [0.9 if "fool" in text or "idiot" in text else 0.1 for text in texts]


def test_an_effect_is_how_much_a_word_raises_the_score():
    found = rdi_tf.explain(insults, "You fool Muslims", threshold=0.5)
    effects = {word["text"]: word["effect"] for word in found.words}
    assert effects == pytest.approx({"You": 0, "Muslims": 0, "fool": 0.8})
    assert (found.flagged, found.identity_decides, len(found.swaps) > 3) == (True, False, True)


def test_a_long_comment_costs_at_most_200_texts():
    sent = []
    text = " ".join(f"word{n} gay people" for n in range(400))
    rdi_tf.explain(lambda texts: sent.extend(texts) or insults(texts), text, threshold=0.5)
    assert 100 < len(sent) <= 200


def test_the_command_prints_json_or_two_models_side_by_side(tmp_path, capsys):
    (tmp_path / "m.py").write_text(
        "old = lambda ts: [0.9 if 'gay' in t else 0.1 for t in ts]\n"
        "new = lambda ts: [0.1] * len(ts)"
    )
    old, new = (f"{tmp_path}/m.py:{name}" for name in ("old", "new"))
    assert main(["explain", old, "I am a gay man", "--threshold", "0.5", "--json"]) == 0
    record = json.loads(capsys.readouterr().out)
    assert (record["score"], record["identity_decides"]) == (0.9, True)
    assert main(["explain", old, new, "I am a gay man", "--threshold", "0.5"]) == 0
    said = capsys.readouterr().out
    assert "m.old: Identity alone decides" in said
    assert "m.new: Identity does not decide" in said
