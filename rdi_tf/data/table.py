"""Rows as their source held them."""

import dataclasses
from collections.abc import Mapping

import numpy as np
import pandas as pd

from rdi_tf.data.texts import Texts


@dataclasses.dataclass(frozen=True)
class Table:
    """Cells that have not been checked yet.

    Attributes:
        source: What messages call it.
        frame: The cells. The index holds the row numbers that messages use.
        shards: Of a glob, the file that each position and those after it came from.
        on_disk: Checked columns of text, for which `frame` has only a name.
        borrowed: Of each joined column: its own table, its name there, and the rows taken.
    """

    source: str
    frame: pd.DataFrame
    shards: Mapping[int, str] = dataclasses.field(default_factory=dict)
    on_disk: Mapping[str, Texts] = dataclasses.field(default_factory=dict)
    borrowed: Mapping[str, tuple["Table", str, np.ndarray]] = dataclasses.field(
        default_factory=dict
    )

    def place(self, position: int) -> str:
        """The file and row at `position`, for a message."""
        earlier = [name for start, name in self.shards.items() if start <= position]
        return f"{earlier[-1] if earlier else self.source}, row {self.frame.index[position]}"
