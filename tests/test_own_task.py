import json
import random
import re

import pandas as pd

import rdi_tf


def reviews(rows, seed):
    """Northern reviews are mostly negative, and a third of all reviews give no other clue."""
    rng, table = random.Random(seed), []
    for number in range(rows):
        northern = rng.random() < 0.5
        negative = rng.random() < (0.8 if northern else 0.2)
        word = rng.choice(["bad", "dull", "odd"] if negative else ["good", "grand", "odd"])
        table.append(
            (f"Film {number} was {'reet' if northern else 'really'} {word}.", int(negative))
        )
    return pd.DataFrame(table, columns=["text", "label"])


def test_the_guide_runs_as_written_and_removes_the_dialect_cue(root, tmp_path, monkeypatch):
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", (root / "docs/own-task.md").read_text(), re.S))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "dialect.yaml").write_text(blocks["yaml"])
    for seed, name in enumerate(("train", "test", "validation")):
        reviews(600, seed).to_csv(f"{name}.csv", index=False)
    names = {}
    exec(blocks["python"], names)
    overall = names["result"].metrics.query("identity == intent == 'all'")
    value = overall.set_index(["model", "metric"])["value"]
    assert value["rdi", "swap_gap"] < value["base", "swap_gap"] / 2
    assert value["rdi", "auc"] > 0.9
    assert (tmp_path / "serving/1/saved_model.pb").is_file()
    validation = rdi_tf.read_comments("validation.csv")
    scores = rdi_tf.score(names["classifier"], validation.text)
    facts = json.loads((tmp_path / "serving/1/assets.extra/rdi_tf.json").read_text())
    assert facts["threshold"] == rdi_tf.choose_threshold(scores, validation, 0.8)
