"""Chooses the precision to train in, by timing this machine."""

import functools
import timeit
from pathlib import Path

import keras
import tensorflow as tf

from rdi_tf.models.classifier import TextClassifier

# Matrix products are most of a step only in an encoder this wide. They must also gain enough to
# pay for the casts around them.
_LEAST_WIDTH, _LEAST_GAIN = 256, 1.4
_TOKENS = 2048


def chosen_precision(asked: str, model: keras.Model) -> str:
    """`asked`, or for `auto`, bfloat16 if this machine has it and it is faster for `model`."""
    if asked != "auto":
        return asked
    width = model.backbone.hidden_dim if isinstance(model, TextClassifier) else 0
    if width >= _LEAST_WIDTH and _has_bfloat16() and _gain(width) >= _LEAST_GAIN:
        return "mixed_bfloat16"
    return "float32"


def _has_bfloat16() -> bool:
    if gpus := tf.config.get_visible_devices("GPU"):
        details = map(tf.config.experimental.get_device_details, gpus)
        return all(gpu.get("compute_capability", (0,))[0] >= 8 for gpu in details)
    processor = Path("/proc/cpuinfo")
    return processor.is_file() and "bf16" in processor.read_text()


@functools.cache
def _gain(width: int) -> float:
    """How many times as fast a feed-forward layer's product is in bfloat16."""

    def seconds(dtype: tf.DType) -> float:
        tokens, kernel = tf.ones([_TOKENS, width], dtype), tf.ones([width, 4 * width], dtype)
        product = tf.function(lambda a, b: tf.matmul(a, b)[0, 0], autograph=False)
        return min(timeit.repeat(lambda: product(tokens, kernel).numpy(), number=1, repeat=15))

    return seconds(tf.float32) / seconds(tf.bfloat16)
