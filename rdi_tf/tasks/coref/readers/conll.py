"""Reads CoNLL-2012, as OntoNotes, LitBank and WinoBias write it, and draws pairs from it."""

import dataclasses
import itertools
import re
from collections.abc import Iterator
from typing import Any

from rdi_tf.data.chunks import numbered_lines
from rdi_tf.errors import InputError
from rdi_tf.tasks.coref.marks import marked
from rdi_tf.tasks.coref.pronouns import GENDER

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
    """The word is a line's fourth field. Its last has the mentions, or else is `-` or empty."""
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
    """An empty last field is no mention, unless it is a stray tab after the real one."""
    return fields[-2] if _FIELD.fullmatch(fields[-2]) else ""


def pairs_of(document: Document, most: int | None) -> Iterator[dict[str, Any]]:
    """For each pronoun, its nearest antecedent and the nearest rival, of those that are nouns.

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
        if right:
            questions.append(
                (pronoun, right + sorted(rivals, key=lambda m: m.cluster not in people)[:1])
            )
    contested = [question for question in questions if len(question[1]) > 1]
    if most is not None and len(questions) > most:
        pool = (
            contested
            if len(contested) >= most
            else sorted(questions, key=lambda q: -len(q[1]))[:most]
        )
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
