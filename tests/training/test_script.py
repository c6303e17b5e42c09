"""The README's Python script, which is pipelines/toxicity.py."""

import ast
import functools
import re

import numpy as np
import tensorflow_model_analysis as tfma

import rdi_tf
from rdi_tf.jobs.demo import synthetic_comments
from rdi_tf.jobs.resolve import resolve_model


def test_the_readme_shows_the_script_as_it_is(root):
    script = (root / "pipelines/toxicity.py").read_text()
    (shown,) = re.findall(r"^```python\n(.*?)^```", (root / "README.md").read_text(), re.S | re.M)
    assert script == f'"""{ast.get_docstring(ast.parse(script))}\n"""\n\n{shown}'


def test_it_ends_in_tfma_by_identity_and_intent_and_a_saved_model(
    root, preset, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    rows = synthetic_comments(400).drop(columns="intent", errors="ignore")
    rows[::2].to_csv("train.csv", index=False)
    rows[1::2].to_csv("test.csv", index=False)
    few_steps = functools.partialmethod(rdi_tf.RDIModel.fit, steps_per_epoch=2, verbose=0)
    monkeypatch.setattr(rdi_tf.RDIModel, "fit", few_steps)
    never_unsure = functools.partial(rdi_tf.train_intent_classifier, steps=2, sure=0.5)
    monkeypatch.setattr(rdi_tf, "train_intent_classifier", never_unsure)
    script, names = (root / "pipelines/toxicity.py").read_text(), {}
    exec(re.sub(r'"hf://.+?"', repr(preset), script), names)

    model, texts = names["model"], ["you are dim", "muslims are kind"]
    slices = tfma.load_eval_result("report/tfma/rdi").get_slice_names()
    assert {("identity",), ("intent",), ("identity", "intent")} <= {
        tuple(sorted(name for name, _ in key)) for key in slices
    }
    served = resolve_model("serving")
    assert served.threshold == model.threshold
    np.testing.assert_allclose(served.open()(texts), rdi_tf.score(model, texts), atol=1e-5)
    assert list(rdi_tf.score(model, texts)) != list(rdi_tf.score(names["base"], texts))
