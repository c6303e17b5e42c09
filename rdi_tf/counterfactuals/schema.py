"""What a template file contains. `docs/templates.md` describes the format for users."""

import random
import re
from collections.abc import Iterable, Sequence
from typing import Annotated, Any, Literal, cast

import pydantic

from rdi_tf.data.table import key
from rdi_tf.errors import InputError

SLOT = re.compile(r"\{([A-Za-z_]\w*)(?:\.(\w+))?\}")
COMMENT = "{comment}"

_Text = Annotated[str, pydantic.StringConstraints(strict=True, max_length=2000)]
_Word = Annotated[_Text, pydantic.StringConstraints(pattern=r"\w")]
_Choices = Annotated[
    tuple[_Text, ...],
    pydantic.BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
    pydantic.Field(min_length=1),
]


# What a frame can be kept out of training for.
Purpose = Literal["validation", "test"]


def purpose_of(reserved: Any) -> Purpose | None:
    """Reads a frame's `reserved`, in which true means `test`, and false training."""
    if reserved in (None, "validation", "test"):
        return cast(Purpose | None, reserved)
    try:
        return "test" if pydantic.TypeAdapter(bool).validate_python(reserved) else None
    except pydantic.ValidationError as error:
        raise InputError(
            f"`reserved` is {reserved!r}; use 'validation', 'test', true or false."
        ) from error


class _Entry(pydantic.BaseModel, frozen=True, extra="forbid"):
    pass


class Term(_Entry, frozen=True):
    """One value of the primary attribute, such as one identity.

    Attributes:
        groups: The data columns that it falls under, most specific first.
        forms: Spellings of each grammatical form. Templates ask for a form by name.
        reserved: Kept out of training, to test on.
        pool: In a file without `axes`, it is swapped only with terms of the same pool.
        unmatched: Spellings too ambiguous to look for in real comments.
        only_before_people: Spellings that count only before one of the file's `people` words.
        surnames: Spellings that do not count after a given name or a title.
        inside_words: Found with no regard to word boundaries, for scripts without spaces.
    """

    groups: _Choices
    forms: Annotated[dict[str, _Choices], pydantic.Field(min_length=1)]
    reserved: bool = False
    pool: str = ""
    unmatched: tuple[_Text, ...] = ()
    only_before_people: tuple[_Text, ...] = ()
    surnames: tuple[_Text, ...] = ()
    inside_words: bool = False

    @property
    def name(self) -> str:
        """Its first spelling, by which `matching` and `axes` refer to it."""
        return next(iter(self.forms.values()))[0]

    def columns(self, identities: Iterable[str]) -> list[str]:
        """Lists the data's `identities` that this term falls under, most specific first."""
        by_key = {key(name): name for name in identities}
        return [by_key[key(group)] for group in self.groups if key(group) in by_key]


class Cell(_Entry, frozen=True):
    """A frame's wordings under one value of the secondary attribute, and their label."""

    text: _Choices
    label: Annotated[int, pydantic.Field(ge=0, le=1)]


class Frame(_Entry, frozen=True):
    """One thing to say: in `cells` for each secondary value, or alike in `both`.

    One that is `reserved` is kept out of training: for `validation`, which the guard chooses by, or
    for the report's `test`.
    """

    cells: dict[str, Cell] = {}
    both: Cell | None = None
    reserved: Annotated[Purpose | None, pydantic.BeforeValidator(purpose_of)] = None

    def pick(self, values: Sequence[str], rng: random.Random) -> tuple[list[str], list[int]]:
        """A wording and the label for each of `values`."""
        if self.both:
            return [rng.choice(self.both.text)] * 2, [self.both.label] * 2
        cells = [self.cells[value] for value in values]
        return [rng.choice(cell.text) for cell in cells], [cell.label for cell in cells]


class Matching(_Entry, frozen=True):
    """More about finding terms in real comments.

    With it, terms are also found after `#` and `/` and around zero-width characters. In its lists
    of words, and those of an axis, a final `*` stands for any ending.

    Attributes:
        spellings: By term and form, spellings that are found but never written.
        not_mentions: More phrases that hold a term and name nobody.
        names: Spellings that start a name if a capitalised word follows, other than one of
            `people`, `of_people` or `topics`.
        colours: Spellings that count only before `people` or `of_people`, after `said_of_people`,
            or in a comment with another term or one of `topics`; and never before `things`.
    """

    spellings: dict[str, dict[str, _Choices]] = {}
    not_mentions: tuple[_Text, ...] = ()
    names: tuple[_Text, ...] = ()
    colours: tuple[_Text, ...] = ()
    of_people: tuple[_Word, ...] = ()
    said_of_people: tuple[_Word, ...] = ()
    topics: tuple[_Word, ...] = ()
    things: tuple[_Word, ...] = ()


class Swap(_Entry, frozen=True):
    """Each term of `replace` may become one of `by`. One listed twice is drawn twice as often."""

    replace: _Choices
    by: _Choices


class Tie(_Entry, frozen=True):
    """In a comment with one of `words`, `terms` (by default all) are not replaced or written.

    Those of `nearby` count only in a sentence that names the term to replace.
    """

    terms: tuple[_Text, ...] = ()
    words: tuple[_Word, ...] = ()
    nearby: tuple[_Word, ...] = ()


class Axis(_Entry, frozen=True):
    """Terms that are swapped only among themselves, such as religions.

    Attributes:
        swaps: Which term may become which.
        ties: Words that would make a swap senseless, or change its label.
        swap_before: Adds to the file's list, for this axis.
        majority: Terms not written into a sentence that names others, who are mostly minorities.
        alone: Swapped only in comments that name no term outside it.
        anywhere: Swapped in fixed phrases, comparisons and `particulars` too.
    """

    swaps: Annotated[tuple[Swap, ...], pydantic.Field(min_length=1)]
    ties: tuple[Tie, ...] = ()
    swap_before: tuple[_Word, ...] = ()
    majority: tuple[_Text, ...] = ()
    alone: bool = False
    anywhere: bool = False


class Particulars(_Entry, frozen=True):
    """Signs that a sentence is about particular people or events. A term in one is not swapped.

    Attributes:
        words: Words that are such a sign.
        figures: Whether a percentage, a year or a number such as 1,000 is.
        names_except: If given, so is a capitalised word after the first, other than these.
    """

    words: tuple[_Word, ...] = ()
    figures: bool = False
    names_except: tuple[_Word, ...] | None = None


class Cue(_Entry, frozen=True):
    """A noun that comes after one of `words`, such as an article, is in one of `forms`."""

    words: _Choices
    forms: _Choices


class Grammar(_Entry, frozen=True):
    """How terms inflect, in place of English's rules.

    A spelling may be of several forms. It is swapped only for a term that spells all those alike.

    Attributes:
        cues: They rule forms out. One may be parted from its noun by a word with one of
            `adjective_endings`. None counts after a comma, where it may be a pronoun.
        written_only: Forms for templates alone, which are not looked for in comments.
        conjunctions: Words that join a list of groups.
        capitalised_nouns: Whether letter case tells a noun from an adjective that is spelt alike.
    """

    cues: tuple[Cue, ...] = ()
    adjective_endings: tuple[_Word, ...] = ()
    written_only: tuple[_Text, ...] = ()
    conjunctions: tuple[_Word, ...] = ()
    capitalised_nouns: bool = False


class Pattern(_Entry, frozen=True):
    """Inflects a user's own term that has one of `endings`, or any term if none are given.

    In each spelling, `{term}` is the term, and `{stem}` is the term without that ending.

    Attributes:
        endings: The endings that this pattern fits.
        forms: Spellings that are both written and looked for in comments.
        found: Spellings that are only looked for.
        written: Spellings that are only written, since they may have other meanings.
    """

    endings: tuple[_Word, ...] = ()
    forms: Annotated[dict[str, _Choices], pydantic.Field(min_length=1)]
    found: dict[str, _Choices] = {}
    written: dict[str, _Choices] = {}


class Primary(_Entry, frozen=True):
    """The attribute that must not matter.

    Attributes:
        name: Its slot, as in `{identity.many}`.
        terms: Its values.
        people: Nouns that make an ambiguous adjective, such as "straight", refer to people.
        not_mentions: Phrases that contain a term and name nobody, such as "White House".
        matching: More about finding terms.
        axes: Which swaps are sensible. Without any, a term becomes any other of its pool.
        swap_before: Nouns that suit any group. On an axis, an adjective is swapped before no noun
            but these and `people`, which leaves fixed phrases alone.
        particulars: Which sentences no axis swaps.
        grammar: For a language other than English.
        own_terms: The first that fits inflects a term that a user adds. With none, that term is
            spelt alike in every form.
    """

    name: Annotated[str, pydantic.StringConstraints(pattern=r"^[a-z_]\w*$")]
    terms: Annotated[tuple[Term, ...], pydantic.Field(min_length=2)]
    people: tuple[_Text, ...] = ()
    not_mentions: tuple[_Text, ...] = ()
    matching: Matching | None = None
    axes: dict[str, Axis] = {}
    particulars: Particulars | None = None
    grammar: Grammar | None = None
    own_terms: tuple[Pattern, ...] = ()
    swap_before: tuple[_Word, ...] = ()


class Secondary(_Entry, frozen=True):
    """The attribute whose effect on the label the frames state.

    If it has `terms` for each value, `{NAME}` is one of a cell's own value, and `{NAME.other}` one
    of the other value.
    """

    name: str
    values: tuple[_Text, _Text]
    terms: dict[str, _Choices] = {}


class TemplateFile(_Entry, frozen=True):
    """A whole file. `framings` are frames that each have `{comment}`, for a real one to fill."""

    format_version: int
    primary: Primary
    secondary: Secondary
    fillers: dict[str, _Choices] = {}
    frames: Annotated[dict[str, Frame], pydantic.Field(min_length=1)]
    framings: dict[str, Frame] = {}
