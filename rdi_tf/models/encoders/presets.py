"""Loads a pretrained encoder together with its own vocabulary."""

import json
from pathlib import Path
from typing import Any

import huggingface_hub
import keras_hub

from rdi_tf.errors import InputError
from rdi_tf.models.encoders.wordpiece import WordPieces
from rdi_tf.storage import files
from rdi_tf.storage.hub import HUB

_SUPPORTED = (keras_hub.models.BertBackbone, keras_hub.models.DistilBertBackbone)


def load_checkpoint(name: str, **backbone_options: Any) -> tuple[Any, WordPieces]:
    """Returns the backbone and tokenizer of a KerasHub preset, `hf://` name or folder."""
    source = files.local(name)
    try:
        backbone = keras_hub.models.Backbone.from_preset(source, **backbone_options)
        tokenizer = _tokenizer(source) if isinstance(backbone, _SUPPORTED) else None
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
    # KerasHub needs `tokenizer_config.json`, which Google's small BERTs lack, and `vocab.txt`,
    # which Transformers 5 no longer writes. So a Transformers checkpoint is read directly.
    if vocabulary_file := transformers_file(name, "vocab.txt"):
        tokens = vocabulary_file.read_text(encoding="utf-8").rstrip("\n").split("\n")
    elif "model" in (whole := transformers_json(name, "tokenizer.json")):
        if whole["model"].get("type", "WordPiece") != "WordPiece":
            raise ValueError(f"its tokenizer is {whole['model']['type']}, not WordPiece")
        tokens = sorted(whole["model"]["vocab"], key=whole["model"]["vocab"].get)
    else:
        preset = keras_hub.tokenizers.Tokenizer.from_preset(name)
        return WordPieces(preset.get_vocabulary(), preset.lowercase)
    config = transformers_json(name, "tokenizer_config.json")
    lowercase = config.get("do_lower_case", True)
    if config.get("strip_accents") not in (None, lowercase):
        raise ValueError("its tokenizer sets strip_accents apart from do_lower_case")
    return WordPieces(tokens, lowercase)


def transformers_json(name: str, filename: str) -> dict[str, Any]:
    """A JSON file of a checkpoint; empty if it has none of that name."""
    path = transformers_file(name, filename)
    return dict(json.loads(path.read_text(encoding="utf-8"))) if path else {}


def transformers_file(name: str, filename: str) -> Path | None:
    """A file of a local or `hf://` checkpoint, if it has one of that name."""
    if not name.startswith(HUB):
        path = Path(name, filename)
        return path if path.is_file() else None
    try:
        return Path(huggingface_hub.hf_hub_download(name.removeprefix(HUB), filename))
    except huggingface_hub.errors.EntryNotFoundError:
        return None
