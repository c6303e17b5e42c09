"""Writes the same harmless sentences about every term, so that terms can be compared."""

import random

import pandas as pd

from rdi_tf.counterfactuals.schema import Frame, TemplateFile
from rdi_tf.counterfactuals.templates import Templates, draft, finish, forms_in

_DRAWS_PER_SENTENCE = 20


def term_grid(templates: Templates, sentences: int = 24, seed: int = 0) -> pd.DataFrame:
    """Every term, reserved or not, in each of up to `sentences` harmless sentences.

    They come from the frames that are harmless throughout, or failing those from any harmless cell.
    Test frames are preferred, since no model was trained on them.

    Returns:
        The columns `term` (each spelling of its first form), `group` (its first), `sentence` (a
        number) and `text`, ordered by term, then sentence. Empty if no harmless sentence names one.
    """
    wordings = _harmless_wordings(templates.file, sentences, random.Random(seed))
    rows = []
    for term in templates.file.primary.terms:
        for place, name in enumerate(next(iter(term.forms.values()))):
            spelling = {form: own[min(place, len(own) - 1)] for form, own in term.forms.items()}
            texts = [finish(wording, spelling) for wording in wordings]
            if not place or any(name.lower() in text.lower() for text in texts):
                rows += [(name, term.groups[0], *numbered) for numbered in enumerate(texts)]
    return pd.DataFrame(rows, columns=["term", "group", "sentence", "text"])


def _harmless_wordings(file: TemplateFile, count: int, rng: random.Random) -> list[str]:
    plain = [frame for frame in file.frames.values() if _harmless(frame)]
    unseen = [frame for frame in plain if frame.reserved == "test"]
    frames = unseen or plain or list(file.frames.values())
    shared = frozenset.intersection(*(frozenset(term.forms) for term in file.primary.terms))
    found: dict[str, None] = {}
    for turn in range(count * _DRAWS_PER_SENTENCE):
        for wording, label in zip(*draft(file, frames[turn % len(frames)], rng), strict=True):
            if not label and frozenset() < forms_in([wording]) <= shared:
                found[wording] = None
        if len(found) >= count:
            break
    return list(found)[:count]


def _harmless(frame: Frame) -> bool:
    return not any(cell.label for cell in ([frame.both] if frame.both else frame.cells.values()))
