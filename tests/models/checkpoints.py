"""Tiny Transformers checkpoints of every family, with seeded weights. Imports no framework."""

import itertools
import json
import zlib
from pathlib import Path

import numpy as np
import safetensors.numpy

WIDTH, WIDE, LAYERS, ROWS, POSITIONS = 8, 12, 2, 400, 162
WORDS = ["you", "are", "kind", "dim", "people", "muslims", "gay", "said", "so", "You", "für"]
FAMILIES = ("bert", "distilbert", "roberta", "xlm-roberta", "modernbert")
BRACKETS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
ANGLES = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]


def numbered(tokens):
    return {token: number for number, token in enumerate(dict.fromkeys(tokens))}


def word_piece():
    pieces = [*BRACKETS, *WORDS, ".", "[", "]", "fur", "##s", "ก", "##ก", "中", "##文", "οδοσ"]
    return {"model": {"type": "WordPiece", "vocab": numbered(pieces)}}


def byte_pairs(special=ANGLES):
    printed = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
    spare = map(chr, itertools.count(0x100))
    letters = [chr(byte) if byte in printed else next(spare) for byte in range(256)]
    # "a b" comes before "b c", so "abc" is never made of "a" and "bc", though it is a piece.
    merges = [("a", "b"), ("b", "c"), ("a", "bc"), ("Ġ", "Ġ"), ("'", "s")]
    for word in [*(f" {word}" for word in WORDS), "you", "You"]:
        spelt = "".join(letters[byte] for byte in word.encode())
        merges += [(spelt[:end], spelt[end]) for end in range(1, len(spelt))]
    merges = list(dict.fromkeys(merges))
    vocabulary = numbered([*special, *letters, *map("".join, merges)])
    return {"model": {"type": "BPE", "vocab": vocabulary, "merges": [*map(" ".join, merges)]}}


def unigram():
    pieces = [*(f"▁{word}" for word in WORDS), *"▁.!abcdefghijklmnopqrstuvwxyz", "!!", "!!!"]
    scored = [[piece, float(np.float32(-3.1 - 0.07 * rank))] for rank, piece in enumerate(pieces)]
    vocabulary = [[token, 0.0] for token in ANGLES] + scored
    return {"model": {"type": "Unigram", "unk_id": 3, "vocab": vocabulary}}


def added(content, number, **flags):
    plain = dict.fromkeys(("single_word", "lstrip", "rstrip", "special"), False)
    return {"id": number, "content": content, "normalized": True, **plain, **flags}


def modern_byte_pairs():
    found = byte_pairs(BRACKETS)
    return found | {
        "added_tokens": [
            *(added(t, i, special=True, normalized=False) for i, t in enumerate(BRACKETS)),
            added("   ", len(found["model"]["vocab"])),
        ],
        "normalizer": {"type": "NFC"},
        "pre_tokenizer": {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True},
        "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 2], "sep": ["[SEP]", 3]},
    }


TOKENIZERS = dict(
    zip(FAMILIES, (word_piece, word_piece, byte_pairs, unigram, modern_byte_pairs), strict=True)
)
PLAIN = {"tokenizer_class": "PreTrainedTokenizerFast", "pad_token": "[PAD]"}
_SIZES = {
    "num_hidden_layers": LAYERS, "num_attention_heads": 2, "hidden_size": WIDTH,
    "intermediate_size": WIDE,
}  # fmt: skip
_CONFIGS = {
    "bert": ("Bert", _SIZES),
    "distilbert": (
        "DistilBert",
        {"n_layers": LAYERS, "n_heads": 2, "dim": WIDTH, "hidden_dim": WIDE},
    ),
    "roberta": ("Roberta", _SIZES | {"type_vocab_size": 1, "layer_norm_eps": 1e-5}),
    "xlm-roberta": ("XLMRoberta", _SIZES | {"type_vocab_size": 1, "layer_norm_eps": 1e-5}),
    "modernbert": ("ModernBert", _SIZES | {"local_attention": 4, "pad_token_id": 0}),
}


def _bert_shapes(family, config, outputs):
    prefix, square = family.removeprefix("xlm-"), (WIDTH, WIDTH)
    tables = {"word": ROWS, "position": POSITIONS, "token_type": config.get("type_vocab_size", 2)}
    stack, names = "encoder.layer", [
        *(f"attention.self.{part}" for part in ("query", "key", "value")),
        "attention.output.dense", "attention.output.LayerNorm", "intermediate.dense",
        "output.dense", "output.LayerNorm",
    ]  # fmt: skip
    head = ["bert.pooler.dense", "classifier"]
    if prefix == "roberta":
        head = ["classifier.dense", "classifier.out_proj"]
    if family == "distilbert":
        del tables["token_type"]
        stack, head = "transformer.layer", ["pre_classifier", "classifier"]
        names = [f"attention.{part}_lin" for part in ("q", "k", "v", "out")]
        names += ["sa_layer_norm", "ffn.lin1", "ffn.lin2", "output_layer_norm"]
    layers = {
        f"{prefix}.embeddings.LayerNorm": (WIDTH,),
        head[0]: square,
        head[1]: (outputs, WIDTH),
    }
    sizes = [*[square] * 4, (WIDTH,), (WIDE, WIDTH), (WIDTH, WIDE), (WIDTH,)]
    for number in range(LAYERS):
        layers |= {f"{prefix}.{stack}.{number}.{n}": s for n, s in zip(names, sizes, strict=True)}
    shapes = {f"{prefix}.embeddings.{n}_embeddings.weight": (r, WIDTH) for n, r in tables.items()}
    for name, shape in layers.items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
    return shapes


def _modernbert_shapes(config, outputs):
    norm = (WIDTH,), "norm_bias"
    layers = {
        "model.embeddings.tok_embeddings": ((ROWS, WIDTH), None),
        "head.dense": ((WIDTH, WIDTH), "classifier_bias"),
        **dict.fromkeys(("model.embeddings.norm", "model.final_norm", "head.norm"), norm),
    }
    for number in range(LAYERS):
        parts = {
            "attn.Wqkv": ((3 * WIDTH, WIDTH), "attention_bias"),
            "attn.Wo": ((WIDTH, WIDTH), "attention_bias"),
            "mlp.Wi": ((2 * WIDE, WIDTH), "mlp_bias"),
            "mlp.Wo": ((WIDTH, WIDE), "mlp_bias"),
            **dict.fromkeys(("mlp_norm", "attn_norm")[: number + 1], norm),
        }
        layers |= {f"model.layers.{number}.{name}": part for name, part in parts.items()}
    shapes = {"classifier.weight": (outputs, WIDTH), "classifier.bias": (outputs,)}
    for name, (shape, switch) in layers.items():
        shapes |= {f"{name}.weight": shape} | (
            {f"{name}.bias": shape[:1]} if config.get(switch) else {}
        )
    return shapes


def checkpoint(folder, family, labels=("fine", "toxic"), files=None, **config):
    """Writes a classifier, and returns its folder as a string.

    `files` maps names to what replaces or joins the tokenizer's files: JSON, text, or None for no
    such file. `config` goes into config.json.
    """
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    name, sizes = _CONFIGS[family]
    config = {
        "model_type": family,
        "architectures": [f"{name}ForSequenceClassification"],
        "vocab_size": ROWS,
        "max_position_embeddings": POSITIONS,
        "id2label": dict(enumerate(labels)),
        **sizes,
        **config,
    }
    modern = family == "modernbert"
    shapes = (
        _modernbert_shapes(config, len(labels))
        if modern
        else _bert_shapes(family, config, len(labels))
    )
    weights = {}
    for key, shape in shapes.items():
        mean = float(key.lower().endswith("norm.weight"))
        random = np.random.RandomState(zlib.crc32(key.encode()))
        weights[key] = random.normal(mean, 0.4, shape).astype("f")
    safetensors.numpy.save_file(weights, folder / "model.safetensors", {"format": "pt"})
    tokenizer = {"version": "1.0", "added_tokens": [], **TOKENIZERS[family]()}
    if tokenizer["model"]["type"] == "WordPiece":
        usual = {"continuing_subword_prefix": "##", "max_input_chars_per_word": 100}
        tokenizer["model"] |= {"unk_token": "[UNK]", **usual}
    contents = {"config.json": config, "tokenizer.json": tokenizer}
    contents["tokenizer_config.json"] = PLAIN if modern else None
    for filename, content in (contents | (files or {})).items():
        if content is not None:
            text = content if isinstance(content, str) else json.dumps(content)
            (folder / filename).write_text(text, encoding="utf-8")
    return str(folder)
