"""Fills the package's Jinja templates, of pages and of model cards."""

import re
from pathlib import Path
from typing import Any

import jinja2


def _as_text(words: str) -> str:
    """Keeps a user's names from being read as Markdown or HTML."""
    return re.sub(r"[\\`*\[\]<>|&~$]|\b_|_\b", r"\\\g<0>", " ".join(words.split()))


_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parents[1]),
    autoescape=jinja2.select_autoescape((), ["md.jinja"], default=True),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_ENVIRONMENT.filters["text"] = _as_text


def render(template: str, **parts: Any) -> str:
    """Fills a `template`, named from the package's root. Markdown needs the filter `text`."""
    return _ENVIRONMENT.get_template(template).render(**parts)
