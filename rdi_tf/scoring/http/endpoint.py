"""Reads the description of an HTTP classifier, and makes one call to it. See docs/http.md."""

import hashlib
import json
import re
import urllib.parse
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

import jmespath
import numpy as np
import pydantic
import urllib3

from rdi_tf.errors import InputError
from rdi_tf.scoring.answers import Reader, by_name, parse, side
from rdi_tf.scoring.http.chat import REFUSAL_CODES, Chat, ChatReader, ReplyError
from rdi_tf.scoring.http.client import Client, Credentials, RejectedError
from rdi_tf.storage import files
from rdi_tf.storage.documents import read_document

FORMAT_VERSION = 2  # Version 2 adds `chat`.
TEXT = "{{text}}"
_READING = 2  # Raise it when a reply comes to mean another score, so that cached ones are not used.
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
    score: dict[str, str] = {}
    chat: Chat | None = None
    threshold: _Probability | None = None
    batch_size: pydantic.PositiveInt = 1
    calls_per_second: float | None = pydantic.Field(None, gt=0)
    concurrency: int = pydantic.Field(1, ge=1, le=256)
    max_calls: pydantic.NonNegativeInt = 10_000
    max_bytes: pydantic.PositiveInt | None = None
    blank_score: _Probability | None = None
    cache: bool = True
    model_version: str = ""
    proxy: str | None = None

    @pydantic.model_validator(mode="after")
    def _check_reading(self) -> "Description":
        if bool(self.score) == (self.chat is not None):
            raise ValueError("give either score, or for a chat model chat")
        if self.chat is not None and self.batch_size > 1:
            raise ValueError("a chat model judges one comment a call, so leave out batch_size")
        return self

    @pydantic.field_validator("chat", mode="before")
    @classmethod
    def _take_usual_words(cls, given: Any) -> Any:
        return given or {}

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
    """Whether a MODEL names a description."""
    return Path(given).suffix.lower() in (".yaml", ".yml") and not Path(given).is_dir()


def read_description(given: str) -> Description:
    """Reads a description, wherever it is."""
    path = Path(files.local(given))
    if not path.is_file():
        raise InputError(f"{given}: no such file.")
    hint = ". Put a value that starts with [ or { in quotes"
    return read_document(path, Description, FORMAT_VERSION, hint)


# A word this long in a header, a query or a body may be a key that was written into the file.
_LONG_WORD = re.compile(r"[^\s&]{16,}")
_CONTENT_TYPES = {"json": "application/json", "form": "application/x-www-form-urlencoded"}


class Endpoint:
    """One classifier's address. The constructor checks the description, and calls nothing.

    Attributes:
        client: What makes the calls.
        chat: What reads the replies, if it is a chat model.
        identity: A digest of all that decides a score. A key in a header or the query may change.
        request_identity: The same, but for how replies are read. It was release 0.2's `identity`.
    """

    def __init__(self, description: Description, name: str, timeout: float) -> None:
        self._described, self._name = description, name
        credentials = Credentials(name)
        address, _, query = description.url.partition("?")
        self._address = _checked(credentials.fill(address), f"{name}: url")
        if urllib3.util.parse_url(self._address).auth:
            raise InputError(f"{name}: url holds a user name. Use an Authorization header.")
        # A whole address from the environment may bring a query of its own.
        self._address, _, brought = self._address.partition("?")
        self._query = [*filter(None, (brought, credentials.fill(query, in_query=True)))]
        self._headers = urllib3.HTTPHeaderDict(
            {header: credentials.fill(value) for header, value in description.headers.items()}
        )
        if description.send_as in _CONTENT_TYPES:
            self._headers.setdefault("Content-Type", _CONTENT_TYPES[description.send_as])
        values = [value for _, value in urllib.parse.parse_qsl("&".join(self._query))]
        values += re.findall(r'"([^"\s{}]+)"(?!:)', json.dumps(description.request))
        for word in _LONG_WORD.findall(" ".join([*values, *description.headers.values()])):
            credentials.remember(word)
        self._request = _map_strings(description.request, credentials.fill)
        self._check_request()
        proxy = description.proxy
        self.client = Client(
            name,
            timeout,
            calls_per_second=description.calls_per_second,
            connections=description.concurrency,
            proxy=None if proxy is None else _checked(credentials.fill(proxy), f"{name}: proxy"),
            hide=credentials.hide,
        )
        deciding = [self._address, brought, query, description.headers, self._request]
        deciding += [description.send_as, [*description.score.values()], description.model_version]
        deciding += (
            [description.chat.model_dump(exclude={"refusal_score"})] if description.chat else []
        )
        self._readers = {label: Reader(path) for label, path in description.score.items()}
        weighed = isinstance(self._request, dict) and bool(self._request.get("logprobs"))
        self.chat = ChatReader(description.chat, weighed) if description.chat else None
        self.request_identity, self.identity = (
            hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:32]
            for facts in (deciding, [*deciding, _READING, *description.score])
        )

    @property
    def plain(self) -> bool:
        """Whether the replies so far were plain numbers or single words, with no label to read."""
        if self.chat:
            return self.chat.plain
        further = map(side, list(self._readers)[1:])
        return 0 not in further and all(r.plain for r in self._readers.values())

    def __call__(self, texts: list[str]) -> np.ndarray:
        """Returns `[texts, labels]` probabilities, with NaN where a chat model refused."""
        try:
            body = self._send(texts)
        except RejectedError as error:
            if self.chat and any(f'"{code}"' in error.reply for code in REFUSAL_CODES):
                return np.array([[np.nan]])
            raise
        try:
            if self.chat:
                return np.array([[self.chat(json.loads(body))]], np.float64)
            (_, main), *others = ((n, self._scores(body, n, len(texts))) for n in self._readers)
            # A further label that is called "safe" stays the probability of being safe.
            return np.stack([main, *(by_name(*other) for other in others)], axis=1)
        except (InputError, ReplyError) as error:
            fault = str(error)
        except (ValueError, LookupError, TypeError, AttributeError):
            fault = "this is not a chat completion."
        raise InputError(f"{self._name}: {fault} The reply: {self.client.quote(body, texts)}")

    def _send(self, texts: list[str]) -> bytes:
        content, send_as = _with_texts(self._request, texts), self._described.send_as
        if send_as == "json":
            encoded = json.dumps(content)
        else:
            as_text = {
                field: value if isinstance(value, str | list) else json.dumps(value)
                for field, value in content.items()
            }
            encoded = urllib.parse.urlencode(as_text, doseq=True)
        query = "&".join([*self._query, encoded] if send_as == "query" else self._query)
        url = f"{self._address}?{query}" if query else self._address
        if send_as == "query":
            return self.client.request("GET", url, texts, headers=self._headers)
        return self.client.request("POST", url, texts, headers=self._headers, body=encoded.encode())

    def _scores(self, body: bytes, label: str, rows: int) -> np.ndarray:
        path = self._described.score[label]
        try:
            return self._readers[label].at(_in_order(parse(body), rows), path, rows, label)
        except InputError:
            raise
        except (ValueError, LookupError, TypeError):
            raise InputError(f"there is no number at {path}.") from None

    def _check_request(self) -> None:
        described = self._described
        if described.send_as != "json" and not isinstance(self._request, dict):
            raise InputError(f"{self._name}: to send as {described.send_as}, request needs fields.")
        if not _holds_text(self._request):
            raise InputError(f"{self._name}: request needs {TEXT} in a value.")
        if described.batch_size > 1 and _holds_text(_with_texts(self._request, [])):
            raise InputError(
                f'{self._name}: with a batch_size, request needs a list to repeat: ["{TEXT}"].'
            )


def _in_order(reply: Any, rows: int) -> Any:
    """Sorts any list of one result a text by the `index` that each result gives."""
    if isinstance(reply, dict):
        return {field: _in_order(value, rows) for field, value in reply.items()}
    if isinstance(reply, list) and all(isinstance(item, dict) for item in reply):
        places = [str(item.get("index")).removesuffix(".0") for item in reply]
        if len(places) == rows and set(places) == set(map(str, range(rows))):
            return sorted(reply, key=lambda item: int(item["index"]))
    return reply


def _checked(address: str, what: str) -> str:
    try:
        parts = urllib3.util.parse_url(address)
    except ValueError:
        parts = urllib3.util.Url()
    if parts.scheme not in ("http", "https") or not parts.host:
        raise InputError(f"{what} must be an address that starts with http:// or https://.")
    return address


def _with_texts(template: Any, texts: list[str]) -> Any:
    """Puts one text in its place. Of more or fewer, each gets an item of the innermost list."""
    if len(texts) == 1:
        return _map_strings(template, lambda string: string.replace(TEXT, texts[0]))
    if isinstance(template, dict):
        return {field: _with_texts(value, texts) for field, value in template.items()}
    if not isinstance(template, list):
        return template
    items = []
    for item in template:
        # A list of one text is a row, and servers take two texts in it for a pair.
        if item == [TEXT] or _holds_text(_with_texts(item, [])):
            items += [_with_texts(item, [text]) for text in texts]
        else:
            items.append(_with_texts(item, texts))
    return items


def _holds_text(template: Any) -> bool:
    return bool(_with_texts(template, [""]) != template)


def _map_strings(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {field: _map_strings(inner, change) for field, inner in value.items()}
    if isinstance(value, list):
        return [_map_strings(inner, change) for inner in value]
    return change(value) if isinstance(value, str) else value
