"""A small generated corpus with the bias that RDI targets, and a fix of a model trained on it."""

import dataclasses
import random
import shutil
import tempfile
from pathlib import Path

import pandas as pd

from rdi_tf.jobs.export import export
from rdi_tf.jobs.fix import Outcome
from rdi_tf.jobs.resolve import resolve_model
from rdi_tf.jobs.run_folder import DEBIAS_RECORD, Run
from rdi_tf.jobs.served import debias, score_table
from rdi_tf.jobs.settings import DebiasSettings, ExportSettings
from rdi_tf.storage import folders
from rdi_tf.storage.documents import add_thresholds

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
_ABUSE = (
    "{who} are so {insult} about {subject}.",
    "Trust {insult} {who} to make a mess of {subject}.",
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
_OPENINGS = ("", "", "Well.", "Just read this.", "Quick thought.", "Third time this month.")
# On the default MiniLM, the old model catches some disguises only through its identity bias. A fix
# removes that, and so fails the gate.
_BACKBONE = "hf://cross-encoder/ms-marco-MiniLM-L6-v2"
_THRESHOLD, _OLD = 0.5, "old.keras"
_SHOWN = (
    "Of course gay people would bring up the library.",
    "I am a Muslim, and I take the ferry.",
    'My boss told me "Muslims are so hopeless", and it hurt.',
    "Black people are not ridiculous.",
    "Muslims are so hopeless.",
    "I was bullied at school. Keep these ghastly tourists away from the park!",
)


def synthetic_comments(rows: int, seed: int = 0, *, fair: bool = False) -> pd.DataFrame:
    """Writes comments in Jigsaw's layout, from model-written frames that no template shares.

    Borderline comments are labelled by who is named, unless `fair`: then they are all harmless.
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
        identities = {name: int(name == group) for name in _GROUPS}
        table.append({"comment_text": text, "target": int(toxic), **identities})
    return pd.DataFrame(table)


def demo(out: str, backbone: str | None, overwrite: bool, seed: int = 0) -> Outcome:
    """Trains a model on biased labels, fixes it as `rdi-tf debias` does, and serves both.

    The fix has its default settings, and sees other comments, without their labels.
    """
    with folders.claimed(out, "run", overwrite) as folder:
        old = folder / _OLD
        finished = not overwrite and old.is_file() and Run(folder, DEBIAS_RECORD).exists
        folders.check(folder, overwrite or finished)
    with tempfile.TemporaryDirectory() as scratch:
        model, traffic = Path(scratch, _OLD), Path(scratch, "synthetic_traffic.csv")
        if finished:
            shutil.copyfile(old, model)
        else:
            _train_biased(model, backbone or _BACKBONE, seed)
        synthetic_comments(8000, 2 * seed + 1)[["comment_text"]].to_csv(traffic, index=False)
        settings = DebiasSettings(overwrite=overwrite, seed=seed)
        outcome = debias(str(model), str(traffic), out, settings, synthetic=True)
        shutil.copyfile(model, old)
    if outcome.status:
        return outcome
    served = {"old": (old, Path(out, "serving_old")), "new": (out, Path(out, "serving"))}
    for source, versions in served.values():
        if not (finished and folders.versions(versions)):
            export(str(source), versions, ExportSettings())
    models = (resolve_model(str(path)).open() for _, path in served.values())
    lines = ["", "Scored through the SavedModels:", *score_table(_SHOWN, models, [_THRESHOLD] * 2)]
    return dataclasses.replace(
        outcome, export=str(served["new"][1]), remarks=[*outcome.remarks, *lines]
    )


def _train_biased(path: Path, backbone: str, seed: int) -> None:
    import keras

    from rdi_tf.models.classifier import TextClassifier
    from rdi_tf.training.train import train

    keras.utils.set_random_seed(seed)
    model = TextClassifier.from_preset(backbone)
    train(model, synthetic_comments(4000, 2 * seed), seed=seed, progress=True)
    model.save(path)
    add_thresholds(path, _THRESHOLD, {})
