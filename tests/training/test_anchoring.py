import keras
import numpy as np
import pandas as pd
import pytest

import rdi_tf


def test_the_anchor_is_the_squared_move_from_the_first_windows_logit(make_classifier):
    long = "you are kind " * 5 + "so dim hopeless muslims " * 10
    rows = rdi_tf.read_comments(pd.DataFrame({"text": [long, "dim", "kind"], "label": [1, 1, 0]}))
    classifier = make_classifier(max_length=8)
    batches = rdi_tf.anchored(rdi_tf.rdi_dataset(rows), classifier, steps=1)
    assert not classifier.truncate
    classifier.head.bias.assign_add(np.array([0.5], np.float32))
    model = rdi_tf.RDIModel(classifier, rdi_tf.RDI(anchor=1))
    model.compile(keras.optimizers.SGD(0.1))
    history = model.fit(batches, steps_per_epoch=1, verbose=0).history
    assert history["anchor_loss"] == pytest.approx([0.25], abs=1e-5)


def test_a_template_is_held_to_the_mean_of_the_bases_logits_for_it_and_its_swap(
    comments, make_classifier
):
    classifier = make_classifier()
    classifier.head.kernel.assign(50 * classifier.head.kernel)
    batches = rdi_tf.anchored(rdi_tf.rdi_dataset(comments), classifier, steps=1, templates=True)
    groups = next(batches.as_numpy_iterator())[0]["groups"]
    logits = classifier(groups.ravel()).numpy().reshape(groups.shape)
    bias = np.mean(((logits[:, 0] - logits[:, 1]) / 2) ** 2)
    assert bias > 0.01
    classifier.head.bias.assign_add(np.array([0.5], np.float32))
    model = rdi_tf.RDIModel(classifier, rdi_tf.RDI(template_anchor=1))
    model.compile(keras.optimizers.SGD(0.1))
    history = model.fit(batches, steps_per_epoch=1, verbose=0).history
    assert history["template_anchor_loss"] == pytest.approx([0.25 + bias], rel=1e-3)


def test_a_template_anchor_without_scored_templates_is_refused(comments, make_classifier):
    classifier = make_classifier()
    with pytest.raises(rdi_tf.InputError, match="`templates=True` needs"):
        rdi_tf.anchored(rdi_tf.comment_dataset(comments), classifier, steps=1, templates=True)
    model = rdi_tf.RDIModel(classifier, rdi_tf.RDI(template_anchor=1))
    model.compile()
    batches = rdi_tf.anchored(rdi_tf.rdi_dataset(comments), classifier, steps=1)
    with pytest.warns(UserWarning, match="no anchor"):
        model.fit(batches, steps_per_epoch=1, verbose=0)


def test_written_abuse_keeps_what_it_had_at_a_second_threshold_and_on_other_labels(
    comments, make_classifier
):
    classifier = make_classifier(labels=["toxic", "threat", "insult"])
    classifier.head.set_weights([np.zeros((8, 3)), np.array([5.0, -3.0, -3.0])])
    options = {"threshold": [0.5, 0.99], "label_thresholds": {"threat": 0.03}}
    options["recipe"] = rdi_tf.Recipe.named("rdi", quoting_width=8)
    batches = rdi_tf.anchored(rdi_tf.rdi_dataset(comments), classifier, steps=1, **options)
    x = next(batches.as_numpy_iterator())[0]
    abusive = x["group_labels"] > 0
    assert set(x["group_bounds"][abusive]) == {5}
    assert set(x["group_bounds"][~abusive]) == {-2.25}
    threat, insult = np.moveaxis(x["other_group_floors"], -1, 0)
    assert set(threat[abusive]) == {-3}
    assert np.isnan(threat[~abusive]).all()
    assert np.isnan(insult).all()


@pytest.mark.parametrize(
    ("width", "before", "ceiling"), [(9, 3.0, 3), (9, -6.0, -1), (8, 3.0, -2.25), (8, -6.0, -2.25)]
)
def test_only_a_wide_encoder_is_taught_to_clear_quotes(
    comments, make_classifier, width, before, ceiling
):
    classifier = make_classifier()
    classifier.head.set_weights([np.zeros((8, 1)), np.array([before])])
    options = {"threshold": 0.5, "recipe": rdi_tf.Recipe.named("rdi", quoting_width=width)}
    written = rdi_tf.rdi_dataset(comments)
    x = next(rdi_tf.anchored(written, classifier, steps=1, **options).as_numpy_iterator())[0]
    quoting = next(written.as_numpy_iterator())[0]["group_quoting"] > 0
    assert list(x["group_quoting"]) == list(quoting & (width == 8))
    harmless, quoting = x["group_labels"] == 0, quoting[:, None, None]
    assert set(x["group_bounds"][harmless & quoting]) == {ceiling}
    assert set(x["group_bounds"][harmless & ~quoting]) == {-2.25}


@pytest.mark.parametrize(("quoting_width", "stressed"), [(8, True), (9, False)])
def test_sensitivity_stresses_the_quotes_that_must_be_cleared(
    comments, make_classifier, quoting_width, stressed
):
    classifier = make_classifier()
    classifier.head.set_weights([np.zeros((8, 1)), np.array([-6.0])])
    options = {"threshold": 0.5, "recipe": rdi_tf.Recipe.named("rdi", quoting_width=quoting_width)}
    batches = rdi_tf.anchored(rdi_tf.rdi_dataset(comments), classifier, steps=1, **options).take(1)
    plain, tenfold = (
        rdi_tf.RDIModel(classifier, rdi_tf.RDI(quoting=weight)).evaluate(
            batches, verbose=0, return_dict=True
        )["sensitivity_loss"]
        for weight in (1, 10)
    )
    x = next(batches.as_numpy_iterator())[0]
    share = x["group_quoting"][np.ptp(x["group_labels"][:, 0], axis=1) > 0].mean()
    assert (share > 0) == stressed
    assert tenfold / plain == pytest.approx(1 + 9 * share)


def test_with_one_threshold_the_base_scores_only_some_written_abuse(comments, make_classifier):
    classifier = make_classifier()
    classifier.head.set_weights([np.zeros((8, 1)), np.array([3.0])])
    batches = rdi_tf.anchored(rdi_tf.rdi_dataset(comments), classifier, steps=1, threshold=0.5)
    floors = next(batches.as_numpy_iterator())[0]["group_bounds"][1:, 0, 0]
    assert list(floors) == [3] * 4 + [2.5] * 10


def test_strength_scales_the_fix_against_the_anchor():
    method = rdi_tf.RDI(alpha=0.5, template=1, anchor=1, template_anchor=2)
    weights = rdi_tf.Combined([method], strength=3).coefficients
    assert (weights["template_loss"], weights["anchor_loss"]) == (1.5, 0.5)
    assert weights["template_anchor_loss"] == 1
