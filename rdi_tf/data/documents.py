"""Reads a versioned YAML file into a schema. Nothing in the file is ever run."""

from pathlib import Path
from typing import Any, TypeVar

import pydantic
import yaml

from rdi_tf.errors import InputError, check_format_version

Schema = TypeVar("Schema", bound=pydantic.BaseModel)


class _Loader(yaml.BaseLoader):
    """Reads every value as text, so that `no` stays a word, and loses no repeated key."""

    def construct_mapping(self, node: Any, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        seen = set()
        for name, _ in node.value:
            if name.value in seen:
                raise yaml.MarkedYAMLError(
                    problem=f"{name.value!r} is given twice", problem_mark=name.start_mark
                )
            seen.add(name.value)
        return mapping


def read_document(path: Path, schema: type[Schema], newest: int, text_hint: str = "") -> Schema:
    """Parses `path`. `text_hint` is added to the message where text was expected."""
    try:
        content = yaml.load(path.read_text(encoding="utf-8-sig"), _Loader)
    except (OSError, UnicodeError) as error:
        raise InputError(f"{path}: cannot be read as UTF-8 text: {error}") from error
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f", line {mark.line + 1}" if mark else ""
        raise InputError(f"{path}{where}: {getattr(error, 'problem', error)}") from error
    if not isinstance(content, dict):
        raise InputError(f"{path}: this must be a mapping that starts with format_version.")
    version = str(content.get("format_version", "missing"))
    check_format_version(str(path), int(version) if version.isdecimal() else version, newest)
    try:
        return schema.model_validate(content)
    except pydantic.ValidationError as error:
        raise InputError(f"{path}: {first_fault(error, text_hint)}") from error


def first_fault(error: pydantic.ValidationError, text_hint: str = "") -> str:
    """Where the first fault is, and what."""
    first = error.errors()[0]
    if isinstance(own := first.get("ctx", {}).get("error"), InputError):
        return str(own)
    hint = text_hint if first["type"] == "string_type" else ""
    return f"{'.'.join(map(str, first['loc']))}: {first['msg']}{hint}."
