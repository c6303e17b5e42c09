"""Splits a cell that holds several names, as a person or a program wrote it."""

import ast
import json
import re
import warnings

_STRING = r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*\'"""
# A string, maybe written b'a' or np.str_('a'); one of NumPy's numbers; or else a bare name.
_ITEM = re.compile(rf"(?:[\w.]+\(|[bu])?({_STRING})\)?|(\d+(?=\s[\s\d]*$)|[^,\s][^,]*)")
_ENCLOSED = re.compile(
    r"(?:array|list|frozenset)\([\[{](.*)[\]}](?:,\s*dtype=.*)?\)"
    r"|\[(.*)\]|\{(.*)\}|(?:c|set|frozenset)?\((.*)\)",
    re.DOTALL,
)
_MAPPING = re.compile(rf"\[?\s*\{{\s*(?:{_STRING})\s*:")


def is_mapping(cell: str) -> bool:
    """Whether `cell` is a JSON object or a Python dict, or a list of them."""
    return bool(_MAPPING.match(cell))


def split_names(cell: str) -> list[str]:
    """Takes `a; b`, `a|b`, `a, b`, and a list as JSON, Python, NumPy, R or PostgreSQL prints it."""
    enclosed = _ENCLOSED.fullmatch(cell.strip())
    if not enclosed:
        return re.split("[,;|]", cell)
    inside = "".join(enclosed.groups(""))
    return [_unquoted(string) if string else bare for string, bare in _ITEM.findall(inside)]


def _unquoted(string: str) -> str:
    for read in (json.loads, ast.literal_eval):
        try:
            with warnings.catch_warnings(action="ignore"):  # Of an escape that Python lacks.
                return str(read(string)).encode().decode()
        except (ValueError, SyntaxError):
            continue
    return string[1:-1]
