"""Streams real comments, their swaps and counterfactual groups through `tf.data`."""

import itertools
import random
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
import tensorflow as tf

from rdi_tf.counterfactuals.framing import draw_framed
from rdi_tf.counterfactuals.swaps import Swapper
from rdi_tf.counterfactuals.templates import Group, Templates, draw_groups, load_templates
from rdi_tf.data.examples import Examples
from rdi_tf.data.sampling import Sampler
from rdi_tf.defaults import BATCH_SIZE
from rdi_tf.errors import InputError
from rdi_tf.methods import base as parts


def comment_dataset(
    comments: Examples,
    batch_size: int = BATCH_SIZE,
    *,
    seed: int = 0,
    balance: str = "none",
    identities: bool = False,
) -> tf.data.Dataset:
    """One epoch of `(text, label, weight)` batches, bucketed by length, reshuffled each time.

    Args:
        comments: The rows.
        batch_size: Rows a step.
        seed: The same seed gives the same batches.
        balance: `label` makes half of each batch toxic. `identity` also halves each half, between
            rows whose highest identity score is 0.5 or more and the rest. An epoch then covers
            the toxic rows, and takes non-toxic ones that the last did not.
        identities: Carry the rows' identities too, for a method of `RDIModel` that needs them.
    """
    _check_positive(batch_size=batch_size, comments=len(comments))
    if identities:
        _check_positive(identities=comments.identities.shape[1])
    sampler, named = Sampler(comments, batch_size, balance), _identities(comments)
    epochs = sampler.epochs(np.random.default_rng([seed, epoch]) for epoch in itertools.count())

    def x_of(text: Any, columns: Any) -> Any:
        return {parts.REPLAY: text, parts.IDENTITIES: columns} if identities else text

    def epoch() -> Iterator[tuple[Any, ...]]:
        for rows in next(epochs):
            x = x_of(list(comments.text[rows]), named[rows])
            yield x, comments.label[rows], comments.weight[rows]

    x_spec = x_of(_spec(tf.string), _spec(tf.float32, named.shape[1]))
    signature = (x_spec, _spec(tf.float32), _spec(tf.float32))
    return (
        tf.data.Dataset.from_generator(epoch, output_signature=signature)
        .apply(tf.data.experimental.assert_cardinality(sampler.batches))
        .apply(_prefetched)
    )


def rdi_dataset(
    comments: Examples | None,
    templates: Templates | None = None,
    *,
    weights: pd.Series | None = None,
    batch_size: int = BATCH_SIZE,
    groups: int = 4,
    framed: int = 0,
    seed: int = 0,
    balance: str = "none",
    swaps: float = 1.0,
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
        framed: More groups a step, each a short real comment inside one of the templates'
            `framings`. There are none if there is no framing, or no short toxic comment.
        seed: The same seed gives the same batches.
        balance: Of the real rows, as in `comment_dataset`.
        swaps: The share of those rows that get their swap. Less saves time.
    """
    _check_positive(groups=groups)
    if framed < 0:
        raise InputError(f"`framed` is {framed}; it must be 0 or more.")
    chosen = templates or load_templates()
    table: dict[Any, float] = {} if weights is None else weights.to_dict()
    swapper = Swapper(chosen.file.primary)

    def draw() -> Iterator[list[Group]]:
        written = draw_groups(chosen, seed)
        real = iter(()) if comments is None else draw_framed(chosen, comments, seed)
        while True:
            yield [*itertools.islice(written, groups), *itertools.islice(real, framed)]

    return counterfactual_dataset(
        comments,
        draw,
        lambda text, toxic, rng: (
            swapper.swap(text, rng) if not toxic and rng.random() < swaps else None
        ),
        weigh=lambda group: _weights(group, chosen.intents, table),
        batch_size=batch_size,
        seed=seed,
        balance=balance,
    )


def counterfactual_dataset(
    comments: Examples | None,
    draw: Callable[[], Iterator[list[Group]]],
    swap: Callable[[str, bool, random.Random], str | None],
    *,
    weigh: Callable[[Group], list[list[float]]] = lambda group: [[1.0, 1.0]] * 2,
    batch_size: int,
    seed: int,
    balance: str,
) -> tf.data.Dataset:
    """The batches of any task.

    Args:
        comments: Real rows to replay.
        draw: Starts a stream of each step's groups.
        swap: From a real row's text and whether it is positive, to its counterfactual or None.
        weigh: The `[2, 2]` weights of a group's cells.
        batch_size: As in `comment_dataset`.
        seed: Likewise.
        balance: Likewise.
    """
    _check_positive(batch_size=batch_size)
    if comments is not None:
        _check_positive(comments=len(comments))
    sampler = None if comments is None else Sampler(comments, batch_size, balance)
    named = np.zeros((0, 0), np.float32) if comments is None else _identities(comments)

    def replay() -> Iterator[tuple[Any, ...]]:
        if comments is None or sampler is None:
            yield from itertools.repeat(([], [], named, [], []))
            return
        choices, positive = random.Random(seed), comments.positive
        for epoch in sampler.epochs(itertools.repeat(np.random.default_rng(seed))):
            for rows in epoch:
                text = list(comments.text[rows])
                swapped = [swap(*row, choices) for row in zip(text, positive[rows], strict=True)]
                yield text, swapped, named[rows], comments.label[rows], comments.weight[rows]

    def batches() -> Iterator[tuple[Any, ...]]:
        numbers: dict[str, int] = {}

        def primary(group: Group) -> list[int]:
            known = [numbers.setdefault(term.groups[0], len(numbers)) for term in group.terms]
            return known or [-1, -1]

        for (text, swapped, identities, label, weight), batch in zip(replay(), draw(), strict=True):
            x = {
                parts.REPLAY: text,
                parts.IDENTITIES: identities,
                parts.SWAPPED: [other or "" for other in swapped],
                parts.HAS_SWAP: [other is not None for other in swapped],
                parts.GROUPS: [group.text for group in batch],
                parts.GROUP_LABELS: [[group.labels] * 2 for group in batch],
                parts.GROUP_WEIGHTS: [weigh(group) for group in batch],
                parts.GROUP_PRIMARY: [primary(group) for group in batch],
            }
            yield {name: x[name] for name in x_spec}, label, weight

    x_spec = {
        parts.REPLAY: _spec(tf.string),
        parts.SWAPPED: _spec(tf.string),
        parts.HAS_SWAP: _spec(tf.bool),
        parts.GROUPS: _spec(tf.string, 2, 2),
        parts.GROUP_LABELS: _spec(tf.float32, 2, 2),
        parts.GROUP_WEIGHTS: _spec(tf.float32, 2, 2),
        parts.GROUP_PRIMARY: _spec(tf.int32, 2),
    }
    if named.shape[1]:
        x_spec[parts.IDENTITIES] = _spec(tf.float32, named.shape[1])
    signature = (x_spec, _spec(tf.float32), _spec(tf.float32))
    # `repeat` is never reached, but tells Keras that the data has no end.
    endless = tf.data.Dataset.from_generator(batches, output_signature=signature).repeat()
    return _prefetched(endless)


def _identities(comments: Examples) -> np.ndarray:
    return comments.identities.to_numpy(np.float32)


def _weights(group: Group, intents: tuple[str, str], table: dict[Any, float]) -> list[list[float]]:
    """Each cell takes the weight of the most specific identity that the data has a column for."""
    identities = {identity for identity, _, _ in table}
    columns = [next(iter(term.columns(identities)), None) for term in group.terms]
    columns = columns or [None, None]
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
