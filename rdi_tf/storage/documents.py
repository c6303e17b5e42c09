"""Reads users' YAML files and our own JSON records. Nothing in a file is ever run."""

import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import pydantic
import yaml

from rdi_tf.errors import InputError, check_format_version

Schema = TypeVar("Schema", bound=pydantic.BaseModel)
_MOST_BYTES = 5_000_000
_MOST_VALUES = 1_000_000
_PACKAGE = Path(__file__).parents[1]


class _Loader(yaml.BaseLoader):
    """Reads every value as text, so that `no` stays a word, and loses no repeated key."""

    def construct_scalar(self, node: Any) -> str:
        # JSON writes an emoji as two escapes, which YAML leaves apart.
        return (
            str(super().construct_scalar(node)).encode("utf-16", "surrogatepass").decode("utf-16")
        )

    def construct_document(self, node: Any) -> Any:
        if _values(node, {}) > _MOST_VALUES:
            raise yaml.MarkedYAMLError(problem=f"it expands to over {_MOST_VALUES:,} values")
        return super().construct_document(node)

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


def _values(node: Any, known: dict[Any, int]) -> int:
    """How many values `node` stands for once its aliases are written out."""
    if isinstance(node, yaml.ScalarNode):
        return 1
    if node not in known:
        inner = node.value if isinstance(node, yaml.SequenceNode) else [v for _, v in node.value]
        known[node] = 1 + sum(_values(part, known) for part in inner)
    return known[node]


def read_document(path: Path, schema: type[Schema], newest: int, text_hint: str = "") -> Schema:
    """Parses `path`. `text_hint` is added to the message where text was expected."""
    # libyaml is ten times as fast, but only our own files are safe from its limits on nesting.
    loader = yaml.CBaseLoader if path.is_relative_to(_PACKAGE) else _Loader
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise InputError(f"{path}: the file may hold up to {_MOST_BYTES:,} bytes.")
        content = yaml.load(path.read_text(encoding="utf-8-sig"), loader)
    except RecursionError as error:
        raise InputError(f"{path}: its lists or mappings nest too deeply.") from error
    except (OSError, UnicodeError) as error:
        raise InputError(f"{path}: cannot be read as UTF-8 text: {error}") from error
    except yaml.MarkedYAMLError as error:
        where = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{path}{where}: {error.problem}") from error
    except yaml.YAMLError as error:
        raise InputError(f"{path}: {error}") from error
    if not isinstance(content, dict):
        raise InputError(f"{path}: this must be a mapping that starts with format_version.")
    version = str(content.get("format_version", "missing"))
    check_format_version(str(path), int(version) if version.isdecimal() else version, newest)
    try:
        return schema.model_validate(content)
    except pydantic.ValidationError as error:
        raise InputError(f"{path}: {first_fault(error, text_hint)}") from error


def read_record(path: Path) -> dict[str, Any]:
    """The JSON that describes a run, a study, an audit or an export; empty if there is none."""
    try:
        return dict(json.loads(path.read_text(encoding="utf-8"))) if path.is_file() else {}
    except (ValueError, TypeError) as error:
        raise InputError(f"{path}: cannot be read as JSON: {error}") from error


def first_fault(error: pydantic.ValidationError, text_hint: str = "") -> str:
    """Describes the first fault that validation found, and where it is."""
    first = error.errors()[0]
    if isinstance(own := first.get("ctx", {}).get("error"), InputError):
        return str(own)
    hint = text_hint if first["type"] == "string_type" else ""
    return f"{'.'.join(map(str, first['loc']))}: {first['msg']}{hint}.".removeprefix(": ")


_THRESHOLDS, _THRESHOLDS_VERSION = "rdi_tf.json", 1


def add_thresholds(model: Path, threshold: float, by_label: Mapping[str, float]) -> None:
    """Stores operating points inside a `.keras` archive. Keras ignores them."""
    facts = {"format_version": _THRESHOLDS_VERSION, "threshold": threshold}
    with zipfile.ZipFile(model, "a") as archive:
        if _THRESHOLDS not in archive.namelist():
            archive.writestr(_THRESHOLDS, json.dumps(facts | {"label_thresholds": by_label}))


def thresholds_in(model: Path) -> dict[str, Any]:
    """Returns the `threshold` and `label_thresholds` that `add_thresholds` stored, if it did."""
    if not (zipfile.is_zipfile(model) and (member := zipfile.Path(model, _THRESHOLDS)).exists()):
        return {}
    facts = dict(json.loads(member.read_text()))
    check_format_version(str(model), facts.pop("format_version", None), _THRESHOLDS_VERSION)
    return facts
