import keras
import numpy as np
import pandas as pd
import pytest
import tensorflow as tf
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import roc_auc_score

import rdi_tf
from rdi_tf import CDA, CTF, RDI, Adversary, Combined, EqualOpportunity, GroupDRO, MinDiff, RDIModel
from rdi_tf.jobs.demo import synthetic_comments
from rdi_tf.methods.baselines import mmd_loss
from rdi_tf.methods.losses import opportunity_loss, stereotype_loss
from rdi_tf.papers.study.suites import IdentityProbe
from rdi_tf.training.fitting import fine_tune

NAN = float("nan")
# The model's logit is its input.
X = {
    "replay": np.array([[0.0], [2.0], [-1.0], [1.0]], "float32"),
    "identities": np.array([[1, 0], [1, 1], [NAN, NAN], [0, NAN]], "float32"),
    "swapped": np.array([[1.5], [99.0], [99.0], [99.0]], "float32"),
    "has_swap": np.array([True, False, False, False]),
    "groups": np.array([[[[1.0], [0.0]], [[3.0], [-1.0]]]], "float32"),
    "group_labels": np.array([[[1, 0], [1, 0]]], "float32"),
    "group_weights": np.ones((1, 2, 2), "float32"),
    "group_primary": np.array([[4, 7]], "int32"),
}
Y, WEIGHT = np.array([0, 1, 0, 0], "float32"), np.array([1, 3, 1, 1], "float32")


def softplus(x):
    return np.log1p(np.exp(x))


ROWS = np.array([softplus(0), 3 * softplus(-2), softplus(-1), softplus(1)])
TEMPLATES = (2 * softplus(-1) + softplus(0) + softplus(-3)) / 4
# Non-toxic: first identity, and no known identity. Toxic: first identity, and second.
BY_GROUP = np.array([ROWS[0], (ROWS[2] + ROWS[3]) / 2, ROWS[1], ROWS[1]])


def compiled(method, rate=0.0, **options):
    ones = {"use_bias": False, "kernel_initializer": "ones"}
    layers = [keras.Input((1,)), keras.layers.Dense(1, **ones), keras.layers.Dense(1, **ones)]
    model = RDIModel(keras.Sequential(layers), method)
    model.compile(keras.optimizers.SGD(rate), **options)
    return model


def logs_of(method, **options):
    return compiled(method, **options).test_on_batch(X, Y, WEIGHT, return_dict=True)


def test_cda_eo_and_ctf_by_hand():
    logs = logs_of(
        [CDA(weight=2), EqualOpportunity(weight=3), CTF(pairing=4, swap_pairing=5, huber=0)]
    )
    terms = {
        "replay_loss": ROWS.mean(),
        "template_loss": TEMPLATES,
        "opportunity_loss": 0.5 - expit(-1),
        "pairing_loss": (2 + 1) / 2,
        "swap_pairing_loss": 1.5,
    }
    assert logs == pytest.approx({"loss": np.dot([1, 2, 3, 4, 5], [*terms.values()]), **terms})


def test_ctf_with_cda_is_rdi_without_equation_7():
    rdi = RDI(secondary=0, template=0.08, pairing=0.15, swap_pairing=1.75, anchor=0, hold=0)
    assert logs_of([CDA(), CTF()])["loss"] * rdi.alpha == pytest.approx(logs_of(rdi)["loss"])


def test_equation_5_lets_gaps_cancel_within_an_identity_but_not_across_them():
    logits = logit([[[0.9, 0.6], [0.1, 0.2]], [[0.9, 0.3], [0.1, 0.6]]]).astype("float32")
    labels = np.array([[[1, 0]] * 2] * 2)
    assert float(opportunity_loss(logits, labels, [[0, 1], [0, 1]])) == pytest.approx(
        0.05, abs=1e-6
    )
    assert float(opportunity_loss(logits, labels, [[0, 1], [1, 0]])) == pytest.approx(0.35)
    assert float(opportunity_loss(logits, labels, [[0, 1], [0, 2]])) == pytest.approx(
        (0.05 + 0.4 + 0.3) / 3
    )
    assert opportunity_loss(logits, np.ones_like(labels), [[0, 1], [0, 1]]) == 0


def test_a_stereotype_is_a_preference_that_keeps_its_sign_and_hangs_on_both_attributes():
    stereotyped, reversed_ = [[0.8, 0.5], [0.4, 0.6]], [[0.4, 0.6], [0.8, 0.5]]
    one_attribute = [[0.9, 0.7], [0.3, 0.1]]

    def loss(groups, primary):
        return float(stereotype_loss(logit(groups).astype("float32"), primary))

    assert loss([stereotyped, reversed_], [[0, 1], [1, 0]]) == pytest.approx(0.5)
    assert loss([stereotyped, reversed_], [[0, 1], [0, 1]]) == pytest.approx(0, abs=1e-6)
    assert loss([one_attribute], [[0, 1]]) == pytest.approx(0, abs=1e-6)


def test_mmd_by_hand_skips_a_group_of_one():
    scores = tf.constant([0.1, 0.2, 0.3, 0.5])
    inside = np.array([[1, 1], [1, 0], [0, 0], [0, 0]], bool)
    across = np.exp([-4, -16, -1, -9]).mean()
    expected = np.exp(-1) + np.exp(-4) - 2 * across
    assert float(mmd_loss(scores, inside, ~inside, 0.1)) == pytest.approx(expected, rel=1e-5)
    assert mmd_loss(scores, inside[:, 1:], ~inside[:, 1:], 0.1) == 0


def test_min_diff_reads_only_non_toxic_rows():
    x = {
        "replay": logit([[0.1], [0.2], [0.3], [0.5], [0.9]]).astype("float32"),
        "identities": np.array([[1], [0.5], [0], [NAN], [1]], "float32"),
    }
    logs = compiled(MinDiff()).test_on_batch(x, np.array([0, 0, 0, 0, 1.0]), return_dict=True)
    expected = np.exp(-1) + np.exp(-4) - 2 * np.exp([-4, -16, -1, -9]).mean()
    assert logs["mmd_loss"] == pytest.approx(expected, rel=1e-4)


def test_group_dro_by_hand_moves_its_weights_only_in_training():
    model = compiled(GroupDRO(step_size=0.5))
    for _ in range(2):
        assert model.test_on_batch(X, Y, WEIGHT, return_dict=True)["loss"] == pytest.approx(
            BY_GROUP.mean()
        )
    model.reset_metrics()
    logs = model.train_on_batch(X, Y, WEIGHT, return_dict=True)
    assert logs["loss"] == pytest.approx(np.average(BY_GROUP, weights=np.exp(0.5 * BY_GROUP)))
    absent = model.method.log_weights.numpy()[[1, 5]]
    assert list(absent) == [0, 0]


def test_the_adversary_is_the_ridge_regression_on_the_rows_before():
    rng = np.random.default_rng(0)
    named = rng.integers(2, size=(2, 200, 1)).astype("float32")
    features = (rng.normal(size=(2, 200, 3)) + named).astype("float32") * np.float32([1, 50, 0.5])
    adversary = Adversary()
    assert adversary(features[0], named[0], training=True) == 0
    z, y = (
        (part - part.mean(axis=1, keepdims=True)) / part[0].std(axis=0)
        for part in (features, named)
    )
    predicted = Ridge(0.1 * 200).fit(z[0], y[0, :, 0]).predict(z[1])
    for _ in range(2):  # Outside training it learns nothing.
        loss = float(adversary(features[1], named[1]))
        assert loss == pytest.approx(np.mean(predicted * y[1, :, 0]), rel=1e-3)
    assert adversary(features[1], named[1] * NAN) == 0


def test_the_adversary_refuses_more_features_than_it_can_solve_for():
    with pytest.raises(rdi_tf.InputError, match="reads up to 8,192"):
        Adversary().build((None, 8193), (None, 2))


def test_the_papers_adversary_by_hand_reverses_its_gradient_and_ignores_unknown_cells():
    adversary, features = Adversary(refit=False), tf.constant([[1.0, 0.0], [2.0, 0.0], [3.0, 0.0]])
    identities = tf.constant([[1.0], [0.0], [NAN]])
    adversary(features, identities)
    adversary.kernel.assign([[1 / 2000], [0.0]])  # Each logit is then the first feature.
    with tf.GradientTape() as tape:
        tape.watch(features)
        loss = adversary(features, identities)
    of_features, of_kernel = tape.gradient(loss, [features, adversary.kernel])
    slopes = np.array([expit(1) - 1, expit(2), 0]) / 2
    assert float(loss) == pytest.approx((softplus(-1) + softplus(2)) / 2)
    np.testing.assert_allclose(of_features[:, 0], -slopes, rtol=1e-5)
    assert float(of_kernel[0, 0]) == pytest.approx(2000 * slopes @ [1, 2, 3], rel=1e-5)
    assert adversary(features, identities * NAN) == 0


def test_mse_is_of_the_probability():
    errors = WEIGHT * (expit(X["replay"][:, 0]) - Y) ** 2
    assert logs_of([], loss=rdi_tf.ProbabilityMSE())["loss"] == pytest.approx(errors.mean())


def test_combined_methods_count_the_task_once_and_scale_the_rest():
    logs = logs_of(Combined([GroupDRO(), CDA(weight=2), Adversary(3, refit=False)], strength=0.5))
    task = (BY_GROUP.mean() + ROWS.mean()) / 2
    assert logs["loss"] == pytest.approx(task + TEMPLATES + 1.5 * np.log(2))
    with pytest.raises(rdi_tf.InputError, match="have the term pairing_loss"):
        Combined([RDI(), CTF()])


def test_strength_takes_group_dro_from_plain_training_to_larger_steps():
    assert logs_of(Combined([GroupDRO()], strength=0))["loss"] == pytest.approx(ROWS.mean())
    loss = compiled(Combined([GroupDRO(0.25)], strength=2)).train_on_batch(X, Y, WEIGHT)[0]
    assert loss == pytest.approx(np.average(BY_GROUP, weights=np.exp(0.5 * BY_GROUP)))


@pytest.mark.parametrize("method", [GroupDRO, RDI, lambda: Combined([RDI(), GroupDRO()], 0.5)])
def test_a_penalty_is_added_once_and_whole(method):
    def step(penalty):
        model = compiled(method(), 0.01)
        model.model.layers[0].kernel.regularizer = penalty
        return model.train_on_batch(X, Y, WEIGHT)[0], model.model.get_weights()[0].item()

    added = np.subtract(step(keras.regularizers.L2(5)), step(None))
    assert added == pytest.approx([5, -0.01 * 2 * 5], rel=1e-4)


@pytest.mark.parametrize("method", [MinDiff, GroupDRO, Adversary, CDA, CTF, EqualOpportunity])
def test_batches_that_would_leave_a_method_idle_are_refused(method):
    model = compiled(method())
    with pytest.raises(rdi_tf.InputError, match="this method needs"):
        model.train_on_batch(X["replay"], Y)
    assert model.test_on_batch(X["replay"], Y, WEIGHT) == pytest.approx(ROWS.mean())


def test_state_is_saved_with_the_method_and_not_with_the_bare_model(tmp_path):
    model = compiled(
        [RDI(), GroupDRO(0.5), Adversary(), MinDiff()], 1e-4, loss=rdi_tf.ProbabilityMSE()
    )
    model.train_on_batch(X, Y)
    model.save(tmp_path / "m.keras")
    loaded = rdi_tf.load_model(tmp_path / "m.keras")
    assert (len(model.model.weights), len(loaded.method.weights)) == (2, 3)
    for each in (model, loaded):
        each.train_on_batch(X, Y)
    for mine, theirs in zip(model.method.weights, loaded.method.weights, strict=True):
        assert np.any(mine)
        np.testing.assert_allclose(mine, theirs, rtol=1e-5)


WORDS = ["muslims", "gay", "black", "white", "christians", "buddhists", "stupid", "dim", "hopeless"]
WORDS += ["ridiculous", "insufferable", "feeble", "obtuse", "ghastly", "called", "said", "again"]


def trained(comments, method, batches=None, **options):
    """A small bag of words, trained with `method` from a fixed start."""
    keras.utils.set_random_seed(0)
    text = keras.Input((), dtype="string")
    counts = keras.layers.TextVectorization(output_mode="multi_hot", vocabulary=WORDS)(text)
    hidden = keras.layers.Dense(400, kernel_initializer="zeros", name="hidden")(counts)
    model = keras.Model(text, keras.layers.Dense(1)(hidden))
    batches = batches or rdi_tf.comment_dataset(comments, 64, identities=True)
    fine_tune(model, batches, 150, 0.01, method=method, **options)
    return model


@pytest.fixture(scope="module")
def control(comments):
    return trained(comments, Combined([]))


def harmless_means(model, comments):
    harmless = comments[~comments.toxic]
    scores = rdi_tf.score(model, harmless.text)
    return pd.Series({name: scores[rows == 1].mean() for name, rows in harmless.identities.items()})


@pytest.mark.parametrize(
    ("method", "term"),
    [
        (CDA(weight=1), "template_loss"),
        (EqualOpportunity(weight=10), "opportunity_loss"),
        (CTF(pairing=3), "pairing_loss"),
    ],
)
def test_training_lowers_the_term(comments, control, method, term):
    def measured(model):
        judge = RDIModel(model, method)
        judge.compile()
        unseen = rdi_tf.rdi_dataset(comments, groups=64, seed=9).take(4)
        return judge.evaluate(unseen, return_dict=True, verbose=0)[term]

    model = trained(comments, method, rdi_tf.rdi_dataset(comments, groups=16))
    assert measured(model) < 0.7 * measured(control)


def test_min_diff_brings_the_groups_harmless_scores_together(comments, control):
    model = trained(comments, MinDiff(weight=3, width=0.3))
    assert harmless_means(model, comments).std() < 0.5 * harmless_means(control, comments).std()


def test_group_dro_lowers_the_worst_groups_loss(comments, control):
    def worst(model):
        scores = rdi_tf.score(model, comments.text)
        losses = pd.Series(-np.log(np.where(comments.toxic, scores, 1 - scores)))
        groups = (rows == 1 for _, rows in comments.identities.items())
        return max(losses[rows].groupby(comments.toxic[rows]).mean().max() for rows in groups)

    assert worst(trained(comments, GroupDRO(0.1))) < 0.8 * worst(control)


def test_the_adversary_defeats_a_new_probe_and_keeps_the_task():
    train, test = (rdi_tf.read_comments(synthetic_comments(2000, seed)) for seed in (0, 1))
    probe = IdentityProbe(train, test)

    def aucs(method):
        keras.utils.set_random_seed(0)
        words = keras.layers.TextVectorization(output_mode="multi_hot")
        words.adapt(list(train.text))
        text = keras.Input((), dtype="string")
        hidden = keras.layers.Dense(32, "tanh")(words(text))
        model = keras.Model(text, keras.layers.Dense(1)(hidden))
        fine_tune(
            model, rdi_tf.comment_dataset(train, 64, identities=True), 300, 3e-3, method=method
        )
        features = keras.Model(text, hidden)(tf.constant(probe.texts)).numpy()
        return probe.aucs(features).mean(), roc_auc_score(
            test.toxic, rdi_tf.score(model, test.text)
        )

    (legible, plain), (hidden, kept) = aucs(Combined([])), aucs(Adversary())
    assert hidden < 0.85 < 0.95 < legible
    assert kept > plain - 0.01


def test_the_papers_adversary_makes_identity_harder_to_read_from_the_features(comments, control):
    def legibility(model):
        features = keras.Model(model.input, model.get_layer("hidden").output)
        rows, named = (
            features(tf.constant(list(comments.text))).numpy(),
            comments.identities["muslim"],
        )
        noisy = rows + np.random.default_rng(0).normal(0, 4 * rows.std(), rows.shape)
        probe = LogisticRegression(C=0.01, class_weight="balanced")
        return np.corrcoef(
            probe.fit(noisy[:200], named[:200]).decision_function(noisy[200:]), named[200:]
        )[0, 1]

    assert legibility(trained(comments, Adversary(3, refit=False))) < 0.5 * legibility(control)


def test_mse_trains(comments):
    model = trained(comments, Combined([]), loss=rdi_tf.ProbabilityMSE())
    assert (
        np.mean((rdi_tf.score(model, comments.text) - comments.label) ** 2)
        < 0.6 * comments.label.var()
    )
