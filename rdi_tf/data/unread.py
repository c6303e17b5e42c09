"""Notices columns of 0 and 1 that nothing reads, since they may mark groups that go unchecked."""

import re
from collections.abc import Iterable

import pandas as pd

from rdi_tf.data.cells import BLANKS, tidy
from rdi_tf.data.table import key

LIKE_A_LABEL = re.compile(r"toxic|hate|abus|offens|harass|label|class|gold|truth")
# Jigsaw's columns that are neither the label nor a group, and those that platforms add.
_NOT_GROUPS = {
    "obscene", "threat", "insult", "identity_attack", "sexual_explicit", "funny", "wow", "sad",
    "likes", "disagree", "edited", "deleted", "removed", "pinned", "stickied", "locked", "archived",
    "submitter", "reply", "bot", "verified", "spam", "flagged",
}  # fmt: skip
_YES, _NO = {"1", "true", "yes"}, {"0", "false", "no"}
_ALLOWED = {*_YES, *_NO, *BLANKS}


class UnreadFlags:
    """Watches the columns at `positions`, each until it holds something other than a yes or no."""

    def __init__(self, names: list[str], positions: Iterable[int]) -> None:
        self._names = names
        self._seen: dict[int, set[str]] = {}
        for position in positions:
            name = key(names[position])
            if re.sub("^is_?", "", name) not in _NOT_GROUPS and not LIKE_A_LABEL.search(name):
                self._seen[position] = set()

    def see(self, chunk: pd.DataFrame) -> None:
        """Takes the next rows of the table."""
        for position, seen in list(self._seen.items()):
            cells = chunk.iloc[:, position]
            numeric = pd.api.types.is_numeric_dtype(cells)
            for cell in map(str, cells.unique()) if numeric else set(map(str, cells.tolist())):
                seen.add(word := tidy(cell).lower())
                if word not in _ALLOWED:
                    del self._seen[position]
                    break

    @property
    def names(self) -> tuple[str, ...]:
        """The columns that have held both a yes and a no, and nothing else."""
        return tuple(self._names[i] for i, seen in self._seen.items() if seen & _YES and seen & _NO)
