"""Reads what raters said of each comment: its labels, and the identities that it is about."""

import itertools
import re
import unicodedata
from collections.abc import Sequence

import numpy as np
import pandas as pd

from rdi_tf.data import cells
from rdi_tf.data.table import KNOWN_IDENTITIES, Reading, Role, Table, key, quoted
from rdi_tf.errors import InputError

# Class names in data and in checkpoints, reduced to their letters. The first toxic word that a
# checkpoint has is its main label. Words that could mean either class, such as "positive", are out.
TOXIC_WORDS = (
    "toxic", "toxicity", "hate", "hateful", "hatespeech", "offensive", "abusive", "offense", "off",
    "hof", "abuse", "harmful", "unsafe", "harassment", "uncivil", "bad",
)  # fmt: skip
HARMLESS_WORDS = {
    "not", "normal", "neutral", "clean", "ok", "harmless", "benign", "safe", "civil", "other",
}  # fmt: skip
_TRUE_LABEL = re.compile(
    r"is_(toxic|hat|abus|offens)\w*|(gold|true|human)_\w+|gold|(ground_)?truth"
)
# A printed list, or three or more votes of 0 or 1.
_LIST = re.compile(r"\s*(\[.*\]|[01](\s*[,;|]\s*[01]){2,})\s*", re.DOTALL)
_NEGATION = r"(?<![^\W_])(?:no|non|not|neither|nor)[\W_]+"
# Words and marks that join two classes. A space, `_` or `-` may as well be part of one name.
_JOINER = re.compile(r"[^\w -]|[ _-]{2}|[ _-](and|or)[ _-]")
# "none" is the harmless class of many data sets.
_NO_CLASS = [blank for blank in cells.BLANKS if blank != "none"]


def read_labels(table: Table, reading: Reading) -> list[np.ndarray]:
    """Each label as floats from 0 to 1, the main one first. NaN is unknown."""
    if reading.label_column == "":
        return [np.full(len(table.frame), np.nan, np.float32)]
    columns = [role.require(list(table.frame.columns), table.source) for role in reading.labels]
    _refuse_questions(table, columns)
    if reading.toxic_labels is not None:
        return _of_classes(table, columns, reading.toxic_labels)
    advice = "If these are classes, name the toxic ones with --toxic-labels"
    labels = [read_label(table, column, blanks=True, advice=advice) for column in columns]
    rivals = [name for name in table.frame.columns if _TRUE_LABEL.fullmatch(key(name))]
    if rivals and not (reading.label_columns or reading.label_column) and (labels[0] % 1 > 0).any():
        raise InputError(
            f"{table.source}: {columns[0]!r} holds fractions, as another model's scores do, and "
            f"{rivals[0]!r} may be the label. Name the one that is with --label-column."
        )
    return labels


def read_label(table: Table, column: str, *, blanks: bool, advice: str = "") -> np.ndarray:
    """Reads a column of numbers, of votes, or of one word for toxic and one for its opposite."""
    rows, votes = _lists(table, column)
    spelt = cells.spellings(table, column)[1] if votes is None else itertools.chain(*votes)
    found = {cell.strip().lower() for cell in spelt}
    toxic = set(TOXIC_WORDS) | {letters(column)} - {"", "label", "target"} - HARMLESS_WORDS
    meaning: dict[str, str] = {}
    for word in found:
        negated = re.fullmatch(r"(?:not|non|no)(.+)", letters(word))
        if letters(word) in HARMLESS_WORDS or (negated and negated[1] in toxic):
            meaning[word] = "0"
        elif letters(word) in toxic:
            meaning[word] = "1"
    # Whether "offensive" counts beside "hate" is the user's policy.
    classes = {(side, re.sub("^no[tn]?", "", letters(word))) for word, side in meaning.items()}
    if len(classes) > len({side for side, _ in classes}):
        meaning = {}
    if advice and len(found) <= 12:
        advice = f"The column holds {quoted(sorted(found))}. {advice}"
    if "none" in found and "1" in meaning.values() and "0" not in meaning.values():
        raise InputError(
            f"{table.source}: in column {column!r}, 'none' could be the harmless class or a "
            f"missing label. {advice or 'Write 0 or leave it blank'}."
        )
    if votes is None:
        return cells.numbers(table, column, blanks=blanks, meaning=meaning, advice=advice)
    # Each vote is read as a cell of its own, in the first row that has it.
    owners = np.repeat(np.arange(len(votes)), [len(own) or 1 for own in votes])
    first = np.unique(rows, return_index=True)[1][owners]
    single = pd.DataFrame(
        {column: [v for own in votes for v in own or [""]]}, table.frame.index[first]
    )
    each = cells.numbers(
        Table(table.source, single), column, blanks=blanks, meaning=meaning, advice=advice
    )
    return np.asarray((np.bincount(owners, each) / np.bincount(owners))[rows], np.float32)


def _lists(table: Table, column: str) -> tuple[np.ndarray, list[list[str]] | None]:
    """Returns each row's number among distinct cells, and their items if the column holds lists."""
    series = table.frame[column]
    distinct = series.cat.categories if series.dtype == "category" else series.tolist()
    if not any(
        isinstance(cell, list | tuple | np.ndarray)
        or (isinstance(cell, str) and _LIST.fullmatch(cell))
        for cell in distinct
    ):
        return np.arange(0), None
    # Among lists, "0,1" is two votes and not a decimal.
    split = [
        cells.split_names(c) if isinstance(c, str) and not cells.is_mapping(c) else c
        for c in series.tolist()
    ]
    frame = pd.DataFrame({column: np.fromiter(split, object)}, table.frame.index)
    return cells.names_in(Table(table.source, frame, table.shards), column)


def _refuse_questions(table: Table, columns: Sequence[str]) -> None:
    """Refuses Prodigy's binary exports, where `label` is the question and `answer` the verdict."""
    if "answer" in table.frame and "answer" not in columns:
        answers = set(cells.spellings(table, "answer")[1]) - {""}
        if answers <= {"accept", "reject", "ignore"} and answers != {"accept"}:
            raise InputError(
                f"{table.source}: the column 'answer' rejects or ignores some rows, so "
                f"{columns[0]!r} is a question and not a label. Keep the accepted rows, or write "
                "each verdict in a column of its own."
            )


def _of_classes(
    table: Table, columns: Sequence[str], toxic_labels: Sequence[object]
) -> list[np.ndarray]:
    toxic = {_class(str(name)).lower() for name in toxic_labels}
    labels, seen = [], set[str]()
    for column in columns:
        rows, lists = _lists(table, column)
        listed = lists is not None
        if lists is None:
            rows, spelt = cells.spellings(table, column)
            lists = [[_class(cell)] for cell in spelt]
        lists = [[name.lower() for name in own] for own in lists]
        classes = set[str]().union(*lists)
        seen |= classes
        causes = _not_understood(classes, toxic)
        if doubts := {n: causes[c] for n, own in enumerate(lists) for c in own if c in causes}:
            first = int(np.argmax(np.isin(rows, list(doubts))))
            raise cells.cell_error(table, column, first, doubts[rows[first]])
        # A class that is repeated in a cell shows that the items are raters' votes.
        votes = any(len(set(own)) < len(own) for own in lists)
        hits = [[name in toxic for name in own] or [False] for own in lists]
        shares = np.array([np.mean(own) if votes else any(own) for own in hits], np.float32)
        if listed:  # An empty list names no class and is harmless, but an empty cell has no label.
            blank = (table.frame[column].isna() | table.frame[column].map(str).eq("")).to_numpy(
                bool
            )
        else:
            blank = np.array([c in _NO_CLASS and c not in toxic for (c,) in lists])[rows]
        labels.append(np.where(blank, np.float32("nan"), shares[rows]))
    if absent := sorted(toxic - seen):
        raise InputError(
            f"{table.source}: --toxic-labels names {quoted(absent)}, which no row has. The classes "
            f"are {quoted(sorted(seen))}."
        )
    return labels


def _class(cell: str) -> str:
    """Tidies the name of a class. A tab or a line break stays a mark between two classes."""
    return cells.tidy(re.sub(r"[\t\r\n]+", "; ", cell.strip()))


def _not_understood(classes: set[str], toxic: set[str]) -> dict[str, str]:
    """Finds the classes that were not named as toxic and cannot be called harmless, with why."""
    causes, any_toxic = {}, _any_of(toxic)
    negated = re.compile(rf"{_NEGATION}{any_toxic}(?:[ _-]or[ _-]{any_toxic})*")
    for name in classes - toxic:
        rest, count = re.subn(any_toxic, " ", negated.sub("", name))
        if re.fullmatch(r"\d*[.,]\d+", name):
            causes[name] = "is a mean, and not a class. Scale it from 0 to 1"
        elif name == "-1" and classes - {""} == {"0", "1", "-1"}:
            causes[name] = "usually marks a row with no label. Leave it blank"
        elif not count or re.fullmatch(r"[+-]?\d+", name):
            continue
        elif not re.search(r"[^\W_]", rest) and count == 1:
            causes[name] = "is spelt almost as a toxic class. Add it to --toxic-labels, or mend it"
        elif count > 1 or _JOINER.search(name) or re.search(_any_of(classes - {name}), rest):
            causes[name] = (
                "holds several classes. Add it to --toxic-labels, or write it as a list, such as "
                "[a, b]"
            )
    return causes


def _any_of(classes: set[str]) -> str:
    """A pattern for any of `classes` as whole words, whatever marks lie between those words."""
    words = (re.findall(r"[^\W_]+", name) for name in sorted(classes, key=len, reverse=True))
    either = "|".join(r"[\W_]*".join(own) for own in words if own)
    return rf"(?<![^\W_])(?:{either or '(?!)'})(?![^\W_])"


def letters(word: object) -> str:
    """Reduces a class name to its letters: `Not_Toxic` and `not-toxic` are both `nottoxic`."""
    return re.sub(r"[\s_-]", "", str(word).lower())


_NEGATED = re.compile(rf"(no|non|not)(_.*|{'|'.join(TOXIC_WORDS)})?|none")


def toxic_label(labels: Sequence[str], chosen: str | None) -> int:
    """Finds the toxic label by its name, its opposite's name, or the number 1. It never guesses."""
    keys = [key(label.replace("-", " ")) for label in labels]
    if chosen is not None:
        if (name := key(chosen.replace("-", " "))) in keys:
            return keys.index(name)
    elif usual := [word for word in TOXIC_WORDS if word in map(letters, labels)]:
        return [letters(label) for label in labels].index(usual[0])
    elif len(labels) <= 2:
        harmless = [letters(n) in HARMLESS_WORDS or bool(_NEGATED.fullmatch(n)) for n in keys]
        if len(labels) == 1 or [letters(n).removeprefix("label") for n in labels] == ["0", "1"]:
            return len(labels) - 1
        if sum(harmless) == 1:
            return harmless.index(False)
    raise ValueError(f"its labels are {quoted(labels, 40)}. End its name with # and the toxic one")


_MOST_NAMES = 200
_USUAL_SPELLING = {key(name): name for name in KNOWN_IDENTITIES}
_TICKS = {"x", "✓", "✔"}
_CODE = re.compile(r"-?\d+")


def read_identities(table: Table, given: Sequence[str] | None) -> tuple[pd.DataFrame, str]:
    """Returns one float column an identity, and words for where they came from."""
    wanted = KNOWN_IDENTITIES if given is None else given
    columns = {name: c for name in wanted if (c := _find(table, name, chosen=given is not None))}
    read = {name: _groups(table, column, name) for name, column in columns.items()}
    spellings = [key(group) for _, groups in read.values() for group in groups]

    found: dict[str, np.ndarray] = {}
    kinds: dict[str, list[str]] = {}
    for name, (kind, groups) in read.items():
        absent = table.lacks(columns[name])
        for group, members in groups.items():
            # Two columns, such as race and religion, may each have an "other".
            shared = kind != "numbers" and spellings.count(key(group)) > 1
            found[f"{name}: {group}" if shared else group] = (
                np.where(absent, np.nan, members) if absent.any() else members
            )
        kinds.setdefault(kind, []).append(columns[name])
    if "all" in map(key, found):
        raise InputError(
            f"{table.source}: an identity cannot be called 'all', which stands for no slicing."
        )
    origin = " and ".join(
        f"the {kind} in {quoted(names) if len(names) < 7 else f'{len(names)} columns'}"
        for kind, names in kinds.items()
    )
    return pd.DataFrame(found, index=pd.RangeIndex(len(table.frame)), copy=False), origin


def column_of_names(table: Table) -> str | None:
    """The column `identity` or `identities`, in a table with none of Jigsaw's."""
    if any(_find(table, name) for name in KNOWN_IDENTITIES):
        return None
    return _find(table, "identity", "identities")


def _find(table: Table, name: str, *usual: str, chosen: bool = False) -> str | None:
    hint = "Name the column with --identity-columns"
    role = Role("identity", (name, *usual), name if chosen else None, hint)
    return role.find(list(table.frame.columns), table.source)


def _groups(table: Table, column: str, name: str) -> tuple[str, dict[str, np.ndarray]]:
    """Whether the column holds numbers, names or codes, and the members of each of its groups."""
    own = _USUAL_SPELLING.get(key(name), cells.printable(unicodedata.normalize("NFC", name)))
    usual = key(column) in _USUAL_SPELLING
    if usual and pd.api.types.is_numeric_dtype(table.frame[column]):
        return "numbers", {own: cells.numbers(table, column, blanks=True)}
    rows, lists = cells.names_in(table, column)
    words = {word.lower() for names in lists for word in names}
    if words and words <= _TICKS:
        return "numbers", {own: np.array([bool(names) for names in lists], np.float32)[rows]}
    codes = set(filter(_CODE.fullmatch, words))
    coded = bool(codes) and all(cells.RANGE.fullmatch(word) for word in words - codes)
    coded = coded and (not words <= {"0", "1"} or any(len(names) > 1 for names in lists))
    if usual or (not coded and _are_amounts(words)):
        return "numbers", {own: cells.numbers(table, column, blanks=True)}

    having: dict[str, list[int]] = {}
    spelling = dict(_USUAL_SPELLING)
    for number, names in enumerate(lists):
        if coded and len(set(names)) < len(names):
            cause = "is a vector, not a list of groups. Give each group a column"
            raise cells.cell_error(table, column, int(np.argmax(rows == number)), cause)
        for word in names:
            having.setdefault(spelling.setdefault(key(word), word), []).append(number)
    if len(having) > _MOST_NAMES:
        raise InputError(
            f"{table.source}: the column {column!r} holds over {_MOST_NAMES} identities, such "
            f"as {quoted(having, 3)} Name others with --identity-columns, or pass '' for none."
        )
    members = {word: np.isin(rows, having[word]).astype(np.float32) for word in sorted(having)}
    if not coded:
        return "names", members
    if all(len(names) < 2 for names in lists):  # Each row has one code, so a blank is unknown.
        known = np.array([bool(names) for names in lists])[rows]
        members = {word: np.where(known, member, np.nan) for word, member in members.items()}
    order = [*sorted(codes, key=int), *(word for word in members if word not in codes)]
    return "codes", {f"{own}: {word}": members[word] for word in order}


def _are_amounts(words: set[str]) -> bool:
    """Whether a column is numeric. One number is enough, so that a typo cannot become a group.

    `F` alone does not count as false, since it may as well be the counterpart of `M`.
    """
    pairs = [set(pair) for pair in cells.YES_AND_NO]
    if any(pair <= words or words <= pair for pair in pairs) and words != {"f"}:
        return True
    return any(cells.is_number(word.rstrip("% ")) for word in words)
