"""Says which devices training runs on, and notices a GPU that is left idle."""

import dataclasses
import os
import subprocess
from typing import Any

import tensorflow as tf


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
    """Those that the driver lists, if TensorFlow finds none and the user has not hidden them."""
    hidden = os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1")
    if hidden or tf.config.list_physical_devices("GPU"):
        return []
    query = ["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"]
    try:
        listed = subprocess.run(query, capture_output=True, text=True, check=True, timeout=10)
    except (OSError, subprocess.SubprocessError):
        return []
    return listed.stdout.strip().splitlines()
