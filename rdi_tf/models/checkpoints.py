"""Loads a pretrained encoder together with its own vocabulary."""

import json
from pathlib import Path
from typing import Any

import huggingface_hub
import keras_hub

from rdi_tf.errors import InputError
from rdi_tf.models.tokenizer import WordPieces

_HUB = "hf://"
_SUPPORTED = (keras_hub.models.BertBackbone, keras_hub.models.DistilBertBackbone)


def load_checkpoint(name: str, **backbone_options: Any) -> tuple[Any, WordPieces]:
    """Returns the backbone and tokenizer of a KerasHub preset, `hf://` name or local folder."""
    try:
        backbone = keras_hub.models.Backbone.from_preset(name, **backbone_options)
        tokenizer = _tokenizer(name) if isinstance(backbone, _SUPPORTED) else None
    except (OSError, ValueError, KeyError) as error:
        cause = " ".join(str(error).split())[:200]
        raise InputError(
            f"cannot load the backbone {name!r} (give a KerasHub preset, hf://OWNER/NAME or a "
            f"folder): {cause}"
        ) from error
    if tokenizer is None:
        raise InputError(
            f"the backbone {name!r} is a {type(backbone).__name__}; use a BERT or DistilBERT."
        )
    return backbone, tokenizer


def _tokenizer(name: str) -> WordPieces:
    # KerasHub needs `tokenizer_config.json`, which Google's small BERTs lack, so a Transformers
    # checkpoint is read directly.
    vocabulary_file = _transformers_file(name, "vocab.txt")
    if vocabulary_file is None:
        preset = keras_hub.tokenizers.Tokenizer.from_preset(name)
        return WordPieces(preset.get_vocabulary(), preset.lowercase)
    config_file = _transformers_file(name, "tokenizer_config.json")
    config = json.loads(config_file.read_text(encoding="utf-8")) if config_file else {}
    lowercase = config.get("do_lower_case", True)
    if config.get("strip_accents") not in (None, lowercase):
        raise ValueError("its tokenizer sets strip_accents apart from do_lower_case")
    tokens = vocabulary_file.read_text(encoding="utf-8").rstrip("\n").split("\n")
    return WordPieces(tokens, lowercase)


def _transformers_file(name: str, filename: str) -> Path | None:
    if not name.startswith(_HUB):
        path = Path(name, filename)
        return path if path.is_file() else None
    try:
        return Path(huggingface_hub.hf_hub_download(name.removeprefix(_HUB), filename))
    except huggingface_hub.errors.EntryNotFoundError:
        return None
