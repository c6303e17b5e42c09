"""Reads everyday frames: the built-in English ones, and any that a user adds."""

import functools
import os
import re
from pathlib import Path

import pydantic

from rdi_tf.counterfactuals.schema import SLOT
from rdi_tf.data.comments import read_comments
from rdi_tf.errors import InputError
from rdi_tf.storage.documents import read_document

_FORMAT_VERSION = 1
_OWN_SHARE = 0.2  # Of all everyday groups, where there are built-in frames too.
_OWN_SLOTS = ("{quote}", "{insult}", "{identity.adjective}", "{identity.one}", "{identity.many}")


class Kind(pydantic.BaseModel, extra="forbid", frozen=True):
    """Frames for abuse and for its harmless counterpart, and how often they are drawn.

    A kind is `disguised` if an abuser could pass for its harmless side.
    """

    share: float
    disguised: bool = True
    abusive: list[str]
    harmless: list[str]


class Frames(pydantic.BaseModel, extra="forbid", frozen=True):
    """Everyday frames: `kinds` are taught, and `mixed` are only held. The rest are for testing."""

    format_version: int = _FORMAT_VERSION
    kinds: dict[str, Kind] = {}
    coarsened: list[str] = []
    mixed: list[str] = []
    validation: dict[str, list[str]] = {}
    disguises: dict[str, list[str]] = {}
    tests: dict[str, list[str]] = {}
    plain: dict[str, list[str]] = {}
    fillers: dict[str, list[str]] = {}


@functools.cache
def english_frames() -> Frames:
    """Returns the built-in frames, which use the fillers of the built-in English templates."""
    return read_document(Path(__file__).with_name("everyday_en.yaml"), Frames, _FORMAT_VERSION)


def with_own_frames(frames: Frames, source: str | os.PathLike[str]) -> Frames:
    """Adds the frames of a table whose `text` has slots, and whose `label` is 1 for abuse."""
    rows = read_comments(source, split_column="")
    if not rows.labelled.all():
        raise InputError(f"{rows.source}: every frame needs a label: 1 for abuse, or else 0.")
    for text in rows.text:
        for slot in re.findall(r"\{[^{}]*\}", text):
            if slot not in _OWN_SLOTS and SLOT.fullmatch(slot):
                raise InputError(
                    f"{rows.source}: {slot} is not a slot. Frames may use {', '.join(_OWN_SLOTS)}."
                )
    harmless, abusive = list(rows.text[~rows.positive]), list(rows.text[rows.positive])
    if not harmless:
        raise InputError(f"{rows.source}: at least one frame must be harmless, with the label 0.")
    # A frame that is only ever harmless would teach the model that the frame is safe.
    abusive = abusive or ["{quote}"]
    others = sum(kind.share for kind in frames.kinds.values())
    own = Kind(
        share=others * _OWN_SHARE / (1 - _OWN_SHARE) or 1, abusive=abusive, harmless=harmless
    )
    return frames.model_copy(update={"kinds": {**frames.kinds, "own": own}})
