"""Brings back the written groups that a model still gets wrong, in place of new ones."""

from typing import Any

import numpy as np
import tensorflow as tf

from rdi_tf.methods import losses
from rdi_tf.methods.base import GROUP_BOUNDS, GROUP_PARTS, GROUPS, Step
from rdi_tf.training import step as replicas

# [groups]: a running number for each showing of a group.
PLACES = "group_places"
_REPEATS = "group_repeats"
# The steps until a group comes back. It is far more than tf.data prefetches, so the choice never
# depends on how far ahead the batches are.
_LAG = 20
_MOST_REPEATS = 2  # A group that cannot be learnt must not stay for ever.

Parts = dict[str, tf.Tensor]


class Redrawing:
    """Notes how far each group is from its bounds, and later shows the worst of each step again.

    A checkpoint saves and assigns it as it does a variable, so that a resume is exact.

    Args:
        share: The largest share of a step's groups that may be repeats.
    """

    def __init__(self, share: float) -> None:
        self._share, self._misses = share, np.zeros(0, np.float32)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        """Returns the weighted distance from its bounds of every group that has been shown."""
        return np.array(self._misses, dtype)

    def assign(self, misses: np.ndarray) -> None:
        """Takes up an earlier run's record."""
        self._misses = misses

    def note(self, places: tf.Tensor, step: Step) -> None:
        """Records a training step, given this replica's `PLACES`."""
        short = losses.shortfall(step.groups, step.group_labels, step.group_bounds)
        misses = tf.stop_gradient(tf.reduce_max(short * step.group_weights, axis=[1, 2]))
        tf.numpy_function(self._write, [replicas.gather(places), misses], [])

    def mixed_into(self, batches: tf.data.Dataset) -> tf.data.Dataset:
        """Returns `batches`, with repeats in place of their last groups.

        Batches that have no bounds cannot tell right from wrong, and are returned as they are.
        """
        x = batches.element_spec[0] if isinstance(batches.element_spec, tuple) else None
        if not (self._share and isinstance(x, dict) and GROUP_BOUNDS in x):
            return batches
        waiting = {n: tf.zeros([0, *x[n].shape[1:]], x[n].dtype) for n in GROUP_PARTS if n in x}
        waiting |= dict.fromkeys((PLACES, _REPEATS), tf.zeros([0], tf.int32))
        return batches.scan((0, waiting), self._mix).with_options(batches.options())

    def _mix(self, state: tuple[tf.Tensor, Parts], batch: tuple[Any, ...]) -> Any:
        """Takes one step's groups off the queue, and puts this step's on it."""
        (shown, waiting), (x, *rest) = state, batch
        count = tf.shape(x[GROUPS])[0]
        due = tf.maximum(tf.size(waiting[PLACES]) - (_LAG - 1) * count, 0)
        facts = [waiting[PLACES][:due], waiting[_REPEATS][:due], count]
        again = tf.reshape(tf.numpy_function(self._worst, facts, tf.int64), [-1])
        new = x | {_REPEATS: tf.zeros([count], tf.int32)}
        old = waiting | {_REPEATS: waiting[_REPEATS] + 1}
        groups = {
            name: tf.concat([new[name][: count - tf.size(again)], tf.gather(old[name], again)], 0)
            for name in waiting
            if name != PLACES
        }
        groups[PLACES] = shown + tf.range(count)
        waiting = {name: tf.concat([waiting[name][due:], groups[name]], 0) for name in waiting}
        return (shown + count, waiting), (x | groups, *rest)

    def _write(self, places: np.ndarray, misses: np.ndarray) -> None:
        record = self._covering(places)
        record[places] = misses
        self._misses = record

    def _worst(self, places: np.ndarray, repeats: np.ndarray, count: int) -> np.ndarray:
        misses = self._covering(places)[places] * (repeats < _MOST_REPEATS)
        order: np.ndarray = np.argsort(-misses, kind="stable")[: int(self._share * count)]
        return order[: np.count_nonzero(misses)]

    def _covering(self, places: np.ndarray) -> np.ndarray:
        """Returns a copy of the record, with zeros for any of `places` that it lacks."""
        record = self._misses
        return np.pad(record, (0, max(places.max(initial=-1) + 1 - len(record), 0)))
