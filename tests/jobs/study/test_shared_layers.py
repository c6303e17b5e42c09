import numpy as np

import rdi_tf
from rdi_tf.jobs.study.trials import SharedLayers
from rdi_tf.training.fitting import fine_tune

TEXTS = ["you are kind", "", "so " * 30 + "dim", "people said you are hopeless"]


def test_a_pair_classifier_scores_the_same_from_shared_layers(make_classifier):
    model = make_classifier(cls=rdi_tf.AttentionPairClassifier, layers=3)
    model.head.kernel.assign(model.head.kernel * 0.02)
    pairs = ["⟦people⟧ said dim ⟪you⟫", "people said ⟦dim⟧ ⟪you⟫", "⟦so⟧ ⟪kind⟫"]
    expected = rdi_tf.score(model, pairs)
    assert expected.std() > 1e-3
    np.testing.assert_allclose(SharedLayers(0.7).scorer(model)(pairs), expected, atol=1e-5)


def test_models_with_one_frozen_base_get_their_own_scores(make_classifier, comments):
    model, shared = make_classifier(layers=3, max_length=12), SharedLayers(0.4)
    before = shared.scorer(model)(TEXTS, 3)
    fine_tune(model, rdi_tf.comment_dataset(comments), 2, 0.05, frozen=0.4)
    after = rdi_tf.score(model, TEXTS)
    assert np.abs(after - before).min() > 1e-3
    # Only remembered states can now give the right answer.
    model.backbone.token_embedding.embeddings.assign(model.backbone.token_embedding.embeddings * 0)
    np.testing.assert_allclose(shared.scorer(model)(TEXTS, 3), after, atol=1e-6)
