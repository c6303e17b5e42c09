import types

import pytest

from rdi_tf.training import devices as precision


@pytest.mark.parametrize(
    ("asked", "width", "has_it", "gain", "chosen"),
    [
        ("auto", 384, True, 2.0, "mixed_bfloat16"),
        ("auto", 384, True, 1.1, "float32"),
        ("auto", 384, False, 2.0, "float32"),
        ("auto", 128, True, 2.0, "float32"),
        ("float32", 384, True, 2.0, "float32"),
    ],
)
def test_auto_takes_bfloat16_only_where_it_pays(monkeypatch, asked, width, has_it, gain, chosen):
    monkeypatch.setattr(precision, "TextClassifier", types.SimpleNamespace)
    monkeypatch.setattr(precision, "_has_bfloat16", lambda: has_it)
    monkeypatch.setattr(precision, "_gain", lambda width: gain)
    model = types.SimpleNamespace(backbone=types.SimpleNamespace(hidden_dim=width))
    assert precision.chosen_precision(asked, model) == chosen
