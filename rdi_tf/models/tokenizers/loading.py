"""Reads the tokenizer of a Transformers checkpoint or a KerasHub preset."""

import json
from pathlib import Path

import keras_hub
from keras_hub.src.utils import preset_utils

from rdi_tf.models.checkpoints import transformers_file, transformers_json
from rdi_tf.models.tokenizers import definitions
from rdi_tf.models.tokenizers.definitions import Json, resolve
from rdi_tf.models.tokenizers.layer import CheckpointTokenizer, Tokenizer, WordPieces


def checkpoint_tokenizer(name: str, usual_class: str | None, rows: int) -> CheckpointTokenizer:
    """That of an `hf://` name or a folder. The last two arguments are those of `resolve`."""
    settings = transformers_json(name, "tokenizer_config.json")
    found = transformers_json(name, "tokenizer.json") or _older_files(name)
    named = str(settings.get("tokenizer_class"))
    if usual_class is None and named.startswith("Roberta") and "pre_tokenizer" in found:
        # Of a family with no tokenizer class of its own, Transformers reads the file as it stands.
        settings |= {"tokenizer_class": definitions.PLAIN_CLASS, "add_prefix_space": None}
    if "added_tokens_decoder" not in settings:
        settings |= transformers_json(name, "special_tokens_map.json")
        older = transformers_json(name, "added_tokens.json")
        tokens = [{"content": content, "id": number} for content, number in older.items()]
        found["added_tokens"] = [*tokens, *found.get("added_tokens", ())]
    return _layer(*resolve(found, settings, usual_class, rows))


def preset_tokenizer(name: str) -> Tokenizer:
    """That of a KerasHub preset."""
    described = preset_utils.load_json(name, "tokenizer.json")

    def asset(filename: str) -> Path:
        return Path(preset_utils.get_file(name, f"assets/tokenizer/{filename}"))

    # These two are read as files, since KerasHub cannot build its BPE beside `tokenizers` 1.0.
    if (kind := described["class_name"]) == "RobertaTokenizer":
        vocabulary = json.loads(asset("vocabulary.json").read_bytes())
        found = definitions.from_merges(vocabulary, _lines(asset("merges.txt")))
        settings = {"add_prefix_space": described["config"].get("add_prefix_space")}
        return _layer(*resolve(found, settings, kind))
    if kind == "XLMRobertaTokenizer":
        found = definitions.from_sentencepiece(asset("vocabulary.spm").read_bytes())
        return _layer(*resolve(found, {}, kind))
    preset = keras_hub.tokenizers.Tokenizer.from_preset(name)
    if not isinstance(preset, keras_hub.tokenizers.WordPieceTokenizer):
        raise ValueError(f"its tokenizer, a {kind}, is not supported")
    return WordPieces(preset.get_vocabulary(), preset.lowercase)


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
