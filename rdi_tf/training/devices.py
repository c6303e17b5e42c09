"""Describes the devices that training runs on, and chooses a precision that suits them."""

import dataclasses
import os
import subprocess
from pathlib import Path
from typing import Any

import keras
import tensorflow as tf

from rdi_tf.models.classifier import TextClassifier


@dataclasses.dataclass(frozen=True)
class Devices:
    """Where training runs.

    Attributes:
        name: Such as "CPU" or "2 x NVIDIA L4".
        warning: If a GPU here is not used, why, and what to do about it.
    """

    name: str
    warning: str | None = None


def training_devices(strategy: Any = None) -> Devices:
    """The devices of a `tf.distribute.Strategy`, or with None the one that TensorFlow picks."""
    gpus = tf.config.get_visible_devices("GPU")
    names = [tf.config.experimental.get_device_details(g).get("device_name", "GPU") for g in gpus]
    if strategy is None:
        name = names[0] if names else "CPU"
    else:
        name = " and ".join(dict.fromkeys(names)) or "CPU"
        if strategy.num_replicas_in_sync > 1:
            name = f"{strategy.num_replicas_in_sync} x {name}"
    if strategy is None and len(gpus) > 1:
        return Devices(name, f"One of {len(gpus)} GPUs is used. --strategy mirrored uses them all.")
    if unusable := _unusable_gpus():
        return Devices(
            name,
            f"This machine has a GPU ({unusable[0]}) that TensorFlow cannot use, most often for "
            "lack of CUDA's libraries. Install rdi_tf with its extra: pip install '.[cuda]'. "
            "--verbose shows TensorFlow's reason.",
        )
    return Devices(name)


def _unusable_gpus() -> list[str]:
    """Lists the driver's GPUs, if TensorFlow finds none and the user has not hidden them."""
    hidden = os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1")
    if hidden or tf.config.list_physical_devices("GPU"):
        return []
    query = ["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"]
    try:
        listed = subprocess.run(query, capture_output=True, text=True, check=True, timeout=10)
    except (OSError, subprocess.SubprocessError):
        return []
    return listed.stdout.strip().splitlines()


# Only in an encoder this wide do matrix products gain enough to pay for the casts around them.
_LEAST_WIDTH = 256


def chosen_precision(asked: str, model: keras.Model) -> str:
    """Resolves `auto`: to bfloat16 if the hardware has it and the encoder is wide."""
    if asked != "auto":
        return asked
    width = model.backbone.hidden_dim if isinstance(model, TextClassifier) else 0
    if width >= _LEAST_WIDTH and _has_bfloat16():
        return "mixed_bfloat16"
    return "float32"


def _has_bfloat16() -> bool:
    if gpus := tf.config.get_visible_devices("GPU"):
        details = map(tf.config.experimental.get_device_details, gpus)
        return all(gpu.get("compute_capability", (0,))[0] >= 8 for gpu in details)
    processor = Path("/proc/cpuinfo")
    return processor.is_file() and "bf16" in processor.read_text()
