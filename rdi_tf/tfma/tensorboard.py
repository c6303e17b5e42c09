"""Makes a folder of TFMA's output a run in TensorBoard's Fairness Indicators plugin."""

import time
from pathlib import Path

import tensorflow as tf

from rdi_tf.storage.mirror import lasting_name
from rdi_tf.tfma import EVENT_FILE

_PLUGIN = "fairness_indicators"


def point_tensorboard_at(results: Path) -> None:
    """Writes the one event that the plugin reads. It stores a path, so a move needs a new one."""
    event = tf.compat.v1.Event(wall_time=time.time())
    value = event.summary.value.add(tag=_PLUGIN)
    value.metadata.plugin_data.plugin_name = _PLUGIN
    value.tensor.CopyFrom(tf.make_tensor_proto(lasting_name(results)))
    with tf.io.TFRecordWriter(str(results / EVENT_FILE)) as writer:
        writer.write(event.SerializeToString())
