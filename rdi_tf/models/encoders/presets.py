"""Lists the encoder families, and loads a pretrained encoder together with its own vocabulary."""

import contextlib
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import huggingface_hub.errors
import keras_hub
from google.protobuf.message import DecodeError
from keras_hub.src.utils import preset_utils

from rdi_tf.errors import InputError
from rdi_tf.models.checkpoints import Stored, read_tensors, transformers_file, transformers_json
from rdi_tf.models.encoders.bert import BERT, DISTILBERT, ROBERTA, XLM_ROBERTA
from rdi_tf.models.encoders.family import Config, Family, refuse_others
from rdi_tf.models.encoders.modernbert import MODERNBERT
from rdi_tf.models.tokenizers import definitions
from rdi_tf.models.tokenizers.definitions import Json, resolve
from rdi_tf.models.tokenizers.layer import CheckpointTokenizer, Tokenizer, WordPieces
from rdi_tf.storage import files

FAMILIES = {f.model_type: f for f in (BERT, DISTILBERT, ROBERTA, XLM_ROBERTA, MODERNBERT)}
# Keys with which Transformers would build another network, whatever the family.
_FIXED = dict.fromkeys(
    ("auto_map", "quantization_config", "pruned_heads", "is_causal", "transformers_weights")
)


def family_of(backbone: Any) -> Family:
    """The family of the backbone's class, or else of its nearest base class."""
    by_class = {family.backbone: family for family in FAMILIES.values()}
    for kind in type(backbone).__mro__:
        if kind in by_class:
            return by_class[kind]
    names = " or ".join(family.name for family in FAMILIES.values())
    raise InputError(f"the backbone is a {type(backbone).__name__}; use a {names}.")


def load_checkpoint(name: str, **backbone_options: Any) -> tuple[Any, Tokenizer]:
    """Returns the backbone and tokenizer of a KerasHub preset, `hf://` name or folder."""
    source = files.local(name)
    hint = "give a KerasHub preset, hf://OWNER/NAME or a folder"
    with refusing(f"cannot load the backbone {name!r} ({hint})"):
        config = transformers_json(source, "config.json")
        if config and "class_name" not in config:  # KerasHub's own names the backbone's class.
            return load_transformers(source, config, **backbone_options)[:2]
        backbone = keras_hub.models.Backbone.from_preset(source, **backbone_options)
        family_of(backbone)
        return backbone, preset_tokenizer(source)


def family_in(config: Config) -> Family:
    """The family that a Transformers config.json names."""
    if (kind := config.get("model_type")) not in FAMILIES:
        raise ValueError(f"its model_type is {kind!r}, not {' or '.join(FAMILIES)}")
    return FAMILIES[kind]


def load_transformers(name: str, config: Config, **options: Any) -> tuple[Any, Tokenizer, Stored]:
    """Loads a checkpoint's backbone, tokenizer and weights. The long download comes last."""
    family = family_in(config)
    layout = family.transformers
    refuse_others(config, _FIXED)
    backbone = layout.build(family.backbone, config, **options)
    usual_class = config.get("tokenizer_class") or layout.tokenizer_class
    tokenizer = checkpoint_tokenizer(name, usual_class, backbone.vocabulary_size)
    tensors = read_tensors(name, layout.prefix)
    layout.load(backbone, config, tensors, tokenizer.pad_id)
    return backbone, tokenizer, tensors


@contextlib.contextmanager
def refusing(what: str) -> Iterator[None]:
    """Turns whatever is wrong with a checkpoint into one line that starts with `what`."""
    try:
        yield
    except KeyError as error:
        raise InputError(f"{what}: its files lack {error}.") from error
    except (
        OSError,
        ValueError,
        TypeError,
        DecodeError,
        huggingface_hub.errors.HfHubHTTPError,
    ) as error:
        cause = " ".join(str(error).split())[:300].rstrip(".")
        raise InputError(f"{what}: {cause}.") from error


def checkpoint_tokenizer(name: str, usual_class: str | None, rows: int) -> CheckpointTokenizer:
    """Loads the tokenizer of an `hf://` name or a folder. See `resolve` for the last arguments."""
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
    """Loads the tokenizer of a KerasHub preset."""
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
