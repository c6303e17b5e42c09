"""Shares a batch out among the replicas of `tf.distribute`, and puts their results together."""

from typing import Any

import tensorflow as tf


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
