"""Turns records that each name their own fields into a table."""

from typing import Any

import pandas as pd

from rdi_tf.data.columns import Role, key
from rdi_tf.errors import InputError


def frame_of_records(records: dict[int, dict[str, Any]], source: str, text: Role) -> pd.DataFrame:
    """Takes records by row number. An absent field is a blank, but the text may not be absent."""
    frame = pd.DataFrame(list(records.values()), index=list(records), dtype=object)
    names = {name for name in frame.columns if key(name) in text.keys}
    for number, record in records.items():
        if names and names.isdisjoint(record):
            raise InputError(f"{source}, row {number}: the record has no {min(names)!r}.")
    return frame
