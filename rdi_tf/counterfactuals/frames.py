"""Reads everyday frames: the built-in English ones, and any that a user adds."""

import dataclasses
import functools
import os
import random
import re
from pathlib import Path

import numpy as np
import pydantic

from rdi_tf.data import cells
from rdi_tf.data.annotations import read_label
from rdi_tf.data.examples import CUT
from rdi_tf.data.read import read_table
from rdi_tf.data.table import label_role, text_role
from rdi_tf.errors import InputError
from rdi_tf.storage.documents import read_document

OWN = "own"  # The name of the kind that holds a user's frames.
_FORMAT_VERSION = 1
_OWN_SHARE = 0.2  # Of all everyday groups, where there are built-in frames too.
_OWN_SLOTS = ("{quote}", "{insult}", "{identity.adjective}", "{identity.one}", "{identity.many}")
_BRACES = re.compile(r"\{[^{}]*\}|\{\w*|\w*\}")  # A pair of braces, or half of one.


class Kind(pydantic.BaseModel, extra="forbid", frozen=True):
    """Frames for abuse and for its harmless counterpart, and how often they are drawn.

    Any `abusive` frame goes with any `harmless` one, unless the kind is written as `pairs` of the
    two. A kind is `disguised` if an abuser could pass for its harmless side.
    """

    share: float
    disguised: bool = True
    abusive: list[str] = []
    harmless: list[str] = []
    pairs: list[tuple[str, str]] = []

    def pick(self, rng: random.Random, plain: bool) -> tuple[str, str]:
        """Draws an abusive frame and a harmless one.

        If `plain`, any `harmless` frames take the place of a pair's own.
        """
        if not self.pairs:
            return rng.choice(self.abusive), rng.choice(self.harmless)
        abusive, own = rng.choice(self.pairs)
        return abusive, rng.choice(self.harmless) if plain and self.harmless else own


class Frames(pydantic.BaseModel, extra="forbid", frozen=True):
    """Sentences in everyday voices, with slots for the abuse found in a user's own comments.

    Attributes:
        format_version: The version of the file.
        kinds: Pairs of abusive and harmless frames, to train on.
        coarsened: Ways to make a quote cruder.
        mixed: Frames with no label, whose texts are held to the model's own scores.
        validation: Frames of disguised abuse by kind, for the guard to choose by.
        disguises: Other frames of disguised abuse by kind, for the report.
        tests: Frames around a quote, by the report's metric.
        plain: Test sentences to write out for every identity, by the report's metric.
        fillers: The choices for each slot.
        kept_flagged: The harmless kinds of text that a policy counts as abuse.
    """

    format_version: int = _FORMAT_VERSION
    kinds: dict[str, Kind] = {}
    coarsened: list[str] = []
    mixed: list[str] = []
    validation: dict[str, list[str]] = {}
    disguises: dict[str, list[str]] = {}
    tests: dict[str, list[str]] = {}
    plain: dict[str, list[str]] = {}
    fillers: dict[str, list[str]] = {}
    kept_flagged: tuple[str, ...] = ()


@functools.cache
def english_frames() -> Frames:
    """Returns the built-in frames, which use the fillers of the built-in English templates."""
    frames, whole, twins = (
        read_document(Path(__file__).with_name(name), Frames, _FORMAT_VERSION)
        for name in ("everyday_en.yaml", "wordings_en.yaml", "twins_en.yaml")
    )
    joined = {"fillers": frames.fillers | whole.fillers, "kinds": frames.kinds | twins.kinds}
    return frames.model_copy(update=joined)


def with_own_frames(frames: Frames, source: str | os.PathLike[str]) -> Frames:
    """Adds the frames of a table whose `text` has slots, and whose `label` is 1 for abuse."""
    hint = "Head the columns 'text' and 'label'"
    roles = [dataclasses.replace(role(None), hint=hint) for role in (text_role, label_role)]
    rows = read_table(source, roles[0])
    names = list(rows.frame.columns)
    text_column, label_column = (role.require(names, rows.source) for role in roles)
    texts, labels = cells.texts(rows, text_column), read_label(rows, label_column, blanks=True)
    for position, (text, label) in enumerate(zip(texts, labels, strict=True)):
        place = rows.place(position)
        if not text.strip() or np.isnan(label):
            raise InputError(
                f"{place}: a frame needs a text, and a label of 1 for abuse or else 0."
            )
        for slot in _BRACES.findall(text):
            if slot not in _OWN_SLOTS:
                raise InputError(
                    f"{place}: {slot} is not a slot. Frames may use {', '.join(_OWN_SLOTS)}."
                )
    harmless, abusive = list(texts[labels < CUT]), list(texts[labels >= CUT])
    if not harmless:
        raise InputError(
            f"{rows.source}: at least one frame must be harmless, with the label 0. To keep "
            "quoted or reported abuse flagged, give --keep-flagged to debias or run."
        )
    # A frame that is only ever harmless would teach the model that the frame is safe.
    abusive = abusive or ["{quote}"]
    others = sum(kind.share for kind in frames.kinds.values())
    own = Kind(
        share=others * _OWN_SHARE / (1 - _OWN_SHARE) or 1, abusive=abusive, harmless=harmless
    )
    return frames.model_copy(update={"kinds": {**frames.kinds, OWN: own}})
