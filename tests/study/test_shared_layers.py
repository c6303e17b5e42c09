import numpy as np

import rdi_tf
from rdi_tf.study.shared_layers import SharedLayers
from rdi_tf.training.fitting import fine_tune

TEXTS = ["you are kind", "", "so " * 30 + "dim", "people said you are hopeless"]


def test_models_with_one_frozen_base_get_their_own_scores(make_classifier, comments):
    model, shared = make_classifier(layers=3, max_length=12), SharedLayers(0.4)
    before = shared.scorer(model)(TEXTS, 3)
    fine_tune(model, rdi_tf.comment_dataset(comments), 2, 0.05, frozen=0.4)
    after = rdi_tf.score(model, TEXTS)
    assert np.abs(after - before).min() > 1e-3
    # Only remembered states can now give the right answer.
    model.backbone.token_embedding.embeddings.assign(model.backbone.token_embedding.embeddings * 0)
    np.testing.assert_allclose(shared.scorer(model)(TEXTS, 3), after, atol=1e-6)
