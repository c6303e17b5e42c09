"""The comments and settings that every contender shares."""

import dataclasses
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

BATCH_SIZE = 32
MAX_LENGTH = 128
_POOL = 50

# Does the work once. It may return figures of its own.
Work = Callable[[], dict[str, float] | None]


@dataclasses.dataclass(frozen=True)
class Workload:
    """Some batches of real comments, for one encoder."""

    encoder: str
    text: list[str]
    label: list[float]

    @classmethod
    def read(cls, folder: Path, encoder: str, batches: int) -> "Workload":
        """Takes evenly spaced batches from a pool sorted by length.

        A short run then pads as little as a whole epoch does, so bucketing peers lose nothing.
        """
        pool = pd.read_csv(folder / "train.csv", keep_default_na=False)
        pool = pool.sample(_POOL * BATCH_SIZE, random_state=0)
        pool = pool.sort_values("comment_text", key=lambda text: text.str.len())
        chosen = ((np.arange(batches) + 0.5) * _POOL / batches).astype(int)
        rows = pool[np.isin(np.arange(len(pool)) // BATCH_SIZE, chosen)]
        rows = rows.sample(frac=1, random_state=0)
        return cls(encoder, list(rows["comment_text"]), list(rows["target"].astype(float)))


def timed(figure: str, work: Callable[[], object]) -> dict[str, float]:
    """The seconds that `work` takes, under the name `figure`."""
    start = time.perf_counter()
    work()
    return {figure: time.perf_counter() - start}
