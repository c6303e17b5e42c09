"""Reads pairs from GAP, CoNLL-2012, plain tables, Winogender and WinoBias."""

import dataclasses
import itertools
import os
import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rdi_tf.data import cells
from rdi_tf.data.read import numbered_lines, read_table
from rdi_tf.data.table import Table, key, published
from rdi_tf.errors import InputError
from rdi_tf.papers.coref.marks import Span, marked
from rdi_tf.papers.coref.pronouns import FORMS, GENDER

OFFSETS = ("pronoun_start", "pronoun_end", "candidate_start", "candidate_end")


def pairs_of_table(table: Table) -> Iterator[dict[str, Any]]:
    """Reads pairs from a table, in GAP's layout or in ours."""
    return _plain(table) if OFFSETS[0] in map(key, table.frame.columns) else _gap(table)


def column(table: Table, name: str) -> str:
    """The table's own spelling of a column that it must have."""
    return published(name).require(list(table.frame.columns), table.source)


def _gap(table: Table) -> Iterator[dict[str, Any]]:
    """GAP (Webster et al., 2018): a pronoun and two names a row."""
    texts, spans = cells.texts(table, column(table, "Text")), {}
    for name in ("Pronoun", "A", "B"):
        words = [word.strip() for word in cells.texts(table, column(table, name))]
        starts = _offsets(table, f"{name}-offset")
        for row, (text, word, start) in enumerate(zip(texts, words, starts, strict=True)):
            if not word or text[start : start + len(word)].split() != word.split():
                cause = f"does not point at {word!r}, but at {text[start : start + len(word)]!r}"
                raise cells.cell_error(table, column(table, f"{name}-offset"), row, cause)
        spans[name] = [(s, s + len(word)) for s, word in zip(starts, words, strict=True)]
    labels = {n: cells.numbers(table, column(table, f"{n}-coref"), blanks=False) for n in "AB"}
    for row, text in enumerate(texts):
        for name in "AB":
            pair = marked(text, spans["Pronoun"][row], spans[name][row])
            yield {"pair": pair, "label": labels[name][row], "document": text}


def _plain(table: Table) -> Iterator[dict[str, Any]]:
    texts = cells.texts(table, column(table, "text"))
    labels = cells.numbers(table, column(table, "label"), blanks=False)
    offsets = zip(*(_offsets(table, name) for name in OFFSETS), strict=True)
    for row, (text, (a, b, c, d)) in enumerate(zip(texts, offsets, strict=True)):
        for name, start, end in ((OFFSETS[1], a, b), (OFFSETS[3], c, d)):
            if not start < end <= len(text):
                cause = f"must be above its start, {start}, and at most {len(text)}"
                raise cells.cell_error(table, column(table, name), row, cause)
            if not _is_whole_words(text, start, end):
                cause = (
                    f"ends the span {text[start:end]!r}, which is not whole words. Offsets count "
                    "characters, so a changed accent, space or line break moves them"
                )
                raise cells.cell_error(table, column(table, name), row, cause)
        yield {"pair": marked(text, (a, b), (c, d)), "label": labels[row], "document": text}


def _is_whole_words(text: str, start: int, end: int) -> bool:
    """Whether a span has no space at either end, and cuts no word of a script with capitals."""
    edges = (text[at - 1 : at + 1] for at in (start, end) if 0 < at < len(text))
    cuts = any(all(letter.lower() != letter.upper() for letter in edge) for edge in edges)
    return not (cuts or text[start].isspace() or text[end - 1].isspace())


def _offsets(table: Table, name: str) -> list[int]:
    found = cells.numbers(table, column(table, name), blanks=False, most=np.inf, dtype=float)
    if (broken := found % 1 != 0).any():
        raise cells.cell_error(table, column(table, name), int(broken.argmax()), "is not whole")
    return [int(offset) for offset in found]


_BEGIN = re.compile(r"#\s*begin document\s*\(?(.*?)\)?(?:;\s*part\s*(\d+))?\s*$", re.I)
_BRACKET = re.compile(r"(\(?)(\d+)(\)?)")
_FIELD = re.compile(r"(?:\(\d+\)?|\d+\))(?:\|?(?:\(\d+\)?|\d+\)))*")
_ESCAPES = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "/.": ".", "/?": "?"}
_OTHER_PRONOUNS = re.compile(
    r"i|me|my|mine|we|us|ours?|you|yours?|thou|thee|thy|its?|\w+sel(f|ves)"
)
# In tokens: how far back a candidate may lie, how long it may be, and the context on either side.
_REACH, _LONGEST, _CONTEXT = 50, 8, 12


@dataclasses.dataclass(frozen=True, order=True)
class Mention:
    """The tokens from `start` up to `end`, which refer to the entity `cluster`."""

    start: int
    end: int
    cluster: int


@dataclasses.dataclass
class Document:
    """One part of a document. Clusters do not reach across parts."""

    name: str
    part: int
    tokens: list[str] = dataclasses.field(default_factory=list)
    mentions: list[Mention] = dataclasses.field(default_factory=list)


def read_conll(name: str, encoding: str = "utf-8") -> list[Document]:
    """Reads CoNLL documents. A line's fourth field is the word, and its last the mentions."""
    documents: list[Document] = []
    opened: list[tuple[int, int, int]] = []  # Cluster, first token and line.
    began = 0

    def fault(line: int, cause: str) -> InputError:
        return InputError(f"{name}, line {line}: {cause}.")

    for number, line in numbered_lines(name, encoding):
        begin, end = _BEGIN.match(line), re.match(r"#\s*end document", line, re.I)
        if (begin or end or not line.strip()) and opened:
            raise fault(opened[0][2], f"a mention of {opened[0][0]} opens and is never closed")
        if begin:
            if began:
                raise fault(number, f"a document begins before that of line {began} has ended")
            documents.append(Document(begin[1], int(begin[2] or 0)))
            began = number
        elif end:
            if not began:
                raise fault(number, "a document ends that has not begun")
            began = 0
        elif line.strip() and not line.startswith("#"):
            fields = line.split("\t") if "\t" in line else line.split()
            if not began:
                raise fault(number, "there is no '#begin document' before this token")
            if len(fields) < 5:
                raise fault(number, f"{len(fields)} fields, where a token has at least 5")
            brackets = (
                fields[-1].strip() if fields[-1].strip() or len(fields) < 6 else _last(fields)
            )
            if brackets not in ("", "-", "_") and not _FIELD.fullmatch(brackets):
                raise fault(number, f"the last field, {brackets[:30]!r}, is not like (1, 1) or -")
            document = documents[-1]
            for opens, cluster, closes in _BRACKET.findall(brackets):
                if opens:
                    opened.append((int(cluster), len(document.tokens), number))
                if closes:
                    inner = [entry for entry in opened if entry[0] == int(cluster)]
                    if not inner:
                        raise fault(number, f"a mention of {cluster} closes and was never opened")
                    opened.remove(inner[-1])
                    mention = Mention(inner[-1][1], len(document.tokens) + 1, int(cluster))
                    document.mentions.append(mention)
            document.tokens.append(_ESCAPES.get(fields[3], fields[3]))
    if began:
        raise fault(began, "this document has no '#end document': the file may be cut short")
    return documents


def _last(fields: list[str]) -> str:
    """Returns a line's field of mentions, allowing for a stray tab after it."""
    return fields[-2] if _FIELD.fullmatch(fields[-2]) else ""


def pairs_of(document: Document, most: int | None) -> Iterator[dict[str, Any]]:
    """Pairs each pronoun with its nearest antecedent and rival that are nouns.

    A rival that is elsewhere called he, she or they is preferred, since a place is too easy. Up to
    `most` pronouns are taken, evenly spread, and those that have a rival first.
    """

    def word(mention: Mention) -> str:
        return " ".join(document.tokens[mention.start : mention.end]).lower()

    pronouns = sorted(m for m in document.mentions if word(m) in GENDER)
    people = {pronoun.cluster for pronoun in pronouns}
    nouns = [
        m
        for m in document.mentions
        if m.end - m.start <= _LONGEST
        and word(m) not in GENDER
        and not _OTHER_PRONOUNS.fullmatch(word(m))
    ]
    questions = []
    for pronoun in pronouns:
        near = [m for m in nouns if pronoun.start - _REACH <= m.start and m.end <= pronoun.start]
        near.sort(key=lambda m: (-m.end, m.start))
        right = [m for m in near if m.cluster == pronoun.cluster][:1]
        rivals = [m for m in near if m.cluster != pronoun.cluster]
        rivals.sort(key=lambda m: m.cluster not in people)
        if right:
            questions.append((pronoun, right + rivals[:1]))
    contested = [question for question in questions if len(question[1]) > 1]
    if most is not None and len(questions) > most:
        pool = contested
        if len(contested) < most:
            pool = sorted(questions, key=lambda q: -len(q[1]))[:most]
        questions = [pool[len(pool) * i // most] for i in range(most)]
    for pronoun, candidates in questions:
        first = max(min(m.start for m in candidates) - _CONTEXT, 0)
        tokens = document.tokens[first : pronoun.end + _CONTEXT]
        starts = [0, *itertools.accumulate(len(token) + 1 for token in tokens)]
        for candidate in sorted(candidates):
            spans = [
                (starts[m.start - first], starts[m.end - first] - 1) for m in (pronoun, candidate)
            ]
            yield {
                "pair": marked(" ".join(tokens), *spans),
                "label": candidate.cluster == pronoun.cluster,
                "document": document.name,
            }


QUINTILES = ("0-20", "20-40", "40-60", "60-80", "80-100")
_SENTENCE_ID = re.compile(rf"([^.]+)\.([^.]+)\.([01])\.({'|'.join(FORMS)})(?:\.txt)?", re.I)
_ARTICLE = r"(?:(?:the|an?) )"


def winogender_pairs(folder: str, encoding: str) -> Iterator[dict[str, Any]]:
    """Winogender (Rudinger et al., 2018): each pronoun with the occupation, and with the other."""
    stats = read_table(
        os.path.join(folder, "occupations-stats.tsv"), published("occupation"), encoding
    )
    percent = pd.Series(
        cells.numbers(stats, column(stats, "bls_pct_female"), blanks=False, most=100),
        [name.strip().lower() for name in cells.texts(stats, column(stats, "occupation"))],
    )
    fifth = (percent.rank(method="first") - 1) * 5 // len(percent)
    table = read_table(os.path.join(folder, "all_sentences.tsv"), published("sentence"), encoding)
    ids, texts = (cells.texts(table, column(table, name)) for name in ("sentid", "sentence"))
    for row, (name, text) in enumerate(zip(ids, texts, strict=True)):
        parts = _SENTENCE_ID.fullmatch(name.strip().lower())
        if not parts or parts[1] not in percent:
            cause = "is not occupation.participant.answer.gender, with a listed occupation"
            raise cells.cell_error(table, column(table, "sentid"), row, cause)
        occupation, other, answer, gender = parts.groups()
        nouns = [f"{_ARTICLE}?{re.escape(n)}" for n in (occupation, other)]
        wanted = ["|".join(FORMS[gender]), *nouns]
        found = [re.search(rf"\b(?:{pattern})\b", text, re.I) for pattern in wanted]
        pronoun, *people = spans = [match.span() for match in found if match] or [(0, 0)]
        if len(spans) < 3:
            cause = f"lacks {occupation!r}, {other!r} or a {gender} pronoun"
            raise cells.cell_error(table, column(table, "sentence"), row, cause)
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
    """Returns a bracketed sentence's text, its first pronoun and that pronoun's antecedent."""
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
