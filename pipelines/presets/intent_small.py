"""Trains the preset `intent_small`, which tells directed comments from descriptive ones.

Usage: python pipelines/presets/intent_small.py DATA rdi_tf/trained/intent_small.preset

Nobody has labelled real comments by intent. So the descriptive rows are mostly model-written, and
real comments get a label by rule. Real sentences are mixed into the written rows, and real harmless
comments are mostly directed, so that neither style nor harmlessness tells the intents apart.
"""

import random
import sys
from pathlib import Path
from typing import Any

import keras
import pandas as pd

import rdi_tf

BASE = "hf://sentence-transformers/all-MiniLM-L6-v2"
STEPS, BATCH_SIZE, LEARNING_RATE, RANK = 700, 32, 1.5e-4, 56
# On text unlike its training rows it leans to directed. These two were set on validation comments.
SHIFT, SURE = 0.5, 0.7
# The rows that are drawn from each training split.
SPLITS = {"measuring_hate": 19_000, "dynahate": 8000, "civil_comments": 10_000}
# The kinds of everyday frames whose harmless side describes abuse. In the rest it is directed.
ACCOUNTS = ["told", "reported", "called"]
QUOTES = ["forwarded", "relished", "answered"]
OBJECTIONS = ["embraced", "dressed", "turned", "narrated", "prefaced", "summed", "reproached"]
DESCRIBING = [*ACCOUNTS, *QUOTES, *OBJECTIONS, "countered", "moderated", "news"]
# A harmless real comment that matches TELLS is descriptive, and one that matches PREJUDICE often
# is. Any other that matches SPEECH could be either, and is left out.
TELLS = (
    r"(?i)\b(?:(?:called|calling|calls|said to|(?:yelled|shouted|screamed) at|harassed|bullied"
    r"|insulted|mocked|threatened) (?:me|my \w+)|I(?: was|'ve been| have been| got| get| had been)"
    r"(?: \w+)? (?:called|bullied|harassed|abused|assaulted|mocked|discriminated|attacked)"
    r"|(?:racist|sexist|phobic|offensive|wrong) to (?:say|call)|stop (?:calling|saying))\b"
)
PREJUDICE = (
    r"(?i)racis|sexis|phobi|bigot|prejud|discrimin|harass|bull(?:y|ied)|\bslur|stereotyp|misogyn"
    r"|semiti|hate (?:speech|crime)|hateful|hatred|intoleran"
)
SPEECH = r"(?i)[\"“]|\b(?:said|told|tells?|asked|call(?:s|ed|ing)|say(?:s|ing)?)\b"
OFTEN = 0.8


def training_rows(data: Path, count: int) -> pd.DataFrame:
    """Returns about `count` texts, whose `label` is the chance that they are descriptive."""
    names = {"comment_text": "text", "target": "label"}
    splits = {n: pd.read_csv(data / n / "train.csv").rename(columns=names) for n in SPLITS}
    real = pd.concat(rows.sample(frac=1, random_state=0)[: SPLITS[n]] for n, rows in splits.items())
    real = real.sample(frac=1, random_state=0, ignore_index=True)
    abuse, harmless = (real["text"][real["label"] == label] for label in (1, 0))
    doubted = [harmless.str.contains(pattern) for pattern in (TELLS, PREJUDICE, SPEECH)]
    plain = harmless[sum(doubted) == 0]
    every = pd.concat(splits.values()).query("label == 0")["text"]

    twins = rdi_tf.everyday_twins(3 * count, abuse, plain)
    twins = twins[~twins["kind"].str.match("cover$|twin_")]  # These kinds mix the two intents.
    # What people are told is often polite on its face, so harmless sentences are quoted too.
    polite = rdi_tf.everyday_twins(count, plain, plain, seed=1)
    frames = rdi_tf.load_templates().sample(count // 9).groupby("group").head(2)
    pairs, rest = twins[: count // 10], twins[count // 10 :]
    rng, short = random.Random(0), list(plain[plain.str.len() < 130])

    def among_real(text: str) -> str:
        while rng.random() < 0.25:
            text = " ".join(rng.sample([text, rng.choice(short)], 2))
        return text

    def drawn(texts: pd.Series, share: float) -> pd.Series:
        wanted = round(share * count)
        return texts.sample(wanted, replace=wanted > len(texts), random_state=0)

    written: list[tuple[pd.Series, Any]] = [
        (pairs["abusive"], 0),
        (pairs["harmless"], pairs["kind"].isin(DESCRIBING)),
        (drawn(rest["harmless"][rest["kind"].isin(ACCOUNTS)], 0.16), 1),
        (drawn(polite["harmless"][polite["kind"].isin(QUOTES)], 0.04), 1),
        (frames["text"], frames["intent"] == "descriptive"),
    ]
    parts = [(texts.map(among_real), label) for texts, label in written] + [
        (drawn(every[every.str.contains(TELLS)], 0.015), 1),
        (drawn(every[every.str.contains(PREJUDICE)], 0.05), OFTEN),
        (drawn(abuse, 0.2), 0),
        (drawn(plain, 0.09), 0),
    ]
    return pd.concat(pd.DataFrame({"text": texts, "label": 1.0 * label}) for texts, label in parts)


def main(data: str, out: str) -> None:
    """Trains every layer, and keeps the strongest directions of each one's change."""
    keras.utils.set_random_seed(0)
    rows = training_rows(Path(data), STEPS * BATCH_SIZE)
    model = rdi_tf.IntentClassifier.from_preset(BASE, truncate=True, sure=SURE)
    # So small a share freezes the token embeddings alone.
    recipe = rdi_tf.Recipe(
        steps=STEPS, batch_size=BATCH_SIZE, learning_rate=LEARNING_RATE, frozen=0.01
    )
    rdi_tf.train(model, rows, recipe=recipe, progress=True)
    model.shift(SHIFT)
    description = "Tells directed English comments from those that describe or quote abuse."
    rdi_tf.save_preset(model, BASE, out, description=description, rank=RANK)


if __name__ == "__main__":
    main(*sys.argv[1:])
