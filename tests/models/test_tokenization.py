import pytest
import tensorflow as tf

import rdi_tf
from rdi_tf.models.encoders.presets import FAMILIES, load_checkpoint
from rdi_tf.models.encoders.tokenization import definitions, sentencepiece_format
from rdi_tf.models.encoders.tokenization.loading import checkpoint_tokenizer
from tests.models.cases import HARD_TEXTS, TOKENIZERS
from tests.models.checkpoints import ROWS, added, checkpoint, modern_byte_pairs


@pytest.mark.parametrize("name", TOKENIZERS)
def test_the_ids_are_those_of_transformers(name, answers, tmp_path):
    family, files = TOKENIZERS[name]
    usual_class = FAMILIES[family].transformers.tokenizer_class
    tokenizer = checkpoint_tokenizer(checkpoint(tmp_path, family, files=files), usual_class, ROWS)
    rows = tokenizer.tokenize(tf.constant(HARD_TEXTS)).to_list()
    found = [" ".join(map(str, [tokenizer.start_id, *row, tokenizer.end_id])) for row in rows]
    assert found == answers["ids"][name]


def test_a_sentencepiece_file_gets_the_ids_of_xlm_roberta():
    pieces = [{"piece": piece, "score": -1.5} for piece in ("<unk>", "<s>", "</s>", "▁so")]
    found = definitions.from_sentencepiece(
        sentencepiece_format.Model(pieces=pieces).SerializeToString()
    )
    assert found["model"]["vocab"][3:] == [["<unk>", 0], ["▁so", -1.5], ["<mask>", 0]]


def _json(**changes):
    return {"tokenizer.json": modern_byte_pairs() | changes}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"tokenizer_config.json": {"tokenizer_class": "BertJapaneseTokenizer"}}, "BertJapanese"),
        ({"tokenizer_config.json": {"never_split": ["lol"]}}, "never_split"),
        ({"tokenizer_config.json": {"auto_map": {"AutoTokenizer": ["own.Own"]}}}, "auto_map"),
        ({"tokenizer_config.json": "{"}, "tokenizer_config.json is not JSON"),
        ({"tokenizer.json": None}, "no tokenizer.json"),
        (_json(normalizer={"type": "Nmt"}), "normalizer 'Nmt'"),
        (_json(pre_tokenizer={"type": "Digits"}), "pre_tokenizer 'Digits'"),
        (_json(post_processor=None), "post_processor"),
        (_json(model=modern_byte_pairs()["model"] | {"dropout": 0.1}), "dropout"),
        (_json(added_tokens=[added("lol", 350, single_word=True)]), "'lol' sets single_word"),
        (_json(added_tokens=[added("lol", ROWS)]), f"'lol' lies beyond its {ROWS} embeddings"),
    ],
)
def test_what_would_give_other_ids_is_refused_by_name(files, message, tmp_path):
    with pytest.raises(rdi_tf.InputError, match=message):
        load_checkpoint(checkpoint(tmp_path, "modernbert", files=files))
