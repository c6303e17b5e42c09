"""Wrote `991c10a/`. It uses that commit's internals and flags, so it runs on that commit alone:

git worktree add ../release 991c10a
PYTHONPATH=../release python tests/stored/write_991c10a.py
"""

import contextlib
import importlib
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
from figures import TEXTS, label_scores, overall

import rdi_tf


def internal(module, name):
    """Names what has moved since the release, so that tools which follow imports leave it."""
    return getattr(importlib.import_module(f"{rdi_tf.__name__}.{module}"), name)


HERE = Path(__file__).resolve().parent
RELEASE = Path(rdi_tf.__file__).resolve().parents[1]
main = internal("cli.main", "main")

FIX = "--steps 4 --precision float32 --config any_model.pbtxt"
RUN = "--backbone encoder --precision float32 --base-learning-rate 0.02 --config any_model.pbtxt"
COMMANDS = {
    "fixed_transformers": f"debias served traffic.csv {FIX}",
    "fixed_keras": f"debias served.keras labelled.csv {FIX}",
    "run": f"run --train labelled.csv {RUN} --intent-steps 4 --rdi-steps 4 --budget 0.5 --no-tfma",
    "study": "study configs/study.yaml",
    "audit": "audit labelled.csv --model served.keras fixed_keras --no-tfma",
    "gate": "gate audit --config any_model.pbtxt --no-tfma",
    "onnx": "export fixed_transformers --format onnx",
    "serving": "export served.keras",
}


def write_inputs():
    rows = internal("jobs.demo", "synthetic_comments")(6000).drop_duplicates("comment_text")[:700]
    rows.to_csv("labelled.csv", index=False)
    rows[["comment_text"]].to_csv("traffic.csv", index=False)
    shutil.copyfile(RELEASE / "tests/any_model.pbtxt", "any_model.pbtxt")
    settings = {"train": "../labelled.csv", "backbone": "encoder", "learning_rate": 0.02}
    settings |= {"intent_steps": 4, "rdi_steps": 4, "precision": "float32"}
    config = {"format_version": 1, "settings": settings, "methods": ["vanilla", "rdi"]}
    Path("configs").mkdir()
    Path("configs/study.yaml").write_text(yaml.safe_dump(config | {"restarts": 1}, sort_keys=False))
    words = sorted(set(re.findall(r"\w+|[^\w\s]", " ".join(rows["comment_text"]).lower())))
    return ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words, "##s"]


def write_models(vocabulary):
    keras.utils.set_random_seed(0)
    rng, texts = np.random.default_rng(0), pd.read_csv("traffic.csv")["comment_text"]

    def make(**options):
        backbone = keras_hub.models.BertBackbone(
            len(vocabulary), 1, 2, 8, 16, dropout=0.0, max_sequence_length=128
        )
        pieces = internal("models.tokenizers.layer", "WordPieces")(vocabulary, lowercase=True)
        model = rdi_tf.TextClassifier(backbone, pieces, **options)
        for weight in model.weights:
            weight.assign(rng.normal(1.0 if weight.name == "gamma" else 0.0, 0.4, weight.shape))
        return model

    served, scorer = make(labels=["toxic", "insult"]), internal("models.scorer", "Scorer")
    served.head.kernel.assign(served.head.kernel * 5 / scorer(served).logits(texts)[:, 0].std())
    served.shift(-np.median(scorer(served).logits(texts)[:, 0]))
    served.save("served.keras")
    cuts = {"toxic": 0.5, "insult": 0.25}
    internal("storage.documents", "add_thresholds")(Path("served.keras"), 0.5, cuts)
    rdi_tf.export_model("served.keras", "served", format="huggingface")
    served.backbone.save_to_preset("encoder")
    keras_hub.models.BertTokenizer(vocabulary, lowercase=True).save_to_preset("encoder")

    wrapped = rdi_tf.RDIModel(make(), threshold=0.4)
    wrapped.compile(rdi_tf.fine_tuning_optimizer(0.01, 10))
    batches = rdi_tf.rdi_dataset(rdi_tf.read_comments("labelled.csv"), everyday=0)
    wrapped.fit(batches, steps_per_epoch=2, shuffle=False, verbose=0)
    checkpoint = runpy.run_path(RELEASE / "tests/models/checkpoints.py")["checkpoint"]
    with tempfile.TemporaryDirectory() as folder:
        regression = rdi_tf.load_model(
            checkpoint(folder, "bert", ["toxic"], problem_type="regression")
        )
    Path("models").mkdir()
    facts = {}
    for name, model in {"rdi_model_v2": wrapped, "regression": regression}.items():
        model.save(f"models/{name}.keras")
        facts[name] = {"class": type(model).__name__, "scores": rdi_tf.score(model, TEXTS).tolist()}
    return facts


def write_job(name):
    """Runs it to its end. On the way, the first fix's folder is copied as a kill would leave it."""
    checkpoint = internal("training.checkpoint", "Checkpoint")
    save = checkpoint.save

    def save_and_copy(self, state):
        save(self, state)
        if name == "fixed_transformers" and state.step == 2:
            shutil.copytree(name, "fix_killed")

    often = ["--checkpoint-seconds", "1e-9"] if name == "fixed_transformers" else []
    with mock.patch.object(checkpoint, "save", save_and_copy):
        facts = {"status": main([*COMMANDS[name].split(), *often, "--out", name])}
    print(name, facts)
    if Path(name, "metrics.csv").is_file():
        facts["metrics"] = overall(f"{name}/metrics.csv")
        facts["gate"] = main(["gate", name, "--skip-small"])
    if name not in ("study", "audit", "gate"):
        found = internal("jobs.resolve", "resolve_model")(name)
        facts |= {"threshold": found.threshold, "scores": found.open()(TEXTS).tolist()}
    return facts


def write_chat():
    """The description then allows no call, so that only the cache can answer it."""
    with (
        runpy.run_path(RELEASE / "tests/loopback.py")["serving"]() as server,
        mock.patch.dict(os.environ, RDI_TF_CACHE="cache"),
    ):

        def reply(call):
            word = "REMOVE" if "dim" in call.body["messages"][-1]["content"] else "keep"
            return 200, {"choices": [{"message": {"content": word}, "finish_reason": "stop"}]}

        server.reply = reply
        request = {"model": "small", "messages": [{"role": "user", "content": "{{text}}"}]}
        keys = {"format_version": 2, "url": f"{server.address}/v1/chat/completions"}
        keys |= {"request": json.dumps(request), "chat": {"toxic": "remove", "harmless": "keep"}}
        Path("chat.yaml").write_text(yaml.safe_dump(keys, sort_keys=False))
        scores = rdi_tf.HTTPClassifier("chat.yaml")(TEXTS).tolist()
    Path("chat.yaml").write_text(yaml.safe_dump(keys | {"max_calls": 0}, sort_keys=False))
    return scores


def portable(member):
    """Leaves out what is large, and TensorBoard's events, which hold an absolute path."""
    if re.search(r"report\.html$|events\.out|/figures|states\.sqlite", member.name):
        return None
    return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)


if __name__ == "__main__":
    out = HERE / "991c10a"
    out.mkdir()
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        expected = {"models": write_models(write_inputs()), "chat": write_chat()}
        expected["served"] = label_scores(rdi_tf.load_model("served.keras"))
        expected["jobs"] = {name: write_job(name) for name in COMMANDS}
        with tarfile.open(out / "files.tar.xz", "w:xz", preset=9) as archive:
            archive.add(".", filter=portable)
    (out / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")
