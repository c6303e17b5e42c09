"""Tracks one stage of training through Keras callbacks, and saves it so that it can resume."""

import dataclasses
import json
import math
import time
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tqdm

from rdi_tf.errors import InputError, check_format_version
from rdi_tf.storage.folders import staged

Weights = list[np.ndarray]

_FORMAT_VERSION = 1


@dataclasses.dataclass
class State:
    """Where a stage has got to.

    Attributes:
        step: How many are done.
        losses: The mean of each term over them.
        variables: The variables of the model, the method, their random streams and the optimizer.
        kept: The model's weights after some of the steps, for the guard to choose from.
    """

    step: int = 0
    losses: dict[str, float] = dataclasses.field(default_factory=dict)
    variables: list[Any] = dataclasses.field(default_factory=list)
    kept: dict[int, Weights] = dataclasses.field(default_factory=dict)


@dataclasses.dataclass(frozen=True)
class Checkpoint:
    """One file, which is replaced whole or not at all.

    Attributes:
        path: The file.
        seconds: The time between two saves. A worker that must not write has None.
        fingerprint: A digest of the model, data and settings. Another stage's file is refused.
    """

    path: Path
    seconds: float | None = 120.0
    fingerprint: str = ""

    def save(self, state: State) -> None:
        """Writes `state`, unless it has diverged: the last good one is worth more."""
        lists = {"variables": state.variables} | {str(s): w for s, w in state.kept.items()}
        if not all(np.isfinite(np.asarray(array)).all() for array in state.variables):
            return
        head = {"format_version": _FORMAT_VERSION, "step": state.step, "losses": state.losses}
        head["fingerprint"] = self.fingerprint
        sizes = {name: len(arrays) for name, arrays in lists.items()}
        flat = {f"{name}.{i}": a for name, arrays in lists.items() for i, a in enumerate(arrays)}
        with staged(self.path) as draft, draft.open("wb") as file:  # NumPy would rename a path.
            np.savez(file, head=json.dumps([head, sizes]), **flat)

    def load(self) -> State:
        """The last state saved, or that of a stage which has not begun."""
        if not self.path.is_file():
            return State()
        with np.load(self.path) as stored:
            head, sizes = json.loads(str(stored["head"]))
            check_format_version(str(self.path), head.pop("format_version", 1), _FORMAT_VERSION)
            if head.pop("fingerprint", self.fingerprint) != self.fingerprint and self.fingerprint:
                raise InputError(
                    f"{self.path}: this checkpoint is of another model, other data or other "
                    "settings. Put them back, or delete it to start again."
                )
            lists = {name: [stored[f"{name}.{i}"] for i in range(n)] for name, n in sizes.items()}
        variables = lists.pop("variables")
        return State(**head, variables=variables, kept={int(s): w for s, w in lists.items()})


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
            state.variables = list(self._variables)  # NumPy copies them one at a time.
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
