"""Changes the intent of real comments, by framing them as endorsed, or as reported or rejected."""

import random
from collections.abc import Iterator

import numpy as np

from rdi_tf.counterfactuals.swaps import Swapper
from rdi_tf.counterfactuals.templates import HOLE, Group, Templates, render
from rdi_tf.data.examples import Examples
from rdi_tf.data.texts import sizes_of

# A label belongs to a whole comment, so only one short enough to quote whole can be framed.
_MOST_BYTES = 160
_TOXIC_SHARE = 0.75


def quotable(comments: Examples) -> np.ndarray:
    """Which comments are short, and quote nothing themselves."""
    sizes = sizes_of(comments.text)
    short: np.ndarray = (sizes > 0) & (sizes <= _MOST_BYTES)
    short[short] = [not set(text) & set('"“”') for text in comments.text[short]]
    return short


def draw_framed(
    templates: Templates, comments: Examples, seed: int, swaps: bool = True
) -> Iterator[Group]:
    """Yields groups of a comment and its swap, under both intents.

    There is no end to them, unless there is no framing or no toxic comment to frame: then there are
    none. A comment stands in for its own swap if it names no identity, if `swaps` is off, or if it
    is toxic, since a stereotype may stop being abuse when its target changes.
    """
    file, rng, short = templates.file, random.Random(seed), quotable(comments)
    names = [name for name, framing in file.framings.items() if not framing.reserved]
    texts = {toxic: comments.text[short & (comments.positive == toxic)] for toxic in (False, True)}
    swapper = Swapper(file.primary)
    while names and len(texts[True]):
        toxic = rng.random() < _TOXIC_SHARE or not len(texts[False])
        name, comment = rng.choice(names), texts[toxic][rng.randrange(len(texts[toxic]))]
        frames, labels = render(file, file.framings[name], rng)
        # Drawn even if unused, so that a seed frames the same comments with and without swaps.
        swapped = swapper.swap(comment, rng)
        pair = (comment, swapped if swapped and swaps and not toxic else comment)
        text = [[frame.replace(HOLE, inner) for frame in frames] for inner in pair]
        yield Group(name, (), text, labels if toxic else [0, 0])
