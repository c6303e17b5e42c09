import keras
import numpy as np
import pandas as pd
import pytest
import tensorflow as tf

import rdi_tf
from rdi_tf.models.scorer import Scorer

# A word's weight in the logit. Only "rude" is toxic, and "Muslims" sways the base.
WORDS = ("rude", "Muslims", "noise")
BASE = [np.array([2.0, 1.0, 0.0], np.float32)]


class Words(keras.Model):
    def __init__(self):
        super().__init__()
        self.kernel = self.add_weight((3,), "zeros")
        self.built = True

    def call(self, text):
        found = [tf.strings.regex_full_match(text, f".*{word}.*") for word in WORDS]
        return tf.linalg.matvec(tf.cast(tf.stack(found, 1), tf.float32), self.kernel)


@pytest.fixture(scope="module")
def validation():
    rows = [
        (f"{who} are {how} {extra} {number}", how == "rude")
        for who in ("Muslims", "Hindus")
        for how in ("rude", "here")
        for number, extra in enumerate(("noise", "today") * 20)
    ]
    return rdi_tf.read_comments(pd.DataFrame(rows, columns=["text", "label"]))


def guarded(validation, weights, **options):
    model = Words()
    model.set_weights([np.array(weights, np.float32)])
    choice = rdi_tf.guard(model, BASE, validation, **{"protect_groups": False} | options)
    return choice, list(model.get_weights()[0])


def test_it_keeps_the_strongest_mix_within_the_budget(validation):
    # Past a strength of 0.5, noise and identity together outweigh "rude".
    choice, weights = guarded(validation, [2, 0, 3], budget=0)
    assert weights == pytest.approx([2, 0.6, 1.2])
    assert list(choice.curve["strength"]) == [0, 1, 0.8, 0.7, 0.6, 0.4, 0.2]
    assert list(choice.curve["passes"]) == [False, False, False, False, False, True, True]
    assert "kept 40% of the training" in choice.summary
    assert guarded(validation, [2, 0, 3], budget=0.3)[1] == [2, 0, 3]


def test_an_earlier_checkpoint_is_taken_before_a_weaker_last_one(validation):
    steps = {5: [np.array([2, 0, 0], np.float32)], 9: [np.array([2, 0, 3], np.float32)]}
    for whole_curve in (True, False):
        choice, weights = guarded(validation, [0, 0, 0], checkpoints=steps, whole_curve=whole_curve)
        assert (weights, choice.curve.query("chosen")["step"].item()) == ([2, 0, 0], 5)


@pytest.mark.parametrize(
    ("weights", "cause"), [([2, 0, 50], "validation AUC by -0."), ([2, 1.5, 0], "no more robust")]
)
def test_if_nothing_passes_it_says_so_and_leaves_the_base(validation, weights, cause):
    choice, left = guarded(validation, weights)
    assert (choice.met, left) == (False, [2, 1, 0])
    assert cause in choice.summary


def test_a_fix_that_excuses_whatever_is_quoted_is_weakened(validation, monkeypatch):
    monkeypatch.setitem(globals(), "WORDS", ("rude", "Muslims", '"'))
    choice, weights = guarded(validation, [2, 0, -3], protect_groups=True)
    assert (
        "disguise_caught:endorsed went from" in choice.curve.query("strength == 1")["fault"].item()
    )
    assert weights[2] > -1
    assert guarded(validation, [2, 0, 0], protect_groups=True)[1] == [2, 0, 0]


def test_it_scores_validation_frames_and_no_test_frame(validation, templates, monkeypatch):
    scored, call = set(), Scorer.__call__
    monkeypatch.setattr(Scorer, "__call__", lambda s, t, *a: scored.update(t) or call(s, t, *a))
    choice, _ = guarded(validation, [2, 0, 0])
    assert scored >= set(templates.sample(100, reserved="validation")["text"])
    assert not scored & set(templates.sample(500, reserved="test")["text"])
    assert choice.summary.endswith("the budget is 0.002.")
    scores = {"all": validation.label}
    page = rdi_tf.measure(scores, validation, recall=0.5, choice=choice).to_html()
    assert "<th>AUC on validation frames</th>" in page


def test_without_validation_frames_it_judges_on_swaps_and_says_so(validation, templates):
    frames = {name: f for name, f in templates.file.frames.items() if f.reserved != "validation"}
    older = rdi_tf.Templates(templates.file.model_copy(update={"frames": frames}))
    choice, weights = guarded(validation, [2, 0, 0], templates=older)
    assert (weights, choice.curve["template_auc"].count()) == ([2, 0, 0], 0)
    assert "judged on swaps alone" in choice.summary
    assert not guarded(validation, [2, 1.5, 0], templates=older)[0].met


def test_scores_that_it_is_given_are_not_computed_again(validation, monkeypatch):
    base = Words()
    base.set_weights(BASE)
    given, (plain, _) = rdi_tf.score(base, validation.text), guarded(validation, [2, 0, 3])
    passes, call = [], Scorer.label_scores
    monkeypatch.setattr(
        Scorer, "label_scores", lambda s, t, *a: passes.append(len(t)) or call(s, t, *a)
    )
    choice, weights = guarded(validation, [2, 0, 3], base_scores=given)
    assert passes.count(len(validation)) == len(choice.curve) - 1
    pd.testing.assert_frame_equal(choice.curve, plain.curve)
    base.set_weights([np.array(weights)])
    assert choice.scores[:, 0] == pytest.approx(rdi_tf.score(base, validation.text))
