"""Finds the comments in JSON, however a platform's export nests them.

A row is an object in an array. The outermost array may have any name. One further in must be named
as replies are, or lie on the path that the user gave, since chat exports also keep the pieces of a
message, and previews of its links, in arrays of objects that have a `text`.
"""

import collections
import contextlib
import functools
import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import IO, Any

from rdi_tf.data.cells import ABSENT, field
from rdi_tf.data.json_values import is_json_lines, values_of_document, values_of_lines
from rdi_tf.data.table import Role, key, quoted
from rdi_tf.defaults import CHUNK_ROWS
from rdi_tf.errors import InputError

Fields = dict[str, Any]
Path = tuple[str, ...]
# A row's number, and its fields.
Record = tuple[int, Fields]

_REPLIES = re.compile(r"(?i)(replies|children|comments|messages|posts|responses|answers|thread)$")
_PAGES = ("data", "items", "results")
_key = functools.lru_cache(4096)(key)


class JsonRows:
    """Reads the rows of one source's JSON files.

    Attributes:
        found: Whether any row so far has had the text or the `header` column.
        left_out: The paths of text that a row holds in arrays, and that was not read.
    """

    def __init__(self, text: Role, header: Role) -> None:
        self._text, self._given = text, tuple(text.given.split(".")) if text.given else ()
        self._names = {*text.keys, *header.keys}
        self._others = [tuple(name.split(".")) for name in header.keys if name not in text.keys]
        self._of_comments = text.name == "text" and bool(text.keys)
        self._prose: collections.Counter[str] = collections.Counter()
        self.found = not self._of_comments
        self.left_out: set[str] = set()

    def records(self, from_start: Callable[[], IO[str]], source: str) -> Iterator[Record]:
        """Yields the rows of a file. In JSON Lines, a reply has the number of its line."""
        if is_json_lines(from_start()):
            return self._of_table(values_of_lines(from_start(), source), source)
        values = values_of_document(from_start(), source)
        top = list(itertools.islice(values, 2))
        if len(top) == 1 and not top[0][0] and isinstance(top[0][1], dict):
            return enumerate(self._of_document(top[0][1], source), 1)
        items = enumerate((value for _, value in itertools.chain(top, values)), 1)
        return enumerate((row for _, row in self._of_table(items, source)), 1)

    def missing(self, source: str) -> InputError:
        """The error for a source in which no row has text. It names likely fields first."""
        wanted = " or ".join(map(repr, [self._text.given] if self._given else self._text.usual))
        names = [name for name, _ in self._prose.most_common()]
        if not names:
            return InputError(
                f"{source}: there are no rows, which in JSON are objects in an array."
            )
        return InputError(
            f"{source}: no row has the field {wanted}; it has {quoted(names, 8, 80)}. Name the one "
            f"that holds the comment, such as --text-column {names[0]}."
        )

    def _of_table(self, items: Iterator[tuple[int, Any]], source: str) -> Iterator[Record]:
        path = None
        while batch := list(itertools.islice(items, CHUNK_ROWS)):
            for number, item in batch:
                if not isinstance(item, dict):
                    raise InputError(
                        f"{source}, row {number}: not a JSON object with named fields."
                    )
            objects = [item for _, item in batch]
            path = self._path(objects, self._given, source) if path is None else path
            for number, item in batch:
                rows = self._of_item(item, path, self._given, source)
                for row in rows or ([] if self._of_comments else [item]):
                    yield number, row
            self._survey(objects)

    def _of_document(self, document: Fields, source: str) -> list[Fields]:
        """Reads an object of columns, one row with any replies, or an object around rows."""
        own = next((part for name, part in document.items() if _key(name) in self._names), ABSENT)
        parts = {n: dict(enumerate(p)) if isinstance(p, list) else p for n, p in document.items()}
        columns = [part for part in parts.values() if isinstance(part, dict)]
        tabular = isinstance(own, list) or (own is not ABSENT and len(columns) == len(parts))
        if tabular and all(column.keys() == columns[0].keys() for column in columns):
            self.found = True
            return [
                {name: p[row] if isinstance(p, dict) else p for name, p in parts.items()}
                for row in columns[0]
            ]
        if (path := self._path([document], self._given, source, exact=True)) is not None:
            rows = self._of_item(document, path, self._given, source)
            for name in filter(document.__contains__, _PAGES):
                self._note_left_out(name, document[name], document, deep=True)
            if self.left_out:
                raise InputError(
                    f"{source}: it has a text of its own, and more in an array. To read those, "
                    f"pass --text-column {min(self.left_out)}."
                )
            return rows
        if {"train", "test"} <= document.keys() and not document.keys() & set(self._given[:1]):
            name = self._text.given or "text"
            raise InputError(
                f"{source}: it holds the tables 'train' and 'test'. Name one, as in --text-column "
                f"test.{name}."
            )
        rows = self._inside(document, self._given, source, named=True, outermost=True)
        self._survey([document], outermost=True)
        return rows or ([] if self._of_comments else [document])

    def _inside(
        self, node: Any, given: Path, source: str, *, named: bool, outermost: bool = False
    ) -> list[Fields]:
        """The rows within `node`, which is no row itself. If `named`, it may be their array."""
        if isinstance(node, list) and named:
            items = [item for item in node if isinstance(item, dict)]
            path = self._path(items, given, source)
            rows = [row for item in items for row in self._of_item(item, path, given, source)]
            pages = (item for item in node if isinstance(item, list))
            return rows + [
                r for page in pages for r in self._inside(page, given, source, named=True)
            ]
        if not isinstance(node, dict):
            return []
        if len(given) > 1 and (part := field(node, given[:1])) is not ABSENT:
            return self._inside(part, given[1:], source, named=True)
        if named and all(isinstance(p, dict) and not _are_replies(n) for n, p in node.items()):
            by_id = [{"id": name} | part for name, part in node.items()]
            if self._path(by_id, given, source, exact=True) is not None:
                return self._inside(by_id, given, source, named=True)
        rows = []
        for name, part in node.items():
            named = outermost or name in _PAGES or _are_replies(name)
            anywhere = outermost or _are_replies(name)
            rows += self._inside(part, given, source, named=named, outermost=anywhere)
            if not named:
                self._note_left_out(name, part, {}, deep=False)
        return rows

    def _path(
        self, items: Sequence[Fields], given: Path, source: str, *, exact: bool = False
    ) -> Path | None:
        """The steps to the text in `items`: none for a plain column, and None if they are not rows.

        Unless `exact`, a name that the user gave may be the end of the path, as `body` is of
        `message.body`.
        """
        plain = set(self._text.keys) if given else self._names
        if any(not plain.isdisjoint(map(_key, item)) for item in items):
            return ()
        if given and any(field(item, given) is not ABSENT for item in items):
            return given
        if given and not exact:
            end = tuple(map(_key, given))
            paths = {path for item in items for path, _ in _leaves(item)}
            paths = {path for path in paths if tuple(map(_key, path[-len(end) :])) == end}
            if len(paths) > 1:
                names = quoted(sorted(map(".".join, paths)), width=200)
                raise InputError(
                    f"{source}: {names} could each be the text. Name one with --text-column."
                )
            if paths:
                return paths.pop()
        scored = any(field(item, own) is not ABSENT for own in self._others for item in items)
        return () if scored and not given else None

    def _of_item(self, item: Fields, path: Path | None, given: Path, source: str) -> list[Fields]:
        """An array's item and its replies. Among rows, one with no text is an empty comment."""
        if path is None:
            return self._inside(item, given, source, named=False)
        self.found = True
        if (text := field(item, path) if path else ABSENT) is not ABSENT:
            item[str(self._text.given)] = text
        holders = [item, *(field(item, path[:end]) for end in range(1, len(path)))]
        rows = [item]
        for holder in holders:
            if isinstance(holder, dict) and not {list, dict}.isdisjoint(map(type, holder.values())):
                rows += self._replies(holder, item, given[-1:], source)
        if "sender_name" in item:
            for name in filter(lambda name: _key(name) in self._names, item):
                item[name] = _without_mojibake(item[name])
        return rows

    def _replies(self, holder: Fields, row: Fields, given: Path, source: str) -> list[Fields]:
        """The replies that `holder` has. Text in pieces, as Telegram's is, is joined on the way."""
        replies = []
        for name, part in holder.items():
            if not (part and isinstance(part, list | dict)):
                continue
            if _key(name) in self._names:
                holder[name] = _joined(part)
                continue
            first = part[0] if isinstance(part, list) else None
            alike = isinstance(first, dict) and first.keys() - {name} == holder.keys() - {name}
            named = alike or _are_replies(name)
            if named and (found := self._inside(part, given, source, named=True, outermost=True)):
                replies += found
            else:
                self._note_left_out(name, part, row, deep=named)
        return replies

    def _note_left_out(self, name: str, part: Any, row: Fields, *, deep: bool) -> None:
        """Notes text in arrays that may be comments, unless it is a piece of the row's own.

        Unless `deep`, that is only a text field of the items of `part`.
        """
        if not (deep or isinstance(part, list)):
            return
        for path, value in _strings_in_arrays(part, (name,)):
            named = _key(path[-1]) in self._names and (deep or len(path) == 2)
            if named or (_are_replies(name) and " " in value):
                own = (_joined(text) for n, text in row.items() if _key(n) in self._names)
                if not any(value in str(text) for text in own):
                    self.left_out.add(".".join(path))

    def _survey(self, items: Iterable[Any], above: Path = (), *, outermost: bool = False) -> None:
        """Counts the words in each field, for `missing`."""
        for item in () if self.found else itertools.islice(items, 200):
            for path, value in _leaves(item):
                if isinstance(value, list):
                    searched = outermost or path[-1] in _PAGES or _are_replies(path[-1])
                    self._survey(value, () if searched else above + path)
                else:
                    self._prose[".".join(above + path)] += str(value).count(" ")


@functools.lru_cache(4096)
def _are_replies(name: str) -> bool:
    return bool(_REPLIES.search(name))


def _leaves(node: Any, above: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Each value that objects alone lead to, with the names on the way."""
    for name, part in node.items() if isinstance(node, dict) else ():
        if isinstance(part, dict):
            yield from _leaves(part, (*above, name))
        else:
            yield (*above, name), part


def _strings_in_arrays(node: Any, above: Path, within: bool = False) -> Iterator[tuple[Path, str]]:
    """Each string that lies at any depth of an array, with the names on the way to it."""
    if isinstance(node, dict):
        for name, part in node.items():
            yield from _strings_in_arrays(part, (*above, name), within)
    elif isinstance(node, list):
        for part in node:
            yield from _strings_in_arrays(part, above, True)
    elif within and isinstance(node, str):
        yield above, node


def _joined(text: Any) -> Any:
    """Joins a list such as `["a ", {"type": "bold", "text": "b"}]`. Any other value is kept."""
    pieces = [p for p in text if not isinstance(p, str)] if isinstance(text, list) else []
    if pieces and all(isinstance(piece, dict) and "type" in piece for piece in pieces):
        return "".join(p if isinstance(p, str) else str(p.get("text", "")) for p in text)
    return text


def _without_mojibake(text: Any) -> Any:
    """Mends a text from Messenger or Instagram, which write each byte of UTF-8 as a character."""
    with contextlib.suppress(UnicodeError, AttributeError):
        return text.encode("latin-1").decode()
    return text
