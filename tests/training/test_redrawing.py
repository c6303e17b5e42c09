import collections

import numpy as np
import pytest
import tensorflow as tf

import rdi_tf
from rdi_tf.training.checkpoint import Checkpoint
from rdi_tf.training.redrawing import PLACES, Redrawing


def numbered(steps, size=8):
    """Makes batches in which every part of a group holds that group's own number."""
    numbers = np.arange(steps * size).reshape(steps, size, 1, 1) * np.ones((2, 2), int)
    x = {"groups": numbers.astype(str), "group_bounds": numbers.astype("float32")}
    return tf.data.Dataset.from_tensor_slices((x, np.zeros((steps, 1))))


def shown_with(miss_of, steps=70):
    redrawing, record, shown = Redrawing(0.25), [], []
    for x, _ in redrawing.mixed_into(numbered(steps)).as_numpy_iterator():
        shown.append([int(text) for text in x["groups"][:, 0, 0]])
        assert list(x["group_bounds"][:, 0, 0]) == shown[-1]
        assert list(x[PLACES]) == list(range(len(record), len(record) + 8))
        record += [miss_of.get(number, 0) for number in shown[-1]]
        redrawing.assign(np.array(record, "float32"))
    return shown


def test_a_model_that_is_right_sees_only_new_groups():
    assert shown_with({}) == np.arange(560).reshape(70, 8).tolist()


def test_the_worst_groups_come_back_later_and_at_most_twice():
    shown = shown_with({1: 0.5, 2: 3.0, 5: 1.0})
    assert shown[20] == [160, 161, 162, 163, 164, 165, 2, 5]
    counts = collections.Counter(np.ravel(shown))
    assert {number: n for number, n in counts.items() if n > 1} == {2: 3, 5: 3}


def test_batches_without_bounds_are_left_alone(comments):
    batches = rdi_tf.rdi_dataset(comments)
    assert Redrawing(0.25).mixed_into(batches) is batches


@pytest.mark.parametrize("way", ["fit", "debias"])
def test_a_fix_repeats_the_groups_that_it_missed_most(comments, make_classifier, monkeypatch, way):
    chosen, worst = [], Redrawing._worst

    def watched(self, places, repeats, count):
        picks = worst(self, places, repeats, count)
        if len(picks):
            chosen.append((np.asarray(self)[places], picks))
        return picks

    monkeypatch.setattr(Redrawing, "_worst", watched)
    if way == "fit":
        model = rdi_tf.RDIModel(make_classifier(), threshold=0.5)
        model.fit(comments, steps_per_epoch=22, verbose=0)
    else:
        rdi_tf.debias(make_classifier(), comments, threshold=0.5, steps=22, guard=False)
    misses, picks = chosen[0]
    assert list(misses[picks]) == sorted(misses, reverse=True)[:4]
    assert misses.max() > 0


def test_a_fix_that_stops_among_repeats_resumes_exactly(
    comments, make_classifier, monkeypatch, tmp_path
):
    base, save = make_classifier(), Checkpoint.save
    options = {"threshold": 0.5, "steps": 30, "guard": False, "precision": "float32"}
    whole = rdi_tf.debias(base, comments, **options)

    def save_and_stop(self, state):
        if state.step == 23:
            save(self, state)
            raise KeyboardInterrupt

    monkeypatch.setattr(Checkpoint, "save", save_and_stop)
    options["checkpoint"] = Checkpoint(tmp_path / "c.npz", seconds=0)
    with pytest.raises(KeyboardInterrupt):
        rdi_tf.debias(base, comments, **options)
    resumed = rdi_tf.debias(base, comments, **options)
    np.testing.assert_array_equal(resumed.scores, whole.scores)
