import json

import keras_hub
import pytest
import sentencepiece
import tensorflow as tf

import rdi_tf
from rdi_tf.models.encoders.presets import FAMILIES, checkpoint_tokenizer, load_checkpoint
from tests.models.cases import HARD_TEXTS, TOKENIZERS
from tests.models.checkpoints import ROWS, added, byte_pairs, checkpoint, modern_byte_pairs


@pytest.mark.parametrize("name", TOKENIZERS)
def test_the_ids_are_those_of_transformers(name, answers, tmp_path):
    family, files = TOKENIZERS[name]
    usual_class = FAMILIES[family].transformers.tokenizer_class
    tokenizer = checkpoint_tokenizer(checkpoint(tmp_path, family, files=files), usual_class, ROWS)
    rows = tokenizer.tokenize(tf.constant(HARD_TEXTS)).to_list()
    found = [" ".join(map(str, [tokenizer.start_id, *row, tokenizer.end_id])) for row in rows]
    assert found == answers["ids"][name]


def test_a_sentencepiece_file_gives_its_own_pieces_one_id_further(tmp_path):
    folder = checkpoint(tmp_path, "xlm-roberta", files={"tokenizer.json": None})
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(["you are kind", "so fine für you", "kind people are fine"]),
        model_prefix=f"{folder}/sentencepiece.bpe",
        vocab_size=22,
        minloglevel=2,
    )
    own = sentencepiece.SentencePieceProcessor(f"{folder}/sentencepiece.bpe.model")
    text = "ｙｏｕ  are\u00a0ﬁne fu\u0308r people"  # Its character map folds all of these.
    ids = checkpoint_tokenizer(folder, "XLMRobertaTokenizer", ROWS).tokenize(tf.constant([text]))
    assert ids.to_list() == [[number + 1 for number in own.encode(text)]]


def test_a_kerashub_roberta_preset_keeps_its_tokenizer(tmp_path):
    model = byte_pairs()["model"]
    assets = tmp_path / "assets/tokenizer"
    assets.mkdir(parents=True)
    (assets / "vocabulary.json").write_text(json.dumps(model["vocab"]))
    (assets / "merges.txt").write_text("\n".join(model["merges"]), encoding="utf-8")
    (tmp_path / "tokenizer.json").write_text('{"class_name": "RobertaTokenizer", "config": {}}')
    keras_hub.models.RobertaBackbone(ROWS, 1, 1, 2, 2).save_to_preset(tmp_path)
    ids = load_checkpoint(str(tmp_path))[1].tokenize(tf.constant(["You are so"])).to_list()
    assert ids == [[model["vocab"][piece] for piece in ("You", "Ġare", "Ġso")]]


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
