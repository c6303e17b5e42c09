"""The file that says how to ask an HTTP classifier. docs/http.md lists its keys."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

import jmespath
import pydantic

from rdi_tf.errors import InputError
from rdi_tf.storage import files
from rdi_tf.storage.documents import read_document

FORMAT_VERSION = 1
TEXT = "{{text}}"
_SHIPPED = {"perspective": Path(__file__).with_name("perspective.yaml")}
_Probability = Annotated[float, pydantic.Field(ge=0, le=1)]
_HeaderName = Annotated[str, pydantic.Field(pattern=r"^[A-Za-z0-9_.-]+$")]
_HeaderValue = Annotated[str, pydantic.Field(pattern=r"^[ -~]*$")]


class Description(pydantic.BaseModel, extra="forbid", frozen=True):
    """A description, with its variables still unfilled. `score` has a path for each label."""

    format_version: int
    url: str
    headers: dict[_HeaderName, _HeaderValue] = {}
    request: dict[str, Any] | list[Any]
    send_as: Literal["json", "form", "query"] = "json"
    score: dict[str, str] = pydantic.Field(min_length=1)
    threshold: _Probability | None = None
    batch_size: pydantic.PositiveInt = 1
    calls_per_second: float | None = pydantic.Field(None, gt=0)
    concurrency: int = pydantic.Field(1, ge=1, le=256)
    max_calls: pydantic.NonNegativeInt | None = None
    max_bytes: pydantic.PositiveInt | None = None
    blank_score: _Probability | None = None
    cache: bool = True
    model_version: str = ""
    proxy: str | None = None

    @pydantic.field_validator("request", mode="before")
    @classmethod
    def _parse_request(cls, given: Any) -> Any:
        # As YAML it would have no types, since every value of a document is read as text.
        if not isinstance(given, str):
            raise ValueError("write `request: |`, and the JSON on indented lines below it")
        if TEXT not in given:
            raise ValueError(f'it needs "{TEXT}" where the comment goes')
        try:
            return json.loads(given)
        except ValueError as error:
            raise ValueError(f'it must be JSON, with "{TEXT}" in quotes: {error}') from None

    @pydantic.field_validator("score", mode="before")
    @classmethod
    def _name_a_lone_path(cls, given: Any) -> Any:
        return given if isinstance(given, dict) else {"score": given}

    @pydantic.field_validator("score")
    @classmethod
    def _check_paths(cls, paths: dict[str, str]) -> dict[str, str]:
        for path in paths.values():
            try:
                jmespath.compile(path)
            except jmespath.exceptions.JMESPathError:
                raise ValueError(
                    f'{path!r} is not JMESPath, such as results[0].scores."self-harm"'
                ) from None
        return paths


def is_description(given: str) -> bool:
    """Whether a MODEL names a description: the user's, or one of ours that no path hides."""
    if given in _SHIPPED:
        return not Path(given).exists()
    return Path(given).suffix.lower() in (".yaml", ".yml") and not Path(given).is_dir()


def read_description(given: str) -> Description:
    """Reads a file, wherever it is, or a description that comes with the package."""
    path = _SHIPPED.get(given) or Path(files.local(given))
    if not path.is_file():
        raise InputError(f"{given}: no such file.")
    hint = ". Put a value that starts with [ or { in quotes"
    return read_document(path, Description, FORMAT_VERSION, hint)
