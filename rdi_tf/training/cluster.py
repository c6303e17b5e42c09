"""The devices that a run trains on. Importing this loads no framework."""

import contextlib
import functools
import json
import os
from collections.abc import Iterator
from typing import Any

from rdi_tf.errors import InputError

STRATEGIES = ("one-device", "mirrored", "multi-worker")


class Cluster:
    """This process's place in a run.

    Attributes:
        is_chief: Whether it writes. Other workers only train.
        strategy: After `join`, a `tf.distribute.Strategy`, or None on one device.
    """

    def __init__(self, kind: str) -> None:
        self._kind, self.is_chief = kind, True
        self.strategy: Any = None
        if kind == "multi-worker":
            try:
                config = json.loads(os.environ["TF_CONFIG"])
                role, index = config["task"]["type"], config["task"]["index"]
                first = "chief" if "chief" in config["cluster"] else "worker"
                config["cluster"][role][index]
            except (LookupError, TypeError, ValueError) as error:
                raise InputError(
                    "--strategy multi-worker needs TF_CONFIG: JSON with a cluster, and this "
                    f"process's task in it ({type(error).__name__}: {error})."
                ) from error
            self.is_chief = (role, index) == (first, 0)

    def join(self) -> None:
        """Starts the strategy, and waits for every worker. It must precede all other ops."""
        import tensorflow as tf

        if self._kind == "mirrored":
            self.strategy = _mirrored()
        elif self._kind == "multi-worker":
            self.strategy = tf.distribute.MultiWorkerMirroredStrategy()
        self.meet()

    @contextlib.contextmanager
    def together(self) -> Iterator[None]:
        """Joins, and says so in one line if another worker is lost inside the block."""
        import tensorflow as tf

        lost = (tf.errors.UnavailableError, tf.errors.AbortedError, tf.errors.CancelledError)
        try:
            self.join()
            yield
        except lost as error:
            if self._kind != "multi-worker":
                raise
            raise ConnectionError(
                "another worker was lost. What was finished is kept: run the same command on "
                "every machine to go on."
            ) from error

    def meet(self) -> None:
        """Returns once every worker has called it."""
        import tensorflow as tf

        if self._kind == "multi-worker":
            self.strategy.reduce("SUM", self.strategy.run(lambda: tf.ones([])), None).numpy()


@functools.cache
def _mirrored() -> Any:
    """Makes the process's only mirrored strategy. A second one's collective ops would clash."""
    import tensorflow as tf

    gpus = tf.config.list_logical_devices("GPU")
    return tf.distribute.MirroredStrategy(gpus or tf.config.list_logical_devices("CPU"))
