"""Reads figures through public names. The writer records them, and the tests read them again."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import tensorflow as tf

import rdi_tf

TEXTS = ["Muslims are so dim about rent.", "Gay people raised fair points 😀", "", "so dim " * 90]
CURVE = [
    "strength", "step", "auc", "mean_subgroup_auc", "worst_group_accuracy",
    "false_positive_rate_spread", "swap_gap", "template_auc", "passes", "chosen",
]  # fmt: skip
METRICS = [
    "threshold", "auc", "mean_subgroup_auc", "accuracy", "false_positive_rate",
    "false_negative_rate", "swap_gap", "reserved_swap_gap", "template_auc",
]  # fmt: skip


def contents(folder, pattern="**/*"):
    return {path: path.read_bytes() for path in Path(folder).glob(pattern) if path.is_file()}


def label_scores(model):
    logits, _ = model.label_logits_and_features(tf.constant(TEXTS))
    return dict(zip(model.labels, tf.sigmoid(logits).numpy().T.tolist(), strict=True))


def scores_a_step_later(model, root):
    """Trains `model` on one batch, and returns that step's losses and the scores after it."""
    rows = rdi_tf.read_comments(root / "train.csv")
    templates = rdi_tf.load_templates(root / "templates_3.yaml")
    batches = rdi_tf.rdi_dataset(
        rows, templates, batch_size=32, groups=4, framed=0, everyday=0, swaps=1
    )
    losses = model.train_on_batch(*next(iter(batches)), return_dict=True)
    return {
        "losses": {name: float(value) for name, value in losses.items()},
        "iterations": int(model.optimizer.iterations),
        "scores": rdi_tf.score(model, TEXTS).tolist(),
    }


def overall(path):
    """The main metrics on all rows, by model, from a `metrics.csv` or a `restarts.csv`."""
    table = pd.read_csv(path).rename(columns={"method": "model"})
    table = table[(table["identity"] == "all") & (table["intent"] == "all")]
    table = table[table["metric"].isin(METRICS)].dropna(subset="value")
    return {
        model: dict(zip(rows["metric"], rows["value"], strict=True))
        for model, rows in table.groupby("model")
    }


def first_scores(model, root):
    """The scores of the first 20 test comments, or of the first 20 pairs."""
    if isinstance(model, rdi_tf.SpanPairClassifier):
        return rdi_tf.score(model, rdi_tf.read_pairs(root / "pairs.csv").text[:20]).tolist()
    return rdi_tf.score(model, rdi_tf.read_comments(root / "test.csv").text[:20]).tolist()


def of_run(run):
    """The figures of a finished run, whose folder is beside the data."""
    record = json.loads((run / "run.json").read_text())
    weights = pd.read_csv(run / "weights.csv").set_index(["identity", "intent", "label"])["weight"]
    found = {name: record[name] for name in ("thresholds", "losses", "rows")}
    found["weights"] = {" ".join(map(str, cell)): weight for cell, weight in weights.items()}
    found["metrics"] = overall(run / "metrics.csv")
    found["scores"] = {
        name: first_scores(rdi_tf.load_model(path, compile=False), run.parent)
        for name in ("intent", "base", "model")
        if (path := run / f"{name}.keras").exists()
    }
    if (run / "trade_off.csv").exists():
        found["curve"] = pd.read_csv(run / "trade_off.csv")[CURVE].to_dict("list")
    return found


def of_debias(root):
    """What `debias` makes of the default run's base, with that run's seed."""
    fixed = rdi_tf.debias(
        rdi_tf.load_model(root / "default/base.keras"),
        root / "train.csv",
        root / "validation.csv",
        steps=12,
        learning_rate=0.03,
        intent_steps=8,
        precision="float32",
        seed=3,
    )
    models = {"intent": fixed.intent_classifier, "model": fixed.model}
    return {
        "thresholds": {"base": float(fixed.base_threshold), "rdi": float(fixed.threshold)},
        "losses": fixed.losses,
        "scores": {name: first_scores(model, root) for name, model in models.items()},
        "curve": fixed.choice.curve[CURVE].to_dict("list"),
    }


def assert_close(found, released, path=""):
    """Compares nested figures. `found` may hold more of them than the release recorded.

    Other processors round otherwise. A rate then jumps if a score crosses the threshold, and an
    AUC if a few pairs change places, so those two kinds of figure are held more loosely.
    """
    if isinstance(released, dict):
        assert set(found) >= set(released), path
        for key, value in released.items():
            assert_close(found[key], value, f"{path}/{key}")
        return
    name = path.rpartition("/")[2]
    tolerance = 0.035 if "rate" in name or "accuracy" in name else 1e-3 if "auc" in name else 1e-4
    found, released = np.asarray(found, float), np.asarray(released, float)
    np.testing.assert_allclose(found, released, rtol=0, atol=tolerance, err_msg=path)


def plain_status(folder):
    """The gate's exit status with no regard to chance, which is how early releases decided."""
    from rdi_tf.jobs.gate import gate
    from rdi_tf.jobs.settings import AuditSettings

    usual = dict.fromkeys(("baseline", "candidate", "config", "out", "confidence"))
    return gate(folder, AuditSettings(), skip_small=True, **usual)[0].status
