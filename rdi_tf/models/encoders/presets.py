"""Lists the encoder families, and loads a pretrained encoder together with its own vocabulary."""

from typing import Any

import keras_hub

from rdi_tf.errors import InputError
from rdi_tf.models.encoders.bert import BERT
from rdi_tf.models.encoders.distilbert import DISTILBERT
from rdi_tf.models.encoders.family import Family
from rdi_tf.models.encoders.tokenizer import Tokenizer
from rdi_tf.models.encoders.transformers_files import transformers_json
from rdi_tf.storage import files

FAMILIES = {family.model_type: family for family in (BERT, DISTILBERT)}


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
    try:
        # A KerasHub preset has no model_type, and names the class of its backbone itself.
        family = FAMILIES.get(transformers_json(source, "config.json").get("model_type", ""))
        load = family.load_backbone if family else keras_hub.models.Backbone.from_preset
        backbone = load(source, **backbone_options)
        return backbone, family_of(backbone).load_tokenizer(source)
    except (OSError, ValueError, KeyError) as error:
        cause = " ".join(str(error).split())[:200]
        raise InputError(
            f"cannot load the backbone {name!r} (give a KerasHub preset, hf://OWNER/NAME or a "
            f"folder): {cause}"
        ) from error
