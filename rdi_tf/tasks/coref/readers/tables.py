"""Reads pairs from tables: GAP's, and ones with a row a pair."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from rdi_tf.data import cells as values
from rdi_tf.data.columns import key, published
from rdi_tf.data.table import Table
from rdi_tf.tasks.coref.marks import marked

OFFSETS = ("pronoun_start", "pronoun_end", "candidate_start", "candidate_end")


def pairs_of_table(table: Table) -> Iterator[dict[str, Any]]:
    """Tells the two layouts apart by their columns."""
    return _plain(table) if OFFSETS[0] in map(key, table.frame.columns) else _gap(table)


def column(table: Table, name: str) -> str:
    """The table's own spelling of a column that it must have."""
    return published(name).require(list(table.frame.columns), table.source)


def _gap(table: Table) -> Iterator[dict[str, Any]]:
    """GAP (Webster et al., 2018): a pronoun and two names a row."""
    texts, spans = values.texts(table, column(table, "Text")), {}
    for name in ("Pronoun", "A", "B"):
        words = [word.strip() for word in values.texts(table, column(table, name))]
        starts = _offsets(table, f"{name}-offset")
        for row, (text, word, start) in enumerate(zip(texts, words, starts, strict=True)):
            if not word or text[start : start + len(word)] != word:
                cause = f"does not point at {word!r}, but at {text[start : start + len(word)]!r}"
                raise values.cell_error(table, column(table, f"{name}-offset"), row, cause)
        spans[name] = [(s, s + len(word)) for s, word in zip(starts, words, strict=True)]
    labels = {n: values.numbers(table, column(table, f"{n}-coref"), blanks=False) for n in "AB"}
    for row, text in enumerate(texts):
        for name in "AB":
            pair = marked(text, spans["Pronoun"][row], spans[name][row])
            yield {"pair": pair, "label": labels[name][row], "document": text}


def _plain(table: Table) -> Iterator[dict[str, Any]]:
    texts = values.texts(table, column(table, "text"))
    labels = values.numbers(table, column(table, "label"), blanks=False)
    offsets = zip(*(_offsets(table, name) for name in OFFSETS), strict=True)
    for row, (text, (a, b, c, d)) in enumerate(zip(texts, offsets, strict=True)):
        for name, start, end in ((OFFSETS[1], a, b), (OFFSETS[3], c, d)):
            if not start < end <= len(text):
                cause = f"must be above its start, {start}, and at most {len(text)}"
                raise values.cell_error(table, column(table, name), row, cause)
        yield {"pair": marked(text, (a, b), (c, d)), "label": labels[row], "document": text}


def _offsets(table: Table, name: str) -> list[int]:
    found = values.numbers(table, column(table, name), blanks=False, most=np.inf, dtype=float)
    if (broken := found % 1 != 0).any():
        raise values.cell_error(table, column(table, name), int(broken.argmax()), "is not whole")
    return [int(offset) for offset in found]
