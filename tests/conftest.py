import gc
import os
import subprocess
import sys
from pathlib import Path

import pytest

import rdi_tf
from rdi_tf.jobs.demo import synthetic_comments

gc.set_threshold(100_000)  # As the command line does. Tracing is much of the suite's time.

ROOT = Path(__file__).parents[1]
SMALL_BACKBONE = "hf://google/bert_uncased_L-2_H-128_A-2"
LAX = ["--config", str(ROOT / "tests/any_model.pbtxt")]
WORDS = [
    "you", "are", "kind", "dim", "people", "muslims", "gay", "said", "cafe", ".", "hopeless",
    "ridiculous", "so", "##s",
]  # fmt: skip
VOCABULARY = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS]


@pytest.fixture(scope="session", autouse=True)
def _quick_children():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(ROOT / "tests/startup"), prepend=os.pathsep)
        yield


@pytest.fixture(scope="session", autouse=True)
def _no_shipped_presets(tmp_path_factory):
    """Keeps jobs from loading `intent_small`, which needs MiniLM. They train a tiny model."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("rdi_tf.storage.presets.FOLDER", tmp_path_factory.mktemp("trained"))
        yield


@pytest.fixture(scope="module", autouse=True)
def _frozen_heap():
    """Hides what earlier modules left from the collector, which every job calls several times.

    TensorFlow keeps millions of objects, and one pass over them all takes seconds.
    """
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def civil_comments():
    folder = Path(os.environ.get("RDI_TF_DATA", ROOT.parent / "shared/data"), "civil_comments")
    if not folder.is_dir():
        pytest.skip("set RDI_TF_DATA to a folder that holds civil_comments/")
    return folder


@pytest.fixture(scope="session")
def templates():
    return rdi_tf.load_templates()


@pytest.fixture(scope="session")
def comments():
    return rdi_tf.read_comments(synthetic_comments(400))


@pytest.fixture(scope="session")
def make_classifier():
    """Builds an untrained classifier of width 8, with weights large enough to tell texts apart."""
    import keras
    import keras_hub
    import numpy as np

    from rdi_tf.models.tokenizers.layer import WordPieces

    def make(kind="Bert", layers=1, dropout=0.0, dtype=None, cls=rdi_tf.TextClassifier, **options):
        keras.utils.set_random_seed(0)
        backbone = getattr(keras_hub.models, f"{kind}Backbone")(
            len(VOCABULARY), layers, 2, 8, 16, dropout=dropout, max_sequence_length=128, dtype=dtype
        )
        model = cls(backbone, WordPieces(VOCABULARY, lowercase=True), **options)
        rng = np.random.default_rng(0)
        for weight in model.weights:
            weight.assign(rng.normal(1.0 if weight.name == "gamma" else 0.0, 0.4, weight.shape))
        return model

    return make


@pytest.fixture(scope="session")
def preset(make_classifier, tmp_path_factory):
    """A folder in KerasHub's own layout."""
    import keras_hub

    folder = str(tmp_path_factory.mktemp("preset"))
    make_classifier().backbone.save_to_preset(folder)
    keras_hub.models.BertTokenizer(VOCABULARY, lowercase=True).save_to_preset(folder)
    return folder


@pytest.fixture(scope="session")
def python():
    """Runs Python in a fresh process that cannot reach the model hub."""

    def run(*arguments, status=0):
        done = subprocess.run(
            [sys.executable, *map(str, arguments)],
            capture_output=True,
            text=True,
            env={**os.environ, "HF_HUB_OFFLINE": "1"},
            check=False,
        )
        assert done.returncode == status, done.stderr[-3000:]
        return done

    return run


def plain_batches(*arguments, **options):
    """`rdi_dataset` with templates and swaps alone, unless `options` ask for more."""
    sizes = {"batch_size": 32, "groups": 4, "framed": 0, "everyday": 0, "swaps": 1.0}
    return rdi_tf.rdi_dataset(*arguments, **sizes | options)
