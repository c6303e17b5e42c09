"""Run by test_replicas.py in a process of its own, since devices must be set before any op."""

import json
import sys

import keras
import numpy as np
import tensorflow as tf

import rdi_tf
from rdi_tf.jobs.demo import synthetic_comments

(cpu,) = tf.config.list_physical_devices("CPU")
tf.config.set_logical_device_configuration(cpu, [tf.config.LogicalDeviceConfiguration()] * 2)
comments = rdi_tf.read_comments(synthetic_comments(66))
METHODS = {
    "rdi": lambda: [rdi_tf.RDI(), rdi_tf.MinDiff(), rdi_tf.GroupDRO(), rdi_tf.Adversary()],
    "no groups or swaps": lambda: [rdi_tf.MinDiff()],
    "plain": list,
}


def trained(strategy, name):
    with strategy.scope():
        model = rdi_tf.RDIModel(rdi_tf.load_model(sys.argv[1]), METHODS[name]())
        model.compile(keras.optimizers.SGD(0.001), metrics=["accuracy"])
    # Odd numbers of rows and of groups, and a last batch with too few rows for both devices.
    batches = rdi_tf.comment_dataset(comments, 13, identities=name != "plain")
    if name == "rdi":
        batches = rdi_tf.rdi_dataset(comments, batch_size=13, groups=3).take(6)
    options = {"validation_data": rdi_tf.comment_dataset(comments, 11)} if name == "plain" else {}
    logs = model.fit(batches, verbose=0, shuffle=False, **options).history
    loss = [values[0] for values in logs.values()]
    return loss, np.concatenate([np.ravel(weight) for weight in model.get_weights()])


found, mirrored = {}, tf.distribute.MirroredStrategy(["CPU:0", "CPU:1"])
start = np.concatenate([np.ravel(w) for w in rdi_tf.load_model(sys.argv[1]).get_weights()])
for name in METHODS:
    one = trained(tf.distribute.get_strategy(), name)
    two = trained(mirrored, name)
    moved = np.abs(one[1][: len(start)] - start).max()
    found[name] = [one[0], two[0], float(moved), float(np.abs(one[1] - two[1]).max())]
print(json.dumps(found))
