"""Wrote `0e547a6/`. It uses that commit's internals, so it runs on that commit alone:

    git worktree add ../release 0e547a6
    PYTHONPATH=../release python tests/stored/write.py

A later release gets a folder of its own, and this one stays as it is.
"""

# The release's modules have moved since, so they would be sorted as a third party's.
# ruff: noqa: I001

import ast
import contextlib
import dataclasses
import inspect
import itertools
import json
import re
import runpy
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path
from unittest import mock

import keras
import keras_hub
import numpy as np
import pandas as pd
import surface
import yaml
from jobs import COMMANDS, TEXTS

import rdi_tf
from rdi_tf.cli.arguments import make_parser
from rdi_tf.cli.main import main
from rdi_tf.coref.tables import OFFSETS
from rdi_tf.jobs.demo import synthetic_comments
from rdi_tf.jobs.recipes import RECIPES
from rdi_tf.models.tokenizer import WordPieces
from rdi_tf.registration import _CLASSES

HERE = Path(__file__).resolve().parent
RELEASE = Path(rdi_tf.__file__).resolve().parents[1]
# Which of a job's checkpoints is cut short: one is written after every step.
KILLS = {"rdi": 57 + 6, "from_start": 15, "coref": 39 + 4, "guarded_study": 30 + 6 + 15}


def write_inputs():
    rows = synthetic_comments(4000).drop_duplicates("comment_text")
    rows[:720].to_csv("comments.csv", index=False)
    rows = rows[720:1620].assign(intent=["directed", "descriptive"] * 450)
    for name, part in {
        "train": rows[:320],
        "validation": rows[320:500],
        "test": rows[500:],
    }.items():
        part.to_csv(f"{name}.csv", index=False)
    noise = np.random.default_rng(0).uniform(size=(2, len(rows)))
    old = 0.3 * rows["target"] + 0.2 * rows["muslim"] + 0.5 * noise[0]
    new = 0.3 * rows["target"] + 0.6 * noise[1]
    rows.assign(old=old.round(4), new=new.round(4)).to_csv("scored.csv", index=False)
    pairs = [
        (f"people said cafe {word} {cue} {n}", 17, 17 + len(word), *span, label)
        for n, word, cue in itertools.product(range(60), ("he", "she"), ("kind", "dim"))
        for span, label in (((0, 6), cue == "kind"), ((12, 16), cue == "dim"))
    ]
    pd.DataFrame(pairs, columns=["text", *OFFSETS, "label"]).to_csv("pairs.csv", index=False)

    for version, commit in ((1, "0e12840"), (2, "0e547a6")):
        show = ["git", "show", f"{commit}:rdi_tf/counterfactuals/toxicity_en.yaml"]
        Path(f"templates_{version}.yaml").write_bytes(subprocess.check_output(show, cwd=HERE))

    # A backbone beside its config is recorded by its absolute path. One that is found from the
    # working folder is recorded as given, which lets the study move.
    settings = {name: f"../{name}.csv" for name in ("train", "validation", "test")}
    settings |= {"backbone": "encoder", "epochs": 3, "learning_rate": 0.02, "rdi-steps": 6}
    settings |= {"rdi_learning_rate": 0.01, "checkpoint_seconds": 1e-9}
    afresh = {"name": "afresh", "method": "group-dro+adversary", "from_start": True}
    studies = {
        "study": {"methods": ["vanilla", "control", "ctf+cda"], "share_base": True},
        "guarded_study": {"methods": ["vanilla", "rdi", afresh]},
    }
    Path("configs").mkdir()
    for name, own in studies.items():
        config = {"format_version": 1, "settings": settings, "restarts": 1, **own}
        Path(f"configs/{name}.yaml").write_text(yaml.safe_dump(config, sort_keys=False))

    text = " ".join([*rows["comment_text"], "he she they said cafe kind jews hindus men women"])
    words = sorted(set(re.findall(r"\w+|[^\w\s]", text.lower())))
    return ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, "##s"]


def write_models(vocabulary):
    keras.utils.set_random_seed(0)
    rng = np.random.default_rng(0)

    def make(cls=rdi_tf.TextClassifier, kind="Bert", layers=1, **options):
        backbone = getattr(keras_hub.models, f"{kind}Backbone")(
            len(vocabulary), layers, 2, 8, 16, dropout=0.0, max_sequence_length=128
        )
        model = cls(backbone, WordPieces(vocabulary, lowercase=True), **options)
        for weight in model.weights:
            weight.assign(rng.normal(1.0 if weight.name == "gamma" else 0.0, 0.4, weight.shape))
        return model

    def imported(kind, labels):
        checkpoint = runpy.run_path(RELEASE / "tests/models/test_imported.py")["checkpoint"]
        with tempfile.TemporaryDirectory() as folder:
            return rdi_tf.load_model(checkpoint(Path(folder), kind, labels))

    def trained(methods, loss=None):
        model = rdi_tf.RDIModel(make(), rdi_tf.Combined(methods, strength=0.5))
        model.compile(rdi_tf.fine_tuning_optimizer(0.01, 10), loss)
        model.fit(batches, steps_per_epoch=3, shuffle=False, verbose=0)
        return model

    # With large biases and positions, no word would move a trained model's score.
    encoder = keras_hub.models.BertBackbone(
        len(vocabulary), 1, 2, 8, 16, dropout=0.0, max_sequence_length=128
    )
    for weight in encoder.weights:
        if weight.name == "kernel" or "token_embedding" in weight.path:
            weight.assign(rng.normal(0.0, 0.4, weight.shape))
    encoder.save_to_preset("encoder")
    keras_hub.models.BertTokenizer(vocabulary, lowercase=True).save_to_preset("encoder")
    batches = rdi_tf.rdi_dataset(rdi_tf.read_comments("train.csv"))
    others = [rdi_tf.EqualOpportunity(), rdi_tf.GroupDRO(), rdi_tf.MinDiff(), rdi_tf.Adversary()]
    models = {
        "text": make(max_length=16),
        "token": make(rdi_tf.TokenClassifier, layers=2, pooling="max"),
        "intent": make(rdi_tf.IntentClassifier, intents=("now", "past")),
        "imported_bert": imported("bert", ["calm", "toxic", "spam"]),
        "imported_distilbert": imported("distilbert", ["fine", "toxic"]),
        "span_pair": make(rdi_tf.SpanPairClassifier),
        "ensemble": rdi_tf.Ensemble([make(), make(kind="DistilBert", truncate=True)]),
        "ctf_cda": trained([rdi_tf.CTF(), rdi_tf.CDA()]),
        "every_other_method": trained([rdi_tf.RDI(alpha=0.5), *others], rdi_tf.ProbabilityMSE()),
    }
    Path("models").mkdir()
    facts, pairs = {}, list(rdi_tf.read_pairs("pairs.csv").text[:4])
    for name, model in models.items():
        model.save(f"models/{name}.keras")
        texts = pairs if name == "span_pair" else TEXTS
        facts[name] = {"class": type(model).__name__, "scores": rdi_tf.score(model, texts).tolist()}
        if isinstance(model, rdi_tf.RDIModel):
            variables = [*model.method.weights, *model.optimizer.variables]
            facts[name]["norms"] = [float(np.linalg.norm(v.numpy())) for v in variables]
            facts[name]["methods"] = {
                type(m).__name__: m.get_config() for m in model.method.methods
            }
            model.train_on_batch(*next(iter(batches)))
            facts[name]["scores_a_step_later"] = rdi_tf.score(model, texts).tolist()
    return facts


def write_job(name):
    """Runs it to its end, and on the way copies its folder as a kill inside a write leaves it."""
    save, saves, facts = np.savez, [], {}

    def savez(path, **arrays):
        save(path, **arrays)
        if "head" in arrays:
            saves.append(path)
            if len(saves) == KILLS.get(name):
                copy = shutil.copytree(name, Path(f"{name}_killed"))
                (half,) = copy.glob(f"**/.writing-*/{Path(path).name}")
                half.write_bytes(half.read_bytes()[:1000])

    command = [*COMMANDS[name].split(), "--out", name]
    often = ["--checkpoint-seconds", "1e-9"] if "run" in command else []
    with mock.patch("numpy.savez", savez):
        assert main([*command, *often]) == 0
    if name in KILLS:
        facts["steps_left"] = len(saves) - KILLS[name] + 1
    if name in ("rdi", "control", "audit"):
        facts["gate"] = main(["gate", name, "--skip-small"])
    if "run" in command:
        rows = (
            rdi_tf.read_pairs("pairs.csv") if name == "coref" else rdi_tf.read_comments("test.csv")
        )
        for model in ("base", "model"):
            loaded = rdi_tf.load_model(f"{name}/{model}.keras")
            facts[model] = rdi_tf.score(loaded, rows.text[:20]).tolist()
    return facts


def describe_templates(version):
    templates = rdi_tf.load_templates(f"templates_{version}.yaml")
    return {
        "sample": templates.sample(5, seed=1)[["text", "label"]].to_dict("list"),
        "reserved": sorted(set(templates.sample(500, reserved=True)["frame"])),
    }


def describe_class(cls):
    ours = [base for base in cls.__mro__ if base.__module__.startswith("rdi_tf")]
    special = ("__len__", "__getitem__", "_repr_html_")
    names = {name for base in ours for name in vars(base) if name[0] != "_" or name in special}
    methods = {name for name in names if inspect.isroutine(getattr(cls, name))}
    for base in ours:
        for node in ast.walk(ast.parse(inspect.getsource(base))):
            if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                names |= {node.attr} if ast.unparse(node.value) == "self" else set()
    fields = [f.name for f in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    known = (ValueError, keras.Model, keras.layers.Layer, keras.losses.Loss)
    return {
        "bases": [
            b.__name__ for b in cls.__mro__[1:] if b in known or b.__name__ in rdi_tf.__all__
        ],
        "parameters": None if cls is rdi_tf.InputError else surface.parameters(cls),
        "fields": fields,
        "attributes": sorted(n for n in names - methods - set(fields) if n[0] != "_"),
        "methods": {name: surface.parameters(getattr(cls, name)) for name in sorted(methods)},
    }


def describe_api():
    public = {name: getattr(rdi_tf, name) for name in rdi_tf.__all__}
    return {
        "functions": {n: surface.parameters(f) for n, f in public.items() if inspect.isfunction(f)},
        "classes": {n: describe_class(c) for n, c in public.items() if inspect.isclass(c)},
        "registered": list(_CLASSES),
        "methods": list(RECIPES),
        "commands": surface.commands(make_parser()),
    }


def portable(member):
    """Leaves out the large reports, and TensorBoard's events, which hold an absolute path."""
    if re.search(r"report\.html$|events\.out|/figures", member.name):
        return None
    return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


if __name__ == "__main__":
    out = HERE / "0e547a6"
    out.mkdir()
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        expected = {"models": write_models(write_inputs())}
        expected["templates"] = {version: describe_templates(version) for version in (1, 2)}
        expected["jobs"] = {name: write_job(name) for name in COMMANDS}
        with tarfile.open(out / "files.tar.xz", "w:xz", preset=9) as archive:
            archive.add(".", filter=portable)
    for name, content in {"expected": expected, "api": describe_api()}.items():
        (out / f"{name}.json").write_text(json.dumps(content, indent=1) + "\n")
