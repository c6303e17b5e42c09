"""Wrote `ab77100/`. It uses that commit's internals and flags, so it runs on that commit alone:

    git worktree add ../release ab77100
    PYTHONPATH=../release python tests/stored/write.py

A later release gets a folder of its own, and this one stays as it is.
"""

import contextlib
import importlib
import itertools
import json
import os
import re
import runpy
import shutil
import tarfile
import tempfile
from pathlib import Path
from unittest import mock

import keras
import keras_hub
import numpy as np
import pandas as pd
import yaml
from figures import TEXTS, label_scores, of_debias, of_run, scores_a_step_later

import rdi_tf


def internal(module, name):
    """Names what has moved since the release, so that tools which follow imports leave it."""
    return getattr(importlib.import_module(f"{rdi_tf.__name__}.{module}"), name)


HERE = Path(__file__).resolve().parent
RELEASE = Path(rdi_tf.__file__).resolve().parents[1]
main = internal("cli.main", "main")
synthetic_comments = internal("tasks.toxicity.demo", "synthetic_comments")

SMALL = "--backbone encoder --precision float32 --learning-rate 0.02 --rdi-learning-rate 0.03"
FILES = "--train train.csv --validation validation.csv --test test.csv"
COMMANDS = {
    "default": f"run {FILES} {SMALL} --epochs 2 --intent-steps 80 --rdi-steps 12 --seed 3",
    "dialled": "dial default --strength 0.2",
    "tied": f"run --train scored.csv {SMALL} --rdi-steps 6 --method rdi-tied --accuracy-budget 0.5",
    "control": f"run --train scored.csv {SMALL} --epochs 2 --rdi-steps 6 --method control",
    "coref": f"coref run --train pairs.csv {SMALL} --rdi-steps 6",
    "study": "study configs/study.yaml",
    "audit": "audit scored.csv --score-column old new",
}
# For each job: which checkpoint is cut short, and the copy's name. Every step writes one.
KILLS = {
    "default": (60 + 8, "default_killed_in_method"),
    "control": (20, "control_killed_in_base"),
    "coref": (13 + 4, "coref_killed_in_method"),
    "study": (60 + 6 + 4, "study_killed"),
}


def write_inputs():
    for seed, (name, count) in enumerate({"train": 960, "validation": 400, "test": 300}.items()):
        synthetic_comments(count, seed, mild=0.6).to_csv(f"{name}.csv", index=False)
    rows = synthetic_comments(4000)
    text = " ".join([*rows["comment_text"], "he she they said cafe kind jews hindus men women"])
    rows = rows.drop_duplicates("comment_text")[:600]
    noise = np.random.default_rng(0).uniform(size=(2, len(rows)))
    rows.assign(
        intent=["directed", "descriptive"] * 300,
        old=(0.3 * rows["target"] + 0.2 * rows["muslim"] + 0.5 * noise[0]).round(4),
        new=(0.3 * rows["target"] + 0.6 * noise[1]).round(4),
    ).to_csv("scored.csv", index=False)
    pairs = [
        (f"people said cafe {word} {cue} {n}", 17, 17 + len(word), *span, label)
        for n, word, cue in itertools.product(range(60), ("he", "she"), ("kind", "dim"))
        for span, label in (((0, 6), cue == "kind"), ((12, 16), cue == "dim"))
    ]
    offsets = ["pronoun_start", "pronoun_end", "candidate_start", "candidate_end"]
    pd.DataFrame(pairs, columns=["text", *offsets, "label"]).to_csv("pairs.csv", index=False)
    shutil.copyfile(RELEASE / "rdi_tf/counterfactuals/toxicity_en.yaml", "templates_3.yaml")

    # A backbone beside its config is recorded by its absolute path. One that is found from the
    # working folder is recorded as given, which lets the study move.
    settings = {name: f"../{name}.csv" for name in ("train", "validation", "test")}
    settings |= {"backbone": "encoder", "epochs": 2, "learning_rate": 0.02, "intent_steps": 80}
    settings |= {"rdi-steps": 6, "rdi_learning_rate": 0.01, "checkpoint_seconds": 1e-9}
    methods = ["vanilla", {"method": "rdi", "accuracy_budget": 0.05}, "rdi-no-eq6"]
    config = {"format_version": 1, "settings": settings, "methods": methods}
    Path("configs").mkdir()
    config |= {"restarts": 1, "share_base": True}
    Path("configs/study.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    words = sorted(set(re.findall(r"\w+|[^\w\s]", text.lower())))
    return ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, "##s"]


def write_models(vocabulary):
    keras.utils.set_random_seed(0)
    rng = np.random.default_rng(0)

    def backbone():
        return keras_hub.models.BertBackbone(
            len(vocabulary), 1, 2, 8, 16, dropout=0.0, max_sequence_length=128
        )

    def make(cls=rdi_tf.TextClassifier, **options):
        pieces = internal("models.encoders.wordpiece", "WordPieces")(vocabulary, lowercase=True)
        model = cls(backbone(), pieces, **options)
        for weight in model.weights:
            weight.assign(rng.normal(1.0 if weight.name == "gamma" else 0.0, 0.4, weight.shape))
        return model

    def imported(family, labels, **config):
        checkpoint = runpy.run_path(RELEASE / "tests/models/checkpoints.py")["checkpoint"]
        with tempfile.TemporaryDirectory() as folder:
            return rdi_tf.load_model(checkpoint(folder, family, labels, **config))

    def trained(method):
        model = rdi_tf.RDIModel(make(), method)
        model.compile(rdi_tf.fine_tuning_optimizer(0.01, 10))
        batches = rdi_tf.rdi_dataset(rdi_tf.read_comments("train.csv"))
        model.fit(batches, steps_per_epoch=3, shuffle=False, verbose=0)
        return model

    # With large biases and positions, no word would move a trained model's score.
    encoder = backbone()
    for weight in encoder.weights:
        if weight.name == "kernel" or "token_embedding" in weight.path:
            weight.assign(rng.normal(0.0, 0.4, weight.shape))
    encoder.save_to_preset("encoder")
    keras_hub.models.BertTokenizer(vocabulary, lowercase=True).save_to_preset("encoder")
    sigmoid = {"problem_type": "multi_label_classification"}
    models = {
        "labels": make(labels=["toxic", "insult", "threat"]),
        "imported_bert": imported("bert", ["calm", "toxic", "spam"], hidden_act="relu"),
        "imported_roberta": imported("roberta", ["threat", "insult", "toxic"], **sigmoid),
        "imported_modernbert": imported("modernbert", ["fine", "toxic"]),
        "attention_pair": make(rdi_tf.AttentionPairClassifier),
        "default_method": trained(None),
        "explicit_rdi": trained(rdi_tf.RDI()),
    }
    Path("models").mkdir()
    facts, pairs = {}, list(rdi_tf.read_pairs("pairs.csv").text[:4])
    for name, model in models.items():
        model.save(f"models/{name}.keras")
        texts = pairs if name == "attention_pair" else TEXTS
        facts[name] = {"class": type(model).__name__, "scores": rdi_tf.score(model, texts).tolist()}
        if getattr(model, "labels", ()):
            facts[name]["labels"] = label_scores(model)
    return facts


def next_steps():
    """What this release makes of every stored `RDIModel`, its own and earlier ones."""
    with tempfile.TemporaryDirectory() as old, tarfile.open(HERE / "0e547a6/files.tar.xz") as tar:
        tar.extractall(old, filter="data")
        paths = [Path(old, f"models/{name}.keras") for name in ("ctf_cda", "every_other_method")]
        paths += [Path(f"models/{name}.keras") for name in ("default_method", "explicit_rdi")]
        models = {path.stem: rdi_tf.load_model(path) for path in paths}
    models["rdi_model_v1"] = rdi_tf.load_model(HERE / "rdi_model_v1.keras")
    return {
        name: {
            "methods": {
                type(method).__name__: method.get_config()
                for method in getattr(model.method, "methods", [model.method])
            },
            **scores_a_step_later(model, Path()),
        }
        for name, model in models.items()
    }


def write_job(name):
    """Runs it to its end, and on the way copies its folder as a kill would leave it."""
    stages = internal("workflows.run.stages", "Stages")
    save, conclude, saves, facts = np.savez, stages.conclude, [], {}
    cut, killed = KILLS.get(name, (0, ""))

    def savez(path, **arrays):
        save(path, **arrays)
        if "head" in arrays:
            saves.append(path)
            if len(saves) == cut:
                (half,) = shutil.copytree(name, Path(killed)).glob(f"**/.writing-*/{path.name}")
                half.write_bytes(half.read_bytes()[:1000])

    def report(*arguments):
        if name == "default":
            shutil.copytree(name, "default_killed_before_report")
        conclude(*arguments)

    command = [*COMMANDS[name].split(), "--out", name]
    often = ["--checkpoint-seconds", "1e-9"] if "run" in command else []
    with mock.patch("numpy.savez", savez), mock.patch.object(stages, "conclude", report):
        assert main([*command, *often]) == 0
    if cut:
        facts["steps_left"] = len(saves) - cut + 1
    if name not in ("coref", "study"):
        facts["gate"] = main(["gate", name, "--skip-small"])
    return facts | (of_run(Path(name)) if name not in ("study", "audit") else {})


def write_http():
    """The description then allows no call, so that only the cache can answer it."""
    with (
        runpy.run_path(RELEASE / "tests/loopback.py")["serving"]() as server,
        mock.patch.dict(os.environ, RDI_TF_CACHE="cache"),
    ):
        server.reply = lambda call: (200, {"p": len(call.body["in"]) % 50 / 50, "q": 0.25})
        keys = {"format_version": 1, "url": f"{server.address}/score", "threshold": 0.4}
        keys |= {"request": '{"in": "{{text}}"}', "score": {"toxic": "p", "threat": "q"}}
        Path("api.yaml").write_text(yaml.safe_dump(keys, sort_keys=False))
        scores = rdi_tf.HTTPClassifier("api.yaml")(TEXTS).tolist()
    Path("api.yaml").write_text(yaml.safe_dump(keys | {"max_calls": 0}, sort_keys=False))
    return scores


def portable(member):
    """Leaves out the large reports, and TensorBoard's events, which hold an absolute path."""
    if re.search(r"report\.html$|events\.out|/figures", member.name):
        return None
    return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


if __name__ == "__main__":
    out = HERE / "ab77100"
    out.mkdir()
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        expected = {"models": write_models(write_inputs()), "next_steps": next_steps()}
        expected["registered"] = sorted(internal("_registration", "_MODULES"))
        templates = rdi_tf.load_templates("templates_3.yaml")
        expected["templates"] = {
            "3": {
                "sample": templates.sample(5, seed=1)[["text", "label"]].to_dict("list"),
                "reserved": sorted(set(templates.sample(500, reserved=True)["frame"])),
            }
        }
        expected["http"] = write_http()
        expected["jobs"] = {name: write_job(name) for name in COMMANDS}
        expected["debias"] = of_debias(Path())
        main(["gate", "audit", "--skip-small", "--out", "gate"])
        for kind in ("huggingface", "onnx"):
            rdi_tf.export_model("default", kind, format=kind)
        with tarfile.open(out / "files.tar.xz", "w:xz", preset=9) as archive:
            archive.add(".", filter=portable)
    (out / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")
