"""Streams real comments, their swaps and counterfactual groups through `tf.data`."""

import itertools
import random
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
import tensorflow as tf

from rdi_tf.counterfactuals.everyday import Abuse, draw_everyday
from rdi_tf.counterfactuals.swaps import Swapper, draw_framed, toxic_quotes
from rdi_tf.counterfactuals.templates import Group, Templates, draw_groups, load_templates
from rdi_tf.data.comments import as_rows
from rdi_tf.data.contrast import Contrast, read_contrast
from rdi_tf.data.examples import CUT, Examples
from rdi_tf.data.sampling import Sampler
from rdi_tf.data.tensors import as_examples, buffers
from rdi_tf.defaults import BATCH_SIZE
from rdi_tf.errors import InputError
from rdi_tf.methods import base as parts
from rdi_tf.methods.weights import for_templates
from rdi_tf.training.recipes import Recipe, known

# From a real row's text and whether it is positive, to its counterfactual or None.
Swap = Callable[[str, bool, random.Random], str | None]
# From a group to the `[2, 2]` weights of its cells.
Weigh = Callable[[Group], list[list[float]]]

_BUFFER_ROWS = 512
_RDI = Recipe.named("rdi")


def comment_dataset(
    comments: Any,
    batch_size: int = BATCH_SIZE,
    *,
    seed: int = 0,
    balance: str = "none",
    identities: bool = False,
) -> tf.data.Dataset:
    """Makes one epoch of `(text, label, weight)` batches, by length, reshuffled each time.

    Args:
        comments: A path, a DataFrame, a finite dataset or `Comments`.
        batch_size: Rows a step.
        seed: The same seed gives the same batches.
        balance: `label` makes half of each batch toxic. `identity` also halves each half, between
            rows whose highest identity score is 0.5 or more and the rest. An epoch then covers
            the toxic rows, and takes non-toxic ones that the last did not.
        identities: Carry the rows' identities too, for a method of `RDIModel` that needs them.
    """
    comments = as_rows(comments)
    _check_positive(batch_size=batch_size, comments=len(comments))
    if identities:
        _check_positive(identities=comments.identities.shape[1])
    sampler, real = Sampler(comments, batch_size, balance), _Columns(comments, identities)
    epochs = sampler.epochs(np.random.default_rng([seed, epoch]) for epoch in itertools.count())

    def x_of(text: Any, rest: dict[str, Any]) -> Any:
        return {parts.REPLAY: text, **rest} if rest else text

    def epoch() -> Iterator[tuple[Any, ...]]:
        for rows in next(epochs):
            yield x_of(list(comments.text[rows]), real.parts(rows)), real.y[rows], real.weight[rows]

    signature = (x_of(_spec(tf.string), real.specs), _spec(tf.float32), _spec(tf.float32))
    return (
        tf.data.Dataset.from_generator(epoch, output_signature=signature)
        .apply(tf.data.experimental.assert_cardinality(sampler.batches))
        .apply(_prefetched)
    )


def rdi_dataset(
    comments: Any,
    templates: Templates | None = None,
    *,
    weights: pd.Series | None = None,
    batch_size: int = _RDI.batch_size,
    groups: int = _RDI.per_step(_RDI.groups),
    framed: int = _RDI.per_step(_RDI.framed),
    everyday: int = _RDI.per_step(_RDI.everyday),
    abuse: Abuse | None = None,
    seed: int = 0,
    balance: str = "none",
    swaps: float = _RDI.swaps,
    contrast: Any = None,
    contrast_rows: int = _RDI.per_step(_RDI.contrast),
) -> tf.data.Dataset:
    """Makes endless batches for `RDIModel.fit`. The defaults are those of the measured recipe.

    Args:
        comments: Real rows to replay: `Comments`, or anything that `read_comments` takes.
            Each non-toxic one that names an identity comes with a swap;
            a toxic one does not, since a stereotype may stop being abuse when its target changes.
            None trains on templates alone, as the paper does, which costs much accuracy.
            A `tf.data.Dataset` of `(text, label)` or `(text, label, weight)`, batched or not, is
            read in its own order, about 512 rows at a time, and from its start whenever it ends.
            Framed comments then come from the rows in hand, and the batches carry no identities.
        templates: Default: the built-in set. Nothing reserved is used.
        weights: From `error_weights`. A cell that it lacks has weight 1.
        batch_size: Real rows a step, however a stream was batched.
        groups: Counterfactual groups a step, of four sentences each.
        framed: More groups a step, each a short real comment inside one of the templates'
            `framings`. There are none if there is no framing, or no short toxic comment.
        everyday: More groups a step, from the templates' everyday frames, or else their others.
            With any, real rows are not batched by length.
        abuse: Real sentences and words for those frames. Default: short toxic comments.
        seed: The same seed gives the same batches.
        balance: The balance of the real rows, as in `comment_dataset`. Not for a stream.
        swaps: The share of those rows that get their swap. Less saves time. With 0, framed
            comments get none either.
        contrast: Your own labelled rows and pairs: anything that `read_contrast` takes. They are
            trained on as templates are, and never count in the task's loss or the metrics.
        contrast_rows: About how many of them a step.
    """
    _check_positive(groups=groups, batch_size=batch_size, contrast_rows=contrast_rows)
    contrast = None if contrast is None else read_contrast(contrast)
    for name, count in (("framed", framed), ("everyday", everyday)):
        if count < 0:
            raise InputError(f"`{name}` is {count}; it must be 0 or more.")
    chosen = templates or load_templates()
    streamed = isinstance(comments, tf.data.Dataset) and not isinstance(comments.element_spec, dict)
    if comments is not None and not streamed:
        comments = as_rows(comments, chosen.intents)
    table: dict[Any, float] = {} if weights is None else for_templates(weights, chosen).to_dict()
    swapper = Swapper(chosen.file.primary)

    def draw(rows: Examples | None, seed: int) -> Iterator[list[Group]]:
        written = draw_groups(chosen, seed)
        real = iter(()) if rows is None else draw_framed(chosen, known(rows), seed, swaps > 0)
        toxic = [] if rows is None or abuse else toxic_quotes(rows)
        natural = draw_everyday(chosen, abuse or Abuse(toxic), seed)
        while True:
            counts = (
                (written, groups),
                (real, framed),
                (natural if chosen.everyday.kinds else written, everyday),
            )
            yield [group for drawn, count in counts for group in itertools.islice(drawn, count)]

    def swap(text: str, toxic: bool, rng: random.Random) -> str | None:
        return swapper.swap(text, rng) if not toxic and rng.random() < swaps else None

    def weigh(group: Group) -> list[list[float]]:
        return _weights(group, chosen.intents, table)

    if not streamed:
        batches = counterfactual_dataset(
            comments,
            lambda: draw(comments, seed),
            swap,
            weigh=weigh,
            batch_size=batch_size,
            seed=seed,
            balance=balance,
            # Grouping would put a row's repeats in one step, part mixed texts from real ones, and
            # let one step of long comments set the peak of memory.
            by_length=not everyday,
        )
        return _with_contrast(batches, contrast, contrast_rows, seed)
    if balance != "none":
        raise InputError(
            f"`balance` is {balance!r}, and a tf.data stream cannot be balanced here. Balance it "
            "with `tf.data.Dataset.sample_from_datasets`, or pass the result of `read_comments`."
        )
    steps = max(_BUFFER_ROWS // batch_size, 1)

    def of_buffer(number: int, *columns: np.ndarray) -> Iterator[tuple[Any, ...]]:
        rows, own_seed = as_examples(*columns), seed + (int(number) << 32)
        order = np.split(np.arange(len(rows)), range(batch_size, len(rows), batch_size))
        return _batches(rows, order, draw(rows, own_seed), swap, weigh, own_seed)

    # The stream stays in the graph: a generator that iterated over it could deadlock.
    batches = (
        buffers(comments, steps * batch_size)
        .enumerate()
        .flat_map(
            lambda number, columns: tf.data.Dataset.from_generator(
                of_buffer, args=(number, *columns), output_signature=_signature({})
            )
        )
    )
    return _with_contrast(_prefetched(batches.repeat()), contrast, contrast_rows, seed)


def recipe_dataset(
    rows: Examples,
    templates: Templates,
    recipe: Recipe,
    seed: int,
    weights: pd.Series | None = None,
    contrast: Contrast | None = None,
    abuse: Abuse | None = None,
) -> tf.data.Dataset:
    """Makes the batches of plain text that `recipe` trains on."""
    shared: dict[str, Any] = {"batch_size": recipe.batch_size, "balance": recipe.balance}
    if not recipe.groups:
        return comment_dataset(rows, seed=seed, identities=recipe.identities, **shared)
    return rdi_dataset(
        rows if recipe.replay else None,
        templates,
        weights=weights,
        groups=recipe.per_step(recipe.groups),
        framed=recipe.per_step(recipe.framed),
        everyday=recipe.per_step(recipe.everyday),
        abuse=abuse,
        seed=seed,
        swaps=recipe.swaps,
        contrast=contrast,
        contrast_rows=recipe.per_step(recipe.contrast),
        **shared,
    )


def counterfactual_dataset(
    comments: Examples | None,
    draw: Callable[[], Iterator[list[Group]]],
    swap: Swap,
    *,
    weigh: Weigh = lambda group: [[1.0, 1.0]] * 2,
    batch_size: int,
    seed: int,
    balance: str,
    by_length: bool = True,
) -> tf.data.Dataset:
    """Makes the endless batches of any task, as `rdi_dataset` does for comments.

    `draw` starts a stream that yields each step's groups. `by_length` is as for `Sampler`.
    """
    _check_positive(batch_size=batch_size)
    if comments is not None and not isinstance(comments, Examples):
        raise InputError(
            f"the rows are a {type(comments).__name__}. Read them with `read_comments` or "
            "`read_pairs` first."
        )
    if comments is not None:
        _check_positive(comments=len(comments))
    sampler = None if comments is None else Sampler(comments, batch_size, balance, by_length)

    def batches() -> Iterator[tuple[Any, ...]]:
        order: Iterable[np.ndarray] = itertools.repeat(np.arange(0))
        if sampler is not None:
            epochs = sampler.epochs(itertools.repeat(np.random.default_rng(seed)))
            order = itertools.chain.from_iterable(epochs)
        return _batches(comments, order, draw(), swap, weigh, seed)

    signature = _signature({} if comments is None else _Columns(comments).specs)
    # `repeat` is never reached, but tells Keras that the data has no end.
    endless = tf.data.Dataset.from_generator(batches, output_signature=signature).repeat()
    return _prefetched(endless)


def _batches(
    comments: Examples | None,
    order: Iterable[np.ndarray],
    drawn: Iterator[list[Group]],
    swap: Swap,
    weigh: Weigh,
    seed: int,
) -> Iterator[tuple[Any, ...]]:
    """Yields one batch for each array of row numbers in `order`."""
    choices, numbers = random.Random(seed), dict[str, int]()
    real = None if comments is None else _Columns(comments)

    def primary(group: Group) -> list[int]:
        known = [numbers.setdefault(term.groups[0], len(numbers)) for term in group.terms]
        return known or [-1, -1]

    for rows, groups in zip(order, drawn, strict=False):
        text, label, weight, rest = [], np.zeros(0), np.zeros(0), {}
        swapped: list[str | None] = []
        if comments is not None and real is not None:
            text, label, weight = list(comments.text[rows]), real.y[rows], real.weight[rows]
            swapped = [swap(*row, choices) for row in zip(text, real.suspect[rows], strict=True)]
            rest = real.parts(rows)
        x: dict[str, Any] = {
            parts.REPLAY: text,
            parts.SWAPPED: [other or "" for other in swapped],
            parts.HAS_SWAP: [other is not None for other in swapped],
            parts.GROUPS: [group.text for group in groups],
            parts.GROUP_LABELS: [[group.labels] * 2 for group in groups],
            parts.GROUP_WEIGHTS: [weigh(group) for group in groups],
            parts.GROUP_QUOTING: [group.quoting for group in groups],
            parts.GROUP_PRIMARY: [primary(group) for group in groups],
        }
        yield x | rest, label, weight


def _with_contrast(
    batches: tf.data.Dataset, contrast: Contrast | None, size: int, seed: int
) -> tf.data.Dataset:
    """Adds contrast rows two by two, so that no cut among replicas parts a pair."""
    if contrast is None:
        return batches

    def pairs() -> Iterator[dict[str, Any]]:
        for rows in contrast.batches(size, seed):
            lone = np.setdiff1d(np.arange(len(rows)), rows.pairs)
            places = np.concatenate([rows.pairs, np.column_stack([lone, np.full_like(lone, -1)])])
            yield {
                parts.CONTRAST: np.append(rows.text, "")[places].tolist(),
                parts.CONTRAST_LABELS: np.append(rows.label, np.nan)[places],
            }

    signature = {parts.CONTRAST: _spec(tf.string, 2), parts.CONTRAST_LABELS: _spec(tf.float32, 2)}
    added = tf.data.Dataset.from_generator(pairs, output_signature=signature).repeat()
    return tf.data.Dataset.zip(batches, added).map(lambda real, own: (real[0] | own, *real[1:]))


def _signature(rest: dict[str, tf.TensorSpec]) -> tuple[Any, ...]:
    x = {
        parts.REPLAY: _spec(tf.string),
        parts.SWAPPED: _spec(tf.string),
        parts.HAS_SWAP: _spec(tf.bool),
        parts.GROUPS: _spec(tf.string, 2, 2),
        parts.GROUP_LABELS: _spec(tf.float32, 2, 2),
        parts.GROUP_WEIGHTS: _spec(tf.float32, 2, 2),
        parts.GROUP_QUOTING: _spec(tf.float32),
        parts.GROUP_PRIMARY: _spec(tf.int32, 2),
    }
    return x | rest, _spec(tf.float32), _spec(tf.float32)


class _Columns:
    """The numbers that go with real rows. A row whose main label is blank has weight 0 for it."""

    def __init__(self, rows: Examples, identities: bool = True) -> None:
        self.y, self.weight = np.nan_to_num(rows.label), rows.weight * rows.labelled
        self.suspect = ~rows.labelled | (rows.labels >= CUT).any(axis=1)
        self._parts = {}
        if identities and rows.identities.shape[1]:
            self._parts[parts.IDENTITIES] = rows.identities.to_numpy(np.float32)
        if len(rows.label_names) > 1:
            self._parts[parts.OTHER_LABELS] = rows.labels[:, 1:]
            self._parts[parts.OTHER_WEIGHTS] = rows.weight
        self.specs = {name: _spec(tf.float32, *v.shape[1:]) for name, v in self._parts.items()}

    def parts(self, rows: np.ndarray) -> dict[str, np.ndarray]:
        return {name: values[rows] for name, values in self._parts.items()}


def _weights(group: Group, intents: tuple[str, str], table: dict[Any, float]) -> list[list[float]]:
    """Gives each cell the weight of its term's most specific identity that `table` has."""
    identities = {identity for identity, _, _ in table}
    columns = [next(iter(term.columns(identities)), None) for term in group.terms]
    columns = columns or [None, None]
    cells = list(zip(intents, group.labels, group.weights, strict=True))
    return [
        [table.get((column, intent, label), 1.0) * weight for intent, label, weight in cells]
        for column in columns
    ]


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
