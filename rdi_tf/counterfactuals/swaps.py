"""Makes counterfactuals of real comments, by swapping their identities or framing them."""

import collections
import dataclasses
import random
import re
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from rdi_tf.counterfactuals.axes import AxisRules
from rdi_tf.counterfactuals.mentions import LOOK_BACK, PLURAL, Matcher, Mention, before
from rdi_tf.counterfactuals.schema import Primary, Term
from rdi_tf.counterfactuals.templates import HOLE, Group, Templates, article, capitalise, render
from rdi_tf.data.examples import Examples, Rows
from rdi_tf.data.table import key, sizes_of

_ARTICLE_BEFORE = re.compile(r"\b(an?)(\s+[\"'“‘]?[*_]*)$", re.I)
_SENTENCE_START = re.compile(r"(^|[.!?]\s+|\n)[\"'“‘(*_]*$")


class Swapper:
    """Replaces the identity terms in a comment, and keeps their case, form and article.

    The template file's `axes` say which swaps are allowed, or else each term's `pool` does.
    """

    def __init__(self, primary: Primary) -> None:
        self._terms = primary.terms
        self._english = primary.grammar is None
        self._matcher = Matcher(primary)
        self._axes = [AxisRules(primary, axis) for axis in primary.axes.values()]

    def mentions(self, text: str) -> list[Mention]:
        """The terms that `text` names, in order, whether or not they can be swapped."""
        return self._matcher.mentions(text)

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
        """`text` about other identities, or None if it names none that can be changed.

        Two identities never become one. The new terms are reserved ones if `reserved`; otherwise
        reserved terms are neither replaced nor written.
        """
        mentions = self.mentions(text)
        if self._axes:
            options = [axis.choose(text, mentions, rng, reserved) for axis in self._axes]
            changes = rng.choice([option for option in options if option] or [{}])
        else:
            changes = self._within_pools(mentions, rng, reserved)
        swapped = text
        for mention in reversed(mentions):
            if mention in changes:
                swapped = _replace(swapped, mention, changes[mention], self._english)
        return None if swapped == text else swapped

    def _within_pools(
        self, mentions: list[Mention], rng: random.Random, reserved: bool
    ) -> dict[Mention, str]:
        mentions = [m for m in mentions if reserved or not self._terms[m.term].reserved]
        targets: dict[tuple[str, str], Term] = {}
        for mention in mentions:
            source = self._terms[mention.term]
            if target := self._target(source, mention.form, targets, rng, reserved):
                targets[source.groups[0], mention.form] = target
        changes = {}
        for mention in reversed(mentions):
            if target := targets.get((self._terms[mention.term].groups[0], mention.form)):
                changes[mention] = rng.choice(target.forms[mention.form])
        return changes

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


def _replace(text: str, mention: Mention, new: str, english: bool) -> str:
    old, head, tail = text[mention.start : mention.end], text[: mention.start], text[mention.end :]
    usual, indefinite = mention.spelling, article(new)
    if old.isupper() and not usual.isupper():
        new = new.upper()
    elif old.islower() and not usual.islower():
        new = new.lower()
    elif old[0].isupper() and (
        usual[0].islower() or _SENTENCE_START.search(before(text, mention.start))
    ):
        new = capitalise(new)
    if not english:
        return head + new + tail
    if found := _ARTICLE_BEFORE.search(head, max(len(head) - LOOK_BACK, 0)):
        shouted = found[1] == "AN" or (found[1] == "A" and new.isupper() and old.isupper())
        fixed = indefinite.upper() if shouted else found[1][0] + indefinite[1:]
        head = head[: found.start()] + fixed + found[2]
    if mention.form == PLURAL:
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
    """`comments`, with a column for each identity that its terms name.

    If it has identity columns of its own, only the groups of the user's own terms are added.
    """
    given = comments.identities
    lacking = {key(group) for group in templates.own_groups} - set(map(key, given.columns))
    if not given.columns.empty and not lacking:
        return comments
    found = Swapper(templates.file.primary).identities(comments.text)
    if not given.columns.empty:
        added = found[[name for name in found.columns if key(name) in lacking]]
        found = pd.concat([given, added.set_axis(given.index)], axis=1)
    return dataclasses.replace(comments, identities=found)


# A label belongs to a whole comment, so only one short enough to quote whole can be framed.
_MOST_BYTES = 160
_TOXIC_SHARE = 0.75


def quotable(comments: Examples) -> np.ndarray:
    """Which comments are short, and quote nothing themselves."""
    sizes = sizes_of(comments.text)
    short: np.ndarray = (sizes > 0) & (sizes <= _MOST_BYTES)
    short[short] = [not set(text) & set('"“”') for text in comments.text[short]]
    return short


def toxic_quotes(comments: Examples) -> list[str]:
    """Returns the toxic comments that can be quoted whole."""
    return list(comments.text[quotable(comments) & comments.positive])


def draw_framed(
    templates: Templates, comments: Examples, seed: int, swaps: bool = True
) -> Iterator[Group]:
    """Yields groups of a comment and its swap, under both intents.

    There is no end to them, unless there is no framing or no toxic comment to frame: then there are
    none. A comment stands in for its own swap if it names no identity, if `swaps` is off, or if it
    is toxic, since a stereotype may stop being abuse when its target changes.
    """
    file, rng, short = templates.file, random.Random(seed), quotable(comments)
    names = [name for name, framing in file.framings.items() if not framing.reserved]
    texts = {toxic: comments.text[short & (comments.positive == toxic)] for toxic in (False, True)}
    swapper = Swapper(file.primary)
    while names and len(texts[True]):
        toxic = rng.random() < _TOXIC_SHARE or not len(texts[False])
        name, comment = rng.choice(names), texts[toxic][rng.randrange(len(texts[toxic]))]
        frames, labels = render(file, file.framings[name], rng)
        # Drawn even if unused, so that a seed frames the same comments with and without swaps.
        swapped = swapper.swap(comment, rng)
        pair = (comment, swapped if swapped and swaps and not toxic else comment)
        text = [[frame.replace(HOLE, inner) for frame in frames] for inner in pair]
        yield Group(name, (), text, labels if toxic else [0, 0])
