"""Reads the unlabelled comments that both toxicity presets are trained on."""

from pathlib import Path

import pandas as pd

# News sites; YouTube, Reddit and Twitter; and Wikipedia's talk pages. cards.yaml has the licences.
TRAINING = (
    "civil_comments/train.csv",
    "civil_comments/more_train.csv",
    "measuring_hate/train.csv",
    "rare_abuse/comments.csv",
)
TESTS = ("six_labels/comments.csv", "civil_comments/test.csv", "measuring_hate/test.csv")
_ALIKE = 80


def read_traffic(data: Path) -> list[str]:
    """Returns the distinct training comments, without any that starts as a test comment does."""
    texts, tests = _texts(data, TRAINING).drop_duplicates(), _texts(data, TESTS)
    shared = _starts(texts).isin(_starts(tests))
    print(f"Training on {(~shared).sum():,} comments. {shared.sum():,} more match a test comment.")
    return list(texts[~shared])


def _texts(data: Path, files: tuple[str, ...]) -> pd.Series:
    tables = (pd.read_csv(data / file, dtype=str, keep_default_na=False) for file in files)
    rows = pd.concat([table.rename(columns={"comment_text": "text"}) for table in tables])
    return pd.Series(rows["text"])


def _starts(texts: pd.Series) -> pd.Series:
    """Keeps the first letters and digits, since copies differ in case, spacing and markup."""
    return texts.map(lambda text: "".join(filter(str.isalnum, text.lower()))[:_ALIKE])
