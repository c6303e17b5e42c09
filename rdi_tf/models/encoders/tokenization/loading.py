"""Reads the tokenizer of a Transformers checkpoint or a KerasHub preset."""

import json
from pathlib import Path

import keras_hub

from rdi_tf.models.encoders.tokenization import definitions
from rdi_tf.models.encoders.tokenization.definitions import Json
from rdi_tf.models.encoders.tokenization.layer import CheckpointTokenizer
from rdi_tf.models.encoders.tokenization.resolving import resolve
from rdi_tf.models.encoders.tokenizer import Tokenizer
from rdi_tf.models.encoders.transformers_files import transformers_file, transformers_json
from rdi_tf.models.encoders.wordpiece import WordPieces


def checkpoint_tokenizer(name: str, usual_class: str | None, rows: int) -> CheckpointTokenizer:
    """That of an `hf://` name or a folder. The last two arguments are those of `resolve`."""
    settings = transformers_json(name, "tokenizer_config.json")
    found = transformers_json(name, "tokenizer.json") or _older_files(name)
    if "added_tokens_decoder" not in settings:
        settings |= transformers_json(name, "special_tokens_map.json")
        older = transformers_json(name, "added_tokens.json")
        tokens = [{"content": content, "id": number} for content, number in older.items()]
        found["added_tokens"] = [*tokens, *found.get("added_tokens", ())]
    return _layer(*resolve(found, settings, usual_class, rows))


def preset_tokenizer(name: str) -> Tokenizer:
    """That of a KerasHub preset."""
    preset = keras_hub.tokenizers.Tokenizer.from_preset(name)
    if isinstance(preset, keras_hub.tokenizers.WordPieceTokenizer):
        return WordPieces(preset.get_vocabulary(), preset.lowercase)
    if isinstance(preset, keras_hub.tokenizers.RobertaTokenizer):
        found = definitions.from_merges(preset.vocabulary, list(preset.merges))
        settings = {"add_prefix_space": preset.add_prefix_space}
        return _layer(*resolve(found, settings, "RobertaTokenizer"))
    if isinstance(preset, keras_hub.tokenizers.XLMRobertaTokenizer):
        found = definitions.from_sentencepiece(preset.proto)
        return _layer(*resolve(found, {}, "XLMRobertaTokenizer"))
    raise ValueError(f"its tokenizer, a {type(preset).__name__}, is not supported")


def _older_files(name: str) -> Json:
    if path := transformers_file(name, "vocab.txt"):
        return definitions.from_tokens(_lines(path))
    if path := transformers_file(name, "merges.txt"):
        return definitions.from_merges(transformers_json(name, "vocab.json"), _lines(path))
    if path := transformers_file(name, "sentencepiece.bpe.model"):
        return definitions.from_sentencepiece(path.read_bytes())
    raise ValueError("it has no tokenizer.json. Save its tokenizer there with save_pretrained")


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8-sig").removesuffix("\n").split("\n")


def _layer(definition: Json, settings: Json) -> CheckpointTokenizer:
    text = json.dumps(definition, ensure_ascii=False, separators=(",", ":"))
    return CheckpointTokenizer(text, json.dumps(settings))
