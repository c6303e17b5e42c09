import json

import numpy as np
import pytest
import safetensors.numpy

import rdi_tf
from rdi_tf.training.fitting import fine_tune

TOKENS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "you", "are", "dim", "kind", "."]
TEXTS = ["You are dim.", "Kind 😀", "", "you are kind " * 50]
KINDS = {
    "bert": {
        "config": {
            "num_hidden_layers": 1, "num_attention_heads": 2, "hidden_size": 8,
            "intermediate_size": 8, "architectures": ["BertForSequenceClassification"],
        },
        "layer": "bert.encoder.layer.0",
        "dense": [
            "attention.self.query", "attention.self.key", "attention.self.value",
            "attention.output.dense", "intermediate.dense", "output.dense",
        ],
        "norms": ["attention.output.LayerNorm", "output.LayerNorm"],
        "pooler": "bert.pooler.dense",
        "tables": {"word": len(TOKENS), "position": 160, "token_type": 2},
    },
    "distilbert": {
        "config": {
            "n_layers": 1, "n_heads": 2, "dim": 8, "hidden_dim": 8, "dropout": 0.1,
            "architectures": ["DistilBertForSequenceClassification"],
        },
        "layer": "distilbert.transformer.layer.0",
        "dense": [*(f"attention.{x}_lin" for x in ("q", "k", "v", "out")), "ffn.lin1", "ffn.lin2"],
        "norms": ["sa_layer_norm", "output_layer_norm"],
        "pooler": "pre_classifier",
        "tables": {"word": len(TOKENS), "position": 160},
    },
}  # fmt: skip


def checkpoint(folder, kind, labels, **config):
    """A classifier of width 8 with seeded weights, in the files that Transformers 5 saves."""
    parts, rng = KINDS[kind], np.random.RandomState(0)
    shapes = {
        f"{kind}.embeddings.{name}_embeddings.weight": (rows, 8)
        for name, rows in parts["tables"].items()
    }
    layers = {f"{parts['layer']}.{name}": (8, 8) for name in parts["dense"]}
    layers |= {f"{parts['layer']}.{name}": (8,) for name in parts["norms"]}
    layers |= {f"{kind}.embeddings.LayerNorm": (8,), parts["pooler"]: (8, 8)}
    for name, shape in (layers | {"classifier": (len(labels), 8)}).items():
        shapes |= {f"{name}.weight": shape, f"{name}.bias": shape[:1]}
    weights = {name: rng.normal(0, 0.6, shape).astype("f") for name, shape in shapes.items()}
    safetensors.numpy.save_file(weights, folder / "model.safetensors")
    usual = {"model_type": kind, "vocab_size": len(TOKENS), "max_position_embeddings": 160}
    config = usual | parts["config"] | {"id2label": dict(enumerate(labels))} | config
    (folder / "config.json").write_text(json.dumps(config))
    vocabulary = {token: TOKENS.index(token) for token in sorted(TOKENS)}
    (folder / "tokenizer.json").write_text(json.dumps({"model": {"vocab": vocabulary}}))
    return str(folder)


# The log odds are those of Transformers 5 on PyTorch, for the same files.
CASES = [
    ("bert", ["LABEL_0", "LABEL_1"], {}, "", [-0.0145, -0.025701, -0.059454, -0.00751]),
    (
        "distilbert",
        ["calm", "rude", "spam"],
        {},
        "#Rude",
        [-2.259666, -2.363856, -2.722204, -2.274408],
    ),
    (
        "bert",
        ["Toxic", "threat"],
        {"problem_type": "multi_label_classification"},
        "",
        [0.466952, 0.471073, 0.491138, 0.460847],
    ),
]


@pytest.mark.parametrize(("kind", "labels", "config", "suffix", "expected"), CASES)
def test_it_gives_the_checkpoints_own_scores(tmp_path, kind, labels, config, suffix, expected):
    model = rdi_tf.load_model(checkpoint(tmp_path, kind, labels, **config) + suffix)
    for model.fast in (True, False):
        np.testing.assert_allclose(model(np.array(TEXTS, object))[:, 0], expected, atol=1e-5)


def test_its_head_is_trained_saved_and_loaded(tmp_path, comments):
    model = rdi_tf.load_model(checkpoint(tmp_path, "bert", ["fine", "toxic"]))
    pooler = model.pooler.kernel.numpy()
    fine_tune(model, rdi_tf.comment_dataset(comments[:8]), 2, 0.01, frozen=0.5)
    assert (model.pooler.kernel.numpy() != pooler).any()
    model.save(tmp_path / "m.keras")
    loaded = rdi_tf.load_model(tmp_path / "m.keras")
    assert list(rdi_tf.score(loaded, TEXTS)) == list(rdi_tf.score(model, TEXTS))


@pytest.mark.parametrize(
    ("config", "suffix", "message"),
    [
        ({}, "", "its labels are 'a', 'b', 'c'. End its name with #"),
        ({}, "#d", "its labels are"),
        ({"architectures": ["BertForMaskedLM"]}, "", "--backbone"),
        ({"model_type": "roberta"}, "", "not bert or distilbert"),
        ({"layer_norm_eps": 1e-5}, "", "layer_norm_eps"),
    ],
)
def test_what_would_give_other_scores_is_refused(tmp_path, config, suffix, message):
    with pytest.raises(rdi_tf.InputError, match=message):
        rdi_tf.load_model(checkpoint(tmp_path, "bert", "abc", **config) + suffix)
