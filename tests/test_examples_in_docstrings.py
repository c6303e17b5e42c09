import doctest

import keras
import numpy as np
import pandas as pd
import pytest
import tensorflow as tf

import rdi_tf
from rdi_tf.jobs.demo import synthetic_comments

PUBLIC = {name: getattr(rdi_tf, name) for name in rdi_tf.__all__}
SHOWN = [n for n, thing in PUBLIC.items() if isinstance(thing, type) or ">>>" in thing.__doc__]


@pytest.fixture(scope="module")
def given(preset):
    names = {"rdi_tf": rdi_tf, "keras": keras, "np": np, "pd": pd, "tf": tf, "backbone": preset}
    for seed, split in enumerate(("train", "validation", "test")):
        rows = synthetic_comments(300, seed).assign(intent=["directed", "descriptive"] * 150)
        names[split] = rdi_tf.read_comments(rows)
    return names


@pytest.mark.parametrize("name", SHOWN)
def test_each_public_class_has_an_example_that_runs(name, given, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(PUBLIC[name].__doc__, dict(given), name, None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example)
    assert attempted > 0
    assert failed == 0
