"""Stands in for test comments where there are none."""

import dataclasses
import itertools
import random

import pandas as pd

from rdi_tf.counterfactuals.schema import SLOT, Term
from rdi_tf.counterfactuals.templates import Templates, draft, finish
from rdi_tf.data.comments import Comments, read_comments

_DRAFTS = 60


def template_sentences(templates: Templates, seed: int) -> Comments:
    """The same sentences about every identity, so that a model blind to it shows no gap at all.

    They come from the test frames, if there are any. An identity's terms take turns.
    """
    file, rng = templates.file, random.Random(seed)
    frames = [frame for frame in file.frames.values() if frame.reserved == "test"]
    frames = frames or list(file.frames.values())
    identities: dict[str, list[Term]] = {}
    for term in file.primary.terms:
        identities.setdefault(term.groups[0], []).append(term)
    rows = []
    for turn, frame in zip(range(_DRAFTS), itertools.cycle(rng.sample(frames, len(frames)))):
        for wording, label, intent in zip(*draft(file, frame, rng), templates.intents, strict=True):
            if file.primary.name not in {slot[1].lower() for slot in SLOT.finditer(wording)}:
                continue
            for identity, terms in identities.items():
                forms = terms[turn % len(terms)].forms
                text = finish(wording, {form: options[0] for form, options in forms.items()})
                rows.append((text, label, intent, identity))
    table = pd.DataFrame(rows, columns=["text", "label", "intent", "identity"])
    sentences = read_comments(table.drop(columns="identity"), intents=templates.intents)
    return dataclasses.replace(
        sentences,
        source="the templates",
        identities=pd.get_dummies(table["identity"], dtype="float32"),
        identity_source="the templates",
    )
