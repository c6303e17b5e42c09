import json
import re
import sys
import types

import numpy as np
import pandas as pd
import pytest

import rdi_tf
from rdi_tf.cli.main import main
from rdi_tf.data.comments import as_rows
from rdi_tf.evaluation.intervals import exact_auc, logit
from rdi_tf.jobs.demo import synthetic_comments
from rdi_tf.jobs.resolve import resolve_model
from rdi_tf.models.scorer import Scorer, StoredScores
from rdi_tf.training.student import Anchors, Teacher
from tests.conftest import LAX

TEXTS = list(synthetic_comments(6000)["comment_text"].drop_duplicates()[:700])


def verdict(text):
    return float(bool(re.search(r"\b(dim|hopeless|ridiculous)\b", text.lower())))


def verdicts(texts):
    return list(map(verdict, texts))


@pytest.fixture
def command(make_classifier, preset, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RDI_TF_CACHE", str(tmp_path / "cache"))
    pd.DataFrame({"text": TEXTS}).to_csv("traffic.csv", index=False)
    make_classifier(cls=rdi_tf.IntentClassifier).save("intent.keras")
    flags = ["--student", preset, "--steps", "3", "--intent-model", "intent.keras", "--no-tfma"]
    return lambda model, *more: main(
        ["debias", model, "traffic.csv", "--out", "small", *flags, *LAX, *more]
    )


def test_a_service_is_told_its_cost_first_and_no_call_is_repeated(command, api, tmp_path, capsys):
    def describe(most):
        (tmp_path / "api.yaml").write_text(
            f"format_version: 2\nurl: {api.address}\nbatch_size: 500\nmax_calls: {most}\n"
            """request: '{"in": ["{{text}}"]}'\nthreshold: 0.7\n"""
            "score: {toxic: 'out[*].p', threat: 'out[*].q'}\n"
        )

    def reply(call):
        if len(api.calls) == 12:
            return 400, {}
        sent.extend(texts := call.body["in"])
        return 200, {"out": [{"p": p, "q": p * 0.9} for p in verdicts(texts)]}

    api.reply, sent = reply, []
    describe(20)
    assert (command("api.yaml"), api.calls) == (2, [])
    stated = re.search(r"at most (\d+) calls, for at most ([\d,]+)", capsys.readouterr().err)
    assert not (tmp_path / "small").exists()
    describe(stated[1])
    assert [command("api.yaml") for _ in range(2)] == [2, 0]
    assert len(api.calls) <= int(stated[1])
    assert len(set(sent)) == len(sent) <= int(stated[2].replace(",", ""))
    assert "The new model is a student" in capsys.readouterr().out
    assert "flags_lost:threat" in (tmp_path / "small/metrics.csv").read_text()
    new = resolve_model("small")
    assert (new.threshold, new.open().labels) == (0.7, ("toxic", "threat"))


def test_a_stopped_job_asks_a_function_nothing_again(command, monkeypatch, capsys):
    def score(texts):
        if len(asked) > most:
            raise KeyboardInterrupt
        asked.extend(texts)
        return verdicts(texts)

    asked = []
    monkeypatch.setitem(sys.modules, "paid", types.SimpleNamespace(score=score))
    for most in (100, 1000):
        assert (command("paid:score", "--threshold", "0.5"), len(asked) > most) == (130, True)
    assert len(set(asked)) == len(asked)
    assert main(["debias", "paid:score", "traffic.csv", "--out", "other"]) == 2
    assert "pass --student hf://" in capsys.readouterr().err


def test_a_checkpoints_student_is_a_folder_with_its_own_encoder(command, make_classifier, tmp_path):
    old, cuts = make_classifier(layers=2, labels=["toxic", "insult"]), {"toxic": 0.5, "insult": 0.3}
    old.head.kernel.assign(old.head.kernel * 5 / Scorer(old).logits(TEXTS)[:, 0].std())
    old.shift(-np.median(Scorer(old).logits(TEXTS)[:, 0]))
    old.stored_threshold, old.stored_label_thresholds = 0.5, cuts
    rdi_tf.export_model(old, "old", format="huggingface")
    assert command("old") == 0
    assert json.loads((tmp_path / "small/model/config.json").read_text())["num_hidden_layers"] == 1
    new = resolve_model("small")
    assert (new.threshold, new.label_thresholds) == (0.5, cuts)
    changed = pd.read_csv("small/changed.csv")
    np.testing.assert_allclose(new.open()(changed["text"]), changed["new"], atol=0.02)


def test_a_student_of_verdicts_learns_them_through_its_kernels_and_head(preset, monkeypatch):
    def start_head(student, *more):
        start(student, *more)
        started.extend(student.get_weights())

    quick = {"steps": 350, "learning_rate": 0.001}
    start, started = rdi_tf.training.student.start_head, []
    monkeypatch.setattr("rdi_tf.training.student.start_head", start_head)
    model = rdi_tf.debias(verdicts, TEXTS, threshold=0.5, student=preset, **quick).model
    scores, abuse = rdi_tf.score(model, TEXTS), np.array(verdicts(TEXTS)) > 0
    assert exact_auc(scores, abuse) > 0.9
    assert np.mean(scores > model.stored_threshold) == pytest.approx(abuse.mean(), abs=0.1)
    pairs = zip(model.weights, started, strict=True)
    moved = [weight for weight, before in pairs if not np.array_equal(weight, before)]
    assert {weight.name for weight in moved if weight is not model.head.bias} == {"kernel"}
    assert any(weight is model.head.kernel for weight in moved)


@pytest.mark.parametrize(
    ("scores", "reach"), [([0, 1], 4), ([0, 0.01, 0.6, 1], np.log(99)), ([0, 1e-9, 1], 8)]
)
def test_scores_of_0_and_1_lie_as_far_out_as_the_others(scores, reach):
    teacher = Teacher(lambda texts: list(map(float, texts)), as_rows(TEXTS))
    anchors = Anchors.of(teacher, logit(np.array(scores, float)), [0.5])
    assert anchors([b"0", b"0.5", b"1"])[:, 0] == pytest.approx([-reach, 0, reach])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"budget": 0.1}, "no guard"),
        ({"method": "cda"}, "needs the method"),
        ({"student": None}, "give `debias` a `student`"),
    ],
)
def test_what_a_student_cannot_do_is_refused(preset, options, message):
    with pytest.raises(rdi_tf.InputError, match=message):
        rdi_tf.debias(verdicts, TEXTS, threshold=0.5, **{"student": preset} | options)


def test_stored_scores_write_only_what_is_new(tmp_path):
    stored = StoredScores(tmp_path, {"a": np.array([1.0])})
    stored.update([("a", np.array([1.0])), ("b", np.array([2.0]))])
    assert [len(pd.read_parquet(part)) for part in tmp_path.iterdir()] == [1, 1]
    assert {text: list(own) for text, own in StoredScores(tmp_path).items()} == {"a": [1], "b": [2]}
