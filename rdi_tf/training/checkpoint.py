"""The state of one stage of training, kept so that a killed job goes on from it."""

import dataclasses
import json
from pathlib import Path

import numpy as np

from rdi_tf.errors import check_format_version
from rdi_tf.storage.atomic import staged

Weights = list[np.ndarray]

_FORMAT_VERSION = 1


@dataclasses.dataclass
class State:
    """Where a stage has got to.

    Attributes:
        step: How many are done.
        losses: The mean of each term over them.
        variables: Of the model, the method, their random streams and the optimizer.
        kept: The model's weights after some of the steps, for the guard to choose from.
    """

    step: int = 0
    losses: dict[str, float] = dataclasses.field(default_factory=dict)
    variables: Weights = dataclasses.field(default_factory=list)
    kept: dict[int, Weights] = dataclasses.field(default_factory=dict)


@dataclasses.dataclass(frozen=True)
class Checkpoint:
    """One file, which is replaced whole or not at all.

    Attributes:
        path: The file.
        seconds: Between two saves. A worker that must not write has None.
    """

    path: Path
    seconds: float | None

    def save(self, state: State) -> None:
        """Writes `state`, unless it has diverged: the last good one is worth more."""
        lists = {"variables": state.variables} | {str(s): w for s, w in state.kept.items()}
        if not all(np.isfinite(array).all() for array in state.variables):
            return
        head = {"format_version": _FORMAT_VERSION, "step": state.step, "losses": state.losses}
        sizes = {name: len(arrays) for name, arrays in lists.items()}
        flat = {f"{name}.{i}": a for name, arrays in lists.items() for i, a in enumerate(arrays)}
        with staged(self.path) as draft:
            np.savez(draft, head=json.dumps([head, sizes]), **flat)

    def load(self) -> State:
        """The last state saved, or that of a stage which has not begun."""
        if not self.path.is_file():
            return State()
        with np.load(self.path) as stored:
            head, sizes = json.loads(str(stored["head"]))
            check_format_version(str(self.path), head.pop("format_version", 1), _FORMAT_VERSION)
            lists = {name: [stored[f"{name}.{i}"] for i in range(n)] for name, n in sizes.items()}
        variables = lists.pop("variables")
        return State(**head, variables=variables, kept={int(s): w for s, w in lists.items()})
