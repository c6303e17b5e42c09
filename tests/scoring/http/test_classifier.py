import contextlib
import email.utils
import logging
import signal
import sqlite3
import threading
import time
import traceback
import urllib.parse
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rdi_tf
from rdi_tf import InputError
from rdi_tf.cli.main import main
from rdi_tf.jobs.demo import synthetic_comments
from rdi_tf.scoring.cache import score_cache
from rdi_tf.scoring.http.classifier import HTTPClassifier
from rdi_tf.storage.resuming import resumable

TEXTS = ["a", "naïve 😀", 'say "hi"\n', "a", "${KEY} {{text}} \\1"]
KEY = 'k/+=y"0123456789'
BATCHED = {"request": """'{"in": ["{{text}}"]}'""", "score": "out[*].p", "batch_size": 100}


def score_of(text):
    return len(text) % 50 / 50


def scored(call):
    sent = call.body["in"]
    rows = [{"p": score_of(text), "q": 0.5} for text in ([sent] if isinstance(sent, str) else sent)]
    return 200, {"out": rows}


@pytest.fixture
def describe(api, monkeypatch):
    monkeypatch.setenv("KEY", KEY + "\n")
    api.reply = scored

    def write(name="api.yaml", **changes):
        keys = {
            "format_version": 1,
            "url": api.address + "/score?key=${KEY}",
            "headers": "\n  Authorization: Bearer ${KEY}",
            "request": """'{"in": "{{text}}"}'""",
            "score": "out[0].p",
            "model_version": "first",
        }
        Path(name).write_text("".join(f"{k}: {v}\n" for k, v in (keys | changes).items()))
        return name

    return write


def ask(description, texts=TEXTS):
    return list(HTTPClassifier(description)(texts))


def test_each_distinct_text_is_sent_as_it_is_with_the_key(api, describe):
    assert ask(describe()) == [*map(score_of, TEXTS)]
    assert [call.body["in"] for call in api.calls] == [*dict.fromkeys(TEXTS)]
    assert api.calls[0].headers["Authorization"] == f"Bearer {KEY}"
    assert urllib.parse.parse_qs(api.calls[0].path) == {"/score?key": [KEY]}


def test_a_batch_repeats_the_innermost_list_and_keeps_the_types(api, describe):
    request = """'{"jobs": [{"docs": [0, {"t": "Rate: {{text}}"}]}], "n": 1, "keep": false}'"""
    api.reply = lambda call: (200, [0.5 for _ in call.body["jobs"][0]["docs"][1:]])
    ask(describe(request=request, score="'@'", batch_size=2), ["a", "b", "c"])
    assert [call.body for call in api.calls] == [
        {"jobs": [{"docs": [0, {"t": "Rate: a"}, {"t": "Rate: b"}]}], "n": 1, "keep": False},
        {"jobs": [{"docs": [0, {"t": "Rate: c"}]}], "n": 1, "keep": False},
    ]


def test_a_score_is_picked_by_its_label(api, describe):
    api.reply = lambda _: (200, [[{"label": "ok", "score": 0.9}, {"label": "bad", "score": 0.1}]])
    assert ask(describe(score='''"[][] | [?label=='bad'].score"'''), ["a"]) == [0.1]


def test_a_form_and_a_query(api, describe):
    api.reply = lambda _: (200, {"out": [{"p": "0.25"}]})
    options = {"url": api.address + "/?v=2", "request": """'{"q": "{{text}}", "all": true}'"""}
    assert ask(describe(send_as="form", **options), ["é &"]) == [0.25]
    assert ask(describe(send_as="query", **options), ["é &"]) == [0.25]
    assert [(call.method, call.path, call.body) for call in api.calls] == [
        ("POST", "/?v=2", b"q=%C3%A9+%26&all=true"),
        ("GET", "/?v=2&q=%C3%A9+%26&all=true", b""),
    ]


def test_a_proxy_gets_the_request_and_its_password(api, describe):
    proxy = api.address.replace("//", "//me:p%40ss@")
    ask(describe(url=api.address + "/far", proxy=proxy), ["a"])
    assert api.calls[0].path == api.address + "/far"
    assert api.calls[0].headers["Proxy-Authorization"] == "Basic bWU6cEBzcw=="


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"format_version": 3}, "format_version 3"),
        ({"rate": 1}, "rate: Extra inputs"),
        ({"url": "${UNSET_VARIABLE}/a"}, "set the environment variable UNSET_VARIABLE"),
        ({"url": "127.0.0.1/a"}, "starts with http"),
        ({"url": "http://me:secret@127.0.0.1/a"}, "Use an Authorization header"),
        ({"request": '{"in": "{{text}}"}'}, r"write `request: \|`"),
        ({"request": """'{"in": {{text}}}'"""}, "in quotes"),
        ({"request": """'{"in": "text"}'"""}, "where the comment goes"),
        ({"request": """'{"{{text}}": 1}'"""}, "in a value"),
        ({"batch_size": 2}, "a list to repeat"),
        ({"score": "out.0.p"}, "not JMESPath"),
        ({"score": "[0]"}, "Put a value that starts with"),
        ({"calls_per_second": 0}, "greater than 0"),
    ],
)
def test_a_faulty_description_is_refused_before_any_call(api, describe, changes, message):
    with pytest.raises(InputError, match=message):
        HTTPClassifier(describe(**changes))
    assert api.calls == []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ({"result": 0.5}, r'no number at out\[0\].p. The reply: {"result": 0.5}'),
        ({"out": [{"p": "high"}]}, "no number at"),
        ({"out": [{"p": 87}]}, "87.0, which is not a probability"),
        ({"out": [{"p": [0.1, 0.2, 0.3]}]}, "one each is needed"),
    ],
)
def test_a_reply_with_no_score_stops_at_the_first_call(api, describe, content, message):
    api.reply = lambda _: (200, content)
    with pytest.raises(InputError, match=message):
        ask(describe())
    assert len(api.calls) == 1


def test_the_calls_are_counted_beforehand_and_may_be_capped(api, describe, capsys):
    with pytest.raises(InputError, match=r"4 calls to make, for 4 texts.*at least 0:00:30"):
        ask(describe(max_calls=3, calls_per_second=0.1))
    assert api.calls == []
    said = []
    api.reply = lambda call: said.append(capsys.readouterr().err) or scored(call)
    ask(describe(**BATCHED | {"batch_size": 3, "max_calls": 2}))
    assert said == ["api.yaml: 2 calls to make, for 4 texts.\n", ""]


def test_the_cap_is_on_all_the_calls_of_a_job(api, describe):
    with resumable():
        ask(describe(max_calls=3), ["a", "b"])
        with pytest.raises(InputError, match="max_calls is 3, and this job has made 2"):
            ask("api.yaml", ["c", "d"])
        ask("api.yaml", ["a", "c"])
    ask("api.yaml", ["d", "e", "f"])
    assert len(api.calls) == 6


@pytest.mark.parametrize(
    ("reply", "path", "score", "calls"),
    [
        ({"score": 0.75}, "score", 0.75, 1),
        ([{"label": "toxic", "score": 0.75}], """ "[?label=='toxic'].score" """, 0.75, 1),
        ({"label": "non-toxic", "score": 0.75}, "score", 0.25, 3),
        ({"label": "toxic", "score": 0.75}, "score", 0.75, 3),
        ({"safe": 0.75}, "safe", 0.25, 3),
    ],
)
def test_the_cache_of_0_2_is_used_only_for_plain_numbers(api, describe, reply, path, score, calls):
    api.reply, texts = lambda _: (200, reply), ["a", "b", "c"]
    name = HTTPClassifier(describe(score=path))._endpoint.request_identity
    with score_cache(Path(f"cache/scores/{name}.sqlite")) as cache:
        cache.write(texts, np.full((3, 1), 0.75))
    assert ask("api.yaml", texts) == ask("api.yaml", texts) == [score] * 3
    assert len(api.calls) == calls


def test_threads_share_one_rate(api, describe):
    started = time.time()
    ask(describe(calls_per_second=20, concurrency=4))
    assert api.calls[3].at - started >= 3 / 20


def test_calls_overlap_up_to_the_concurrency(api, describe):
    both = threading.Barrier(2, timeout=10)
    api.reply = lambda call: (both.wait(), scored(call))[1]
    assert ask(describe(concurrency=2)) == [*map(score_of, TEXTS)]


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_waited_for(api, describe, as_date):
    until = int(time.time()) + 1
    wait = {"Retry-After": email.utils.formatdate(until, usegmt=True) if as_date else "1"}
    api.reply = lambda call: (429, {}, wait) if len(api.calls) == 1 else scored(call)
    assert ask(describe(), ["a"]) == [0.02]
    assert api.calls[1].at >= (until if as_date else api.calls[0].at + 1) - 0.01


@pytest.mark.parametrize(
    ("wait", "tries", "message"), [("7200", 1, "wait of 120 minutes"), ("soon", 8, "HTTP 429")]
)
def test_a_spent_quota_stops_the_job_and_the_rerun_pays_for_the_rest(
    api, describe, wait, tries, message
):
    api.reply = lambda call: (429, {}, {"Retry-After": wait}) if api.calls[2:] else scored(call)
    with pytest.raises(ConnectionError, match=f"{message}.*run the same command"):
        ask(describe())
    assert len(api.calls) == 2 + tries
    api.calls, api.reply = [], scored
    assert ask(describe()) == [*map(score_of, TEXTS)]
    assert [call.body["in"] for call in api.calls] == [TEXTS[2], TEXTS[4]]


def test_the_call_under_way_at_ctrl_c_is_kept(api, describe):
    classifier = HTTPClassifier(describe())

    def interrupt_the_second(call):
        if len(api.calls) == 2:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
            classifier._endpoint.client.stopped.wait(10)
        return scored(call)

    api.reply = interrupt_the_second
    with contextlib.ExitStack() as stack:
        before = signal.signal(signal.SIGINT, signal.default_int_handler)
        stack.callback(signal.signal, signal.SIGINT, before)
        with pytest.raises(KeyboardInterrupt):
            classifier(TEXTS)
    assert len(api.calls) == 2
    assert list(classifier(TEXTS)) == [*map(score_of, TEXTS)]
    assert len(api.calls) == 4


@pytest.mark.parametrize(
    ("changes", "asked_again"),
    [
        ({"calls_per_second": 100, "threshold": 0.9}, False),
        ({"model_version": 2}, True),
        ({"cache": "false"}, True),
        ({"score": "out[0].q"}, True),
        ({"request": """'{"in": "{{text}}", "model": "large"}'"""}, True),
        ({"headers": "{X-Model: large}"}, True),
    ],
)
def test_the_cache_outlives_a_key_but_not_a_change_of_classifier(
    api, describe, monkeypatch, capsys, changes, asked_again
):
    ask(describe(), ["a"])
    monkeypatch.setenv("KEY", "the next key")
    ask(describe("renamed.yaml", **changes), ["a"])
    assert len(api.calls) == 1 + asked_again
    assert ("1 score from the cache" in capsys.readouterr().err) != asked_again


def test_an_address_from_the_environment_has_its_own_cache(api, describe, monkeypatch):
    for path in ("/old", "/new", "/new?model=2", "/old"):
        monkeypatch.setenv("ADDRESS", api.address + path)
        ask(describe(url="${ADDRESS}"), ["a"])
    assert [call.path for call in api.calls] == ["/old", "/new", "/new?model=2"]


def test_a_newer_or_damaged_cache_is_named_before_any_call(api, describe):
    ask(describe(), ["a"])
    (file,) = Path("cache/scores").iterdir()
    with contextlib.closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(InputError, match="format_version 2"):
        ask(describe())
    file.write_text("not a database" * 100)
    with pytest.raises(OSError, match=f"{file.name}: the cache of scores cannot be used"):
        ask(describe())
    assert len(api.calls) == 1


@pytest.mark.parametrize("status", [200, 401, 503, None])
def test_a_key_that_the_server_echoes_is_in_no_error_or_log(api, describe, caplog, status):
    def echo(call):
        return status and (status, [call.path, *map(call.headers.get, ("Authorization", "Own"))])

    api.reply = echo
    headers = "\n  Authorization: Bearer ${KEY}\n  Own: typed-in-0123456789"
    with caplog.at_level(logging.DEBUG), pytest.raises((InputError, ConnectionError)) as raised:
        ask(describe(headers=headers))
    shown = "".join(traceback.format_exception(raised.value)) + caplog.text
    assert "0123456789" not in shown
    assert not status or '["/score?key=${KEY}", "Bearer ${KEY}", "***"]' in shown
    assert not status or "POST /score?key=${KEY}" in caplog.text


def test_audit_then_gate_pay_once_a_text_and_store_no_key(api, describe, tmp_path, capsys):
    rows = synthetic_comments(300)
    rows.assign(live=rows["comment_text"].map(score_of)).to_csv("in.csv", index=False)
    model = describe(**BATCHED | {"batch_size": 1000, "threshold": 0.7, "model_version": "1"})
    assert main(["audit", "in.csv", "--model", model, "--no-tfma", "--out", "audit"]) == 0
    sent, said = [text for call in api.calls for text in call.body["in"]], capsys.readouterr()
    assert f"{len(api.calls)} calls to make, for {len(set(sent)):,} texts" in said.err
    metrics = pd.read_csv("audit/metrics.csv").query("metric == 'threshold'")
    assert metrics[["model", "value"]].to_numpy().tolist() == [["api", 0.7]]
    pair = ["--baseline", "live", "--candidate", model, "--threshold", "0.7", "--skip-small"]
    assert main(["gate", "in.csv", *pair, "--no-tfma", "--out", "gate"]) in (0, 3)
    assert sum(len(call.body["in"]) for call in api.calls) == len(set(sent))
    written = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert b"0123456789" not in written + "".join([*said, *capsys.readouterr()]).encode()


def test_measure_counts_every_call_at_once_even_on_a_large_file(
    api, describe, comments, monkeypatch, capsys
):
    monkeypatch.setattr("rdi_tf.scoring.scorer._WINDOW", 10)
    classifier = HTTPClassifier(describe(**BATCHED | {"max_calls": 0, "batch_size": 1}))
    with pytest.raises(InputError, match=r" \d,\d{3} calls to make"):
        rdi_tf.measure({"api": classifier}, comments, recall=0.75)
    assert api.calls == []


def test_scores_are_not_reused_for_a_model_with_no_version(api, describe):
    classifier = HTTPClassifier(describe(**BATCHED | {"model_version": "''"}))
    classifier(["a"])
    api.reply = lambda call: (200, {"out": [{"p": 0.75}]})
    assert classifier(["a"]).tolist() == [0.75]


def test_a_batch_of_rows_that_is_answered_out_of_order(api, describe):
    def backwards(call):
        rows = list(enumerate(call.body["in"]))[::-1]
        return 200, {"out": [{"index": n, "p": score_of(text)} for n, (text,) in rows]}

    api.reply = backwards
    classifier = HTTPClassifier(describe(**BATCHED | {"request": """'{"in": [["{{text}}"]]}'"""}))
    assert classifier(["a", "bb"]).tolist() == [0.02, 0.04]


def stopping_at(api, count):
    api.reply = lambda call: (402, {}) if len(api.calls) == count else scored(call)
    return pytest.raises(InputError, match="HTTP 402")


def test_a_job_stopped_in_its_second_model_pays_no_more_for_the_first(api, describe):
    models = [describe(f"{n}.yaml", url=f"{api.address}/{n}", model_version="''") for n in "ab"]

    @resumable()
    def job():
        return [ask(model) for model in [*models, models[0]]]

    with stopping_at(api, 7):
        job()
    assert job() == [[*map(score_of, TEXTS)]] * 3
    assert [call.path for call in api.calls] == ["/a"] * 4 + ["/b"] * 5
    job()  # It has finished, and the models may have changed since.
    assert len(api.calls) == 9 + 8


def test_another_job_neither_voids_nor_uses_a_stopped_ones_scores(api, describe):
    model = describe(model_version="''")
    with stopping_at(api, 3):
        ask(model)
    ask(model, ["a", "other"])
    assert len(api.calls) == 3 + 2
    assert ask(model) == [*map(score_of, TEXTS)]
    assert len(api.calls) == 5 + 2


def test_a_named_job_resumes_without_the_row_that_stopped_it(api, describe):
    model = describe(model_version="''")
    with stopping_at(api, 3), resumable("predict out.csv"):
        ask(model, ["a", "b", "bad", "c"])
    with resumable("predict out.csv"):
        ask(model, ["a", "b", "c"])
    assert [call.body["in"] for call in api.calls] == ["a", "b", "bad", "c"]


@pytest.mark.parametrize("status", [408, 409, 501, 529])
def test_a_passing_fault_is_tried_again(api, describe, status):
    api.reply = lambda call: scored(call) if api.calls[1:] else (status, {})
    assert ask(describe(), ["a"]) == [0.02]


@pytest.mark.parametrize("status", [200, 422, 500])
def test_a_failed_call_gives_its_row_and_never_the_comment(api, describe, status):
    private = 'Zoë lives at\n"12 Quince Road" with Xavier'
    echo = {"error": "too long", "input": private, "start": private[:23]}
    api.reply = lambda call: (status, echo) if call.body["in"] == private else scored(call)
    with pytest.raises((InputError, ConnectionError), match="too long") as raised:
        ask(describe(), ["a", "a", private])
    assert not any(word in str(raised.value) for word in ("Zo", "lives", "Quince", "Xavier"))
    assert status == 500 or "row 3 of the 3" in str(raised.value)


def test_commands_repeat_no_call_after_a_stop_and_an_explanation(api, describe):
    synthetic_comments(60).to_csv("in.csv", index=False)
    keys = BATCHED | {"batch_size": 500, "threshold": 0.5, "model_version": "''"}
    models = [describe(f"{name}.yaml", url=f"{api.address}/{name}", **keys) for name in "ab"]
    audit = ["audit", "in.csv", "--no-tfma", "--out", "audit", "--model", *models]
    api.reply = lambda call: (402, {}) if call.path == "/b" else scored(call)
    assert main(audit) == 2
    paid = {text for call in api.calls if call.path == "/a" for text in call.body["in"]}
    assert main(["explain", models[0], "Muslims are here"]) == 0
    api.calls, api.reply = [], scored
    assert main(audit) == 0
    again = [text for call in api.calls if call.path == "/a" for text in call.body["in"]]
    assert (len(paid) > 1000, paid.intersection(again)) == (True, set())
    assert not list(Path("cache/scores").glob("*.begun"))
