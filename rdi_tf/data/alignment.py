"""Matches a pandas Series to rows by its index, as pandas itself would."""

from typing import Any

import pandas as pd

from rdi_tf.errors import InputError


def aligned(values: Any, index: pd.Index | None, both: str) -> Any:
    """`values` in the order of `index`, if it is a Series or DataFrame of the same rows.

    An index that names none of the rows, or that merely counts, leaves the order as it is.

    Args:
        values: One entry a row.
        index: What each row is called, if that is known.
        both: What a message calls the values and the rows.
    """
    if not isinstance(values, pd.Series | pd.DataFrame):
        return values
    own, places = values.index, pd.RangeIndex(len(values))
    counts = own.equals(places)
    advice = "Pass `.to_numpy()` if they are in the same order, or else give both the same index."
    ambiguous = InputError(f"{both} could be matched by index or by position. {advice}")
    if index is None:
        # The frame may have been shuffled before the file was written, or after it was read.
        if not counts and own.is_unique and own.isin(places).all():
            raise ambiguous
        return values
    if pd.api.types.is_string_dtype(index) and pd.api.types.is_integer_dtype(own) and own.name:
        own, counts = own.astype(str), False  # An id column is read as text.
    if len(own) != len(index) or own.equals(index):
        return values
    if own.is_unique and index.is_unique and own.isin(index).all():
        if counts and isinstance(values, pd.Series) and values.name is None:
            raise ambiguous
        return values.iloc[own.get_indexer(index)]
    if not counts and own.isin(index).any():
        raise InputError(f"{both} have indexes that do not match one to one. {advice}")
    return values
