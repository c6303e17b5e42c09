import tracemalloc

import huggingface_hub
import numpy as np
import pytest
import safetensors.numpy
import tensorflow as tf

import rdi_tf
from rdi_tf.models.checkpoints import read_tensors
from rdi_tf.models.encoders.presets import load_checkpoint
from rdi_tf.models.tokenizers.layer import WordPieces, windows
from tests.conftest import SMALL_BACKBONE


@pytest.fixture(scope="module")
def small():
    return load_checkpoint(SMALL_BACKBONE)


# The pieces are those that Transformers' tokenizer gives for an uncased BERT.
@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("Naïve CAFÉ", "naive cafe"),
        ("wait…what", "wait … what"),
        ("Straße", "st ##raße"),
        ("in\u200bvis\xadible\tend", "invisible end"),
        ("中文 don't", "中 文 don ' t"),
        ("hi 😀", "hi [UNK]"),
    ],
)
def test_tokens_match_the_checkpoints_own(small, text, pieces):
    vocabulary = list(small[1].transformers_files()[0]["model"]["vocab"])
    ids = small[1].tokenize(tf.constant([text])).to_list()[0]
    assert " ".join(vocabulary[i] for i in ids) == pieces


def test_a_cased_vocabulary_keeps_case_and_accents():
    tokenizer = WordPieces(["[UNK]", "[CLS]", "[SEP]", "Café", "cafe"], lowercase=False)
    assert tokenizer.tokenize(tf.constant(["Café cafe"])).to_list() == [[3, 4]]


def test_windows_are_even_and_lose_no_token():
    tokenizer = WordPieces(["[UNK]", "[CLS]", "[SEP]", *"abcde"], lowercase=True)
    ids, lengths, owners = windows(tokenizer, tf.constant(["a b c d e", ""]), 6, first_only=False)
    rows = tf.RaggedTensor.from_tensor(ids, lengths).to_list()
    assert rows == [[1, 3, 4, 5, 2], [1, 6, 7, 2], [1, 2]]
    assert list(owners) == [0, 0, 1]


def test_a_transformers_folder_gives_the_hubs_model(small, tmp_path):
    for name in ("config.json", "vocab.txt", "model.safetensors"):
        cached = huggingface_hub.hf_hub_download(SMALL_BACKBONE.removeprefix("hf://"), name)
        (tmp_path / name).symlink_to(cached)
    backbone, tokenizer = load_checkpoint(str(tmp_path))
    assert (backbone.get_weights()[0] == small[0].get_weights()[0]).all()
    assert tokenizer.transformers_files() == small[1].transformers_files()


def test_a_kerashub_preset(preset):
    model = rdi_tf.TextClassifier.from_preset(preset)
    assert model.tokenizer.tokenize(tf.constant(["YOU cafés"])).to_list() == [[5, 13, 18]]
    assert model.backbone.hidden_dim == 8


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(rdi_tf.InputError, match="cannot load the backbone"):
        load_checkpoint(str(tmp_path))


def test_weights_are_read_one_at_a_time(tmp_path):
    weights = {f"bert.{number}": np.full(100_000, number, np.float32) for number in range(20)}
    safetensors.numpy.save_file(weights, tmp_path / "model.safetensors")
    tracemalloc.start()
    try:
        tensors = read_tensors(str(tmp_path), "bert")
        found = [tensors[str(number)].max() for number in range(20)]
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert found == list(range(20))
    assert tensors["bert.7"][0] == 7
    assert 1 <= peak / weights["bert.0"].nbytes < 3
