"""Sends requests to one server at a pace that it accepts, and keeps secrets out of messages."""

import concurrent.futures
import contextlib
import itertools
import json
import logging
import os
import re
import sys
import threading
import time
import urllib.parse
from collections.abc import Callable, Sequence
from typing import Any

import tqdm
import urllib3

from rdi_tf.data.cells import printable
from rdi_tf.errors import InputError

_VARIABLE = re.compile(r"\$\{([^}]*)\}")


class Credentials(logging.Filter):
    """Fills in each `${NAME}` of the file called `source`, and remembers what to hide."""

    def __init__(self, source: str) -> None:
        super().__init__()
        self._source = source
        self._stand_ins: dict[str, str] = {}
        # These two log each request's address, with its query.
        for name in ("urllib3.connection", "urllib3.connectionpool"):
            logging.getLogger(name).addFilter(self)

    def fill(self, template: str, *, in_query: bool = False) -> str:
        """Replaces the variables in `template` with their values."""

        def value_of(variable: re.Match[str]) -> str:
            value = os.environ.get(variable[1], "").strip()
            if not value:
                raise InputError(f"{self._source}: set the environment variable {variable[1]}.")
            if not (value.isascii() and value.isprintable()):
                raise InputError(f"{self._source}: {variable[1]} must be one line of ASCII.")
            self.remember(value, variable[0])
            return urllib.parse.quote(value, safe="") if in_query else value

        return _VARIABLE.sub(value_of, template)

    def remember(self, secret: str, stand_in: str = "***") -> None:
        """Hides `secret` from now on, also as an address or JSON would spell it."""
        in_json = json.dumps(secret)[1:-1]
        quoted = urllib.parse.quote(secret, safe=""), urllib.parse.quote_plus(secret)
        for form in (secret, *quoted, in_json, in_json.replace("/", r"\/")):
            self._stand_ins.setdefault(form, stand_in)

    def hide(self, message: str) -> str:
        """Returns `message` with a stand-in for each secret."""
        if not self._stand_ins:
            return message
        longest_first = sorted(self._stand_ins, key=len, reverse=True)
        pattern = "|".join(map(re.escape, longest_first))
        return re.sub(pattern, lambda secret: self._stand_ins[secret[0]], message)

    def filter(self, record: logging.LogRecord) -> bool:
        """Hides the secrets in a line of urllib3's log."""
        if (hidden := self.hide(record.getMessage())) != record.getMessage():
            record.msg, record.args = hidden, ()
        return True


MOST_REPLY = 50_000_000
_TOO_MANY = 429
_PASSING = (408, 409, _TOO_MANY, *range(500, 600))
_TRIES = 4
# The waits between this many tries outlast a quota that is counted by the minute.
_TRIES_OVER_QUOTA = 8
_FIRST_WAIT = 0.5
_LONGEST_WAIT = 600
_WORTH_SAYING = 4


class RejectedError(InputError):
    """A server turned a request down, with the text `reply`."""

    reply = ""


def say(line: str) -> None:
    """Tells the user, above any progress bar."""
    tqdm.tqdm.write(line, file=sys.stderr)


class Client:
    """Repeats what fails for a passing reason. Threads may share one, and then share its pace.

    Args:
        name: What messages call the server.
        timeout: Seconds to wait for it on each try.
        calls_per_second: The most requests to start, repeats included.
        connections: How many to keep open.
        proxy: The address of one, with any user name and password.
        hide: Removes secrets from what the server or the network said.

    Attributes:
        stopped: While it is set, no request starts.
    """

    def __init__(
        self,
        name: str,
        timeout: float,
        *,
        calls_per_second: float | None = None,
        connections: int = 1,
        proxy: str | None = None,
        hide: Callable[[str], str] = str,
    ) -> None:
        self._name, self._hide, self._timeout = name, hide, timeout
        self._pool = _pool(proxy, timeout=timeout, retries=False, maxsize=connections)
        self._gap = 1 / calls_per_second if calls_per_second else 0.0
        self._next_start, self._lock = 0.0, threading.Lock()
        self.stopped = threading.Event()

    def request(self, method: str, url: str, texts: Sequence[str] = (), **options: Any) -> bytes:
        """Returns a reply's body. A refusal is an `InputError`, a failure a `ConnectionError`.

        `texts` are the comments in the request, which no message repeats.
        """
        for tries in itertools.count(1):
            self._wait_for_turn()
            try:
                # Comments go to the address that the user gave, and never on to another.
                reply = self._pool.request(
                    method, url, redirect=False, preload_content=False, **options
                )
                body = self._body(reply)
            except urllib3.exceptions.LocationValueError as error:
                raise InputError(f"{self._name}: {self._hide(str(error))}") from None
            except urllib3.exceptions.HTTPError as error:
                fault = f"no answer in {tries} tries: {self._hide(str(error))}"
                self._back_off(fault, tries, _TRIES, 0)
                continue
            if 200 <= reply.status < 300:
                break
            fault = f"HTTP {reply.status}: {self.quote(body, texts)}"
            if reply.status not in _PASSING:
                rejection = RejectedError(f"{self._name}: {fault}")
                rejection.reply = self._hide(body.decode(errors="replace"))
                raise rejection
            most = _TRIES_OVER_QUOTA if reply.status == _TOO_MANY else _TRIES
            self._back_off(fault, tries, most, _retry_after(reply))
        return body

    def _body(self, reply: urllib3.BaseHTTPResponse) -> bytes:
        """Reads a reply within limits, since a timeout alone restarts with each byte that comes."""
        body, deadline = bytearray(), time.monotonic() + self._timeout
        while part := reply.read1(2**16, decode_content=True):
            body += part
            if len(body) > MOST_REPLY or time.monotonic() > deadline:
                reply.close()
                if len(body) > MOST_REPLY:
                    raise InputError(f"{self._name}: a reply has over {MOST_REPLY:,} bytes.")
                raise urllib3.exceptions.TimeoutError(f"the reply took over {self._timeout:g} s")
        reply.release_conn()
        return bytes(body)

    def quote(self, body: bytes, texts: Sequence[str]) -> str:
        """The start of a reply, on one line, without secrets or the comments that it echoes."""
        reply = " ".join(self._hide(body.decode(errors="replace")).split())
        return printable(_without(texts, reply[:1000])[:300])

    def _back_off(self, fault: str, tries: int, most: int, asked: float) -> None:
        if asked > _LONGEST_WAIT:
            fault = f"it asks for a wait of {asked / 60:,.0f} minutes. {fault}"
        if asked > _LONGEST_WAIT or tries >= most:
            raise ConnectionError(f"{self._name}: {fault}") from None
        wait = max(asked, _FIRST_WAIT * 2 ** (tries - 1))
        if wait >= _WORTH_SAYING:
            say(f"{self._name}: the server is busy. Trying again in {wait:.0f} s.")
        with self._lock:
            self._next_start = max(self._next_start, time.monotonic() + wait)

    def _wait_for_turn(self) -> None:
        wait = 0.0
        while not self.stopped.wait(wait):
            with self._lock:
                if (wait := self._next_start - time.monotonic()) <= 0:
                    self._next_start = time.monotonic() + self._gap
                    return
        raise concurrent.futures.CancelledError


def _without(texts: Sequence[str], reply: str) -> str:
    """Replaces each run of three words of a text, or all of a shorter one, with an ellipsis."""
    runs = set()
    for text in texts:
        escaped = (json.dumps(text, ensure_ascii=only) for only in (True, False))
        for form in (text, *escaped, urllib.parse.quote(text), urllib.parse.quote_plus(text)):
            own = re.findall(r"\w+", form)
            runs |= {tuple(own[start : start + 3]) for start in range(max(len(own) - 2, 1))}
    parts = re.split(r"(\w+)", reply)
    words = parts[1::2]
    for start, size in itertools.product(range(len(words)), (1, 2, 3)):
        if tuple(run := words[start : start + size]) in runs:
            parts[2 * start + 1 : 2 * (start + len(run)) : 2] = "…" * len(run)
    return re.sub(r"…(\W*…)*", "…", "".join(parts))


def _pool(proxy: str | None, **options: Any) -> urllib3.PoolManager:
    if proxy is None:
        return urllib3.PoolManager(**options)
    parts = urllib3.util.parse_url(proxy)
    login = urllib3.make_headers(proxy_basic_auth=parts.auth and urllib.parse.unquote(parts.auth))
    return urllib3.ProxyManager(parts._replace(auth=None).url, proxy_headers=login, **options)


def _retry_after(reply: urllib3.BaseHTTPResponse) -> float:
    """The seconds that the server asks us to wait, whether it gives them or a date."""
    with contextlib.suppress(urllib3.exceptions.InvalidHeader):
        return urllib3.Retry().get_retry_after(reply) or 0
    return 0
