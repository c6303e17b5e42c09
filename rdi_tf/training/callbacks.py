"""The Keras callbacks of one stage of training. All read the `State` that `TrackState` keeps."""

import math
import time
from collections.abc import Collection, Sequence
from typing import Any

import keras
import tqdm

from rdi_tf.errors import InputError
from rdi_tf.training.checkpoint import Checkpoint, State


class TrackState(keras.callbacks.Callback):
    """Counts steps and averages losses across resumes, and copies the weights after `keep`."""

    def __init__(self, state: State, keep: Collection[int]) -> None:
        super().__init__()
        self._state, self._keep = state, keep
        self._start, self._earlier = state.step, dict(state.losses)

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        """Keras's logs are means since this `fit` began."""
        state = self._state
        state.step = self._start + batch + 1
        for name, mean in logs.items():
            total = self._earlier.get(name, 0) * self._start + float(mean) * (batch + 1)
            state.losses[name] = total / state.step
        if state.step in self._keep:
            state.kept[state.step] = self.model.model.get_weights()


class RefuseNonFinite(keras.callbacks.Callback):
    """Raises once the loss is not a number. Keras's `TerminateOnNaN` would end quietly."""

    def __init__(self, state: State, advice: str) -> None:
        super().__init__()
        self._state, self._advice = state, advice

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        """Checks the loss."""
        if not math.isfinite(logs["loss"]):
            raise InputError(
                f"the loss is {logs['loss']} at step {self._state.step}. {self._advice}"
            )


class SaveCheckpoint(keras.callbacks.Callback):
    """Saves every so many seconds, and after the last step, so that a resume is exact."""

    def __init__(
        self, state: State, checkpoint: Checkpoint, variables: Sequence[Any], steps: int
    ) -> None:
        super().__init__()
        self._state, self._checkpoint = state, checkpoint
        self._variables, self._steps = variables, steps
        self._saved_at = time.monotonic()

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        """Saves if it is time to."""
        state, seconds = self._state, self._checkpoint.seconds
        if seconds is None:
            return
        if state.step == self._steps or time.monotonic() - self._saved_at >= seconds:
            state.variables = [variable.numpy() for variable in self._variables]
            self._checkpoint.save(state)
            state.variables, self._saved_at = [], time.monotonic()


class ShowProgress(keras.callbacks.Callback):
    """Advances a bar, and shows the mean loss beside it."""

    def __init__(self, state: State, bar: "tqdm.tqdm[Any]") -> None:
        super().__init__()
        self._state, self._bar = state, bar

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        """One step on."""
        self._bar.set_postfix(loss=f"{self._state.losses['loss']:.3f}", refresh=False)
        self._bar.update()
