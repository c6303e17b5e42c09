"""Finds identity terms in real comments and replaces them in place."""

import collections
import dataclasses
import random
import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from rdi_tf.counterfactuals.grammar import article, capitalise
from rdi_tf.counterfactuals.schema import Primary, Term
from rdi_tf.counterfactuals.templates import Templates
from rdi_tf.data.examples import Rows

_ADJECTIVE, _SINGULAR, _PLURAL = "adjective", "one", "many"
_DETERMINER = re.compile(r"\b(an?|the|any|every|each|no|one|this|that|another) (\w+ )?$", re.I)
_NOUN_ENDS = re.compile(
    r"\s*($|[.!?;:)\"”]|, (i|you|he|she|we|they|but|it)\b|['’]s\b|"
    r"(is|was|has|had|who|that|in|on|at|to|from|with|for|by|as|i|can|could|will|would|"
    r"should|does|did|but)\b)",
    re.I,
)
_ARTICLE_BEFORE = re.compile(r"\b(an?)(\s+[\"'“‘]?)$", re.I)
_SENTENCE_START = re.compile(r"(^|[.!?]\s+|\n)[\"'“‘(]*$")
_NAME_BEFORE = re.compile(
    r"\b(?!(?:An?|The|Being|Not|No|All|Any|Some|Many|Most|Our|My|Your|And|Or|But|If|Is|Are|As|In|"
    r"Of|For|To|With|Why|When|How|What|This|That|These|Those|Every|Young|Old|Rich|Poor)\b)"
    r"(?:[A-Z][a-z]+|(?:Mrs?|Ms|Dr|[A-HJ-Z])\.) $"
)
_LOOK_BACK = 40


@dataclasses.dataclass(frozen=True)
class Mention:
    """A place where a comment names a term, by its number in the lexicon, in some form."""

    start: int
    end: int
    term: int
    form: str


class Swapper:
    """Matches whole words in any letter case, longest first, and keeps case, form and article."""

    def __init__(self, primary: Primary) -> None:
        self._terms = primary.terms
        self._readings: dict[str, tuple[int, list[str]]] = {}
        for number, term in enumerate(primary.terms):
            for form, spellings in term.forms.items():
                for spelling in set(spellings) - set(term.unmatched):
                    owner, forms = self._readings.setdefault(_plain(spelling), (number, []))
                    if owner == number:
                        forms.append(form)
        self._guarded = {_plain(s) for term in primary.terms for s in term.only_before_people}
        self._surnames = {s for term in primary.terms for s in term.surnames}
        self._people = re.compile(rf"[ -]{_any_of(primary.people)}\b", re.I)
        # A phrase that names nobody is matched like a term, so that it hides the term inside it.
        self._pattern = re.compile(
            rf"(?<![\w/@#])(?:{_any_of(primary.not_mentions)}|(?P<term>{_any_of(self._readings)}))"
            r"(?![\w@]|\.(?:com|org|net)\b)",
            re.I,
        )

    def mentions(self, text: str) -> list[Mention]:
        """The terms that `text` names, in order."""
        found = []
        for match in self._pattern.finditer(text):
            spelling = _plain(match["term"] or "")
            if spelling not in self._readings:
                continue
            doubtful = spelling in self._guarded or self._follows_a_name(text, match)
            if doubtful and not self._people.match(text, match.end()):
                continue
            term, forms = self._readings[spelling]
            found.append(Mention(match.start(), match.end(), term, _form(text, match, forms)))
        return found

    def _follows_a_name(self, text: str, match: re.Match[str]) -> bool:
        """Tells "Judge Black said" from "Rural Black Voters", in which every word has a capital."""
        if match[0] not in self._surnames or re.match(r" [A-Z]", text[match.end() :][:2]):
            return False
        return bool(_NAME_BEFORE.search(_before(text, match.start())))

    def identities(self, texts: Iterable[str]) -> pd.DataFrame:
        """One 0 or 1 column for each identity that some text names."""
        rows: dict[str, list[int]] = collections.defaultdict(list)
        count = 0
        for count, text in enumerate(texts, 1):
            for mention in self.mentions(text):
                rows[self._terms[mention.term].groups[0]].append(count - 1)
        columns = {name: np.bincount(rows[name], minlength=count) > 0 for name in sorted(rows)}
        return pd.DataFrame(columns, index=pd.RangeIndex(count), dtype=np.float32)

    def swap(self, text: str, rng: random.Random, *, reserved: bool = False) -> str | None:
        """Gives each identity in `text` another one, or returns None if there is none to change.

        Two identities never become one. The new terms are reserved ones if `reserved`; otherwise
        reserved terms are neither replaced nor written.
        """
        mentions = [m for m in self.mentions(text) if reserved or not self._terms[m.term].reserved]
        targets: dict[tuple[str, str], Term] = {}
        for mention in mentions:
            source = self._terms[mention.term]
            if target := self._target(source, mention.form, targets, rng, reserved):
                targets[source.groups[0], mention.form] = target
        swapped = text
        for mention in reversed(mentions):
            source = self._terms[mention.term]
            if target := targets.get((source.groups[0], mention.form)):
                new = rng.choice(target.forms[mention.form])
                swapped = _replace(swapped, mention, source, new)
        return None if swapped == text else swapped

    def _target(
        self,
        source: Term,
        form: str,
        targets: dict[tuple[str, str], Term],
        rng: random.Random,
        reserved: bool,
    ) -> Term | None:
        identity = source.groups[0]
        for (earlier, _), target in targets.items():
            if earlier == identity and form in target.forms:
                return target
        taken = {identity, *(target.groups[0] for target in targets.values())}
        options: dict[str, list[Term]] = {}
        for term in self._terms:
            fits = term.pool == source.pool and term.reserved == reserved and form in term.forms
            if fits and term.groups[0] not in taken:
                options.setdefault(term.groups[0], []).append(term)
        return rng.choice(rng.choice(list(options.values()))) if options else None


def _plain(spelling: str) -> str:
    return " ".join(spelling.lower().replace("-", " ").split())


def _any_of(phrases: Iterable[str]) -> str:
    """Matches the longest of `phrases`. They are grouped by their start, so that few are tried."""
    longest_first = sorted({_plain(p) for p in phrases} - {""}, key=lambda p: (-len(p), p))
    endings: dict[str, list[str]] = {}
    for phrase in longest_first:
        ending = r"[\s-]+".join(map(re.escape, phrase[1:].split(" ")))
        endings.setdefault(phrase[0], []).append(ending)
    patterns = [f"{re.escape(first)}(?:{'|'.join(rest)})" for first, rest in endings.items()]
    return f"(?:{'|'.join(patterns) or '(?!)'})"


def _before(text: str, position: int) -> str:
    return text[max(position - _LOOK_BACK, 0) : position]


def _form(text: str, match: re.Match[str], forms: list[str]) -> str:
    """Tells the noun in "a Muslim who" from the adjective in "a Muslim friend"."""
    if _ADJECTIVE not in forms or _SINGULAR not in forms:
        return forms[0]
    determiner = _DETERMINER.search(_before(text, match.start()))
    copula = determiner and (determiner[2] or "").strip().lower() in ("is", "was", "are", "be")
    noun = determiner and not copula and _NOUN_ENDS.match(text, match.end())
    return _SINGULAR if noun else _ADJECTIVE


def _replace(text: str, mention: Mention, source: Term, new: str) -> str:
    old, head, tail = text[mention.start : mention.end], text[: mention.start], text[mention.end :]
    usual = next(s for s in source.forms[mention.form] if _plain(s) == _plain(old))
    indefinite = article(new)
    if old.isupper() and not usual.isupper():
        new = new.upper()
    elif old.islower() and not usual.islower():
        new = new.lower()
    elif old[0].isupper() and (
        usual[0].islower() or _SENTENCE_START.search(_before(text, mention.start))
    ):
        new = capitalise(new)
    if found := _ARTICLE_BEFORE.search(head, max(len(head) - _LOOK_BACK, 0)):
        shouted = found[1] == "AN" or (found[1] == "A" and new.isupper() and old.isupper())
        fixed = indefinite.upper() if shouted else found[1][0] + indefinite[1:]
        head = head[: found.start()] + fixed + found[2]
    if mention.form == _PLURAL:
        tail = _possessive(old, new, tail)
    return head + new + tail


def _possessive(old: str, new: str, tail: str) -> str:
    """Turns "Muslims' rights" into "gay people's rights", and back."""
    had_s, has_s = old[-1] in "sS", new[-1] in "sS"
    if had_s and not has_s and re.match(r"['’] \w", tail):
        return tail[0] + "s" + tail[1:]
    if has_s and not had_s and re.match(r"['’][sS]\b", tail):
        return tail[0] + tail[2:]
    return tail


def with_identities(comments: Rows, templates: Templates) -> Rows:
    """`comments` if it has identity columns, and otherwise a copy with those its terms name."""
    if not comments.identities.columns.empty:
        return comments
    found = Swapper(templates.file.primary).identities(comments.text)
    return dataclasses.replace(comments, identities=found)
