"""Checkpoints on which we must agree with Transformers, as arguments of `checkpoint`.

To record its answers again, where Transformers and PyTorch are installed:
`python -m tests.models.cases > tests/models/transformers_answers.json`
"""

import json
import tempfile

from tests.models import checkpoints
from tests.models.checkpoints import FAMILIES, PLAIN, added, checkpoint

TEXTS = ["You are dim.", "Kind für 😀", "", "you are kind " * 20 + "people said so"]
SIGMOID = {"problem_type": "multi_label_classification"}
_THETAS = {"full_attention": 50.0, "sliding_attention": 7.0}
CLASSIFIERS = {
    **{family: {"family": family} for family in FAMILIES},
    "three classes": {"family": "distilbert", "labels": ["calm", "offensive", "spam"]},
    "three labels": {"family": "roberta", "labels": ["threat", "insult", "Toxic"], **SIGMOID},
    "one output": {"family": "xlm-roberta", "labels": ["LABEL_0"], "layer_norm_eps": 0.1},
    "bert's options": {
        "family": "bert",
        "labels": ["OFF", "NOT"],
        "hidden_act": "relu",
        "layer_norm_eps": 0.1,
        "type_vocab_size": 1,
    },
    "modernbert's options": {
        "family": "modernbert",
        **dict.fromkeys(("attention_bias", "mlp_bias", "norm_bias", "classifier_bias"), True),
        "classifier_pooling": "mean",
        "classifier_activation": "silu",
        "hidden_activation": "gelu_new",
        "layer_types": ["sliding_attention", "full_attention"],
        "rope_parameters": {
            kind: {"rope_type": "default", "rope_theta": theta} for kind, theta in _THETAS.items()
        },
    },
}

HARD_TEXTS = [
    "You are für  [USER] @User so [SEP] <mask> dim</s>",
    "ΟΔΟΣ 中文 " + "ก" * 40 + " " + "ก" * 101,
    "abc it's  \n\n so    gay\u200b\x00 !!!!!!! 😀😀 fu\u0308r ",
]
_WORD_PIECES = checkpoints.word_piece()["model"]["vocab"]
_BYTE_PAIRS = checkpoints.byte_pairs()["model"]
_VOCAB_TXT = {"tokenizer.json": None, "vocab.txt": "\n".join(_WORD_PIECES) + "\n"}
_NEXT = len(_WORD_PIECES)


def _settings(**settings):
    return {"tokenizer_config.json": settings}


def _plain(found, **steps):
    ends = {"type": "BertProcessing", "cls": ["<s>", 0], "sep": ["</s>", 2]}
    whole = {"version": "1.0", "added_tokens": [], "post_processor": ends, **found, **steps}
    return {"tokenizer.json": whole, **_settings(tokenizer_class=PLAIN["tokenizer_class"])}


TOKENIZERS = {
    **{family: (family, {}) for family in FAMILIES},
    "cased": ("bert", _settings(do_lower_case=False, tokenize_chinese_chars=False)),
    "keeps accents": ("bert", _settings(strip_accents=False)),
    "special as text": ("bert", _settings(split_special_tokens=True)),
    "extra special": ("bert", _settings(additional_special_tokens=["[USER]"])),
    "added_tokens.json": ("bert", _VOCAB_TXT | {"added_tokens.json": {"@user": _NEXT}}),
    "added_tokens_decoder": (
        "bert",
        _settings(added_tokens_decoder={_NEXT: {"content": "@User", "normalized": False}}),
    ),
    "a token twice": ("bert", _VOCAB_TXT | {"vocab.txt": "\n".join([*_WORD_PIECES, "so"])}),
    "merges.txt": (
        "roberta",
        {
            "tokenizer.json": None,
            "vocab.json": _BYTE_PAIRS["vocab"],
            "merges.txt": "\n".join(["#version: 0.2", *_BYTE_PAIRS["merges"], ""]),
            "special_tokens_map.json": {"mask_token": {"content": "<mask>", "lstrip": True}},
            **_settings(add_prefix_space=True),
        },
    ),
    "bert with unigram": (
        "bert",
        _plain(
            checkpoints.unigram(),
            added_tokens=[added("<mask>", 4, lstrip=True, rstrip=True, special=True)],
            normalizer={
                "type": "Sequence",
                "normalizers": [
                    {"type": "NFKD"},
                    {"type": "StripAccents"},
                    {"type": "Lowercase"},
                    {"type": "Strip", "strip_left": False, "strip_right": True},
                    {"type": "Replace", "pattern": {"Regex": " {2,}"}, "content": " "},
                ],
            },
            pre_tokenizer={"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always"},
        ),
    ),
}


def _answers():
    import transformers

    scores, ids = {}, {}
    for name, arguments in CLASSIFIERS.items():
        with tempfile.TemporaryDirectory() as folder:
            pipeline = transformers.pipeline("text-classification", checkpoint(folder, **arguments))
            found = [{r["label"]: r["score"] for r in row} for row in pipeline(TEXTS, top_k=None)]
            scores[name] = {label: [round(row[label], 6) for row in found] for label in found[0]}
    for name, (family, files) in TOKENIZERS.items():
        with tempfile.TemporaryDirectory() as folder:
            source = checkpoint(folder, family, files=files)
            rows = transformers.AutoTokenizer.from_pretrained(source)(HARD_TEXTS)["input_ids"]
            ids[name] = [" ".join(map(str, row)) for row in rows]
    return {"transformers": transformers.__version__, "scores": scores, "ids": ids}


if __name__ == "__main__":
    print(json.dumps(_answers(), indent=1))
