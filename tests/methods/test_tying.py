import numpy as np
import pytest

import rdi_tf
from rdi_tf.counterfactuals.schema import Term


def test_tied_terms_score_alike_and_no_other_word_moves(make_classifier):
    file = rdi_tf.load_templates().file
    terms = [
        Term(groups=w, forms={"many": w}, reserved=w == "dim")
        for w in ("Muslims", "gay", "dim", "x y", "zz")
    ]
    primary = file.primary.model_copy(update={"terms": terms})
    model, texts = make_classifier(), ["muslims are kind", "gay are kind", "dim people", "zz"]
    before = rdi_tf.score(model, texts)
    tied = rdi_tf.tie_embeddings(
        model, rdi_tf.Templates(file.model_copy(update={"primary": primary}))
    )
    after = rdi_tf.score(model, texts)
    assert tied == [["Muslims", "gay"]]
    assert abs(before[0] - before[1]) > 1e-4
    assert after[0] == pytest.approx(after[1], abs=1e-7)
    np.testing.assert_array_equal(after[2:], before[2:])
