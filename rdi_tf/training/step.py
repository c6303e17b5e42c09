"""Runs all parts of a batch in one forward pass, on one device or shared among replicas."""

from collections.abc import Callable, Sequence
from typing import Any

import tensorflow as tf

from rdi_tf.errors import InputError
from rdi_tf.methods import base as parts
from rdi_tf.methods.base import OtherLabels
from rdi_tf.models.logits import names_identity

# From a model's input to its `[n, labels]` logits, its features and its probes' logits, if any.
Outputs = Callable[[Any], tuple[tf.Tensor, tf.Tensor | None, tf.Tensor | None]]


def has_parts(x: Any) -> bool:
    """Whether `x` is a batch of `rdi_dataset` or its like, and not a model's own dict."""
    own = {parts.GROUPS, parts.IDENTITIES, parts.OTHER_LABELS, parts.BASE_LOGITS}
    return isinstance(x, dict) and parts.REPLAY in x and bool(own & set(x))


def forward(outputs: Outputs, x: Any, rows: tf.Tensor, names: Sequence[str] = ()) -> dict[str, Any]:
    """Runs every input of `x` in one pass, and returns the logits as the fields of a `Step`."""
    inputs, has_swap = x[parts.REPLAY], x.get(parts.HAS_SWAP, tf.zeros([rows], tf.bool))

    def join(replay: tf.Tensor, swapped: tf.Tensor, groups: tf.Tensor) -> tf.Tensor:
        cells = tf.reshape(groups, tf.concat([[-1], tf.shape(groups)[3:]], axis=0))
        joined = tf.concat([replay, tf.boolean_mask(swapped, has_swap), cells], axis=0)
        return tf.ensure_shape(joined, [None, *replay.shape[1:]])

    if parts.GROUPS in x:
        inputs = tf.nest.map_structure(join, inputs, x[parts.SWAPPED], x[parts.GROUPS])
    if parts.CONTRAST in x:
        places = tf.where(~tf.math.is_nan(x[parts.CONTRAST_LABELS]))
        inputs = tf.concat([inputs, tf.gather_nd(x[parts.CONTRAST], places)], axis=0)
    if parts.GROUP_BOUNDS in x:  # A text that names no identity is its own swap, and runs once.
        distinct, spread = tf.unique(inputs)
        logits, features, probes = (
            None if part is None else _spread(part, spread) for part in outputs(distinct)
        )
        assert logits is not None
    else:
        logits, features, probes = outputs(inputs)
    contrast = None
    if parts.CONTRAST in x:
        logits, own = tf.split(logits, [-1, tf.shape(places)[0]])
        probes = None if probes is None else probes[: tf.shape(logits)[0]]
        shape = tf.shape(x[parts.CONTRAST], tf.int64)
        contrast = tf.ensure_shape(tf.scatter_nd(places, own[:, 0], shape), [None, 2])

    def cut(column: tf.Tensor) -> dict[str, tf.Tensor]:
        swaps_end = rows + tf.math.count_nonzero(has_swap, dtype=tf.int32)
        return {
            "logits": column[:rows],
            "original": tf.boolean_mask(column[:rows], has_swap),
            "swapped": column[rows:swaps_end],
            "groups": tf.reshape(column[swaps_end:], [-1, 2, 2, *column.shape[1:]]),
        }

    others, labels = None, x.get(parts.OTHER_LABELS)
    if labels is not None and labels.shape[1] >= logits.shape[1]:
        raise InputError(
            f"the rows have {1 + labels.shape[1]} labels, and the model has {logits.shape[1]}. "
            "Build it with `labels=comments.label_names`."
        )
    if logits.shape[1] > 1:
        labelled = range(1, 1 + (0 if labels is None else labels.shape[1]))
        paired = [n for n in labelled if not (names and names_identity(names[n]))]
        own = cut(logits[:, 1:])
        others = OtherLabels(
            logits=own["logits"],
            groups=own["groups"],
            paired=cut(tf.gather(logits, paired, axis=1)) if paired else None,
            labels=labels,
            weights=x.get(parts.OTHER_WEIGHTS),
            base_logits=x.get(parts.OTHER_BASE_LOGITS),
            group_floors=x.get(parts.OTHER_GROUP_FLOORS),
        )
    return {
        **cut(logits[:, 0]),
        "others": others,
        "base_logits": x.get(parts.BASE_LOGITS),
        "contrast": contrast,
        "contrast_labels": x.get(parts.CONTRAST_LABELS),
        "contrast_base_logits": x.get(parts.CONTRAST_BASE_LOGITS),
        "group_labels": x.get(parts.GROUP_LABELS, tf.zeros([0, 2, 2])),
        "group_weights": x.get(parts.GROUP_WEIGHTS, tf.zeros([0, 2, 2])),
        "group_base_logits": x.get(parts.GROUP_BASE_LOGITS),
        "group_bounds": x.get(parts.GROUP_BOUNDS),
        "group_quoting": x.get(parts.GROUP_QUOTING),
        "group_probes": None if probes is None else cut(probes)["groups"],
        "group_primary": x.get(parts.GROUP_PRIMARY),
        "identities": x.get(parts.IDENTITIES),
        "features": None if features is None else features[:rows],
    }


def _spread(rows: tf.Tensor, places: tf.Tensor) -> tf.Tensor:
    """Gathers rows by a product, whose gradient is dense."""
    return tf.matmul(tf.one_hot(places, tf.shape(rows)[0], dtype=rows.dtype), rows)


def distribute(batches: tf.data.Dataset, strategy: tf.distribute.Strategy) -> Any:
    """Cuts each part of each batch along its first axis, so that no group is split.

    TensorFlow's own cut needs all parts to be equally long. Each worker holds every batch.
    """
    replicas = strategy.num_replicas_in_sync

    def of_worker(context: tf.distribute.InputContext) -> tf.data.Dataset:
        local = replicas // context.num_input_pipelines
        own = tf.data.Dataset.range(local, output_type=tf.int32).map(
            lambda number: number + local * context.input_pipeline_id
        )

        def shares(*batch: Any) -> tf.data.Dataset:
            def share(replica: tf.Tensor) -> Any:
                def cut(part: tf.Tensor) -> tf.Tensor:
                    size = tf.shape(part)[0]
                    return part[size * replica // replicas : size * (replica + 1) // replicas]

                return tf.nest.map_structure(cut, batch)

            return own.map(share)

        return batches.flat_map(shares)

    return strategy.distribute_datasets_from_function(of_worker)


def gather(parts: Any) -> Any:
    """Joins every replica's `parts` along their first axis, so that each sees the global batch.

    A mean over pairs, groups or identities is then that of one device. Divide the loss by the
    number of replicas, as usual: the gradient of a replica's own rows makes up for it.
    """
    context = tf.distribute.get_replica_context()
    if context is None or (replicas := context.num_replicas_in_sync) == 1:
        return parts

    def join(own: tf.Tensor | None) -> tf.Tensor | None:
        if own is None:
            return None
        # TensorFlow crashes on a part that is empty on every replica, so each adds a row.
        padded = tf.pad(tf.stop_gradient(own), [[1, 0]] + [[0, 0]] * (own.shape.rank - 1))
        sizes = context.all_gather(tf.shape(own)[:1], axis=0)
        real = tf.ragged.range(sizes + 1).flat_values > 0
        whole = tf.stop_gradient(tf.boolean_mask(context.all_gather(padded, axis=0), real))
        whole.set_shape([None, *own.shape[1:]])
        if not own.dtype.is_floating:
            return whole
        start = tf.reduce_sum(sizes[: context.replica_id_in_sync_group])
        live = own + (replicas - 1) * (own - tf.stop_gradient(own))
        return tf.concat([whole[:start], live, whole[start + tf.shape(own)[0] :]], axis=0)

    return tf.nest.map_structure(join, parts)
