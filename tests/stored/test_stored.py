"""Files written by earlier releases. Never regenerate one: add another beside it."""

from pathlib import Path

import pytest

import rdi_tf


def test_a_version_1_model_gives_its_scores_and_trains_on(comments):
    model = rdi_tf.load_model(Path(__file__).with_name("rdi_model_v1.keras"))
    assert rdi_tf.score(model, ["you are kind", "dim"]) == pytest.approx(
        [0.76958, 0.75539], abs=1e-5
    )
    assert model.method == rdi_tf.RDI(alpha=0.5)
    model.train_on_batch(*next(iter(rdi_tf.rdi_dataset(comments))))
    assert int(model.optimizer.iterations) == 2
