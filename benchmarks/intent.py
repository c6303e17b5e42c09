"""Measures an intent classifier on real text.

Usage: python -m benchmarks.intent MODEL DATA [microagressions.csv]

MODEL is `intent_small` or a run's intent.keras.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

import rdi_tf
from benchmarks.drop_in import read_accounts
from rdi_tf.evaluation.intervals import exact_auc

# Model-labelled, before any prediction was seen. Of 200 validation comments drawn as below, these
# mainly report, quote or object to someone else's abuse or prejudice.
_DESCRIPTIVE = (
    1, 8, 10, 11, 18, 21, 26, 30, 41, 44, 47, 52, 72, 75, 76, 82, 84, 91, 97, 119, 126, 143, 157,
    172, 175, 195,
)  # fmt: skip


def read_sets(data: Path, accounts: str | None) -> dict[str, tuple[pd.Series, np.ndarray]]:
    """Each set's texts, and which of them are descriptive."""
    comments = pd.read_csv(data / "civil_comments/validation.csv").sample(200, random_state=0)
    cad = pd.read_csv(data / "cad/comments.csv").query("counter_speech == 1 or label == 1")
    cases = pd.read_csv(data / "hatecheck/cases.csv")
    cases = cases[
        cases["functionality"].str.startswith("counter") | (cases["label_gold"] == "hateful")
    ]
    sets = {
        "Civil Comments": (comments["comment_text"], np.isin(np.arange(200), _DESCRIPTIVE)),
        "CAD": (cad["text"], (cad["counter_speech"] == 1).to_numpy()),
        "HateCheck": (cases["test_case"], (cases["label_gold"] != "hateful").to_numpy()),
    }
    if accounts is not None:
        told = read_accounts(Path(accounts))
        hate = pd.read_csv(data / "measuring_hate/test.csv").query("label == 1")["text"]
        sets["Accounts"] = pd.concat([told, hate]), np.arange(len(told) + len(hate)) < len(told)
    return sets


def main(path: str, data: str, accounts: str | None = None) -> None:
    """Prints the AUC, and for each answer how many rows got it and how many of those describe."""
    model = rdi_tf.load_model(path)
    for name, (texts, descriptive) in read_sets(Path(data), accounts).items():
        auc = exact_auc(rdi_tf.score(model, texts), descriptive)
        rows = rdi_tf.read_comments(pd.DataFrame({"text": texts, "label": 0}))
        answers = pd.Series(descriptive).groupby(model.intent_of(rows)).agg(["size", "sum"])
        print(f"{name}: {len(texts)} rows, {descriptive.sum()} descriptive, AUC {auc:.2f}")
        print(answers.set_axis(["rows", "descriptive"], axis=1), end="\n\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
