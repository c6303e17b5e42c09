import numpy as np
import pandas as pd
import pytest

from rdi_tf import InputError
from rdi_tf.cli.main import main
from rdi_tf.jobs.resolve import resolve_model

TEXTS = ["a", "naïve 😀", "", "a", 'say "hi"\n']


def scores_of(texts):
    return [len(text) / 100 for text in texts]


def ask(server, path="/v1/models/toxicity", **options):
    return list(resolve_model(server.address + path, **options).open()(TEXTS))


@pytest.mark.parametrize(
    "row",
    [lambda s: {"score": s, "toxic": False}, lambda s: s, lambda s: [s], lambda s: [1 - s, s]],
)
def test_each_shape_of_reply_in_batches_of_distinct_texts(server, row):
    server.answer = lambda texts: (200, {"predictions": [row(s) for s in scores_of(texts)]})
    assert ask(server, batch_size=3) == scores_of(TEXTS)
    assert [len(body["instances"]) for _, body in server.requests] == [3, 1]


@pytest.mark.parametrize("tail", ["", ":predict", "/versions/3", "/labels/stable:predict"])
def test_the_documented_addresses(server, tail):
    server.answer = lambda texts: (200, {"predictions": scores_of(texts)})
    ask(server, f"/v1/models/m{tail}")
    assert server.requests[0][0] == f"/v1/models/m{tail.removesuffix(':predict')}:predict"


def test_a_busy_server_is_tried_again(server):
    server.answer = lambda texts: (
        (503, {"error": "busy"})
        if len(server.requests) < 3
        else (200, {"predictions": scores_of(texts)})
    )
    assert ask(server) == scores_of(TEXTS)


@pytest.mark.parametrize(
    ("reply", "kind", "message", "tries"),
    [
        ((503, {"error": "busy"}), ConnectionError, "HTTP 503: .*busy", 4),
        ((404, {"error": "Servable not found"}), InputError, "HTTP 404: .*Servable not found", 1),
        ((307, {}), InputError, "HTTP 307", 1),
        ((200, "a login page"), InputError, "no predictions", 1),
        ((200, {"predictions": [0.5]}), InputError, "for 4 comments", 1),
        ((200, {"predictions": [float("nan")] * 4}), InputError, "nan, which is not a prob", 1),
        ((200, {"predictions": [{"a": 0, "b": 1}] * 4}), InputError, "none is called 'score'", 1),
    ],
)
def test_a_bad_reply_is_named_after_a_bounded_number_of_tries(server, reply, kind, message, tries):
    server.answer = lambda _: reply
    with pytest.raises(kind, match=message):
        ask(server)
    assert len(server.requests) == tries


def test_a_server_that_hangs_times_out(server):
    server.answer = lambda _: server.closing.wait() and None
    with pytest.raises(ConnectionError, match=r"no answer in 4 tries.*timed out"):
        ask(server, timeout=0.05)


def test_an_address_of_another_form_is_refused_unasked(server):
    with pytest.raises(InputError, match="/v1/models/NAME"):
        ask(server, "/predict")
    assert server.requests == []


def test_an_export_of_several_labels_gives_them_all_with_the_main_one_first(server):
    def row(score):
        return {"score_insult": 0.5, "score": score, "score_toxic": score, "toxic": False}

    server.answer = lambda texts: (200, {"predictions": [*map(row, scores_of(texts))]})
    scorer = resolve_model(f"{server.address}/v1/models/m").open()
    assert scorer.labels == ("toxic", "insult")
    assert scorer.label_scores(TEXTS).tolist() == [[score, 0.5] for score in scores_of(TEXTS)]


def test_a_release_during_a_job_does_not_change_the_model(server):
    def answer(texts):
        server.versions = [3, 10, 11]
        return 200, {"predictions": scores_of(texts)}

    server.answer, server.versions = answer, [3, 10]
    ask(server, batch_size=1)
    assert {path for path, _ in server.requests} == {"/v1/models/toxicity/versions/10:predict"}


def test_a_served_export_is_audited_at_its_own_threshold(server):
    rows = pd.DataFrame({"text": ["a" * (n % 40) + str(n) for n in range(200)]})
    rows.assign(label=np.array(scores_of(rows["text"])) > 0.17).to_csv("in.csv", index=False)
    server.answer = lambda texts: (
        200,
        {
            "predictions": [
                {"score": s, "toxic": s > 0.17} for s in np.minimum(scores_of(texts), 1).tolist()
            ]
        },
    )
    model = f"{server.address}/v1/models/m"
    assert main(["audit", "in.csv", "--model", model, "--no-tfma", "--out", "out"]) == 0
    overall = pd.read_csv("out/metrics.csv").query("identity == 'all' and intent == 'all'")
    value = overall.set_index("metric")["value"]
    assert 0.17 <= value["threshold"] < 0.18
    assert value["accuracy"] == 1
