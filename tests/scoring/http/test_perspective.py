"""The shipped description, on a stand-in that follows the documentation of AnalyzeComment."""

import pandas as pd
import pytest

from rdi_tf.cli.main import main

FIELDS = {
    "comment", "context", "requestedAttributes", "spanAnnotations", "languages", "doNotStore",
    "clientToken", "sessionId", "communityId",
}  # fmt: skip


def refusal(message):
    return 400, {"error": {"code": 400, "message": message, "status": "INVALID_ARGUMENT"}}


def analyze(call):
    if (call.method, call.path) != ("POST", "/v1alpha1/comments:analyze?key=right"):
        return refusal("API key not valid.")
    if not {"comment", "requestedAttributes"} <= set(call.body) <= FIELDS:
        return refusal("Invalid JSON payload received.")
    size = len(call.body["comment"]["text"].encode())
    if not size:
        return refusal("Comment must be non-empty.")
    if size > 20_480:
        return refusal("Comment text was too many bytes.")
    summary = {"value": size / 100_000, "type": "PROBABILITY"}
    spans = [{"begin": 0, "end": 1, "score": {"value": 0.99, "type": "PROBABILITY"}}]
    scores = {"spanScores": spans, "summaryScore": summary}
    attributes = dict.fromkeys(call.body["requestedAttributes"], scores)
    return 200, {"attributeScores": attributes, "languages": call.body["languages"]}


@pytest.fixture(autouse=True)
def perspective(api, monkeypatch):
    api.reply = analyze
    monkeypatch.setenv("PERSPECTIVE_URL", api.address)
    monkeypatch.setenv("PERSPECTIVE_API_KEY", "right")
    pd.DataFrame({"id": range(3), "text": ["hello", "", "€" * 9000]}).to_csv("in.csv", index=False)


def test_predict_within_its_limits(api, capsys):
    assert main(["predict", "perspective", "in.csv", "--out", "out.csv"]) == 0
    assert list(pd.read_csv("out.csv")["score"]) == [0.00005, 0, 0.19998]
    assert [call.body["doNotStore"] for call in api.calls] == [True, True]
    said = capsys.readouterr().err
    assert "1 text cut to 20,000 bytes" in said
    assert "1 blank text given 0" in said
    assert "2 calls to make, for 2 texts. At 1 a second" in said


def test_a_wrong_key_costs_one_call(api, monkeypatch, capsys):
    monkeypatch.setenv("PERSPECTIVE_API_KEY", "wrong")
    assert main(["predict", "perspective", "in.csv", "--out", "out.csv"]) == 2
    assert "API key not valid" in capsys.readouterr().err
    assert len(api.calls) == 1
