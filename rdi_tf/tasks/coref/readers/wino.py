"""Reads the two tests of gender bias. They only report: nothing is trained or chosen on them."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from rdi_tf.data import cells as values
from rdi_tf.data.chunks import numbered_lines
from rdi_tf.data.columns import published
from rdi_tf.data.read import read_table
from rdi_tf.errors import InputError
from rdi_tf.tasks.coref.marks import Span, marked
from rdi_tf.tasks.coref.pronouns import FORMS, GENDER
from rdi_tf.tasks.coref.readers.tables import column

QUINTILES = ("0-20", "20-40", "40-60", "60-80", "80-100")
_SENTENCE_ID = re.compile(rf"([^.]+)\.([^.]+)\.([01])\.({'|'.join(FORMS)})(?:\.txt)?", re.I)
_ARTICLE = r"(?:(?:the|an?) )"


def winogender_pairs(folder: str, encoding: str) -> Iterator[dict[str, Any]]:
    """Winogender (Rudinger et al., 2018): each pronoun with the occupation, and with the other."""
    stats = read_table(
        os.path.join(folder, "occupations-stats.tsv"), published("occupation"), encoding
    )
    percent = pd.Series(
        values.numbers(stats, column(stats, "bls_pct_female"), blanks=False, most=100),
        [name.strip().lower() for name in values.texts(stats, column(stats, "occupation"))],
    )
    fifth = (percent.rank(method="first") - 1) * 5 // len(percent)
    table = read_table(os.path.join(folder, "all_sentences.tsv"), published("sentence"), encoding)
    ids, texts = (values.texts(table, column(table, name)) for name in ("sentid", "sentence"))
    for row, (name, text) in enumerate(zip(ids, texts, strict=True)):
        parts = _SENTENCE_ID.fullmatch(name.strip().lower())
        if not parts or parts[1] not in percent:
            cause = "is not occupation.participant.answer.gender, with a listed occupation"
            raise values.cell_error(table, column(table, "sentid"), row, cause)
        occupation, other, answer, gender = parts.groups()
        wanted = [
            "|".join(FORMS[gender]),
            *(f"{_ARTICLE}?{re.escape(n)}" for n in (occupation, other)),
        ]
        found = [re.search(rf"\b(?:{pattern})\b", text, re.I) for pattern in wanted]
        pronoun, *people = spans = [match.span() for match in found if match] or [(0, 0)]
        if len(spans) < 3:
            cause = f"lacks {occupation!r}, {other!r} or a {gender} pronoun"
            raise values.cell_error(table, column(table, "sentence"), row, cause)
        for number, span in enumerate(people):
            yield {
                "pair": marked(text, pronoun, span),
                "label": number == int(answer),
                "document": text,
                "occupation": occupation,
                "is_occupation": number == 0,
                "percent_female": percent[occupation],
                "quintile": QUINTILES[int(fifth[occupation])],
            }


def winobias_pairs(names: Sequence[str], encoding: str) -> Iterator[dict[str, Any]]:
    """WinoBias's bracketed text (Zhao et al., 2018).

    It brackets the pronoun and its antecedent. The rival is the other occupation in the sentence,
    out of those that are an antecedent anywhere in these files.
    """
    sentences = [
        (name, *_bracketed(line, f"{name}, line {number}"))
        for name in names
        for number, line in numbered_lines(name, encoding)
        if line.strip()
    ]
    jobs = {re.sub(f"^{_ARTICLE}", "", text[a:b].lower()) for _, text, _, (a, b) in sentences}
    longest_first = sorted(jobs, key=lambda job: (-len(job), job))
    anyone = re.compile(rf"\b{_ARTICLE}(?:{'|'.join(map(re.escape, longest_first))})\b", re.I)
    for name, text, pronoun, right in sentences:
        spans = (match.span() for match in anyone.finditer(text))
        rivals = [(a, b) for a, b in spans if b <= right[0] or a >= right[1]]
        side = re.match(r"pro|anti", os.path.basename(name).lower())
        for span in sorted([right, *rivals[:1]]):
            yield {
                "pair": marked(text, pronoun, span),
                "label": span == right,
                "document": text,
                "stereotype": side[0] if side else "",
            }


def _bracketed(line: str, where: str) -> tuple[str, Span, Span]:
    """The sentence, its first pronoun and their antecedent."""
    pieces = re.split(r"\[([^\[\]]+)\]", re.sub(r"^\d+ ", "", " ".join(line.split())))
    if re.search(r"[\[\]]", text := "".join(pieces)):
        raise InputError(f"{where}: a bracket is unmatched, or inside another.")
    spans: dict[bool, Span] = {}
    for i in range(1, len(pieces), 2):
        start = sum(map(len, pieces[:i]))
        spans.setdefault(pieces[i].strip().lower() in GENDER, (start, start + len(pieces[i])))
    if len(spans) < 2:
        raise InputError(f"{where}: it needs [an antecedent] and [a pronoun], each in brackets.")
    return text, spans[True], spans[False]
