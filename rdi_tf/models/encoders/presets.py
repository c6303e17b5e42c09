"""Lists the encoder families, and loads a pretrained encoder together with its own vocabulary."""

import contextlib
from collections.abc import Iterator
from typing import Any

import huggingface_hub.errors
import keras_hub
from google.protobuf.message import DecodeError

from rdi_tf.errors import InputError
from rdi_tf.models.checkpoints import Tensors, read_tensors, transformers_json
from rdi_tf.models.encoders.bert import BERT, DISTILBERT, ROBERTA, XLM_ROBERTA
from rdi_tf.models.encoders.family import Config, Family, refuse_others
from rdi_tf.models.encoders.modernbert import MODERNBERT
from rdi_tf.models.tokenizers.layer import Tokenizer
from rdi_tf.models.tokenizers.loading import checkpoint_tokenizer, preset_tokenizer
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


def load_transformers(name: str, config: Config, **options: Any) -> tuple[Any, Tokenizer, Tensors]:
    """The backbone, tokenizer and weights of a checkpoint. The long download comes last."""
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
