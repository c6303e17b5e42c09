"""Parses JSON Lines, and JSON of any length, one value at a time."""

import io
import itertools
import json
import re
from collections.abc import Iterator
from typing import IO, Any

from rdi_tf.errors import InputError

_PIECE = 2**20
_BETWEEN = re.compile(r"[\s,\[\]]*")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_DECODER = json.JSONDecoder()


def is_json_lines(stream: IO[str]) -> bool:
    """Whether the first line is a whole object, and the second starts one."""
    start = stream.read(_PIECE).lstrip()
    if not start.startswith("{"):  # An array may be one line of gigabytes.
        return False
    lines = itertools.chain(io.StringIO(start + stream.readline(), newline=""), stream)
    top = list(itertools.islice(filter(None, map(str.strip, lines)), 2))
    return len(top) == 2 and top[0].endswith("}") and top[1].startswith("{")


def values_of_lines(stream: IO[str], source: str) -> Iterator[tuple[int, Any]]:
    """Yields the number and the value of each line that is not blank."""
    for number, line in enumerate(stream, 1):
        if not line.isspace():
            try:
                yield number, _mended(json.loads(line), line)
            except (ValueError, RecursionError) as error:
                raise InputError(
                    f"{source}, row {number}: not one JSON object on one line "
                    f"({getattr(error, 'msg', error)})."
                ) from error


def values_of_document(stream: IO[str], source: str) -> Iterator[tuple[int, Any]]:
    """Yields each item of an array, or each value that is in none, with its depth in brackets."""
    text, place, depth, line = "", 0, 0, 1
    while True:
        between = text[place : _BETWEEN.match(text, place).end()]  # type: ignore[union-attr]
        depth += between.count("[") - between.count("]")
        place += len(between)
        try:
            value, end = _DECODER.raw_decode(text, place)
        except (ValueError, RecursionError) as error:
            if more := stream.read(max(_PIECE, 4 * (len(text) - place))):
                text, place, line = text[place:] + more, 0, line + text.count("\n", 0, place)
                continue
            if place == len(text) and not depth:
                return
            line += text.count("\n", 0, getattr(error, "pos", place))
            cause = "it ends too soon" if place == len(text) else getattr(error, "msg", error)
            raise InputError(f"{source}: not JSON or JSON Lines ({cause}: line {line}).") from error
        yield depth, _mended(value, text[place:end])
        place = end


def _mended(value: Any, written: str) -> Any:
    """Replaces half an emoji, which is left where a program cut a text short, with U+FFFD."""
    if not _SURROGATE.search(written):
        return value
    return json.loads(whole_characters(json.dumps(value, ensure_ascii=False)))


def whole_characters(text: str) -> str:
    """Returns `text` with U+FFFD for each half of a UTF-16 pair that lacks its other half."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
