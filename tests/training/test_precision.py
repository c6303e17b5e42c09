import types

import pytest

from rdi_tf.training import devices as precision


@pytest.mark.parametrize(
    ("asked", "width", "has_it", "chosen"),
    [
        ("auto", 384, True, "mixed_bfloat16"),
        ("auto", 384, False, "float32"),
        ("auto", 128, True, "float32"),
        ("float32", 384, True, "float32"),
    ],
)
def test_auto_takes_bfloat16_only_where_it_pays(monkeypatch, asked, width, has_it, chosen):
    monkeypatch.setattr(precision, "TextClassifier", types.SimpleNamespace)
    monkeypatch.setattr(precision, "_has_bfloat16", lambda: has_it)
    model = types.SimpleNamespace(backbone=types.SimpleNamespace(hidden_dim=width))
    assert precision.chosen_precision(asked, model) == chosen
