"""Reads the first sheet of an Excel workbook as text."""

import contextlib
from collections.abc import Sequence
from typing import Any

import openpyxl


def read_sheet(path: str) -> list[list[str]]:
    """Returns rows of equal length. A formula gives its saved result, or else its own text."""
    rows = _cells(path, results=False)
    if any(cell.data_type == "f" for row in rows for cell in row):
        # A script that writes the comment "=1+1" makes a formula with no result, not even "".
        rows = [
            [
                typed if saved.value is None and saved.data_type == "n" else saved
                for typed, saved in zip(*pair, strict=True)
            ]
            for pair in zip(rows, _cells(path, results=True), strict=True)
        ]
    width = max(map(len, rows), default=0)
    return [
        ["" if cell.value is None else str(cell.value) for cell in row] + [""] * (width - len(row))
        for row in rows
    ]


def _cells(path: str, results: bool) -> list[Sequence[Any]]:
    with contextlib.closing(
        openpyxl.load_workbook(path, read_only=True, data_only=results)
    ) as book:
        sheet = book.worksheets[0]
        sheet.reset_dimensions()  # Some programs record a size that leaves rows out.
        return list(sheet.rows)
