"""The answers have the shapes that the named libraries and services document."""

import json

import numpy as np
import pandas as pd
import pytest

from rdi_tf import InputError
from rdi_tf.scoring.answers import Reader, parse

TOXIC, HARMLESS = [0.9, 0.2], [0.1, 0.8]


def ranked(keys=("label", "score"), **scores):
    """One text's labels as a pipeline lists them, the likeliest first."""
    pairs = sorted(scores.items(), key=lambda pair: -pair[1])
    return [dict(zip(keys, pair, strict=True)) for pair in pairs]


def both(toxic, harmless, **options):
    return [ranked(**{toxic: p, harmless: 1 - p}, **options) for p in TOXIC]


EVERY = both("toxic", "neutral")
WINNERS = [row[0] for row in EVERY]
SIX = [ranked(toxic=0.9, insult=0.5, threat=0.1), ranked(toxic=0.2, insult=0.3, threat=0.1)]
ANSWERS = {
    "numbers": TOXIC,
    "a softmax": np.transpose([HARMLESS, TOXIC]),
    "columns": {"neutral": HARMLESS, "toxic": TOXIC},
    "a frame": pd.DataFrame({"toxic": TOXIC, "neutral": HARMLESS}),
    "rows": [{"toxic": 0.9, "neutral": 0.1}, {"neutral": 0.8, "toxic": 0.2}],
    "Detoxify": {"severe_toxicity": [0, 0], "toxicity": TOXIC, "obscene": [0.5, 0.5]},
    "padded names": {"prob_toxic": TOXIC, "safeScore": HARMLESS},
    "a name and its opposite": {"acceptable": HARMLESS, "spam": TOXIC},
    "an export": [{"score": p, "toxic": p > 0.95} for p in TOXIC],
    "a lone output": {"output_0": TOXIC},
    "a lone negated output": {"non_toxic": HARMLESS},
    "a lone harmless output": pd.DataFrame({"p_safe": HARMLESS}),
    "lone harmless rows": [{"NotOffensive": p} for p in HARMLESS],
    "a double negation": {"not_safe": TOXIC},
    "every label": EVERY,
    "numbered labels": both("LABEL_1", "LABEL_0"),
    "nothate": both("hate", "nothate"),
    "several sigmoids": SIX,
    "winners": WINNERS,
    "top_k=1": [[row] for row in WINNERS],
    "numbered winners": [row[0] for row in both("LABEL_1", "LABEL_0")],
    "a frame of winners": pd.DataFrame(WINNERS),
    "a frame of numbered winners": pd.DataFrame({"label": [1, 0], "score": [0.9, 0.8]}),
    "columns of winners": {"class": [b"toxic", b"safe"], "score": [0.9, 0.8], "version": 2},
    "pairs": [("toxic", 0.9), ("non-toxic", 0.8)],
    "a verdict with the toxic score": [
        {"label": "toxic", "score": 0.9},
        {"label": "ok", "score": 0.2},
    ],
    "a confidence": [{"toxic": True, "confidence": 0.9}, {"toxic": False, "confidence": 0.8}],
    "zero-shot": [
        {"sequence": "a", "labels": ["toxic", "friendly"], "scores": [0.9, 0.1]},
        {"sequence": "b", "labels": ["friendly", "toxic"], "scores": [0.8, 0.2]},
    ],
}


@pytest.mark.parametrize("kind", ANSWERS)
def test_a_functions_answer_is_read_by_its_labels(kind):
    assert Reader("mine")(ANSWERS[kind], 2) == pytest.approx(TOXIC)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ([-2.0, 3.0], "apply a sigmoid"),
        ({"safe": [-2.0, 3.0]}, "apply a sigmoid"),
        ([("safe", 3.0)] * 2, "apply a sigmoid"),
        ([0.5, None], "not a probability"),
        (0.5, "shape"),
        ([[0.9, 0.9], [0.1, 0.1]], "do not add up to 1"),
        (["toxic", "fine"], "not numbers"),
        (both("POSITIVE", "NEGATIVE"), "none is called"),
        ([ranked(LABEL_0=0.5, LABEL_1=0.3, LABEL_2=0.2)] * 2, "none is called"),
        ([{"label": "POSITIVE", "score": 0.9}] * 2, "only the label 'POSITIVE'"),
        ([("hate", 0.6), ("offensive", 0.7)], "do not fit two classes"),
        ([("normal", 0.4), ("normal", 0.9)], "do not fit two classes"),
    ],
)
def test_an_answer_that_is_not_known_to_be_the_toxic_probability_is_refused(answer, message):
    with pytest.raises(InputError, match=message):
        Reader("mine")(answer, 2)


def at(path, replies, rows=1, wanted="score"):
    reader = Reader(path)
    return np.concatenate([reader.at(parse(json.dumps(r)), path, rows, wanted) for r in replies])


@pytest.mark.parametrize(
    ("path", "replies"),
    [
        *((path, EVERY) for path in ("@", "[0].score", "[1].score")),
        ("[?label=='neutral'].score", EVERY),
        ("[?label=='bad'].score", both("bad", "other")),
        ("[?label=='spam'].score", both("spam", "ham")),
        ("[0][0].score", [[row] for row in SIX]),
        ("[0]", [[row] for row in SIX]),
        ("[0].score", [[row] for row in WINNERS]),
        ("score", WINNERS),
        ("@", WINNERS),
        ("score", ANSWERS["a verdict with the toxic score"]),
        ("{toxic: score}", [{"label": "review", "score": p} for p in TOXIC]),
        ("confidence", ANSWERS["a confidence"]),
        ("confidence", [row[0] for row in both("unsafe", "safe", keys=("class", "confidence"))]),
        ("risk", [{"label": "neutral", "score": 0.7, "risk": p} for p in TOXIC]),
        ("scores.non_toxic", [{"scores": {"non_toxic": p}} for p in HARMLESS]),
        ("safe.value", [{"safe": {"value": p}} for p in HARMLESS]),
        ("scores", [{"scores": row} for row in ANSWERS["rows"]]),
        ("scores[0]", ANSWERS["zero-shot"]),
        ("Labels[0].Score", [{"Labels": r} for r in both("HATE", "OK", keys=("Name", "Score"))]),
        (
            "TOXICITY.summaryScore.value",
            [{"TOXICITY": {"summaryScore": {"value": p}}} for p in TOXIC],
        ),
        ("max(*)", [{"hate": p, "threat": 0} for p in TOXIC]),
    ],
)
def test_a_servers_reply_is_read_by_its_labels(path, replies):
    assert at(path, replies) == pytest.approx(TOXIC)


@pytest.mark.parametrize(
    ("path", "reply"),
    [
        *((path, EVERY) for path in ("@", "[*][0].score", "[*][*].score")),
        ("[*].score", WINNERS),
        ("@", WINNERS),
        ("safe", {"safe": HARMLESS}),
        ("[*].[toxic, neutral]", ANSWERS["rows"]),
    ],
)
def test_a_batchs_reply_is_read_by_its_labels(path, reply):
    assert at(path, [reply], rows=2) == pytest.approx(TOXIC)


def test_a_label_that_is_picked_by_its_position_must_be_named():
    assert at("[1].score", SIX, wanted="insult") == pytest.approx([0.5, 0.3])
    with pytest.raises(InputError, match=r"Pick it by name, as in \[\?label=='insult'\]"):
        at("[1].score", SIX)


def test_a_boolean_is_read_by_its_name():
    reply = {"safe": False, "flagged": True, "cached": False}
    assert [*at("safe", [reply]), *at("flagged", [reply])] == [1, 1]
