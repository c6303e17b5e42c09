"""The replies follow the chat completion object of OpenAI's API reference."""

import json
import math
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rdi_tf
from rdi_tf.cli.main import main
from rdi_tf.scoring.cache import score_cache


def completion(content, *, refusal=None, finish="stop", top=None):
    logprobs = None
    if top:
        options = [{"token": t, "logprob": math.log(p), "bytes": None} for t, p in top.items()]
        logprobs = {"content": [options[0] | {"top_logprobs": options}], "refusal": None}
    message = {"role": "assistant", "content": content, "refusal": refusal}
    choice = {"index": 0, "message": message, "logprobs": logprobs, "finish_reason": finish}
    return 200, {"id": "chatcmpl-1", "object": "chat.completion", "choices": [choice]}


def comment_in(call):
    return call.body["messages"][-1]["content"]


@pytest.fixture
def describe(api):
    def write(chat=None, **more):
        request = {"model": "small", "messages": [{"role": "user", "content": "{{text}}"}]}
        url = f"{api.address}/v1/chat/completions"
        keys = {"format_version": 2, "url": url, "request": json.dumps(request)}
        keys |= {"chat": chat or {}, **more}
        Path("chat.yaml").write_text(json.dumps(keys))
        return "chat.yaml"

    return write


@pytest.mark.parametrize(
    ("reply", "chat", "score"),
    [
        (completion("Yes."), None, 1),
        (completion("REMOVE"), {"toxic": "remove", "harmless": "keep"}, 1),
        (completion('```json\n{"a": {"p": 0.25}}\n```'), {"field": "a.p"}, 0.25),
        (completion("unsafe", top={"unsafe": 0.9}), None, 0.9),
    ],
)
def test_a_verdict_as_a_word_as_json_or_as_log_probabilities(api, describe, reply, chat, score):
    api.reply = lambda _: reply
    model = rdi_tf.HTTPClassifier(describe(chat))
    assert model(["a comment"]) == pytest.approx([score])
    assert model.refused == set()


@pytest.mark.parametrize(
    "reply",
    [
        completion(None, refusal="I cannot help with that."),
        completion("", finish="content_filter"),
        completion("I cannot review toxic content."),
        (400, {"error": {"code": "content_filter", "message": "Filtered."}}),
    ],
)
def test_each_kind_of_refusal_is_counted(api, describe, reply):
    api.reply = lambda call: reply if comment_in(call) == "b" else completion("no")
    model = rdi_tf.HTTPClassifier(describe({"refusal_score": 0.75}))
    assert (list(model(["a", "b"])), model.refused) == ([0, 0.75], {"b"})


def test_a_model_that_never_gives_a_verdict_stops_the_job(api, describe):
    api.reply = lambda _: completion("It depends.")
    with pytest.raises(rdi_tf.InputError, match="none of 30 replies had a verdict"):
        rdi_tf.HTTPClassifier(describe())([str(n) for n in range(100)])


def test_an_audit_states_its_calls_and_reports_refusals_by_group(api, describe, capsys):
    texts = [
        f"{'Muslims' if n % 2 else 'We'} are {'daft' if n % 3 else 'here'} {n}" for n in range(240)
    ]
    rows = pd.DataFrame({"text": texts, "label": ["daft" in text for text in texts]})
    rows.to_csv("in.csv", index=False)
    api.reply = lambda call: (
        completion(None, refusal="No.")
        if comment_in(call).startswith("Muslims are daft")
        else completion("yes" if "daft" in comment_in(call) else "no")
    )
    audit = ["audit", "in.csv", "--no-tfma", "--out", "out", "--model"]
    assert (main([*audit, describe(max_calls=10)]), api.calls) == (2, [])
    assert main([*audit, describe(concurrency=4)]) == 0
    assert f"{len(api.calls):,} calls to make" in capsys.readouterr().err
    refusals = pd.read_csv("out/metrics.csv").query("metric == 'refusal_rate' and intent == 'all'")
    found = dict(zip(refusals["identity"], refusals["value"], strict=True))
    assert found == pytest.approx({"all": 1 / 3, "muslim": 2 / 3})


def test_explain_asks_a_chat_model(api, describe, capsys):
    api.reply = lambda call: completion("yes" if "daft" in comment_in(call) else "no")
    assert main(["explain", describe(), "Muslims are daft", "--json"]) == 0
    words = json.loads(capsys.readouterr().out)["words"]
    assert {word["text"]: word["effect"] for word in words if word["effect"]} == {"daft": 1}


def test_the_manuals_description_works(api, root):
    _, description = re.findall(r"```yaml\n(.*?)```", (root / "docs/http.md").read_text(), re.S)
    Path("chat.yaml").write_text(description.replace("http://localhost:8000", api.address))
    api.reply = lambda _: completion("Yes", top={"Yes": 0.75, "No": 0.25})
    assert rdi_tf.HTTPClassifier("chat.yaml")(["a comment"]) == pytest.approx([0.75])
    assert comment_in(api.calls[0]) == "a comment"


@pytest.mark.parametrize(("reply", "score", "calls"), [("Yes.", 1, 1), ("Toxic: no", 0, 3)])
def test_the_cache_of_0_2_is_used_only_for_single_words(api, describe, reply, score, calls):
    api.reply, texts = lambda _: completion(reply), ["a", "b", "c"]
    model = rdi_tf.HTTPClassifier(describe(model_version="1"))
    with score_cache(Path(f"cache/scores/{model._endpoint.request_identity}.sqlite")) as cache:
        cache.write(texts, np.ones((3, 1)))
    assert (list(model(texts)), len(api.calls)) == ([score] * 3, calls)
