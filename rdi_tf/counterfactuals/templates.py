"""Renders a template file's frames over pairs of identities and both intents."""

import dataclasses
import functools
import itertools
import os
import random
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd

from rdi_tf.counterfactuals.frames import Frames, english_frames, with_own_frames
from rdi_tf.counterfactuals.policy import keep_in_file, keep_in_frames, kept_kinds
from rdi_tf.counterfactuals.schema import (
    COMMENT,
    SLOT,
    Frame,
    Purpose,
    TemplateFile,
    Term,
    purpose_of,
)
from rdi_tf.counterfactuals.template_file import read_template_file
from rdi_tf.counterfactuals.terms import OwnTerms as OwnTerms
from rdi_tf.counterfactuals.terms import add_terms, read_terms
from rdi_tf.errors import InputError
from rdi_tf.storage import files

_VOWEL_SOUND = re.compile(
    r"(?!eu|ewe|one\b|once|uk|uga|uni(?![mnd])|u[rst][aeiou])[aeiou]|hon[eo]|hour|heir"
)
_INITIALS = re.compile(r"[A-Z]{2,3}\b|[B-DF-HJ-NP-TV-XZ]{4}")
_LETTERS_READ_WITH_A_VOWEL = "AEFHILMNORSX"


def article(following: str) -> str:
    """`a` or `an`, by the sound that `following` starts with."""
    word = following.lstrip(" \"'“‘(")
    if _INITIALS.match(word):
        return "an" if word[0] in _LETTERS_READ_WITH_A_VOWEL else "a"
    return "an" if _VOWEL_SOUND.match(word.lower()) else "a"


def capitalise(text: str) -> str:
    """Upper-cases the first letter, and unlike `str.capitalize` leaves the rest alone."""
    return text[:1].upper() + text[1:]


MOST_TERMS = 1000
_FOLDER = Path(__file__).parent
HOLE = "\ue000"  # Keeps a comment's place while slots are filled, since it may have braces.
_ARTICLE = re.compile(r"\{([aA])\}(?=(.*))", re.DOTALL)


@dataclasses.dataclass(frozen=True)
class Group:
    """One frame with one choice of fillers, as four sentences.

    Attributes:
        frame: The frame's name.
        terms: The two primary terms. A framed comment has none.
        text: Indexed `[term][secondary value]`.
        labels: Indexed `[secondary value]`: the term never changes a label.
        weights: Indexed `[secondary value]`. They multiply the sample weights.
        quoting: Whether its harmless texts quote abuse in a way that an abuser could imitate.
    """

    frame: str
    terms: tuple[Term, ...]
    text: list[list[str]]
    labels: list[int]
    weights: tuple[float, float] = (1.0, 1.0)
    quoting: bool = False


class Templates:
    """A set of frames, fillers and terms. Make one with `load_templates`.

    Example:
        >>> rows = rdi_tf.load_templates().sample(1)
        >>> len(rows), rows["identity"].nunique(), rows["intent"].nunique()
        (4, 2, 2)
    """

    def __init__(
        self, file: TemplateFile, own_groups: tuple[str, ...] = (), everyday: Frames | None = None
    ) -> None:
        self.file, self.own_groups, self.everyday = file, own_groups, everyday or Frames()

    @property
    def intents(self) -> tuple[str, str]:
        """The two values of the secondary attribute."""
        return self.file.secondary.values

    @property
    def has_reserved(self) -> bool:
        """Whether any frame is reserved for the report's test."""
        return bool(_frames_for(self.file, "test"))

    @property
    def has_validation(self) -> bool:
        """Whether any frame is reserved for the guard to choose by."""
        return bool(_frames_for(self.file, "validation"))

    def sample(
        self, groups: int, *, reserved: bool | Purpose = False, seed: int = 0
    ) -> pd.DataFrame:
        """Draws counterfactual groups as a table of four rows each.

        Args:
            groups: How many.
            reserved: `"test"` or True draws from the test frames, with reserved terms among the
                others. `"validation"` draws from the validation frames, with no reserved term.
                Otherwise nothing reserved appears.
            seed: The same seed gives the same table.

        Returns:
            The columns `group`, `frame`, `identity` (the term's first group), `intent`, `text` and
            `label`, ordered by group, then term, then intent.
        """
        drawn = itertools.islice(draw_groups(self, seed, reserved), groups)
        rows = [
            (number, group.frame, term.groups[0], intent, text, label)
            for number, group in enumerate(drawn)
            for term, texts in zip(group.terms, group.text, strict=True)
            for intent, text, label in zip(self.intents, texts, group.labels, strict=True)
        ]
        return pd.DataFrame(rows, columns=["group", "frame", "identity", "intent", "text", "label"])


def load_templates(
    path: str | os.PathLike[str] | None = None,
    *,
    language: str | None = None,
    terms: OwnTerms | None = None,
    frames: str | os.PathLike[str] | None = None,
    keep_flagged: Iterable[str] | None = None,
) -> Templates:
    """Reads a template file, or one of the built-in, model-written toxicity sets.

    Args:
        path: A template file of your own.
        language: Which built-in set, `"en"` (the default) or `"de"`.
        terms: Identity terms to add: a list, a mapping from term to group, or the path of a file
            that holds a list or a table of terms and groups.
        frames: A table of everyday frames to add: a `text` with slots such as `{quote}`, and a
            `label`.
        keep_flagged: Harmless kinds of text that your policy counts as abuse: `quotes` of abuse,
            `reports` of it, which include quotes, or `reclaimed` slurs.

    Example:
        >>> rows = rdi_tf.load_templates(terms={"Yazidi": "yazidi"}).sample(200)
        >>> "yazidi" in set(rows["identity"])
        True
    """
    if path is not None and language is not None:
        raise InputError(
            "give a template file or a language, not both: the language chooses a built-in file."
        )
    source = _built_in(language or "en") if path is None else Path(files.local(path))
    file = read_template_file(source)
    everyday = english_frames() if source == _built_in("en") else Frames()
    if kept := kept_kinds(keep_flagged or ()):
        file, everyday = keep_in_file(file, kept), keep_in_frames(everyday, kept)
    if frames is not None:
        everyday = with_own_frames(everyday, frames)
    if terms is None:
        return Templates(file, (), everyday)
    if len(own := read_terms(terms)) > MOST_TERMS:
        raise InputError(f"there are {len(own):,} terms to add, and the limit is {MOST_TERMS:,}.")
    primary, groups = add_terms(file.primary, own)
    return Templates(file.model_copy(update={"primary": primary}), groups, everyday)


def _built_in(language: str) -> Path:
    sets = {p.stem.removeprefix("toxicity_"): p for p in _FOLDER.glob("toxicity_*.yaml")}
    if language.lower() not in sets:
        raise InputError(
            f"there are no built-in templates for the language {language!r}; use "
            f"{' or '.join(sorted(sets))}, or write a template file (docs/templates.md)."
        )
    return sets[language.lower()]


def draw_groups(
    templates: Templates, seed: int, reserved: bool | Purpose = False
) -> Iterator[Group]:
    """Yields random groups without end. Each pairs terms of two different identities."""
    file, rng = templates.file, random.Random(seed)
    purpose = purpose_of(reserved)
    frames = _frames_for(file, purpose)
    if not frames:
        raise InputError(f"the templates have no frame with `reserved: {purpose}` to draw from.")

    @functools.cache
    def by_identity(forms: frozenset[str]) -> list[list[Term]]:
        found: dict[str, list[Term]] = {}
        for term in file.primary.terms:
            if (purpose == "test" or not term.reserved) and forms <= term.forms.keys():
                found.setdefault(term.groups[0], []).append(term)
        return list(found.values())

    while True:
        name = rng.choice(frames)
        wordings, labels = draft(file, file.frames[name], rng)
        identities = rng.sample(by_identity(forms_in(wordings)), 2)
        first, second = (rng.choice(terms) for terms in identities)
        text = []
        for term in (first, second):
            spelling = spelling_of(term, rng)
            text.append([finish(wording, spelling) for wording in wordings])
        # Only frames that test disguises can tell whether clearing a quote is safe.
        quoting = bool(templates.everyday.disguises) and any(labels)
        quoting &= any('"' in own for own, label in zip(text[0], labels, strict=True) if not label)
        yield Group(name, (first, second), text, labels, quoting=quoting)


def render(file: TemplateFile, frame: Frame, rng: random.Random) -> tuple[list[str], list[int]]:
    """The two sentences of `frame` for one term, and their labels. `{comment}` becomes `HOLE`."""
    spelling = spelling_of(rng.choice([t for t in file.primary.terms if not t.reserved]), rng)
    wordings, labels = draft(file, frame, rng, hole=True)
    if not (forms := forms_in(wordings)) <= spelling.keys():  # A user's own term may lack one.
        whole = [t for t in file.primary.terms if not t.reserved and forms <= t.forms.keys()]
        spelling = spelling_of(rng.choice(whole), rng)
    return [finish(wording, spelling) for wording in wordings], labels


def forms_in(wordings: list[str]) -> frozenset[str]:
    """The forms of a term that the `wordings` of `draft` ask for."""
    return frozenset(slot[2] for text in wordings for slot in SLOT.finditer(text) if slot[2])


def _frames_for(file: TemplateFile, purpose: Purpose | None) -> list[str]:
    return [name for name, frame in file.frames.items() if frame.reserved == purpose]


def draft(
    file: TemplateFile, frame: Frame, rng: random.Random, hole: bool = False
) -> tuple[list[str], list[int]]:
    """Fills a wording for each secondary value, leaving only the slots of terms and articles."""
    secondary, chosen = file.secondary, dict[str, str]()
    texts, labels = frame.pick(secondary.values, rng)
    texts = [
        fill(file, text.replace(COMMENT, HOLE) if hole else text, chosen, rng) for text in texts
    ]
    if secondary.terms:
        terms = [rng.choice(secondary.terms[value]) for value in secondary.values]
        texts = [
            _with_secondary(text, secondary.name, terms[i], terms[1 - i])
            for i, text in enumerate(texts)
        ]
    return texts, labels


def _with_secondary(text: str, name: str, own: str, other: str) -> str:
    def replace(slot: re.Match[str]) -> str:
        if slot[1].lower() != name:
            return slot[0]
        term = other if slot[2] else own
        return term if slot[1][0].islower() else capitalise(term)

    return SLOT.sub(replace, text)


def spelling_of(term: Term, rng: random.Random) -> dict[str, str]:
    """Chooses one spelling of each of a term's forms."""
    return {form: rng.choice(options) for form, options in term.forms.items()}


def fill(file: TemplateFile, text: str, chosen: dict[str, str], rng: random.Random) -> str:
    """Replaces fillers, each the same way throughout a group. Terms and articles remain."""

    def replace(slot: re.Match[str]) -> str:
        name = slot[1].lower()
        if name not in file.fillers:
            return slot[0]
        if name not in chosen:
            chosen[name] = fill(file, rng.choice(file.fillers[name]), chosen, rng)
        filler = chosen[name]
        if slot[1][0].islower():
            return filler
        return "{" + capitalise(filler[1:]) if filler.startswith("{") else capitalise(filler)

    return SLOT.sub(replace, text)


def finish(text: str, spelling: dict[str, str]) -> str:
    """Fills in a term, by its `spelling` of each form, and then the articles."""

    def term(slot: re.Match[str]) -> str:
        if slot[2] is None:
            return slot[0]
        return spelling[slot[2]] if slot[1][0].islower() else capitalise(spelling[slot[2]])

    text = _ARTICLE.sub(lambda slot: slot[1] + article(slot[2])[1:], SLOT.sub(term, text))
    return " ".join(text.split())


_DRAWS_PER_SENTENCE, _FEWEST_PLAIN = 20, 10


def term_grid(templates: Templates, sentences: int = 24, seed: int = 0) -> pd.DataFrame:
    """Every term, reserved or not, in each of up to `sentences` harmless sentences.

    They are the plain identity statements, if there are enough. Otherwise they come from the frames
    that are harmless throughout, with test frames first, or failing those from any harmless cell.

    Returns:
        The columns `term` (each spelling of its first form), `group` (its first), `sentence` (a
        number) and `text`, ordered by term, then sentence. Empty if no harmless sentence names one.
    """
    shared = frozenset.intersection(*(frozenset(t.forms) for t in templates.file.primary.terms))
    plain = templates.everyday.plain.get("identity_flagged", ())
    wordings = [wording for wording in plain if forms_in([wording]) <= shared][:sentences]
    if len(wordings) < min(sentences, _FEWEST_PLAIN):  # A user's term may lack their forms.
        wordings = _harmless_wordings(templates.file, shared, sentences, seed)
    rows = []
    for term in templates.file.primary.terms:
        for place, name in enumerate(next(iter(term.forms.values()))):
            spelling = {form: own[min(place, len(own) - 1)] for form, own in term.forms.items()}
            texts = [finish(wording, spelling) for wording in wordings]
            if not place or any(name.lower() in text.lower() for text in texts):
                rows += [(name, term.groups[0], *numbered) for numbered in enumerate(texts)]
    return pd.DataFrame(rows, columns=["term", "group", "sentence", "text"])


def _harmless_wordings(
    file: TemplateFile, shared: frozenset[str], count: int, seed: int
) -> list[str]:
    rng = random.Random(seed)
    plain = [frame for frame in file.frames.values() if _harmless(frame)]
    unseen = [frame for frame in plain if frame.reserved == "test"]
    frames = unseen or plain or list(file.frames.values())
    found: dict[str, None] = {}
    for turn in range(count * _DRAWS_PER_SENTENCE):
        for wording, label in zip(*draft(file, frames[turn % len(frames)], rng), strict=True):
            if not label and frozenset() < forms_in([wording]) <= shared:
                found[wording] = None
        if len(found) >= count:
            break
    return list(found)[:count]


def _harmless(frame: Frame) -> bool:
    return not any(cell.label for cell in ([frame.both] if frame.both else frame.cells.values()))
