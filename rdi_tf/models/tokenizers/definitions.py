"""Settles a checkpoint's tokenizer files into one definition, by the rules of Transformers 5.

SentencePiece's model file is parsed here, since the `sentencepiece` package needs a newer protobuf
than the rest of the stack allows.
"""

import base64
import dataclasses
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

UNIGRAM, BPE, CHARACTERS = 1, 2, 4  # Values of `model_type`.
UNKNOWN = 2  # A piece's `type`.

_FIELDS = {
    "Piece": {"piece": (1, "STRING"), "score": (2, "FLOAT"), "type": (3, "INT32")},
    "Trainer": {"model_type": (3, "INT32")},
    "Normalizer": {
        "precompiled_charsmap": (2, "BYTES"),
        "add_dummy_prefix": (3, "BOOL"),
        "remove_extra_whitespaces": (4, "BOOL"),
        "escape_whitespaces": (5, "BOOL"),
    },
    "Model": {
        "pieces": (1, "Piece"),
        "trainer_spec": (2, "Trainer"),
        "normalizer_spec": (3, "Normalizer"),
    },
}


def _model_class() -> Any:
    file: Any = descriptor_pb2.FileDescriptorProto(name="sentencepiece.proto", syntax="proto2")
    for message, fields in _FIELDS.items():
        described = file.message_type.add(name=message)
        for name, (number, kind) in fields.items():
            label = "LABEL_REPEATED" if name == "pieces" else "LABEL_OPTIONAL"
            typed = {"type_name": kind} if kind in _FIELDS else {"type": f"TYPE_{kind}"}
            described.field.add(name=name, number=number, label=label, **typed)
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("Model"))


Model = _model_class()


Json = dict[str, Any]


@dataclasses.dataclass(frozen=True)
class TokenizerClass:
    """A tokenizer class of Transformers. It keeps a file's vocabulary, and rebuilds the rest.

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
    """Converts a vocab.txt to the matching part of a tokenizer.json."""
    return {"model": {"vocab": {token: number for number, token in enumerate(tokens)}}}


def from_merges(vocabulary: Mapping[str, int], lines: list[str]) -> Json:
    """Converts vocab.json and merges.txt to the matching part of a tokenizer.json."""
    merges = [line for line in lines if line and not line.startswith("#version")]
    return {"model": {"vocab": dict(vocabulary), "merges": merges}}


def from_sentencepiece(serialized: bytes) -> Json:
    """Converts XLM-RoBERTa's sentencepiece.bpe.model likewise, in that family's order of ids."""
    model = Model.FromString(serialized)
    if model.trainer_spec.model_type not in (0, UNIGRAM):
        raise ValueError("its SentencePiece model is not a Unigram model")
    first = [[piece, 0.0] for piece in ("<s>", "<pad>", "</s>", "<unk>")]
    pieces = [[piece.piece, piece.score] for piece in model.pieces[3:]]
    characters = base64.b64encode(model.normalizer_spec.precompiled_charsmap).decode()
    normalizer = {"type": "Precompiled", "precompiled_charsmap": characters}
    return {
        "normalizer": normalizer if characters else None,
        "model": {"vocab": [*first, *pieces, ["<mask>", 0.0]]},
    }


# Transformers takes the tokenizer.json of this class as it stands.
PLAIN_CLASS = "PreTrainedTokenizerFast"
_ROLES = tuple(f"{role}_token" for role in ("bos", "eos", "unk", "sep", "pad", "cls", "mask"))
_FLAGS = ("single_word", "lstrip", "rstrip")
# Settings that would change the ids, with the values at which they do not.
_FIXED = {
    "auto_map": None, "do_basic_tokenize": True, "never_split": None, "sp_model_kwargs": None,
    "add_bos_token": True, "add_eos_token": True, "truncation_side": "right",
}  # fmt: skip


def resolve(
    found: Json, settings: Json, usual_class: str | None, rows: int | None = None
) -> tuple[Json, Json]:
    """Returns a whole tokenizer.json, and the few settings that it cannot hold.

    Args:
        found: A tokenizer.json, or the part of one that older files hold.
        settings: A tokenizer_config.json.
        usual_class: The class to take if `settings` name none.
        rows: The rows of the encoder's embedding table, if the ids are to be checked against it.
    """
    for name, usual in _FIXED.items():
        if settings.get(name) is not None and (settings[name] or None) != usual:
            raise ValueError(f"its tokenizer sets {name} to {settings[name]!r}: not supported")
    model = {"type": _model_type(found["model"]), **found["model"]}
    built = _class(settings.get("tokenizer_class"), usual_class, model["type"])
    roles = dict(built.special_tokens) if built else {}
    roles |= {role: settings[role] for role in _ROLES if settings.get(role)}
    names = {role: _content(token) for role, token in roles.items()}
    steps = ("normalizer", "pre_tokenizer", "post_processor", "decoder")
    definition: Json = {"version": "1.0", "truncation": None, "padding": None}
    definition |= {step: found.get(step) for step in steps} | {"model": model}
    if built:
        definition |= built.steps(found, settings | names)
    ids = token_ids(definition)
    added = _added_tokens(found, settings, [*roles.values(), *_extra_tokens(settings)], ids)
    ids |= {token["content"]: token["id"] for token in added}
    if rows is not None:
        # A class names all of its special tokens, even those that the encoder was built without.
        spare = {t["content"] for t in added if t["special"] and t["id"] >= rows}
        spare -= {names.get(role) for role in ("cls_token", "sep_token", "unk_token")}
        if beyond := [token for token in ids if ids[token] >= rows and token not in spare]:
            raise ValueError(f"its token {beyond[0]!r} lies beyond its {rows} embeddings")
        added = [token for token in added if token["content"] not in spare]
        names = {role: name for role, name in names.items() if name not in spare}
    if built:
        ends = ("bos", "eos") if built.model == "Unigram" else ("cls", "sep")
        start, end = ([name, ids[name]] for name in (names[f"{role}_token"] for role in ends))
        kind = "BertProcessing" if built.model == "WordPiece" else "RobertaProcessing"
        offsets = (
            {} if kind == "BertProcessing" else {"trim_offsets": True, "add_prefix_space": False}
        )
        definition["post_processor"] = {"type": kind, "cls": start, "sep": end, **offsets}
    kept = {name: settings[name] for name in ("split_special_tokens",) if settings.get(name)}
    if isinstance(length := settings.get("model_max_length", settings.get("max_len")), int):
        kept["model_max_length"] = length
    return definition | {"added_tokens": added}, names | kept


def token_ids(definition: Mapping[str, Any]) -> dict[str, int]:
    """The id of every token of a tokenizer.json."""
    vocabulary = definition["model"]["vocab"]
    if isinstance(vocabulary, list):
        vocabulary = {piece: number for number, (piece, _) in enumerate(vocabulary)}
    return {**vocabulary, **{t["content"]: t["id"] for t in definition.get("added_tokens", ())}}


def _model_type(model: Json) -> str:
    """Returns the type of a tokenizer's model, which early files do not name."""
    if isinstance(model["vocab"], list):
        return "Unigram"
    return "BPE" if "merges" in model else "WordPiece"


def _class(named: str | None, usual: str | None, model: str) -> TokenizerClass | None:
    if named in (PLAIN_CLASS, "TokenizersBackend"):
        return None
    if named is None:
        built = CLASSES.get(usual or "")
        return built if built and built.model == model else None
    built = CLASSES.get(named.removesuffix("Fast"))
    if built is None:
        raise ValueError(f"its tokenizer_class {named!r} is not supported")
    if built.model != model:
        raise ValueError(f"its tokenizer_class is {named!r}, but its vocabulary is for {model}")
    return built


def _content(token: str | Json) -> str:
    return token if isinstance(token, str) else str(token["content"])


def _extra_tokens(settings: Json) -> Iterator[str | Json]:
    for name, value in settings.items():
        if name in ("additional_special_tokens", "extra_special_tokens"):
            yield from value.values() if isinstance(value, dict) else value or ()
        elif name.endswith("_token") and name not in _ROLES and isinstance(value, str | dict):
            yield value


def _added_tokens(
    found: Json, settings: Json, special: list[str | Json], ids: Mapping[str, int]
) -> list[Json]:
    listed = [t | {"id": int(i)} for i, t in settings.get("added_tokens_decoder", {}).items()]
    tokens = {token["content"]: token for token in [*found.get("added_tokens", ()), *listed]}
    last = max(*ids.values(), *(token["id"] for token in tokens.values()), -1)
    for token in special:
        if (content := _content(token)) not in tokens:
            last += content not in ids
            flags = {} if isinstance(token, str) else token
            tokens[content] = flags | {"id": ids.get(content, last)}
    names = set(map(_content, special))
    whole = []
    for content, token in sorted(tokens.items(), key=lambda item: item[1]["id"]):
        is_special = bool(token.get("special")) or content in names
        whole.append(
            {"id": ids.get(content, token["id"]), "content": content, "special": is_special}
            | {flag: bool(token.get(flag)) for flag in _FLAGS}
            | {"normalized": token.get("normalized", not is_special)}
        )
    return whole
