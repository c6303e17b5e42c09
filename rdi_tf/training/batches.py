"""Streams real comments, their swaps and counterfactual groups through `tf.data`."""

import itertools
import random
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import tensorflow as tf

from rdi_tf.counterfactuals.swaps import Swapper
from rdi_tf.counterfactuals.templates import Group, Templates, draw_groups, load_templates
from rdi_tf.data.comments import Comments
from rdi_tf.defaults import BATCH_SIZE
from rdi_tf.errors import InputError
from rdi_tf.training import step as parts

# Batches are cut from pools of this many, each sorted by length. That bounds padding without fixed
# bucket edges, and leaves an epoch one short batch at most.
_POOL = 50


def comment_dataset(
    comments: Comments, batch_size: int = BATCH_SIZE, *, seed: int = 0
) -> tf.data.Dataset:
    """One epoch of `(text, label, weight)` batches, bucketed by length, reshuffled each time."""
    _check_positive(batch_size=batch_size, comments=len(comments))
    epochs = itertools.count()

    def epoch() -> Iterator[tuple[np.ndarray, ...]]:
        for rows in _bucketed(comments, batch_size, np.random.default_rng([seed, next(epochs)])):
            yield comments.text[rows], comments.label[rows], comments.weight[rows]

    signature = (_spec(tf.string), _spec(tf.float32), _spec(tf.float32))
    return (
        tf.data.Dataset.from_generator(epoch, output_signature=signature)
        .apply(tf.data.experimental.assert_cardinality(-(-len(comments) // batch_size)))
        .apply(_prefetched)
    )


def rdi_dataset(
    comments: Comments | None,
    templates: Templates | None = None,
    *,
    weights: pd.Series | None = None,
    batch_size: int = BATCH_SIZE,
    groups: int = 4,
    seed: int = 0,
) -> tf.data.Dataset:
    """Batches for `RDIModel.fit`, without end: pass `steps_per_epoch`, or `take` some.

    Args:
        comments: Real rows to replay. Each non-toxic one that names an identity comes with a swap;
            a toxic one does not, since a stereotype may stop being abuse when its target changes.
            None trains on templates alone, as the paper does, which costs much accuracy.
        templates: Default: the built-in set. Nothing reserved is used.
        weights: From `error_weights`. A cell that it lacks has weight 1.
        batch_size: Real rows a step.
        groups: Counterfactual groups a step, of four sentences each.
        seed: The same seed gives the same batches.
    """
    _check_positive(batch_size=batch_size, groups=groups)
    if comments is not None:
        _check_positive(comments=len(comments))
    chosen = templates or load_templates()
    table: dict[Any, float] = {} if weights is None else weights.to_dict()

    def batches() -> Iterator[tuple[Any, ...]]:
        drawn = draw_groups(chosen, seed)
        for text, swaps, label, weight in _replay(comments, chosen, batch_size, seed):
            batch = list(itertools.islice(drawn, groups))
            x = {
                parts.REPLAY: text,
                parts.SWAPPED: [swap or "" for swap in swaps],
                parts.HAS_SWAP: [swap is not None for swap in swaps],
                parts.GROUPS: [group.text for group in batch],
                parts.GROUP_LABELS: [[group.labels] * 2 for group in batch],
                parts.GROUP_WEIGHTS: [_weights(group, chosen.intents, table) for group in batch],
            }
            yield x, label, weight

    x_spec = {
        parts.REPLAY: _spec(tf.string),
        parts.SWAPPED: _spec(tf.string),
        parts.HAS_SWAP: _spec(tf.bool),
        parts.GROUPS: _spec(tf.string, 2, 2),
        parts.GROUP_LABELS: _spec(tf.float32, 2, 2),
        parts.GROUP_WEIGHTS: _spec(tf.float32, 2, 2),
    }
    signature = (x_spec, _spec(tf.float32), _spec(tf.float32))
    # `repeat` is never reached, but tells Keras that the data has no end.
    endless = tf.data.Dataset.from_generator(batches, output_signature=signature).repeat()
    return _prefetched(endless)


def _replay(
    comments: Comments | None, templates: Templates, batch_size: int, seed: int
) -> Iterator[tuple[Any, ...]]:
    if comments is None:
        yield from itertools.repeat(([], [], [], []))
        return
    swapper, choices = Swapper(templates.file.primary), random.Random(seed)
    order, toxic = np.random.default_rng(seed), comments.toxic
    while True:
        for rows in _bucketed(comments, batch_size, order):
            swaps = [None if toxic[i] else swapper.swap(comments.text[i], choices) for i in rows]
            yield comments.text[rows], swaps, comments.label[rows], comments.weight[rows]


def _bucketed(comments: Comments, size: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    order = rng.permutation(len(comments))
    for start in range(0, len(order), size * _POOL):
        pool = order[start : start + size * _POOL]
        pool = pool[np.argsort([len(text) for text in comments.text[pool]], kind="stable")]
        for first in rng.permutation(range(0, len(pool), size)):
            yield pool[first : first + size]


def _weights(group: Group, intents: tuple[str, str], table: dict[Any, float]) -> list[list[float]]:
    """Each cell takes the weight of the most specific identity that the data has a column for."""
    identities = {identity for identity, _, _ in table}
    columns = [next(iter(term.columns(identities)), None) for term in group.terms]
    cells = list(zip(intents, group.labels, strict=True))
    return [[table.get((column, *cell), 1.0) for cell in cells] for column in columns]


def _prefetched(dataset: tf.data.Dataset) -> tf.data.Dataset:
    # There is nothing here to tune, and closing an iterator waits for the tuner's thread, whose
    # sleeps keep doubling: a short `fit` could take twice as long.
    options = tf.data.Options()
    options.autotune.enabled = False
    return dataset.prefetch(2).with_options(options)


def _spec(dtype: tf.DType, *inner: int) -> tf.TensorSpec:
    return tf.TensorSpec([None, *inner], dtype)


def _check_positive(**counts: int) -> None:
    for name, count in counts.items():
        if count < 1:
            raise InputError(f"`{name}` counts {count}; at least 1 is needed.")
