"""Reads a user's own identity terms, and adds them to those of a template file."""

import csv
import functools
import html
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence

from rdi_tf.counterfactuals.mentions import UNSPACED, Words, visible
from rdi_tf.counterfactuals.schema import Axis, Pattern, Primary, Swap, Term, Tie
from rdi_tf.data.headers import Header
from rdi_tf.data.opening import format_inside, reading, unpacked
from rdi_tf.data.read import numbered_lines, read_table
from rdi_tf.data.table import Role, key
from rdi_tf.errors import InputError

OwnTerms = str | os.PathLike[str] | Iterable[str] | Mapping[str, str]

_HINT = "Head the columns 'term' and 'group'"
_NAMES = ("term", "terms", "word", "words", "keyword", "keywords", "phrase", "Begriff", "Wort")
_TERM = Role("term", (*_NAMES, "identity term", "identity terms", "Begriffe"), hint=_HINT)
_GROUP = Role("group", ("group", "groups", "identity", "category", "Gruppe"), hint=_HINT)
_SEPARATORS = "\t;|,"
_SKIPPED = ("# ", "```", "sep=")  # A comment, a Markdown fence, and Excel's note of the separator.
_LIST_MARK = re.compile(r"^(?:[•◦▪] ?|(?:[-*+\N{EN DASH}]|\(?\d+[.)]) )")
_MARKUP = re.compile(r"\x1b\[[\d;]*m|</?\w+>|^[*_`]+|[*_`]+$")  # Colours, HTML and Markdown.
_MOST_CHARACTERS = 80
_MOST_TITLE_ROWS = 3

_Row = tuple[str, Sequence[str]]  # Its place, for messages, and its cells.


def read_terms(source: OwnTerms) -> dict[str, str]:
    """Each term with its group, which is blank if none was given."""
    name = "`terms`"
    if isinstance(source, str | os.PathLike):
        name = str(source)
        entries = list(_entries(_rows(name), name))
    elif hasattr(source, "columns"):
        entries = list(_entries(_rows_of_table(source), name))
    elif isinstance(source, Mapping):
        entries = [(name, term, group) for term, group in source.items()]
    else:
        entries = [(name, term, "") for term in source]
    terms: dict[str, tuple[str, str]] = {}
    for place, *cells in entries:
        if wrong := [cell for cell in cells if not isinstance(cell, str)]:
            raise InputError(f"{place}: terms and groups must be text, not {wrong[0]!r}.")
        term, group = map(_tidy, cells)
        if not any(map(str.isalpha, term)) or len(term) > _MOST_CHARACTERS:
            raise InputError(
                f"{place}: {term[:_MOST_CHARACTERS]!r} is not a term, which needs a letter and may "
                f"have {_MOST_CHARACTERS} characters."
            )
        if key(group or term) == "all":
            raise InputError(f"{place}: 'all' names the whole of the data, and cannot be a group.")
        _, earlier = terms.setdefault(term.lower(), (term, group))
        if key(earlier) != key(group):
            raise InputError(
                f"{place}: {term!r} is given the groups {earlier!r} and {group!r}. Keep one."
            )
    if not terms:
        raise InputError(f"{name}: it is empty: there are no terms.")
    return dict(terms.values())


def _tidy(cell: str) -> str:
    """Returns a cell without the marks that came with it from a list, a page or a terminal."""
    cell = unicodedata.normalize("NFC", visible(html.unescape(cell))).replace("\0", "")
    return _MARKUP.sub("", _LIST_MARK.sub("", " ".join(cell.split()))).strip()


def _rows(name: str) -> list[_Row]:
    kind = format_inside(name)
    if kind in ("jsonl", "parquet"):
        return _rows_of_table(name)
    if kind == "xlsx":
        from rdi_tf.data.sheets import read_sheet

        with reading(name, "utf-8"), unpacked(name) as data:
            cells = read_sheet(data, name, Header(_TERM, _GROUP.usual, None))
        return [(f"{name}, row {number}", row) for number, row in enumerate(cells, 1)]
    try:
        lines = [
            (n, line) for n, line in numbered_lines(name, "utf-8") if not line.startswith(_SKIPPED)
        ]
    except InputError as error:
        if isinstance(error.__cause__, UnicodeError):
            raise InputError(f"{name}: this is not UTF-8 text. Save it as UTF-8.") from error
        raise
    separator = max(_SEPARATORS, key=lambda mark: sum(mark in line for _, line in lines))
    return [_split(f"{name}, row {number}", line, separator) for number, line in lines]


def _split(place: str, line: str, separator: str) -> _Row:
    try:
        reader = csv.reader(
            [line.rstrip()], delimiter=separator, skipinitialspace=True, strict=True
        )
        return place, next(reader, [])
    except csv.Error as error:
        raise InputError(f"{place}: a quotation mark is unclosed or not doubled.") from error


def _rows_of_table(source: object) -> list[_Row]:
    table = read_table(source, _TERM)
    cells = table.frame.astype(object).where(table.frame.notna(), "").astype(str)
    rows = [(table.place(i), list(row)) for i, row in enumerate(cells.itertuples(index=False))]
    return [(table.source, [str(column) for column in cells.columns]), *rows]


def _entries(rows: list[_Row], name: str) -> Iterator[tuple[str, str, str]]:
    """The place, term and group of each row. Rows above a header are titles."""
    rows = [(place, [_tidy(cell) for cell in cells]) for place, cells in rows]
    rows = [(place, cells) for place, cells in rows if any(cells)]
    header = _header([cells for _, cells in rows])
    if header is None:
        columns = sorted({i for _, cells in rows for i, cell in enumerate(cells) if cell})
        if len(columns) > 2:
            place = next(place for place, cells in rows if any(cells[columns[2] :]))
            raise InputError(
                f"{place}: there are more than two columns, and no header. Put one term on each "
                "line, with or without a group after it, or head the columns 'term' and 'group'."
            )
        widths = [sum(map(bool, cells)) for _, cells in rows]
        if len(rows) > 2 and widths[0] == 1 and min(widths[1:]) == 2:
            raise InputError(
                f"{rows[0][0]}: it alone has no group, and may be a title. Give it a group, or "
                "remove it."
            )
    else:
        names, rows = list(rows[header][1]), rows[header + 1 :]
        term = _TERM.find(names, name) or _GROUP.require(names, name)
        if key(term) not in _TERM.keys and sum(map(bool, names)) > 1:
            raise _TERM.missing(names, name)
        others = [other for other in names if other and other != term]
        group = _GROUP.find(others, name)
        if others and not group:
            raise _GROUP.missing(names, name)
        columns = [names.index(column) for column in (term, group) if column]
        for place, cells in rows:
            if any(cells[len(names) :]):
                raise InputError(f"{place}: it has more fields than the header.")
    for place, cells in rows:
        term, group, *_ = [*(cells[i] if i < len(cells) else "" for i in columns), ""]
        yield place, term, group


def _header(rows: list[Sequence[str]]) -> int | None:
    """The row that names the columns, if one does. A lone "Terms" above it is a title."""
    naming = [i for i, row in enumerate(rows) if set(map(key, row)) & set(_TERM.keys)]
    wide = [i for i in naming if sum(map(bool, rows[i])) > 1]
    if wide or (naming and naming[0] <= _MOST_TITLE_ROWS):
        return (wide or naming)[0]
    return 0 if rows and set(map(key, rows[0])) & set(_GROUP.keys) else None


_AXIS = "own terms"


def add_terms(primary: Primary, given: Mapping[str, str]) -> tuple[Primary, tuple[str, ...]]:
    """`primary` with the `given` terms, and their groups. A blank group is the term's own."""
    terms, spellings = (
        list(primary.terms),
        dict(primary.matching.spellings if primary.matching else {}),
    )
    known: dict[str, tuple[str, ...]] = {
        key(group): (group,) for term in terms for group in term.groups
    }
    known |= {key(term.groups[0]): term.groups for term in reversed(terms)}
    written = _owners([term.forms for term in terms])
    only_found = _owners([spellings.get(term.name, {}) for term in terms])
    added, asked, groups = [], [], []
    for word, group in given.items():
        owner = written.get(word.lower(), only_found.get(word.lower()))
        if group or owner is None:
            named = known.setdefault(key(group or word), (group or word,))
        else:
            named = terms[owner].groups
        groups.append(named[0])
        if owner is not None and word.lower() in written:
            terms[owner] = _asked_for(terms[owner], word, named)
            asked.append(owner)
            continue
        pattern = _pattern(primary, word)
        unspaced = bool(re.search(f"[{UNSPACED}]", word))
        forms, found, guessed = (
            _inflected(word, pattern, own)
            for own in (pattern.forms, pattern.found, pattern.written)
        )
        unmatched = tuple(spelling for own in guessed.values() for spelling in own)
        added.append(
            Term(groups=named, forms=forms | guessed, unmatched=unmatched, inside_words=unspaced)
        )
        spellings[added[-1].name] = found

    own = [*added, *(terms[number] for number in dict.fromkeys(asked))]
    hidden = {word.lower() for word in given}
    # The user's come first, since a spelling belongs to the first term that has it.
    changes = {
        "terms": (*added, *terms),
        "not_mentions": tuple(p for p in primary.not_mentions if p.lower() not in hidden),
        "axes": _axes(primary, terms, own) if primary.axes else {},
        "matching": primary.matching
        and primary.matching.model_copy(update={"spellings": spellings}),
    }
    return primary.model_copy(update=changes), tuple(dict.fromkeys(groups))


def _owners(forms: list[dict[str, tuple[str, ...]]]) -> dict[str, int]:
    return {s.lower(): i for i, own in enumerate(forms) for form in own.values() for s in form}


def _asked_for(term: Term, word: str, groups: tuple[str, ...]) -> Term:
    """Makes a term that the file already has trainable, and found wherever `word` occurs."""
    changes = {
        "groups": tuple(dict.fromkeys([*groups, *term.groups])),
        "reserved": False,
        "unmatched": tuple(s for s in term.unmatched if s.lower() != word.lower()),
        "only_before_people": tuple(
            s for s in term.only_before_people if s.lower() != word.lower()
        ),
    }
    return term.model_copy(update=changes)


def _pattern(primary: Primary, word: str) -> Pattern:
    if _script(word) == _script(primary.terms[0].name):
        for pattern in primary.own_terms:
            if not pattern.endings or word.lower().endswith(pattern.endings):
                return pattern
    forms = [form for term in primary.terms for form in term.forms]
    return Pattern(forms=dict.fromkeys(forms, ("{term}",)))


def _inflected(
    word: str, pattern: Pattern, forms: dict[str, tuple[str, ...]]
) -> dict[str, tuple[str, ...]]:
    ending = next((own for own in pattern.endings if word.lower().endswith(own)), "")
    stem = word[: len(word) - len(ending)] or word
    return {
        form: tuple(text.replace("{stem}", stem).replace("{term}", word) for text in texts)
        for form, texts in forms.items()
    }


@functools.cache
def _script(word: str) -> str:
    """Names a word's script, such as LATIN. Those without spaces count as one, as in Japanese."""
    if re.search(f"[{UNSPACED}]", word):
        return "UNSPACED"
    return unicodedata.name(next(filter(str.isalpha, word), "a"), "").partition(" ")[0]


def _axes(primary: Primary, terms: list[Term], own: list[Term]) -> dict[str, Axis]:
    """Adds each of the user's terms to its group's axis, or to a new axis if the group has none."""
    axes, loose = dict(primary.axes), []
    like: dict[str, tuple[str, str]] = {}
    for term in primary.terms:
        for title, axis in axes.items():
            if any(term.name in swap.replace for swap in axis.swaps):
                like.setdefault(term.groups[0], (title, term.name))
    swapped = {name for axis in axes.values() for swap in axis.swaps for name in swap.replace}
    for term in own:
        if term.name in swapped:
            continue
        if term.groups[0] in like and _script(term.name) == _script(terms[0].name):
            title, name = like[term.groups[0]]
            axes[title] = _joined(axes[title], name, term.name)
        else:
            loose.append(term)
    swaps = [
        Swap(replace=(term.name,), by=by) for term in loose if (by := _partners(term, loose, terms))
    ]
    return axes | ({_AXIS: Axis(swaps=tuple(swaps), anywhere=True)} if swaps else {})


def _joined(axis: Axis, like: str, name: str) -> Axis:
    """Adds the term `name` to `axis`, to be swapped as `like` is. Its own word blocks no swap."""
    swaps = [Swap(replace=(name,), by=swap.by) for swap in axis.swaps if like in swap.replace]
    ties = [
        Tie(
            terms=(*tie.terms, name) if like in tie.terms else tie.terms,
            words=tuple(word for word in tie.words if not Words([word]).begin(name)),
            nearby=tuple(word for word in tie.nearby if not Words([word]).begin(name)),
        )
        for tie in axis.ties
    ]
    return axis.model_copy(update={"swaps": (*axis.swaps, *swaps), "ties": tuple(ties)})


def _partners(term: Term, own: list[Term], others: list[Term]) -> tuple[str, ...]:
    """Lists what `term` may become: the user's terms that are like it, or else the file's."""
    alike = [
        other
        for other in own
        if other.groups[0] != term.groups[0]
        and other.forms.keys() == term.forms.keys()
        and _script(other.name) == _script(term.name)
    ]
    return tuple(other.name for other in alike or [t for t in others if not t.pool])
