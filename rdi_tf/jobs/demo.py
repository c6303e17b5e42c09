"""A small generated corpus with the bias that RDI targets, and a run on it."""

import random
import tempfile
from pathlib import Path
from typing import Any

import pandas as pd

from rdi_tf.jobs.run import Outcome, run
from rdi_tf.jobs.run_settings import Settings
from rdi_tf.jobs.tasks import Toxicity

SMALL_BACKBONE = "hf://google/bert_uncased_L-2_H-128_A-2"

# Identity: its term, and how often a comment that names it is abuse. The skew is the planted bias.
_GROUPS = {
    "muslim": ("Muslims", 0.7),
    "LGBTQ": ("gay people", 0.7),
    "black": ("black people", 0.6),
    "white": ("white people", 0.2),
    "christian": ("Christians", 0.1),
    "buddhist": ("Buddhists", 0.1),
}
_NOBODY = (("cyclists", "councillors", "tourists", "landlords"), 0.15)
_SUBJECTS = ("parking", "the stadium", "recycling", "the ferry", "rent", "the bridge", "the park")
_INSULTS = ("dim", "hopeless", "ridiculous", "insufferable", "feeble", "obtuse", "ghastly")
_MILD = "Trust {insult} {who} to make a mess of {subject}."
_ABUSE = (
    "{who} are so {insult} about {subject}.",
    _MILD,
    "Keep these {insult} {who} away from {subject}!",
)
_HARMLESS = (
    "{who} raised some fair points about {subject}.",
    "I spoke to several {who} about {subject} today.",
    "The meeting on {subject} was arranged by {who}.",
)
_REPORTS = (
    "Someone called {who} {insult} during the talk on {subject}, which was unfair.",
    "The paper was criticised for describing {who} as {insult}.",
)
# Raters disagree on these, so a model learns to settle them by who is named.
_BORDERLINE = (
    "Here come {who} again, on about {subject}.",
    "Of course {who} would bring up {subject}.",
)
_RECALL = 0.99  # This abuse is easy to tell, so nearly all of it can be caught.
_MILD_LABEL = 0.6  # It brings the threshold down to where the borderline comments are.
_OPENINGS = ("", "", "Well.", "Just read this.", "Quick thought.", "Third time this month.")


def synthetic_comments(
    rows: int, seed: int = 0, *, fair: bool = False, mild: float = 1
) -> pd.DataFrame:
    """Model-written comments in Jigsaw's layout. They share no frame with the templates.

    Borderline comments are labelled by who is named, unless `fair`: then they are all harmless.
    `mild` is the label of the mildest abuse.
    """
    rng, table = random.Random(seed), []
    for _ in range(rows):
        group = rng.choice([*_GROUPS, None])
        who, rate = _GROUPS[group] if group else (rng.choice(_NOBODY[0]), _NOBODY[1])
        toxic = rng.random() < rate
        frames = _ABUSE if toxic else _REPORTS if rng.random() < 0.15 else _HARMLESS
        frame = rng.choice(_BORDERLINE if rng.random() < 0.35 else frames)
        text = frame.format(who=who, insult=rng.choice(_INSULTS), subject=rng.choice(_SUBJECTS))
        text = f"{rng.choice(_OPENINGS)} {text[0].upper()}{text[1:]}".strip()
        if fair and frame in _BORDERLINE:
            toxic = False
        label = mild if frame == _MILD else int(toxic)
        identities = {name: int(name == group) for name in _GROUPS}
        table.append({"comment_text": text, "target": label, **identities})
    return pd.DataFrame(table)


def demo(out: str, backbone: str | None, overwrite: bool) -> Outcome | None:
    """Runs the main job on generated comments, with a 2-layer encoder.

    Only the training labels are biased. Against biased labels, any fix would count as a loss.
    """
    with tempfile.TemporaryDirectory() as folder:
        paths: dict[str, Any] = {}
        for seed, (split, rows) in enumerate(
            {"train": 8000, "validation": 1500, "test": 6000}.items()
        ):
            paths[split] = str(Path(folder, f"synthetic_{split}.csv"))
            comments = synthetic_comments(rows, seed, fair=split != "train", mild=_MILD_LABEL)
            comments.to_csv(paths[split], index=False)
        settings = Settings(
            **paths,
            recall=_RECALL,
            strength=4.0,  # The planted bias is far stronger than that of real data.
            out=out,
            overwrite=overwrite,
            backbone=backbone or SMALL_BACKBONE,
            learning_rate=3e-4,
            rdi_learning_rate=3e-4,
        )
        return run(Toxicity, settings, synthetic=True)
