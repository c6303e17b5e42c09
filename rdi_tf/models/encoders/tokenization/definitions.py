"""What each of Transformers' tokenizer classes builds from a vocabulary and its settings."""

import base64
import dataclasses
from collections.abc import Callable, Mapping
from typing import Any

from rdi_tf.models.encoders.tokenization import sentencepiece_format

Json = dict[str, Any]


@dataclasses.dataclass(frozen=True)
class TokenizerClass:
    """A class keeps the vocabulary of a tokenizer.json, and rebuilds its other steps.

    Attributes:
        model: The type of subword model that it has.
        special_tokens: Its defaults, by their keys in tokenizer_config.json.
        steps: From a tokenizer.json and the settings, to the parts that it rebuilds.
    """

    model: str
    special_tokens: Mapping[str, str]
    steps: Callable[[Json, Json], Json]


def _bert(found: Json, settings: Json) -> Json:
    return {
        "normalizer": {
            "type": "BertNormalizer",
            "clean_text": True,
            "handle_chinese_chars": settings.get("tokenize_chinese_chars", True),
            "strip_accents": settings.get("strip_accents"),
            "lowercase": settings.get("do_lower_case", True),
        },
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "model": {
            "type": "WordPiece",
            "unk_token": settings["unk_token"],
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": found["model"]["vocab"],
        },
        "decoder": {"type": "WordPiece", "prefix": "##", "cleanup": True},
    }


def _roberta(found: Json, settings: Json) -> Json:
    prefix = bool(settings.get("add_prefix_space"))
    byte_level = {"type": "ByteLevel", "add_prefix_space": prefix, "trim_offsets": True}
    return {
        "normalizer": None,
        "pre_tokenizer": byte_level,
        "model": {"type": "BPE", **{part: found["model"][part] for part in ("vocab", "merges")}},
        "decoder": byte_level,
    }


def _xlm_roberta(found: Json, settings: Json) -> Json:
    normalizer = found.get("normalizer") or {}
    maps = [n for n in normalizer.get("normalizers", [normalizer]) if "precompiled_charsmap" in n]
    scheme = "always" if settings.get("add_prefix_space", True) else "never"
    metaspace = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": scheme}
    splits = [{"type": "WhitespaceSplit"}, metaspace]
    return {
        "normalizer": maps[0] if maps else None,
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": splits},
        "model": {"type": "Unigram", "unk_id": 3, "vocab": found["model"]["vocab"]},
        "decoder": metaspace,
    }


_BRACKETS = {f"{role}_token": f"[{role.upper()}]" for role in ("unk", "sep", "pad", "cls", "mask")}
_ANGLES = {
    "bos_token": "<s>", "eos_token": "</s>", "unk_token": "<unk>", "sep_token": "</s>",
    "pad_token": "<pad>", "cls_token": "<s>", "mask_token": "<mask>",
}  # fmt: skip
CLASSES = {
    **dict.fromkeys(
        ("BertTokenizer", "DistilBertTokenizer", "ElectraTokenizer"),
        TokenizerClass("WordPiece", _BRACKETS, _bert),
    ),
    "RobertaTokenizer": TokenizerClass("BPE", _ANGLES, _roberta),
    "XLMRobertaTokenizer": TokenizerClass("Unigram", _ANGLES, _xlm_roberta),
}


def from_tokens(tokens: list[str]) -> Json:
    """The part of a tokenizer.json that a vocab.txt holds."""
    return {"model": {"vocab": {token: number for number, token in enumerate(tokens)}}}


def from_merges(vocabulary: Mapping[str, int], lines: list[str]) -> Json:
    """The part that vocab.json and merges.txt hold."""
    merges = [line for line in lines if line and not line.startswith("#version")]
    return {"model": {"vocab": dict(vocabulary), "merges": merges}}


def from_sentencepiece(serialized: bytes) -> Json:
    """The part that XLM-RoBERTa's sentencepiece.bpe.model holds, in that family's order of ids."""
    model = sentencepiece_format.Model.FromString(serialized)
    if model.trainer_spec.model_type not in (0, sentencepiece_format.UNIGRAM):
        raise ValueError("its SentencePiece model is not a Unigram model")
    first = [[piece, 0.0] for piece in ("<s>", "<pad>", "</s>", "<unk>")]
    pieces = [[piece.piece, piece.score] for piece in model.pieces[3:]]
    characters = base64.b64encode(model.normalizer_spec.precompiled_charsmap).decode()
    normalizer = {"type": "Precompiled", "precompiled_charsmap": characters}
    return {
        "normalizer": normalizer if characters else None,
        "model": {"vocab": [*first, *pieces, ["<mask>", 0.0]]},
    }
