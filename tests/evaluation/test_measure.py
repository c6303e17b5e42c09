import pickle

import numpy as np
import pandas as pd
import pytest

import rdi_tf

RNG = np.random.default_rng(0)
TOXIC = RNG.random(400) < 0.5
ROWS = pd.DataFrame({"text": [f"Hindus {i}" for i in range(400)], "label": TOXIC})
SCORES = 0.7 * RNG.random(400) + 0.25 * TOXIC

SCRIPT = """
import os, sys
import pandas as pd, rdi_tf
os.chdir(sys.argv[1])
texts = [f"{word} {i}" for i in range(40) for word in ("Hindus", "daft")]
test = rdi_tf.read_comments(pd.DataFrame({"text": texts, "label": [0, 1] * 40}))
models = {"stored": test.label, "function": lambda texts: [("Hindu" in t) / 2 for t in texts]}
found = rdi_tf.measure(models, test, thresholds={"stored": 0.5, "function": 0.4})
print(*found.metrics.query("identity == intent == 'all' and metric == 'auc'")["value"])
print("The widget is absent" in found._repr_html_(), os.listdir())
print(sorted({"tensorflow", "keras", "apache_beam"} & set(sys.modules)))
"""


@pytest.fixture(scope="module")
def test():
    return rdi_tf.read_comments(ROWS)


def test_it_writes_nothing_imports_no_framework_and_shows_in_a_notebook(python, tmp_path):
    assert python("-c", SCRIPT, tmp_path).stdout.splitlines() == ["1.0 0.0", "True []", "[]"]


def test_models_share_their_resamples(test):
    """The second model mends 12 rows, which is far inside either model's own interval."""
    mended = SCORES.copy()
    mended[np.flatnonzero(TOXIC & (SCORES < 0.5))[:12]] = 0.9
    found = rdi_tf.measure({"a": SCORES, "b": mended}, test, thresholds={"a": 0.5, "b": 0.5})
    overall = "identity == intent == 'all' and metric == 'accuracy'"
    first, second = found.metrics.query(overall).to_dict("records")
    (change,) = found.changes.query(overall).to_dict("records")
    assert second["low"] < first["value"] < second["value"] < first["high"]
    assert change["value"] == pytest.approx(12 / 400)
    error = np.sqrt(0.03 * 0.97 / 400)
    expected = [0.03 - 1.96 * error, 0.03 + 1.96 * error]
    assert [change["low"], change["high"]] == pytest.approx(expected, abs=0.004)


def test_evaluate_writes_what_measure_returns_and_leaves_a_users_files(test, tmp_path):
    (tmp_path / "tfma/mine").mkdir(parents=True)
    measured = pickle.loads(pickle.dumps(rdi_tf.measure({"a": SCORES}, test, recall=0.8)))
    written = rdi_tf.evaluate({"a": SCORES}, test, tmp_path, recall=0.8, tfma=False)
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "metrics.csv"), measured.metrics)
    assert (tmp_path / "report.html").read_text() == written.report == measured.to_html()
    assert [path.name for path in (tmp_path / "tfma").iterdir()] == ["mine"]


def test_beam_options_without_tfma_are_refused(test, tmp_path):
    with pytest.raises(rdi_tf.InputError, match="`beam_options` are for TFMA"):
        rdi_tf.evaluate({"a": SCORES}, test, tmp_path, recall=0.8, tfma=False, beam_options="-x")
