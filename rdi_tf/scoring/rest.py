"""A client for the predict method of TF Serving's REST API."""

import json
import re
from typing import Any

import urllib3

from rdi_tf.errors import InputError

_ADDRESS = re.compile(
    r"(?P<model>https?://[^/@\s]+(/[^?#\s]*)?/v1/models/(?P<name>[^/:?#\s]+"
    r"(/versions/\d+|/labels/[^/:?#\s]+)?))(:predict)?/?"
)
_TRIES = 4
# Predicting changes nothing on the server, so a POST may be repeated.
_RETRY = urllib3.Retry(
    total=_TRIES - 1,
    backoff_factor=0.5,
    allowed_methods=["POST"],
    status_forcelist=(429, 500, 502, 503, 504),
    raise_on_status=False,
    respect_retry_after_header=False,  # It could ask for hours.
)


class ServedModel:
    """Sends texts as `instances` to the default signature, and returns its `predictions`.

    Args:
        address: `http://HOST:PORT/v1/models/NAME`, then optionally `/versions/N` or `/labels/L`.
        timeout: Seconds to wait for the server on each try.
    """

    def __init__(self, address: str, timeout: float) -> None:
        parts = _ADDRESS.fullmatch(address)
        if parts is None:
            raise InputError(
                "a TF Serving address is http://HOST:PORT/v1/models/NAME, then optionally "
                "/versions/N or /labels/L, with no user name or query."
            )
        self.name, self._url = parts["name"], f"{parts['model']}:predict"
        self._pool = urllib3.PoolManager(timeout=timeout, retries=_RETRY)

    def __call__(self, texts: list[str]) -> Any:
        """One request. A refusal is an `InputError`, and a failure a `ConnectionError`."""
        try:
            # Comments go to the address that the user gave, and never on to another.
            reply = self._pool.request("POST", self._url, json={"instances": texts}, redirect=False)
        except urllib3.exceptions.LocationParseError as error:
            raise InputError(f"{self._url}: {error}") from error
        except urllib3.exceptions.HTTPError as error:
            cause = getattr(error, "reason", error)
            raise ConnectionError(f"{self._url}: no answer in {_TRIES} tries: {cause}") from error
        try:
            body = dict(json.loads(reply.data))
        except (TypeError, ValueError):
            body = {}
        if reply.status == 200 and "predictions" in body:
            return body["predictions"]
        said = str(body.get("error") or f"no predictions in {reply.data[:100]!r}")[:300]
        kind = ConnectionError if reply.status in _RETRY.status_forcelist else InputError
        raise kind(f"{self._url}: HTTP {reply.status}: {said}")
