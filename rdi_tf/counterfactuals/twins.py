"""Writes the everyday frames out as a table, for training that is not a fix."""

import itertools
from collections.abc import Iterable

import pandas as pd

from rdi_tf.counterfactuals.everyday import Abuse, draw_everyday, sentences_of
from rdi_tf.counterfactuals.templates import load_templates


def everyday_twins(
    count: int, quoted: Iterable[str] = (), ordinary: Iterable[str] = (), *, seed: int = 0
) -> pd.DataFrame:
    """Draws abusive texts, each with a harmless twin, from the English frames that a fix trains on.

    Args:
        count: How many pairs.
        quoted: Comments whose short sentences the frames quote, as well as written statements.
        ordinary: Comments that supply the words around some quotes.
        seed: The same seed gives the same table.

    Returns:
        The columns `kind` (its name in the frames, or `cover`), `abusive` and `harmless`.

    Example:
        >>> list(rdi_tf.everyday_twins(2))
        ['kind', 'abusive', 'harmless']
    """
    abuse = Abuse(sentences_of(quoted, count), ordinary=sentences_of(ordinary, count))
    groups = itertools.islice(draw_everyday(load_templates(), abuse, seed), count)
    rows = [(group.frame, *group.text[0]) for group in groups]
    return pd.DataFrame(rows, columns=["kind", "abusive", "harmless"])
